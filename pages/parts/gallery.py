"""Picking a chain from the gallery."""

import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.examples.gallery import CONCEPTS, GALLERY, MODELS, RATE_MODELS, Entry, Parameter
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import say

MENU_KEY = "gallery"
"""Of the popover that holds the picker, which closes on loading."""
_SHELVES = {"Models": MODELS, "In continuous time": RATE_MODELS, "One concept each": CONCEPTS}


def gallery_picker() -> None:
    """The names, a line on the chosen one, and its parameters."""
    entry = GALLERY[st.session_state.setdefault("gallery choice", MODELS[0].name)]
    for shelf, entries in _SHELVES.items():
        key = f"gallery {shelf}"
        st.session_state[key] = entry.name if entry in entries else None
        st.pills(shelf, [each.name for each in entries], key=key, on_change=_choose, args=(key,))
    say("**{}.** {}", entry.name, entry.shows)
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        values = {each.name: _slider(entry, each) for each in entry.parameters if not each.letter}
    with st.container(horizontal=True):
        st.button("Load this chain", type="primary", on_click=_load, args=(entry, list(values)))
        st.button("Start a blank chain", on_click=_load_blank)


def _load_blank() -> None:
    workspace().load(ChainModel.of(MarkovChain([["1"]], ["A"]), "New chain"), page="build")
    st.session_state[MENU_KEY] = False


def load_example(entry: Entry, **values: object) -> None:
    workspace().load(entry.build(**values))


def _choose(key: str) -> None:
    if st.session_state[key]:
        st.session_state["gallery choice"] = st.session_state[key]


def _load(entry: Entry, names: list[str]) -> None:
    load_example(entry, **{name: st.session_state[_key(entry, name)] for name in names})
    st.session_state[MENU_KEY] = False


def _key(entry: Entry, name: str) -> str:
    return f"gallery {entry.name} {name}"


def _slider(entry: Entry, parameter: Parameter) -> float:
    name, label, default, least, most, _ = parameter
    return st.slider(label, least, most, default, key=_key(entry, name), persist_state="session")
