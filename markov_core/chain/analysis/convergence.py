"""The trajectory that one start takes: its history, where it is heading, and whether it arrives."""

import math
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from markov_core.chain.analysis import absorption, classes, stationary, transient
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import to_floats
from markov_core.linalg.matrices import group_totals
from markov_core.numerics import Floats

MAX_FOLLOWED_STEPS = 5_000

_HORIZONS = (12, 20, 30, 50, 100, 200, 300, 500, 1_000, 2_000)
_SETTLED = 1e-4
_MOST_WORK = 5e8
_MOST_CELLS = 1_000_000


class Trajectory(NamedTuple):
    history: Floats
    """A row a step, from 0 until little more changes."""
    limit: Floats
    """The long-run average, which the history approaches unless it cycles."""
    period: int
    """The history ends up repeating after this many steps; 1 if it settles."""

    def distances(self) -> Floats:
        """The total variation from the limit at each step."""
        return total_variation(self.history, self.limit)


def total_variation(shares: Floats, others: Floats) -> Floats:
    distance: Floats = np.abs(shares - others).sum(axis=-1) / 2
    return distance


def trajectory(chain: Transitions, start: object, at_least: int = 0) -> Trajectory:
    """Follow a start for `at_least` steps, or as near to that as is quick for this chain."""
    matrix, shares = chain.entries(), chain.start_vector(start)
    limit = stationary.limit(chain, start)
    period = period_from(chain, shares)
    affordable = min(_MOST_WORK / transient.step_work(matrix), _MOST_CELLS / len(chain))
    longest = int(np.clip(affordable, _HORIZONS[0], MAX_FOLLOWED_STEPS))
    steps, rows = transient.stepping(matrix, shares), list[Floats]()
    for horizon in _HORIZONS:
        rows += islice(steps, min(horizon, longest) + 1 - len(rows))
        cycle_average = np.mean(rows[-min(period, len(rows)) :], axis=0)
        if len(rows) > 3 * period and total_variation(cycle_average, limit) < _SETTLED:
            break
    rows += islice(steps, max(min(at_least, longest) + 1 - len(rows), 0))
    return Trajectory(np.array(rows), limit, period)


def period_from(chain: Transitions, shares: Floats) -> int:
    """A periodic class passes its mass round its subclasses, which shows unless they hold alike."""
    if classes.period(chain) == 1:
        return 1
    found, (periods, groups) = classes.components(chain), classes.cycles(chain)
    if shares[~found.recurrent].any():
        with suppress(MarkovError):  # Too far to follow: assume that it cycles.
            shares = transient.distribution_after(chain, shares, transient.MAX_STEPS)
        if shares[~found.recurrent].sum() > 1e-12:
            return classes.period(chain)
    lengths = periods[found.of_state]
    held, in_class = group_totals(shares, groups)[groups], group_totals(shares, found.of_state)
    uneven = found.recurrent & ~np.isclose(held * lengths, in_class[found.of_state], 1e-9, 0)
    return math.lcm(*np.unique(lengths[uneven]).tolist())


def limit_matrix(chain: Transitions) -> Floats:
    """The long-run average of the powers: each row is the limit from that row's state."""
    of_state = classes.components(chain).of_state
    column = (np.cumsum(classes.components(chain).closed) - 1)[of_state]
    chances = absorption.absorption_probabilities(chain).to_numpy()[:, column]
    matrix: Floats = chances * to_floats(stationary.stationary_by_class(chain, False))
    return matrix


def inflows(chain: Transitions, shares: Floats, state: int) -> tuple[Floats, Floats]:
    """The terms of one step into a state: each transition probability, and the share it acts on."""
    column = chain.matrix[:, [state]]
    chances = (column.toarray() if chain.is_sparse else column).ravel()
    return chances[chances > 0], shares[chances > 0]
