"""A fit's counts, probabilities and intervals. Rows are contexts, and columns are next states."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.estimation.counting import context_part, plain_count
from markov_core.estimation.estimate import Estimate, whole
from markov_core.estimation.intervals import newcombe, wilson
from markov_core.labels import labels, position
from markov_core.linalg.matrices import check_table
from markov_core.numerics import Floats, Ints, top_k

_MOST_CELLS_WITH_ZEROS = 2_500


def counts(fit: Estimate, most: int | None = None) -> pd.DataFrame:
    """How often each state came next, by row; or only the `most` busiest rows and columns."""
    return _matrix(fit, whole(fit.next_counts), most)


def probabilities(fit: Estimate, most: int | None = None) -> pd.DataFrame:
    """The chance of each next state, laid out like `counts`."""
    return _matrix(fit, fit.next_probabilities, most)


def _matrix(fit: Estimate, values: sparse.csr_array, most: int | None) -> pd.DataFrame:
    first = fit.first_order
    traffic = first.totals + first.steps.sum(axis=0)
    rows = top_k(traffic if fit.order == 1 else fit.counted.totals, most)
    columns = top_k(traffic, most)
    check_table(len(rows), len(columns), "Ask for the busiest states, or for the transitions.")
    index = pd.Index([fit.states[at] for at in rows], name="from")
    names = [fit.next_states[at] for at in columns]
    return pd.DataFrame(values[rows][:, columns].toarray(), index, names)


def count(fit: Estimate, source: object, target: object) -> Any:
    """Above order 1, `source` is a context, and `target` a context or just the next state."""
    return plain_count(_cell(fit, source, target)[2])


def interval(fit: Estimate, source: object, target: object) -> tuple[float, float]:
    """The 95% interval of a transition, from the counts alone: a row with none gives (0, 1).

    It is Wilson's (1927) score interval. With several subjects it allows for their differing.
    """
    row, column, seen = _cell(fit, source, target)
    trials = _trials(fit, np.array([row]), np.array([column]), np.array([seen]))
    low, high = wilson(seen / (fit.counted.totals[row] or 1), trials[0])
    return float(low), float(high)


def _name(context: object) -> str:
    parts = labels(context)
    return parts[0] if len(parts) == 1 else " > ".join(map(context_part, parts))


def _cell(fit: Estimate, source: object, target: object) -> tuple[int, int, Any]:
    """A transition's row and column in `next_counts`, and its count."""
    row = fit.chain.position(_name(source))
    if fit.order > 1 and _name(target) in fit.chain.positions:
        following = fit.chain.position(_name(target))
        return row, int(fit.newest.indices[following]), fit.counted.steps[row, following]
    column = position(target, fit.first_order.positions)
    return row, column, fit.next_counts[row, column]


def _trials(fit: Estimate, rows: Ints, columns: Ints, seen: Any) -> Floats:
    """How many independent steps each of these cells is worth."""
    if not fit.clustered:
        return fit.counted.totals[rows]
    by_cell = fit.next_counts.astype(float, copy=True)
    by_cell.data, by_row = fit.clusters.trials
    return np.where(seen > 0, by_cell[rows, columns], by_row[rows])


def transitions(fit: Estimate, most: int | None = None, source: object = None) -> pd.DataFrame:
    """Each transition's count, probability and 95% interval; or the commonest, or one row's.

    `most` keeps that many of the commonest, and `source` those out of one state or context.
    """
    shares, counts = fit.next_probabilities, whole(fit.next_counts)
    # A small fit lists the unseen ones too, since they have intervals.
    if shares.shape[0] * shares.shape[1] <= _MOST_CELLS_WITH_ZEROS:
        rows, columns = np.indices(shares.shape).reshape(2, -1)
    else:
        rows, columns = np.array(shares.tocoo().coords, np.intp)
    if source is not None:
        leaving = rows == fit.chain.position(_name(source))
        rows, columns = rows[leaving], columns[leaving]
    seen = counts[rows, columns]
    if most is not None and most < len(rows):
        kept = top_k(seen, most)
        rows, columns, seen = rows[kept], columns[kept], seen[kept]
    totals = counts.sum(axis=1)[rows]
    low, high = wilson(seen / np.where(totals, totals, 1), _trials(fit, rows, columns, seen))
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


def difference(fit: Estimate, other: Estimate) -> pd.DataFrame:
    """Each transition's share of the counts here and in `other`, and the difference.

    Its 95% interval takes the two fits as independent.
    """
    tables = transitions(fit), transitions(other)
    one, two = (table[table["out of"] > 0].set_index(["from", "to"]) for table in tables)
    cells = one.index[one["count"] > 0].union(two.index[two["count"] > 0], sort=False)
    sources = cells.get_level_values("from")
    cells = cells[sources.isin(one.index.unique("from")) & sources.isin(two.index.unique("from"))]

    def shares(table: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
        """With their intervals. A cell that is not listed was never seen."""
        rows = table.reindex(cells)
        totals = table["out of"].groupby("from").first()[cells.get_level_values("from")]
        high = np.where(rows["high"].isna(), wilson(0, totals)[1], rows["high"])
        share = (rows["count"] / rows["out of"]).fillna(0).to_numpy()
        return share, rows["low"].fillna(0).to_numpy(), high

    left, right = shares(one), shares(two)
    gap, low, high = newcombe(left, right)
    columns = {"first": left[0], "second": right[0], "difference": gap, "low": low, "high": high}
    return pd.DataFrame(columns, cells).reset_index()
