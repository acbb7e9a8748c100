"""What the chain is worth, when each step pays the reward of the state that it is in."""

from fractions import Fraction
from typing import Any

import numpy as np

from markov_core.chain.analysis import classes, transient
from markov_core.chain.analysis.stationary import limit
from markov_core.chain.transitions import Transitions
from markov_core.chain.validation import by_state
from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.linalg.extended_float import TOO_LARGE, to_floats
from markov_core.linalg.fundamental_matrix import FundamentalMatrix
from markov_core.linalg.matrices import Matrix, Numbers, full
from markov_core.numerics import Floats
from markov_core.probabilities import parse_number

MAX_REWARD = 1e200


def _reward_vector(chain: Transitions, rewards: object, exact: bool) -> Numbers:
    given = by_state(rewards, chain.positions, "list of rewards")
    if not exact and all(
        isinstance(value, float | int) and abs(value) <= MAX_REWARD for value in given
    ):
        return np.array(given, dtype=float)
    values = []
    for state, reward in zip(chain.states, given, strict=True):
        values.append(parse_number(reward, place := f"The reward for {quoted(state)}"))
        if abs(values[-1]) > MAX_REWARD:
            raise MarkovError(f"{place} is beyond {MAX_REWARD:g}. Use a larger unit.")
    return np.array(values, dtype=object if exact else float)


def long_run_reward(
    chain: Transitions, rewards: object, start: object = None, exact: bool = False
) -> Any:
    values = _reward_vector(chain, rewards, exact)
    return (limit(chain, start, exact) * values).sum(keepdims=True).item()


def expected_rewards(
    chain: Transitions, rewards: object, horizon: int | None = None, discount: object = 1
) -> Floats:
    """From each start, the sum of discount^t × reward(X_t) over t = 0, ..., horizon - 1."""
    values, factor = _reward_vector(chain, rewards, False), parse_number(discount, "The discount")
    if not 0 <= factor <= 1:
        raise MarkovError(
            f"The discount factor must be from 0 to 1, not {quoted(discount)}. "
            "For 5% interest a step, use 1/1.05."
        )
    matrix = chain.entries()
    if horizon is not None:
        steps = whole_number(horizon, "The horizon", most=transient.MAX_STEPS)
        return _up_to(matrix, values, steps, factor)
    if factor < 1:
        leaving = full(len(chain), 1, matrix) * float(1 - factor)
        return (
            _signed_total(FundamentalMatrix(float(factor) * matrix, leaving), values)
            if factor
            else values
        )
    recurrent = classes.components(chain).recurrent
    if values[recurrent].any():
        state = chain.states[np.flatnonzero(recurrent & (values != 0))[0]]
        raise MarkovError(
            f"{quoted(state)} can pay for ever, so the total has no end. "
            "Give a horizon or a discount below 1, or ask for the long-run reward per step."
        )
    values[~recurrent] = _signed_total(
        FundamentalMatrix.within(matrix, ~recurrent), values[~recurrent]
    )
    return np.asarray(values)


def _signed_total(visits: FundamentalMatrix, values: Floats) -> Floats:
    gains, losses = (
        to_floats(visits.solve(part)) if part.any() else part
        for part in (values.clip(min=0), (-values).clip(min=0))
    )
    if ((gains == TOO_LARGE) & (losses == TOO_LARGE)).any():
        raise MarkovError("Both the gains and the losses are beyond 1e308. Give a horizon.")
    return np.asarray(gains - losses)


def _up_to(matrix: Matrix, values: Floats, steps: int, factor: Fraction) -> Floats:
    total, by_squares = np.zeros(len(values)), transient.squaring_pays(matrix, steps)
    if not by_squares or not factor:
        for _ in range(steps if factor else min(steps, 1)):
            total = values + float(factor) * (matrix @ total)
        return total
    # `values` is the total over 1, 2, 4, ... steps in turn.
    rate = np.log1p(float(factor - 1)) if factor > 0.5 else np.log(float(factor))
    for digit, square in zip(reversed(f"{steps:b}"), transient.squares(matrix), strict=False):
        if digit == "1":
            total = values + np.exp(rate) * (square @ total)
        values, rate = values + np.exp(rate) * (square @ values), 2 * rate
    return total
