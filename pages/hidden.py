"""Hidden states: build, decode and train a hidden Markov model."""

import streamlit as st

from markov_core.views.hidden.settings import HiddenSettings, ObservationSettings, TypedModel
from pages.parts.hidden import questions
from pages.parts.hidden.evidence import awaiting_file, evidence_form
from pages.parts.hidden.tables import model_picture, model_view
from pages.parts.hidden.toolbar import toolbar
from pages.parts.hidden.train import train_view, training_form
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, reporting, say, stack
from pages.parts.widgets.form import Form

VIEWS = {
    "decode": "Decode",
    "trellis": "Trellis",
    "model": "Model",
    "train": "Train",
    "sizes": "How many states?",
}
ANSWERS = {
    "decode": questions.decode_view,
    "trellis": questions.trellis_view,
    "train": train_view,
    "sizes": questions.sizes_view,
}

form, typed = Form(HiddenSettings), workspace()[TypedModel]
view = form.settings.view
with horizontal(gap="small"):
    form.views(VIEWS)
    toolbar()

if view == "model":
    model_view()
else:
    result, side = st.columns([9, 4], gap="medium")
    evidence = None
    with side, stack():
        with stack(), reporting():
            evidence = evidence_form()
        if view == "train":
            training_form()
        elif view != "sizes":
            model_picture()
    with result, stack(), reporting():
        if evidence is not None:
            ANSWERS[view](typed.model, evidence, evidence.number(workspace()[ObservationSettings]))
        elif workspace()[ObservationSettings].source == "file":
            awaiting_file()
        else:
            say("Give some observations: type them, simulate them or choose a file.")
