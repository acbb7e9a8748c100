"""Pictures of answers: a number by state, a number by step, and the eigenvalues."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.numerics import Floats, top_k
from markov_core.plots.axes import level, state_axis, titled, upright
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Trace, figure, literal, state_colour
from markov_core.probabilities import format_number

MOST_BARS = 100
MOST_OUTCOMES = 12

_MOST_LABELLED = 14
_MOST_MARKERS = 60
_HIGHEST = 1e300
_HOVER = "%{x}: %{y:.8~g}<extra></extra>"


def _largest(sizes: Floats, most: int) -> list[int]:
    """The positions of the largest, in their own order."""
    return list(top_k(np.abs(sizes), most))


def _bars(states: Sequence[str], values: Floats, colour: Any, **more: Any) -> Trace:
    trace: Trace = {
        "type": "bar",
        "x": [literal(state) for state in states],
        "y": values.clip(-_HIGHEST, _HIGHEST),
        "marker": {"color": colour},
        "hovertemplate": _HOVER,
    }
    if len(states) <= _MOST_LABELLED:
        labels = [format_number(value, 3) if abs(value) < _HIGHEST else "huge" for value in values]
        trace |= {"text": labels, "textposition": "outside", "cliponaxis": False}
    return trace | more


def _by_state(
    traces: list[Trace], shown: Sequence[str], total: int, title: str, height: int, **more: Any
) -> go.Figure:
    caption = f"{len(shown)} of the {total:,} states" if len(shown) < total else ""
    return figure(
        traces,
        height,
        xaxis=state_axis(shown, title={"text": caption}, range=[-0.5, len(shown) - 0.5]),
        yaxis=titled(literal(title), exponentformat="power", minexponent=8),
        font={"size": 14},
        **more,
    )


def state_bars(states: Sequence[str], values: Floats, title: str, height: int) -> go.Figure:
    """A bar in each state's colour; of a large chain, the tallest."""
    places = _largest(values, MOST_BARS)
    shown = [states[at] for at in places]
    bars = _bars(shown, values[places], [state_colour(at) for at in places])
    return _by_state([bars], shown, len(states), title, height)


def scenario_bars(values: "pd.Series[float]", title: str = "", height: int = 340) -> go.Figure:
    """One number by scenario, the baseline first and in grey. An infinite one has no bar."""
    names, heights = list(values.index), values.to_numpy()
    bars = _bars(
        names, np.where(np.isfinite(heights), heights, 0), [NEUTRAL] + [ACCENT] * len(names)
    )
    bars["text"] = ["" if np.isnan(value) else format_number(float(value), 6) for value in heights]
    bars["width"] = min(0.25 * len(names), 0.8)
    return _by_state([bars], names, len(names), title, height)


def difference_plane(
    changes: pd.DataFrame, baseline: str = "Baseline", height: int = 340
) -> go.Figure:
    """Each scenario's change in the first row against the second: the slope is their ratio."""
    up, across = changes.to_numpy()
    rays = [
        {
            "type": "scatter",
            "x": [0, x],
            "y": [0, y],
            "mode": "lines+markers+text",
            "text": [literal(baseline) * (not at), literal(str(name))],
            "textposition": "top center",
            "cliponaxis": False,
            "line": {"color": NEUTRAL, "width": 1, "dash": "dot"},
            "marker": {"size": 13, "color": [NEUTRAL, ACCENT]},
            "hovertemplate": "%{x:,.7~g}, %{y:,.7~g}<extra></extra>",
        }
        for at, (name, x, y) in enumerate(zip(changes.columns, across, up, strict=True))
    ]
    y_axis, x_axis = (titled(f"Change in {literal(name)}", zeroline=True) for name in changes.index)
    return figure(rays, height, xaxis=x_axis, yaxis=y_axis, showlegend=False, font={"size": 14})


def outcome_bars(chances: pd.DataFrame, colours: Sequence[str], height: int) -> go.Figure:
    """For each start, the chances of the likeliest outcomes, stacked."""
    rows = chances.iloc[:MOST_BARS]
    shown = list(rows.index)
    traces = [
        _bars(
            shown,
            rows.iloc[:, at].to_numpy(),
            colours[at],
            name=literal(str(rows.columns[at])),
            textposition="inside",
        )
        for at in _largest(rows.sum().to_numpy(), MOST_OUTCOMES)
    ]
    title = "Chance of each outcome, by start"
    return _by_state(traces, shown, len(chances), title, height, barmode="stack", showlegend=True)


