"""The controls of each view, and the steps that its answer leads on to."""

from collections.abc import Callable
from functools import partial

from markov_core.estimation.summaries.paths import SORTINGS
from markov_core.views.answer import Answer
from markov_core.views.fit import checks
from markov_core.views.fit.data import keeps_repeats, moments
from markov_core.views.fit.journeys import conversion_of, ends_of
from markov_core.views.fit.parts import chosen_groups, chosen_spans, two_parts
from markov_core.views.fit.settings import FitSettings, FitView, ViewName
from markov_core.views.fit.study import Study
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit.options import goal_control
from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import Form, button

_Form = Form[FitView]


def _by(study: Study, form: _Form) -> None:
    form.select("by", "Groups by", study.attributes, study.attribute(form.settings.by))


def _intervals(_: Loaded, study: Study, form: _Form) -> None:
    form.select("source", "From", study.fit.states, placeholder="Any state")


def _shares(_: Loaded, study: Study, form: _Form) -> None:
    observed = study.fit.shares_over_time().observed
    form.several("states", "States", list(observed.columns), placeholder="The commonest")
    form.select("moment", "When", moments(observed.index), placeholder="At the widest gap")


def _strips(_: Loaded, study: Study, form: _Form) -> None:
    if len(study.fit.data) > 1:
        form.select("sort", "Sort by", SORTINGS)
    if study.attributes:
        form.select("strips_by", "Group by", study.attributes, placeholder="Not in groups")


def _paths(_: Loaded, study: Study, form: _Form) -> None:
    form.toggle(
        "repeats", "Count how long each stay lasts", keeps_repeats(study.fit, form.settings)
    )


def _goal(loaded: Loaded, study: Study, form: _Form) -> None:
    result, view = study.fit, form.settings
    if result.goal is None and len(ends_of(result)) > 1:
        form.select("conversion", "Ending in", ends_of(result), conversion_of(result, view))
    else:
        goal_control(loaded)
    if view.view == "conversion":
        _by(study, form)
    if view.view == "funnel":
        stages = [state for state in result.next_states if state not in result.absorbing]
        form.several("stages", "Stages", stages, placeholder="Choose them, in order")


def _groups(_: Loaded, study: Study, form: _Form) -> None:
    by, first, second = chosen_groups(study, form.settings)
    _by(study, form)
    form.select("first", "First", study.groups(by), first)
    form.select("second", "Second", [name for name in study.groups(by) if name != first], second)


def _periods(_: Loaded, study: Study, form: _Form) -> None:
    spans = iter(chosen_spans(study.fit, form.settings))
    for part in ("first", "second"):
        form.text(f"{part}_start", f"The {part} from", next(spans), placeholder="The start")
        form.text(f"{part}_end", f"The {part} up to", next(spans), placeholder="The end")


def _spells(_: Loaded, study: Study, form: _Form) -> None:
    form.select("spells_of", "Spells of", study.fit.next_states, placeholder="Another state")


def _group_test(_: Loaded, study: Study, form: _Form) -> None:
    _by(study, form)
    groups = study.groups(study.attribute(form.settings.by))
    form.several("among", "Groups", groups, placeholder="All")


CONTROLS: dict[ViewName, Callable[[Loaded, Study, _Form], None]] = {
    "intervals": _intervals,
    "shares": _shares,
    "strips": _strips,
    "paths": _paths,
    "flows": lambda _, __, form: form.number("steps", "Steps"),
    "forecast": lambda _, __, form: form.number("horizon", "Steps ahead"),
    "funnel": _goal,
    "attribution": _goal,
    "conversion": _goal,
    "groups": _groups,
    "periods": _periods,
    "spells": _spells,
    "group_test": _group_test,
}


def next_steps(study: Study, view: FitView, answer: Answer) -> None:
    """A check that rejects offers the fit that would meet it, and a comparison sends either on."""
    form, numbers, data = Form(FitView), answer.numbers, study.fit.data
    offer = partial(button, icon="arrow_forward")
    if view.view in ("groups", "periods"):
        for word, part in zip(("first", "second"), two_parts(study, view), strict=True):
            offer(f"Use the {word} chain", send, part, "build")
    if numbers.get(checks.TIME) and not (data.pairs and data.times is None):
        offer("Fit each period", form.setter(view="periods"))
    if study.attributes and (numbers.get(checks.GROUPS) or numbers.get(checks.SUBJECTS)):
        names = dict(zip(("first", "second"), view.among, strict=False))
        offer("Fit each group", form.setter(view="groups", **names))
    if numbers.get("Attributes that matter"):
        offer("Fit each group", form.setter(view="groups", by=study.significant_attributes[0]))
    if (order := numbers.get("Order by BIC", 0)) > study.fit.order:
        offer(f"Fit order {order}", Form(FitSettings).setter(order=order))


def send(study: Study, page: str = "") -> None:
    study.fit.check_decided()
    if study.model:
        workspace().load(study.model, page=page)
