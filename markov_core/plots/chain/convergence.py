"""A distribution's way to its limit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.units import plural
from markov_core.numerics import Floats, top_k
from markov_core.plots.axes import level, titled, upright
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Trace, figure, literal, state_colour

MOST_LINES = 12

_MOST_MARKERS = 60
_NOISE = 1e-14
"""Smaller distances are rounding error."""


class TimeAxis(NamedTuple):
    """For continuous time, where rows are `stride` units apart, in place of a step."""

    unit: str
    stride: float


def time_title(unit: str) -> dict[str, Any]:
    return {"text": literal(plural(unit).capitalize())}


def leading_states(*rows: Floats) -> list[int]:
    """The positions of the states that stand highest in any of these rows, in the chain's order."""
    return list(top_k(np.max(rows, axis=0), MOST_LINES).tolist())


def history_figure(
    states: Sequence[str],
    history: Floats,
    limit: Floats | None,
    step: float,
    height: int,
    times: TimeAxis | None = None,
) -> go.Figure:
    """A line a state through the rows of `history`, each with a dashed line at its limit."""
    last = len(history) - 1
    traces = []
    for at in leading_states(history[last], history.mean(axis=0)):
        traces.append(_line(literal(states[at][:40]), history[:, at], state_colour(at)))
        if limit is not None:
            traces.append(
                level(limit[at], [0, last * (times.stride if times else 1)], state_colour(at))
            )
    axis = titled("Probability", rangemode="tozero")
    return _by_step(traces, step, last, height, axis, times)


def distance_figure(
    distances: Floats,
    rate: float | None,
    mixing_time: float | None,
    step: float,
    height: int,
    times: TimeAxis | None = None,
) -> go.Figure:
    """Total variation by step, on a logarithmic axis where it shrinks like `rate` to the step."""
    last, visible = len(distances) - 1, np.where(distances > _NOISE, distances, np.nan)
    seen = np.flatnonzero(distances > _NOISE)
    logarithmic = len(seen) > 2 and distances[seen[-1]] < distances[0] / 5
    traces = [_line("From this start", visible if logarithmic else distances, ACCENT)]
    if rate and rate < 1 and logarithmic:
        # The slope alone is predicted, so the line is pinned to the end of the curve.
        with np.errstate(over="ignore"):
            slope = distances[seen[-1]] * rate ** (np.arange(seen[-1] + 1.0) - seen[-1])
        guide = _line(
            "Slope of the second eigenvalue", np.where(slope > 2, np.nan, slope), CONTRAST
        )
        traces.append(guide | {"mode": "lines", "line": {"color": CONTRAST, "dash": "dash"}})
    axis: dict[str, Any] = titled("Total variation distance", rangemode="tozero")
    if logarithmic:
        axis |= {"type": "log", "exponentformat": "power", "dtick": _decades(distances[seen])}
    marks = [_upright(mixing_time, "mixing time", "right")] if mixing_time else []
    return _by_step(traces, step, last, height, axis, times, marks)


def _decades(values: Floats) -> int:
    return max(int(np.log10(values.max() / values.min()) / 5), 1)


def _line(name: str, values: Floats, colour: str) -> Trace:
    return {
        "type": "scatter",
        "name": name,
        "y": np.ascontiguousarray(values),
        "mode": "lines+markers" if len(values) <= _MOST_MARKERS else "lines",
        "line": {"color": colour, "width": 2.5},
        "hovertemplate": "%{y:.8~g}",
    }


def _upright(step: float, text: str, side: str) -> dict[str, Any]:
    anchor = "left" if side == "right" else "right"
    return upright(step, text, {"color": NEUTRAL, "dash": "dot"}, xanchor=anchor, yanchor="top")


def _by_step(
    traces: list[Trace],
    step: float,
    last: int,
    height: int,
    yaxis: dict[str, Any],
    times: TimeAxis | None,
    marks: Sequence[dict[str, Any]] = (),
) -> go.Figure:
    now = _upright(step, "", "left") | {"line": {"color": NEUTRAL, "width": 1}}
    xaxis = titled("Step", tickformat=",d", nticks=min(last + 1, 12))
    end = last * (times.stride if times else 1)
    if times:
        xaxis = {"title": time_title(times.unit)}
        traces = [trace | {"dx": times.stride, "mode": "lines"} for trace in traces]
    return figure(
        traces,
        height,
        xaxis=xaxis,
        yaxis=yaxis,
        shapes=[mark for mark in (*marks, now) if mark["x0"] <= end],
        hovermode="x unified",
        showlegend=True,
    )
