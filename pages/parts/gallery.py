"""Picking a chain from the gallery."""

from base64 import b64encode
from dataclasses import replace
from functools import cache

import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.examples.gallery import CONCEPTS, GALLERY, MODELS, RATE_MODELS
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.geometry import scene_of
from markov_core.plots.diagram.svg import thumbnail_svg
from markov_core.views.build.gallery import GallerySettings
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, say
from pages.parts.widgets.form import Form

MENU_KEY = "gallery"
"""Of the popover that holds the picker, which closes on loading."""
_SHELVES = {"Models": MODELS, "In continuous time": RATE_MODELS, "One concept each": CONCEPTS}


def gallery_picker() -> None:
    """The names, a line on the chosen one, and any parameters that have no letter."""
    form = Form(GallerySettings)
    entry = form.settings.entry
    with st.container(key="shelves", gap="xsmall"):
        for shelf, entries in _SHELVES.items():
            names = [each.name for each in entries]
            shown = entry.name if entry.name in names else None
            bound = bind(f"gallery {shelf}", shown, _choose)
            st.pills(shelf, names, format_func=_pictured, wrap=True, **bound)
    say("**{}.** {}", entry.name, entry.shows)
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        for each, value in form.settings.chosen.items():
            bound = form.bind_entry("values", each.name, value)
            st.slider(each.label, each.least, each.most, **bound)
    with st.container(horizontal=True):
        st.button("Load this chain", type="primary", on_click=_load)
        st.button("Start a blank chain", on_click=_load_blank)


@cache
def _pictured(name: str) -> str:
    """The name under a small picture of the chain, in Markdown."""
    model = GALLERY[name].build()
    graph = chain_digraph(model.chain)
    svg = thumbnail_svg(scene_of(replace(graph, labels=()), model.places))
    return f"![](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}){name}"


def _choose(name: str | None) -> None:
    if name:
        workspace().change(GallerySettings, name=name)


@action
def _load() -> None:
    settings = workspace()[GallerySettings]
    values = {each.name: value for each, value in settings.chosen.items()}
    workspace().load(settings.entry.build(**values))
    close(MENU_KEY)


@action
def _load_blank() -> None:
    workspace().load(ChainModel.of(MarkovChain([["1"]], ["A"]), "New chain"), page="build")
    close(MENU_KEY)
