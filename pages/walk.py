"""Walk: simulate the chain, and compare the walk with the exact answers."""

import streamlit as st

from markov_core.files.export.walk_file import check_walk_size, walk_csv
from markov_core.views.walk.answers import PATH_STEPS, answer, pattern_of
from markov_core.views.walk.simulated import WalkSettings, simulate
from pages.parts.over_time import walk_page
from pages.parts.state.workspace import workspace
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form
from pages.parts.widgets.pattern import pattern_control
from pages.parts.widgets.render import show
from pages.parts.widgets.start import seed_control, start_control

VIEWS = {"play": "Play", "crowd": "Crowd", "path": "Path", "shares": "Shares", "pattern": "Pattern"}

model, form = workspace().model, Form(WalkSettings)
settings = form.settings


def walk_file() -> bytes:
    path = simulate(model, settings).path
    check_walk_size(path)
    return walk_csv(path)


def step_control() -> None:
    if settings.view == "play":
        form.number("step", "How it drew step", also="reach", width=150)
    elif settings.view == "path" and settings.steps > PATH_STEPS:
        form.number("first", "From step", step=PATH_STEPS, width=150)


if model.chain.is_continuous:
    walk_page()
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.views(VIEWS)
        st.space("stretch")
        if model.chain.absorbing_states() and settings.view != "crowd":
            form.toggle("stop", "Stop on absorption")
        start_control(width=290 if isinstance(model.start, dict) else 170)
        if settings.view == "crowd":
            form.number("walkers", "Walkers", step=100, width=150)
            form.number("crowd_steps", "Steps", step=10, placeholder="Automatic", width=170)
        else:
            form.number("steps", "Steps", step=1_000, width=160)
        seed_control()
        if not workspace().presenting and settings.view != "crowd":
            download("CSV", "walk.csv", walk_file)

    if settings.view == "pattern":
        pattern_control(form, "pattern", "Pattern", pattern_of(model, settings))
    show(answer, model, settings, below=step_control, widths=(6, 4))
