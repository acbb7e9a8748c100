"""When the chain first gets to a set of targets: the time's distribution and quantiles."""

import math
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from markov_core.chain.analysis import hitting, transient
from markov_core.chain.by_state import start_distribution
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.labels import is_list
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    check_table,
    from_edges,
    full,
    is_exact,
    mass_into,
    without_rows,
)
from markov_core.numerics import Bools, Floats
from markov_core.probabilities import parse_number

_ROUNDING = 1e-13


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


def with_absorbing(matrix: Matrix, targets: Bools) -> Matrix:
    """The chain that stays at a target once there."""
    places = np.flatnonzero(targets)
    stays = from_edges(places, places, full(len(places), 1, matrix), len(targets), matrix)
    return without_rows(matrix, targets) + stays


def hitting_distribution(
    chain: Transitions, targets: object, start: object, steps: int, every: int = 1
) -> "pd.Series[float]":
    """The chance of first arriving at each step.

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


def first_arrivals(matrix: Matrix, goal: Bools, shares: Floats, leaps: int, every: int) -> Floats:
    """The chance of being there at the start, and of first arriving during each leap."""
    if every > 1:
        matrix = transient.matrix_power(with_absorbing(matrix, goal), every)
    return transient.readings(without_rows(matrix, goal), shares, leaps, goal.astype(float).dot)


def hitting_quantiles(
    chain: Transitions,
    targets: object,
    start: object,
    levels: Any = (0.25, 0.5, 0.75),
    *,
    given_arrival: bool = False,
) -> "pd.Series[float]":
    """The first step by which the chain has arrived with each probability; infinite if never.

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
    wanted = [quantile_level(level) for level in (levels if is_list(levels) else [levels])]
    matrix = chain.entries()
    chances = hitting.hitting_probabilities(matrix, goal)
    ever = float(shares @ chances)
    possible = reaching(matrix, goal)
    if given_arrival and possible[shares > 0].any():
        shares = arriving_shares(shares, chances, possible)
        matrix, ever = hitting.doob_transform(matrix, goal), 1.0
    stopped = with_absorbing(matrix, goal)
    passed = [level for level in wanted if level < ever * (1 - _ROUNDING)]
    steps = _by_stepping(stopped, shares, goal, passed)
    for level in set(wanted) - set(steps):
        if level in passed:
            steps[level] = _by_squaring(stopped, shares, goal, level)
        elif level <= ever * (1 + _ROUNDING):
            steps[level] = _latest_arrival(stopped, shares, possible & ~goal)
    found = [steps.get(level, math.inf) for level in wanted]
    return pd.Series(found, pd.Index(wanted, name="probability"), name="step")


def _latest_arrival(matrix: Matrix, shares: Floats, on_the_way: Bools) -> float:
    """The longest path to a target: infinite if one can go round a loop."""
    present = (shares > 0) & on_the_way
    for step in range(on_the_way.sum() + 1):
        if not present.any():
            return float(step)
        if step * transient.step_work(matrix) > transient.MAX_WORK:
            raise transient.too_many_steps(matrix)
        present = (mass_into(matrix.T, present) > 0) & on_the_way
    return math.inf


def quantile_level(level: object) -> float:
    share = float(parse_number(level, "The quantile"))
    if not 0 < share < 1:
        raise MarkovError(f"A quantile must be above 0 and below 1, not {quoted(level)}.")
    return share


def _by_stepping(
    matrix: Matrix, shares: Floats, goal: Bools, levels: list[float]
) -> dict[float, float]:
    """The quantiles that come before squaring would have been the quicker way."""
    work = min(20 * transient.square_work(matrix), transient.MAX_WORK / 4)
    most, pending, found = int(work / transient.step_work(matrix)), sorted(levels), {}
    for step, now in enumerate(islice(transient.stepping(matrix, shares), most)):
        while pending and now[goal].sum() >= pending[0] * (1 - _ROUNDING):
            found[pending.pop(0)] = float(step)
        if not pending:
            break
    return found


def _by_squaring(matrix: Matrix, shares: Floats, goal: Bools, level: float) -> float:
    if 10 * transient.square_work(matrix) > transient.MAX_WORK:
        raise transient.too_many_steps(matrix)
    step = transient.first_step(
        matrix, shares, lambda now: bool(now[goal].sum() >= level * (1 - _ROUNDING))
    )
    return TOO_LARGE if step is None else float(step)


def fewest_steps(chain: Transitions, targets: object) -> Floats:
    goal = np.flatnonzero(hitting.target_mask(chain, targets))
    return csgraph.dijkstra(chain.sparse.T, indices=goal, unweighted=True, min_only=True)
