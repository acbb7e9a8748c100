"""The likelihood-ratio test that every model check rests on."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from markov_core.errors import MarkovError
from markov_core.estimation.checks.null_moments import row_moments, table_moments
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import format_number

LEVEL = 0.05

_SMALLEST_PRINTED = 1e-4
_TOLERABLE_SHIFT = 0.1
"""How many standard deviations the mean of G may lie from that of chi-square."""


@dataclass(frozen=True)
class GTest:
    """A G test. Where there was nothing to compare, `df` is 0 and `p` is 1."""

    statistic: float
    df: int
    p: float
    thin: bool
    """Most of the test rests on expected counts below 5, so it could miss a great deal."""
    adjusted: bool
    """`p` allows for small counts, instead of coming straight from chi-square with `df`."""

    @property
    def rejects(self) -> bool:
        return self.p < LEVEL

    @property
    def significance(self) -> str:
        """As in "p = 0.28"."""
        if self.p < _SMALLEST_PRINTED and math.isfinite(self.statistic):
            return f"p < {_SMALLEST_PRINTED}"
        return f"p = {format_number(self.p, 3 if abs(self.p - LEVEL) < 0.001 else 2)}"

    @property
    def figures(self) -> str:
        """As in "G = 5.08, 4 df, p = 0.28"."""
        if math.isinf(self.statistic):
            return self.significance
        return f"G = {self.statistic:,.2f}, {self.df:,} df, {self.significance}"


_NOTHING_TO_COMPARE = GTest(0.0, 0, 1.0, thin=True, adjusted=False)


def homogeneity(tables: Any, rows: Ints, columns: Ints, counts: Any) -> GTest:
    """Within each table, are the columns independent of the rows?

    The arguments name the table, row and column of each positive count; a cell may come twice.
    A row or column that a table never shows costs no degree of freedom, which allows for
    structural zeros.
    """
    if not len(counts):
        return _NOTHING_TO_COMPARE
    _check_whole(counts)
    table = np.unique(tables, return_inverse=True)[1]
    row, row_table, row_sums = _margins(table, rows, counts)
    column, column_table, column_sums = _margins(table, columns, counts)
    cells = sparse.csr_array((counts, (row, column)), dtype=float).tocoo()
    totals = np.bincount(table, counts)[row_table[cells.row]]
    expected = row_sums[cells.row] * column_sums[cells.col] / totals
    df = (np.bincount(row_table) - 1) @ (np.bincount(column_table) - 1)
    moments = table_moments(*_by_size(row_table, row_sums), *_by_size(column_table, column_sums))
    return _judged(2 * cells.data @ np.log(cells.data / expected), df, *moments)


def goodness_of_fit(counts: sparse.csr_array, shares: sparse.csr_array) -> GTest:
    """Could each row of counts have been drawn from its row of known shares?"""
    _check_whole(counts.data)
    totals, cells = counts.sum(axis=1), counts.tocoo()
    expected = totals[cells.row] * shares[cells.row, cells.col]
    df = int((np.diff(shares.indptr) - 1)[totals > 0].sum())
    if not expected.all():
        return GTest(math.inf, df, 0.0, thin=False, adjusted=False)
    moments = row_moments(shares.indptr.astype(np.int64), shares.data.copy(), totals)
    return _judged(2 * cells.data @ np.log(cells.data / expected), df, *moments)


def _check_whole(counts: Any) -> None:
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


def _judged(statistic: Any, df: Any, mean: float, variance: float, thin_df: float) -> GTest:
    statistic, df = max(float(statistic), 0.0), int(df)
    if not df:
        return _NOTHING_TO_COMPARE
    if not thin_df and abs(mean - df) < _TOLERABLE_SHIFT * math.sqrt(2 * df):
        p = special.chdtrc(df, statistic)
        return GTest(statistic, df, float(p), thin=False, adjusted=False)
    # A gamma distribution with the right mean and variance takes the place of chi-square.
    varies = variance > 1e-9 * mean
    p = special.gammaincc(mean**2 / variance, statistic * mean / variance) if varies else 1.0
    return GTest(statistic, df, float(p), thin=thin_df > df / 2, adjusted=True)
