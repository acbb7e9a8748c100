"""How much each state contributes to conversions, by what is lost without it."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.estimate import Estimate
from markov_core.labels import label


@dataclass(frozen=True, eq=False)
class Attribution:
    conversion: str
    probability: Any
    """The chance that a sequence ends in `conversion`."""
    table: pd.DataFrame = field(repr=False)
    """By state: its removal effect, its share of the credit, and the conversions that makes."""


def likeliest_conversion(fit: Estimate) -> str:
    """The first outcome, or else the rarest real end."""
    if not fit.absorbing or fit.data.pairs:
        raise MarkovError(
            "Attribution needs whole paths that end in an absorbing state. "
            "Name the columns that count outcomes, or mark a state with no exit as absorbing."
        )
    outcomes = [outcome for outcome in fit.data.outcomes if outcome in fit.absorbing]
    return outcomes[0] if outcomes else min(fit.absorbing, key=_arrivals(fit).__getitem__)


def attribution(fit: Estimate, conversion: object, exact: bool) -> Attribution:
    """For a first-order fit. Without a state, every path that would have reached it is lost.

    So its removal effect is the share of conversions that pass through it. With N the expected
    visits and s the starts, state i is reached with probability (sN)ᵢ / Nᵢᵢ: one inverse serves
    for all states, and nothing is simulated.
    """
    chain, usual = fit.chain, likeliest_conversion(fit)
    target = usual if conversion is None else label(conversion)
    if target not in fit.absorbing:
        raise MarkovError(
            f"No path ends for good in {quoted(target)}. "
            f"Choose from {listing(fit.absorbing, joiner='or')}."
        )
    starts = _starts(fit, exact)
    converts = chain.hitting_probabilities(target, exact=exact)
    probability = starts @ converts
    visits = chain.expected_visits(exact=exact)
    table, states = visits.to_numpy(), visits.index.rename("state")
    reached = starts[states].to_numpy() @ table / table.diagonal()
    effects = reached * converts[states].to_numpy() / (probability or 1)
    shares = effects / (effects.sum() or 1)
    credited = shares * (int if exact else float)(_arrivals(fit)[target])
    columns = {"removal effect": effects, "share": shares, "conversions": credited}
    return Attribution(target, probability, pd.DataFrame(columns, states))


def _arrivals(fit: Estimate) -> dict[str, float]:
    steps = fit.first_order.steps
    return dict(zip(fit.next_states, steps.sum(axis=0) - steps.diagonal(), strict=True))


def _starts(fit: Estimate, exact: bool) -> "pd.Series[Any]":
    """The share of sequences that are first seen in each state."""
    data = fit.data
    observed = np.append(np.flatnonzero(data.codes >= 0), len(data.codes))
    firsts = observed[np.searchsorted(observed, data.offsets[:-1])]
    kept = firsts < data.offsets[1:]
    weights = None if data.weights is None else data.weights[kept]
    counts = np.bincount(data.codes[firsts[kept]], weights, len(data.states))[fit.first_order.last]
    if exact:
        counts = np.array([Fraction(count) for count in counts.tolist()])
    return pd.Series(counts / counts.sum(), fit.chain.index)
