"""What a fit of rates assumes, and the sentences that say what it could not estimate."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from markov_core.errors import counted, listing
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates.moves import named_moves
from markov_core.estimation.rates.pauses import is_open_ended, pause_lengths
from markov_core.estimation.rates.spans import Spans, place
from markov_core.numerics import Bools, Floats


class Model(NamedTuple):
    observed: str
    allowed: Bools
    exact: Bools
    unit: str
    hold_last: bool
    pauses: str


def notes_on(data: Sequences, spans: Spans, model: Model, rates: Floats) -> Iterator[str]:
    visits, states = model.observed == "visits", data.states
    if np.isnan(rates).any():
        why = (
            "very different values fit the visits about as well, as when a state is seldom seen, "
            "or is left much sooner than the next visit"
            if visits
            else "no time was spent in the state, or only between tied rows"
        )
        yield (
            f"The data cannot pin down the rate from {named_moves(states, np.isnan(rates))}: "
            f"{why}. Allow fewer moves, or merge some states."
        )
    if visits and (zero := model.allowed & (rates == 0)).any():
        yield (
            f"The visits are best explained with no direct move from {named_moves(states, zero)}. "
            "The interval says how large the rate could still be."
        )
    if (tied := np.flatnonzero(spans.lengths == 0)).size:
        fate = "left out as repeats" if visits else "taken in the file's order, with stays of 0"
        yield (
            f"{place(data, spans, tied[0])} has the same time as the row before it. Such tied "
            f"rows, {len(tied):,} in all, are {fate}."
        )
    unwatched = ~np.isin(np.arange(len(states)), spans.sources) & ~model.allowed.any(axis=1)
    if unwatched.any():
        names = listing([states[at] for at in np.flatnonzero(unwatched)], joiner="or")
        yield f"No row follows {names}, so the chain stays there for ever."
    if not visits and not model.hold_last and is_open_ended(data):
        yield (
            "Watching is taken to stop at each subject's last row. If it went on, with no change "
            "to record, these rates are too high: let the last state hold to the end of the data."
        )
    if not visits and (count := int((pause_lengths(data) > 0).sum())):
        fate = (
            "Each counts as part of the spell before it"
            if model.pauses == "held"
            else "No time in one is counted, and no move across one"
        )
        yield f"The spells have {counted(count, 'pause')} between them. {fate}."
