"""What observations say about a model's hidden states: the passes, driven block by block."""

import math
from typing import NamedTuple

import numpy as np

from markov_core.errors import MarkovError, counted
from markov_core.hmm.emissions.base import Emissions
from markov_core.hmm.observations import Observations, block_length
from markov_core.hmm.passes import forward_backward
from markov_core.hmm.passes.viterbi import viterbi
from markov_core.numerics import Floats, Ints

MAX_CELLS = 500_000_000
"""The most observations times states, for all but the likelihood and forecasts."""

TABLES = ("initial", "transition", "emission")


class HmmParameters(NamedTuple):
    initial: Floats
    transition: Floats
    emissions: Emissions

    @property
    def matrices(self) -> tuple[Floats, Floats, Floats]:
        """The three `TABLES`. The first has one row."""
        return self.initial[np.newaxis], self.transition, self.emissions.matrix

    def reordered(self, order: Ints) -> "HmmParameters":
        emissions = self.emissions.of(self.emissions.matrix[order], self.emissions.columns)
        return HmmParameters(self.initial[order], self.transition[np.ix_(order, order)], emissions)


class PassResult(NamedTuple):
    """Where a pass from first to last ended."""

    log_probability: float
    """Of the observations, or of them and their best path; each sequence counts by its weight."""
    last: Floats
    """The final row."""
    impossible: int | None = None
    """The first observation that the ones before it rule out."""


def check_size(observations: int, states: int) -> None:
    if observations * states > MAX_CELLS:
        raise MarkovError(
            f"{counted(observations, 'observation')} times {counted(states, 'state')} is past the "
            f"limit of {MAX_CELLS:,}. Take fewer sequences at a time."
        )


def new_rows(data: Observations, n_states: int) -> Floats:
    """A spare row, then a row for each observation."""
    check_size(len(data), n_states)
    return np.zeros((len(data) + 1, n_states))


def forward(model: HmmParameters, data: Observations, rows: Floats | None = None) -> PassResult:
    """The forward pass. It fills `rows`, from `new_rows`, if they are given."""
    n, totals, impossible = len(model.initial), np.zeros(len(data.weights)), None
    transition = _padded(model.transition)
    moves = _group(n), model.initial.copy(), transition, _log(transition)
    spare = np.zeros((1 + min(len(data), block_length(n)) * (rows is None), n))
    for values, base, offsets, sequences in data.blocks(n):
        table, places = model.emissions.log_likelihoods(values)
        part = spare if rows is None else rows[base:]
        at = forward_backward.forward(
            *moves, places, *table.scaled, offsets, totals[sequences], part
        )
        spare[0] = part[len(values)]
        if impossible is None and at >= 0:
            impossible = base + at
    return PassResult(_total(totals, data), spare[0].copy(), impossible)


def forward_or_refuse(
    model: HmmParameters, data: Observations, rows: Floats | None = None
) -> PassResult:
    """`forward`, for questions that have no answer if the observations cannot happen."""
    result = forward(model, data, rows)
    if result.impossible is not None:
        raise impossible_at(result.impossible, data)
    return result


def impossible_at(at: int, data: Observations) -> MarkovError:
    return MarkovError(
        f"{data.describe(at)} is impossible: no state that can be reached there emits it, so the "
        "log-likelihood is -∞ and there is no path. Change it, or give a zero in the tables some "
        "probability."
    )


def backward(model: HmmParameters, data: Observations, rows: Floats, copies: Floats) -> Floats:
    """Smooth the forward `rows` in place. Returns the expected moves, by each sequence's copies."""
    ahead, back = _padded(model.transition), _padded(model.transition.T)
    moves = _group(len(model.initial)), ahead, back, _log(ahead)
    return forward_backward.backward(*moves, data.offsets, copies, rows[1:])


def filtered(model: HmmParameters, data: Observations) -> Floats:
    rows = new_rows(data, len(model.initial))
    forward_or_refuse(model, data, rows)
    forward_backward.to_probabilities(rows[1:])
    return rows[1:]


def smoothed(model: HmmParameters, data: Observations) -> Floats:
    rows = new_rows(data, len(model.initial))
    forward_or_refuse(model, data, rows)
    backward(model, data, rows, np.zeros(len(data.weights)))
    return rows[1:]


def best_paths(model: HmmParameters, data: Observations) -> tuple[Ints, PassResult]:
    """Viterbi's path through each sequence. It means nothing if the result is `impossible`."""
    n = len(model.initial)
    check_size(len(data), n)
    moves = _group(n), _log(model.initial), _log(_padded(model.transition))
    totals, scores = np.zeros(len(data.weights)), np.zeros(len(moves[-1]))
    sources, path = np.zeros((len(data), n), np.uint16), np.empty(len(data), np.int16)
    for values, base, offsets, sequences in data.blocks(n):
        table, places = model.emissions.log_likelihoods(values)
        viterbi(*moves, places, table.logs, base, offsets, totals[sequences], scores, sources, path)
    impossible = forward(model, data).impossible if -math.inf in totals else None
    return path, PassResult(_total(totals, data), scores[:n], impossible)


def predicted_states(model: HmmParameters, data: Observations, steps: int) -> Floats:
    """The probability of each state at each of the steps after one sequence."""
    if len(data.weights) > 1:
        raise MarkovError("A forecast continues one sequence. Give that one alone.")
    last = forward_or_refuse(model, data).last[np.newaxis]
    forward_backward.to_probabilities(last)
    ahead = [last[0] @ model.transition if len(data) else model.initial]
    while len(ahead) < steps:
        ahead.append(ahead[-1] @ model.transition)
    return np.array(ahead)


def _total(logs: Floats, data: Observations) -> float:
    return float((np.where(data.weights > 0, logs, 0) * data.weights).sum())


def _log(table: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(table)


def _group(n_states: int) -> forward_backward.Group:
    """Two states are a group of their own, so that their loops are unrolled."""
    return (0,) * (2 if n_states == 2 else 8)


def _padded(table: Floats) -> Floats:
    """With zeros up to a whole number of groups, since the compiler vectorises no shorter loop."""
    size = len(table) + -len(table) % len(_group(len(table)))
    padded = np.zeros((size, size))
    padded[: len(table), : len(table)] = table
    return padded
