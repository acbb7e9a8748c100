"""When a chain of rates first gets to a set of targets: the time's distribution and quantiles."""

import math
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis import hitting
from markov_core.chain.analysis.first_passage import arriving_shares, quantile_level
from markov_core.chain.continuous.transient import crossing_time, following, time_grid
from markov_core.chain.transitions import Transitions
from markov_core.labels import is_list
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import check_table, without_rows
from markov_core.linalg.uniformisation import propagator

_ROUNDING = 1e-13


def time_distribution(
    chain: Transitions, targets: object, start: object, times: object, points: int
) -> "pd.Series[float]":
    """The chance of first arriving after each time's predecessor, and by that time."""
    goal, grid = hitting.target_mask(chain, targets), time_grid(times, points)
    check_table(len(grid), 1, "Ask for fewer times.")
    arrived = []
    for shares in following(without_rows(chain.entries(), goal), chain.start_vector(start), grid):
        arrived.append(shares[goal].sum())
        shares[goal] = 0  # So that the next time counts new arrivals alone, with no subtraction.
    return pd.Series(arrived, pd.Index(grid, name="time"), name="probability")


def quantiles(
    chain: Transitions, targets: object, start: object, levels: Any, given_arrival: bool
) -> "pd.Series[float]":
    """The time by which the chain has arrived with each probability; infinite if never."""
    goal, shares = hitting.target_mask(chain, targets), chain.start_vector(start)
    wanted = [quantile_level(level) for level in (levels if is_list(levels) else [levels])]
    rates = chain.entries()
    chances, possible = hitting.hitting_probabilities(rates, goal), reaching(rates, goal)
    ever, arriving = float(shares @ chances), arriving_shares(shares, chances, possible)
    tilted = hitting.doob_transform(rates, goal)
    mean = hitting.average(hitting.hitting_times(tilted, goal), arriving)
    if given_arrival and mean < math.inf:
        ever = 1.0
    stopped = without_rows(tilted, goal)

    def excess(level: float, time: float) -> float:
        return ever * float(propagator(stopped, time)(arriving)[goal].sum()) - level

    found = [
        crossing_time(partial(excess, level), mean)
        if level < ever * (1 - _ROUNDING) or level <= ever * arriving[goal].sum()
        else math.inf
        for level in wanted
    ]
    return pd.Series(np.array(found), pd.Index(wanted, name="probability"), name="time")
