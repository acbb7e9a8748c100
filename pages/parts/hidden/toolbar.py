"""The model's title, and the menu that opens and saves models."""

from collections.abc import Callable

from markov_core.document.document import Document
from markov_core.examples.hidden import hidden_samples
from markov_core.files.hmm_file import read_hmm
from markov_core.files.source import Source
from markov_core.views.hidden import editing
from markov_core.views.hidden.model import model_file
from markov_core.views.hidden.settings import HiddenSettings, TypedModel
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import close, horizontal, menu, note, notice
from pages.parts.widgets.form import button
from pages.parts.widgets.upload import uploader

MAX_MODEL_MEGABYTES = 5

_MENU = "hidden models"


def toolbar() -> None:
    typed, view = workspace()[TypedModel], workspace()[HiddenSettings].view
    # The notice takes the title's place: a line of its own would move the grids.
    if typed.last_valid and view != "model":
        notice("**Last valid model**: a table under Model is unfinished.")
    else:
        note("{}", typed.title)
    menu("Samples and files", _MENU, 440, _models, icon=":material/folder_open:")


def _models() -> None:
    with horizontal(gap="xsmall"):
        for title in hidden_samples():
            button(title, _open, editing.with_sample, title)
        noise = "Its states become hidden: each shows its own name four times in five."
        button("The present chain", _open, editing.with_present_chain, help=noise)
        button("A blank model", _open, editing.with_blank, icon="add")
    uploader("Open a saved model", "hidden_upload", _open_file, MAX_MODEL_MEGABYTES, True)
    # On Train the model on show is the trained one, which has its own button.
    if workspace()[HiddenSettings].view != "train":
        draw_blocks([model_file(workspace()[TypedModel])], "hidden_menu")


def _open(edit: Callable[..., Document], *arguments: object) -> None:
    close(_MENU)
    apply(edit, *arguments)


def _open_file(sources: list[Source]) -> None:
    close(_MENU)
    apply(editing.with_saved, read_hmm(sources[0]), sources[0].name)
