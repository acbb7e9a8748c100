"""Whether and when the chain first gets to a set of targets, from one start."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis import hitting, transient
from markov_core.chain.transitions import Transitions, start_distribution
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


def fewest_steps(chain: Transitions, targets: object) -> Floats:
    goal = np.flatnonzero(hitting.target_mask(chain, targets))
    return sparse.csgraph.dijkstra(chain.sparse.T, indices=goal, unweighted=True, min_only=True)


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


def arrivals(matrix: Matrix, goal: Bools, shares: Floats) -> Iterator[tuple[float, float]]:
    """The chance of first arriving at each step, and the hazard of its geometric tail once known.

    When a step shrinks what is still on its way by one factor in every state, so does every later
    step (Collatz and Wielandt's bounds). Until then, and for a small chain, the hazard is 0.
    """
    places, waiting, before = np.flatnonzero(goal), reaching(matrix, goal) & ~goal, shares
    for step, now in enumerate(powers.stepping(without_rows(matrix, goal), shares)):
        hazard = 0.0
        if step % 32 == 31 and len(goal) > _ALWAYS_SQUARED:
            with np.errstate(all="ignore"):
                losses = 1 - (now / before)[waiting & (now + before > 0)]
                if losses.size and np.ptp(losses) + 1e-16 < _TAIL_ERROR * losses.min():
                    hazard = float(losses.mean())
        yield float(now[places].sum()), hazard
        before = now


def _geometric_tail(
    matrix: Matrix, goal: Bools, shares: Floats, leaps: int, every: int
) -> Floats | None:
    """`first_arrivals` step by step, if it ends or turns geometric before squaring would end."""
    work = min(every.bit_length() * powers.square_work(matrix), MAX_WORK / 4)
    spans, most = np.zeros(leaps + 1), int(work / powers.step_work(matrix))
    for step, (chance, hazard) in enumerate(islice(arrivals(matrix, goal, shares), most)):
        spans[-(-step // every)] += chance
        if hazard:
            ahead = (np.arange(leaps + 1.0) * every - step).clip(min=0)
            first, lengths = np.append(0, ahead[:-1]), np.diff(ahead, prepend=0)
            decay, left = math.log1p(-hazard), chance * (1 / hazard - 1)
            spans -= left * np.exp(first * decay) * np.expm1(lengths * decay)
        if hazard or step == leaps * every:
            return spans
    return None


def first_arrivals(matrix: Matrix, goal: Bools, shares: Floats, leaps: int, every: int) -> Floats:
    """The chance of being there at the start, and of first arriving during each leap."""
    if (
        len(goal) > _ALWAYS_SQUARED
        and (spans := _geometric_tail(matrix, goal, shares, leaps, every)) is not None
    ):
        return spans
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
        if step * powers.step_work(matrix) > MAX_WORK:
            raise powers.too_many_steps(matrix)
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
    work = min(20 * powers.square_work(matrix), MAX_WORK / 4)
    most, pending, found = int(work / powers.step_work(matrix)), sorted(levels), {}
    arrived = 0.0
    for step, (chance, hazard) in enumerate(islice(arrivals(matrix, goal, shares), most)):
        arrived += chance
        while pending and arrived >= pending[0] * (1 - _ROUNDING):
            found[pending.pop(0)] = float(step)
        while hazard and pending and (lacking := pending[0] - arrived) < chance * (1 / hazard - 1):
            later = math.log1p(-lacking / (chance * (1 / hazard - 1))) / math.log1p(-hazard)
            found[pending.pop(0)] = float(step + math.ceil(later - _ROUNDING * step))
        if not pending:
            break
    return found


def _by_squaring(matrix: Matrix, shares: Floats, goal: Bools, level: float) -> float:
    if 10 * powers.square_work(matrix) > MAX_WORK:
        raise powers.too_many_steps(matrix)
    step = powers.first_step(
        matrix, shares, lambda now: bool(now[goal].sum() >= level * (1 - _ROUNDING))
    )
    return TOO_LARGE if step is None else float(step)
