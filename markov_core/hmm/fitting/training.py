"""Training a given model, and what any kind of training returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from markov_core.chain.validation import START
from markov_core.errors import MarkovError, listing, quoted, whole_number
from markov_core.hmm.definition import HmmDefinition
from markov_core.hmm.fitting import baum_welch
from markov_core.hmm.fitting.baum_welch import EmOptions, EmRun
from markov_core.hmm.inference import HmmParameters, new_rows
from markov_core.hmm.observations import Observations
from markov_core.numerics import Bools, Floats, Progress
from markov_core.probabilities import format_number

ITERATIONS = 500
TOLERANCE = 1e-6

Model = TypeVar("Model", bound=HmmDefinition)


@dataclass(frozen=True, eq=False)
class Training(Generic[Model]):
    """A trained model, and how it was reached."""

    model: Model
    """The trained model."""
    log_likelihoods: Floats = field(repr=False)
    """After each number of iterations, from 0. The last is that of `model`."""
    converged: bool
    """Whether it stopped by gaining less than the tolerance."""
    no_evidence: tuple[tuple[str, str], ...]
    """The table and row of each row that the data say nothing about. It kept its values."""
    snapshots: Mapping[int, HmmParameters] = field(repr=False)
    """The parameters by iteration; for a large model, at evenly spaced ones."""
    rivals: tuple[Floats, ...] = field(default=(), repr=False)
    """The `log_likelihoods` of the restarts that lost."""
    collapsed: tuple[int, ...] = ()
    """The places of the states that stand for a single value."""

    @property
    def log_likelihood(self) -> float:
        """That of the observations, under `model`."""
        return float(self.log_likelihoods[-1])

    @property
    def iterations(self) -> int:
        """How many iterations were run."""
        return len(self.log_likelihoods) - 1

    @property
    def notes(self) -> tuple[str, ...]:
        """`no_evidence` and `collapsed` as sentences."""
        rows: dict[str, list[str]] = {}
        for table, row in self.no_evidence:
            rows.setdefault(table, []).append(row)
        unseen = [
            f"There is no evidence for {listing(names)} in the {table} table, so "
            f"{'that row keeps its' if len(names) == 1 else 'those rows keep their'} values."
            for table, names in rows.items()
        ]
        lone = [
            f"State {quoted(self.model.states[at])} stands for the one value "
            f"{format_number(self.model.means.iloc[at], 6)}. If that is a slip, or a code for no "
            "reading, mark it as missing."
            for at in self.collapsed
        ]
        return (*unseen, *lone)

    def model_at(self, iteration: int) -> Model:
        """The model after this many iterations."""
        if whole_number(iteration, "The iteration") not in self.snapshots:
            kept = listing(self.snapshots, joiner="or")
            raise MarkovError(f"Iteration {iteration} was not kept. Choose from {kept}.")
        return self.model.with_parameters(self.snapshots[iteration])


def usable(data: Observations) -> Observations:
    """The observations that training can use. A sequence seen no times becomes missing."""
    if not data.weights.all():
        data = data.without(np.repeat(data.weights == 0, np.diff(data.offsets)))
    if not data.is_seen().any():
        raise MarkovError("There are no observations to train on. Give at least one.")
    return data


def unseen_rows(unseen: Mapping[str, Bools], states: Sequence[str]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (table, START if table == "initial" else states[at])
        for table, rows in unseen.items()
        for at in np.flatnonzero(rows).tolist()
    )


def train(
    model: Model,
    data: Observations,
    options: EmOptions,
    left_to_right: bool,
    progress: Progress | None,
) -> Training[Model]:
    data, start = usable(data), model.parameters
    if left_to_right:
        start = baum_welch.left_to_right(start, options.fixed)
    run = EmRun(start, data, options, new_rows(data, len(model.states)))
    run.run(options.iterations, progress)
    return Training(
        model.with_parameters(run.parameters),
        np.array(run.log_likelihoods),
        run.converged,
        unseen_rows(run.unseen, model.states),
        run.snapshots,
        collapsed=() if "emission" in options.fixed else run.parameters.emissions.collapsed(data),
    )
