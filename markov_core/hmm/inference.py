"""What observations say about a model and its hidden states."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, counted, whole_number
from markov_core.hmm import passes
from markov_core.hmm.lanes import WIDTH, padded
from markov_core.hmm.observations import Observations
from markov_core.hmm.parameters import Parameters
from markov_core.hmm.weights import Tables, to_probabilities
from markov_core.numerics import Floats, Ints

MAX_CELLS = 500_000_000
"""The most observations times states, for all but the likelihood and forecasts."""
MAX_FORECAST_STEPS = 10_000


class Swept(NamedTuple):
    """Where a pass from first to last ended."""

    logs: Floats
    """For each sequence, the logarithm of its probability, or of that of its best path."""
    last: Floats
    """The final row."""
    impossible: int | None = None
    """The first observation that the ones before it rule out."""


class Decoded(NamedTuple):
    path: pd.Categorical
    log_probability: float
    """Of the path and the symbols together."""


class Forecast(NamedTuple):
    """A row for each number of steps after the last observation."""

    states: pd.DataFrame
    symbols: pd.DataFrame


def check_size(observations: int, states: int) -> None:
    if observations * states > MAX_CELLS:
        raise MarkovError(
            f"{counted(observations, 'observation')} times {counted(states, 'state')} is past the "
            f"limit of {MAX_CELLS:,}. Take fewer sequences at a time."
        )


def new_rows(data: Observations, n_states: int) -> Floats:
    """A row an observation, and a few more."""
    check_size(len(data), n_states)
    return np.empty((len(data) + WIDTH, n_states))


def forward(tables: Tables, data: Observations, rows: Floats | None = None) -> Swept:
    n = len(tables.moves)
    rows = np.empty((0, n)) if rows is None else rows
    spare, logs, impossible = padded(passes.SPARE_ROWS, n), np.zeros(len(data.weights)), None
    for codes, base, offsets, sequences in data.chunks():
        at = passes.forward(tables, codes, base, offsets, spare, logs[sequences], rows)
        impossible = at if impossible is None and at >= 0 else impossible
    return Swept(logs, spare[(len(data) - 1) % 2, :n], impossible)


def possible(tables: Tables, data: Observations, rows: Floats | None = None) -> Swept:
    """`forward`, for questions that have no answer if the observations cannot happen."""
    swept = forward(tables, data, rows)
    if swept.impossible is not None:
        raise MarkovError(
            f"{data.describe(swept.impossible)} is impossible: no state that can be reached there "
            "emits it, so the log-likelihood is -∞ and there is no path. Change it, or give a zero "
            "in the tables some probability."
        )
    return swept


def backward(
    tables: Tables, data: Observations, rows: Floats, out: Floats | None = None
) -> passes.Counts:
    """From forward rows to expected counts; or, given `out`, to smoothed rows instead."""
    n = len(tables.moves)
    copies = data.weights if out is None else np.zeros(len(data.weights))
    out = np.empty((0, n)) if out is None else out
    spare = padded(passes.SPARE_ROWS, n)
    counts = passes.Counts(padded(1, n)[0], padded(n, n), padded(len(tables.emits), n))
    for codes, base, offsets, sequences in data.chunks(backwards=True):
        passes.backward(tables, codes, base, offsets, spare, copies[sequences], rows, counts, out)
    return counts


def best_paths(tables: Tables, data: Observations) -> tuple[Ints, Swept]:
    n = len(tables.moves)
    check_size(len(data), n)
    spare, logs = padded(passes.SPARE_ROWS, n), np.zeros(len(data.weights))
    sources, path = np.zeros((len(data), n), np.uint16), np.empty(len(data), np.int16)
    for codes, base, offsets, sequences in data.chunks():
        passes.viterbi(tables, codes, base, offsets, spare, logs[sequences], sources, path)
    return path, Swept(logs, spare[(len(data) - 1) % 2, :n])


def total(logs: Floats, data: Observations) -> float:
    """The sum over sequences, each as often as it was seen."""
    return float((np.where(data.weights > 0, logs, 0) * data.weights).sum())


def log_likelihood(model: Parameters, data: Observations) -> float:
    return total(forward(model.laid_out, data).logs, data)


def filtered(model: Parameters, data: Observations) -> pd.DataFrame:
    rows = new_rows(data, len(model.states))[: len(data)]
    possible(model.laid_out, data, rows)
    to_probabilities(rows)
    return pd.DataFrame(rows, data.index(), model.chain.index, copy=False)


def smoothed(model: Parameters, data: Observations) -> pd.DataFrame:
    rows = new_rows(data, len(model.states))
    possible(model.laid_out, data, rows)
    # Written over the forward rows, but a vector's length behind: a load that spans a recent
    # store makes the processor wait.
    backward(model.laid_out, data, rows, out=rows[WIDTH:])
    return pd.DataFrame(rows[WIDTH:], data.index(), model.chain.index, copy=False)


def viterbi(model: Parameters, data: Observations) -> Decoded:
    path, swept = best_paths(model.laid_out, data)
    if -math.inf in swept.logs:
        possible(model.laid_out, data)
    names = pd.CategoricalDtype(model.chain.index)
    states = pd.Categorical.from_codes(path, dtype=names, validate=False)
    return Decoded(states, total(swept.logs, data))


def forecast(model: Parameters, data: Observations, steps: int) -> Forecast:
    steps = whole_number(steps, "The number of steps", 1, MAX_FORECAST_STEPS)
    if len(data.weights) > 1:
        raise MarkovError("A forecast continues one sequence. Give that one alone.")
    last = possible(model.laid_out, data).last[np.newaxis].copy()
    to_probabilities(last)
    ahead = [last[0] @ model.transition if len(data) else model.initial]
    while len(ahead) < steps:
        ahead.append(ahead[-1] @ model.transition)
    index = pd.RangeIndex(1, steps + 1, name="steps ahead")
    return Forecast(
        pd.DataFrame(np.array(ahead), index, model.chain.index),
        pd.DataFrame(ahead @ model.emission, index, pd.Index(model.symbols)),
    )
