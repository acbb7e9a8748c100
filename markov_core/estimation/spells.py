"""Does the chance of leaving a state depend on how long it has lasted? In a chain it does not."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.estimation.gtest import GTest, homogeneity
from markov_core.estimation.sequences import Sequences
from markov_core.estimation.verdicts import Check, verdict
from markov_core.labels import position
from markov_core.numerics import Floats, Ints

_MOST_BANDS = 6
_EVENTS_PER_BAND = 15


class LifeTable(NamedTuple):
    """A row for each state and each age up to its longest spell.

    A spell that a gap or an end cuts short counts for as long as it was seen to go on.
    """

    states: Ints
    ages: Ints
    stays: Floats
    exits: Floats


def life_table(data: Sequences) -> LifeTable:
    codes = data.codes
    opens = np.zeros(len(codes) + 1, bool)
    opens[data.offsets] = True
    edges = np.flatnonzero(opens | np.concatenate([[True], codes[1:] != codes[:-1], [True]]))
    starts, ends = edges[:-1], edges[1:]
    observed = codes[starts] >= 0
    left = (~opens[ends] & np.append(observed[1:], False))[observed]
    starts, lengths = starts[observed], (ends - starts)[observed]
    states, weights = codes[starts].astype(np.intp), np.ones(len(starts))
    if data.weights is not None:
        weights = data.weights[np.searchsorted(data.offsets, starts, side="right") - 1]
    longest = np.zeros(len(data.states), np.intp)
    np.maximum.at(longest, states, lengths)
    bounds = np.concatenate([[0], np.cumsum(longest)])
    rows, owners = bounds[states] + lengths - 1, np.repeat(np.arange(len(longest)), longest)
    over = np.cumsum(np.bincount(rows, weights, bounds[-1]))
    return LifeTable(
        states=owners,
        ages=np.arange(bounds[-1]) - bounds[owners] + 1,
        stays=over[bounds[owners + 1] - 1] - over,
        exits=np.bincount(rows, weights * left, bounds[-1]).astype(float),
    )


def spell_lengths(data: Sequences, order: int, state: object = None) -> Check:
    """Test all states together; tabulate `state`, or else the one with most to show."""
    life = life_table(data)
    test = _constant_hazard(life, order)
    if state is None:
        events = np.minimum(
            np.bincount(life.states, life.stays), np.bincount(life.states, life.exits)
        )
        code = int(events.argmax())
    else:
        code = position(state, {name: at for at, name in enumerate(data.states)})
    found = "The chance of leaving a state depends on how long it has lasted"
    sought = "a misfit in the lengths of spells"
    said = verdict(test, found, sought, "too few spells last beyond the chain's own memory")
    return Check(test, said, _lengths(life, code, order).assign(state=data.states[code]))


def _constant_hazard(life: LifeTable, order: int) -> GTest:
    """Compare bands of ages with about equal numbers at risk. Order k fits the ages below k."""
    kept = (life.ages >= order) & (life.stays + life.exits > 0)
    states, stays, exits = life.states[kept], life.stays[kept], life.exits[kept]
    at_risk = stays + exits
    totals = np.bincount(states, at_risk)
    younger = np.cumsum(at_risk) - at_risk - (np.cumsum(totals) - totals)[states]
    events = np.minimum(np.bincount(states, stays), np.bincount(states, exits))
    bands = np.clip(events // _EVENTS_PER_BAND, 2, _MOST_BANDS)[states]
    band = ((younger + at_risk / 2) / totals[states] * bands).astype(np.intp)
    counts = np.concatenate([stays, exits])
    leaving, at = np.divmod(np.flatnonzero(counts), max(len(states), 1))
    return homogeneity(states[at], band[at], leaving, counts[counts > 0])


def _lengths(life: LifeTable, code: int, order: int) -> pd.DataFrame:
    """The share of spells with each length: Kaplan and Meier's estimate, and the chain's."""
    rows = (life.states == code) & (life.stays + life.exits > 0)
    exits, at_risk = life.exits[rows], (life.stays + life.exits)[rows]
    observed = exits / at_risk
    predicted, beyond = observed.copy(), slice(order - 1, None)
    if len(exits[beyond]):
        predicted[beyond] = exits[beyond].sum() / at_risk[beyond].sum()

    def shares(hazards: Floats) -> Floats:
        lasting: Floats = np.cumprod(np.concatenate([[1], 1 - hazards]))
        return hazards * lasting[:-1]

    columns = {"spells": exits, "observed": shares(observed), "predicted": shares(predicted)}
    return pd.DataFrame(columns, pd.Index(life.ages[rows], name="length"))
