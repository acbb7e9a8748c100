"""`fit` and its result: each method is a line that calls the module which owns the question."""

from typing import Any

import pandas as pd

from markov_core.chain.transitions import Transitions
from markov_core.estimation import tables
from markov_core.estimation.attribution import Attribution, attribution
from markov_core.estimation.checks import homogeneity, order, sojourn
from markov_core.estimation.checks.verdicts import Check
from markov_core.estimation.coercion import as_sequences
from markov_core.estimation.estimate import Estimate, whole


class Fit(Estimate):
    """A chain fitted to sequences, with its uncertainty and the checks of the model."""

    def counts(self, most: int | None = None) -> pd.DataFrame:
        """How often each state came next, by row; or only the `most` busiest rows and columns."""
        return tables.as_matrix(self, whole(self.next_counts), most)

    def probabilities(self, most: int | None = None) -> pd.DataFrame:
        """The chance of each next state, laid out like `counts`."""
        return tables.as_matrix(self, self.next_probabilities, most)

    def transitions(self, most: int | None = None, source: object = None) -> pd.DataFrame:
        """Each transition's count, probability and 95% interval; or the commonest, or one row's."""
        return tables.transitions(self, most, source)

    def stationary_intervals(self, by_context: bool = False) -> pd.DataFrame:
        """The long-run share of each of the data's states, or of each context, with 95% limits."""
        return tables.stationary_intervals(self, by_context)

    def limit(self) -> "pd.Series[float]":
        """The long-run share of each of the data's states, from `usual_start`."""
        return pd.Series(
            self.chain.limit(self.usual_start).to_numpy() @ self.newest, self.next_states
        )

    def check_independence(self) -> Check:
        """Does the next state depend on the present one at all?"""
        return order.independence(self.first_order)

    def check_order(self, max_order: int | None = None) -> order.Orders:
        """Which order do BIC, AIC and likelihood-ratio tests choose, on the same observations?"""
        return order.compare_orders(self.counted, max_order)

    def check_time(self) -> Check:
        """Do the early and the late steps follow one chain?"""
        return homogeneity.early_against_late(self.counted)

    def check_groups(self, by: Any, among: object = None) -> Check:
        """Do groups of sequences follow one chain? `by` is an attribute, or a value a sequence."""
        return homogeneity.between_groups(self.counted, by, among)

    def check_spells(self, state: object = None) -> Check:
        """Do spells last as long as the chain predicts? The table is for `state`."""
        return sojourn.spell_lengths(self.data, self.order, state)

    def check_against(self, chain: Transitions) -> Check:
        """Could the data have come from this chain, over the same states or contexts?"""
        over_contexts = self.states[0] in chain.positions
        return homogeneity.against_chain(self.counted if over_contexts else self.first_order, chain)

    def attribution(self, conversion: object = None, *, exact: bool = False) -> Attribution:
        """The chance of ending in `conversion`, and each state's credit for it, at first order."""
        first = self if self.order == 1 else Fit(self.data, 1, self.pseudocount, self.absorbing)
        return attribution(first, conversion, exact)


def fit(data: Any, order: int = 1, pseudocount: object = 0, absorbing: object = None) -> Fit:
    """Fit a chain to `Sequences`, one sequence of labels, several, or a string of letters.

    `absorbing` lists the states with no exit that are real ends; by default the data decide.

    >>> result = fit("aaaababab")
    >>> result.states, result.total, result.count("a", "b")
    (('a', 'b'), 8, 3)
    """
    return Fit(as_sequences(data), order, pseudocount, absorbing)
