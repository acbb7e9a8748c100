"""The likelihood-ratio test for tables of counts, however thin."""

import math
from typing import Any

import numpy as np
import scipy  # Its `special` is slow to import, and is loaded on first use.
from scipy import sparse

from markov_core.errors import MarkovError
from markov_core.estimation.checks.verdicts import NOTHING_TO_COMPARE, HypothesisTest
from markov_core.numerics import Floats, Ints

_TOLERABLE_SHIFT = 0.1
"""How many standard deviations the mean of G may lie from that of chi-square."""


def homogeneity(tables: Any, rows: Ints, columns: Ints, counts: Any) -> HypothesisTest:
    """Within each table, are the columns independent of the rows?

    The arguments name the table, row and column of each positive count; a cell may come twice.
    `Fit.check_independence` says how the degrees of freedom and p are found.
    """
    if not len(counts):
        return NOTHING_TO_COMPARE
    check_whole(counts)
    table = np.unique(tables, return_inverse=True)[1]
    row, row_table, row_sums = _margins(table, rows, counts)
    column, column_table, column_sums = _margins(table, columns, counts)
    cells = sparse.csr_array((counts, (row, column)), dtype=float).tocoo()
    totals = np.bincount(table, counts)[row_table[cells.row]]
    expected = row_sums[cells.row] * column_sums[cells.col] / totals
    df = (np.bincount(row_table) - 1) @ (np.bincount(column_table) - 1)
    from markov_core.estimation.checks.null_moments import table_moments  # It loads Numba.

    moments = table_moments(*_by_size(row_table, row_sums), *_by_size(column_table, column_sums))
    return _judged(2 * cells.data @ np.log(cells.data / expected), df, *moments)


def goodness_of_fit(counts: sparse.csr_array, shares: sparse.csr_array) -> HypothesisTest:
    """Could each row of counts have been drawn from its row of known shares?"""
    check_whole(counts.data)
    totals, cells = counts.sum(axis=1), counts.tocoo()
    expected = totals[cells.row] * shares[cells.row, cells.col]
    df = int((np.diff(shares.indptr) - 1)[totals > 0].sum())
    if not expected.all():
        return HypothesisTest(math.inf, df, 0.0, thin=False, adjusted=False)
    from markov_core.estimation.checks.null_moments import row_moments  # It loads Numba.

    moments = row_moments(shares.indptr.astype(np.int64), shares.data.copy(), totals)
    return _judged(2 * cells.data @ np.log(cells.data / expected), df, *moments)


def check_whole(counts: Any) -> None:
    if (counts % 1).any():
        raise MarkovError(
            "The weights are not whole counts, so no test applies. Fit the counts themselves."
        )


def _margins(table: Ints, lines: Ints, counts: Any) -> tuple[Ints, Ints, Floats]:
    """Number the rows (or columns) of all tables; give each one's table and sum."""
    width = int(lines.max(initial=0)) + 1
    keys, line = np.unique(table * width + lines, return_inverse=True)
    return line, keys // width, np.bincount(line, counts).astype(float)


def _by_size(table: Ints, sums: Floats) -> tuple[Ints, Floats]:
    return np.concatenate([[0], np.cumsum(np.bincount(table))]), sums[np.lexsort((sums, table))]


def _judged(
    statistic: Any, df: Any, mean: float, variance: float, thin_df: float
) -> HypothesisTest:
    statistic, df = max(float(statistic), 0.0), int(df)
    if not df:
        return NOTHING_TO_COMPARE
    if not thin_df and abs(mean - df) < _TOLERABLE_SHIFT * math.sqrt(2 * df):
        p = scipy.special.chdtrc(df, statistic)
        return HypothesisTest(statistic, df, float(p), thin=False, adjusted=False)
    # A gamma distribution with the right mean and variance takes the place of chi-square.
    p = gamma_tail(statistic, mean, variance)
    return HypothesisTest(statistic, df, p, thin=thin_df > df / 2, adjusted=True)


def gamma_tail(value: float, mean: float, variance: float) -> float:
    """The chance of so large a value under the gamma distribution with these moments."""
    if mean < 1e-12 or variance <= 1e-9 * mean:
        return 1.0
    return float(scipy.special.gammaincc(mean**2 / variance, value * mean / variance))
