"""The Gibbs sampler for a table of two variables: each is redrawn given the other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import names_of
from markov_core.chain.validation import as_table, cell_place
from markov_core.errors import MarkovError, check_choice, listing, quoted
from markov_core.labels import check_one_each, distinct_labels
from markov_core.linalg.graph import reaching
from markov_core.mcmc.target import MAX_EXACT_STATES, read_weights

MAX_CELLS = 2_500
SCANS = ("random", "sweep")


@dataclass(frozen=True, eq=False)
class Gibbs:
    chain: MarkovChain
    """On the cells with weight, each named "row, column"."""
    target: "pd.Series[float]"
    """The weights as shares: the chain's one stationary distribution."""
    cells: dict[str, tuple[int, int]]
    """Each state's row and column in the table."""


def gibbs(
    table: Any,
    scan: str = "random",
    rows: Iterable[object] | None = None,
    columns: Iterable[object] | None = None,
) -> Gibbs:
    """The sampler for a table of joint weights.

    A step of the "random" scan redraws the row or the column, each as likely. A step of the
    "sweep" redraws the row, and then the column given the new row.

    The states are the cells with weight, named "row, column" after a DataFrame's labels or `rows`
    and `columns`. The chain is exact up to 200 cells. Both scans keep the table's shares; the
    random scan is reversible, and the sweep in general is not (Geman and Geman, 1984).

    >>> gibbs([[3, 1], [0, 2]], rows=["a", "b"], columns=["x", "y"]).chain.states
    ('a, x', 'a, y', 'b, y')
    """
    check_choice(scan, SCANS, "scan")
    given = as_table(table)
    if given.size > MAX_CELLS:
        raise MarkovError(
            f"The table has {given.size:,} cells, and the most is {MAX_CELLS:,}. "
            "Merge some rows or columns."
        )
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame(given)
    down, across = _names(rows, frame.index, "row"), _names(columns, frame.columns, "column")
    weights = read_weights(
        given.ravel(),
        lambda at: cell_place(down[at // len(across)], across[at % len(across)]),
        exact=given.dtype == object and given.size <= MAX_EXACT_STATES,
    ).reshape(given.shape)
    row, column = np.nonzero(weights)
    states = [f"{down[i]}, {across[j]}" for i, j in zip(row, column, strict=True)]
    chain = MarkovChain(_matrix(weights, scan), states)
    if missed := names_of(chain, ~reaching(chain.matrix.T, np.arange(len(chain)) == 0)):
        raise MarkovError(
            f"Changing one variable at a time, the sampler cannot reach {listing(missed)} from "
            f"{quoted(states[0])}. Give some weight to a cell that links them."
        )
    target = pd.Series((weights[row, column] / weights.sum()).astype(np.float64), chain.index)
    cells = zip(row.tolist(), column.tolist(), strict=True)
    return Gibbs(chain, target, dict(zip(states, cells, strict=True)))


def _names(given: Iterable[object] | None, usual: pd.Index, noun: str) -> tuple[str, ...]:
    names = distinct_labels(usual if given is None else given, noun)
    check_one_each(names, len(usual), noun)
    return names


def _matrix(weights: Any, scan: str) -> Any:
    """The transitions between the cells with weight."""
    row, column = np.nonzero(weights)
    row_given_column, column_given_row = (_shares(weights, axis) for axis in (0, 1))
    new_column = column_given_row[row, column]
    if scan == "sweep":
        return row_given_column.T[column][:, row] * new_column
    matrix = np.where(column[:, None] == column, row_given_column[row, column] / 2, 0)
    return np.add(matrix, new_column / 2, out=matrix, where=row[:, None] == row)


def _shares(weights: Any, axis: int) -> Any:
    totals = weights.sum(axis=axis, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)
