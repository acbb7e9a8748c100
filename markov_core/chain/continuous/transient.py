"""Where a chain of rates is at a given time, and where it has been until then."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis.stationary import limit
from markov_core.chain.transitions import Transitions
from markov_core.chain.units import parse_time, round_time
from markov_core.errors import MarkovError, whole_number
from markov_core.labels import is_list
from markov_core.linalg import uniformisation
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.matrices import Matrix, check_table
from markov_core.numerics import Floats

_QUICK = 2e9
_SETTLED = 0.01


def distribution(chain: Transitions, start: object, time: object) -> Floats:
    """p P(t). A large chain is first followed a little way, since most settle early."""
    rates, shares, left = (
        chain.entries(),
        chain.start_vector(start),
        parse_time(time, unit=chain.unit),
    )
    if (work := uniformisation.work(rates, left)) > _QUICK:
        stretch = min(left / 8, _QUICK / 8 / rates.size / rates.sum(axis=1).max())
        onward = uniformisation.propagator(rates, stretch)
        for _ in range(int(min(work / _QUICK, 8))):
            shares, before, left = onward(shares), shares, left - stretch
            if _agree(shares, before) and _agree(shares, limit(chain, start)):
                return shares
    return uniformisation.propagator(rates, left)(shares)


def _agree(shares: Floats, others: Floats) -> bool:
    return np.allclose(shares, others, 1e-10, 1e-290)


def time_grid(times: Any, points: int) -> Floats:
    """The times in a list, which must not fall, or `points` even ones from 0 to a single time."""
    if not is_list(times):
        return np.linspace(0, parse_time(times), whole_number(points, "The number of points", 2))
    grid = np.array([parse_time(time) for time in times])
    if (np.diff(grid) < 0).any():
        raise MarkovError("The times are out of order. Give them from the earliest to the latest.")
    return grid


def following(rates: Matrix, shares: Floats, times: Floats) -> Iterator[Floats]:
    """The distribution at each of these times. Equal gaps share one table of P(t)."""
    for gap, equal in groupby(np.diff(times, prepend=0), lambda gap: float(f"{gap:.11e}")):
        count = len(list(equal))
        onward = uniformisation.propagator(rates, gap, count)
        for _ in range(count):
            yield (shares := onward(shares))


def history(chain: Transitions, start: object, times: object, points: int) -> pd.DataFrame:
    grid = time_grid(times, points)
    check_table(len(grid), len(chain), "Ask for fewer times, or for the last one alone.")
    rows = np.array(list(following(chain.entries(), chain.start_vector(start), grid)))
    return pd.DataFrame(rows, pd.Index(grid, name="time"), chain.index)


def transition_matrix(chain: Transitions, time: object) -> Floats:
    check_table(len(chain), len(chain), "Ask for the distribution from one start.")
    return uniformisation.exponential(chain.entries(), parse_time(time, unit=chain.unit))


def occupation_times(chain: Transitions, start: object, time: object) -> Floats:
    """The integral of p P(s) from 0 to t."""
    shares = chain.start_vector(start)
    return uniformisation.integral(
        chain.entries(), shares, parse_time(time, unit=chain.unit), left=True
    )


def settling_time(chain: Transitions, start: object) -> float:
    """A round time by which little more will change, or as far as it is quick to follow."""
    rates, shares, settled = chain.entries(), chain.start_vector(start), limit(chain, start)
    time = round_time(2 / uniformisation.Uniformised(rates).rate)
    while time < 1e100 and uniformisation.work(rates, 3 * time) < _QUICK / 10:
        if np.abs(uniformisation.propagator(rates, time)(shares) - settled).sum() / 2 < _SETTLED:
            break
        time = round_time(1.5 * time)
    return time


def crossing_time(excess: Callable[[float], float], guess: float) -> float:
    """The time at which a rising function reaches 0, by Brent's method."""
    from scipy.optimize import brentq

    if excess(0) >= 0:
        return 0.0
    early, late = 0.0, min(guess, 1e200)
    while excess(late) < 0:
        if late >= 1e200:
            return TOO_LARGE
        early, late = late, 4 * late
    return float(brentq(excess, early, late, xtol=1e-300, rtol=1e-12, maxiter=2_000))
