"""The probability of being in given states at given steps, and the law of one step given others.

These are the forward and backward passes of Baum and Petrie, with steps that are known to lie in
a set in place of noisy observations.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.chain.analysis import classes, transient
from markov_core.chain.analysis.stationary import stationary
from markov_core.chain.continuous import transient as continuous
from markov_core.chain.transitions import (
    Transitions,
    names_of,
    start_distribution,
    state_mask,
    state_series,
)
from markov_core.chain.units import parse_time
from markov_core.errors import MarkovError, listing, whole_number
from markov_core.linalg import powers, uniformisation
from markov_core.linalg.matrices import Numbers, full, indicator, is_exact
from markov_core.numerics import Bools

Step = Any
"""A whole number of steps or, for a chain of rates, a time."""
Event = dict[Step, Bools]
"""For some steps, the states that the chain may be in."""


class Conditional(NamedTuple):
    """P(event | condition), with the factors of the chain rule that give it."""

    value: Any
    joint: dict[Step, Any]
    """By step, the chance of what both ask of it, given what they ask of the earlier steps."""
    condition: dict[Step, Any]
    """The same for the condition alone."""


def checked_step(chain: Transitions, step: object) -> Step:
    if chain.is_continuous:
        return parse_time(step, unit=chain.unit)
    return whole_number(step, "The number of steps", most=transient.MAX_STEPS)


def _onward(chain: Transitions, shares: Numbers, gap: Step) -> Numbers:
    return (continuous if chain.is_continuous else transient).distribution_after(chain, shares, gap)


def _back(chain: Transitions, values: Numbers, gap: Step) -> Numbers:
    step_back = uniformisation.pulled_back if chain.is_continuous else powers.expectation_after
    return step_back(chain.entries(is_exact(values)), values, gap)


def event_of(chain: Transitions, steps: object, what: str) -> Event:
    """A caller's mapping from steps to a state or a list of states."""
    if steps is None:
        return {}
    if not isinstance(steps, Mapping):
        raise MarkovError(f'Give {what} as a dictionary from steps to states, such as {{3: "a"}}.')
    return {checked_step(chain, step): state_mask(chain, states) for step, states in steps.items()}


def intersection(one: Event, other: Event) -> Event:
    return one | other | {step: one[step] & other[step] for step in one.keys() & other.keys()}


def initial_law(
    chain: Transitions, start: object, condition: Event, earliest: Step, exact: bool
) -> tuple[Step, Numbers]:
    """A step at or before `earliest`, and the distribution there."""
    if start is not None:
        return 0, start_distribution(chain, start, exact)
    first = min([earliest, *condition])
    if first in condition and condition[first].sum() == 1:
        return first, indicator(condition[first], chain.entries(exact))
    classes.require_one_closed_class(chain, "the answer depends on where it starts. Give a start.")
    return first, stationary(chain, exact)


def forward(
    chain: Transitions, origin: tuple[Step, Numbers], event: Event
) -> tuple[dict[Step, Any], Numbers]:
    """Each step's chance given the earlier ones, up to the first 0, and the last distribution."""
    (now, shares), factors = origin, {}
    for step in sorted(event):
        shares = _onward(chain, shares, step - now)
        now, shares = step, shares * indicator(event[step], shares)
        factors[step] = shares.sum(keepdims=True).item()
        if not factors[step]:
            break
        shares = shares / factors[step]
    return factors, shares


def conditional(
    chain: Transitions, event: Event, condition: Event, start: object, exact: bool
) -> Conditional:
    origin = initial_law(chain, start, condition, min(event | condition, default=0), exact)
    below = _condition_factors(chain, origin, condition, exact)
    above, one = forward(chain, origin, intersection(event, condition))[0], full((), 1, origin[1])
    # Ratio by ratio, since the two products may each be too small for a float.
    value = math.prod((top / below.get(step, 1) for step, top in above.items()), start=one.item())
    return Conditional(min(value, one.item()), above, below)


