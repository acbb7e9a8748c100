"""When the chain first gets to a set of targets from one start: the time's law and quantiles."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis import hitting, transient
from markov_core.chain.transitions import Transitions, start_distribution, state_series
from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.labels import is_list
from markov_core.linalg import powers
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import (
    MAX_WORK,
    Matrix,
    Numbers,
    check_table,
    is_exact,
    mass_into,
    with_absorbing,
    without_rows,
)
from markov_core.linalg.uniformisation import crossing_time, propagator
from markov_core.numerics import Bools, Floats
from markov_core.probabilities import parse_number

_ROUNDING = 1e-13
_TAIL_ERROR = 1e-7
_ALWAYS_SQUARED = 300


class FirstPassage(NamedTuple):
    """The way from one start, which may be a mixture, to the targets."""

    first: Any
    """The chance of arriving before any avoided state."""
    chance: Any
    mean: Any
    mean_given_arrival: Any
    deviation: float
    """The standard deviation of the time, given arrival."""


def by_start(
    chain: Transitions, targets: object, avoid: object = (), exact: bool = False
) -> pd.DataFrame:
    """The parts of a `FirstPassage` from every state, with the variance given arrival."""
    matrix, goal = chain.entries(exact), hitting.target_mask(chain, targets)
    avoided, arrives = hitting.avoided_mask(chain, avoid, goal), hitting.arrival(matrix, goal)
    chances = hitting.hitting_probabilities(matrix, goal)
    means, variances = hitting.hitting_moments(
        hitting.doob_transform(matrix, goal), goal, chain.is_continuous
    )
    columns = {
        "first": hitting.hitting_probabilities(matrix, goal, avoided) if avoided.any() else chances,
        "chance": chances,
        "mean": np.where(arrives.certain, means, np.inf),
        "mean given arrival": means,
        "variance": variances,
    }
    return pd.DataFrame(columns, chain.index)


def from_start(chain: Transitions, table: pd.DataFrame, start: object) -> FirstPassage:
    """Weigh the rows of `by_start` by a start."""
    first, chances, means, given, variances = table.to_numpy().T
    shares = start_distribution(chain, start, is_exact(first))
    arriving = arriving_shares(shares, chances, given < np.inf)
    mean = hitting.average(given, arriving)
    deviation = variance = hitting.average(variances, arriving)
    if variance < TOO_LARGE:
        gaps = ((given[arriving > 0] - mean) ** 2).clip(max=TOO_LARGE / 2)
        deviation = math.sqrt(variance + arriving[arriving > 0] @ gaps)
    return FirstPassage(
        shares @ first, shares @ chances, hitting.average(means, shares), mean, deviation
    )


def arriving_shares(shares: Numbers, chances: Numbers, possible: Bools) -> Numbers:
    """Where the runs that arrive start from, if any do."""
    # The second stands in where every chance is too small for a float.
    weights = next((w for w in (shares * chances, shares * possible) if w.any()), shares)
    return weights / weights.sum()


def fewest_steps(chain: Transitions, targets: object) -> "pd.Series[Any]":
    """From each state, the length of the shortest path to one of the `targets`.

    >>> from markov_core import example
    >>> example("Gambler's ruin").fewest_steps(4).tolist()
    [inf, 3.0, 2.0, 1.0, 0.0]
    """
    goal = np.flatnonzero(hitting.target_mask(chain, targets))
    steps = sparse.csgraph.dijkstra(chain.sparse.T, indices=goal, unweighted=True, min_only=True)
    return state_series(chain, steps, "steps")


def hitting_distribution(
    chain: Transitions, targets: object, start: object, steps: int, every: int = 1
) -> "pd.Series[float]":
    """The chance of first arriving at each step.

    In a large chain, a long wait's tail is summed in closed form once it is geometric to a relative
    1e-7.

    Args:
        targets: a state or a list of states.
        start: a state, or one probability a state.
        steps: the last step.
        every: give the chance for each span of this many steps, under its last step.

    >>> from markov_core import example
    >>> example("Weather").hitting_distribution("snow", "rain", 2).tolist()
    [0.0, 0.25, 0.25]
    """
    goal, shares = hitting.target_mask(chain, targets), chain.start_vector(start)
    steps, every = whole_number(steps, "The number of steps"), whole_number(every, "The stride", 1)
    check_table(steps // every + 1, 1, "Ask for fewer steps, or for a longer stride.")
    arrived = first_arrivals(chain.entries(), goal, shares, steps // every, every)
    return pd.Series(arrived, transient.step_index(len(arrived), every), name="probability")


class _Head(NamedTuple):
    """The chance of first arriving at each of the first steps, before any geometric tail."""

    chances: Floats
    hazard: float
    """From then on, the share of what is still on its way that arrives each step; 0 if unknown."""

    @property
    def tail(self) -> float:
        """The chance of arriving in that geometric tail."""
        return float(self.chances[-1] * (1 / self.hazard - 1)) if self.hazard else 0.0


def _head(
    matrix: Matrix, goal: Bools, shares: Floats, steps: int, squarings: int, enough: float = 2
) -> _Head:
    """Step on while that is quicker than the `squarings`, until `enough` has arrived.

    When a step shrinks what is still on its way by one factor in every state, so does every later
    step (Collatz and Wielandt's bounds), and a large chain need be followed no further.
    """
    work = min(squarings * powers.square_work(matrix), MAX_WORK / 4)
    steps = min(steps, int(work / powers.step_work(matrix)))
    places, waiting = np.flatnonzero(goal), reaching(matrix, goal) & ~goal
    before, chances = shares, []
    for step, now in enumerate(powers.stepping(without_rows(matrix, goal), shares)):
        chances.append(now[places].sum())
        if step == steps or (enough := enough - chances[-1]) <= 0:
            break
        if step % 32 == 31 and len(goal) > _ALWAYS_SQUARED:
            with np.errstate(all="ignore"):
                losses = 1 - (now / before)[waiting & (now + before > 0)]
                if losses.size and np.ptp(losses) + 1e-16 < _TAIL_ERROR * losses.min():
                    return _Head(np.array(chances), float(losses.mean()))
        before = now
    return _Head(np.array(chances), 0)


def first_arrivals(matrix: Matrix, goal: Bools, shares: Floats, leaps: int, every: int) -> Floats:
    """The chance of being there at the start, and of first arriving during each leap."""
    if len(goal) > _ALWAYS_SQUARED:
        chances, hazard = head = _head(matrix, goal, shares, leaps * every, every.bit_length())
        spans = np.bincount([-(-step // every) for step in range(len(chances))], chances, leaps + 1)
        if hazard:
            ahead = (np.arange(leaps + 1.0) * every - len(chances) + 1).clip(min=0)
            first, lengths = np.append(0, ahead[:-1]), np.diff(ahead, prepend=0)
            decay = math.log1p(-hazard)
            spans -= head.tail * np.exp(first * decay) * np.expm1(lengths * decay)
        if hazard or len(chances) > leaps * every:
            return np.asarray(spans, float)
    if every > 1:
        matrix = powers.matrix_power(with_absorbing(matrix, goal), every)
    return powers.readings(without_rows(matrix, goal), shares, leaps, goal.astype(float).dot)


def hitting_quantiles(
    chain: Transitions,
    targets: object,
    start: object,
    levels: Any = (0.25, 0.5, 0.75),
    *,
    given_arrival: bool = False,
) -> "pd.Series[float]":
    """The first time by which the chain has arrived with each probability; infinite if never.

    Args:
        targets: a state or a list of states.
        start: a state, or one probability a state.
        levels: one probability or several.
        given_arrival: count only the runs that arrive.

    >>> from markov_core import example
    >>> example("Weather").hitting_quantiles("snow", "rain", [0.5, 0.9]).tolist()
    [2.0, 7.0]
    """
    goal, shares = hitting.target_mask(chain, targets), chain.start_vector(start)
    wanted = [_level(level) for level in (levels if is_list(levels) else [levels])]
    matrix = chain.entries()
    chances, possible = hitting.hitting_probabilities(matrix, goal), reaching(matrix, goal)
    ever = float(shares @ chances)
    if given_arrival and possible[shares > 0].any():
        shares = arriving_shares(shares, chances, possible)
        matrix, ever = hitting.doob_transform(matrix, goal), 1.0
    find = _quantile_times if chain.is_continuous else _quantile_steps
    found = find(
        matrix, goal, shares, {level for level in wanted if level < ever * (1 - _ROUNDING)}
    )
    for level in set(wanted) - set(found):
        if level <= ever * (1 + _ROUNDING):  # It takes every run that arrives at all.
            found[level] = _latest_arrival(chain, shares, possible & ~goal)
    times = [found.get(level, math.inf) for level in wanted]
    name = "time" if chain.is_continuous else "step"
    return pd.Series(times, pd.Index(wanted, name="probability"), name=name)


def _level(level: object) -> float:
    share = float(parse_number(level, "The quantile"))
    if not 0 < share < 1:
        raise MarkovError(f"A quantile must be above 0 and below 1, not {quoted(level)}.")
    return share


def _quantile_steps(
    matrix: Matrix, goal: Bools, shares: Floats, levels: set[float]
) -> dict[float, float]:
    head = _head(matrix, goal, shares, transient.MAX_STEPS, 20, max(levels, default=0))
    arrived, last = head.chances.cumsum(), len(head.chances) - 1

    def step_of(level: float) -> float:
        if (step := arrived.searchsorted(level * (1 - _ROUNDING))) <= last:
            return float(step)
        if (lacking := level - arrived[-1]) < head.tail:
            later = math.log1p(-lacking / head.tail) / math.log1p(-head.hazard)
            return last + math.ceil(later - _ROUNDING * last)
        if 10 * powers.square_work(matrix) > MAX_WORK:
            raise powers.too_many_steps(matrix)
        stopped, needed = with_absorbing(matrix, goal), level * (1 - _ROUNDING)
        found = powers.first_step(stopped, shares, lambda now: bool(now[goal].sum() >= needed))
        return TOO_LARGE if found is None else found

    return {level: float(step_of(level)) for level in levels}


def _quantile_times(
    rates: Matrix, goal: Bools, shares: Floats, levels: set[float]
) -> dict[float, float]:
    stopped = without_rows(rates, goal)

    def arrived(time: float) -> float:
        return float(propagator(stopped, time)(shares)[goal].sum())

    return {level: crossing_time(arrived, level, rates) for level in levels}


def _latest_arrival(chain: Transitions, shares: Floats, on_the_way: Bools) -> float:
    """The longest path to a target: infinite if one can go round a loop."""
    matrix, present = chain.entries(), (shares > 0) & on_the_way
    if chain.is_continuous and present.any():  # A stay may last any time.
        return math.inf
    for step in range(on_the_way.sum() + 1):
        if not present.any():
            return float(step)
        if step * powers.step_work(matrix) > MAX_WORK:
            raise powers.too_many_steps(matrix)
        present = (mass_into(matrix.T, present) > 0) & on_the_way
    return math.inf
