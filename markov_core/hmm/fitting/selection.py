"""How many hidden states the data support, and what happens with too many."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.chain.simulation.sampler import generator
from markov_core.errors import MarkovError, whole_number
from markov_core.hmm import inference
from markov_core.hmm.definition import MAX_HIDDEN_STATES
from markov_core.hmm.emissions.kinds import emission_kind
from markov_core.hmm.fitting.baum_welch import EmOptions
from markov_core.hmm.fitting.restarts import (
    RESTARTS,
    best_of_restarts,
    check_fit_size,
    training_data,
)
from markov_core.hmm.fitting.training import ITERATIONS
from markov_core.hmm.inference import HmmParameters
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations
from markov_core.numerics import Bools, Progress, Seed, progress_between
from markov_core.probabilities import format_number

HELD_OUT_SHARE = 0.2
FEWEST_OBSERVATIONS = 10
MEMORISED_LENGTH = 6

_FEWEST_SEQUENCES_TO_SPLIT = 10
_HELD_OUT_PSEUDOCOUNT = 0.1
_TOLERANCE = 1e-3


def compare_state_counts(
    observed: Any,
    most: int = 5,
    seed: Seed = None,
    *,
    emission: str = "categorical",
    restarts: int = RESTARTS,
    iterations: int = ITERATIONS,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Fit 1 to `most` states. A lower BIC is better, and so is a higher held-out score.

    BIC (Schwarz, 1978) is parameters × ln(observations) − 2 × log-likelihood. The held-out score
    is the log-likelihood per observation of a fifth of the data, under a model fitted to the rest
    with a pseudocount of 0.1, without which one unseen symbol would make it -inf. With ten
    sequences or more that fifth is whole sequences; otherwise it is the end of each, given its
    start. The options are those of `fit_hmm`.

    >>> int(compare_state_counts("xy" * 20, most=3, seed=1)["BIC"].idxmin())
    2
    """
    most = whole_number(most, "The largest number of states", 1, MAX_HIDDEN_STATES)
    kind = emission_kind(emission)
    data = training_data(observed, kind)
    check_fit_size(data, most)
    inference.check_size(len(data), most)
    rest = data.without(_held_out(data, seed))
    seen, learnt = _count(data), _count(rest)
    if seen < FEWEST_OBSERVATIONS or not 0 < learnt < seen:
        raise MarkovError(
            f"There are too few {kind.noun}s to hold some out. Give at least "
            f"{FEWEST_OBSERVATIONS}, in sequences longer than one."
        )
    plain, smoothed = (
        EmOptions.checked(iterations, _TOLERANCE, extra) for extra in (0, _HELD_OUT_PSEUDOCOUNT)
    )
    rows = []
    for n in range(1, most + 1):
        first, second = (
            progress_between(progress, at / most, (at + 0.5) / most) for at in (n - 1, n - 0.5)
        )
        full = best_of_restarts(data, kind, n, plain, restarts, seed, first)[0]
        part = best_of_restarts(rest, kind, n, smoothed, restarts, seed, second)[0]
        unseen = inference.forward(part.parameters, data).log_probability - part.log_likelihoods[-1]
        free = n - 1 + n * (n - 1) + full.parameters.emissions.free_parameters()
        best = full.log_likelihoods[-1]
        rows.append((free, best, free * math.log(seen) - 2 * best, unseen / (seen - learnt)))
    columns = ["parameters", "log-likelihood", "BIC", "held-out"]
    return pd.DataFrame(rows, pd.RangeIndex(1, most + 1, name="states"), columns)


def _count(data: Observations) -> float:
    seen = np.concatenate([[0], np.cumsum(data.is_seen())])
    return float(np.diff(seen[data.offsets]) @ data.weights)


def _held_out(data: Observations, seed: Seed) -> Bools:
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
    """`own` with its last observation changed."""
    log_other: float


def memorising(observed: Any, emission: str = "categorical") -> Memorised:
    """A model with a state for each of the first few observations, tried on those and on others."""
    kind = emission_kind(emission)
    data = training_data(observed, kind)
    places = np.flatnonzero(data.is_seen())
    chosen = places[:MEMORISED_LENGTH]
    distances = np.abs(data.seen - data.seen[len(chosen) - 1])
    if not distances.any():
        raise MarkovError(f"It takes two different {kind.noun}s to make another string. Add one.")
    own = [data.name(at) for at in chosen]
    other, n = [*own[:-1], data.name(places[distances.argmax()])], len(own)
    check_fit_size(data, n)
    moves = np.eye(n, k=1)
    moves[-1, -1] = 1
    shown = own if emission == "categorical" else [format_number(float(name)) for name in own]
    states = [f"{place} shows {name}" for place, name in enumerate(shown, 1)]
    blank = HiddenMarkovModel.of(HmmParameters(np.eye(n)[0], moves, kind.alike(data, n)), states)
    model = blank.train(own).model
    return Memorised(model, own, model.log_likelihood(own), other, model.log_likelihood(other))
