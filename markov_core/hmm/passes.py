"""The compiled passes over observations: forward, backward and Viterbi.

The backward pass reweights the forward rows, by
P(i at t | all) = Σ_j P(j at t + 1 | all) P(i at t | j at t + 1, symbols up to t),
so it carries only probabilities, and needs neither scaling nor a second array.

Numba notices changes to this file alone: after editing `lanes` or `weights`, delete `__pycache__`.
"""

import math
from typing import Any, NamedTuple

from markov_core.hmm.lanes import (
    WIDTH,
    add,
    any_greater,
    divide,
    if_greater,
    load,
    load_clipped,
    repeat,
    store,
    times,
)
from markov_core.hmm.weights import (
    TRUSTED,
    Tables,
    entry_of,
    exp,
    inlined,
    log_inflow,
    log_of,
    normalise,
    product,
    routine,
    to_probabilities,
)
from markov_core.numerics import Floats, Ints

SPARE_ROWS = 5
"""Each pass works in this many padded rows, which start as zeros."""

_RESCALE_BELOW = 2.0**-200
_LOG_TRUSTED = math.log(TRUSTED)


class Counts(NamedTuple):
    """Expected counts, laid out like the `Tables` of the same names."""

    initial: Floats
    moves: Floats
    emits: Floats


@inlined
def _doubtful(values: Any, wanted: Any) -> Any:
    """Whether any lane of `values` is too small to trust, where `wanted` is positive."""
    zero = repeat(0.0)
    return any_greater(if_greater(wanted, zero, repeat(TRUSTED), zero), values)


@inlined
def _keep(row: Floats, rows: Floats, t: int) -> None:
    if len(rows):
        kept = rows[t]
        whole = len(kept) & -WIDTH
        for j in range(0, whole, WIDTH):
            store(kept, j, load(row, j))
        for j in range(whole, len(kept)):  # A masked store is slower on many processors.
            kept[j] = row[j]


@inlined
def _step(
    tables: Tables, code: int, opens: bool, before: Floats, inflows: Floats, row: Floats
) -> bool:
    """Fill the forward row after `before`, or a first one. Says whether any weight is large."""
    emit, large, doubt = tables.emits[code], False, False
    for j in range(0, len(row), WIDTH):
        inflow = load(tables.initial, j) if opens else product(before, tables.moves, j)
        weights = times(inflow, load(emit, j))
        store(row, j, weights)
        store(inflows, j, inflow)
        large |= any_greater(weights, repeat(_RESCALE_BELOW))
        doubt |= _doubtful(weights, load(emit, j))
    if doubt:
        for j in range(len(tables.moves)):
            if row[j] < TRUSTED and emit[j] > 0:
                known = opens or inflows[j] >= TRUSTED
                log = log_of(inflows[j]) if known else log_inflow(before, tables.log_moves, j)
                row[j] = entry_of(log + tables.log_emits[code, j])
    return large


@routine
def forward(
    tables: Tables, codes: Ints, base: int, offsets: Ints, spare: Floats, logs: Floats, rows: Floats
) -> int:
    """Carry the forward pass through `codes`, the observations from number `base` on.

    Each sequence's log-likelihood is added to `logs`, and each observation's weights go to `rows`
    unless that is empty. Returns the first impossible observation, or -1.
    """
    impossible = -1
    for sequence in range(len(logs)):
        first, end = offsets[sequence], offsets[sequence + 1]
        for t in range(max(first, base), min(end, base + len(codes))):
            row = spare[t & 1]
            large = _step(tables, codes[t - base], t == first, spare[~t & 1], spare[2], row)
            if not large or t == end - 1:
                logs[sequence] += normalise(row[: len(tables.moves)])
                if logs[sequence] == -math.inf:
                    impossible = t if impossible < 0 else impossible
                    break
            _keep(row, rows, t)
    return impossible


@inlined
def _share_out(
    row: Floats,
    log_moves: Floats,
    j: int,
    mass: float,
    shares: Floats,
    moved: Floats,
    copies: float,
) -> None:
    """Divide the probability of a state that was all but ruled out among the states before it."""
    log_ratio = math.log(mass) - log_inflow(row, log_moves, j)
    for i in range(len(row)):
        if row[i] != 0 and log_moves[i, j] > -math.inf:
            share = exp(log_of(row[i]) + log_moves[i, j] + log_ratio)
            shares[i] += share
            moved[i, j] += copies * share


