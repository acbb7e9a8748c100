"""Drawing from rows of weights by their cumulative sums: walks, text and hidden paths all do."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from markov_core.errors import whole_number
from markov_core.numerics import Floats, Ints, Seed, kernel


class Sampler(NamedTuple):
    """Row `r` owns the entries `offsets[r]:offsets[r + 1]`."""

    offsets: Ints
    outcomes: Ints
    cumulative: Floats
    """Each row's running share; its last entry is exactly 1."""


def sampler_of(rows: Any) -> Sampler:
    """A sampler of the column, for a dense or sparse table of weights."""
    table = sparse.csr_array(rows)
    offsets = table.indptr.astype(np.int64)
    cumulative = running_shares(offsets, table.data.astype(np.float64))
    return Sampler(offsets, table.indices.astype(np.int32), cumulative)


def generator(seed: Seed) -> np.random.Generator:
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(None if seed is None else whole_number(seed, "The seed"))


@kernel()
def running_shares(offsets: Ints, weights: Floats) -> Floats:
    """Cumulative sums that restart on each row, divided by the row's total."""
    cumulative = np.empty(len(weights))
    for row in range(len(offsets) - 1):
        total = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            total += weights[entry]
            cumulative[entry] = total
        for entry in range(offsets[row], offsets[row + 1]):
            cumulative[entry] /= total
    return cumulative


@kernel(inline="always")
def pick(cumulative: Floats, first: int, end: int, uniform: float) -> int:
    """The first entry in `first:end` whose cumulative share exceeds `uniform`."""
    last = end - 1
    while first < last:
        middle = (first + last) >> 1
        if cumulative[middle] > uniform:
            last = middle
        else:
            first = middle + 1
    return first


@kernel()
def draw_each(sampler: Sampler, rows: Ints, uniforms: Floats) -> Ints:
    """One independent outcome from each of `rows`."""
    offsets, outcomes, cumulative = sampler
    drawn = np.empty(len(rows), dtype=np.int32)
    for at, row in enumerate(rows):
        drawn[at] = outcomes[pick(cumulative, offsets[row], offsets[row + 1], uniforms[at])]
    return drawn
