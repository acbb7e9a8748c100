"""Training a given model, and what any kind of training returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from markov_core.chain.validation import START
from markov_core.errors import MarkovError, listing, whole_number
from markov_core.estimation.sequences import GAP
from markov_core.hmm import baum_welch
from markov_core.hmm.baum_welch import Climb, Rules, Trio
from markov_core.hmm.inference import new_rows
from markov_core.hmm.observations import Observations
from markov_core.numerics import Bools, Floats, Progress

if TYPE_CHECKING:
    from markov_core.hmm.model import HiddenMarkovModel

ITERATIONS = 500
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Training:
    """A trained model, and how it was reached."""

    model: "HiddenMarkovModel"
    log_likelihoods: Floats
    """After each number of iterations, from 0. The last is that of `model`."""
    converged: bool
    no_evidence: tuple[tuple[str, str], ...]
    """The table and row of each row that the data say nothing about. It kept its values."""
    snapshots: Mapping[int, Trio] = field(repr=False)
    """The tables by iteration; for a large model, at evenly spaced ones."""
    rivals: tuple[Floats, ...] = field(default=(), repr=False)
    """The `log_likelihoods` of the restarts that lost."""

    @property
    def log_likelihood(self) -> float:
        return float(self.log_likelihoods[-1])

    @property
    def iterations(self) -> int:
        return len(self.log_likelihoods) - 1

    @property
    def notes(self) -> tuple[str, ...]:
        """`no_evidence` as sentences."""
        rows: dict[str, list[str]] = {}
        for table, row in self.no_evidence:
            rows.setdefault(table, []).append(row)
        return tuple(
            f"There is no evidence for {listing(names)} in the {table} table, so "
            f"{'that row keeps its' if len(names) == 1 else 'those rows keep their'} values."
            for table, names in rows.items()
        )

    def model_at(self, iteration: int) -> "HiddenMarkovModel":
        """The model after this many iterations."""
        if whole_number(iteration, "The iteration") not in self.snapshots:
            kept = listing(self.snapshots, joiner="or")
            raise MarkovError(f"Iteration {iteration} was not kept. Choose from {kept}.")
        return _with_tables(self.model, self.snapshots[iteration])


def evidence(data: Observations) -> Observations:
    """The observations that training can use. A sequence seen no times becomes gaps."""
    if not data.weights.all():
        data = without(data, np.repeat(data.weights == 0, np.diff(data.offsets)))
    if not any(chunk.codes.max() > GAP for chunk in data.chunks()):
        raise MarkovError("There are no observations to train on. Give at least one symbol.")
    return data


def without(data: Observations, hidden: Bools) -> Observations:
    """The same sequences, with gaps at these places."""
    return replace(data, values=np.where(hidden, GAP, data.values))


def unseen_rows(unseen: Mapping[str, Bools], states: Sequence[str]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (table, START if table == "initial" else states[at])
        for table, rows in unseen.items()
        for at in np.flatnonzero(rows).tolist()
    )


def train(
    model: "HiddenMarkovModel",
    data: Observations,
    rules: Rules,
    left_to_right: bool,
    progress: Progress | None,
) -> Training:
    data = evidence(data)
    start = Trio(model.initial[np.newaxis], model.transition, model.emission)
    if left_to_right:
        start = baum_welch.left_to_right(start, rules.fixed)
    climb = Climb(start, data, rules, new_rows(data, len(model.states)))
    climb.run(rules.iterations, progress)
    return Training(
        _with_tables(model, climb.tables),
        np.array(climb.logs),
        climb.converged,
        unseen_rows(climb.unseen, model.states),
        climb.kept,
    )


def _with_tables(model: "HiddenMarkovModel", tables: Trio) -> "HiddenMarkovModel":
    """A model with the same names. A table that has not changed keeps its exact entries."""
    initial, transition, emission = (
        old.cells() if old.exact and np.array_equal(old.matrix, new) else new
        for old, new in zip(model.tables.values(), tables, strict=True)
    )
    return type(model)(transition, emission, initial[0], model.states, model.symbols)
