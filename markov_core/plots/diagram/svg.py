"""The transition diagram as SVG: the exported file, and the picture in the player."""

from collections import defaultdict
from html import escape
from typing import Any

import numpy as np

from markov_core.chain.transitions import Transitions
from markov_core.numerics import Points
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.geometry import Scene, scene_of
from markov_core.plots.diagram.layout import Places
from markov_core.plots.diagram.lettering import LINE_HEIGHT, Text
from markov_core.plots.style import NEUTRAL
from markov_core.probabilities import format_number

_FONTS = "'Source Sans', 'Source Sans 3', Helvetica, Arial, sans-serif"


def diagram_svg(chain: Transitions, places: Places | None = None, **options: Any) -> str:
    """A chain's diagram as an SVG document, in dark ink on white. Options are as for `diagram`."""
    return scene_svg(scene_of(chain_digraph(chain, **options), places))


def scene_svg(scene: Scene, paper: bool = True) -> str:
    """Without `paper`, the picture is see-through and takes its ink from the page around it."""
    view = "{:.1f} {:.1f} {:.1f} {:.1f}".format(*scene.frame)
    corner = 'x="{:.1f}" y="{:.1f}"'.format(*scene.frame[:2])
    extent = 'width="{:.1f}" height="{:.1f}"'.format(*scene.frame[2:])
    ink = ' color="#1c2026"' if paper else ""
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" {extent}{ink} '
            f'font-family="{_FONTS}" text-anchor="middle">',
            f"<desc>Transition diagram. {_text(scene.graph.hidden)}</desc>",
            f'<rect {corner} {extent} fill="#ffffff"/>' if paper else "",
            *_edges(scene),
            *_nodes(scene),
            "</svg>",
        ]
    )


def thumbnail_svg(scene: Scene) -> str:
    """The shape of a diagram, without text, in lines that can be seen at any size."""
    view = "{:.0f} {:.0f} {:.0f} {:.0f}".format(*scene.frame)
    routes = (" ".join(f"{x:.0f},{y:.0f}" for x, y in e["route"]) for e in scene.outline()["edges"])
    radius = max(scene.radius, scene.frame[2] / 45)
    nodes = (
        f'<circle cx="{at.real:.0f}" cy="{-at.imag:.0f}" r="{radius:.0f}" fill="{escape(colour)}"/>'
        for at, colour in zip(scene.centres, scene.graph.colours, strict=True)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}"><path d="M{"M".join(routes)}" '
        f'fill="none" stroke="{NEUTRAL}" vector-effect="non-scaling-stroke"/>{"".join(nodes)}</svg>'
    )


def _edges(scene: Scene) -> list[str]:
    graph, outlines = scene.graph, defaultdict(list)
    for edge, piece in zip(scene.owners.tolist(), _outlines(scene.shafts), strict=True):
        outlines[edge].append(piece)
    groups = []
    for edge, head in enumerate(_outlines(scene.heads)):
        ends = f"{graph.names[graph.sources[edge]]} → {graph.names[graph.targets[edge]]}"
        label = _lines(scene.labels[edge], "currentColor") if edge in scene.labels else ""
        groups.append(
            f'<g class="edge" fill="{NEUTRAL}">'
            f"<title>{_text(ends)}: {format_number(graph.weights[edge])}</title>"
            f'<path d="{"".join(outlines[edge])}{head}"/>{label}</g>'
        )
    return groups


def _outlines(polygons: Points) -> list[str]:
    template = "M" + " ".join(["%.1f,%.1f"] * polygons.shape[1]) + "Z"
    return [template % tuple(row) for row in polygons.conj().copy().view(np.float64).tolist()]


def _nodes(scene: Scene) -> list[str]:
    nodes = scene.graph.names, scene.names, scene.centres, scene.graph.colours, scene.inks
    return [
        f'<g class="node"><title>{_text(name)}</title>'
        f'<circle cx="{centre.real:.1f}" cy="{-centre.imag:.1f}" '
        f'r="{scene.radius:.1f}" fill="{escape(colour)}"/>{_lines(text, ink)}</g>'
        for name, text, centre, colour, ink in zip(*nodes, strict=True)
    ]


def _lines(text: Text, ink: str) -> str:
    # Baselines are given outright, since slide programs ignore `dominant-baseline`.
    top = -text.centre.imag + text.size * (0.34 - LINE_HEIGHT * (len(text.lines) - 1) / 2)
    return "".join(
        f'<text x="{text.centre.real:.1f}" y="{top + row * LINE_HEIGHT * text.size:.1f}" '
        f'font-size="{text.size:.1f}" fill="{ink}">{_text(line)}</text>'
        for row, line in enumerate(text.lines)
    )


def _text(text: str) -> str:
    """Users' text, less the control characters that XML forbids."""
    return escape("".join(letter if letter.isprintable() else " " for letter in text[:400]))
