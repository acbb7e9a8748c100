"""Plain figures for the lessons, with type large enough for a projector."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.transitions import Transitions
from markov_core.plots import traces
from markov_core.plots.axes import state_axis
from markov_core.plots.style import (
    CONTRAST,
    Trace,
    figure,
    literal,
    state_colour,
)
from markov_core.probabilities import format_percent

HEIGHT = 380

Series = Mapping[str, tuple[Sequence[float], str]]
"""By name, some probabilities and their colour."""


def streams(chain: Transitions, shares: Sequence[float], titles: tuple[str, str]) -> go.Figure:
    """One step: each state's share, split among the states that it moves to."""
    size, sent = len(chain), np.array(shares)[:, None] * chain.matrix
    sources, targets = np.nonzero(sent)
    totals = np.array([shares, sent.sum(axis=0)])
    named = zip(chain.states * 2, totals.flat, strict=True)
    flow = traces.ribbons(
        [f"{literal(state)} {format_percent(total)}" for state, total in named],
        [*map(state_colour, range(size))] * 2,
        (sources, targets + size, sent[sources, targets]),
        x=[0.001] * size + [0.999] * size,
        y=(0.92 * (totals.cumsum(axis=1) - totals / 2) + np.linspace(0, 0.08, size)).ravel(),
        pad=26,
        hoverinfo="skip",
    )
    flow |= {"valueformat": ".3~%", "textfont": {"size": 20, "shadow": "none"}}
    style = {"xref": "paper", "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    headings = [style | {"x": x, "text": t, "font": {"size": 18}} for x, t in enumerate(titles)]
    return figure([flow], HEIGHT, annotations=headings)


def bars(names: Sequence[str], series: Series, x: str, y: str) -> go.Figure:
    drawn = [
        traces.bars(names[: len(values)], list(values), colour, name, traces.SHARE, textangle=0)
        | traces.labelled_outside([*map(format_percent, values)])
        for name, (values, colour) in series.items()
    ]
    return _framed(drawn, state_axis(names, range=[-0.5, len(names) - 0.5]), x, y)


def lines(
    series: Series, x: str, y: str, guides: Sequence[Trace] = (), stride: float = 1
) -> go.Figure:
    """Each series from 0, at points `stride` apart."""
    drawn = [
        traces.line(None, list(values), colour, name, traces.SHARE, width=3, marked=True, dx=stride)
        for name, (values, colour) in series.items()
    ]
    across = {"tickformat": "d" if stride == 1 else "~g", "nticks": 7}
    return _framed([*guides, *drawn], across, x, y)


def intervals(
    names: Sequence[str],
    estimates: Sequence[tuple[float, float, float]],
    colours: Sequence[str],
    x: str,
    y: str,
    truth: float,
) -> go.Figure:
    """Each estimate, given with its limits, as a dot on a bar, and a dashed line at the `truth`."""
    values, lows, highs = np.transpose(estimates).copy()
    drawn = [
        traces.level(truth, [names[0], names[-1]], CONTRAST),
        traces.bars(names, highs - lows, colours, base=lows, width=0.18, opacity=0.5),
        traces.dots(names, values, colours, hover=traces.SHARE, size=14),
    ]
    return _framed(drawn, state_axis(names), x, y)


def _framed(drawn: Sequence[Trace], across: dict[str, Any], x: str, y: str) -> go.Figure:
    font = {"size": 16}
    xaxis, yaxis = ({"title": {"text": text, "font": font}, "tickfont": font} for text in (x, y))
    up = {"range": [-0.02, 1.09], "tickformat": ".0%", "dtick": 0.25}
    return figure(drawn, HEIGHT, xaxis=across | xaxis, yaxis=up | yaxis, font=font)
