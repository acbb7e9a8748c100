"""A Plotly figure that is redrawn in place, so that it never blinks."""

import plotly.graph_objects as go

from markov_core.caching import cached
from markov_core.plots.web import figure_json
from pages.parts.stage.component import mount

_json = cached(figure_json)


def live_figure(figure: go.Figure, key: str, alt: str) -> None:
    """Show a figure in the page's theme, with buttons that save it as PNG and SVG.

    `alt` says what it shows, for a screen reader, and names the saved file. A figure whose
    `layout.meta` has a `least_width`, in pixels, scrolls sideways on a narrower screen.
    """
    mount("figure", key, {"figure": _json(figure), "alt": alt})
