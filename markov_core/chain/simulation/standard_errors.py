"""Counting visits, patterns and time in a walk, with standard errors that allow for its memory.

Steps of a walk are not independent, so the binomial error can be several times too small. For a
walk within a small closed class the error is worked out from the chain itself, and so is right
even if this walk never saw the event. Otherwise it is estimated by batch means.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.analysis import classes, mean_passage
from markov_core.chain.analysis.stationary import stationary
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, counted
from markov_core.linalg.extended_float import to_floats
from markov_core.linalg.fundamental_matrix import FundamentalMatrix
from markov_core.numerics import Bools, Floats, Ints

MAX_EXACT_ERROR_STATES = 300

_BATCHES = 32


class VisitCounts(NamedTuple):
    """By state. The start counts as a visit."""

    counts: Ints
    shares: Floats
    errors: Floats


class PatternCounts(NamedTuple):
    """How many of a walk's windows, overlapping ones too, show a pattern."""

    found: int
    windows: int
    share: float
    error: float
    ends: Ints
    running: Floats
    """The share of the first `ends` windows that show it."""


def checkpoints(length: int) -> Ints:
    """Up to 300 counts from 1 to `length`, evenly spread on a logarithmic scale."""
    return np.unique(np.geomspace(1, length, 300).round().astype(np.int64))


def running_visits(codes: Ints, n_states: int, ends: Ints, states: Ints | slice) -> Ints:
    """For each of the increasing `ends`, a row of the visits to `states` in `codes[:end]`."""
    stretches = np.split(codes[: ends[-1]], ends[:-1])
    return np.cumsum([np.bincount(part, minlength=n_states)[states] for part in stretches], axis=0)


def count_visits(chain: Transitions, codes: Ints, long_run: Floats | None) -> VisitCounts:
    """`long_run` is the stationary distribution of the class that the walk ends in, if known."""
    ends = _batch_ends(len(codes))
    running = running_visits(codes, len(chain), ends, slice(None))
    if long_run is not None and _is_settled(codes, long_run):
        length = len(codes)
        memory = np.zeros(len(chain))
        memory[long_run > 0] = _memory(chain, long_run, length).diagonal()
        errors = _error(long_run * (length * (1 - long_run) + 2 * memory), length)
    else:
        errors = _batch_errors(running, ends).clip(min=1 / len(codes))
    return VisitCounts(running[-1], running[-1] / len(codes), errors)


def count_pattern(
    chain: Transitions, codes: Ints, pattern: Sequence[int], long_run: Floats | None
) -> PatternCounts:
    """`pattern` holds positions; `long_run` is as for `count_visits`."""
    windows = len(codes) - len(pattern) + 1
    if not pattern:
        raise MarkovError("The pattern is empty. Give it at least one state.")
    if windows < 1:
        raise MarkovError(
            f"The walk has {counted(len(codes), 'state')} and the pattern has {len(pattern):,}. "
            "Take more steps or shorten the pattern."
        )
    shows = np.ones(windows, dtype=bool)
    for offset, state in enumerate(pattern):
        shows &= codes[offset : offset + windows] == state
    ends = _batch_ends(windows)
    if long_run is not None and _is_settled(codes, long_run):
        error = _error(np.array(_pattern_variance(chain, pattern, long_run, windows)), windows)
    else:
        error = _batch_errors(_running_count(shows, ends)[:, None], ends).clip(min=1 / windows)[0]
    marks = checkpoints(windows)
    found = _running_count(shows, marks)
    share = found / marks
    return PatternCounts(int(found[-1]), windows, float(share[-1]), float(error), marks, share)


def _running_count(shows: Bools, ends: Ints) -> Ints:
    return np.cumsum([np.count_nonzero(part) for part in np.split(shows, ends[:-1])])


def mean_visits(chain: Transitions, start: object) -> Floats:
    """The exact mean visits to each state before the walk enters a closed class."""
    transient, visits = ~classes.components(chain).recurrent, np.zeros(len(chain))
    within = FundamentalMatrix.within(chain.entries(), transient)
    visits[transient] = to_floats(within.solve_left(chain.start_vector(start)[transient]))
    return visits


