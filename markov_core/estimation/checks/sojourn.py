"""Does the chance of leaving a state depend on how long it has lasted? In a chain it does not."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.estimation.checks.g_test import homogeneity
from markov_core.estimation.checks.subjects import subjects_differ
from markov_core.estimation.checks.verdicts import UNLIKE_SUBJECTS, Check, HypothesisTest, verdict
from markov_core.estimation.data.selection import owners, weights_of
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.estimation.estimate import Estimate
from markov_core.labels import position
from markov_core.numerics import Floats, Ints

_MOST_BANDS = 6
_EVENTS_PER_BAND = 15


class LifeTable(NamedTuple):
    """A row for each state and each age up to its longest spell."""

    states: Ints
    ages: Ints
    stays: Floats
    exits: Floats

    @property
    def events(self) -> Floats:
        """By state, its stays or its exits, whichever are fewer."""
        stays, exits = (np.bincount(self.states, steps) for steps in (self.stays, self.exits))
        return np.minimum(stays, exits).astype(float)


def life_table(data: Sequences) -> LifeTable:
    codes, owner = data.codes, owners(data)
    firsts = np.flatnonzero(np.append(True, (codes[1:] != codes[:-1]) | (owner[1:] != owner[:-1])))
    states, lengths, owner = codes[firsts], np.diff(firsts, append=len(codes)), owner[firsts]
    seen_to_end = np.append((states[1:] != GAP) & (owner[1:] == owner[:-1]), False)
    spells, weights = states != GAP, weights_of(data)[owner]
    longest = np.zeros(len(data.states), np.intp)
    np.maximum.at(longest, states[spells], lengths[spells])
    starts, row_states = longest.cumsum() - longest, np.repeat(np.arange(len(longest)), longest)
    rows = starts[states[spells]] + lengths[spells] - 1
    ended, exits = (np.bincount(rows, w[spells]) for w in (weights, weights * seen_to_end))
    # A spell stays at each age below its length.
    by_age = ended.cumsum()
    stays = by_age[(starts + longest - 1)[row_states]] - by_age
    ages = np.arange(len(row_states)) - starts[row_states] + 1
    return LifeTable(row_states, ages, stays.astype(float), exits.astype(float))


def check_spells(fit: Estimate, state: object = None) -> Check:
    """Do spells last as long as the chain predicts? The table is for `state`.

    In a chain, the chance of leaving a state does not depend on how long it has lasted. Spells
    that a gap or an end cuts short count for as long as they were seen, as in Kaplan and
    Meier's (1958) estimate.
    """
    data, order, life = fit.data, fit.order, life_table(fit.data)
    test = _constant_hazard(life, order)
    code = int(life.events.argmax()) if state is None else position(state, data.positions)
    found = "The chance of leaving a state depends on how long it has lasted"
    found += f"; {UNLIKE_SUBJECTS}" * (test.rejects and subjects_differ(fit))
    sought = "a misfit in the lengths of spells"
    said = verdict(test, found, sought, "too few spells last beyond the chain's own memory")
    return Check(test, said, _lengths(life, code, order).assign(state=data.states[code]))


def _constant_hazard(life: LifeTable, order: int) -> HypothesisTest:
    """Compare bands of ages with about equal numbers at risk. Order k fits the ages below k."""
    kept = (life.ages >= order) & (life.stays + life.exits > 0)
    life = LifeTable._make(column[kept] for column in life)
    states, _, stays, exits = life
    at_risk = stays + exits
    totals = np.bincount(states, at_risk)
    younger = np.cumsum(at_risk) - at_risk - (np.cumsum(totals) - totals)[states]
    bands = np.clip(life.events // _EVENTS_PER_BAND, 2, _MOST_BANDS)[states]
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
