"""What a lesson is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import plotly.graph_objects as go


class Control(NamedTuple):
    label: str
    values: Sequence[Any]
    default: Any
    spelled: Callable[[Any], str] = str


class View(NamedTuple):
    figure: go.Figure
    caption: str
    """It also describes the figure to a screen reader."""


@dataclass(frozen=True)
class Lesson:
    """Its words are plain text, in which `**` marks bold."""

    text: tuple[str, ...]
    question: str
    choices: tuple[str, ...]
    right: int
    """The place of the right one among the choices."""
    explanation: str
    control: Control
    view: Callable[[Any, bool], View]
    """Given the control's value, and whether the answer may be shown."""
