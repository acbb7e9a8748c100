"""Common proposals for a Metropolis sampler, on states taken in order."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, quoted
from markov_core.probabilities import parse_probability


def line_proposal(states: Sequence[str], right: object = "1/2", ring: bool = False) -> MarkovChain:
    """One place right with probability `right`, else left. Off an end it stays, or wraps round."""
    share = parse_probability(right, "The chance of proposing right")
    if share > 1:
        raise MarkovError(f"The chance of proposing right is {quoted(right)}. Use 1 or less.")
    share = share.limit_denominator(2**53)  # Counts are floats.
    return _hops(states, {1: share.numerator, -1: share.denominator - share.numerator}, ring)


def uniform_proposal(states: Sequence[str]) -> MarkovChain:
    """Any other state, each as likely."""
    return _hops(states, dict.fromkeys(range(1, max(len(states), 2)), 1), ring=True)


def _hops(states: Sequence[str], counts: Mapping[int, int], ring: bool) -> MarkovChain:
    size = len(states)
    if not size:
        raise MarkovError("There are no states. Give at least one.")
    rows = np.repeat(np.arange(size), len(counts))
    columns = rows + np.tile(list(counts), size)
    columns = columns % size if ring else np.clip(columns, 0, size - 1)
    weights = np.tile(np.array(list(counts.values()), np.float64), size)
    table = sparse.csr_array((weights, (rows, columns)), (size, size))
    return MarkovChain.from_counts(table, states)
