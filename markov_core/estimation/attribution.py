"""Where journeys end, and how much each state contributes to conversions."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached, cached_property
from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.clusters import effective_trials
from markov_core.estimation.counting import plain_count
from markov_core.estimation.data.selection import extents, weights_of
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.intervals import wilson
from markov_core.estimation.parts import by_group
from markov_core.estimation.stops import EXIT
from markov_core.labels import label
from markov_core.numerics import Floats

_MOST_STATES_WITH_INTERVALS = 1_000
_MOST_ENDS = 12


@dataclass(frozen=True, eq=False)
class Attribution:
    conversion: str
    probability: Any
    """The chance that a sequence ends in `conversion`; None if the data hold no losses."""
    table: pd.DataFrame = field(repr=False)
    """By state: its removal effect, its share of the credit, and the conversions that makes."""
    _fit: Estimate = field(repr=False)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of `probability`, with the subject as the unit."""
        if self.probability is None:
            return None
        return float(self._limits[0][0]), float(self._limits[1][0])

    @property
    def intervals(self) -> pd.DataFrame:
        """Each removal effect with its 95% interval, with the subject as the unit."""
        low, high = self._limits
        return self.table[["removal effect"]].astype(float).assign(low=low[1:], high=high[1:])

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        return _limits(self._fit, self.conversion, self.table["removal effect"].to_numpy(float))


def chosen_conversion(fit: Estimate, conversion: object = None) -> str:
    """By default the goal or the first outcome, or else the rarest real end."""
    ends = [state for state in fit.absorbing if state != EXIT]
    if not ends or fit.data.pairs:
        raise MarkovError(
            "Attribution needs whole paths that end in an absorbing state. "
            "Choose a goal, or name the columns that count outcomes."
        )
    if conversion is not None:
        if label(conversion) not in fit.absorbing:
            raise MarkovError(
                f"No path ends for good in {quoted(conversion)}. "
                f"Choose from {listing(fit.absorbing, joiner='or')}, or make it the goal."
            )
        return label(conversion)
    outcomes = [outcome for outcome in fit.data.outcomes if outcome in ends]
    return outcomes[0] if outcomes else min(ends, key=fit.last_seen.to_dict().__getitem__)


def attribution(fit: Estimate, conversion: object = None, *, exact: bool = False) -> Attribution:
    """The chance of ending in `conversion`, and each state's credit for it.

    It rests on the first-order counts alone, with no pseudocount. `conversion` is by default the
    goal, or else the first outcome, or else the rarest absorbing state.

    A state's removal effect (Anderl, Becker, von Wangenheim and Schumann, 2016) is the share of
    conversions lost if every path that reaches it fails, and credit is shared in proportion. The
    result has `probability` (None if every path converts), its 95% `interval`, a `table` by state
    and its `intervals`.

    >>> from markov_core import fit
    >>> visits = [["ad", "mail", "buy"], ["mail", "buy", "ad"], ["ad"], ["mail"]]
    >>> credit = fit(visits, goal="buy").attribution(exact=True)
    >>> credit.probability, credit.table["removal effect"].to_dict()
    (Fraction(1, 2), {'ad': Fraction(1, 3), 'mail': Fraction(1, 1)})
    """
    fit.check_decided()
    return cached(removal_effects)(fit.plain, chosen_conversion(fit, conversion), exact)


def removal_effects(fit: Estimate, target: str, exact: bool) -> Attribution:
    """With N the expected visits and s the starts, i is reached with probability (sN)ᵢ / Nᵢᵢ."""
    chain = fit.chain
    starts = fit.first_seen.map(Fraction) if exact else fit.first_seen
    starts = starts / starts.sum()
    converts = chain.hitting_probabilities(target, exact=exact)
    probability = starts @ converts
    visits = chain.expected_visits(exact=exact)
    table, states = visits.to_numpy(), visits.index.rename("state")
    reached = starts[states].to_numpy() @ table / table.diagonal()
    effects = reached * converts[states].to_numpy() / (probability or 1)
    shares = effects / (effects.sum() or 1)
    credited = shares * (Fraction if exact else float)(fit.last_seen[target])
    columns = {"removal effect": effects, "share": shares, "conversions": credited}
    probability = probability if exact else float(probability)
    rate = probability if fit.last_seen.drop(target).any() else None
    return Attribution(target, rate, pd.DataFrame(columns, states), fit)


