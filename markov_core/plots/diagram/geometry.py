"""A diagram as plain shapes, which the Plotly figure, the SVG file and the player all draw.

Everything, type included, is in one unit (a pixel at natural size, y upwards), so a picture scales
as a whole and what is apart here is apart in a container of any size.
"""

from dataclasses import dataclass

import numpy as np

from markov_core.numerics import Floats, Ints
from markov_core.plots.diagram.arcs import Arcs, loop_reach, route
from markov_core.plots.diagram.digraph import MAX_LABELLED_EDGES, Digraph
from markov_core.plots.diagram.layout import (
    Places,
    Points,
    as_places,
    as_points,
    crossings,
    lay_out,
    spread,
)
from markov_core.plots.diagram.lettering import Obstacles, Text, fit_names, half_boxes, place_labels

MOST_ZOOM = 1.55
"""A small picture is not enlarged beyond this in a box 480 pixels high."""

_LABEL_MARGIN = 48 + 24j


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Digraph
    centres: Points
    radius: float
    names: list[Text]
    arcs: Arcs
    shafts: Points
    """A row a polygon. An arrow's shaft is in several pieces if a label lies across it."""
    owners: Ints
    """The edge that each piece belongs to."""
    heads: Points
    """A triangle an edge."""
    labels: dict[int, Text]
    """By edge."""
    low: complex
    high: complex
    """The corners of the frame."""

    def moved(self, node: int, centre: complex) -> dict[str, tuple[float, float]]:
        """The places after dragging one node to this point of the picture."""
        centres = self.centres.copy()
        centres[node] = centre
        return as_places(self.graph.names, centres / _spacing(self.radius))


def scene_of(graph: Digraph, places: Places | None = None) -> Scene:
    """Work out every shape. Nodes without a place are laid out."""
    radius, names = fit_names(graph.names)
    centres = spread(as_points(lay_out(graph, places)) * _spacing(radius), 2 * radius + 26)
    arcs = route(centres, radius, graph.sources, graph.targets)
    widths = 1.2 + 3.8 * np.minimum(graph.strengths, 1)[:, None]
    necks = arcs.length - (7.5 + 1.5 * widths)
    heads = _heads(arcs, necks, widths)
    labels: dict[int, Text] = {}
    if any(graph.labels):
        lines = arcs.at(arcs.length * np.linspace(0, 1, 96)).ravel()
        tangled = crossings(centres, graph) > 0
        obstacles = Obstacles(centres, radius, heads.mean(axis=1), lines, tangled)
        labels = place_labels(graph.labels, arcs, widths, obstacles)
    spots = np.array([label.centre for label in labels.values()], dtype=np.complex128)
    halves = np.array([half_boxes(label.lines, label.size)[0] for label in labels.values()])
    owners, first, last = _pieces(arcs, necks + 1, widths, spots, halves)
    shafts = _shafts(arcs.rows(owners), first, last, widths[owners])
    # The frame has room for a labelled loop on any node, so that it stays put as numbers change.
    margin = loop_reach(radius) * (1 + 1j) + _LABEL_MARGIN
    extent = [centres - margin, centres + margin, shafts.ravel(), spots - halves, spots + halves]
    points = np.concatenate(extent)
    return Scene(
        graph,
        centres,
        radius,
        [Text(centre, *name) for centre, name in zip(centres.tolist(), names, strict=True)],
        arcs,
        shafts,
        owners,
        heads,
        labels,
        complex(points.real.min() - 2, points.imag.min() - 2),
        complex(points.real.max() + 2, points.imag.max() + 2),
    )


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a `#rrggbb` colour."""
    if len(colour) != 7 or colour[0] != "#":
        return "#000000"
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"


def _spacing(radius: float) -> float:
    return 2 * radius + 76


def _heads(arcs: Arcs, necks: Floats, widths: Floats) -> Points:
    base, tip = arcs.at(necks), arcs.at(arcs.length)
    barb = 1j * (tip - base) / np.abs(tip - base) * (2.9 + 0.95 * widths)
    return np.hstack([base + barb, tip, base - barb])


def _pieces(
    arcs: Arcs, ends: Floats, widths: Floats, spots: Points, halves: Points
) -> tuple[Ints, Floats, Floats]:
    """The stretches of shaft that pass under no label: each one's edge, start and end."""
    if not len(spots):
        return np.arange(len(ends)), np.zeros(ends.shape), ends
    steps = 96
    middles = arcs.at(ends * (np.arange(steps) + 0.5) / steps)
    slack = widths / 2 + ends / steps / 2 + 1
    x, y = middles.real.astype(np.float32), middles.imag.astype(np.float32)
    near = np.ones((len(ends), len(spots)), dtype=bool)
    for line, at, reach in ((x, spots.real, halves.real), (y, spots.imag, halves.imag)):
        near &= line.min(axis=1)[:, None] - slack < at + reach
        near &= line.max(axis=1)[:, None] + slack > at - reach
    edge, label = np.nonzero(near)
    spot, half = spots[label, None], halves[label, None] + slack[edge] * (1 + 1j)
    under = (np.abs(x[edge] - spot.real) < half.real) & (np.abs(y[edge] - spot.imag) < half.imag)
    pair, step = np.nonzero(under)
    drawn = np.ones((len(ends), steps), dtype=np.int8)
    drawn[edge[pair], step] = 0
    changes = np.diff(drawn, prepend=0, append=0)
    (owners, first), (_, last) = np.nonzero(changes == 1), np.nonzero(changes == -1)
    stride = ends[owners] / steps
    return owners, first[:, None] * stride, last[:, None] * stride


def _shafts(arcs: Arcs, first: Floats, last: Floats, widths: Floats) -> Points:
    corners = 24 if len(first) <= MAX_LABELLED_EDGES else 12
    along = first + (last - first) * np.linspace(0, 1, corners)
    middle, side = arcs.at(along), 0.5j * widths * arcs.direction(along)
    return np.hstack([middle + side, (middle - side)[:, ::-1]])
