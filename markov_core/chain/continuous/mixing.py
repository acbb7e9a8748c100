"""How fast a chain of rates forgets its start: eigenvalues, spectral gap and mixing time."""

import math
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached
from markov_core.chain.analysis import classes, mixing
from markov_core.chain.analysis.stationary import stationary
from markov_core.chain.continuous.transient import time_grid
from markov_core.chain.transitions import Transitions
from markov_core.linalg.matrices import check_states, dense, submatrix
from markov_core.linalg.uniformisation import crossing_time, exponential
from markov_core.numerics import frozen

MAX_MIXING_STATES = 600


@cached
def eigenvalues(chain: Transitions) -> Any:
    """Those of Q, as a complex array: 0 first, then by falling real part."""
    check_states(len(chain), mixing.MAX_SPECTRUM_STATES, "Finding all eigenvalues")
    rates, found, parts = chain.entries(), classes.components(chain), []
    leaving = rates.sum(axis=1)
    for members, closed in zip(found.members(), found.closed, strict=True):
        block = dense(submatrix(rates, members))
        values = mixing.class_eigenvalues(block, -leaving[members]).astype(complex)
        if closed:
            values[values.real.argmax()] = 0
        parts.append(values.real.clip(max=0) + 1j * values.imag)
    values = np.concatenate(parts)
    return frozen(values[np.lexsort((-values.imag, -values.real))])


@cached
def spectral_gap(chain: Transitions) -> float:
    """Minus the real part of the second eigenvalue: the slowest rate of decay.

    >>> from markov_core import ContinuousChain
    >>> round(ContinuousChain([[-1, 1], [4, -4]]).spectral_gap(), 9)
    5.0
    """
    if not classes.converges(chain):
        return 0.0
    if len(chain) == 1:
        return math.inf
    gap, rates = -float(eigenvalues(chain)[1].real), chain.entries()
    time = 1 / float(rates.sum(axis=1).max())
    # Rounding hides a gap far below the fastest rate, but P(t) shows it once t is long enough.
    while gap * time < mixing.CLEAR_GAP and time < 1e280:
        time /= mixing.CLEAR_GAP
        gap = -math.log(np.sort(np.abs(np.linalg.eigvals(exponential(rates, time))))[-2]) / time
    return max(gap, math.ulp(0.0))


def worst_distances(chain: Transitions, time: object, points: int = 101) -> "pd.Series[float]":
    """The worst start's total variation from the stationary law, timed as `history`."""
    check_states(len(chain), MAX_MIXING_STATES, "Following every start")
    grid, settled = time_grid(time, points, chain.unit), stationary(chain)
    rows, leap, span, distances = np.eye(len(chain)), np.eye(len(chain)), 0.0, []
    for gap in np.diff(grid, prepend=0):
        if not math.isclose(gap, span, rel_tol=1e-11):
            leap, span = exponential(chain.entries(), gap), gap
        distances.append(mixing.worst_distance(rows := leap @ rows, settled))
    return pd.Series(distances, pd.Index(grid, name="time"), name="total variation")


def mixing_time(chain: Transitions, distance: object = 0.25) -> float:
    """The time at which the worst start comes within this total variation.

    It is the least t at which every row of P(t) is within `distance` of the stationary law.
    """
    within, rates = mixing.mixing_distance(chain, distance), chain.entries()
    check_states(len(chain), MAX_MIXING_STATES, "Finding the mixing time")
    settled = stationary(chain)
    return crossing_time(
        lambda t: -mixing.worst_distance(exponential(rates, t), settled), -within, rates
    )
