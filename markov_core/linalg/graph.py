"""What follows from which entries are positive. No tolerance is involved."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from markov_core.linalg.matrices import Matrix, edges, is_dense, submatrix, to_csr, without_rows
from markov_core.numerics import Bools, Ints


class Components(NamedTuple):
    """Communicating classes, numbered in the order of their first states."""

    of_state: Ints
    closed: Bools
    """For each class, whether nothing leaves it."""

    @property
    def recurrent(self) -> Bools:
        return self.closed[self.of_state]

    def members(self) -> list[Ints]:
        """The states of each class."""
        order = np.argsort(self.of_state, kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.of_state))[:-1])


class Cycles(NamedTuple):
    periods: Ints
    """For each class; 0 for a lone state that never returns."""
    groups: Ints
    """For each state, the number of its cyclic subclass: a class of period d has d of them."""


def reaching(matrix: Matrix, goals: Bools, stops: Bools | None = None) -> Bools:
    """The states with a path to a goal that does not go on from any of `stops`."""
    if not is_dense(matrix):
        return _sparse_reaching(matrix if stops is None else without_rows(matrix, stops), goals)
    waiting = ~goals if stops is None else ~(goals | stops)
    found, frontier = goals.copy(), goals.nonzero()[0]
    while frontier.size and waiting.any():
        rows = waiting.nonzero()[0]
        links = (
            matrix[rows][:, frontier] if len(rows) < len(frontier) else matrix[:, frontier][rows]
        )
        frontier = rows[links.any(axis=1)]
        found[frontier], waiting[frontier] = True, False
    return found


def _sparse_reaching(matrix: Matrix, goals: Bools) -> Bools:
    """One search of the reversed graph, from an added state that leads to every goal."""
    size, back = len(goals), sparse.csc_array(matrix)
    heads = np.concatenate([back.indices, np.flatnonzero(goals)], dtype=np.int32)
    offsets = np.append(back.indptr, len(heads)).astype(np.int32)
    graph = sparse.csr_array((np.ones(len(heads)), heads, offsets), (size + 1, size + 1))
    found = np.zeros(size + 1, dtype=bool)
    found[sparse.csgraph.breadth_first_order(graph, size, return_predecessors=False)] = True
    return found[:size]


def components(matrix: Matrix) -> Components:
    size = matrix.shape[0]
    whole = Components(np.zeros(size, dtype=np.intp), np.ones(1, dtype=bool))
    before = after = np.zeros(size, dtype=bool)
    if is_dense(matrix):
        # Most of a dense chain is usually one class, which two searches find without a graph.
        middle = np.arange(size) == size // 2
        before, after = reaching(matrix, middle), reaching(matrix.T, middle)
    rest = np.flatnonzero(~(before & after))
    if not rest.size:
        return whole
    graph = to_csr(submatrix(matrix, rest))
    count, of_rest = sparse.csgraph.connected_components(graph, connection="strong")
    if count == 1 and len(rest) == size:
        return whole
    found, closed = np.full(size, count), np.ones(count + 1, dtype=bool)
    found[rest], closed[count] = of_rest, not after[rest].any()
    tails = np.repeat(of_rest, np.diff(graph.indptr))
    closed[tails[tails != of_rest[graph.indices]]] = closed[of_rest[before[rest]]] = False
    order = np.argsort(np.unique(found, return_index=True)[1])
    return Components(np.argsort(order)[found], closed[order])


def cycles(matrix: Matrix, of_state: Ints) -> Cycles:
    """A class's period is the greatest common divisor of depth(i) + 1 - depth(j) over its edges."""
    periods = np.zeros(of_state.max() + 1, dtype=np.intp)
    periods[of_state[matrix.diagonal() > 0]] = 1
    undecided = (periods == 0) & (np.bincount(of_state) > 1)
    if not undecided.any():
        return Cycles(periods, of_state)
    tails, heads, _ = edges(to_csr(matrix))
    inside = (of_state[tails] == of_state[heads]) & undecided[of_state[tails]]
    tails, heads = tails[inside], heads[inside]
    graph = sparse.csr_array((np.ones(len(tails)), (tails, heads)), matrix.shape)
    roots = np.unique(of_state, return_index=True)[1]
    distances = sparse.csgraph.dijkstra(graph, indices=roots, min_only=True)
    depths = np.nan_to_num(distances, posinf=0).astype(np.intp)
    np.gcd.at(periods, of_state[tails], depths[tails] + 1 - depths[heads])
    widths = np.maximum(periods, 1)
    return Cycles(periods, (np.cumsum(widths) - widths)[of_state] + depths % widths[of_state])
