"""Where the chain is after some steps: its history, the matrix's powers, and where it heads."""

import math
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.chain.analysis import absorption, classes, stationary
from markov_core.chain.analysis.stationary import stationary_by_class
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, whole_number
from markov_core.linalg import powers
from markov_core.linalg.extended_float import to_floats
from markov_core.linalg.matrices import (
    MAX_WORK,
    Numbers,
    check_table,
    group_totals,
    identity,
    is_exact,
)
from markov_core.linalg.powers import (
    advance,
    check_exact_steps,
    matrix_power,
    readings,
    step_work,
    stepping,
    works,
)
from markov_core.numerics import Floats

MAX_STEPS = 10**30

_QUICK = 2e8

MAX_FOLLOWED_STEPS = 5_000

_HORIZONS = (12, 20, 30, 50, 100, 200, 300, 500, 1_000, 2_000)
_SETTLED = 1e-4
_MOST_WORK = 5e8
_MOST_CELLS = 1_000_000


def distribution_after(chain: Transitions, shares: Numbers, steps: int) -> Numbers:
    """p Pⁿ, for a distribution p in floats or in fractions."""
    matrix = chain.entries(exact := is_exact(shares))
    work = min(works(matrix, steps))
    if work > _QUICK and not exact:
        # Most large chains settle long before a distant step, and then only go round their cycle.
        trial = min(steps, int(min(work / 4, MAX_WORK / 10) / step_work(matrix)))
        for done, now in enumerate(islice(stepping(matrix, shares), trial + 1)):
            if done % 32 == 31 and _has_settled(chain, now):
                return advance(matrix, now, (steps - done) % classes.period(chain))
        shares, steps = now, steps - trial
    return advance(matrix, shares, steps)


def _has_settled(chain: Transitions, shares: Floats) -> bool:
    """Whether each cyclic subclass has its mass spread as it will be for ever after."""
    found, (periods, groups) = classes.components(chain), classes.cycles(chain)
    spread = to_floats(stationary_by_class(chain, False)) * periods[found.of_state]
    return np.allclose(shares, spread * group_totals(shares, groups)[groups], 1e-11, 1e-100)


def history(chain: Transitions, start: object, steps: int) -> pd.DataFrame:
    """The distribution at every step, a row each.

    Args:
        start: a state, or one probability a state.
        steps: the last step.

    >>> from markov_core import example
    >>> example("Weather").history("nice", 2)["nice"].tolist()
    [1.0, 0.0, 0.25]
    """
    steps = whole_number(steps, "The number of steps")
    check_table(steps + 1, len(chain), "Ask for fewer steps, or for the last one alone.")
    rows = readings(chain.entries(), chain.start_vector(start), steps, lambda shares: shares)
    return pd.DataFrame(rows, step_index(steps + 1, 1), chain.index, copy=False)


def step_index(count: int, every: int) -> Any:
    """0, `every` and so on; as floats if whole numbers would overflow."""
    if count * every < 2**63:
        return pd.RangeIndex(0, count * every, every, name="step")
    return pd.Index(np.arange(count) * float(every), name="step")


def power(chain: Transitions, steps: int, exact: bool = False) -> pd.DataFrame:
    """Pⁿ: the chance of going from the row's state to the column's in exactly n steps.

    Args:
        steps: n. A high power is found by repeated squaring.
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Weather").power(2).loc["nice"].tolist()
    [0.375, 0.25, 0.375]
    """
    steps, matrix = whole_number(steps, "The power", most=MAX_STEPS), chain.entries(exact)
    check_table(len(chain), len(chain), "Ask for the distribution from one start.")
    if exact:
        check_exact_steps(matrix, steps)
        table = np.linalg.matrix_power(matrix, steps) if steps else identity(len(chain), matrix)
    else:
        table = matrix_power(matrix, steps)
    return pd.DataFrame(table, chain.index, chain.index, copy=exact)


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
    affordable = min(_MOST_WORK / powers.step_work(matrix), _MOST_CELLS / len(chain))
    longest = int(np.clip(affordable, _HORIZONS[0], MAX_FOLLOWED_STEPS))
    steps, rows = powers.stepping(matrix, shares), list[Floats]()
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
            shares = distribution_after(chain, shares, MAX_STEPS)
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