def _is_settled(codes: Ints, long_run: Floats) -> bool:
    return bool(long_run[codes[0]] > 0 and np.count_nonzero(long_run) <= MAX_EXACT_ERROR_STATES)


def _error(variance_of_count: Floats, length: int) -> Floats:
    return np.sqrt(np.maximum(variance_of_count, 0)) / length


def _memory(chain: Transitions, long_run: Floats, length: int) -> Floats:
    """The sum over 0 < j < length of (length - j)(P^j - Π) on the closed class, by doubling."""
    inside = np.flatnonzero(long_run)
    step = chain.sparse[inside][:, inside].toarray() - long_run[inside]
    power, total, weighted, reached = step, step, np.zeros(step.shape), 1
    for bit in f"{max(length, 1):b}"[1:]:
        weighted = weighted + reached * total + power @ weighted
        total, power, reached = total + power @ total, power @ power, 2 * reached
        if bit == "1":
            power = power @ step
            weighted, total, reached = weighted + total, total + power, reached + 1
    return weighted


def _pattern_variance(
    chain: Transitions, pattern: Sequence[int], long_run: Floats, windows: int
) -> float:
    """The variance of the number of matches in a walk that starts in the long run."""
    moves = np.array([chain.matrix[pattern[at - 1], pattern[at]] for at in range(1, len(pattern))])
    given_first = moves.prod()
    share = long_run[pattern[0]] * given_first
    if not share or not long_run[pattern[-1]]:
        return 0.0
    variance = windows * (1 - share)
    for lag in range(1, min(len(pattern), windows)):
        again = moves[-lag:].prod() if pattern[lag:] == pattern[:-lag] else 0
        variance += 2 * (windows - lag) * (again - share)
    last, first = np.searchsorted(np.flatnonzero(long_run), [pattern[-1], pattern[0]])
    apart = _memory(chain, long_run, windows - len(pattern) + 1)[last, first]
    return float(share * (variance + 2 * given_first * apart))


def _batch_ends(length: int) -> Ints:
    batches = min(_BATCHES, length)
    return np.arange(1, batches + 1) * length // batches


def _batch_errors(running: Any, lengths: Any) -> Floats:
    """From the spread of shares between batches, given the running totals and their `lengths`."""
    shares, count = running[-1] / lengths[-1], len(lengths)
    surplus = np.diff(running - np.outer(lengths, shares), axis=0, prepend=0)
    return np.asarray(np.sqrt((surplus**2).sum(axis=0) * count / max(count - 1, 1)) / lengths[-1])


def running_times(
    codes: Ints, times: Floats, size: int, ends: Ints, states: Ints | slice
) -> Floats:
    """For each of the rising jumps `ends`, a row of the time spent in `states` until then."""
    totals = [
        np.bincount(codes[first:end], np.diff(times[first : end + 1]), size)[states]
        for first, end in zip(np.append(0, ends[:-1]), ends, strict=True)
    ]
    return np.cumsum(totals, axis=0, dtype=float)


def time_share_errors(chain: Transitions, codes: Ints, times: Floats) -> Floats:
    """Those of the shares of time, allowing for the walk's memory.

    In a small irreducible chain the variance is 2 π² m / T, where m is the mean time to reach the
    state from the stationary law (Aldous and Fill, chapter 2). Otherwise it is from batch means.
    """
    if len(chain) <= MAX_EXACT_ERROR_STATES and classes.is_irreducible(chain):
        shares, waits = stationary(chain), mean_passage.passage_times(chain).to_numpy().copy()
        np.fill_diagonal(waits, 0)
        return np.asarray(shares * np.sqrt(2 * (shares @ waits) / times[-1]))
    ends = _batch_ends(len(codes) - 1)
    return _batch_errors(running_times(codes, times, len(chain), ends, slice(None)), times[ends])
