"""Σ wₖ Uᵏ v for a large sparse chain of rates, to a small relative error in every entry."""

import numpy as np
from scipy import sparse

from markov_core.numerics import Floats, Ints, kernel

RELATIVE_ERROR = 1e-11
SMALLEST = 1e-290
"""What adds less than this share of v's largest entry counts as 0: subnormal floats are slow."""


def power_series(
    rates: sparse.csr_array, clock: float, vector: Floats, weights: Floats, left: bool
) -> Floats:
    """The sum for U = I + Q / clock, or Σ wₖ v Uᵏ if `left`. Nothing may be negative."""
    if not (vector.any() and weights.any()):
        return np.zeros(len(vector))
    term, shares = vector / vector.max(), weights / weights.sum()
    bounds = shares[::-1].cumsum()[::-1] * (term.sum() if left else 1)
    rows = np.repeat(np.arange(len(term), dtype=np.uint32), np.diff(rates.indptr))
    columns = rates.indices.astype(np.int32, copy=False).view(np.uint32)
    stays = 1 - rates @ np.ones(len(term)) / clock
    moves = (*((rows, columns) if left else (columns, rows)), rates.data / clock)
    total = _summed(rates.indptr.astype(np.int32), moves, stays, term, shares, bounds)
    total *= vector.max() * weights.sum()
    return total


@kernel()
def _summed(
    offsets: Ints,
    moves: tuple[Ints, Ints, Floats],
    stays: Floats,
    term: Floats,
    weights: Floats,
    bounds: Floats,
) -> Floats:
    """`bounds[k]` is the most that the terms from the k-th on can add to an entry.

    Only the states within one jump of the last term's non-zero entries are read, so a chain that
    starts in one state costs little until it has spread.
    """
    (sources, targets, _), band = moves, 0
    for at in range(len(sources)):
        band = max(band, abs(np.int64(sources[at]) - np.int64(targets[at])))
    total, inflow = weights[0] * term, np.zeros(len(term))
    first, end, reached = 0, len(term), -1
    for count in range(1, len(weights)):
        while first < end and not term[first]:
            first += 1
        while first < end and not term[end - 1]:
            end -= 1
        if first == end:
            break
        first, end = max(first - band, 0), min(end + band, len(term))
        _flow(moves, offsets[first], offsets[end], term, inflow)
        near, weight = slice(first, end), weights[count]
        floor = SMALLEST / min(bounds[count], 1.0)
        _settle(term[near], stays[near], inflow[near], total[near], weight, floor)
        if bounds[count] < RELATIVE_ERROR and count % 4 == 0:
            before, reached = reached, np.count_nonzero(total)
            if reached == before and _all_above(total, bounds[count] / RELATIVE_ERROR):
                break
    return total


@kernel()
def _flow(
    moves: tuple[Ints, Ints, Floats], first: int, end: int, term: Floats, inflow: Floats
) -> None:
    """Move by move and not row by row, since rows of uneven length defeat branch prediction."""
    sources, targets, chances = moves[0][first:end], moves[1][first:end], moves[2][first:end]
    for at in range(len(chances)):
        inflow[targets[at]] += chances[at] * term[sources[at]]


@kernel()
def _settle(
    term: Floats, stays: Floats, inflow: Floats, total: Floats, weight: float, floor: float
) -> None:
    for at in range(len(term)):
        entry = inflow[at] + stays[at] * term[at]
        term[at] = entry = entry if entry > floor else 0.0
        total[at] += weight * entry
        inflow[at] = 0


@kernel()
def _all_above(total: Floats, least: float) -> bool:
    for entry in total:  # noqa: SIM110 (Numba compiles no generators)
        if 0 < entry < least:
            return False
    return True
