"""Σ wₖ v Uᵏ for a large sparse chain, to a small relative error in every entry.

A state's part of a term is dropped once it adds a negligible share to that state's own total. The
weights are log-concave, so whatever that part would go on to add elsewhere is as negligible beside
what the same paths add when they set out earlier. The sum ends when nothing is left.
"""

import numpy as np
from scipy import sparse

from markov_core.numerics import Floats, Ints, kernel

NEGLIGIBLE = 1e-15
SMALLEST = 1e-290
"""What adds less than this share of v's largest entry counts as 0: subnormal floats are slow."""

_BLOCK = 64


def power_series(
    rates: sparse.csr_array, clock: float, stays: Floats, vector: Floats, weights: Floats
) -> Floats:
    """The sum for U = rates / clock + diag(stays). Nothing may be negative."""
    if not (vector.any() and weights.any()):
        return np.zeros(len(vector))
    term, shares = vector / vector.max(), weights / weights.sum()
    floors = SMALLEST / shares[::-1].cumsum()[::-1].clip(min=SMALLEST)
    sources = np.repeat(np.arange(len(term), dtype=np.uint32), np.diff(rates.indptr))
    targets = rates.indices.astype(np.int32, copy=False).view(np.uint32)
    offsets = np.append(rates.indptr[:-1:_BLOCK], rates.nnz).astype(np.uint32)
    total = _summed(offsets, (sources, targets, rates.data / clock), stays, term, shares, floors)
    total *= vector.max() * weights.sum()
    return total


@kernel(lazy=True)
def _summed(
    offsets: Ints,
    moves: tuple[Ints, Ints, Floats],
    stays: Floats,
    term: Floats,
    weights: Floats,
    floors: Floats,
) -> Floats:
    """Only blocks of states that hold something are read, and only those near them written."""
    (sources, targets, chances), reach, blocks = moves, 0, len(offsets) - 1
    for at in range(len(sources)):
        reach = max(reach, int(abs(np.int64(sources[at]) - np.int64(targets[at]))) // _BLOCK + 1)
    total: Floats = weights[0] * term
    inflow, live = np.zeros(len(term)), np.ones(blocks, np.bool_)
    for count in range(1, len(weights)):
        first, last, weight, floor = blocks, -1, weights[count], floors[count]
        for block in range(blocks):
            if not live[block]:
                continue
            first, last = min(first, block), block
            # Move by move and not row by row: rows of uneven length defeat branch prediction.
            for at in range(offsets[block], offsets[block + 1]):
                inflow[targets[at]] += chances[at] * term[sources[at]]
        if last < 0:
            break
        for block in range(max(first - reach, 0), min(last + reach + 1, blocks)):
            held, end = 0, min((block + 1) * _BLOCK, len(term))
            for at in range(np.uint32(block * _BLOCK), np.uint32(end)):
                entry = inflow[at] + stays[at] * term[at]
                entry = entry if entry > floor else 0.0
                kept = (entry > 0) & (weight * entry >= NEGLIGIBLE * total[at])
                total[at] += weight * entry
                term[at], inflow[at] = entry if kept else 0.0, 0.0
                held += kept
            live[block] = held > 0
    return total
