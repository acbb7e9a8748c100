"""Fitting a model where the hidden states are known: count, and divide."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from markov_core.errors import MarkovError, counted
from markov_core.estimation.contexts import count_windows
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.data.sequences import Sequences
from markov_core.hmm import inference
from markov_core.hmm.emissions.base import Emissions, row_shares
from markov_core.hmm.emissions.kinds import emission_kind
from markov_core.hmm.fitting.baum_welch import checked_pseudocount
from markov_core.hmm.fitting.restarts import check_fit_size, training_data
from markov_core.hmm.fitting.training import Training, unseen_rows
from markov_core.hmm.inference import HmmParameters
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations
from markov_core.numerics import Bools, Floats


def count_hmm(
    observed: Any,
    hidden: Any,
    pseudocount: float = 0,
    *,
    emission: str = "categorical",
    symbols: Iterable[object] | None = None,
) -> Training[HiddenMarkovModel]:
    """The model under which these observations and these states are most likely together.

    `hidden` has a state for each observation, and the options are those of `fit_hmm`. Nothing is
    counted across a missing state. A row of probabilities with no evidence is uniform.

    >>> count_hmm("xxyy", hidden="AAAB").model.emission.round(2).tolist()
    [[0.67, 0.33], [0.0, 1.0]]
    """
    pseudocount, kind = checked_pseudocount(pseudocount), emission_kind(emission)
    data, known = training_data(observed, kind, symbols), as_sequences(hidden)
    check_aligned(data.offsets, known)
    n, unseen = len(known.states), {}
    if not n:
        raise MarkovError("Every hidden state is missing. Give some, or use Baum-Welch.")
    check_fit_size(data, n)
    starts, moves = _chain_counts(data, known)
    initial, unseen["initial"] = row_shares(np.full((1, n), 1 / n), starts, pseudocount)
    transition, unseen["transition"] = row_shares(np.full((n, n), 1 / n), moves, pseudocount)
    emissions, unseen["emission"] = _emissions(kind.alike(data, n), data, known, pseudocount)
    if emissions.kind == "normal":  # Once more, about the right means, so that no digits cancel.
        emissions = _emissions(emissions, data, known, pseudocount)[0]
    parameters = HmmParameters(initial[0], transition, emissions)
    logs = np.array([inference.forward(parameters, data).log_probability])
    model = HiddenMarkovModel.of(parameters, known.states)
    return Training(model, logs, True, unseen_rows(unseen, model.states), {0: parameters})


def check_aligned(offsets: Any, known: Sequences) -> None:
    """Refuse hidden states unless there is one for each observation."""
    if len(offsets) != len(known.offsets):
        raise MarkovError(
            f"There are {counted(len(offsets) - 1, 'sequence')} of observations and "
            f"{len(known):,} of hidden states. Give the states of each sequence."
        )
    symbols, states = np.diff(offsets), np.diff(known.offsets)
    for at in np.flatnonzero(symbols != states)[:1]:
        raise MarkovError(
            f"Sequence {at + 1:,} has {counted(symbols[at], 'observation')} and "
            f"{counted(states[at], 'hidden state')}. Give one state for each."
        )


def _chain_counts(data: Observations, known: Sequences) -> tuple[Floats, Floats]:
    n, filled = len(known.states), np.diff(data.offsets) > 0
    starts, moves = np.zeros((1, n)), np.zeros((n, n))
    firsts = known.codes[data.offsets[:-1][filled]]
    starts[0] = np.bincount(firsts[firsts >= 0], data.weights[filled][firsts >= 0], n)
    pairs = count_windows(known.codes, n, 2, data.offsets, data.weights)
    moves[tuple(pairs.symbols.T)] = pairs.counts
    return starts, moves


def _emissions(
    start: Emissions, data: Observations, known: Sequences, pseudocount: float
) -> tuple[Emissions, Bools]:
    """One maximisation step, in which each observation's own state has all of its weight."""
    n, totals = len(known.states), start.no_statistics()
    certain, copies = np.eye(n + 1, n), np.repeat(data.weights, np.diff(data.offsets))
    for values, base, *_ in data.blocks(n):
        part = slice(base, base + len(values))
        start.add_statistics(totals, values, certain[known.codes[part]] * copies[part, np.newaxis])
    return start.reestimated(totals, data, pseudocount)
