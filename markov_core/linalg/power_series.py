"""Σ wₖ Aᵏ v for a large sparse matrix, to a small relative error in every entry."""

import numpy as np
from scipy import sparse

from markov_core.numerics import Floats, Ints, kernel

RELATIVE_ERROR = 1e-12
SMALLEST = 1e-290
"""An entry below this share of the largest given one counts as 0: subnormal floats are slow."""


def power_series(moves: sparse.csr_array, vector: Floats, weights: Floats) -> Floats:
    """The sum, where A or its transpose is a matrix of probabilities and nothing is negative."""
    if not vector.any():
        return vector.copy()
    rows = np.repeat(np.arange(len(vector)), np.diff(moves.indptr))
    band, scale = int(np.abs(rows - moves.indices).max()), vector.max()
    tails = np.append(weights[:0:-1].cumsum()[::-1], 0) * (vector / scale).sum()
    offsets, columns = moves.indptr.astype(np.uint32), moves.indices.astype(np.uint32)
    total: Floats = scale * _summed(
        offsets, columns, moves.data, band, vector / scale, weights, tails
    )
    return total


@kernel()
def _summed(
    offsets: Ints,
    columns: Ints,
    values: Floats,
    band: int,
    term: Floats,
    weights: Floats,
    tails: Floats,
) -> Floats:
    """`tails[k]` bounds what the terms after the k-th add to an entry.

    Only the rows within `band` of the last term's non-zero entries are read, so a chain that starts
    in one state costs little until it has spread.
    """
    size, total, following = len(term), weights[0] * term, np.zeros(len(term))
    present = np.nonzero(term)[0]
    first, end, reached = present[0], present[-1] + 1, -1
    for count in range(1, len(weights)):
        low, high, weight = max(first - band, 0), min(end + band, size), weights[count]
        for row in range(np.uint32(low), np.uint32(high)):
            entry = 0.0
            for at in range(offsets[row], offsets[row + np.uint32(1)]):
                entry += values[at] * term[columns[at]]
            following[row] = entry = entry if entry > SMALLEST else 0.0
            total[row] += weight * entry
        term[first:end] = 0
        term, following, first, end = following, term, low, high
        while first < end and not term[first]:
            first += 1
        while first < end and not term[end - 1]:
            end -= 1
        if tails[count] < RELATIVE_ERROR and count % 8 == 0:
            before, reached, least = reached, 0, 1.0
            for entry in total:
                if entry:
                    reached, least = reached + 1, min(least, entry)
            if reached == before and tails[count] < RELATIVE_ERROR * max(least, SMALLEST):
                break
    return total
