"""A fit as tables, whose rows are contexts and whose columns are next states."""

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.estimation.estimate import Estimate, whole
from markov_core.estimation.intervals import newcombe, wilson
from markov_core.linalg.matrices import check_table
from markov_core.numerics import Floats, top_k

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
    low, high = wilson(seen / np.where(totals, totals, 1), fit.trials(rows, columns))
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


def differences(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Two tables of `transitions` side by side, in the rows from which both took a step."""
    one, other = (table[table["out of"] > 0].set_index(["from", "to"]) for table in (first, second))
    cells = one.index[one["count"] > 0].union(other.index[other["count"] > 0], sort=False)
    sources = cells.get_level_values("from")
    cells = cells[sources.isin(one.index.unique("from")) & sources.isin(other.index.unique("from"))]

    def shares(table: pd.DataFrame) -> tuple[Floats, Floats, Floats]:
        """With their intervals. A cell that is not listed was never seen."""
        rows = table.reindex(cells)
        totals = table["out of"].groupby("from").first()[cells.get_level_values("from")]
        high = np.where(rows["high"].isna(), wilson(0, totals)[1], rows["high"])
        share = (rows["count"] / rows["out of"]).fillna(0).to_numpy()
        return share, rows["low"].fillna(0).to_numpy(), high

    left, right = shares(one), shares(other)
    gap, low, high = newcombe(left, right)
    columns = {"first": left[0], "second": right[0], "difference": gap, "low": low, "high": high}
    return pd.DataFrame(columns, cells).reset_index()
