"""Fitting a model where the hidden states are known: count, and divide."""

from typing import Any

import numpy as np

from markov_core.errors import MarkovError, counted
from markov_core.estimation.coercion import as_sequences
from markov_core.estimation.contexts import count_windows
from markov_core.estimation.sequences import Sequences
from markov_core.hmm import inference
from markov_core.hmm.baum_welch import Trio, checked_pseudocount, reestimated
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations
from markov_core.hmm.parameters import check_model_size
from markov_core.hmm.restarts import training_data
from markov_core.hmm.training import Training, unseen_rows


def count_hmm(observed: Any, hidden: Any, pseudocount: float = 0) -> Training:
    """The model under which these symbols and these states are most likely together.

    Nothing is counted across a missing state. A row with no evidence is uniform.

    >>> count_hmm("xxyy", hidden="AAAB").model.emission.round(2).tolist()
    [[0.67, 0.33], [0.0, 1.0]]
    """
    pseudocount = checked_pseudocount(pseudocount)
    data, known = training_data(observed), as_sequences(hidden)
    check_aligned(data.offsets, known)
    if not known.states:
        raise MarkovError("Every hidden state is missing. Give some, or use Baum-Welch.")
    check_model_size(len(known.states), len(data.symbols))
    tables, unseen = [], {}
    for name, counts in _counts(data, known)._asdict().items():
        uniform = np.full(counts.shape, 1 / counts.shape[1])
        table, unseen[name] = reestimated(uniform, counts, pseudocount)
        tables.append(table)
    initial, transition, emission = tables
    model = HiddenMarkovModel(transition, emission, initial[0], known.states, data.symbols)
    logs = np.array([inference.log_likelihood(model, data)])
    return Training(model, logs, True, unseen_rows(unseen, model.states), {0: Trio(*tables)})


def check_aligned(offsets: Any, known: Sequences) -> None:
    """Refuse hidden states unless there is one for each observation."""
    if len(offsets) != len(known.offsets):
        raise MarkovError(
            f"There are {counted(len(offsets) - 1, 'sequence')} of symbols and {len(known):,} of "
            "hidden states. Give the states of each sequence."
        )
    symbols, states = np.diff(offsets), np.diff(known.offsets)
    for at in np.flatnonzero(symbols != states)[:1]:
        raise MarkovError(
            f"Sequence {at + 1:,} has {counted(symbols[at], 'symbol')} and "
            f"{counted(states[at], 'hidden state')}. Give one state for each symbol."
        )


def _counts(data: Observations, known: Sequences) -> Trio:
    n, m = len(known.states), len(data.symbols)
    counts = Trio(np.zeros((1, n)), np.zeros((n, n)), np.zeros((n, m)))
    filled = np.diff(data.offsets) > 0
    firsts = known.codes[data.offsets[:-1][filled]]
    counts.initial[0] = np.bincount(firsts[firsts >= 0], data.weights[filled][firsts >= 0], n)
    moves = count_windows(known.codes, n, 2, data.offsets, data.weights)
    counts.transition[tuple(moves.symbols.T)] = moves.counts
    symbols, weights = data.lookup[data.values], np.repeat(data.weights, np.diff(data.offsets))
    both = (known.codes >= 0) & (symbols >= 0)
    cells = known.codes[both].astype(np.int32) * m + symbols[both]
    counts.emission[:] = np.bincount(cells, weights[both], n * m).reshape(n, m)
    return counts
