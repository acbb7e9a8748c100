"""A number against one letter as a curve, or against two as a heat map."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.plots.axes import horizontal, titled
from markov_core.plots.style import ACCENT, CONTRAST, HEAT, NEUTRAL, PALETTE, Trace, figure, literal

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
    traces: list[Trace] = [
        {
            "type": "scatter",
            "name": literal(name),
            "x": list(xs),
            "y": _with_gaps(ys),
            "mode": "lines+markers" if whole else "lines",
            "line": {"color": colour, "width": 2.5},
            "showlegend": len(curves) > 1,
            "hovertemplate": f"{literal(letter)} = %{{x:.6g}}: %{{y:.6g}}<extra></extra>",
        }
        for (name, ys), colour in zip(curves.items(), (ACCENT, *PALETTE[1:]), strict=False)
    ]
    dashes = {"color": NEUTRAL, "dash": "dash", "width": 1.5}
    return figure(
        traces + _marks(marks),
        height,
        xaxis=titled(literal(letter)),
        yaxis=titled(literal(next(iter(curves)) if len(curves) == 1 else "")),
        shapes=[] if level is None else [horizontal(level, dashes)],
    )


def map_figure(
    axes: Mapping[str, Sequence[float]], table: Any, marks: Marks, height: int = 340
) -> go.Figure:
    """`table` has a row for each value of the first letter, which runs across."""
    (across, xs), (up, ys) = axes.items()
    where = f"{literal(across)} = %{{x:.6g}}, {literal(up)} = %{{y:.6g}}"
    trace = {
        "type": "heatmap",
        "x": list(xs),
        "y": list(ys),
        "z": [_with_gaps(row) for row in np.transpose(table)],
        "colorscale": HEAT,
        "hoverongaps": False,
        "hovertemplate": where + ": %{z:.6g}<extra></extra>",
    }
    plain = {"showgrid": False, "zeroline": False}
    return figure(
        [trace, *_marks(marks)],
        height,
        xaxis=titled(literal(across)) | plain,
        yaxis=titled(literal(up)) | plain,
    )


def _with_gaps(values: Sequence[float]) -> list[float | None]:
    return [float(value) if abs(value) < 1e300 else None for value in values]


def _marks(marks: Marks) -> list[Trace]:
    return [
        {
            "type": "scatter",
            "x": [x for x, _ in points],
            "y": _with_gaps([y for _, y in points]),
            "mode": "markers+text",
            "text": label,
            "textposition": "top center" if at else "bottom center",
            "marker": {"size": 12, "color": CONTRAST, "symbol": "diamond-open" if at else "circle"},
            "cliponaxis": False,
            "showlegend": False,
            "hovertemplate": "%{x:.6g}, %{y:.6g}<extra></extra>",
        }
        for at, (label, points) in enumerate(marks.items())
    ]
