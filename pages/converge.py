"""Converge: watch a distribution move, step by step or over time."""

from contextlib import suppress
from functools import partial
from typing import Any

from markov_core.errors import MarkovError
from markov_core.numerics import Floats
from markov_core.views.answer import Answer
from markov_core.views.converge.answers import answer
from markov_core.views.converge.in_steps import MOST_LINES
from markov_core.views.converge.in_time import timeline
from markov_core.views.converge.settings import FRAMES, ConvergeSettings, TimeSettings
from pages.parts.chain_page import show_chain_page
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import workspace
from pages.parts.widgets.chain_controls import start_control, steps_button
from pages.parts.widgets.form import Form

model = workspace().model
VIEWS = {
    "flow": "Flow",
    **({"triangle": "Triangle"} if len(model.chain) == 3 and not model.chain.is_continuous else {}),
    "history": "History",
    "distance": "Distance",
    "powers": "P(t)" if model.chain.is_continuous else "Powers",
}


def in_steps() -> None:
    form = Form(ConvergeSettings)

    def controls() -> None:
        start_control(width=290)
        form.number("step", "Step", also=lambda step: {"reach": step}, width=150)
        if form.settings.view in ("history", "distance"):
            form.number("horizon", "Up to step", step=10, placeholder="Automatic", width=170)

    def below() -> None:
        if form.settings.view in ("flow", "history") and len(model.chain) > MOST_LINES:
            form.state(
                "into", "Write out the sum for", placeholder="The likeliest state", width=220
            )

    show_chain_page(answer, form, VIEWS, controls, below, widths=(7, 3))


def in_time() -> None:
    form, line = Form(TimeSettings), None
    with suppress(MarkovError):  # The answer says why.
        line = timeline(model, form.settings)

    def controls() -> None:
        start_control(width=290)
        # Typing leaves the frame that the player was moved to.
        typed: dict[str, Any] = {"also": lambda _: {"step": None}, "placeholder": "Auto"}
        form.number("time", "Time", line.now if line else None, width=150, **typed)
        form.number("horizon", "Up to", width=150, **typed)

    def slide(frames: Floats, time: float, gesture: str) -> None:
        workspace().change(TimeSettings, gesture, step=int(abs(frames - time).argmin()))

    def below() -> None:
        if line and form.settings.view != "flow":
            span = 0.0, line.horizon, float(f"{line.horizon / FRAMES:.12g}")
            store = partial(slide, line.frames)
            live_slider("Time", line.now, *span, "time slider", store, inline=True, width=760)

    def tools(_: Answer) -> None:
        if line and line.now:
            steps_button("The chain seen this often", "every", line.now)

    show_chain_page(answer, form, VIEWS, controls, below, tools=tools, widths=(7, 3))


in_time() if model.chain.is_continuous else in_steps()
