"""Opening a shared link, and keeping the chain through a reload. The server stores neither."""

import secrets
from pathlib import Path

import streamlit as st

from markov_core.files.links import LINK_PARAMETER, pack, snapshot_of_link, unpack
from pages.parts.display import reporting
from pages.parts.workspace import remember, workspace

_KEEPER = st.components.v2.component(
    "keeper", js=Path(__file__).with_name("keeper.js").read_text(encoding="utf-8")
)


def open_link() -> None:
    """Open the chain in the address, once."""
    packed = st.query_params.get(LINK_PARAMETER)
    if packed is None:
        return
    if packed != st.session_state.get("opened link"):
        workspace().open(snapshot_of_link(packed))
        st.session_state["opened link"] = packed


def keep_in_tab() -> None:
    work = workspace()
    snapshot = work.snapshot()
    # Until the visitor changes something, what the tab holds outranks the opening example.
    opening = st.session_state.setdefault("opening", snapshot)
    untouched = snapshot == opening and not work.past and not work.future
    packed = None if untouched else remember("packed", snapshot, lambda: pack(snapshot) or "")
    session = st.session_state.setdefault("session", secrets.token_hex(8))
    data = {"session": session, "packed": packed, "parameter": LINK_PARAMETER}
    _KEEPER(data=data, key="keeper", on_kept_change=_restore)


def _restore() -> None:
    kept, work = st.session_state["keeper"].get("kept"), workspace()
    if not kept or kept["session"] != st.session_state.get("session"):
        return
    with reporting():
        snapshot = unpack(kept["packed"])
        if work.past:
            work.past[0] = snapshot  # A link got here first; Undo leads back to the tab's chain.
        else:
            work.show(snapshot)
