"""Laying out, from left to right, a graph that flows to its ends."""

import math
from itertools import combinations

import networkx as nx
import numpy as np

from markov_core.numerics import Floats, Ints, Points

_COLUMN_GAP, _ROW_GAP = 1.2, 1.0
_MOST_NODES_REORDERED = 60


def ends_of(moves: "nx.DiGraph[int]") -> list[int]:
    """The nodes with no way out, provided that every other node leads to one."""
    ends = [node for node in moves if not moves.out_degree(node) and moves.in_degree(node)]
    reached = sum(map(len, nx.bfs_layers(moves.reverse(copy=False), ends)))
    return ends if reached == len(moves) else []


def layered(moves: "nx.DiGraph[int]", ends: list[int]) -> Points | None:
    """A column a generation, and the ends in the last; None if a move leads back."""
    if not nx.is_directed_acyclic_graph(moves):
        return None
    tallest = max(4, math.ceil(math.sqrt(len(moves))))
    inner = moves.subgraph(set(moves) - set(ends))
    layers = [*map(sorted, nx.topological_generations(inner)), ends]
    columns = [
        part for layer in layers for part in np.array_split(layer, math.ceil(len(layer) / tallest))
    ]
    if len(columns) > 2 * tallest:
        return None
    points = np.zeros(len(moves), dtype=np.complex128)
    for at, column in enumerate(columns):
        # Odd columns stand a little lower, so that few arrows run through a node.
        heights = (len(column) - 1) / 2 - np.arange(len(column)) - 0.5 * (at % 2)
        points[column] = at * _COLUMN_GAP + 1j * _ROW_GAP * heights
    if len(moves) <= _MOST_NODES_REORDERED:
        _untangle(points, columns, nx.to_numpy_array(moves.to_undirected()))
    return points


def turned_to(points: Points, starts: list[int], ends: list[int]) -> Points:
    """Any layout, turned to have its ends on the right, with starts and ends beyond the rest."""
    inner = np.delete(points, ends)
    turned: Points = points * np.exp(-1j * np.angle(points[ends].mean() - inner.mean()))
    others, gap = np.delete(turned.real, starts + ends), 0.15 * np.ptp(points.real)
    turned.real[starts], turned.real[ends] = others.min() - gap, others.max() + gap
    return turned


def _untangle(points: Points, columns: list[Ints], joined: Floats) -> None:
    """Swap nodes within their columns for as long as that shortens the edges."""
    for _ in range(8):
        before = points.copy()
        for pair in (list(pair) for column in columns for pair in combinations(column, 2)):
            lengths = np.abs(points[pair, None] - points)
            lengths[:, pair] = 0
            if (joined[pair] * (lengths[::-1] - lengths)).sum() < -1e-9:
                points[pair] = points[pair[::-1]]
        if (points == before).all():
            return