def _chance_of_ending(fit: Estimate, target: str) -> tuple[float, float, float]:
    """From where the sequences begin, with its 95% interval, for a first-order fit."""
    if target not in fit.absorbing:
        return 0.0, 0.0, float(wilson(0, fit.clusters.count)[1])
    chance = fit.first_seen @ fit.chain.hitting_probabilities(target) / fit.first_seen.sum()
    low, high = _limits(fit, target, np.empty(0))
    return float(chance), float(low[0]), float(high[0])


def conversion_by_group(fit: Estimate, by: Any, conversion: object = None) -> pd.DataFrame:
    """By group: its sequences, how many converted, and the chance with its 95% interval.

    `by` is as in `by_group`, and `conversion` as in `attribution`.
    """
    fit.check_decided()
    target, rows = chosen_conversion(fit, conversion), {}
    for name, part in by_group(fit.plain, by).items():
        seen = part.first_seen.sum(), part.last_seen.get(target, 0)
        rows[name] = *map(plain_count, seen), *_chance_of_ending(part, target)
    columns = ["sequences", "converted", "probability", "low", "high"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="group"), columns)


@cached
def endings(fit: Estimate) -> pd.DataFrame:
    """The chance of ending in each state, from where the sequences begin.

    Whole journeys, fitted at first order with no pseudocount, get 95% intervals too.

    >>> from markov_core import fit
    >>> visits = [["ad", "buy"], ["ad", "buy"], ["ad"], ["mail"], ["mail", "ad"]]
    >>> fit(visits, stops="exit").endings()["probability"].round(3).to_dict()
    {'buy': 0.4, '(exit)': 0.6}
    """
    fit.check_decided()
    shares = pd.Series(fit.chain.limit(fit.start).to_numpy() @ fit.newest, fit.next_states)
    table = shares[shares > 0].rename_axis("state").to_frame("probability")
    counted = fit.order == 1 and not fit.pseudocount and fit.clustered
    small = len(fit.states) <= _MOST_STATES_WITH_INTERVALS and len(table) <= _MOST_ENDS
    if counted and small and len(table) > 1 and set(table.index) <= set(fit.absorbing):
        table[["low", "high"]] = [_chance_of_ending(fit, end)[1:] for end in table.index]
    return table


def _limits(fit: Estimate, target: str, effects: Floats) -> tuple[Floats, Floats]:
    """The intervals of the chance of conversion, θ, and then of each removal effect.

    Both are by the delta method, from the chance of converting from each state and the expected
    visits to it. Removing a state changes those by one row and column of N.
    """
    chain, counts, clusters, data = fit.chain, fit.counted, fit.clusters, fit.data
    frame = chain.expected_visits()
    transient, inverse = np.array(chain.positions_of(frame.index), np.intp), frame.to_numpy()
    total, converts = fit.first_seen.sum(), chain.hitting_probabilities(target).to_numpy()
    starts, visits = fit.first_seen.to_numpy() / total, np.zeros(len(chain))
    visits[transient] = starts[transient] @ inverse
    kept, firsts, lasts = extents(data)
    subjects, openings = clusters.of_sequence[kept], counts.last.searchsorted(data.codes[firsts])

    def pull(hits: Floats, stays: Floats) -> Floats:
        moved = clusters.pulls(stays, hits)
        np.add.at(moved, subjects, (hits[openings] - starts @ hits) / total)
        return moved

    chance, on_chance = starts @ converts, pull(converts[:, None], visits[:, None])

    def on_effects(block: slice) -> Floats:
        removed, returns = transient[block], inverse.diagonal()[block]
        hits, stays = (np.repeat(part[:, None], len(removed), 1) for part in (converts, visits))
        hits[transient] -= inverse[:, block] * converts[removed] / returns
        stays[transient] -= inverse[block].T * visits[removed] / returns
        return ((1 - effects[block]) * on_chance - pull(hits, stays)) / (chance or 1)

    size, wins = len(clusters.weights), converts[counts.last.searchsorted(data.codes[lasts])]
    journeys = np.bincount(subjects, minlength=size) / total
    won = np.bincount(subjects, wins, size) / (weights_of(data)[kept] @ wins or 1)

    def limits(shares: Floats, influence: Any, evidence: Floats, most: Any) -> Floats:
        variance = clusters.variances(influence, len(shares), evidence)
        count = clusters.effective_count(evidence) if evidence.any() else 0
        trials = effective_trials(shares * (1 - shares), variance, count, most)
        return np.array(wilson(shares, trials))

    of_chance = limits(np.array([chance]), lambda _: on_chance, journeys, total)
    # The chain joins parts of different paths, so an effect rests on more than the conversions.
    most = np.where(effects < 1 - 1e-9, total, chance * total)
    low, high = np.hstack([of_chance, limits(effects.clip(0, 1), on_effects, won, most)])
    return low, high
