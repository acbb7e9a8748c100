"""Plotly figures that are redrawn in place, so that they never blink."""

import plotly.graph_objects as go

from markov_core.caching import cached
from markov_core.plots.chain.triangle import percentages_at
from markov_core.plots.web import figure_json
from markov_core.views.blocks import Figure, Triangle
from pages.parts.stage.component import Edit, mount
from pages.parts.state.workspace import workspace

_json = cached(figure_json)


def live_figure(figure: go.Figure, key: str, alt: str) -> None:
    """Show a figure in the page's theme, with buttons that save it as PNG and SVG.

    `alt` says what it shows, for a screen reader, and names the saved file. A figure whose
    `layout.meta` has a `least_width`, in pixels, scrolls sideways on a narrower screen.
    """
    mount("figure", key, {"figure": _json(figure), "alt": alt})


def show_figure(block: Figure, key: str) -> None:
    live_figure(block.figure, key, block.alt)


def show_triangle(block: Triangle, key: str) -> None:
    def dragged(edit: Edit) -> None:
        work, (x, y) = workspace(), edit["spot"]
        shares = zip(work.chain.states, percentages_at(x, -y), strict=False)
        start = {state: f"{percent / 100:g}" for state, percent in shares}
        work.put(work.model.started(start), gesture=edit["gesture"])

    mount("triangle", key, {"figure": _json(block.figure), "alt": block.alt}, dragged)