@inlined
def _step_back(tables: Tables, row: Floats, spare: Floats, moved: Floats, copies: float) -> None:
    """Given a forward row, take the smoothed row in `spare[0]` one observation back."""
    smoothed, inflows, ratios, shares, weights = spare[0], spare[1], spare[2], spare[3], spare[4]
    zero, trusted, doubt = repeat(0.0), repeat(TRUSTED), False
    for j in range(0, len(ratios), WIDTH):
        entries, after = load_clipped(row, j), load(smoothed, j)
        inflow = product(row, tables.moves, j)
        inverses = if_greater(trusted, inflow, zero, divide(repeat(1.0), inflow))
        store(ratios, j, times(after, inverses))
        store(inflows, j, inflow)
        store(shares, j, zero)
        # No ratio exceeds 1 / TRUSTED, so a weight that underflows in these units cannot matter.
        store(weights, j, divide(entries, trusted))
        doubt |= any_greater(zero, entries) | _doubtful(inflow, after)
    if doubt:
        for j in range(len(row)):
            if row[j] < 0:
                weights[j] = exp(row[j] - _LOG_TRUSTED)
            if inflows[j] < TRUSTED and smoothed[j] > 0:
                _share_out(row, tables.log_moves, j, smoothed[j], shares, moved, copies)
    for j in range(0, len(ratios), WIDTH):
        lifted = times(load(weights, j), product(ratios, tables.moves_back, j))
        store(smoothed, j, add(times(lifted, trusted), load(shares, j)))
        for i in range(len(row) if copies else 0):
            flows = times(times(load(tables.moves[i], j), load(ratios, j)), repeat(weights[i]))
            store(moved[i], j, add(load(moved[i], j), times(flows, repeat(copies * TRUSTED))))


@inlined
def _tally(counts: Floats, shares: Floats, copies: float) -> None:
    for j in range(0, len(counts), WIDTH):
        store(counts, j, add(load(counts, j), times(load(shares, j), repeat(copies))))


@routine
def backward(
    tables: Tables,
    codes: Ints,
    base: int,
    offsets: Ints,
    spare: Floats,
    copies: Floats,
    rows: Floats,
    counts: Counts,
    out: Floats,
) -> None:
    """Go back through `codes` and their forward `rows`.

    Each sequence is added `copies` times to `counts`, and the smoothed rows go to `out` unless
    that is empty.
    """
    smoothed = spare[0]
    for sequence in range(len(copies) - 1, -1, -1):
        first, end = offsets[sequence], offsets[sequence + 1]
        for t in range(min(end, base + len(codes)) - 1, max(first, base) - 1, -1):
            if t < end - 1:
                _step_back(tables, rows[t], spare, counts.moves, copies[sequence])
            else:
                to_probabilities(rows[t:end])
                for j in range(0, len(smoothed), WIDTH):
                    store(smoothed, j, load_clipped(rows[t], j))
            if copies[sequence]:
                _tally(counts.emits[codes[t - base]], smoothed, copies[sequence])
                if t == first:
                    _tally(counts.initial, smoothed, copies[sequence])
            _keep(smoothed, out, t)


@inlined
def _best_step(tables: Tables, code: int, before: Floats, row: Floats, origins: Floats) -> None:
    """For each state, the log-probability of the best path to it, and the state that it left."""
    for j in range(0, len(row), WIDTH):
        best, origin = add(repeat(before[0]), load(tables.log_moves[0], j)), repeat(0.0)
        for i in range(1, len(tables.log_moves)):
            score = add(repeat(before[i]), load(tables.log_moves[i], j))
            origin = if_greater(score, best, repeat(i), origin)
            best = if_greater(score, best, score, best)
        store(row, j, add(best, load(tables.log_emits[code], j)))
        store(origins, j, origin)


@routine
def viterbi(
    tables: Tables,
    codes: Ints,
    base: int,
    offsets: Ints,
    spare: Floats,
    logs: Floats,
    sources: Ints,
    path: Ints,
) -> None:
    """Carry the Viterbi pass through `codes`. Where a sequence ends, trace its best path back.

    `sources[t, j]` is the state before `j` on the best path to it; of equals, the first.
    """
    n, origins = len(tables.moves), spare[2]
    for sequence in range(len(logs)):
        first, end = offsets[sequence], offsets[sequence + 1]
        for t in range(max(first, base), min(end, base + len(codes))):
            row, code = spare[t & 1], codes[t - base]
            if t > first:
                _best_step(tables, code, spare[~t & 1], row, origins)
                for j in range(n):
                    sources[t, j] = origins[j]
            else:
                for j in range(n):
                    row[j] = log_of(tables.initial[j]) + tables.log_emits[code, j]
            if t == end - 1:
                logs[sequence] = _trace_back(row[:n], sources[first:end], path[first:end])


@inlined
def _trace_back(scores: Floats, sources: Ints, path: Ints) -> float:
    last = 0
    for j in range(len(scores)):
        last = j if scores[j] > scores[last] else last
    state = last
    for t in range(len(path) - 1, -1, -1):
        path[t] = state
        state = sources[t, state]
    return scores[last]  # type: ignore[no-any-return]
