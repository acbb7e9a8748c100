"""`fit` and its result: each method is a line that calls the module which owns the question."""

from dataclasses import replace
from typing import Any

import pandas as pd

from markov_core.caching import cached, cached_property
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation import long_run, tables
from markov_core.estimation.attribution import (
    Attribution,
    attribution,
    chosen_conversion,
    conversion_by_group,
    endings,
)
from markov_core.estimation.checks import homogeneity, sojourn
from markov_core.estimation.checks.goodness_of_fit import against_chain
from markov_core.estimation.checks.order import Orders, compare_orders, independence
from markov_core.estimation.checks.subjects import unlike_subjects
from markov_core.estimation.checks.verdicts import UNLIKE_SUBJECTS, Check
from markov_core.estimation.counting import windows
from markov_core.estimation.data import selection
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.endings import absorbing_states, present
from markov_core.estimation.estimate import Estimate, whole
from markov_core.estimation.notes import notes
from markov_core.estimation.stops import check_stops, cut_at, with_exits
from markov_core.estimation.summaries.funnel import funnel
from markov_core.estimation.summaries.paths import commonest_paths
from markov_core.estimation.summaries.shares import SharesOverTime, shares_over_time
from markov_core.labels import label, labels, natural_key, position


class Fit(Estimate):
    """A chain fitted to sequences, with its uncertainty and the checks of the model."""

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What to know about the steps, the marked rows and the intervals, as plain sentences."""
        return tuple(notes(self))

    def counts(self, most: int | None = None) -> pd.DataFrame:
        """How often each state came next, by row; or only the `most` busiest rows and columns."""
        return tables.as_matrix(self, whole(self.next_counts), most)

    def probabilities(self, most: int | None = None) -> pd.DataFrame:
        """The chance of each next state, laid out like `counts`."""
        return tables.as_matrix(self, self.next_probabilities, most)

    def transitions(self, most: int | None = None, source: object = None) -> pd.DataFrame:
        """Each transition's count, probability and 95% interval; or the commonest, or one row's.

        `most` keeps that many of the commonest, and `source` those out of one state or context.
        """
        return tables.transitions(self, most, source)

    def stationary_intervals(self, by_context: bool = False) -> pd.DataFrame:
        """The long-run share of each of the data's states, or of each context, with 95% limits.

        By the delta method, each row's variance is carried through the fundamental matrix, and the
        result becomes an effective sample size for Wilson's interval. Nothing is simulated. The
        chain needs one closed class, and the limits are approximate where rows are thin.
        `by_context=True` gives a row for each context.
        """
        if self.absorbing:
            self.check_decided()
        return long_run.stationary_intervals(self, by_context)

    def limit(self) -> "pd.Series[float]":
        """The long-run share of each of the data's states, from `usual_start`.

        Above order 1 it is from `start`, since a context has already taken some steps.
        It raises `Undecided` if that depends on what it means when a sequence stops.
        """
        self.check_decided()
        start = self.usual_start if self.order == 1 else self.start
        return pd.Series(self.chain.limit(start).to_numpy() @ self.newest, self.next_states)

    @cached
    def endings(self) -> pd.DataFrame:
        """The chance of ending in each state, from where the sequences begin.

        Whole journeys, fitted at first order with no pseudocount, get 95% intervals too.

        >>> visits = [["ad", "buy"], ["ad", "buy"], ["ad"], ["mail"], ["mail", "ad"]]
        >>> fit(visits, stops="exit").endings()["probability"].round(3).to_dict()
        {'buy': 0.4, '(exit)': 0.6}
        """
        self.check_decided()
        return endings(self)

    def forecast(self, steps: int, start: object = None) -> pd.DataFrame:
        """The expected share of each state at each step ahead, with a 95% band, at first order.

        `start` is a state or a distribution. By default it is where the sequences were last seen.

        >>> fit("aababbab").forecast(2).loc[1, "share"].round(3).to_dict()
        {'a': 0.667, 'b': 0.333}
        """
        self.check_decided()
        first = self if self.order == 1 else self.refit(self.data, 1)
        shares = first.chain.start_vector(self.latest_shares if start is None else start)
        return long_run.forecast(first, steps, shares)

    def attribution(self, conversion: object = None, *, exact: bool = False) -> Attribution:
        """The chance of ending in `conversion`, and each state's credit for it.

        It rests on the first-order counts alone, with no pseudocount. `conversion` is by default
        the goal, or else the first outcome, or else the rarest absorbing state.

        A state's removal effect is the share of conversions lost if every path that reaches it
        fails, and credit is shared in proportion. The result has `probability` (None if every path
        converts), its 95% `interval`, a `table` by state and its `intervals`.

        >>> visits = [["ad", "mail", "buy"], ["mail", "buy", "ad"], ["ad"], ["mail"]]
        >>> credit = fit(visits, goal="buy").attribution(exact=True)
        >>> credit.probability, credit.table["removal effect"].to_dict()
        (Fraction(1, 2), {'ad': Fraction(1, 3), 'mail': Fraction(1, 1)})
        """
        self.check_decided()
        return self._attribution(chosen_conversion(self, conversion), exact)

    @cached
    def _attribution(self, conversion: str, exact: bool) -> Attribution:
        return attribution(self.plain, conversion, exact)

    def funnel(self, stages: object = None, conversion: object = None) -> pd.DataFrame:
        """How many sequences reach each stage on the way to `conversion`, or a later one.

        >>> visits = [["ad", "cart", "buy"], ["ad", "cart"], ["ad"], ["ad"]]
        >>> fit(visits, goal="buy").funnel()["sequences"].tolist()
        [4, 4, 2, 1]
        """
        self.check_decided()
        return funnel(self, chosen_conversion(self, conversion), stages)

    def conversion_by_group(self, by: Any, conversion: object = None) -> pd.DataFrame:
        """By group: its sequences, how many converted, and the chance with its 95% interval.

        `by` is as in `by_group`, and `conversion` as in `attribution`.
        """
        self.check_decided()
        return conversion_by_group(self.plain.by_group(by), chosen_conversion(self, conversion))

    @cached
    def shares_over_time(self) -> SharesOverTime:
        """The `observed` share of each state by date or step, and that `expected` at order 1."""
        return shares_over_time(self if self.order == 1 else self.refit(self.data, 1))

    def commonest_paths(self, most: int = 10, repeats: bool = True) -> pd.DataFrame:
        """The commonest whole sequences. Without `repeats`, a stay counts once however long.

        >>> fit([list("aab"), list("ab"), list("ba")]).commonest_paths(1, False).index[0]
        'a → b'
        """
        return commonest_paths(self.data, most, repeats)

    def _repr_html_(self) -> str:
        from markov_core.plots.notebook import MOST_SHOWN_STATES, summary_html

        tables = {
            "Probabilities, from row to column": self.probabilities(MOST_SHOWN_STATES),
            "Counts": self.counts(MOST_SHOWN_STATES),
        }
        return summary_html(repr(self).strip("<>"), tables, self.chain)

    @cached_property
    def plain(self) -> "Fit":
        """The same fit at first order, with no pseudocount."""
        return self.refit(self.data, 1, 0) if self.order > 1 or self.pseudocount else self

    def by_group(self, by: Any) -> "dict[str, Fit]":
        """A fit for each group that takes a step. `by` is an attribute, or a value a sequence.

        >>> groups = fit([list("aab"), list("abb"), list("bba")]).by_group(["x", "x", "y"])
        >>> groups["x"].total, groups["y"].total
        (4, 2)
        """
        values = selection.group_values(self.data, by)
        if len(values.categories) > homogeneity.MAX_GROUPS:
            raise MarkovError(
                f"That makes {counted(len(values.categories), 'group')}, "
                f"and the limit is {homogeneity.MAX_GROUPS:,}."
            )
        codes = {name: code for code, name in enumerate(labels(values.categories))}
        names = codes if values.ordered else sorted(codes, key=natural_key)
        parts = {name: selection.only(self.data, values.codes == codes[name]) for name in names}
        return {name: self.refit(part) for name, part in parts.items() if self._has_step(part)}

    def of_group(self, by: Any, group: object) -> "Fit":
        """One of `by_group`, without fitting the others."""
        values = selection.group_values(self.data, by)
        codes = {name: code for code, name in enumerate(labels(values.categories))}
        part = selection.only(self.data, values.codes == position(group, codes, "group"))
        if not self._has_step(part):
            raise MarkovError(f"The group {quoted(group)} takes no step. Choose another.")
        return self.refit(part)

    def _has_step(self, data: Sequences) -> bool:
        return len(windows(data, self.order + 1).counts) > 0

    def between(self, start: object = None, end: object = None) -> "Fit":
        """A fit to the observations from `start` to `end`, both included.

        They are dates such as "2024-03", or numbers; without times, places in the sequence from 0.

        >>> fit("aaaaabab").between(4).total
        3
        """
        part = self.refit(selection.between(self.data, start, end))
        part.stops = part.stops or (None if self.question else "unseen")
        return part

    def difference(self, other: "Fit") -> pd.DataFrame:
        """Each transition's share of the counts here and in `other`, and the difference.

        Its 95% interval takes the two fits as independent.
        """
        return tables.differences(self.transitions(), other.transitions())

    @cached
    def check_independence(self) -> Check:
        """Does the next state depend on the present one at all?

        Like the other checks, it gives a `verdict`, the `table` behind its figure, and a `test`
        with `statistic`, `df`, `p`, `rejects` (at 5%), `thin` and `adjusted`. The statistic is the
        likelihood ratio G = 2 Σ n ln(n / expected) of Anderson and Goodman (1957). A row or column
        that the counts never show costs no degree of freedom.

        With every expected count at 5 or more, p comes from the chi-square distribution, unless
        there are so many tables that its small bias adds up. Otherwise the test is `adjusted`: p
        comes from a gamma distribution with G's exact mean, given the margins, and its approximate
        variance. A `thin` test could have missed a great deal, and its verdict says so.
        """
        return independence(self)

    def check_order(self, max_order: int | None = None) -> Orders:
        """Which order do BIC, AIC and likelihood-ratio tests choose, on the same observations?

        The result has `by_bic`, `by_aic`, `by_tests` and a `table` of scores. Each order from 0 to
        `max_order` is tested against the one below, and predicts only the states that have the
        highest order's history behind them. By default the highest is 3, or one above the fit's,
        lowered until a quarter of the transitions remain. An order's parameters are those of the
        order below plus the degrees of freedom between them, which is the usual nᵏ(n − 1) when
        everything has been seen.
        """
        orders = compare_orders(self.counted, max_order)
        longer = max(orders.by_aic, orders.by_bic, orders.by_tests) > 1
        return replace(orders, unlike_subjects=longer and self._subjects_differ())

    @cached
    def check_time(self) -> Check:
        """Do the early and the late steps follow one chain?

        It is the test of `check_groups`, with the steps split at the median time, or else the
        median place in the sequence. With fewer than ten subjects, each state's steps are split at
        their own median.
        """
        return homogeneity.early_against_late(self)

    def check_groups(self, by: Any, among: object = None) -> Check:
        """Do groups of sequences follow one chain? `by` is an attribute, or a value a sequence.

        `among` picks some of the groups. This is Anderson and Goodman's (1957) test of homogeneity
        at the order of the fit, with the subject as the unit if the fit is `clustered`.
        """
        return homogeneity.between_groups(self, by, among)

    @cached
    def check_subjects(self) -> Check:
        """Do the subjects share one chain?

        This is the score test against rows that vary between subjects as a Dirichlet distribution
        does (Potthoff and Whittinghill, 1966).
        """
        return unlike_subjects(self.clusters)

    def _subjects_differ(self) -> bool:
        return len(self.data) > 1 and self.check_subjects().test.rejects

    def check_spells(self, state: object = None) -> Check:
        """Do spells last as long as the chain predicts? The table is for `state`.

        In a chain, the chance of leaving a state does not depend on how long it has lasted. Spells
        that a gap or an end cuts short count for as long as they were seen, as in Kaplan and
        Meier's (1958) estimate.
        """
        check = sojourn.spell_lengths(self.data, self.order, state)
        if check.test.rejects and self._subjects_differ():
            return replace(check, verdict=f"{check.verdict}; {UNLIKE_SUBJECTS}")
        return check

    def check_against(self, chain: Transitions) -> Check:
        """Could the data have come from this chain, over the same states or contexts?

        The chain must not have been fitted to these data. A step that it rules out gives p = 0.
        """
        over_contexts = self.states[0] in chain.positions
        return against_chain(self.counted if over_contexts else self.first_order, chain)


def fit(
    data: Any,
    order: int = 1,
    pseudocount: object = 0,
    absorbing: object = None,
    *,
    stops: str | None = None,
    goal: object = None,
    clustered: bool = True,
) -> Fit:
    """Fit a chain by maximum likelihood: each row is its counts, divided by their total.

    `data` is `Sequences`, one sequence of labels, several, or a string of letters. The next state
    depends on the last `order`. `pseudocount` is added to each possible transition. `absorbing`
    lists the states with no exit that are real ends; by default the data decide.

    `stops` says what it means when a sequence stops outside an absorbing state. With "exit" it
    ended, and steps to the state "(exit)"; with "unseen", watching stopped. `goal` cuts each
    sequence at its first visit to that state, and the others exit unless `stops` is "unseen".

    With several subjects, intervals and tests allow for their differing. `clustered=False` takes
    every step as independent instead. The estimates are Anderson and Goodman's (1957).

    A pseudocount leaves absorbing rows alone, and above order 1 leads only to contexts that were
    seen. Counts, intervals of transitions, checks and attribution ignore it. Contexts are named
    like `a > b`, and a state whose own name holds `>` appears in quotes there. `Fit.absorbing` and
    `Fit.ran_out` give the rules for states with no exit.

    >>> result = fit("aaaababab")
    >>> result.states, result.total, result.count("a", "b")
    (('a', 'b'), 8, 3)
    """
    sequences = given = as_sequences(data)
    target = None if goal is None else label(goal)
    check_stops(given, stops, target)
    if target is not None or stops == "exit":
        if absorbing is not None:
            absorbing = [state for state in labels(absorbing) if state != target]
        stops, ends = stops or "exit", absorbing_states(given, absorbing)
        if target is not None:
            sequences, ends = cut_at(given, target), [*ends, target]
        if stops == "exit":
            sequences = with_exits(sequences, ends)
        absorbing = present(sequences, ends)
    result = Fit(
        sequences, order, pseudocount, absorbing, stops=stops, goal=target, clustered=clustered
    )
    result.given = given
    return result
