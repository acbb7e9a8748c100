"""The look that all figures share. Colours suit both themes, so no figure asks which is on."""

import html
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colour-blind-safe palette without its black, then some of Paul Tol's.
PALETTE = (
    "#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00",
    "#d6c92e", "#aa4499", "#44aa99", "#999933", "#cc6677", "#8877dd",
)  # fmt: skip
ACCENT = "#2f8fcc"
CONTRAST = "#d55e00"
NEUTRAL = "#7f8794"
HEAT = ((0.0, "rgba(47,143,204,0.04)"), (1.0, "rgba(47,143,204,0.95)"))
TRANSPARENT = "rgba(0,0,0,0)"

LEGEND_ABOVE = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}

Trace = dict[str, Any]

_LONGEST_NAME = 44


def state_colour(position: int) -> str:
    """A state's colour on every page, by its place in the chain."""
    return PALETTE[position % len(PALETTE)]


def faded(colour: str, opacity: float) -> str:
    """A colour given as #rrggbb, made partly transparent."""
    return "rgba({},{},{},{})".format(*bytes.fromhex(colour[1:]), opacity)


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a `#rrggbb` colour."""
    if len(colour) != 7 or colour[0] != "#":
        return "#000000"
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"


def literal(text: str) -> str:
    """Users' text for a label or hover, where Plotly would read tags, `%{...}` and `$...$`."""
    return html.escape(text, quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def shortened(name: str) -> str:
    """A user's name for a tick or a legend: `literal`, and with both ends kept if it is long."""
    half = _LONGEST_NAME // 2
    return literal(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}")


def figure(traces: Sequence[Trace], height: int = 340, **layout: Any) -> go.Figure:
    """A figure from plain dictionaries in Plotly's JSON schema: nested, with no `magic_underscore`.

    Validation would cost more than the rest of a page's rerun, so the tests do it instead.
    """
    shared = {
        "height": height,
        "template": {"layout": {"xaxis": {"automargin": True}, "yaxis": {"automargin": True}}},
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "paper_bgcolor": TRANSPARENT,
        "plot_bgcolor": TRANSPARENT,
        "legend": LEGEND_ABOVE,
        "dragmode": False,
    }
    return go.Figure({"data": list(traces), "layout": shared | layout}, _validate=False)
