"""What the chain is worth, when its states and its moves pay rewards."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from markov_core.amounts import parse_amount
from markov_core.chain.analysis import classes, transient
from markov_core.chain.analysis.stationary import limit
from markov_core.chain.transitions import Transitions, state_series
from markov_core.chain.units import parse_time
from markov_core.chain.validation import by_state
from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.linalg import powers
from markov_core.linalg.extended_float import TOO_LARGE, to_floats
from markov_core.linalg.fundamental_matrix import FundamentalMatrix
from markov_core.linalg.matrices import Matrix, Numbers, full, is_exact
from markov_core.linalg.uniformisation import integral
from markov_core.probabilities import parse_number

MAX_REWARD = 1e200

Moves = Mapping[tuple[Any, Any], object]
"""What each move pays, by its pair of states."""


def _amount(reward: object, place: str) -> Any:
    if getattr(reward, "is_formula", False):
        return reward
    amount = parse_amount(reward, place)
    if abs(amount) > MAX_REWARD:
        raise MarkovError(f"{place} is beyond {MAX_REWARD:g}. Use a larger unit.")
    return amount


def state_rewards(chain: Transitions, rewards: object, exact: bool) -> Numbers:
    given = by_state({} if rewards is None else rewards, chain.positions, "list of rewards")
    if exact or not all(isinstance(one, float | int) and abs(one) <= MAX_REWARD for one in given):
        pairs = zip(chain.states, given, strict=True)
        given = [_amount(reward, f"The reward for {quoted(state)}") for state, reward in pairs]
    return np.array(given, dtype=object if exact else float)


def move_rewards(chain: Transitions, moves: Moves | None, exact: bool) -> Numbers:
    """From each state, the mean of what its next move pays."""
    matrix, moves = chain.entries(exact), {} if moves is None else moves
    if not isinstance(moves, Mapping) or not all(
        isinstance(move, tuple) and len(move) == 2 for move in moves
    ):
        raise MarkovError('Give what moves pay by pairs of states, such as {("a", "b"): 12}.')
    means = full(len(chain), 0, matrix)
    for (source, target), reward in moves.items():
        row, column = chain.position(source), chain.position(target)
        place = f"The reward for the move from {quoted(source)} to {quoted(target)}"
        means[row] += matrix[row, column] * _amount(reward, place)
    return means


def step_rewards(
    chain: Transitions, rewards: object, moves: Moves | None, half_cycle: bool, exact: bool
) -> Numbers:
    """From each state, the mean of all that the next step pays."""
    values = state_rewards(chain, rewards, exact)
    if half_cycle and not chain.is_continuous:
        values = (values + chain.entries(exact) @ values) / 2
    return values + move_rewards(chain, moves, exact)


def long_run_reward(
    chain: Transitions,
    rewards: object = None,
    start: object = None,
    *,
    moves: Moves | None = None,
    exact: bool = False,
) -> Any:
    """The mean reward a step in the long run: Σᵢ π(i) [r(i) + Σⱼ P(i, j) m(i, j)].

    This is the gain of Howard, *Dynamic Programming and Markov Processes*, chapter 2.

    Args:
        rewards: r, one number a state, or a mapping in which absent states pay 0.
        start: needed only if there are several closed classes.
        moves: m, by pairs of states. Absent moves pay 0.
        exact: answer with a fraction.

    >>> from markov_core import example
    >>> example("Weather").long_run_reward({"nice": 100}, moves={("rain", "snow"): -10}, exact=True)
    Fraction(19, 1)
    """
    values = step_rewards(chain, rewards, moves, False, exact)
    return (limit(chain, start, exact) * values).sum(keepdims=True).item()


def expected_rewards(
    chain: Transitions,
    rewards: object = None,
    horizon: float | None = None,
    discount: object = 1,
    *,
    moves: Moves | None = None,
    half_cycle: bool = False,
    exact: bool = False,
) -> "pd.Series[Any]":
    """From each start, the mean of Σ discountᵗ [r(Xₜ) + m(Xₜ, Xₜ₊₁)], for t below `horizon`.

    The first step pays at once, undiscounted (Puterman, *Markov Decision Processes*, chapter 6).
    With rates the sum is an integral: a state pays its reward per unit of time, and the horizon
    and the discount are in that unit.

    Args:
        rewards: r, one number a state, or a mapping in which absent states pay 0.
        horizon: the number of steps. None is for ever, and then, with no discount, only transient
            states may pay.
        discount: what a reward is worth one step later, from 0 to 1.
        moves: m, by pairs of states. Absent moves pay 0.
        half_cycle: count ½ [r(Xₜ) + r(Xₜ₊₁)] in place of r(Xₜ), as if moves came in mid-step.
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Weather").expected_rewards({"nice": 100}, horizon=2, discount=0.9).tolist()
    [22.5, 100.0, 22.5]
    """
    values = step_rewards(chain, rewards, moves, half_cycle, exact)
    factor, matrix = parse_number(discount, "The discount"), chain.entries(exact)
    if not 0 <= factor <= 1:
        raise MarkovError(
            f"The discount factor must be from 0 to 1, not {quoted(discount)}. "
            "For 5% interest, use 1/1.05."
        )
    if chain.is_continuous and (horizon is not None or factor < 1):
        end = None if horizon is None else parse_time(horizon, "The horizon", chain.unit)
        values = _over_time(matrix, values, end, factor)
    elif horizon is not None:
        steps = whole_number(horizon, "The horizon", most=transient.MAX_STEPS)
        values = _up_to(matrix, values, steps, factor)
    elif factor == 1:
        values = _until_absorbed(chain, matrix, values)
    elif factor:
        going_on, stopping = np.array([factor, 1 - factor], dtype=matrix.dtype)
        visits = FundamentalMatrix(going_on * matrix, full(len(chain), 1, matrix) * stopping)
        values = _signed_total(visits, values)
    return state_series(chain, values, "value")


def _over_time(rates: Matrix, values: Numbers, horizon: float | None, factor: Fraction) -> Numbers:
    """Discounting is the same as ending at the rate -ln(factor)."""
    if is_exact(rates):
        raise MarkovError(
            "With rates, a horizon or a discount gives no fraction. Ask for decimals."
        )
    if not factor:
        return 0 * values
    decay = -_log(factor)
    if horizon is None:
        return _signed_total(FundamentalMatrix(rates, np.full(len(values), decay)), values)
    gains, losses = (integral(rates, v.clip(min=0), horizon, decay) for v in (values, -values))
    return gains - losses


def _until_absorbed(chain: Transitions, matrix: Matrix, values: Numbers) -> Numbers:
    recurrent = classes.components(chain).recurrent
    for at in np.flatnonzero(recurrent & (values != 0))[:1]:
        raise MarkovError(
            f"{quoted(chain.states[at])} can pay for ever, so the total has no end. "
            "Give a horizon or a discount below 1, or ask for the long-run reward."
        )
    visits = FundamentalMatrix.within(matrix, ~recurrent)
    values[~recurrent] = _signed_total(visits, values[~recurrent])
    return values


def _signed_total(visits: FundamentalMatrix, values: Numbers) -> Numbers:
    """The gains less the losses, since the elimination takes nothing negative."""
    if is_exact(values):
        return visits.solve(values)
    gains, losses = (
        to_floats(visits.solve(part)) if part.any() else part
        for part in (values.clip(min=0), (-values).clip(min=0))
    )
    if ((gains == TOO_LARGE) & (losses == TOO_LARGE)).any():
        raise MarkovError("Both the gains and the losses are beyond 1e308. Give a horizon.")
    return gains - losses


def _up_to(matrix: Matrix, values: Numbers, steps: int, factor: Fraction) -> Numbers:
    total, exact = full(len(values), 0, matrix), is_exact(matrix)
    if exact:
        powers.check_exact_steps(factor * matrix, steps)
    if exact or not factor or not powers.squaring_pays(matrix, steps):
        weight = factor if exact else float(factor)
        for _ in range(steps if factor else min(steps, 1)):
            total = values + weight * (matrix @ total)
        return total
    # `values` is the total over 1, 2, 4, ... steps in turn.
    rate = _log(factor)
    for digit, square in zip(reversed(f"{steps:b}"), powers.squares(matrix), strict=False):
        if digit == "1":
            total = values + np.exp(rate) * (square @ total)
        values, rate = values + np.exp(rate) * (square @ values), 2 * rate
    return total


def _log(factor: Fraction) -> float:
    return math.log1p(factor - 1) if factor > 0.5 else math.log(factor)
