"""The share of its time that a walk spends in each state, with standard errors."""

import numpy as np

from markov_core.chain.analysis import classes, mean_passage
from markov_core.chain.analysis.stationary import stationary
from markov_core.chain.simulation.standard_errors import MAX_EXACT_ERROR_STATES
from markov_core.chain.transitions import Transitions
from markov_core.numerics import Floats, Ints

_BATCHES = 32


def running_times(
    codes: Ints, times: Floats, size: int, ends: Ints, states: Ints | slice
) -> Floats:
    """For each of the rising jumps `ends`, a row of the time spent in `states` until then."""
    totals = [
        np.bincount(codes[first:end], np.diff(times[first : end + 1]), size)[states]
        for first, end in zip(np.append(0, ends[:-1]), ends, strict=True)
    ]
    return np.cumsum(totals, axis=0, dtype=float)


def standard_errors(chain: Transitions, codes: Ints, times: Floats) -> Floats:
    """Those of the shares of time, allowing for the walk's memory.

    In a small irreducible chain the variance is 2 π² m / T, where m is the mean time to reach the
    state from the stationary law (Aldous and Fill, chapter 2). Otherwise it is from batch means.
    """
    if len(chain) <= MAX_EXACT_ERROR_STATES and classes.is_irreducible(chain):
        shares, waits = stationary(chain), mean_passage.passage_times(chain).to_numpy().copy()
        np.fill_diagonal(waits, 0)
        return np.asarray(shares * np.sqrt(2 * (shares @ waits) / times[-1]))
    count = min(_BATCHES, len(codes) - 1)
    ends = np.arange(1, count + 1) * (len(codes) - 1) // count
    spent = np.diff(running_times(codes, times, len(chain), ends, slice(None)), axis=0, prepend=0)
    surplus = spent - np.outer(spent.sum(axis=1), spent.sum(axis=0) / times[-1])
    return np.asarray(np.sqrt((surplus**2).sum(axis=0) * count / max(count - 1, 1)) / times[-1])
