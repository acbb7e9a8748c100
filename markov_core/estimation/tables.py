"""A fit as tables, whose rows are contexts and whose columns are next states."""

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis.classes import components
from markov_core.estimation.estimate import Estimate, whole
from markov_core.estimation.intervals import long_run_intervals, wilson
from markov_core.linalg.matrices import check_states, check_table
from markov_core.numerics import top_k

MAX_INTERVAL_STATES = 3_000
"""The most recurrent states for which the long run gets intervals."""

_MOST_CELLS_WITH_ZEROS = 2_500


def as_matrix(fit: Estimate, values: sparse.csr_array, most: int | None) -> pd.DataFrame:
    """All of `values`, or only its `most` busiest rows and columns."""
    first = fit.first_order
    traffic = first.totals + first.steps.sum(axis=0)
    rows = top_k(traffic if fit.order == 1 else fit.counted.totals, most)
    columns = top_k(traffic, most)
    check_table(len(rows), len(columns), "Ask for the busiest states, or for the transitions.")
    index = pd.Index([fit.states[at] for at in rows], name="from")
    names = [fit.next_states[at] for at in columns]
    return pd.DataFrame(values[rows][:, columns].toarray(), index, names)


def transitions(fit: Estimate, most: int | None, source: object) -> pd.DataFrame:
    """A row a transition. A small fit lists the unseen ones too, since they have intervals."""
    shares, counts = fit.next_probabilities, whole(fit.next_counts)
    if shares.shape[0] * shares.shape[1] <= _MOST_CELLS_WITH_ZEROS:
        rows, columns = np.indices(shares.shape).reshape(2, -1)
    else:
        rows, columns = np.array(shares.tocoo().coords, np.intp)
    if source is not None:
        leaving = rows == fit.row_of(source)
        rows, columns = rows[leaving], columns[leaving]
    seen = counts[rows, columns]
    if most is not None and most < len(rows):
        kept = top_k(seen, most)
        rows, columns, seen = rows[kept], columns[kept], seen[kept]
    totals = counts.sum(axis=1)[rows]
    low, high = wilson(seen, totals)
    return pd.DataFrame(
        {
            "from": fit.chain.index[rows],
            "to": pd.Index(fit.next_states)[columns],
            "count": seen,
            "out of": totals,
            "probability": shares[rows, columns],
            "low": low,
            "high": high,
            "note": fit.marks.to_numpy()[rows],
        }
    )


def stationary_intervals(fit: Estimate, by_context: bool) -> pd.DataFrame:
    recurrent = np.flatnonzero(components(fit.chain).recurrent)
    remedy = "Lower the order, or merge some states."
    check_states(len(recurrent), MAX_INTERVAL_STATES, "Finding intervals for the long run", remedy)
    stationary = fit.chain.stationary().to_numpy(float)
    members = sparse.eye_array(len(stationary), format="csr") if by_context else fit.newest
    shares = stationary @ members
    reached, ends = np.flatnonzero(shares), np.zeros((2, len(shares)))
    ends[:, reached] = long_run_intervals(
        fit.chain.sparse[recurrent][:, recurrent].toarray(),
        stationary[recurrent],
        fit.counted.totals[recurrent],
        members[recurrent][:, reached].toarray(),
    )
    index = pd.Index(fit.states if by_context else fit.next_states, name="state")
    return pd.DataFrame({"share": shares, "low": ends[0], "high": ends[1]}, index)
