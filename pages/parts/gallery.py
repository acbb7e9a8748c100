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
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, horizontal, say, stack
from pages.parts.widgets.form import Form, button, select

_SHELVES = {"Models": MODELS, "In continuous time": RATE_MODELS, "One concept each": CONCEPTS}


def gallery_picker() -> None:
    """The names, a line on the chosen one, and any parameters that have no letter."""
    form = Form(GallerySettings)
    entry = form.settings.entry
    with stack(key="shelves"):
        for shelf, entries in _SHELVES.items():
            names = {each.name: _pictured(each.name) for each in entries}
            select(shelf, names, entry.name, _choose, f"gallery {shelf}", st.pills, wrap=True)
    say("**{}.** {}", entry.name, entry.shows)
    with horizontal("bottom", gap="medium"):
        for each, value in form.settings.chosen.items():
            bound = form.bind_entry("values", each.name, value)
            st.slider(each.label, each.least, each.most, **bound)
    with horizontal():
        button("Load this chain", _load, type="primary")
        button("Start a blank chain", _load_blank)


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


def _load() -> None:
    settings = workspace()[GallerySettings]
    values = {each.name: value for each, value in settings.chosen.items()}
    workspace().load(settings.entry.build(**values))
    close("gallery")


def _load_blank() -> None:
    workspace().load(ChainModel.of(MarkovChain([["1"]], ["A"]), "New chain"), page="build")
    close("gallery")
