"""Axes, and the lines that mark a value on one."""

from collections.abc import Sequence
from typing import Any

from markov_core.chain.units import plural
from markov_core.plots.style import literal

HIDDEN = {"visible": False, "fixedrange": True, "constrain": "domain", "automargin": False}
"""The axis of a drawing."""


def titled(text: str, **more: Any) -> dict[str, Any]:
    """An axis with a title, which may hold a user's text."""
    return {"title": {"text": literal(text)}, **more}


def time_axis(unit: str, **more: Any) -> dict[str, Any]:
    return titled(plural(unit).capitalize(), **more)


def step_axis(count: int) -> dict[str, Any]:
    """So few ticks that none falls between two of these steps."""
    return titled("Step", tickformat=",d", nticks=min(count, 12))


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
