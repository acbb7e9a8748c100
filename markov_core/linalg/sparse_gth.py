"""The elimination of `gth.py` on the non-zero entries alone, in extended floats.

Nothing underflows or overflows, however long the line, strong the drift or deep the wells.
"""

from typing import Any

import numpy as np
from scipy import sparse

from markov_core.linalg.extended_float import BITS, ZERO, ExtendedFloat, extended
from markov_core.numerics import Floats, Ints, kernel

_RADIX = 2.0**BITS
_HIGHEST = 2.0 ** (BITS // 2)
_SCALES = np.array([1, _RADIX**-1, _RADIX**-2, 0])


class SparseElimination:
    """Factors of I - Q, the states being taken out in `order`. `earlier` is from `fill_pattern`."""

    def __init__(self, moves: Any, leaving: Floats, order: Ints, earlier: Any) -> None:
        self.order = order
        later = earlier.tocsc()
        earlier = later.tocsr()  # Converting sorts the indices.
        self.pattern = later.indptr, later.indices
        rows = moves[order][:, order]
        self.pivots, self.lower, self.upper = _eliminate(
            (rows.indptr, rows.indices),
            extended(rows.data).pairs,
            extended(leaving[order]).pairs,
            (earlier.indptr, earlier.indices),
            self.pattern,
        )

    def solve(self, values: ExtendedFloat | Floats, left: bool) -> ExtendedFloat:
        """N b, or b N if `left`, for a vector or for each column of a table."""
        down, up = (self.upper, self.lower) if left else (self.lower, self.upper)
        given = extended(values).pairs
        columns = np.ascontiguousarray(given.reshape(len(given), -1)[self.order].T)
        for column in columns:
            _substitute(self.pattern, self.pivots, down, up, column)
        return ExtendedFloat(columns.T[np.argsort(self.order)].reshape(given.shape))


def fill_pattern(links: Any, order: Ints, most: int) -> sparse.csr_array | None:
    """For each state, the earlier ones it is joined to at their turn; None if over `most` in all.

    `links` is symmetric, so that one pattern serves for the moves both ways.
    """
    rows = links[order][:, order]
    offsets, found = _row_subtrees((rows.indptr, rows.indices), min(most, len(order) ** 2 // 2))
    if offsets[-1] < 0:
        return None
    return sparse.csr_array((np.ones(len(found), dtype=bool), found, offsets), links.shape)


@kernel()
def _row_subtrees(links: tuple[Ints, Ints], most: int) -> tuple[Ints, Ints]:
    """Climb the elimination tree from each earlier neighbour (Liu's row subtrees)."""
    starts, neighbours = links
    size, count = len(starts) - 1, 0
    offsets, found = np.full(size + 1, -1, np.int32), np.empty(most, np.int32)
    parents, seen_by = np.full(size, size, np.int32), np.full(size, size, np.int32)
    for state in range(size):
        offsets[state] = count
        for other in neighbours[starts[state] : starts[state + 1]]:
            while other < state and seen_by[other] != state:
                if count == most:
                    return offsets, found
                found[count], seen_by[other] = other, state
                count += 1
                parents[other] = min(parents[other], state)
                other = parents[other]
    offsets[size] = count
    return offsets, found[:count]


@kernel()
def _normalised(number: complex) -> complex:
    """The same number with its mantissa within 2^±128, so that products cannot overflow."""
    mantissa, exponent = number.real, number.imag
    if mantissa == 0:
        return ZERO
    while mantissa > _HIGHEST:
        mantissa, exponent = mantissa / _RADIX, exponent + 1
    while mantissa < 1 / _HIGHEST:
        mantissa, exponent = mantissa * _RADIX, exponent - 1
    return complex(mantissa, exponent)


@kernel()
def _quotient(top: complex, bottom: complex) -> complex:
    return _normalised(complex(top.real / bottom.real, top.imag - bottom.imag))


@kernel()
def _add_product(total: complex, left: complex, right: complex) -> complex:
    mantissa, exponent = left.real * right.real, left.imag + right.imag
    if exponent == total.imag:
        return complex(total.real + mantissa, exponent)
    scale = _SCALES[int(min(abs(exponent - total.imag), 3.0))]
    if exponent < total.imag:
        return complex(total.real + mantissa * scale, total.imag)
    return complex(total.real * scale + mantissa, exponent)


@kernel()
def _eliminate(
    moves: tuple[Ints, Ints],
    chances: Any,
    leaving: Any,
    earlier: tuple[Ints, Ints],
    later: tuple[Ints, Ints],
) -> tuple[Any, Any, Any]:
    """Row by row, reroute each move to an earlier state along that state's finished row."""
    starts, heads = later
    pivots, row = np.empty_like(leaving), np.full_like(leaving, ZERO)
    lower, upper = np.empty(len(heads), leaving.dtype), np.empty(len(heads), leaving.dtype)
    next_lower = starts.copy()
    for state in range(len(leaving)):
        for entry in range(moves[0][state], moves[0][state + 1]):
            row[moves[1][entry]] = chances[entry]
        for taken in earlier[1][earlier[0][state] : earlier[0][state + 1]]:
            lower[next_lower[taken]] = _normalised(row[taken])
            next_lower[taken] += 1
            share = _quotient(row[taken], pivots[taken])
            row[taken] = ZERO
            if share.real:
                leaving[state] = _add_product(leaving[state], share, leaving[taken])
                # Unsigned indices spare Numba a test for negative ones in the innermost loop.
                for entry in range(np.uint32(starts[taken]), np.uint32(starts[taken + 1])):
                    head = np.uint32(heads[entry])
                    row[head] = _add_product(row[head], share, upper[entry])
        total = leaving[state] = _normalised(leaving[state])
        for entry in range(starts[state], starts[state + 1]):
            upper[entry] = _normalised(row[heads[entry]])
            total = _add_product(total, upper[entry], 1 + 0j)
            row[heads[entry]] = ZERO
        pivots[state], row[state] = _normalised(total), ZERO
    return pivots, lower, upper


@kernel()
def _substitute(later: tuple[Ints, Ints], pivots: Any, down: Any, up: Any, values: Any) -> None:
    starts, heads = later
    for state in range(len(values)):
        values[state] = _normalised(values[state])
    for state in range(len(values)):
        share = _quotient(values[state], pivots[state])
        for entry in range(starts[state], starts[state + 1]):
            values[heads[entry]] = _add_product(values[heads[entry]], share, down[entry])
    for state in range(len(values) - 1, -1, -1):
        total = values[state]
        for entry in range(starts[state], starts[state + 1]):
            total = _add_product(total, up[entry], values[heads[entry]])
        values[state] = _quotient(total, pivots[state])
