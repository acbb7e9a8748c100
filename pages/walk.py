"""Walk: simulate the chain, and compare the walk with the exact answers."""

from typing import Any

from markov_core.document.chain_model import ChainModel
from markov_core.views.walk.answers import PATH_JUMPS, PATH_STEPS, answer
from markov_core.views.walk.simulated import StaySettings, WalkSettings
from pages.parts.chain_page import show_chain_page
from pages.parts.state.workspace import workspace
from pages.parts.widgets.chain_controls import pattern_control, start_control
from pages.parts.widgets.form import Form

model = workspace().model
in_time = model.chain.is_continuous
form: Form[Any] = Form(StaySettings if in_time else WalkSettings)
settings, noun = form.settings, "jump" if in_time else "step"
VIEWS = {view: view.capitalize() for view in form.choices("view")}


def controls() -> None:
    if not in_time and model.chain.absorbing_states() and settings.view != "crowd":
        form.toggle("stop", "Stop on absorption")
    start_control(width=290 if isinstance(model.start, dict) else 170)
    if settings.view == "crowd":
        form.number("walkers", "Walkers", step=100, width=150)
        form.number("crowd_steps", "Steps", step=10, placeholder="Automatic", width=170)
    else:
        form.number(f"{noun}s", f"{noun}s".capitalize(), step=1_000, width=160)
    Form(ChainModel).seed()


def below() -> None:
    length, drawn = (settings.jumps, PATH_JUMPS) if in_time else (settings.steps, PATH_STEPS)
    if settings.view == "play":
        form.number("step", f"How it drew {noun}", also=lambda step: {"reach": step}, width=150)
    elif settings.view == "path" and length > drawn:
        form.number("first", f"From {noun}", step=drawn, width=150)
    elif settings.view == "pattern":
        pattern_control(form, "pattern", "Pattern", settings.pattern_of(model))


show_chain_page(answer, form, VIEWS, controls, below, widths=(6, 4))
