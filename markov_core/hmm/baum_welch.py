"""Baum-Welch on bare arrays: count what the model expects, then divide each row by its total."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from markov_core.errors import MarkovError, listing, quoted, whole_number
from markov_core.hmm import inference
from markov_core.hmm.observations import Observations
from markov_core.hmm.weights import lay_out
from markov_core.labels import labels
from markov_core.numerics import Bools, Floats, Progress
from markov_core.probabilities import parse_probability

MAX_ITERATIONS = 100_000
MAX_PSEUDOCOUNT = 1e12

_KEPT_NUMBERS = 500_000


class Trio(NamedTuple):
    """A model's three tables, or counts in their shapes. `initial` has one row."""

    initial: Floats
    transition: Floats
    emission: Floats


@dataclass(frozen=True)
class Rules:
    """How training goes. Make one with `checked`."""

    iterations: int
    tolerance: float
    pseudocount: float
    fixed: frozenset[str]

    @classmethod
    def checked(
        cls, iterations: int, tolerance: float, pseudocount: float, fixed: str | Collection[str]
    ) -> "Rules":
        held = frozenset(labels(() if fixed is None else fixed))
        for name in held - set(Trio._fields):
            choices = listing(Trio._fields, joiner="or")
            raise MarkovError(f"There is no table {quoted(name)} to fix. Choose {choices}.")
        return cls(
            whole_number(iterations, "The number of iterations", most=MAX_ITERATIONS),
            float(parse_probability(tolerance, "The tolerance")),
            checked_pseudocount(pseudocount),
            held,
        )


def checked_pseudocount(pseudocount: float) -> float:
    number = parse_probability(pseudocount, "The pseudocount")
    if number > MAX_PSEUDOCOUNT:
        raise MarkovError(f"The pseudocount is past {MAX_PSEUDOCOUNT:,.0f}. Use a smaller one.")
    return float(number)


def reestimated(table: Floats, counts: Floats, pseudocount: float) -> tuple[Floats, Bools]:
    """Each row's share of its counts, and which rows had none and so keep their values.

    A zero in `table` is a rule, so it gets no pseudocount.
    """
    unseen = np.asarray(counts.sum(axis=1) < np.finfo(np.float64).tiny)
    weights = counts + pseudocount * (table > 0) if pseudocount else counts
    totals = weights.sum(axis=1, keepdims=True)
    return np.divide(weights, totals, out=table.copy(), where=~unseen[:, np.newaxis]), unseen


def left_to_right(start: Trio, fixed: Collection[str] = ()) -> Trio:
    """The tables without moves to earlier states, and starting in the first."""
    forwards = np.triu(start.transition)
    if "transition" in fixed and (forwards != start.transition).any():
        raise MarkovError(
            "The fixed transition table has moves to earlier states, so it is not left to right. "
            "Set them to 0, or drop one of the two constraints."
        )
    stay = np.eye(len(forwards))
    return Trio(
        start.initial if "initial" in fixed else stay[:1],
        start.transition if "transition" in fixed else reestimated(stay, forwards, 0)[0],
        start.emission,
    )


class Climb:
    """Baum-Welch from one start. It can be stopped, compared with others, and carried on."""

    def __init__(self, start: Trio, data: Observations, rules: Rules, rows: Floats) -> None:
        """`rows` is working space, which climbs may share."""
        self.tables, self.converged = start, False
        self.logs: list[float] = []
        """The log-likelihood after each number of iterations, from 0."""
        self.kept = {0: start}
        """The tables by iteration: all of them, or as many as memory allows, evenly spaced."""
        self.unseen: dict[str, Bools] = {}
        self._data, self._rules, self._rows = data, rules, rows
        self._stride, self._objective = 1, -math.inf

    def run(self, until: int, progress: Progress | None = None) -> None:
        """Go on to iteration `until`, or until an iteration gains less than the tolerance."""
        begun = done = max(len(self.logs) - 1, 0)
        while not self.converged:
            laid_out = lay_out(self.tables.initial[0], *self.tables[1:])
            swept = inference.possible(laid_out, self._data, self._rows if done < until else None)
            if len(self.logs) == done:
                self._record(inference.total(swept.logs, self._data))
            if self.converged or done >= until:
                break
            n = len(self.tables.transition)
            starts, moves, emits = inference.backward(laid_out, self._data, self._rows)
            self._update(Trio(starts[np.newaxis, :n], moves[:, :n], emits[:-1, :n].T))
            done += 1
            self._keep(done)
            if progress:
                progress((done - begun) / (until - begun))
        self.kept[done] = self.tables

    def _record(self, log_likelihood: float) -> None:
        self.logs.append(log_likelihood)
        objective = log_likelihood
        if self._rules.pseudocount:  # Then it is the posterior that rises at each iteration.
            prior = sum(np.log(table[table > 0]).sum() for table in self.tables)
            objective += self._rules.pseudocount * prior
        self.converged = abs(objective - self._objective) < self._rules.tolerance
        self._objective = objective

    def _update(self, counts: Trio) -> None:
        tables = self.tables._asdict()
        for name, expected in counts._asdict().items():
            if name not in self._rules.fixed:
                estimate = reestimated(tables[name], expected, self._rules.pseudocount)
                tables[name], self.unseen[name] = estimate
        self.tables = Trio(**tables)

    def _keep(self, iteration: int) -> None:
        if iteration % self._stride == 0:
            self.kept[iteration] = self.tables
            if (len(self.kept) - 2) * sum(table.size for table in self.tables) > _KEPT_NUMBERS:
                self._stride *= 2
                self.kept = {at: self.kept[at] for at in self.kept if at % self._stride == 0}
