"""Baum-Welch on bare parameters: count what the model expects, and fit the model to the counts."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from markov_core.errors import MarkovError, check_choice, whole_number
from markov_core.hmm import inference
from markov_core.hmm.emissions.base import log_product, row_shares
from markov_core.hmm.inference import TABLES, HmmParameters
from markov_core.hmm.observations import Observations
from markov_core.labels import labels
from markov_core.numerics import Bools, Floats, Progress
from markov_core.probabilities import parse_probability

MAX_ITERATIONS = 100_000
MAX_PSEUDOCOUNT = 1e12

_KEPT_NUMBERS = 500_000


@dataclass(frozen=True)
class EmOptions:
    """How training goes. Make one with `checked`."""

    iterations: int
    tolerance: float
    pseudocount: float
    fixed: frozenset[str]

    @classmethod
    def checked(
        cls,
        iterations: int,
        tolerance: float,
        pseudocount: float,
        fixed: str | Collection[str] = (),
    ) -> "EmOptions":
        held = frozenset(labels(() if fixed is None else fixed))
        for name in held:
            check_choice(name, TABLES, "table")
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


def left_to_right(start: HmmParameters, fixed: Collection[str] = ()) -> HmmParameters:
    """The parameters without moves to earlier states, and starting in the first."""
    forwards = np.triu(start.transition)
    if "transition" in fixed and (forwards != start.transition).any():
        raise MarkovError(
            "The fixed transition table has moves to earlier states, so it is not left to right. "
            "Set them to 0, or drop one of the two constraints."
        )
    stay = np.eye(len(forwards))
    return HmmParameters(
        start.initial if "initial" in fixed else stay[0],
        start.transition if "transition" in fixed else row_shares(stay, forwards, 0)[0],
        start.emissions,
    )


class EmRun:
    """Expectation-maximisation from one start. It can be stopped, compared, and carried on."""

    def __init__(
        self, start: HmmParameters, data: Observations, options: EmOptions, rows: Floats
    ) -> None:
        """`rows` is working space from `inference.new_rows`, which runs may share."""
        self.parameters, self.converged = start, False
        self.log_likelihoods: list[float] = []
        """After each number of iterations, from 0."""
        self.snapshots = {0: start}
        """The parameters by iteration: all of them, or as many as memory allows, evenly spaced."""
        self.unseen: dict[str, Bools] = {}
        """For each table, the rows that the last iteration had no evidence for."""
        self._data, self._options, self._rows = data, options, rows
        self._stride, self._objective = 1, -math.inf

    def run(self, until: int, progress: Progress | None = None) -> None:
        """Go on to iteration `until`, or until an iteration gains less than the tolerance."""
        begun = done = max(len(self.log_likelihoods) - 1, 0)
        while not self.converged:
            result = inference.forward_or_refuse(self.parameters, self._data, self._rows)
            if len(self.log_likelihoods) == done:
                self._record(result.log_probability)
            if self.converged or done >= until:
                break
            self._maximise()
            done += 1
            self._keep(done)
            if progress:
                progress((done - begun) / (until - begun))
        self.snapshots[done] = self.parameters

    def _record(self, log_likelihood: float) -> None:
        self.log_likelihoods.append(log_likelihood)
        objective = log_likelihood
        if self._options.pseudocount:  # Then it is the posterior that rises at each iteration.
            initial, transition, emissions = self.parameters
            prior = log_product(initial) + log_product(transition) + emissions.log_prior()
            objective += self._options.pseudocount * prior
        self.converged = abs(objective - self._objective) < self._options.tolerance
        self._objective = objective

    def _maximise(self) -> None:
        data, weights, extra = self._data, self._rows[1:], self._options.pseudocount
        initial, transition, emissions = self.parameters
        moves = inference.backward(self.parameters, data, self._rows, data.weights)
        lengths = np.diff(data.offsets)
        if (data.weights != 1).any():
            weights *= np.repeat(data.weights, lengths)[:, np.newaxis]
        if "initial" not in self._options.fixed:
            starts = weights[data.offsets[:-1][lengths > 0]].sum(axis=0, keepdims=True)
            initial = row_shares(initial[np.newaxis], starts, extra)[0][0]
        if "transition" not in self._options.fixed:
            transition, self.unseen["transition"] = row_shares(transition, moves, extra)
        if "emission" not in self._options.fixed:
            totals = emissions.no_statistics()
            for values, base, *_ in data.blocks(1):
                emissions.add_statistics(totals, values, weights[base : base + len(values)])
            emissions, self.unseen["emission"] = emissions.reestimated(totals, data, extra)
        self.parameters = HmmParameters(initial, transition, emissions)

    def _keep(self, iteration: int) -> None:
        if iteration % self._stride == 0:
            self.snapshots[iteration] = self.parameters
            size = sum(table.size for table in self.parameters.matrices)
            if (len(self.snapshots) - 2) * size > _KEPT_NUMBERS:
                self._stride *= 2
                kept = self.snapshots.items()
                self.snapshots = {at: found for at, found in kept if at % self._stride == 0}
