"""The mean and variance of the G statistic when nothing is going on, however thin the counts.

G is a sum over cells of g(x) = 2 (x log(x/e) - x + e), where x is a count and e its expectation.
Given the margins, x is hypergeometric, so the mean is exact. For the variance, g is split into a
line in x and a remainder: the margins fix the part of the lines that is additive in rows and
columns, and a cell's remainder counts in proportion to the degrees of freedom that it carries. With
ample counts the two tend to df and 2 df.
"""

import numpy as np

from markov_core.numerics import Floats, Ints, kernel

AMPLE = 5
"""The expected count from which the chi-square distribution is commonly trusted."""

_NEGLIGIBLE = 1e-13
_ENDLESS = 1e30
"""Draws from an urn this large are binomial."""


@kernel()
def _cell(draws: float, marked: float, total: float) -> tuple[float, float, float]:
    """The mean of g, its slope on x, and the variance left over."""
    expected, rest = draws * marked / total, total - marked - draws
    moments = np.zeros(5)  # Of 1, g, g², g·(x - e) and (x - e)².
    for direction in (1, -1):
        x, weight = np.floor(expected), 1.0
        while weight > _NEGLIGIBLE:
            gap = x - expected
            g = 2 * ((x * np.log1p(gap / expected) if x else 0.0) - gap)
            if direction == 1 or x != np.floor(expected):
                for at, value in enumerate((1.0, g, g * g, g * gap, gap * gap)):
                    moments[at] += weight * value
            if direction == 1:
                weight *= (marked - x) * (draws - x) / ((x + 1) * (rest + x + 1))
            else:
                weight *= x * (rest + x) / ((marked - x + 1) * (draws - x + 1))
            x += direction
    mean, square, product = moments[1] / moments[0], moments[2] / moments[0], moments[3]
    slope = product / moments[4]
    return mean, slope, max(square - mean**2 - slope * product / moments[0], 0.0)


@kernel()
def table_moments(
    row_starts: Ints, rows: Floats, column_starts: Ints, columns: Floats
) -> tuple[float, float, float]:
    """Mean, variance and the degrees of freedom in thin cells, summed over independent tables.

    The margins of a table are `rows[row_starts[t]:row_starts[t + 1]]`, and so for its columns.
    Each is in order of size, so that equal ones are worked out once.
    """
    mean = variance = thin = 0.0
    for table in range(len(row_starts) - 1):
        down, down_repeats = _runs(rows[row_starts[table] : row_starts[table + 1]])
        across, across_repeats = _runs(columns[column_starts[table] : column_starts[table + 1]])
        if down_repeats.sum() < 2 or across_repeats.sum() < 2:
            continue
        total, lines = (down * down_repeats).sum(), 0.0
        by_row, by_column = np.zeros(len(down)), np.zeros(len(across))
        for i, row in enumerate(down):
            for j, column in enumerate(across):
                cell_mean, slope, remainder = _cell(row, column, total)
                cells, expected = down_repeats[i] * across_repeats[j], row * column / total
                freedom = (1 - row / total) * (1 - column / total)
                mean += cells * cell_mean
                variance += cells * remainder / freedom
                thin += cells * freedom * (expected < AMPLE)
                lines += cells * expected * slope**2
                by_row[i] += across_repeats[j] * expected * slope
                by_column[j] += down_repeats[i] * expected * slope
        lines += (down_repeats * by_row).sum() ** 2 / total
        lines -= (down_repeats * by_row**2 / down).sum()
        lines -= (across_repeats * by_column**2 / across).sum()
        variance += max(lines, 0.0) * total / (total - 1)
    return mean, variance, thin


@kernel()
def _runs(values: Floats) -> tuple[Floats, Floats]:
    distinct, repeats, count = np.empty(len(values)), np.zeros(len(values)), 0
    for value in values:
        count += count == 0 or value != distinct[count - 1]
        distinct[count - 1] = value
        repeats[count - 1] += 1
    return distinct[:count], repeats[:count]


@kernel()
def row_moments(starts: Ints, shares: Floats, totals: Floats) -> tuple[float, float, float]:
    """Like `table_moments`, for `totals[r]` draws from the known `shares` of each row."""
    mean = variance = thin = 0.0
    for row, total in enumerate(totals):
        if not total:
            continue
        linear = 0.0
        for share in shares[starts[row] : starts[row + 1]]:
            if _NEGLIGIBLE < share < 1 - _NEGLIGIBLE:
                cell_mean, slope, remainder = _cell(total, share * _ENDLESS, _ENDLESS)
                mean += cell_mean
                variance += remainder / (1 - share) + total * share * slope**2
                linear += total * share * slope
            thin += (1 - share) * (total * share < AMPLE)
        variance -= linear**2 / total
    return mean, variance, thin
