"""The forward and Viterbi recursions over a short sequence, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from markov_core.errors import MarkovError
from markov_core.hmm import inference
from markov_core.hmm.definition import HmmDefinition
from markov_core.hmm.passes.forward_backward import log_of
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import format_log, format_number

MAX_TRELLIS_STATES = 8
MAX_TRELLIS_LENGTH = 10


@dataclass(frozen=True, eq=False)
class Trellis:
    model: HmmDefinition
    best: bool
    """A cell holds the probability of the best path to it, not the sum over all paths."""
    observed: Sequence[str]
    emitted: Floats
    """The log-likelihood of each observation (row) in each state (column)."""
    logs: Floats
    """The logarithm of each cell: a row a position and a column a state."""
    paths: Sequence[Ints | None]
    """For each position, the best path up to there; None once there is none."""

    def terms(self, at: int) -> Floats:
        """The logarithm of what each state at `at - 1` (row) hands to each at `at` (column)."""
        with np.errstate(divide="ignore"):
            return np.asarray(self.logs[at - 1, :, np.newaxis] + np.log(self.model.transition))

    def is_tied(self, at: int) -> bool:
        """Whether another path up to this position is as likely as the best one."""
        if (path := self.paths[at]) is None or not self.best:
            return False
        choices = [self.logs[at], *(self.terms(t)[:, path[t]] for t in range(1, at + 1))]
        return any(np.isclose(logs, logs.max(), rtol=1e-12, atol=0).sum() > 1 for logs in choices)

    def arithmetic(self, at: int, state: int) -> str:
        """How one cell is worked out."""
        inflow = format_number(self.model.initial[state])
        if at:
            sources = zip(self.logs[at - 1], self.model.transition[:, state], strict=True)
            terms = [f"{format_log(log)} × {format_number(move)}" for log, move in sources]
            inflow = f"max({', '.join(terms)})" if self.best else f"({' + '.join(terms)})"
        emitted, cell = (format_log(table[at, state]) for table in (self.emitted, self.logs))
        return f"{inflow} × {emitted} = {cell}"


def trellis(model: HmmDefinition, observed: Any, best: bool, sequence: int = 0) -> Trellis:
    """For the opening of one sequence. Each column is where the real pass ends up."""
    if len(model.states) > MAX_TRELLIS_STATES:
        raise MarkovError(
            f"A trellis is drawn for up to {MAX_TRELLIS_STATES} states, and this model has "
            f"{len(model.states)}. Use Decode."
        )
    data = model.observe(observed).opening(MAX_TRELLIS_LENGTH, sequence)
    if not len(data):
        raise MarkovError("There are no observations to draw a trellis for. Give some.")
    logs, paths = [], []
    for count in range(1, len(data) + 1):
        path, scores = inference.best_paths(model.parameters, data.opening(count))
        total, shares, impossible = inference.forward(model.parameters, data.opening(count))
        logs.append(scores.last if best else [log_of(share) + total for share in shares])
        paths.append(path if impossible is None else None)
    table, places = model.emissions.log_likelihoods(data.read())
    names = [data.name(at) for at in range(len(data))]
    if not model.symbols:
        names = [name if name == "?" else format_number(float(name)) for name in names]
    return Trellis(model, best, names, table.logs[places], np.array(logs), paths)
