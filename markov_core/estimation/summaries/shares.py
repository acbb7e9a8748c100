"""The share of each state over time, beside what the fitted chain expects."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.caching import cached
from markov_core.estimation.counting import plain_count
from markov_core.estimation.data.selection import weights_of
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.stops import is_among
from markov_core.numerics import Bools, Floats, Ints, top_k

MOST_STATES = 12
"""Only the commonest states are followed."""

_MOST_POINTS = 150
_LEAST_PER_POINT = 30
_LEAST_POINTS = 8
_MOST_STEPS = 5_000
"""A longer series is compared with its long-run shares."""
_LEAST_RUNNING = 0.01


class SharesOverTime(NamedTuple):
    observed: pd.DataFrame
    """A row a date, time or step, and a column a state."""
    expected: pd.DataFrame
    """The same by the chain, when each sequence starts where and when it did in the data."""
    pooled: int
    """How many steps each row covers. Its index is the first of them."""


class _Runs(NamedTuple):
    """The stretches of sequences between their gaps."""

    firsts: Ints
    lengths: Ints
    ticks: Ints
    """Where each begins on the axis."""
    weights: Floats


@cached
def shares_over_time(fit: Estimate) -> SharesOverTime:
    """The `observed` share of each state by date or step, and that `expected` at order 1.

    A sequence stays in an absorbing state after its last observation. The axis is the data's own
    times if all sequences move together from each to the next, and otherwise the step.
    """
    fit = fit.at_order_1
    data, size = fit.data, len(fit.states)
    runs, axis = _placed(data)
    rows = np.append(np.searchsorted(fit.counted.last, np.arange(len(data.states))), -1)
    before = runs.lengths.cumsum() - runs.lengths
    ages = np.arange(runs.lengths.sum()) - np.repeat(before, runs.lengths)
    states = rows[data.codes[ages + np.repeat(runs.firsts, runs.lengths)]]
    ticks = ages + np.repeat(runs.ticks, runs.lengths)
    weights = np.repeat(runs.weights, runs.lengths)
    ends, lasts = runs.ticks + runs.lengths, states[before + runs.lengths - 1]
    absorbing = is_among(data, fit.absorbing)[fit.counted.last]
    running, absorbed = np.bincount(ticks, weights), absorbing[lasts]
    length = len(axis)
    if axis.name == "step":
        length = int(np.flatnonzero(running >= _LEAST_RUNNING * running.max())[-1]) + 1
    wanted = min(_MOST_POINTS, max(running[:length].sum() // _LEAST_PER_POINT, _LEAST_POINTS))
    width = -(-length // int(wanted))
    points = -(-length // width)
    shown = top_k(np.bincount(states, weights, size) * np.where(absorbing, length, 1), MOST_STATES)
    column = np.full(size, len(shown))
    column[shown] = range(len(shown))

    def tally(when: Ints, where: Ints, amounts: Floats) -> Floats:
        cells = np.where(when < length, when // width, points) * (len(shown) + 1) + column[where]
        sums = np.bincount(cells, amounts, (points + 1) * (len(shown) + 1)).astype(float)
        return sums.reshape(points + 1, -1)[:-1]

    # An absorbed sequence fills the rest of the point in which it ends, and every later one.
    limits = np.minimum((np.arange(points) + 1) * width, length)
    when, where, amounts = ends[absorbed], lasts[absorbed], runs.weights[absorbed]
    arrived = tally(when, where, amounts)
    rest = limits[np.minimum(when // width, points - 1)] - when
    counts = tally(ticks, states, weights) + tally(when, where, amounts * rest)
    counts += (arrived.cumsum(axis=0) - arrived) * np.diff(limits, prepend=0)[:, None]
    totals = np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)[:, None]
    if length > _MOST_STEPS:
        expected = np.tile(fit.chain.limit(fit.usual_start).to_numpy()[shown], (points, 1))
    else:
        lost = np.bincount(ends[~absorbed], runs.weights[~absorbed], length).astype(float)
        masses = _expected(fit, runs, states[before], lost[:length], absorbing, shown)
        expected = np.add.reduceat(masses, np.arange(0, length, width)) / totals
    index, names = axis[:length:width], [fit.states[at] for at in shown]
    tables = (pd.DataFrame(shares, index, names) for shares in (counts[:, :-1] / totals, expected))
    return SharesOverTime(next(tables), next(tables), width)


def _expected(
    fit: Estimate, runs: _Runs, openings: Ints, lost: Floats, absorbing: Bools, shown: Ints
) -> Floats:
    """The number expected in each state. Those `lost` to view leave the others in proportion."""
    order, forward = runs.ticks.argsort(), fit.chain.sparse.T.tocsr()
    bounds = runs.ticks[order].searchsorted(np.arange(len(lost) + 1))
    mass, masses = np.zeros(len(fit.states)), np.empty((len(lost), len(shown)))
    for tick, leaving in enumerate(lost):
        if leaving:
            total, free = mass.sum(), mass[~absorbing].sum()
            mass[~absorbing] *= 1 - leaving / max(free, leaving)
            mass *= max(total - leaving, 0) / (mass.sum() or 1)
        joining = order[bounds[tick] : bounds[tick + 1]]
        mass = forward @ mass + np.bincount(openings[joining], runs.weights[joining], len(mass))
        masses[tick] = mass[shown]
    return masses


def _placed(data: Sequences) -> tuple[_Runs, pd.Index]:
    seen = np.concatenate([[False], data.codes >= 0, [False]])
    if data.weights is not None:
        seen[1:-1] &= np.repeat(data.weights > 0, data.lengths)
    linked = seen[:-1] & seen[1:]
    linked[data.offsets] = False
    firsts, lasts = (np.flatnonzero(seen[1:-1] & ~side) for side in (linked[:-1], linked[1:]))
    sequences = data.offsets.searchsorted(firsts, "right") - 1
    by_step = firsts - data.offsets[sequences], pd.RangeIndex(data.lengths.max(), name="step")
    ticks, axis = placed_in_time(data, firsts, lasts) or by_step
    return _Runs(firsts, lasts - firsts + 1, ticks, weights_of(data)[sequences]), axis


def placed_in_time(data: Sequences, firsts: Ints, lasts: Ints) -> tuple[Ints, pd.Index] | None:
    """Where these stretches begin among the data's times, if each step goes to the next time."""
    if data.times is None or data.uneven:
        return None
    times = np.sort(pd.unique(data.times))
    added = is_among(data, data.outcomes)[data.codes[lasts]] & (lasts > firsts)
    added &= data.times[lasts] == data.times[lasts - 1]
    ticks = times.searchsorted(data.times[firsts])
    if (times.searchsorted(data.times[lasts]) - ticks != lasts - firsts - added).any():
        return None
    if data.dated:
        return ticks, pd.to_datetime(np.round(times * 1e3), unit="ms").rename("date")
    return ticks, pd.Index(plain_count(times), name=data.unit or "time")
