"""A diagram as plain shapes, which the Plotly figure, the SVG file and the player all draw.

Everything, type included, is in one unit (a pixel at natural size, y upwards), so a picture scales
as a whole and what is apart here is apart in a container of any size.
"""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import numpy as np

from markov_core.numerics import Floats, Ints, Points
from markov_core.plots.diagram import layout, lettering
from markov_core.plots.diagram.arcs import Arcs, loop_reach, route
from markov_core.plots.diagram.digraph import Digraph
from markov_core.plots.diagram.layout import Places
from markov_core.plots.diagram.lettering import DOT_RADIUS, SMALLEST_NAME, Obstacles, Text
from markov_core.plots.diagram.thinning import READABLE_EDGES
from markov_core.plots.style import ink_on
from markov_core.probabilities import format_number

MOST_ZOOM = 1.55
"""A small picture is not enlarged beyond this in a box 480 pixels high."""

_LABEL_MARGIN = 48 + 24j


@dataclass(frozen=True, eq=False)
class Scene:
    graph: Digraph
    centres: Points
    radius: float
    spacing: float
    """The length of a unit of the places."""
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

    @property
    def frame(self) -> list[float]:
        """On a screen: left, top, width and height."""
        size = self.high - self.low
        return [self.low.real, -self.high.imag, size.real, size.imag]

    @property
    def inks(self) -> list[str]:
        """The colour of each name."""
        beside = self.radius == DOT_RADIUS
        return ["currentColor" if beside else ink_on(colour) for colour in self.graph.colours]

    @property
    def least_zoom(self) -> float:
        """Any smaller, and a name could not be read."""
        return SMALLEST_NAME / min(name.size for name in self.names)

    @property
    def places(self) -> dict[str, tuple[float, float]]:
        return layout.as_places(self.graph.names, self.centres / self.spacing)

    def place_at(self, x: float, y: float) -> tuple[float, float]:
        """The place of a point of the picture, whose y runs downwards as on a screen."""
        return round(x / self.spacing, 3), round(-y / self.spacing, 3)

    def outline(self) -> dict[str, Any]:
        """Where things are, as plain data, for a browser to point at and move things along.

        Names are percent-encoded, so that nothing that reads a figure can take one for markup.
        """
        graph = self.graph
        names = [quote(name, errors="replace") for name in graph.names]
        nodes = [
            {"name": name, "colour": colour, "centre": at}
            for name, colour, at in zip(names, graph.colours, _on_screen(self.centres), strict=True)
        ]
        for node, text in zip(nodes, self.names if self.radius == DOT_RADIUS else (), strict=False):
            node["label"] = _box(text)
        routes = _on_screen(self.arcs.at(self.arcs.length * np.linspace(0, 1, 13)))
        ends = zip(graph.sources.tolist(), graph.targets.tolist(), strict=True)
        edges = [
            {"from": a, "to": b, "weight": p, "text": format_number(p, 2), "route": route}
            for (a, b), p, route in zip(ends, graph.weights.tolist(), routes, strict=True)
        ]
        for edge, label in self.labels.items():
            edges[edge]["label"] = _box(label)
        return {
            "frame": self.frame,
            "leastZoom": float(self.least_zoom),
            "mostZoom": MOST_ZOOM,
            "radius": float(self.radius),
            "nodes": nodes,
            "edges": edges,
        }


def scene_of(graph: Digraph, places: Places | None = None) -> Scene:
    """Work out every shape. Nodes without a place are laid out."""
    radius, spacing, names = lettering.fit_names(graph.names)
    points = layout.as_points(layout.lay_out(graph, places))
    centres = layout.spread(points * spacing, 2 * radius + 26)
    arcs = route(centres, radius, graph.sources, graph.targets)
    widths = 1.2 + 3.8 * np.minimum(graph.strengths, 1)[:, None]
    necks = arcs.length - (7.5 + 1.5 * widths)
    heads = _heads(arcs, necks, widths)
    names = [name._replace(centre=at) for name, at in zip(names, centres.tolist(), strict=True)]
    labels: dict[int, Text] = {}
    beside: list[Text] = []
    if any(graph.labels) or radius == DOT_RADIUS:
        lines = arcs.at(arcs.length * np.linspace(0, 1, 96)).ravel()
        tangled = layout.crossings(centres, graph) > 0
        obstacles = Obstacles(centres, radius, heads.mean(axis=1), lines, tangled, ())
        if radius == DOT_RADIUS:
            names = beside = lettering.place_names(names, obstacles)
        labels = lettering.place_labels(
            graph.labels, arcs, widths, obstacles._replace(names=beside)
        )
    texts = [*labels.values(), *beside]
    spots = np.array([text.centre for text in texts], dtype=np.complex128)
    halves = np.array([text.half for text in texts])
    owners, first, last = _pieces(arcs, necks + 1, widths, spots, halves)
    shafts = _shafts(arcs.rows(owners), first, last, widths[owners])
    # The frame has room for a labelled loop on any node, so that it stays put as numbers change.
    labelled = bool(labels) or not len(graph.sources)
    margin = loop_reach(radius) * (1 + 1j) + _LABEL_MARGIN * labelled
    extent = np.r_[
        centres - margin, centres + margin, shafts.ravel(), spots - halves, spots + halves
    ]
    low = complex(extent.real.min() - 2, extent.imag.min() - 2)
    high = complex(extent.real.max() + 2, extent.imag.max() + 2)
    shapes = arcs, shafts, owners, heads
    return Scene(graph, centres, radius, spacing, names, *shapes, labels, low, high)


def _box(text: Text) -> Any:
    """Its centre on the screen, and half its width and height."""
    return _on_screen(np.array([text.centre, text.half.conjugate()]))


def _on_screen(points: Points) -> Any:
    """Nested lists that end in [x, y], with y downwards."""
    return np.stack([points.real, -points.imag], axis=-1).round(1).tolist()


def _heads(arcs: Arcs, necks: Floats, widths: Floats) -> Points:
    base, tip = arcs.at(necks), arcs.at(arcs.length)
    barb = 1j * (tip - base) / np.abs(tip - base) * (2.9 + 0.95 * widths)
    return np.hstack([base + barb, tip, base - barb])


def _pieces(
    arcs: Arcs, ends: Floats, widths: Floats, spots: Points, halves: Points
) -> tuple[Ints, Floats, Floats]:
    """The stretches of shaft that pass under no text: each one's edge, start and end."""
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
    corners = 24 if len(first) <= READABLE_EDGES else 12
    along = first + (last - first) * np.linspace(0, 1, corners)
    middle, side = arcs.at(along), 0.5j * widths * arcs.direction(along)
    return np.hstack([middle + side, (middle - side)[:, ::-1]])
