"""Converge and Walk for a chain of rates."""

import pandas as pd
import streamlit as st

from markov_core.errors import MarkovError
from markov_core.files.export.walk_file import walk_csv
from markov_core.views.converge import over_time as converging
from markov_core.views.walk import over_time as walking
from pages.parts.build.rates import steps_button
from pages.parts.stage.slider import live_slider
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import show
from pages.parts.widgets.start import seed_control, start_control


def converge_page() -> None:
    model, form = workspace().model, Form(converging.TimeSettings)
    try:
        line = converging.timeline_of(model, form.settings)
    except MarkovError:  # The answer says why.
        line = None
    now = float(line.frames[line.frame(form.settings)]) if line else form.settings.time
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.views({"flow": "Flow", "history": "History", "distance": "Distance", "powers": "P(t)"})
        st.space("stretch")
        start_control(width=290)
        for name, label, shown in (
            ("time", "Time", now),
            ("horizon", "Up to", form.settings.horizon),
        ):
            _time_field(name, label, shown)
    if line and form.settings.view != "flow":
        _time_slider(line, now or 0.0)

    def tools(_: object) -> None:
        if now:
            steps_button("The chain seen this often", "every", now)

    show(converging.answer, model, form.settings, tools=tools, widths=(7, 3))


def _time_field(name: str, label: str, shown: float | None) -> None:
    """Typing leaves the frame that the player was moved to."""

    def store(value: float | None) -> None:
        value = value if name == "time" else value or None
        workspace().change(converging.TimeSettings, step=None, **{name: value})

    bound = bind(f"{converging.TimeSettings.key}.{name}", shown, store)
    st.number_input(label, 0.0, 1e15, None, 1.0, "%.12g", placeholder="Auto", width=150, **bound)


def _time_slider(line: converging.Timeline, now: float) -> None:
    def store(time: float, gesture: str) -> None:
        workspace().change(converging.TimeSettings, gesture, step=line.nearest(time))

    stride = float(f"{line.horizon / converging.FRAMES:.12g}")
    live_slider(
        "Time", now, 0.0, line.horizon, stride, "time slider", store, inline=True, width=760
    )


def walk_page() -> None:
    model, form = workspace().model, Form(walking.StaySettings)
    settings = form.settings

    def walk_file() -> bytes:
        walk = walking.simulate(model, settings)
        return walk_csv(pd.Categorical.from_codes(walk.codes, model.chain.index), walk.times)

    def jump_control() -> None:
        if settings.view == "play":
            form.number("step", "How it drew jump", also="reach", width=150)
        elif settings.view == "path" and settings.jumps > walking.PATH_JUMPS:
            form.number("first", "From jump", step=walking.PATH_JUMPS, width=150)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.views({"play": "Play", "path": "Path", "shares": "Shares"})
        st.space("stretch")
        start_control(width=290 if isinstance(model.start, dict) else 170)
        form.number("jumps", "Jumps", step=1_000, width=160)
        seed_control()
        if not workspace().presenting:
            download("CSV", "walk.csv", walk_file)
    show(walking.answer, model, settings, below=jump_control, widths=(6, 4))
