"""The controls that stand beside each question's picture."""

from collections.abc import Callable

from markov_core.views.analyse.hitting import HittingSettings
from markov_core.views.analyse.passage import PassageSettings
from markov_core.views.analyse.questions import AnalyseSettings
from markov_core.views.analyse.runs import RunSettings
from markov_core.views.analyse.settling import SettlingSettings
from markov_core.views.analyse.speed import SpeedSettings
from markov_core.views.answer import Answer
from markov_core.views.display import DisplaySettings
from pages.parts.analyse.derived import derived_controls
from pages.parts.analyse.probability import probability_controls
from pages.parts.analyse.rewards import reward_controls
from pages.parts.state.workspace import workspace
from pages.parts.widgets.chain_controls import pattern_control, start_control
from pages.parts.widgets.display import horizontal
from pages.parts.widgets.form import Form


def _settling() -> None:
    if not workspace().chain.converges():
        start_control()


def _speed() -> None:
    label, never = "Close enough: a total variation of", not workspace().chain.converges()
    Form(SpeedSettings).number("distance", label, step=0.05, disabled=never)


def _hitting() -> None:
    form = Form(HittingSettings)
    start_control()
    with horizontal("bottom"):
        targets = form.settings.targets_of(workspace().model)
        form.states("targets", "To any of", targets, placeholder="Choose targets")
        form.states("avoid", "Before any of", placeholder="Optional")


def _passage() -> None:
    form = Form(PassageSettings)
    form.state("state", "State", form.settings.state or workspace().chain.states[0])


def _runs() -> None:
    form, model = Form(RunSettings), workspace().model
    if model.chain.is_continuous:
        return
    pattern_control(form, "pattern", "The run, state by state", form.settings.pattern_of(model))
    pattern_control(form, "rival", "A rival run, to see which comes first", form.settings.rival)
    with horizontal("bottom"):
        form.number("length", "Symbols watched", step=10, width=160)
        if model.chain.is_irreducible():
            otherwise = "Otherwise it is drawn from the stationary distribution."
            form.toggle("from_start", "Choose the first symbol", help=otherwise)
    if form.settings.start_of(model):
        start_control()


CONTROLS: dict[str, Callable[[], object]] = {
    "settling": _settling,
    "speed": _speed,
    "hitting": _hitting,
    "absorption": start_control,
    "passage": _passage,
    "probability": probability_controls,
    "runs": _runs,
    "worth": reward_controls,
    "derived": derived_controls,
}


def working_controls(_: Answer) -> None:
    """For `tools`: what only the working needs."""
    work = workspace()
    if work[AnalyseSettings].question == "settling" and work[DisplaySettings].working:
        Form(SettlingSettings).number("power", "Power in the working", width=180)
