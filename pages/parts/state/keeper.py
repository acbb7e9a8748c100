"""Opening a shared link, and keeping work through a reload. The server stores neither."""

import secrets
from pathlib import Path

import streamlit as st

from markov_core.document.links import LINK_PARAMETER, pack, snapshot_of_link, unpack
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.display import reporting

MAX_KEPT_CHARACTERS = 1_000_000
"""For each slot. A browser gives a tab about five times this."""

_KEEPER = st.components.v2.component(
    "keeper", js=Path(__file__).with_name("keeper.js").read_text(encoding="utf-8")
)


def open_link() -> None:
    """Open the chain in the address, once."""
    packed = st.query_params.get(LINK_PARAMETER)
    if packed is not None and packed != st.session_state.get("opened link"):
        workspace().open(snapshot_of_link(packed))
        st.session_state["opened link"] = packed


def keep(slot: str, text: str) -> None:
    """Have the tab store this text. One that is too long empties the slot."""
    fits = len(text) <= MAX_KEPT_CHARACTERS
    st.session_state.setdefault("to keep", {})[slot] = text if fits else ""


def take_kept(slot: str) -> str:
    """What the tab held before a reload, once."""
    return str(st.session_state.get("handed back", {}).pop(slot, ""))


def keep_in_tab() -> None:
    work = workspace()
    snapshot = work.snapshot()
    # Until the visitor changes something, what the tab holds outranks the opening example.
    if snapshot != st.session_state.setdefault("opening", snapshot) or work.history.is_used:
        keep("chain", remember("packed", snapshot, lambda: pack(snapshot) or ""))
    data = {
        "session": st.session_state.setdefault("session", secrets.token_hex(8)),
        "slots": st.session_state.get("to keep", {}),
        "parameter": LINK_PARAMETER,
    }
    _KEEPER(data=data, key="keeper", on_kept_change=_restore)


def _restore() -> None:
    kept, work = st.session_state["keeper"].get("kept"), workspace()
    if not kept or kept["session"] != st.session_state.get("session"):
        return
    st.session_state["handed back"] = dict(kept["slots"])
    if packed := take_kept("chain"):
        with reporting():
            if past := work.history.past:
                past[0] = unpack(packed)  # A link got here first; Undo leads back to this chain.
            else:
                work.show(unpack(packed))
