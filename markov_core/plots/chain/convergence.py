"""A distribution's way to its limit."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from markov_core.numerics import Floats, top_k
from markov_core.plots.axes import step_axis, time_axis, titled, upright
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Trace, figure, state_colour
from markov_core.plots.traces import level, line

MOST_LINES = 12

_NOISE = 1e-14
"""Smaller distances are rounding error."""


class TimeAxis(NamedTuple):
    """For continuous time, where rows are `stride` units apart, in place of a step."""

    unit: str
    stride: float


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
    end, traces = (len(history) - 1) * (times.stride if times else 1), []
    for at in leading_states(history[-1], history.mean(axis=0)):
        traces.append(_curve(history[:, at].copy(), state_colour(at), states[at], times))
        if limit is not None:
            traces.append(level(limit[at], [0, end], state_colour(at)))
    return _over_time(traces, titled("Probability", rangemode="tozero"), step, None, height, times)


def distance_figure(
    distances: Floats,
    rate: float | None,
    mixing_time: float | None,
    step: float,
    height: int,
    times: TimeAxis | None = None,
) -> go.Figure:
    """Total variation by step, on a logarithmic axis where it shrinks like `rate` to the step."""
    seen, up = np.flatnonzero(distances > _NOISE), titled("Total variation distance")
    logarithmic = len(seen) > 2 and distances[seen[-1]] < distances[0] / 5
    if logarithmic:
        decades = np.log10(distances[seen].max() / distances[seen].min())
        up |= {"type": "log", "exponentformat": "power", "dtick": max(int(decades / 5), 1)}
        distances = np.where(distances > _NOISE, distances, np.nan)
    traces = [_curve(distances, ACCENT, "From this start", times)]
    if rate and rate < 1 and logarithmic:
        # The slope alone is predicted, so the line is pinned to the end of the curve.
        with np.errstate(over="ignore"):
            slope = distances[seen[-1]] * rate ** (np.arange(seen[-1] + 1.0) - seen[-1])
        slope[slope > 2] = np.nan
        traces.append(_curve(slope, CONTRAST, "Slope of the second eigenvalue", times, "dash"))
    return _over_time(traces, up | {"rangemode": "tozero"}, step, mixing_time, height, times)


def _curve(y: Floats, colour: str, name: str, times: TimeAxis | None, dash: str = "solid") -> Trace:
    marked, stride = not times and dash == "solid", times.stride if times else 1
    return line(None, y, colour, name, "%{y:.8~g}", dash=dash, marked=marked, dx=stride)


def _over_time(
    traces: list[Trace],
    up: dict[str, Any],
    now: float,
    mixing_time: float | None,
    height: int,
    times: TimeAxis | None,
) -> go.Figure:
    points, marks = len(traces[0]["y"]), [upright(now, "", {"color": NEUTRAL, "width": 1})]
    if mixing_time:
        dotted = {"color": NEUTRAL, "dash": "dot"}
        marks.append(upright(mixing_time, "mixing time", dotted, xanchor="left", yanchor="top"))
    marks = [mark for mark in marks if mark["x0"] <= (points - 1) * traces[0]["dx"]]
    across = time_axis(times.unit) if times else step_axis(points)
    return figure(traces, height, xaxis=across, yaxis=up, shapes=marks, hovermode="x unified")