def _by_step(
    traces: list[Trace], steps: pd.Index, title: str, height: int, marks: Mapping[str, float]
) -> go.Figure:
    named = {float(step): name for name, step in reversed(list(marks.items()))}
    axis = titled(literal(str(steps.name).capitalize()), exponentformat="power")
    return figure(
        traces,
        height,
        xaxis=axis | ({"dtick": 1} if steps[-1] < 10 and steps.dtype.kind == "i" else {}),
        yaxis=titled(title, rangemode="tozero", exponentformat="power"),
        shapes=[
            upright(step, name, {"color": CONTRAST}, yanchor="bottom")
            for step, name in named.items()
        ],
        showlegend=False,
    )


def step_bars(
    values: "pd.Series[float]", title: str, height: int, marks: Mapping[str, float]
) -> go.Figure:
    """Bars by step, or by equal spans of steps, with named steps marked."""
    steps = values.index.to_numpy(dtype=float)
    if steps[1] > 1:
        title += f", in each {format_number(steps[1])} steps"
    bars = {"type": "bar", "x": steps, "y": values.to_numpy(), "marker": {"color": ACCENT}}
    return _by_step([bars | {"hovertemplate": _HOVER}], values.index, title, height, marks)


def step_curve(
    values: "pd.Series[float]",
    title: str,
    height: int,
    marks: Mapping[str, float] | None = None,
    threshold: float | None = None,
) -> go.Figure:
    steps = values.index.to_numpy(dtype=float)
    line = {
        "type": "scatter",
        "x": steps,
        "y": values.to_numpy(),
        "mode": "lines+markers" if len(values) <= _MOST_MARKERS else "lines",
        "line": {"color": ACCENT, "width": 2.5},
        "hovertemplate": _HOVER,
    }
    levels = [level(threshold, [0, steps[-1]], CONTRAST)] if threshold else []
    return _by_step([line, *levels], values.index, title, height, marks or {})


def _eigenvalue_points(values: Any, sizes: Floats) -> Trace:
    """Those of the same size as the second stand out."""
    return {
        "type": "scatter",
        "x": values.real.round(14),
        "y": values.imag.round(14),
        "mode": "markers",
        "marker": {
            "size": 13 if len(values) <= _MOST_MARKERS else 5,
            "color": np.where(
                np.isclose(sizes, sizes[1:2].sum()) & (np.arange(len(values)) > 0), CONTRAST, ACCENT
            ).tolist(),
        },
        "hovertemplate": "%{x:.6~g} %{y:+.6~g}i<extra></extra>",
    }


def eigenvalue_plane(values: Any, height: int) -> go.Figure:
    """A generator's eigenvalues, by falling real part, and the line that the second one lies on."""
    gap = upright(float(values[1:2].real.sum()), "", {"color": CONTRAST, "dash": "dot", "width": 1})
    return figure(
        [_eigenvalue_points(values, values.real)],
        height,
        xaxis=titled("Eigenvalues: real part", zeroline=True),
        yaxis=titled("Imaginary part", zeroline=True),
        shapes=[gap],
    )


def eigenvalue_disc(values: Any, height: int) -> go.Figure:
    """The eigenvalues, largest modulus first, and the circle that the second one lies on."""
    second, points = float(np.abs(values[1:2]).sum()), _eigenvalue_points(values, np.abs(values))
    circles = [
        {
            "type": "circle",
            "x0": -size,
            "y0": -size,
            "x1": size,
            "y1": size,
            "layer": "below",
            "line": line,
        }
        for size, line in (
            (1, {"color": NEUTRAL}),
            (second, {"color": CONTRAST, "dash": "dot", "width": 1}),
        )
    ]
    axis = {
        "range": [-1.1, 1.1],
        "dtick": 0.5,
        "constrain": "domain",
        "zeroline": True,
        "showgrid": False,
    }
    return figure(
        [points],
        height,
        xaxis=axis | titled("Eigenvalues: real part"),
        yaxis=axis | titled("Imaginary part", scaleanchor="x"),
        shapes=circles,
    )
