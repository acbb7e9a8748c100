"""Axes, and the lines that mark a value on one."""

from collections.abc import Sequence
from typing import Any

from markov_core.plots.style import Trace, literal


def titled(text: str, **more: Any) -> dict[str, Any]:
    """An axis with a title. Users' text goes in through `literal`."""
    return {"title": {"text": text}, **more}


def named_ticks(labels: Sequence[str], **more: Any) -> dict[str, Any]:
    """A bare axis with a label at 0, 1, 2 and so on. Unlike categories, labels may repeat."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(labels)}
    return {**ticks, "showgrid": False, "zeroline": False, **more}


def state_axis(states: Sequence[str], **more: Any) -> dict[str, Any]:
    """An axis of `literal` names, on which `1` and `01` stay apart and `2020-01` is no date."""
    names = [literal(state) for state in states]
    return {"type": "category", "categoryarray": names, "automargin": True, **more}


def upright(step: float, text: str, line: dict[str, Any], **anchors: str) -> dict[str, Any]:
    """A shape: a line from the bottom of the plot to the top, where it is named."""
    label = {"text": text, "textposition": "end", "textangle": 0, **anchors}
    place = {"x0": step, "x1": step, "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "line", "line": {"width": 1.5, **line}, "label": label, **place}


def horizontal(height: float, line: dict[str, Any]) -> dict[str, Any]:
    """A shape: a line from one side of the plot to the other."""
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": height, "y1": height}
    return {"type": "line", "line": line, **place}


def level(value: float, span: Sequence[float], colour: str) -> Trace:
    """A dashed line at an exact value."""
    return {
        "type": "scatter",
        "x": list(span),
        "y": [value, value],
        "mode": "lines",
        "line": {"color": colour, "dash": "dash", "width": 1.5},
        "showlegend": False,
        "hoverinfo": "skip",
    }
