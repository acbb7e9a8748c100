"""Where a chain of rates is at a given time, where it has been, and when it first arrives."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis.hitting import target_mask
from markov_core.chain.analysis.stationary import limit
from markov_core.chain.analysis.transient import total_variation
from markov_core.chain.transitions import Transitions, time_series
from markov_core.chain.units import STEP, parse_time, round_time
from markov_core.errors import MarkovError, whole_number
from markov_core.labels import is_list
from markov_core.linalg import uniformisation
from markov_core.linalg.matrices import Matrix, check_table, is_exact, without_rows
from markov_core.numerics import Floats

_QUICK = 2e9
_SETTLED = 0.01


def distribution_after(chain: Transitions, shares: Floats, time: float) -> Floats:
    """p P(t). A large chain is first followed a little way, since most settle early."""
    if not time:
        return shares
    refuse_fractions(is_exact(shares))
    rates = chain.entries()
    if (work := uniformisation.work(rates, time)) > _QUICK:
        stretch = min(time / 8, _QUICK / 8 / rates.size / rates.sum(axis=1).max())
        onward = uniformisation.propagator(rates, stretch)
        for _ in range(int(min(work / _QUICK, 8))):
            shares, before, time = onward(shares), shares, time - stretch
            if _agree(shares, before) and _agree(shares, limit(chain, before)):
                return shares
    return uniformisation.propagator(rates, time)(shares)


def _agree(shares: Floats, others: Floats) -> bool:
    return np.allclose(shares, others, 1e-10, 1e-290)


def time_grid(times: Any, points: int, unit: str = STEP) -> Floats:
    """The times in a list, which must not fall, or `points` even ones from 0 to a single time."""
    if not is_list(times):
        points = whole_number(points, "The number of points", 2)
        return np.linspace(0, parse_time(times, unit=unit), points)
    grid = np.array([parse_time(time, unit=unit) for time in times])
    if (np.diff(grid) < 0).any():
        raise MarkovError("The times are out of order. Give them from the earliest to the latest.")
    return grid


def _following(rates: Matrix, shares: Floats, times: Floats) -> Iterator[Floats]:
    """The distribution at each of these times. Equal gaps share one table of P(t)."""
    for gap, equal in groupby(np.diff(times, prepend=0), lambda gap: float(f"{gap:.11e}")):
        count = len(list(equal))
        onward = uniformisation.propagator(rates, gap, count)
        for _ in range(count):
            yield (shares := onward(shares))


def history(chain: Transitions, start: object, time: object, points: int = 101) -> pd.DataFrame:
    """The distribution at `points` even times from 0 to `time`, or at each time in a list.

    >>> from markov_core import ContinuousChain
    >>> ContinuousChain([[-1, 1], [4, -4]]).history(0, [0, 0.5])["0"].round(4).tolist()
    [1.0, 0.8164]
    """
    grid = time_grid(time, points, chain.unit)
    check_table(len(grid), len(chain), "Ask for fewer times, or for the last one alone.")
    rows = np.array(list(_following(chain.entries(), chain.start_vector(start), grid)))
    return pd.DataFrame(rows, pd.Index(grid, name="time"), chain.index)


def power(chain: Transitions, time: object, *, exact: bool = False) -> pd.DataFrame:
    """P(t) = exp(Q t): the chance of being in the column's state this long after the row's.

    It is found by uniformisation (Jensen, 1953) and squaring, so no entry loses its digits.

    Each entry is right to a relative 1e-9, even when the rates are a million apart. On a large
    sparse chain, probabilities below about 1e-280 may come out as 0.

    >>> from markov_core import ContinuousChain
    >>> float(ContinuousChain([[0, 2], [0, 0]]).power(100).iloc[0, 0])
    1.383896526...e-87
    """
    refuse_fractions(exact)
    check_table(len(chain), len(chain), "Ask for the distribution from one start.")
    table = uniformisation.exponential(chain.entries(), parse_time(time, unit=chain.unit))
    return pd.DataFrame(table, chain.index, chain.index)


def occupation_times(chain: Transitions, start: object, time: object) -> "pd.Series[Any]":
    """The mean time spent in each state between 0 and `time`: the integral of p P(s).

    >>> from markov_core import ContinuousChain
    >>> ContinuousChain([[0, 2], [0, 0]]).occupation_times(0, 30).round(6).tolist()
    [0.5, 29.5]
    """
    shares, end = chain.start_vector(start), parse_time(time, unit=chain.unit)
    return time_series(chain, uniformisation.integral(chain.entries(), shares, end, left=True))


def settling_time(chain: Transitions, start: object) -> float:
    """A round time by which little more will change, or as far as it is quick to follow."""
    rates, shares, settled = chain.entries(), chain.start_vector(start), limit(chain, start)
    time = round_time(2 / uniformisation.Uniformised(rates).rate)
    while time < 1e100 and uniformisation.work(rates, 3 * time) < _QUICK / 10:
        if total_variation(uniformisation.propagator(rates, time)(shares), settled) < _SETTLED:
            break
        time = round_time(1.5 * time)
    return time


def hitting_distribution(
    chain: Transitions, targets: object, start: object, time: object, points: int = 101
) -> "pd.Series[Any]":
    """The chance of first arriving since the time before, at the times of `history`."""
    goal, grid = target_mask(chain, targets), time_grid(time, points, chain.unit)
    check_table(len(grid), 1, "Ask for fewer times.")
    arrived = []
    for shares in _following(without_rows(chain.entries(), goal), chain.start_vector(start), grid):
        arrived.append(shares[goal].sum())
        shares[goal] = 0  # So that the next time counts new arrivals alone, with no subtraction.
    return pd.Series(arrived, pd.Index(grid, name="time"), name="probability")


def refuse_fractions(exact: bool) -> None:
    if exact:
        raise MarkovError(
            "With rates, the chances at a time are no fractions. Ask for decimals, or for the "
            "formula with ChainFamily.from_chain(chain).power()."
        )
