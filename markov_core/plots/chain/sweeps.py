"""A number against one letter as a curve, or against two as a heat map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.plots.axes import horizontal, titled
from markov_core.plots.style import ACCENT, CONTRAST, HEAT, NEUTRAL, PALETTE, Trace, figure, literal
from markov_core.plots.traces import dots, line, trace

Marks = Mapping[str, Sequence[tuple[float, float]]]
"""Points to mark, by their label. The first is the present one."""


def curve_figure(
    xs: Sequence[float],
    curves: Mapping[str, Sequence[float]],
    letter: str,
    marks: Marks,
    level: float | None = None,
    whole: bool = False,
    height: int = 340,
) -> go.Figure:
    """A curve has a gap where it has no value."""
    hover, several = f"{literal(letter)} = %{{x:.6g}}: %{{y:.6g}}", len(curves) > 1
    traces = [
        line(list(xs), _with_gaps(ys), colour, name * several, hover, marked=whole)
        for (name, ys), colour in zip(curves.items(), (ACCENT, *PALETTE[1:]), strict=False)
    ]
    dashes = {"color": NEUTRAL, "dash": "dash", "width": 1.5}
    shapes = [] if level is None else [horizontal(level, dashes)]
    up = titled("" if several else next(iter(curves)))
    return figure(traces + _marks(marks), height, xaxis=titled(letter), yaxis=up, shapes=shapes)


def map_figure(
    axes: Mapping[str, Sequence[float]], table: Any, marks: Marks, height: int = 340
) -> go.Figure:
    """`table` has a row for each value of the first letter, which runs across."""
    (across, xs), (up, ys) = axes.items()
    hover = f"{literal(across)} = %{{x:.6g}}, {literal(up)} = %{{y:.6g}}: %{{z:.6g}}"
    cells = trace(
        "heatmap", hover=hover, x=list(xs), y=list(ys), colorscale=HEAT, hoverongaps=False
    )
    cells["z"] = [_with_gaps(row) for row in np.transpose(table)]
    xaxis, yaxis = (titled(letter, showgrid=False, zeroline=False) for letter in axes)
    return figure([cells, *_marks(marks)], height, xaxis=xaxis, yaxis=yaxis)


def _with_gaps(values: Sequence[float]) -> list[float | None]:
    return [float(value) if abs(value) < 1e300 else None for value in values]


def _marks(marks: Marks) -> list[Trace]:
    return [
        dots(
            [x for x, _ in points],
            _with_gaps([y for _, y in points]),
            CONTRAST,
            hover="%{x:.6g}, %{y:.6g}",
            symbol="diamond-open" if at else "circle",
            text=label,
            textposition="top center" if at else "bottom center",
            cliponaxis=False,
        )
        for at, (label, points) in enumerate(marks.items())
    ]
