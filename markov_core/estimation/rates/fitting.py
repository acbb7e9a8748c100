"""`fit_rates`: from timed sequences to a `RateFit`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, Undecided, quoted
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.rates import moves
from markov_core.estimation.rates.model import Model
from markov_core.estimation.rates.pauses import settle_pauses, whole_spells
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.estimation.rates.spans import spans_of
from markov_core.labels import labels, position
from markov_core.linalg.matrices import check_states
from markov_core.numerics import Progress

OBSERVED = {
    "changes": "Each row is a change, at the time that it happened",
    "visits": "Each row is a visit, and anything may have happened in between",
}
MAX_STATES = {"changes": 1_000, "visits": 25}
MAX_VISIT_RATES = 100


def fit_rates(
    data: Any,
    observed: str | None = None,
    allowed: Iterable[object] | None = None,
    exact_entry: object = (),
    *,
    hold_last: bool = False,
    pauses: str | None = None,
    unit: str | None = None,
    progress: Progress | None = None,
) -> RateFit:
    """Estimate the rates of a chain in continuous time.

    From changes, each rate is its count over the time at risk, with Garwood's exact interval.
    From visits, the rates maximise the product of P(t) over the spans between visits (Kalbfleisch
    and Lawless, JASA, 1985).

    Among changes, a missing state stops the watching until the next row, and tied rows are taken in
    the file's order, with a note. A visit with a missing state is passed over. An error names the
    line of spells that overlap, of tied visits that differ, and of a visit that the allowed moves
    cannot explain. A search that does not converge is an error too. The search has one starting
    point, so it would not find a second peak. A rate that the data cannot pin down is NaN, and is
    listed in the fit's `undetermined`.

    Args:
        data: sequences with times, from `read_sequences`.
        observed: "changes" if every change is a row, at the time that it happened; "visits" if the
            rows only say where a subject was found. The data cannot tell, so it must be given.
        allowed: the direct moves, as pairs of states. By default, for visits, those seen from one
            visit to the next; for changes, all moves out of a state that was watched.
        exact_entry: for visits, the states such as death whose every entry is a row, at its time.
        hold_last: for changes, each subject's last state holds to the end of the data. Otherwise
            watching stops at its last row, or at the end of its last spell.
        pauses: for spells, whether the time from one's end to the next one's start was "unwatched"
            or "held" in the earlier state. It is unwatched if most spells touch, and otherwise
            must be given, since an end may then be a spell's last day.
        unit: the unit of time of the answers. Times in a known unit are converted to it; dates are
            by default given one that suits the gaps between them.
        progress: told the share done.

    >>> from markov_core import read_sequences
    >>> log = read_sequences(b"hour,pump\\n0,up\\n7,down\\n8,up\\n21,down\\n24,up", time="hour")
    >>> fit_rates(log, observed="changes").rate("up", "down")
    0.1
    """
    if observed is None:
        options = [{"observed": name} for name in OBSERVED]
        raise Undecided("Are the rows the changes, or visits?", options, OBSERVED.values())
    if observed not in OBSERVED:
        raise MarkovError(f'observed must be "changes" or "visits", not {quoted(observed)}.')
    if isinstance(data, pd.DataFrame):
        raise MarkovError("Read the table with read_sequences first, which finds its times.")
    data, changes = whole_spells(as_sequences(data)), observed == "changes"
    if hold_last and not changes:
        raise MarkovError("Nothing is known after a last visit, so hold_last is for changes alone.")
    size, positions = len(data.states), data.positions
    check_states(size, MAX_STATES[observed], f"Fitting rates to {observed}")
    pauses = settle_pauses(data, pauses) if changes else "held"
    spans, unit = spans_of(data, changes, hold_last, unit, pauses)
    exact = np.full(size, changes)
    exact[[position(state, positions) for state in labels(exact_entry)]] = True
    if allowed is not None:
        table = moves.allowed_table(positions, allowed)
    elif changes:
        table = np.isin(np.arange(size), spans.sources)[:, None] & ~np.eye(size, dtype=bool)
    else:
        table = spans.counts(size) > 0
    if not changes:
        moves.check_untied(data, spans)
        if table.sum() > MAX_VISIT_RATES:
            raise MarkovError(
                f"Visits can be fitted with up to {MAX_VISIT_RATES} rates, and {table.sum()} moves "
                "are allowed. Allow only the direct moves, or merge some states."
            )
    moves.check_explained(data, spans, table, exact)
    return RateFit(data, spans, Model(observed, table, exact, unit, hold_last, pauses), progress)
