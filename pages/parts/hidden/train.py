"""The controls of Train."""

import streamlit as st

from markov_core.hmm.inference import TABLES
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.views.hidden import editing, train
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.settings import HiddenSettings, ObservationSettings, TrainSettings
from pages.parts.hidden.evidence import seed_control
from pages.parts.hidden.questions import downloads, is_done
from pages.parts.hidden.toolbar import change
from pages.parts.stage.slider import live_slider
from pages.parts.state.binder import action
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import show

_METHODS = {
    "random": "From random starts",
    "present": "From this model",
    "counting": "Count the known states",
}


def training_form() -> None:
    form = Form(TrainSettings)
    method = form.settings.method
    with st.container(horizontal=True, gap="xsmall"):
        form.select("method", "Train", _METHODS)
        if method == "random":
            form.number("n_states", "Hidden states", width=130)
    if workspace().presenting or not (menu := opened("Constraints and limits", "hidden rules")):
        return
    with menu, st.container(width=340):
        form.number("pseudocount", "Pseudocount", step=0.5)
        if method != "counting":
            form.toggle("left_to_right", "Left to right: never go back a state")
            form.number("iterations", "Most iterations")
        if method == "present":
            st.multiselect(
                "Hold fixed", TABLES, **form.bind("fixed", list(form.settings.fixed), tuple)
            )
            note("A zero in the model stays zero, so type 0 to rule something out.")
        if method == "random":
            form.number("restarts", "Starts")
            if workspace()[ObservationSettings].source != "simulated":
                seed_control()


def train_view(model: HiddenMarkovModel, evidence: Evidence, number: int) -> None:
    settings, seed = workspace()[TrainSettings], workspace()[HiddenSettings].seed
    job = train.job(model, evidence, seed, settings)
    if not is_done(job, "Train"):
        return
    iteration, last = train.iteration_of(job.result, settings), job.result.iterations

    def go(to: float, _: str) -> None:
        workspace().change(TrainSettings, iteration=None if to == last else to)

    def controls() -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            use = action(lambda: change(editing.with_trained, job.result.model_at(iteration)))
            st.button("Use this model", type="primary", on_click=use)
            if last:
                at = last if settings.iteration is None else min(settings.iteration, last)
                live_slider("Iteration", at, 0, last, 1, "hidden.train.iteration", go, inline=True)

    show(train.answer, model, evidence, number, seed, settings, below=controls, tools=downloads)