def _condition_factors(
    chain: Transitions, origin: tuple[Step, Numbers], condition: Event, exact: bool
) -> dict[Step, Any]:
    """The condition's factors. It raises, naming the step at fault, if one is 0."""
    factors, _ = forward(chain, origin, condition)
    if all(factors.values()):
        return factors
    step, noun = max(factors), "time" if chain.is_continuous else "step"
    wanted = names_of(chain, condition[step])
    fault = f"be in {listing(wanted, joiner='or')}" if wanted else "meet it"
    tiny = not (exact or chain.is_continuous) and step * math.log10(chain.sparse.data.min()) < -300
    raise MarkovError(
        f"The condition has probability 0{', or less than 1e-300' * tiny}: the chain cannot "
        f"{fault} at {noun} {step:,}{', given what comes before' * (len(factors) > 1)}. "
        "Change the condition or the start."
    )


def smoothed(
    chain: Transitions, step: Step, condition: Event, start: object, exact: bool
) -> Numbers:
    """The law of a step given earlier and later ones: the forward pass times the backward pass."""
    origin, matrix = initial_law(chain, start, condition, step, exact), chain.entries(exact)
    if not condition:
        return _onward(chain, origin[1], step - origin[0])
    anywhere = {step: np.ones(len(chain), dtype=bool)}
    earlier = {at: states for at, states in condition.items() if at <= step}
    _condition_factors(chain, origin, condition, exact)
    _, shares = forward(chain, origin, anywhere | earlier)
    later = sorted(condition.keys() - earlier.keys(), reverse=True)
    likelihood = full(len(chain), 1, matrix)
    for at, before in zip(later, [*later[1:], step], strict=False):
        kept = likelihood * indicator(condition[at], matrix)
        likelihood = _back(chain, kept / kept.max(), at - before)
    weights = shares * likelihood
    return weights / weights.sum()


def distribution(
    chain: Transitions,
    start: object,
    steps: Step,
    *,
    given: Mapping[Step, object] | None = None,
    exact: bool = False,
) -> "pd.Series[Any]":
    """The chance of each state after exactly this many steps: α Pⁿ.

    A distant step is reached by repeated squaring, or by stopping once a large chain has settled.

    Args:
        start: the distribution α of step 0: a state, or one probability a state. None is as for
            `probability`.
        steps: n.
        given: what is known of earlier and later steps: for each, a state or a list of states.
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Weather").distribution("nice", 1, given={2: "rain"}).round(4).tolist()
    [0.6667, 0.0, 0.3333]
    """
    step, condition = checked_step(chain, steps), event_of(chain, given, "the condition")
    return state_series(chain, smoothed(chain, step, condition, start, exact), "probability")


def probability(
    chain: Transitions,
    event: Mapping[Step, object],
    given: Mapping[Step, object] | None = None,
    start: object = None,
    *,
    exact: bool = False,
) -> Any:
    """The probability that the chain is in given states at given steps.

    With Dₜ the diagonal matrix that keeps the states allowed at step t, an event at steps
    s < t < … has probability α Pˢ Dₛ Pᵗ⁻ˢ Dₜ … 1 (Norris, *Markov Chains*, section 1.1).

    Args:
        event: for each step, a state or a list of states.
        given: a condition in the same form, on earlier or later steps. It raises if the condition
            has probability 0.
        start: the distribution α of step 0. None is the steady state, unless the condition fixes
            the earliest step to one state, which makes the start irrelevant.
        exact: answer with a fraction.

    >>> from markov_core import MarkovChain
    >>> chain = MarkovChain([["1/2", "1/2"], ["1/4", "3/4"]], ["a", "b"])
    >>> chain.probability({2: "a", 3: "b"}, given={0: "a"}, exact=True)
    Fraction(3, 16)
    """
    asked, condition = event_of(chain, event, "the event"), event_of(chain, given, "the condition")
    return conditional(chain, asked, condition, start, exact).value
