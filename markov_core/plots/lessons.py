"""Plain figures for the lessons, with type large enough for a projector."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.transitions import Transitions
from markov_core.plots.axes import state_axis
from markov_core.plots.style import LEGEND_ABOVE, Trace, faded, figure, literal, state_colour
from markov_core.probabilities import format_percent

HEIGHT = 380

Series = Mapping[str, tuple[Sequence[float], str]]
"""By name, some probabilities and their colour."""


def streams(chain: Transitions, shares: Sequence[float], titles: tuple[str, str]) -> go.Figure:
    """One step: each state's share, split among the states that it moves to."""
    size, sent = len(chain), np.array(shares)[:, None] * chain.matrix
    sources, targets = np.nonzero(sent)
    totals = np.array([shares, sent.sum(axis=0)])
    colours = [state_colour(at) for at in range(size)]
    names = [literal(state) for state in chain.states] * 2
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ".3~%",
        "textfont": {"size": 20, "shadow": "none"},
        "node": {
            "label": [f"{n} {format_percent(t)}" for n, t in zip(names, totals.flat, strict=True)],
            "color": colours * 2,
            "x": [0.001] * size + [0.999] * size,
            "y": (0.92 * (totals.cumsum(axis=1) - totals / 2) + np.linspace(0, 0.08, size)).ravel(),
            "pad": 26,
            "line": {"width": 0},
            "hoverinfo": "skip",
        },
        "link": {
            "source": sources.tolist(),
            "target": (targets + size).tolist(),
            "value": sent[sources, targets].tolist(),
            "color": [faded(colours[at], 0.35) for at in sources],
        },
    }
    style = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    headings = [style | {"x": x, "text": t, "font": {"size": 18}} for x, t in enumerate(titles)]
    return figure([trace], HEIGHT, annotations=headings)


def bars(names: Sequence[str], series: Series, x: str, y: str) -> go.Figure:
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": list(names[: len(values)]),
            "y": list(values),
            "text": [format_percent(value) for value in values],
            "textposition": "outside",
            "cliponaxis": False,
            "textangle": 0,
            "marker": {"color": colour},
            "hovertemplate": "%{y:.3~%}",
        }
        for name, (values, colour) in series.items()
    ]
    axis = state_axis(names, range=[-0.5, len(names) - 0.5])
    return _framed(traces, axis, x, y)


def lines(
    series: Series, x: str, y: str, guides: Sequence[Trace] = (), stride: float = 1
) -> go.Figure:
    """Each series from 0, at points `stride` apart."""
    traces = [
        {
            "type": "scatter",
            "name": name,
            "y": list(values),
            "dx": stride,
            "mode": "lines+markers" if len(values) <= 40 else "lines",
            "line": {"color": colour, "width": 3},
            "hovertemplate": "%{y:.3~%}",
        }
        for name, (values, colour) in series.items()
    ]
    return _framed(
        [*guides, *traces], {"tickformat": "d" if stride == 1 else "~g", "nticks": 7}, x, y
    )


def intervals(
    names: Sequence[str],
    estimates: Sequence[tuple[float, float, float]],
    colours: Sequence[str],
    x: str,
    y: str,
    guide: Trace,
) -> go.Figure:
    """Each estimate, given with its lower and upper limits, as a dot on a bar."""
    values, lows, highs = zip(*estimates, strict=True)
    ranges = {
        "type": "bar",
        "x": list(names),
        "base": lows,
        "y": [high - low for low, high in zip(lows, highs, strict=True)],
        "width": 0.18,
        "marker": {"color": list(colours), "opacity": 0.5},
        "hoverinfo": "skip",
    }
    dots = {
        "type": "scatter",
        "x": list(names),
        "y": values,
        "mode": "markers",
        "marker": {"color": list(colours), "size": 14},
        "hovertemplate": "%{y:.3~%}<extra></extra>",
    }
    return _framed([guide, ranges, dots], state_axis(names), x, y, showlegend=False)


def _framed(
    traces: Sequence[Trace], xaxis: dict[str, Any], x: str, y: str, **layout: Any
) -> go.Figure:
    def axis(title: str) -> dict[str, Any]:
        font = {"size": 16}
        return {"title": {"text": title, "font": font}, "tickfont": font, "fixedrange": True}

    shared = {
        "xaxis": xaxis | axis(x),
        "yaxis": {"range": [-0.02, 1.09], "tickformat": ".0%", "dtick": 0.25} | axis(y),
        "font": {"size": 16},
        "showlegend": True,
        "legend": LEGEND_ABOVE | {"font": {"size": 16}},
    }
    return figure(traces, HEIGHT, **shared | layout)
