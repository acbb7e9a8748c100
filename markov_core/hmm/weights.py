"""Rows of weights that never underflow, and a model laid out for the kernels that use them.

Rescaling keeps a row's total in range, but not each entry: a state 1e-400 times less likely than
the rest would become 0, and be lost when later symbols call for it. So a row holds a *faint*
weight as its logarithm. That is negative, so the sign tells the two forms apart.

A step multiplies the plain entries alone, trusts each result so large that the faint ones could
not have changed it, and works out the others again in logarithms.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from markov_core.hmm.lanes import add, if_greater, load, padded, repeat, times
from markov_core.numerics import Floats, kernel

TRUSTED = 2.0**-430
"""2^70 times the largest faint weight."""

_LOG_FAINT = math.log(2.0**-500)
_LOG_NEGLIGIBLE = -40.0
_LOG_UNDERFLOW = -746.0

# These kernels allocate nothing, so reference counts, which cost more than a small step, are off.
routine = kernel(_nrt=False)
inlined = kernel(_nrt=False, forceinline=True)


class Tables(NamedTuple):
    """A model's probabilities in padded rows."""

    initial: Floats
    moves: Floats
    moves_back: Floats
    """The transpose of `moves`."""
    log_moves: Floats
    emits: Floats
    """A row a symbol, then a row of ones, so that a gap's code of -1 says nothing."""
    log_emits: Floats


def lay_out(initial: Floats, transition: Floats, emission: Floats) -> Tables:
    n, symbols = emission.shape
    start, moves, moves_back, emits = (padded(rows, n) for rows in (1, n, n, symbols + 1))
    start[0, :n], moves[:, :n], moves_back[:, :n] = initial, transition, transition.T
    emits[:-1, :n], emits[-1, :n] = emission.T, 1
    with np.errstate(divide="ignore"):
        log_moves, log_emits = (
            np.log(table, out=padded(len(table), n)) for table in (moves, emits)
        )
    return Tables(start[0], moves, moves_back, log_moves, emits, log_emits)


@inlined
def log_of(entry: float) -> float:
    return math.log(entry) if entry > 0 else entry if entry < 0 else -math.inf


@inlined
def entry_of(log: float) -> float:
    return math.exp(log) if log > _LOG_FAINT else log if log > -math.inf else 0.0


@inlined
def exp(log: float) -> float:
    """Spares the C library's slow way of reporting underflow."""
    return math.exp(log) if log > _LOG_UNDERFLOW else 0.0


@inlined
def _log_add(a: float, b: float) -> float:
    high, low = max(a, b), min(a, b)
    return high + math.log(1 + math.exp(low - high)) if low - high > _LOG_NEGLIGIBLE else high


@inlined
def product(row: Floats, table: Floats, j: int) -> Any:
    """The lanes from `j` on of the plain entries of `row` times `table`."""
    total = zero = repeat(0.0)
    for i in range(len(table)):
        weight = repeat(row[i])
        total = add(total, times(if_greater(weight, zero, weight, zero), load(table[i], j)))
    return total


@inlined
def log_inflow(row: Floats, log_moves: Floats, j: int) -> float:
    """Entry `j` of `row` times the transitions, faint entries included, as a logarithm."""
    total = -math.inf
    for i in range(len(log_moves)):
        if row[i] != 0 and log_moves[i, j] > -math.inf:
            total = _log_add(total, log_of(row[i]) + log_moves[i, j])
    return total


@routine
def normalise(row: Floats) -> float:
    """Divide a row by its total, and return the logarithm of that total."""
    total = 0.0
    for j in range(len(row)):
        total += max(row[j], 0.0)
    log_total = log_of(total)
    if total < TRUSTED:
        log_total = -math.inf
        for j in range(len(row)):
            log_total = _log_add(log_total, log_of(row[j]))
    for j in range(len(row)):
        if row[j] > 0 and total >= TRUSTED:
            row[j] /= total
        elif row[j] != 0:
            row[j] = entry_of(log_of(row[j]) - log_total)
    return log_total


@routine
def to_probabilities(rows: Floats) -> None:
    """Turn rows whose totals are `TRUSTED` into plain distributions."""
    for t in range(len(rows)):
        row, total = rows[t], 0.0
        for j in range(len(row)):
            total += max(row[j], 0.0)
        for j in range(len(row)):
            row[j] = row[j] / total if row[j] >= 0 else exp(row[j] - math.log(total))
