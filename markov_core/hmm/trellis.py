"""The forward and Viterbi recursions over a short sequence, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from markov_core.errors import MarkovError
from markov_core.hmm import inference
from markov_core.hmm.observations import observe
from markov_core.hmm.parameters import Parameters
from markov_core.hmm.weights import log_of
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import format_log, format_number

MAX_TRELLIS_STATES = 8
MAX_TRELLIS_LENGTH = 10


@dataclass(frozen=True, eq=False)
class Trellis:
    model: Parameters
    best: bool
    """A cell holds the probability of the best path to it, not the sum over all paths."""
    codes: Ints
    logs: Floats
    """A row a position and a column a state."""
    paths: Sequence[Ints | None]
    """For each position, the best path up to there; None once there is none."""

    def symbol(self, at: int) -> str:
        return self.model.symbols[self.codes[at]] if self.codes[at] >= 0 else "?"

    def terms(self, at: int) -> Floats:
        """The logarithm of what each state at `at - 1` (row) hands to each at `at` (column)."""
        moves = self.model.laid_out.log_moves[:, : len(self.model.states)]
        return np.asarray(self.logs[at - 1, :, np.newaxis] + moves)

    def arithmetic(self, at: int, state: int) -> str:
        """How one cell is worked out."""
        emitted = format_number(self.model.laid_out.emits[self.codes[at], state])
        inflow = format_number(self.model.initial[state])
        if at:
            terms = [
                f"{format_log(log)} × {format_number(move)}"
                for log, move in zip(
                    self.logs[at - 1], self.model.transition[:, state], strict=True
                )
            ]
            inflow = f"max({', '.join(terms)})" if self.best else f"({' + '.join(terms)})"
        return f"{inflow} × {emitted} = {format_log(self.logs[at, state])}"


def trellis(model: Parameters, observed: Any, best: bool) -> Trellis:
    """For the opening of the first sequence. Each column is where the real pass ends up."""
    if len(model.states) > MAX_TRELLIS_STATES:
        raise MarkovError(
            f"A trellis is drawn for up to {MAX_TRELLIS_STATES} states, and this model has "
            f"{len(model.states)}. Use the strip chart."
        )
    data = observe(observed, model.symbols).first(MAX_TRELLIS_LENGTH)
    logs, paths = [], []
    for count in range(1, len(data) + 1):
        path, scores = inference.best_paths(model.laid_out, data.first(count))
        sums = inference.forward(model.laid_out, data.first(count))
        logs.append(scores.last if best else [log_of(entry) + sums.logs[0] for entry in sums.last])
        paths.append(path if sums.impossible is None else None)
    return Trellis(model, best, data.lookup[data.values], np.array(logs), paths)
