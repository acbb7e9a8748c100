"""Pictures of answers: a number by state, by scenario or by step."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.numerics import Floats, top_k
from markov_core.plots.axes import state_axis, titled, upright
from markov_core.plots.style import (
    ACCENT,
    CONTRAST,
    NEUTRAL,
    Trace,
    figure,
    literal,
    state_colour,
)
from markov_core.plots.traces import bars, dots, labelled_outside, level, line
from markov_core.probabilities import format_number

MOST_BARS = 100
MOST_OUTCOMES = 12

_MOST_LABELLED = 14
_HIGHEST = 1e300
_HOVER = "%{x}: %{y:.8~g}"
_POINT = "%{x:,.7~g}, %{y:,.7~g}"


def _bars(states: Sequence[str], values: Floats, colour: Any, name: str = "") -> Trace:
    trace = bars([*map(literal, states)], values.clip(-_HIGHEST, _HIGHEST), colour, name, _HOVER)
    if len(states) > _MOST_LABELLED:
        return trace
    labels = [format_number(value, 3) if abs(value) < _HIGHEST else "huge" for value in values]
    return trace | labelled_outside(labels)


def _by_state(
    traces: list[Trace], shown: Sequence[str], total: int, title: str, height: int
) -> go.Figure:
    caption = f"{len(shown)} of the {total:,} states" if len(shown) < total else ""
    across = state_axis(shown, **titled(caption), range=[-0.5, len(shown) - 0.5])
    up = titled(title, exponentformat="power", minexponent=8)
    return figure(traces, height, xaxis=across, yaxis=up, font={"size": 14}, barmode="relative")


def state_bars(states: Sequence[str], values: Floats, title: str, height: int) -> go.Figure:
    """A bar in each state's colour; of a large chain, the tallest."""
    places = top_k(np.abs(values), MOST_BARS)
    shown = [states[at] for at in places]
    trace = _bars(shown, values[places], [*map(state_colour, places)])
    return _by_state([trace], shown, len(states), title, height)


def outcome_bars(chances: pd.DataFrame, colours: Sequence[str], height: int) -> go.Figure:
    """For each start, the chances of the likeliest outcomes, stacked."""
    shown, columns = list(chances.index[:MOST_BARS]), chances.to_numpy()[:MOST_BARS].T
    traces = [
        _bars(shown, columns[at], colours[at], chances.columns[at]) | {"textposition": "inside"}
        for at in top_k(columns.sum(axis=1), MOST_OUTCOMES)
    ]
    return _by_state(traces, shown, len(chances), "Chance of each outcome, by start", height)


def scenario_bars(values: "pd.Series[float]", title: str = "", height: int = 340) -> go.Figure:
    """One number by scenario, the baseline first and in grey. An infinite one has no bar."""
    names, heights = list(values.index), values.to_numpy()
    colours = [NEUTRAL] + [ACCENT] * len(names)
    trace = _bars(names, np.where(np.isfinite(heights), heights, 0), colours)
    trace["text"] = ["" if np.isnan(value) else format_number(float(value), 6) for value in heights]
    trace["width"] = min(0.25 * len(names), 0.8)
    return _by_state([trace], names, len(names), title, height)


def difference_plane(
    changes: pd.DataFrame, baseline: str = "Baseline", height: int = 340
) -> go.Figure:
    """Each scenario's change in the first row against the second: the slope is their ratio."""
    ys, xs = changes.to_numpy()
    rays = [line([0, x], [0, y], NEUTRAL, width=1, dash="dot") for x, y in zip(xs, ys, strict=True)]
    names = [literal(str(name)) for name in (baseline, *changes.columns)]
    ends = dots([0, *xs], [0, *ys], [NEUTRAL] + [ACCENT] * len(xs), hover=_POINT, text=names)
    ends |= {"textposition": "top center", "cliponaxis": False}
    up, across = (titled(f"Change in {name}", zeroline=True) for name in changes.index)
    return figure([*rays, ends], height, xaxis=across, yaxis=up, font={"size": 14})


def _by_step(
    traces: list[Trace], steps: pd.Index, title: str, height: int, marks: Mapping[str, float]
) -> go.Figure:
    named = {float(step): name for name, step in reversed(list(marks.items()))}
    shapes = [
        upright(at, name, {"color": CONTRAST}, yanchor="bottom") for at, name in named.items()
    ]
    across = titled(str(steps.name).capitalize(), exponentformat="power")
    if steps[-1] < 10 and steps.dtype.kind == "i":
        across["dtick"] = 1
    up = titled(title, rangemode="tozero", exponentformat="power")
    return figure(traces, height, xaxis=across, yaxis=up, shapes=shapes)


def step_bars(
    values: "pd.Series[float]", title: str, height: int, marks: Mapping[str, float]
) -> go.Figure:
    """Bars by step, or by equal spans of steps, with named steps marked."""
    steps = values.index.to_numpy(dtype=float)
    if steps[1] > 1:
        title += f", in each {format_number(steps[1])} steps"
    trace = bars(steps, values.to_numpy(), ACCENT, hover=_HOVER)
    return _by_step([trace], values.index, title, height, marks)


def step_curve(
    values: "pd.Series[float]",
    title: str,
    height: int,
    marks: Mapping[str, float] | None = None,
    threshold: float | None = None,
) -> go.Figure:
    steps = values.index.to_numpy(dtype=float)
    curve = line(steps, values.to_numpy(), ACCENT, hover=_HOVER, marked=True)
    levels = [level(threshold, [0, steps[-1]], CONTRAST)] if threshold else []
    return _by_step([curve, *levels], values.index, title, height, marks or {})
