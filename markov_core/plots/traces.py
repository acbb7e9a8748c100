"""The traces that figures are made of. Further keywords are Plotly's own.

A trace is in the legend if it has a `name`, which may be a user's text. It answers the pointer if
it has a `hover` template or a `hovertext`.
"""

from collections.abc import Sequence
from typing import Any

from markov_core.plots.style import Trace, faded, ink_on, shortened

MOST_MARKERS = 60
SHARE = "%{y:.3~%}"
"""The hover of a share."""


def trace(kind: str, name: str = "", hover: str = "", **more: Any) -> Trace:
    found = {"type": kind, "name": shortened(name), "showlegend": bool(name)}
    if hover:
        found["hovertemplate"] = hover + "<extra></extra>" * (not name)
    else:
        found["hoverinfo"] = "text" if "hovertext" in more else "skip"
    return found | {key: value for key, value in more.items() if value is not None}


def line(
    x: Any,
    y: Any,
    colour: str,
    name: str = "",
    hover: str = "",
    *,
    width: float = 2.5,
    dash: str = "solid",
    shape: str = "linear",
    marked: bool = False,
    **more: Any,
) -> Trace:
    """With `x` None, the points are at 0, 1, 2 and so on. If `marked`, a few points get dots."""
    mode = "lines+markers" if marked and len(y) <= MOST_MARKERS else "lines"
    look = {"color": colour, "width": width, "dash": dash, "shape": shape}
    return trace("scatter", name, hover, x=x, y=y, mode=mode, line=look, **more)


def level(value: float, span: Sequence[Any], colour: str) -> Trace:
    """A dashed line at an exact value."""
    return line(list(span), [value, value], colour, width=1.5, dash="dash")


def dots(
    x: Any,
    y: Any,
    colour: Any,
    name: str = "",
    hover: str = "",
    *,
    size: Any = 13,
    symbol: Any = "circle",
    **more: Any,
) -> Trace:
    """The colour, size and symbol are one for all, or one a dot."""
    mode = "markers+text" if "text" in more else "markers"
    marker = {"color": colour, "size": size, "symbol": symbol}
    return trace("scatter", name, hover, x=x, y=y, mode=mode, marker=marker, **more)


def bars(x: Any, y: Any, colour: Any, name: str = "", hover: str = "", **more: Any) -> Trace:
    return trace("bar", name, hover, x=x, y=y, marker={"color": colour}, **more)


def labelled_inside(texts: Sequence[str], colours: Sequence[str], size: int) -> Trace:
    """For bars of these colours: a text in the middle of each, in ink that can be read there."""
    font = {"size": size, "color": [*map(ink_on, colours)]}
    placing = {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
    return {"text": texts, "textfont": font, **placing}


def labelled_outside(texts: Sequence[str]) -> Trace:
    """For bars: a text beyond the end of each."""
    return {"text": texts, "textposition": "outside", "cliponaxis": False}


def ribbons(
    labels: Sequence[str], colours: Sequence[str], links: Sequence[Any], **node: Any
) -> Trace:
    """A Sankey diagram, whose `links` are the sources, the targets and the amounts."""
    sources, targets, amounts = links
    tints = [faded(colours[source], 0.3) for source in sources]
    return {
        "type": "sankey",
        "arrangement": "fixed",
        "node": {"label": labels, "color": colours, "line": {"width": 0}, **node},
        "link": {"source": sources, "target": targets, "value": amounts, "color": tints},
    }
