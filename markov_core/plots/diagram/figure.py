"""The transition diagram as a Plotly figure of four traces, however many arrows it has.

Plotly sizes markers and type in pixels, which would not follow the arrows when the figure is
resized. Bars are in data units and shrink their text to fit, so nodes and labels are bars.
"""

import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import plotly.graph_objects as go

from markov_core.chain.transitions import Transitions
from markov_core.plots.axes import HIDDEN
from markov_core.plots.diagram.digraph import chain_digraph, digraph
from markov_core.plots.diagram.geometry import MOST_ZOOM, Scene, scene_of
from markov_core.plots.diagram.layout import Places
from markov_core.plots.diagram.lettering import LINE_HEIGHT, text_width
from markov_core.plots.style import NEUTRAL, TRANSPARENT, Trace, figure, literal
from markov_core.plots.traces import bars, dots, trace
from markov_core.probabilities import format_number

HEIGHT = 480

_BAR_PADDING = 6
_SLACK = 12
_BLANK = "\N{NO-BREAK SPACE}"


def diagram(
    chain: Transitions, places: Places | None = None, *, height: int = HEIGHT, **options: Any
) -> go.Figure:
    """A chain's diagram.

    `places` gives states an (x, y). The options are those of `digraph`: `colours` (one a state),
    `edge_labels` (text by pair of states), `focus` (a state), `flow` (the share of all moves
    to draw) and `most_edges`.

    In `places`, y runs upwards and neighbours are about 1 apart; other scales are rescaled, and
    overlapping states are pushed apart. A colour is `#rrggbb`, and an empty label hides that
    arrow's. A row of short exact entries is labelled exactly, and any other to two significant
    digits. `focus` keeps one state's arrows, or in a large chain the states near it.

    Up to 64 arrows are all drawn. Of more, the busiest are kept, 400 at most. An arrow's flow is
    its probability times its state's `traffic`, which by default is that of a short walk from a
    random start. Each state keeps its busiest way in and out. The figure grows past `height` if its
    names would be under 11 pixels.
    """
    return scene_figure(scene_of(chain_digraph(chain, **options), places), height)


def graph_diagram(
    names: Sequence[str],
    weights: Any,
    places: Places | None = None,
    *,
    height: int = HEIGHT,
    **options: Any,
) -> go.Figure:
    """The same for any square table of weights, whose rows need not sum to 1."""
    return scene_figure(scene_of(digraph(names, weights, **options), places), height)


def scene_figure(scene: Scene, height: int = HEIGHT) -> go.Figure:
    """The figure is taller than `height` if its names would otherwise be too small to read."""
    middle, size = (scene.low + scene.high).imag / 2, scene.high - scene.low
    half = max(size.imag, min(height, HEIGHT) / MOST_ZOOM) / 2
    least_width = math.ceil((size.real + 2 * _SLACK) * scene.least_zoom)
    return figure(
        [_nodes(scene), _lettering(scene), _arrows(scene), _hovers(scene)],
        max(height, math.ceil(size.imag * scene.least_zoom)),
        # As text, since Plotly would copy so many small lists one by one.
        meta={"least_width": least_width, "diagram": msgspec.json.encode(scene.outline()).decode()},
        xaxis=HIDDEN | {"range": [scene.low.real - _SLACK, scene.high.real + _SLACK]},
        yaxis=HIDDEN | {"range": [middle - half, middle + half], "scaleanchor": "x"},
        margin=dict.fromkeys("lrtb", 0),
        barmode="overlay",
        hovermode="closest",
        hoverdistance=30,
    )


def _nodes(scene: Scene) -> Trace:
    graph, diameter = scene.graph, 2 * scene.radius
    hovers = [literal(name[:200]) for name in graph.names]
    nodes = bars(
        scene.centres.real.tolist(), [diameter] * len(hovers), list(graph.colours), hovertext=hovers
    )
    nodes["marker"] |= {"cornerradius": "50%", "line": {"width": 0}}
    return nodes | {"base": (scene.centres.imag - scene.radius).tolist(), "width": diameter}


def _lettering(scene: Scene) -> Trace:
    """Each text fills the height of an invisible bar; blank lines dwarf the bar's fixed padding."""
    texts = [*scene.names, *scene.labels.values()]
    inks = [*scene.inks, *["currentColor"] * len(scene.labels)]
    heights = [(len(text.lines) + 2) * LINE_HEIGHT * text.size + _BAR_PADDING for text in texts]
    widths = [max(map(text_width, text.lines)) * text.size + 2 * _SLACK for text in texts]
    lines = ["<br>".join([_BLANK, *map(literal, text.lines), _BLANK]) for text in texts]
    return trace(
        "bar",
        orientation="h",
        base=[text.centre.real - wide / 2 for text, wide in zip(texts, widths, strict=True)],
        x=widths,
        y=[text.centre.imag for text in texts],
        width=heights,
        text=[f'<span style="color:{i}">{t}</span>' for i, t in zip(inks, lines, strict=True)],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"size": 64},
        marker={"color": TRANSPARENT, "line": {"width": 0}},
    )


def _arrows(scene: Scene) -> Trace:
    """All outlines as one filled shape, with a gap after each."""
    gap = complex(np.nan, np.nan)
    outlines = [
        np.c_[rows, np.full(len(rows), gap)].ravel() for rows in (scene.shafts, scene.heads)
    ]
    points = np.concatenate(outlines).astype(np.complex64)
    x, y = points.real.copy(), points.imag.copy()
    return trace("scatter", x=x, y=y, mode="none", fill="toself", fillcolor=NEUTRAL)


def _hovers(scene: Scene) -> Trace:
    graph = scene.graph
    spots = scene.arcs.at(scene.arcs.length / 2).ravel()
    spots[list(scene.labels)] = [label.centre for label in scene.labels.values()]
    names = [literal(name[:200]) for name in graph.names]
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist(), strict=True)
    hovers = [f"{names[a]} → {names[b]}: {format_number(p)}" for a, b, p in edges]
    return dots(spots.real.copy(), spots.imag.copy(), NEUTRAL, size=6, opacity=0, hovertext=hovers)
