"""What is a step? The three readings of a file with uneven times."""

from dataclasses import replace
from typing import Any

import streamlit as st

from markov_core.chain.units import SECONDS
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates.pauses import pause_lengths
from markov_core.views.fit.rates.settings import RateSettings, usual_period
from markov_core.views.reading.attempt import Loaded
from markov_core.views.reading.settings import ReadingSettings, chosen
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note
from pages.parts.widgets.form import Form, select

_STEPS = {"row": "Each row", "period": "Each period", "rates": "None: fit rates"}
_ROWS = {"changes": "Rows are the changes", "visits": "Rows are visits"}
_PAUSES = {"unwatched": "Were not watched", "held": "Are part of the spell"}
_PERIODS = ("day", "week", "month", "quarter", "year")
_HOLDS = "The last state holds to the end of the data"


def step_question(loaded: Loaded) -> bool:
    """True if the file is to be read as rates."""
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

    select("**What is a step?**", _STEPS, step, choose, "fit step", st.radio)
    if step == "period":
        every = str(choices.every)
        periods = list(dict.fromkeys([*_PERIODS * bool(data.unit), every]))
        field = every, lambda length: read(every=length), "fit period"
        select("Period", periods, *field, accept_new_options=True)
        st.toggle(_HOLDS, **bind("fit hold", choices.hold_last, lambda hold: read(hold_last=hold)))
        note("A state holds until the next row.")
    elif step == "row":
        note("The times are uneven, so a number of steps is no length of time.")
    elif work[RateSettings].observed:
        _rate_options(data)
    return step == "rates"


def _rate_options(data: Sequences) -> None:
    form = Form(RateSettings)
    form.select("observed", "What a row records", _ROWS)
    form.select(
        "unit", "Unit of time", {unit: f"per {unit}" for unit in SECONDS}, placeholder="Unit"
    )
    if form.settings.observed == "changes":
        if form.settings.hold_last is not None and len(data) > 1:
            form.toggle("hold_last", _HOLDS)
        if (pause_lengths(data) > 0).any():
            form.select("pauses", "Pauses", _PAUSES, placeholder="Not said")
