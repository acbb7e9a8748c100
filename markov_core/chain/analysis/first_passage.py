"""Whether and when the chain first gets to a set of targets, from one start."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis import hitting
from markov_core.chain.by_state import start_distribution
from markov_core.chain.transitions import Transitions
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    from_edges,
    full,
    is_exact,
    without_rows,
)
from markov_core.numerics import Bools, Floats


class FirstPassage(NamedTuple):
    """The way from one start, which may be a mixture, to the targets."""

    first: Any
    """The chance of arriving before any avoided state."""
    chance: Any
    mean: Any
    mean_given_arrival: Any
    deviation: float
    """The standard deviation of the time, given arrival."""


def by_start(
    chain: Transitions, targets: object, avoid: object = (), exact: bool = False
) -> pd.DataFrame:
    """The parts of a `FirstPassage` from every state, with the variance given arrival."""
    matrix, goal = chain.entries(exact), hitting.target_mask(chain, targets)
    avoided, arrives = hitting.avoided_mask(chain, avoid, goal), hitting.arrival(matrix, goal)
    chances = hitting.hitting_probabilities(matrix, goal)
    means, variances = hitting.hitting_moments(
        hitting.doob_transform(matrix, goal), goal, chain.is_continuous
    )
    columns = {
        "first": hitting.hitting_probabilities(matrix, goal, avoided) if avoided.any() else chances,
        "chance": chances,
        "mean": np.where(arrives.certain, means, np.inf),
        "mean given arrival": means,
        "variance": variances,
    }
    return pd.DataFrame(columns, chain.index)


def from_start(chain: Transitions, table: pd.DataFrame, start: object) -> FirstPassage:
    """Weigh the rows of `by_start` by a start."""
    first, chances, means, given, variances = table.to_numpy().T
    shares = start_distribution(chain, start, is_exact(first))
    arriving = arriving_shares(shares, chances, given < np.inf)
    mean = hitting.average(given, arriving)
    deviation = variance = hitting.average(variances, arriving)
    if variance < TOO_LARGE:
        gaps = ((given[arriving > 0] - mean) ** 2).clip(max=TOO_LARGE / 2)
        deviation = math.sqrt(variance + arriving[arriving > 0] @ gaps)
    return FirstPassage(
        shares @ first, shares @ chances, hitting.average(means, shares), mean, deviation
    )


def arriving_shares(shares: Numbers, chances: Numbers, possible: Bools) -> Numbers:
    """Where the runs that arrive start from, if any do."""
    # The second stands in where every chance is too small for a float.
    weights = next((w for w in (shares * chances, shares * possible) if w.any()), shares)
    return weights / weights.sum()


def with_absorbing(matrix: Matrix, targets: Bools) -> Matrix:
    """The chain that stays at a target once there."""
    places = np.flatnonzero(targets)
    stays = from_edges(places, places, full(len(places), 1, matrix), len(targets), matrix)
    return without_rows(matrix, targets) + stays


def fewest_steps(chain: Transitions, targets: object) -> Floats:
    goal = np.flatnonzero(hitting.target_mask(chain, targets))
    return sparse.csgraph.dijkstra(chain.sparse.T, indices=goal, unweighted=True, min_only=True)
