"""How fast a chain of rates forgets its start: eigenvalues, spectral gap and mixing time."""

import math
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached
from markov_core.chain.analysis import classes
from markov_core.chain.analysis.mixing import (
    MAX_SPECTRUM_STATES,
    class_eigenvalues,
    mixing_distance,
    worst_distance,
)
from markov_core.chain.analysis.stationary import stationary
from markov_core.chain.continuous.transient import crossing_time, time_grid
from markov_core.chain.transitions import Transitions
from markov_core.linalg.matrices import check_states, dense, submatrix
from markov_core.linalg.uniformisation import exponential
from markov_core.numerics import frozen

MAX_MIXING_STATES = 600

_CLEAR_GAP = 1e-6


@cached
def eigenvalues(chain: Transitions) -> Any:
    """Those of Q, as complex numbers: a 0 for each closed class, then by falling real part."""
    check_states(len(chain), MAX_SPECTRUM_STATES, "Finding all eigenvalues")
    rates, found, parts = chain.entries(), classes.components(chain), []
    leaving = rates.sum(axis=1)
    for members, closed in zip(found.members(), found.closed, strict=True):
        block = dense(submatrix(rates, members))
        values = class_eigenvalues(block, -leaving[members]).astype(complex)
        if closed:
            values[values.real.argmax()] = 0
        parts.append(values.real.clip(max=0) + 1j * values.imag)
    values = np.concatenate(parts)
    return frozen(values[np.lexsort((-values.imag, -values.real))])


@cached
def spectral_gap(chain: Transitions) -> float:
    """The slowest rate of decay; 0 if the start is never forgotten."""
    if not classes.converges(chain):
        return 0.0
    if len(chain) == 1:
        return math.inf
    gap, rates = -float(eigenvalues(chain)[1].real), chain.entries()
    time = 1 / float(rates.sum(axis=1).max())
    # Rounding hides a gap far below the fastest rate, but P(t) shows it once t is long enough.
    while gap * time < _CLEAR_GAP and time < 1e280:
        time /= _CLEAR_GAP
        gap = -math.log(np.sort(np.abs(np.linalg.eigvals(exponential(rates, time))))[-2]) / time
    return max(gap, math.ulp(0.0))


def worst_distances(chain: Transitions, times: object, points: int) -> "pd.Series[float]":
    """The total variation from the stationary distribution, for the worst start at each time."""
    check_states(len(chain), MAX_MIXING_STATES, "Following every start")
    grid, settled = time_grid(times, points), stationary(chain)
    rows, leap, span, distances = np.eye(len(chain)), np.eye(len(chain)), 0.0, []
    for gap in np.diff(grid, prepend=0):
        if not math.isclose(gap, span, rel_tol=1e-11):
            leap, span = exponential(chain.entries(), gap), gap
        distances.append(worst_distance(rows := leap @ rows, settled))
    return pd.Series(distances, pd.Index(grid, name="time"), name="total variation")


def mixing_time(chain: Transitions, distance: object) -> float:
    within, rates = mixing_distance(chain, distance), chain.entries()
    check_states(len(chain), MAX_MIXING_STATES, "Finding the mixing time")
    settled = stationary(chain)
    return crossing_time(
        lambda time: within - worst_distance(exponential(rates, time), settled),
        1 / spectral_gap(chain),
    )
