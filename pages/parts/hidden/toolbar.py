"""Opening, saving and undoing."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from markov_core.errors import MarkovError, quoted
from markov_core.examples.hidden import hidden_samples
from markov_core.files.hmm_file import hmm_to_json, read_hmm
from markov_core.files.source import Source
from markov_core.hmm.draft import seen_through_noise
from pages.parts.hidden.bench import bench
from pages.parts.state.history import undo_buttons
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened, problem
from pages.parts.widgets.download import download
from pages.parts.widgets.upload import uploader

MAX_MODEL_BYTES = 5_000_000

_MENU = "hidden_models"


def toolbar() -> None:
    desk = bench()
    note("{}", desk.work.title)
    undo_buttons(desk.history, desk.travel)
    if menu := opened("Samples and files", _MENU, icon=":material/folder_open:"):
        with menu, st.container(width=420):
            _menu()


def attempt(action: Callable[[], None]) -> None:
    """Run a callback. If it is refused, keep the reason for `show_refusal`."""
    try:
        action()
    except MarkovError as error:
        st.session_state["hidden refusal"] = str(error)


def show_refusal() -> None:
    if message := st.session_state.pop("hidden refusal", None):
        problem(message)


def _menu() -> None:
    desk = bench()
    with st.container(horizontal=True, gap="xsmall"):
        for title in hidden_samples():
            st.button(title, on_click=_open, args=(partial(desk.load_sample, title),))
        st.button(
            "The present chain",
            on_click=_open,
            args=(_load_chain,),
            help="Its states become hidden: each shows its own name four times in five.",
        )
    note("Or open a saved model:")
    uploader("A saved model", "hidden_upload", lambda files: _open(partial(_load_file, files[0])))
    model = desk.work.model
    download("Save this model", "hidden-model.json", lambda: hmm_to_json(model))


def _open(action: Callable[[], None]) -> None:
    attempt(action)
    st.session_state[_MENU] = False


def _load_chain() -> None:
    work = workspace().model
    model = seen_through_noise(work.chain, work.start)
    typed = ", ".join(model.simulate(8, work.seed).observed)
    bench().load(model, f"{work.title}, seen through noise", typed=typed, typed_states="")


def _load_file(source: Source) -> None:
    if len(source.read(MAX_MODEL_BYTES + 1)) > MAX_MODEL_BYTES:
        raise MarkovError(
            f"{quoted(source.name)} is over {MAX_MODEL_BYTES:,} bytes, too large for a model on "
            "this page. To read observations, choose From a file."
        )
    bench().load(read_hmm(source), source.name)
