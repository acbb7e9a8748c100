"""Choosing the arrows of a crowded diagram, by the share of all moves that each one carries."""

import numpy as np
from scipy import sparse

from markov_core.numerics import Floats, Ints

READABLE_EDGES = 64
"""A diagram with more arrows than this is crowded."""
MAX_DRAWN_EDGES = 400

_STEPS_FOLLOWED = 50


def departures(matrix: sparse.csr_array) -> Floats:
    """How often a walk from a random state leaves each state in its first 50 steps.

    A walk that has been absorbed makes no more moves.
    """
    moving = matrix.diagonal() < matrix.sum(axis=1)
    backward, shares = matrix.T, np.ones(matrix.shape[0])
    total = np.zeros(len(shares))
    for _ in range(_STEPS_FOLLOWED):
        total += shares
        shares = backward @ shares
    return total * moving


def readable_count(nodes: int, edges: int) -> int:
    """All the arrows of a sparse graph, and about two a node of a dense one."""
    if edges <= max(READABLE_EDGES, min(4 * nodes, 120), 2 * nodes):
        return edges
    return max(2 * nodes, 30)


def busiest(
    sources: Ints, targets: Ints, flows: Floats, most: int, share: float | None = None
) -> Ints:
    """Up to `most` edges, in their own order; with `share`, enough to carry that much of the flow.

    Each node's busiest way out comes first and then its busiest way in, so that none seems a dead
    end or out of reach.
    """
    # Ties go to each node's first edges, or the first nodes would take them all.
    order = np.lexsort([np.arange(len(sources)) - np.searchsorted(sources, sources), -flows])
    links = order[sources[order] != targets[order]]
    tier = np.full(len(flows), 2)
    for rank, ends in ((1, targets), (0, sources)):
        tier[links[np.unique(ends[links], return_index=True)[1]]] = rank
    order = order[np.argsort(tier[order], kind="stable")]
    if share is not None and share < 1:
        needed = int(np.searchsorted(np.cumsum(flows[order]), share * flows.sum())) + 1
        most = min(most, max(needed, int(np.count_nonzero(tier < 2))))
    return np.sort(order[:most])
