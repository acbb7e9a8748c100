"""Opening a shared link, and keeping work through a reload or a restart. No disk is involved."""

import json
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from secrets import token_hex
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from markov_core.caching import cached
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Excerpt
from markov_core.document.history import History
from markov_core.document.links import LINK_PARAMETER, MAX_PACKED_ENTRIES, excerpt_of_link
from markov_core.errors import MarkovError
from markov_core.views.catalogue import kind_of
from markov_core.views.display import Collected
from pages.parts.state.binder import action
from pages.parts.state.workspace import Workspace, workspace

MAX_KEPT_CHARACTERS = 1_500_000
"""For the chain, and for each view's settings. A browser gives a tab about five million."""

_LARGE = 20_000
_MODEL = ""  # No settings have a blank key.
_KEEPER = st.components.v2.component(
    "keeper", js=Path(__file__).with_name("keeper.js").read_text(encoding="utf-8")
)
# Streamlit holds a session, and so its workspace, for two minutes after its tab has gone.
_RECENT: WeakValueDictionary[str, Workspace] = WeakValueDictionary()


@dataclass
class _Arrival:
    """How far this session has got in taking over what its address and its tab hold."""

    session: str = field(default_factory=token_hex)
    parameter: str | None = None
    link: Excerpt | None = None
    restored: bool = False


def _arrival() -> _Arrival:
    arrival: _Arrival = st.session_state.setdefault("arrival", _Arrival())
    return arrival


@action
def open_link() -> None:
    """Open what the address holds, once."""
    arrival, parameter = _arrival(), st.query_params.get(LINK_PARAMETER)
    if parameter not in (None, arrival.parameter):
        arrival.parameter = parameter
        arrival.link = excerpt_of_link(str(parameter), kind_of)
        workspace().commit(workspace().document.open(arrival.link))


def keep_in_tab() -> None:
    work, arrival = workspace(), _arrival()
    _RECENT[work.secret] = work
    parts = {_MODEL: work.model, **work.document.settings}
    texts = {key: _text(part) for key, part in parts.items()}
    # Apart, so that a long text is not sent again with every change to something else.
    for slot, is_large in (("large", True), ("small", False)):
        data = {
            "slot": slot,
            "parts": {key: text for key, text in texts.items() if (len(text) > _LARGE) == is_large},
            "parameter": LINK_PARAMETER,
            "secret": work.secret,
            "session": arrival.session,
            "restored": arrival.restored,
        }
        _KEEPER(data=data, key=f"keeper_{slot}", on_kept_change=_restore)


@cached
def _text(part: object) -> str:
    """Empty for a part that is too large to keep."""
    if isinstance(part, ChainModel) and part.packed_entries > MAX_PACKED_ENTRIES:
        return ""
    part = part.without_uploads() if isinstance(part, Collected) else part
    text = json.dumps(saved.plain(part), separators=(",", ":"))
    return text if len(text) <= MAX_KEPT_CHARACTERS else ""


@action
def _restore() -> None:
    arrival, new = _arrival(), workspace()
    kept = st.session_state["keeper_small"].get("kept")
    if not kept or kept["session"] != arrival.session or arrival.restored:
        return
    arrival.restored = True
    if old := _RECENT.get(kept["secret"]):
        # Copied, since a duplicated tab asks for a workspace that is still in use.
        parts = {name: copy(value) for name, value in vars(old).items() if name != "shown"}
        work = st.session_state["workspace"] = replace(Workspace(**parts), secret=new.secret)
    else:
        work = new
        work.history = History(work.document.open(_excerpt(kept["parts"])))
    if arrival.link:  # Undo leads back from the link to the visitor's own work.
        work.commit(work.document.open(arrival.link))
    work.problem = new.problem
    if not old and not all(kept["parts"].values()):
        raise MarkovError(
            "The server has restarted, and your chain, text or report was too large for this tab "
            "to keep. Everything else is as you left it."
        )


def _excerpt(texts: dict[str, str]) -> Excerpt:
    parts: dict[str, Any] = {key: json.loads(text) for key, text in texts.items() if text}
    return saved.from_fields({"model": parts.pop(_MODEL, None), "settings": parts}, kind_of)
