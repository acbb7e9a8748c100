"""Where nodes go. A place is (x, y) with y upwards, and neighbours stand about 1 apart."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from markov_core.errors import MarkovError, quoted
from markov_core.labels import label
from markov_core.numerics import Floats, Points
from markov_core.plots.diagram.digraph import Digraph

if TYPE_CHECKING:
    import networkx as nx

Places = Mapping[str, tuple[float, float]]

LONGEST_STRAIGHT_LINE = 12
"""A longer line is folded, row by row, to stay readable."""

_ASPECT = 4 / 3
_LONGEST_RIM = 12.8
_LARGEST_PLAIN_RING = 10


def lay_out(graph: Digraph, known: Places | None = None) -> dict[str, tuple[float, float]]:
    """A place for each node. Those `known` keep theirs, and the rest fit in around them."""
    given = {label(name): place for name, place in (known or {}).items()}
    kept = {name: _checked(name, given[name]) for name in graph.names if name in given}
    if len(kept) == len(graph.names):
        return kept
    points = _filled_in(graph, kept) if 2 * len(kept) >= len(graph.names) > 2 else _fresh(graph)
    return as_places(graph.names, points)


def as_places(names: tuple[str, ...], points: Points) -> dict[str, tuple[float, float]]:
    rounded = (np.round(points, 3) + 0).tolist()
    return {name: (point.real, point.imag) for name, point in zip(names, rounded, strict=True)}


def as_points(places: Places) -> Points:
    """Places of any size as points that can be drawn; sensible ones are left as they are."""
    points = np.array([complex(*place) for place in places.values()])
    reach = 4.0 * len(points)
    largest = np.abs(points.view(np.float64)).max()
    if largest > reach:
        points = (points.view(np.float64) / largest).view(np.complex128)
        points -= points[0]
    nearest = _distances(points).min(axis=1)
    usual = np.median(nearest) if len(points) > 1 else 1.0
    if usual > 1e-9 and (largest > reach or not 0.4 <= usual <= 3):
        points = (points - np.median(points.real) - 1j * np.median(points.imag)) / usual
    return np.clip(points.view(np.float64), -reach, reach).view(np.complex128)


def spread(points: Points, gap: float) -> Points:
    """The points, pushed apart until none is nearer to another than `gap`."""
    for _ in range(200):
        distances = _distances(points)
        if distances.min() >= gap:
            break
        if distances.min() < 1e-6 * gap:  # Coincident points have no direction to part in.
            order = np.arange(len(points))
            points = points + 0.01 * gap * np.sqrt(order) * np.exp(2.4j * order)
            continue
        overlap = np.maximum(1.05 * gap - distances, 0) / distances
        points = points + 0.5 * (overlap * (points[:, None] - points)).sum(axis=1)
    return points


def crossings(points: Points, graph: Digraph) -> int:
    """How many pairs of edges would cross if they were straight."""
    tails, heads = points[graph.sources], points[graph.targets]
    along = (heads - tails).conj()[:, None]
    sides = [(along * (ends - tails[:, None])).imag for ends in (tails, heads)]
    straddles = sides[0] * sides[1] < -1e-6
    return int((straddles & straddles.T).sum()) // 2


def _distances(points: Points) -> Floats:
    distances = np.abs(points[:, None] - points)
    np.fill_diagonal(distances, np.inf)
    return distances


def _checked(name: str, place: Any) -> tuple[float, float]:
    try:
        x, y = map(float, place)
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not (math.isfinite(x) and math.isfinite(y)):
        raise MarkovError(f"The place of {quoted(name)} is {quoted(place)}. Give two numbers.")
    return x, y


def _fresh(graph: Digraph) -> Points:
    if len(graph.names) == 2 == np.count_nonzero(graph.sources != graph.targets):
        return _line(2)  # The commonest first picture need not wait for NetworkX to load.
    import networkx as nx

    from markov_core.plots.diagram.flow_layout import ends_of, layered

    count = len(graph.names)
    moves: nx.DiGraph[int] = nx.empty_graph(count, create_using=nx.DiGraph)
    pairs = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
    moves.add_edges_from((a, b) for a, b in pairs if a != b)
    links, ends = moves.to_undirected(), ends_of(moves)
    degrees = [len(links[node]) for node in links]
    if max(degrees) <= 2 and nx.is_connected(links):
        tips = [node for node in links if degrees[node] == min(degrees)]
        first = max(tips, key=lambda node: node not in ends)
        order = np.argsort(list(nx.dfs_preorder_nodes(links, first)))
        side = 1.6 if count == 3 else 1.1  # A triangle needs room inside for three labels.
        return (_ring(count, side) if min(degrees) == 2 else _line(count))[order]
    if ends:
        columns = layered(moves, ends)
        starts = [node for node in moves if not moves.in_degree(node)]
        return _springs(links, starts, ends) if columns is None else columns
    density = nx.density(links)
    ring = _ring(count, 1 + density * (0.9 if count == 4 else 0.6))
    if not links.number_of_edges() or (density > 0.7 and count <= 2 * _LARGEST_PLAIN_RING):
        return ring
    springs = _springs(links, [], [])
    if count > _LARGEST_PLAIN_RING:
        return springs
    toured = ring[np.argsort(list(nx.dfs_preorder_nodes(links)))]
    return min(springs, ring, toured, key=lambda points: crossings(points, graph))


def _line(count: int) -> Points:
    if count <= LONGEST_STRAIGHT_LINE:
        side = min(max(1.5 - 0.1 * count, 0.78), 1.2)
        return np.array([at * side for at in range(count)], dtype=np.complex128)
    per_row = math.ceil(math.sqrt(count * _ASPECT * 1.4))
    row, column = np.divmod(np.arange(count), per_row)
    folded: Points = 0.85 * np.where(row % 2, per_row - 1 - column, column) - 1.15j * row
    return folded


def _ring(count: int, side: float) -> Points:
    """Clockwise from the top; an even ring lies on a side, which takes less height."""
    side = min(side, max(_LONGEST_RIM / count, 0.75))
    turns = (np.arange(count) - (0 if count % 2 else 0.5)) / count
    ring: Points = 1j * np.exp(-2j * np.pi * turns) * side / (2 * math.sin(math.pi / count))
    return ring


def _springs(links: "nx.Graph[int]", starts: list[int], ends: list[int]) -> Points:
    """Kamada and Kawai's layout, its longest way across, any ends on the right."""
    import networkx as nx

    from markov_core.plots.diagram.flow_layout import turned_to

    hops = nx.floyd_warshall_numpy(links)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max() / 2 + 1
    found = nx.kamada_kawai_layout(links, dist=dict(enumerate(dict(enumerate(h)) for h in hops)))
    points = np.array([complex(*found[node]) for node in links])
    points -= points.mean()
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    points = -points if points[0].real > 0 else points
    points = turned_to(points, starts, ends) if ends else points
    points = points.conj() if points[0].imag < 0 else points
    points.real *= max(_ASPECT * np.ptp(points.imag) / np.ptp(points.real), 1)
    usual = max(float(np.median(_distances(points).min(axis=1))), 0.5 / len(points))
    side = 1.2 if len(points) <= _LARGEST_PLAIN_RING else 0.8
    return spread(points * side / usual, 0.9 * side)


def _filled_in(graph: Digraph, kept: Places) -> Points:
    """Each new node takes a free spot that keeps the picture compact."""
    taken = dict(zip(kept, as_points(kept), strict=True))
    around = 1.25 * np.exp(2j * np.pi * np.arange(48) / 48)
    for name in graph.names:
        if name not in taken:
            points = np.array(list(taken.values()))
            spots = (points[:, None] + around).ravel()
            spots = spots[np.abs(spots[:, None] - points).min(axis=1) > 1.2]
            away = spots - points.mean()
            taken[name] = spots[np.argmin(np.hypot(away.real / 1.1, away.imag) + 1e-3 * away.imag)]
    return np.array([taken[name] for name in graph.names])
