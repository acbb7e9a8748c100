"""The controls for the observations: typed, simulated or from a file."""

from dataclasses import replace
from functools import partial
from typing import Any

from markov_core.hmm.draft import Kind
from markov_core.probabilities import decimal_marks
from markov_core.views.hidden import evidence
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.settings import (
    DecodeSettings,
    HiddenSettings,
    ObservationSettings,
    ObservedFile,
    StatesFile,
    TypedModel,
)
from pages.parts.reading import reading_form
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note, notice, opened, say
from pages.parts.widgets.form import UNLABELLED, Form, button, select

_KINDS = {"categorical": "Symbols", "normal": "Numbers", "poisson": "Counts"}
_SOURCES = {"typed": "Typed", "simulated": "Simulated", "file": "From a file"}
_MEASURES = {"values": "Values", "changes": "Changes", "log returns": "Log returns (%)"}
_SERIES: dict[str, tuple[Kind, str]] = {
    "Prices: use log returns": ("normal", "log returns"),
    "Readings: use the values": ("normal", "values"),
    "Levels: use the changes": ("normal", "changes"),
    "Counts of events": ("poisson", "values"),
}


def evidence_form() -> Evidence | None:
    """The controls, and the observations that they give; None until a file is chosen."""
    form = Form(ObservationSettings)
    form.views(_SOURCES, "source", "Observations")
    sources = {"typed": _typed, "simulated": _simulated, "file": _from_file}
    found = sources[form.settings.source](form)
    if found and len(found.observed) > 1:
        label = f"Show sequence, of {len(found.observed):,}"
        form.number("sequence", label, found.number(form.settings) + 1)
        if found.observed.subjects is not None:
            note("This is **{}**.", found.observed.subjects[found.number(form.settings)])
    return found


def awaiting_file() -> None:
    """In the answer's place, until a file has been read."""
    work = workspace()
    data = work[ObservedFile].data
    if not (data.uploads or data.text):
        say("Upload or paste a series of prices, readings, counts or symbols, dated or not.")
    elif evidence.kind_of(work[TypedModel].model, work[ObservationSettings]) != "categorical":
        say("The file is not read yet. What it needs is shown below its name.")
    else:
        say("**What does the file hold?** Numbers need no bins here.")
        with horizontal("bottom", gap="xsmall"):
            for label, (kind, measure) in _SERIES.items():
                button(label, partial(_choose_kind, kind, measure=measure))
        note("If it holds symbols, what it needs is shown below its name.")


def _simulated(form: Form[ObservationSettings]) -> Evidence:
    with horizontal("bottom", gap="xsmall"):
        form.number("length", "Length", step=100)
        Form(HiddenSettings).seed()
    model, seed = workspace()[TypedModel].model, workspace()[HiddenSettings].seed
    return evidence.simulated(model, form.settings.length, seed)


def _typed(form: Form[ObservationSettings]) -> Evidence:
    form.text("typed", "A sequence a line, with ? for a missing step", height=92)
    with horizontal(gap="xsmall"):
        _kind_controls(form)
        if not workspace().presenting and (inside := opened("True states", "hidden known", 420)):
            with inside:
                form.text("typed_states", "The hidden state at each step, if known", height=92)
    return evidence.typed(workspace()[TypedModel].model, form.settings)


def _from_file(form: Form[ObservationSettings]) -> Evidence | None:
    with horizontal("bottom", gap="xsmall"):
        kind = _kind_controls(form)
    fixed = {"gaps": "steps"} | ({} if kind == "categorical" else {"bins": "raw"})
    observed, hidden = reading_form(ObservedFile, {}, fixed, [DecodeSettings], narrow=True), None
    if observed is None:
        return None
    names = observed.sequences.states
    unknown = set(names) - set(workspace()[TypedModel].model.symbols)
    if kind == "categorical" and unknown and all(map(decimal_marks, names)):
        notice("Each number is taken as a symbol. If size matters, choose Numbers or Counts above.")
    form.toggle("states_in_file", "I know the hidden states")
    if form.settings.states_in_file:
        note("Give the file again, or another, and choose the column of hidden states.")
        hidden = reading_form(StatesFile, {}, {"gaps": "steps"}, narrow=True)
    states, python = None, [*observed.python, "observed = data"]
    if hidden:
        states, python = hidden.sequences, [*python, *hidden.python, "hidden = data"]
    return evidence.from_file(observed.sequences, states, kind, form.settings.measure, python)


def _kind_controls(form: Form[ObservationSettings]) -> str:
    kind = evidence.kind_of(workspace()[TypedModel].model, form.settings)
    select("Read as", _KINDS, kind, _choose_kind, "hidden.observations.kind", **UNLABELLED)
    if kind == "normal":
        form.select("measure", "Measure", _MEASURES, **UNLABELLED)
    return kind


def _choose_kind(kind: Kind, **more: Any) -> None:
    """A model that emits something else cannot decode them, so the page turns to Train."""
    work = workspace()
    page, differs = work[HiddenSettings], kind != work[TypedModel].model.emissions.kind
    work.put(
        replace(work[ObservationSettings], kind=kind if differs else None, **more),
        replace(page, view="train") if differs and page.view != "sizes" else page,
    )
