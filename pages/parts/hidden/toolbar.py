"""The model's title, and the menu that opens and saves models."""

from collections.abc import Callable

import streamlit as st

from markov_core.document.document import Document
from markov_core.examples.hidden import hidden_samples
from markov_core.files.hmm_file import read_hmm
from markov_core.files.source import Source
from markov_core.views.hidden import editing
from markov_core.views.hidden.model import model_file
from markov_core.views.hidden.settings import HiddenSettings, TypedModel
from pages.parts.state.binder import action
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, note, notice, opened
from pages.parts.widgets.render import draw_blocks
from pages.parts.widgets.upload import uploader

MAX_MODEL_MEGABYTES = 5

_MENU = "hidden models"


def change(edit: Callable[..., Document], *arguments: object) -> None:
    """For a callback: apply one of the functions in `editing`."""
    workspace().commit(edit(workspace().document, *arguments))


def toolbar() -> None:
    typed, view = workspace()[TypedModel], workspace()[HiddenSettings].view
    # The notice takes the title's place: a line of its own would move the grids.
    if typed.last_valid and view != "model":
        notice("**Last valid model**: a table under Model is unfinished.")
    else:
        note("{}", typed.title)
    if menu := opened("Samples and files", _MENU, icon=":material/folder_open:"):
        with menu, st.container(width=440):
            _samples()
            uploader("Open a saved model", "hidden_upload", _open_file, MAX_MODEL_MEGABYTES, True)
            if view != "train":  # There the model on show is the trained one, with its own button.
                draw_blocks([model_file(typed)], "hidden_menu")


def _samples() -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for title in hidden_samples():
            st.button(title, on_click=_open, args=(editing.with_sample, title))
        noise = "Its states become hidden: each shows its own name four times in five."
        st.button(
            "The present chain", on_click=_open, args=(editing.with_present_chain,), help=noise
        )
        st.button(
            "A blank model", icon=":material/add:", on_click=_open, args=(editing.with_blank,)
        )


def _open(edit: Callable[..., Document], *arguments: object) -> None:
    close(_MENU)
    action(change)(edit, *arguments)


def _open_file(sources: list[Source]) -> None:
    close(_MENU)
    change(editing.with_saved, read_hmm(sources[0]), sources[0].name)
