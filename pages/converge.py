"""Converge: watch a distribution move, step by step."""

import streamlit as st

from markov_core.views.converge.answers import answer
from markov_core.views.converge.one_step import MOST_LINES
from markov_core.views.converge.settings import ConvergeSettings
from pages.parts.over_time import converge_page
from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import show
from pages.parts.widgets.start import start_control

VIEWS = {"flow": "Flow", "history": "History", "distance": "Distance", "powers": "Powers"}

model, form = workspace().model, Form(ConvergeSettings)
if len(model.chain) == 3:
    VIEWS = {"flow": "Flow", "triangle": "Triangle"} | VIEWS
view = form.settings.view


def into_control() -> None:
    if view in ("flow", "history") and len(model.chain) > MOST_LINES:
        form.state("into", "Write out the sum for", placeholder="The likeliest state", width=220)


if model.chain.is_continuous:
    converge_page()
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.views(VIEWS)
        st.space("stretch")
        start_control(width=290)
        form.number("step", "Step", also="reach", width=150)
        if view in ("history", "distance"):
            form.number("horizon", "Up to step", step=10, placeholder="Automatic", width=170)

    show(answer, model, form.settings, below=into_control, widths=(7, 3))
