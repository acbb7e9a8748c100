"""What a fit is: the counts, the chain made from them, and how each row came about."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.caching import cached, cached_property
from markov_core.chain.analysis.classes import components
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, Undecided, counted, whole_number
from markov_core.estimation.clusters import Clusters
from markov_core.estimation.counting import (
    MAX_ORDER,
    THIN_ROW,
    Counts,
    plain_count,
)
from markov_core.estimation.data.selection import extents, weights_of
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.endings import endings_of, present
from markov_core.estimation.smoothing import full_rows
from markov_core.estimation.starts import start_shares
from markov_core.estimation.stops import stops_question
from markov_core.numerics import Bools, Floats, Ints
from markov_core.probabilities import parse_probability

MAX_PSEUDOCOUNT = 10**9


class Estimate:
    """A fit without its questions. The functions that become methods of `Fit` take one."""

    chain: MarkovChain
    states: tuple[str, ...]
    """The chain's states: above order 1, the contexts seen, named like "a > b"."""
    total: float
    """The number of transitions counted."""

    stops: str | None
    """What it means when a sequence stops: "exit", "unseen", or None if that was not said."""
    goal: str | None
    given: Sequences
    """The sequences before any was cut at the goal or given an exit. `data` has them after."""

    def __init__(
        self,
        data: Sequences,
        order: int = 1,
        pseudocount: object = 0,
        absorbing: object = None,
        *,
        stops: str | None = None,
        goal: str | None = None,
        clustered: bool = True,
    ) -> None:
        """`data` are already cut at the goal and have their exits; `fit` sees to that."""
        self.data, self.order = data, whole_number(order, "The order", 1, MAX_ORDER)
        self.stops, self.goal, self._by_subject, self.given = stops, goal, clustered, data
        self.pseudocount = parse_probability(pseudocount, "The pseudocount")
        if self.pseudocount > MAX_PSEUDOCOUNT:
            raise MarkovError(f"The pseudocount is above {MAX_PSEUDOCOUNT:,}. Try 0.5 or 1.")
        self.counted = self.first_order = Counts(data, 1)
        self._endings = endings_of(self.first_order, absorbing)
        if self.order > 1:
            self.counted = Counts(data, self.order, self._endings.absorbing.nonzero()[0].tolist())
        weights, self._orders = full_rows(self.counted, self._endings, self.pseudocount)
        self.chain = MarkovChain.from_counts(weights, self.counted.names)
        if step := data.step:
            self.chain = self.chain.with_unit(step if step.isalpha() else f"step of {step}")
        self.states, self.total = self.chain.states, plain_count(self.counted.totals.sum())

    def __repr__(self) -> str:
        sizes = f"{counted(len(self.states), 'state')} from {counted(self.total, 'transition')}"
        return f"<{type(self).__name__} of order {self.order}: {sizes}>"

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(self.counted)

    @cached_property
    def clustered(self) -> bool:
        """Whether intervals and tests take the subject as their unit, and not the step.

        The variances are then sandwich estimates with Bell and McCaffrey's (2002) correction for
        few subjects, and groups and periods are compared by Rao and Scott's (1981) second-order
        test. The tests of order, spells, independence and a given chain always count steps.
        """
        several = len(self.data) > 1 and not self.data.pairs
        return self._by_subject and several and bool(np.count_nonzero(self.clusters.sizes) > 1)

    def refit(self, data: Sequences, order: int | None = None, pseudocount: object = None) -> Self:
        """A fit to some of these data, with the same ends and, by default, the same choices."""
        return type(self)(
            data,
            order or self.order,
            self.pseudocount if pseudocount is None else pseudocount,
            present(data, self.absorbing),
            stops=self.stops,
            goal=self.goal,
            clustered=self._by_subject,
        )

    @property
    def plain(self) -> Self:
        """The same fit at first order, with no pseudocount."""
        return self._refit_at_order_1(0) if self.order > 1 or self.pseudocount else self

    @property
    def at_order_1(self) -> Self:
        """The same fit at first order."""
        return self._refit_at_order_1(self.pseudocount) if self.order > 1 else self

    @cached
    def _refit_at_order_1(self, pseudocount: object) -> Self:
        return self.refit(self.data, 1, pseudocount)

    @cached_property
    def question(self) -> Undecided | None:
        """What must be said about sequences that stop, before a chance of ending is given.

        It is None unless the answer would move a chance of ending or reaching by more than 0.01.
        Until it is answered with `stops=`, it is raised by `limit`, `endings`, `forecast`, `funnel`
        and `attribution`. Sequences that all stop with a panel's last wave raise no question.
        """
        return None if self.stops else stops_question(self.data, self.absorbing)

    def check_decided(self) -> None:
        """Raise `question`, if there is one."""
        if asked := self.question:
            raise Undecided(asked.question, asked.options, asked.labels)

    @cached_property
    def latest_shares(self) -> "pd.Series[float]":
        """Today's shares: where each sequence was last seen, but for those lost to view earlier."""
        data, (kept, _, lasts) = self.data, extents(self.data)
        weights, codes = weights_of(data)[kept], data.codes[lasts]
        if data.times is not None and not data.uneven:
            watched = data.times[lasts] == data.times[lasts].max()
            weights = weights * (watched | self._endings.absorbing[codes])
        return self._by_state(lasts, weights / weights.sum())

    @cached_property
    def first_seen(self) -> "pd.Series[float]":
        """How many sequences begin in each of `next_states`."""
        kept, firsts, _ = extents(self.data)
        return self._by_state(firsts, weights_of(self.data)[kept])

    @cached_property
    def last_seen(self) -> "pd.Series[float]":
        """How many sequences were last seen in each of `next_states`."""
        kept, _, lasts = extents(self.data)
        return self._by_state(lasts, weights_of(self.data)[kept])

    def _by_state(self, places: Ints, weights: Floats) -> "pd.Series[float]":
        tally = np.bincount(self.data.codes[places], weights, len(self.data.states))
        return pd.Series(tally[self.first_order.last], self.next_states)

    @property
    def next_states(self) -> tuple[str, ...]:
        """The states that the data show, whatever the order."""
        return self.first_order.names

    @cached_property
    def newest(self) -> sparse.csr_array:
        """A row a context, with a 1 for the one of `next_states` that it ends in."""
        size, columns = len(self.states), self.first_order.last.searchsorted(self.counted.last)
        shape = size, len(self.next_states)
        return sparse.csr_array((np.ones(size), columns, np.arange(size + 1)), shape)

    @cached_property
    def next_counts(self) -> sparse.csr_array:
        return sparse.csr_array(self.counted.steps @ self.newest).sorted_indices()

    @cached_property
    def next_probabilities(self) -> sparse.csr_array:
        return sparse.csr_array(self.chain.sparse @ self.newest).sorted_indices()

    @property
    def totals(self) -> "pd.Series[Any]":
        """The steps counted out of each row."""
        return pd.Series(whole(self.next_counts).sum(axis=1), self.chain.index)

    @property
    def closed_classes(self) -> int:
        return int(components(self.chain).closed.sum())

    @cached_property
    def usual_start(self) -> str:
        """Where sequences most often begin: the row with most steps out for its steps in."""
        surplus = self.counted.totals - self.counted.steps.sum(axis=0)
        return self.states[int(surplus.argmax())]

    @cached_property
    def start(self) -> dict[str, Fraction]:
        """The share of sequences that begin in each row.

        Above order 1, a sequence may stop before it fills a context. If it was absorbed, it begins
        in a context with the same end. If not, it goes on as those that began like it do.
        """
        shares = start_shares(self.counted, self._endings.absorbing)
        return {self.states[row]: shares[row] for row in sorted(shares)}

    @cached_property
    def no_exit(self) -> tuple[str, ...]:
        """The data's states that no other state ever follows."""
        return _chosen(self.data.states, self._endings.no_exit)

    @cached_property
    def absorbing(self) -> tuple[str, ...]:
        """Those of `no_exit` that are taken as real ends.

        Unless `fit` was given its own list, a state with no exit is a real end if:

        - an outcome column names it;
        - two or more sequences stop there and, where there are times, one stops before the data do
          or the state repeats at least twice, as in a panel that carries it to the last wave;
        - it follows itself five times, or at all in data that never return to any state; or
        - one series, numbered from step 0, ends with one step in place, as a saved walk does.
        """
        return _chosen(self.data.states, self._endings.absorbing)

    @cached_property
    def ran_out(self) -> tuple[str, ...]:
        """The rows that fall back on a lower order, since the data stop there.

        Such a row gets one more step, drawn from the lower order, which at order 1 is how common
        each state is. The same step opens a closed loop at the end of the data that holds under
        half of the transitions, and fewer than 5 for each state (20 for each context). Above order
        1, a context with no exit forgets its oldest states until there is a way on.
        """
        return _chosen(self.states, self._orders < self.order)

    @property
    def thin(self) -> tuple[str, ...]:
        """The other rows that rest on fewer than 20 steps."""
        return _chosen(self.states, self.marks.to_numpy() == "thin")

    @cached_property
    def marks(self) -> "pd.Series[str]":
        """For each row: "absorbing", "ran out", "thin" or nothing."""
        kinds = np.array(["", "thin", "ran out", "absorbing"], object)
        tests = [
            self._endings.absorbing[self.counted.last],
            self._orders < self.order,
            self.counted.totals < THIN_ROW,
        ]
        return pd.Series(kinds[np.select(tests, [3, 2, 1])], self.chain.index, object)


def whole(counts: sparse.csr_array) -> "sparse.csr_array[Any]":
    """As integers, unless the weights were fractions."""
    return counts if (counts.data % 1).any() else counts.astype(np.int64)


def _chosen(names: Iterable[str], flags: Bools) -> tuple[str, ...]:
    return tuple(compress(names, flags.tolist()))
