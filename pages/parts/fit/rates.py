"""On Fit: what a step is in a file with uneven times, and the page for a fit of rates."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from markov_core.chain.units import SECONDS
from markov_core.errors import MarkovError
from markov_core.estimation.rates.fitting import MAX_STATES
from markov_core.estimation.rates.pauses import pause_lengths
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.views.fit.rates.answers import answer, group_of, model_of, start_of, time_of
from markov_core.views.fit.rates.settings import (
    VIEWS,
    Move,
    RateSettings,
    Timed,
    fitted,
    usual_period,
)
from markov_core.views.reading.attempt import Loaded
from markov_core.views.reading.settings import ReadingSettings, chosen
from pages.parts.stage.drawing import arrow_picker
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, say
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import show

_STEPS = {"row": "Each row", "period": "Each period", "rates": "None: fit rates"}
_ROWS = {"changes": "Rows are the changes", "visits": "Rows are visits"}
_PAUSES = {"unwatched": "Pauses were not watched", "held": "Spells hold through pauses"}
_PERIODS = ("day", "week", "month", "quarter", "year")
_UNLABELLED: dict[str, Any] = {"label_visibility": "collapsed"}


def step_question(loaded: Loaded) -> bool:
    """For a file with uneven times, offer its three readings. True if that is now rates."""
    work, data = workspace(), loaded.sequences
    choices = work[ReadingSettings].data.choices
    if data.times is None or not (data.uneven or choices.every):
        return False
    by_period = choices.every not in (None, "row")
    step = "period" if by_period else "rates" if work[RateSettings].on else "row"

    def read(rates: bool = False, **keywords: Any) -> None:
        # Whoever asks for rates is done with the columns, whose room the answer needs.
        reading = replace(work[ReadingSettings], roles=False) if rates else work[ReadingSettings]
        work.put(chosen(reading, keywords), replace(work[RateSettings], on=rates))

    def choose(reading: str) -> None:
        every = usual_period(data) if reading == "period" else "row"
        read(reading == "rates", every=every, hold_last=False)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width="content"):
            say("**What is a step?**")
        st.segmented_control(
            "What is a step?",
            list(_STEPS),
            format_func=_STEPS.__getitem__,
            required=True,
            **bind("fit step", step, choose),
            **_UNLABELLED,
        )
        if step == "period":
            every = str(choices.every)
            periods = list(dict.fromkeys([*_PERIODS * bool(data.unit), every]))
            bound = bind("fit period", every, lambda length: read(every=length))
            st.selectbox(
                "Period", periods, accept_new_options=True, width=130, **bound, **_UNLABELLED
            )
            bound = bind("fit hold", choices.hold_last, lambda hold: read(hold_last=hold))
            st.toggle("The last state holds to the end of the data", **bound)
            note("A state holds until the next row.")
        elif step == "rates":
            _rate_options(loaded)
        else:
            note("The times are uneven, so a number of steps is no length of time.")
    return step == "rates"


def _rate_options(loaded: Loaded) -> None:
    form, data = Form(RateSettings), loaded.sequences
    if form.settings.observed is None:
        return
    form.select("observed", "What a row records", _ROWS, width=210, **_UNLABELLED)
    units = {unit: f"per {unit}" for unit in SECONDS}
    form.select(
        "unit", "Unit of time", units, placeholder="Unit", index=None, width=150, **_UNLABELLED
    )
    if form.settings.observed != "changes":
        return
    if form.settings.hold_last is not None and len(data) > 1:
        form.toggle("hold_last", "The last state holds to the end of the data")
    if (pause_lengths(data) > 0).any():
        form.select(
            "pauses", "Pauses", _PAUSES, placeholder="Pauses", index=None, width=230, **_UNLABELLED
        )


def show_rates(loaded: Loaded) -> None:
    timed = Timed(loaded.sequences, loaded.title, loaded.python, loaded.names)
    form, fit = Form(RateSettings), None
    settings = form.settings
    with suppress(MarkovError):  # The answer says why, or asks.
        fit = fitted(timed, settings)
    views = {name: title for name, title in VIEWS.items() if name != "groups" or timed.data.groups}
    if fit is None or settings.view not in views:
        settings = replace(settings, view="rates")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if fit:
            form.views(views)
            st.space("stretch")
            _view_controls(fit, timed, settings)
            download("Whole report", "report.html", partial(_report, fit, timed, settings))
            send = action(lambda: workspace().load(model_of(fit, timed, settings), page="converge"))
            about = "On Build, Converge, Analyse and Walk. You can undo it there."
            st.button(
                "Use these rates",
                help=about,
                on_click=send,
                type="primary",
                disabled=bool(fit.undetermined),
            )

    picks = settings.view == "rates" and settings.observed == "visits"
    show(
        answer,
        timed,
        settings,
        beside=(lambda: _moves(timed, settings)) if picks else None,
        choose=lambda option: workspace().change(RateSettings, None, **option),
        widths=(6, 5),
    )


def _report(fit: RateFit, timed: Timed, settings: RateSettings) -> str:
    from markov_core.views.fit.rates.report import rate_report  # Jinja loads only for a report.

    return rate_report(fit, timed, settings)


def _view_controls(fit: RateFit, timed: Timed, settings: RateSettings) -> None:
    form = Form(RateSettings)
    if settings.view == "forecast":
        bound = form.bind("start", start_of(fit, timed, settings), timed.in_file)
        st.selectbox("Start", fit.states, width=200, **bound)
        form.number("time", "Time", time_of(fit, settings), width=150)
    elif settings.view == "groups":
        form.select(
            "group", "Group by", list(timed.data.groups), group_of(timed, settings), width=220
        )


def _moves(timed: Timed, settings: RateSettings) -> None:
    """The allowed moves, on the diagram and as a list, and the states whose entry is exact."""
    form, states = Form(RateSettings), timed.data.states
    try:
        allowed = timed.allowed(settings)
    except MarkovError:
        return
    if len(states) > MAX_STATES["visits"]:
        return

    def in_file(moves: Any) -> tuple[Move, ...]:
        return tuple((timed.in_file(a), timed.in_file(b)) for a, b in sorted(moves))

    def allow(moves: set[Move]) -> None:
        workspace().change(RateSettings, allowed=in_file(moves))

    arrow_picker(states, allowed, "allowed moves", allow, "The direct moves that are allowed", 250)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = form.bind(
            "exact", timed.known(settings.exact), lambda names: tuple(map(timed.in_file, names))
        )
        st.multiselect("Entered at exactly the row's time", states, placeholder="None", **bound)
        with st.popover("List the moves"), st.container(width=420):
            pairs = [(a, b) for a in states for b in states if a != b]
            bound = form.bind("allowed", allowed, in_file)
            st.multiselect("Allowed moves", pairs, format_func=" → ".join, **bound)
