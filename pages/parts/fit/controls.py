"""The controls of each view, and the steps that its answer leads on to."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from markov_core.estimation.summaries.paths import SORTINGS
from markov_core.views.answer import Answer
from markov_core.views.fit.data import keeps_repeats, moments
from markov_core.views.fit.journeys import conversion_of, ends_of
from markov_core.views.fit.parts import chosen_groups, chosen_spans, two_parts
from markov_core.views.fit.settings import FitSettings, FitView, ViewName
from markov_core.views.fit.study import Study
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit.options import goal_control
from pages.parts.fit.toolbar import send
from pages.parts.state.binder import action
from pages.parts.widgets.display import note
from pages.parts.widgets.form import MOST_LISTED_STATES, Form

_Form = Form[FitView]
_WIDTH = 190


def _optional(form: _Form, name: str, label: str, names: Sequence[str], unset: str) -> None:
    """The placeholder says what the box is for, so that the row stays one line high."""
    hidden: dict[str, Any] = {"label_visibility": "collapsed", "index": None, "width": 220}
    form.select(name, label, names[:MOST_LISTED_STATES], placeholder=unset, **hidden)


def _several(form: _Form, name: str, label: str, names: Sequence[str], unset: str) -> None:
    listed = names[:MOST_LISTED_STATES]
    bound = form.bind(name, [one for one in getattr(form.settings, name) if one in listed], tuple)
    st.multiselect(
        label, listed, placeholder=unset, label_visibility="collapsed", width=330, **bound
    )


def _worded(form: _Form, name: str, label: str, names: Sequence[str], shown: str) -> None:
    """A select box whose options begin with its label."""
    options = {one: f"{label} {one}" for one in names}
    form.select(name, label, options, shown, label_visibility="collapsed", width=_WIDTH + 30)


def _beside(label: str, control: Callable[..., None], width: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        note("{}", label)
        control(label, label_visibility="collapsed", width=width)


def _by(study: Study, form: _Form) -> None:
    _worded(form, "by", "By", study.attributes, study.attribute(form.settings.by))


def _intervals(_: Loaded, study: Study, form: _Form) -> None:
    _optional(form, "source", "From", study.fit.states, "From any state")


def _shares(_: Loaded, study: Study, form: _Form) -> None:
    observed = study.fit.shares_over_time().observed
    _several(form, "states", "States", list(observed.columns), "The commonest states")
    _optional(form, "moment", "When", moments(observed.index), "At the widest gap")


def _strips(_: Loaded, study: Study, form: _Form) -> None:
    if len(study.fit.data) > 1:
        _beside("Sort by", lambda label, **look: form.select("sort", label, SORTINGS, **look), 170)
    if study.attributes:
        _optional(form, "strips_by", "Group by", study.attributes, "Not in groups")


def _paths(_: Loaded, study: Study, form: _Form) -> None:
    bound = form.bind("repeats", keeps_repeats(study.fit, form.settings))
    st.toggle("Count how long each stay lasts", **bound)


def _goal(loaded: Loaded, study: Study, form: _Form) -> None:
    result, view = study.fit, form.settings
    if view.view == "conversion":
        _by(study, form)
    if view.view == "funnel":
        stages = [state for state in result.next_states if state not in result.absorbing]
        _several(form, "stages", "Stages", stages, "Choose the stages, in order")
    if result.goal is None and len(ends_of(result)) > 1:
        _worded(form, "conversion", "Ending in", ends_of(result), conversion_of(result, view))
    else:
        _beside("Goal", lambda _, **look: goal_control(loaded, **look), _WIDTH)


def _groups(_: Loaded, study: Study, form: _Form) -> None:
    by, first, second = chosen_groups(study, form.settings)
    names = study.groups(by)
    _by(study, form)
    _worded(form, "first", "First:", names, first)
    _worded(form, "second", "Second:", [name for name in names if name != first], second)


def _periods(_: Loaded, study: Study, form: _Form) -> None:
    labels = {"first_start": "First from", "first_end": "to", "second_start": "Second from"}
    labels["second_end"] = "up to"
    spans = chosen_spans(study.fit, form.settings)
    for (name, label), shown in zip(labels.items(), spans, strict=True):
        text = partial(form.text, name, shown=shown, placeholder=f"the {name.partition('_')[2]}")
        _beside(label, text, 125)


def _spells(_: Loaded, study: Study, form: _Form) -> None:
    _optional(form, "spells_of", "Spells of", study.fit.next_states, "Spells of another state")


def _group_test(_: Loaded, study: Study, form: _Form) -> None:
    _by(study, form)
    _several(form, "among", "Groups", study.groups(study.attribute(form.settings.by)), "All groups")


CONTROLS: dict[ViewName, Callable[[Loaded, Study, _Form], None]] = {
    "intervals": _intervals,
    "shares": _shares,
    "strips": _strips,
    "paths": _paths,
    "flows": lambda _, __, form: _beside("Steps", partial(form.number, "steps"), 130),
    "forecast": lambda _, __, form: _beside("Steps ahead", partial(form.number, "horizon"), 130),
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
    form, numbers, arrow = Form(FitView), answer.numbers, ":material/arrow_forward:"
    if view.view in ("groups", "periods"):
        for word, part in zip(("first", "second"), two_parts(study, view), strict=True):
            send_it = action(partial(send, part, "build"))
            st.button(f"Use the {word} chain", icon=arrow, on_click=send_it)
    if numbers.get("Changes over time") and not (
        study.fit.data.pairs and study.fit.data.times is None
    ):
        st.button("Fit each period", icon=arrow, on_click=form.setter(view="periods"))
    if study.attributes and (numbers.get("Groups differ") or numbers.get("Subjects differ")):
        names = dict(zip(("first", "second"), view.among, strict=False))
        st.button("Fit each group", icon=arrow, on_click=form.setter(view="groups", **names))
    if numbers.get("Attributes that matter"):
        compare = form.setter(view="groups", by=study.telling_attributes[0])
        st.button("Fit each group", icon=arrow, on_click=compare)
    if (order := numbers.get("Order by BIC", 0)) > study.fit.order:
        st.button(f"Fit order {order}", icon=arrow, on_click=Form(FitSettings).setter(order=order))
