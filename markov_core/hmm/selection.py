"""How many hidden states the data support, and what happens with too many."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.chain.simulation.sampler import generator
from markov_core.errors import MarkovError, whole_number
from markov_core.estimation.sequences import GAP
from markov_core.hmm import inference
from markov_core.hmm.baum_welch import Rules
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations
from markov_core.hmm.parameters import MAX_HIDDEN_STATES, check_model_size
from markov_core.hmm.restarts import RESTARTS, part_of, race, training_data
from markov_core.hmm.training import ITERATIONS, without
from markov_core.hmm.weights import lay_out
from markov_core.numerics import Bools, Progress

HELD_OUT_SHARE = 0.2
FEWEST_SYMBOLS = 10
MEMORISED_LENGTH = 6

_FEWEST_SEQUENCES_TO_SPLIT = 10
_HELD_OUT_PSEUDOCOUNT = 0.1
_TOLERANCE = 1e-3


def compare_state_counts(
    observed: Any,
    most: int = 5,
    seed: int | None = None,
    *,
    restarts: int = RESTARTS,
    iterations: int = ITERATIONS,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Fit 1 to `most` states. A lower BIC is better, and so is a higher held-out score.

    That score is the log-likelihood per symbol of a fifth of the data, under a model fitted to the
    rest with a pseudocount of 0.1, without which one unseen symbol would make it -inf.
    """
    most = whole_number(most, "The largest number of states", 1, MAX_HIDDEN_STATES)
    data = training_data(observed)
    check_model_size(most, len(data.symbols))
    inference.check_size(len(data), most)
    rest = without(data, _held_out(data, seed))
    symbols, learnt = _symbol_count(data), _symbol_count(rest)
    if symbols < FEWEST_SYMBOLS or not 0 < learnt < symbols:
        raise MarkovError(
            f"There are too few symbols to hold some out. Give at least {FEWEST_SYMBOLS}, in "
            "sequences longer than one symbol."
        )
    plain, smoothed = (
        Rules.checked(iterations, _TOLERANCE, extra, ()) for extra in (0, _HELD_OUT_PSEUDOCOUNT)
    )
    rows = []
    for n in range(1, most + 1):
        report = part_of(progress, n - 1, most)
        full = race(data, n, plain, restarts, False, seed, part_of(report, 0, 2))[0]
        part = race(rest, n, smoothed, restarts, False, seed, part_of(report, 1, 2))[0]
        tables = lay_out(part.tables.initial[0], *part.tables[1:])
        unseen = inference.total(inference.forward(tables, data).logs, data) - part.logs[-1]
        free = n - 1 + n * (n - 1) + n * (len(data.symbols) - 1)
        bic = free * math.log(symbols) - 2 * full.logs[-1]
        rows.append((free, full.logs[-1], bic, unseen / (symbols - learnt)))
    columns = ["parameters", "log-likelihood", "BIC", "held-out"]
    return pd.DataFrame(rows, pd.RangeIndex(1, most + 1, name="states"), columns)


def _symbol_count(data: Observations) -> float:
    seen = np.concatenate([[0], np.cumsum(data.lookup[data.values] != GAP)])
    return float(np.diff(seen[data.offsets]) @ data.weights)


def _held_out(data: Observations, seed: int | None) -> Bools:
    """Whole sequences at random if there are many; else the end of each."""
    lengths = np.diff(data.offsets)
    if len(lengths) >= _FEWEST_SEQUENCES_TO_SPLIT:
        chosen = generator(seed).permutation(len(lengths)) < HELD_OUT_SHARE * len(lengths)
        return np.repeat(chosen, lengths)
    cuts = data.offsets[1:] - np.round(HELD_OUT_SHARE * lengths).astype(np.int64)
    return np.asarray(np.arange(len(data)) >= np.repeat(cuts, lengths))


class Memorised(NamedTuple):
    model: HiddenMarkovModel
    own: list[str]
    log_own: float
    other: list[str]
    """`own` with its last symbol changed."""
    log_other: float


def memorising(observed: Any) -> Memorised:
    """A model with a state for each of the first few symbols, tried on those and on others."""
    data = training_data(observed)
    if len(data.symbols) < 2:
        raise MarkovError("Only one symbol occurs, so there is no other string. Add another.")
    codes = data.lookup[data.values[data.values != GAP][:MEMORISED_LENGTH]]
    own = [data.symbols[code] for code in codes]
    other = [*own[:-1], data.symbols[codes[-1] - 1]]
    n, m = len(own), len(data.symbols)
    check_model_size(n, m)
    moves = np.eye(n, k=1)
    moves[-1, -1] = 1
    states = [f"{place} shows {symbol}" for place, symbol in enumerate(own, 1)]
    blank = HiddenMarkovModel(moves, np.full((n, m), 1 / m), states[0], states, data.symbols)
    model = blank.train(own).model
    return Memorised(model, own, model.log_likelihood(own), other, model.log_likelihood(other))
