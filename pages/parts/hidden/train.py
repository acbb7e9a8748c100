"""The controls of Train."""

from functools import partial

from markov_core.hmm.inference import TABLES
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.views.hidden import editing, train
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.settings import HiddenSettings, ObservationSettings, TrainSettings
from pages.parts.hidden.questions import is_done
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import horizontal, menu, note
from pages.parts.widgets.form import Form, button
from pages.parts.widgets.render import show

_METHODS = {
    "random": "From random starts",
    "present": "From this model",
    "counting": "Count the known states",
}


def training_form() -> None:
    form = Form(TrainSettings)
    method = form.settings.method
    with horizontal("bottom", gap="xsmall"):
        form.select("method", "Train", _METHODS)
        if method == "random":
            form.number("n_states", "Hidden states", width=130)
    if not workspace().presenting:
        menu("Constraints and limits", "hidden rules", 340, partial(_constraints, form, method))


def _constraints(form: Form[TrainSettings], method: str) -> None:
    form.number("pseudocount", "Pseudocount", step=0.5)
    if method != "counting":
        form.toggle("left_to_right", "Left to right: never go back a state")
        form.number("iterations", "Most iterations")
    if method == "present":
        form.several("fixed", "Hold fixed", TABLES)
        note("A zero in the model stays zero, so type 0 to rule something out.")
    if method == "random":
        form.number("restarts", "Starts")
        if workspace()[ObservationSettings].source != "simulated":
            Form(HiddenSettings).seed()


def train_view(model: HiddenMarkovModel, evidence: Evidence, number: int) -> None:
    settings, seed = workspace()[TrainSettings], workspace()[HiddenSettings].seed
    job = train.job(model, evidence, seed, settings)
    if not is_done(job, "Train"):
        return
    iteration, last = train.iteration_of(job.result, settings), job.result.iterations

    def controls() -> None:
        with horizontal():
            shown = job.result.model_at(iteration)
            button("Use this model", apply, editing.with_trained, shown, type="primary")
            if last:
                at = last if settings.iteration is None else min(settings.iteration, last)
                Form(TrainSettings).slider("iteration", "Iteration", 1, at, last, inline=True)

    show(train.answer, model, evidence, number, seed, settings, below=controls)
