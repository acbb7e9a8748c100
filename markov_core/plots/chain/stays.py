"""Pictures of a walk in continuous time."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.continuous.walks import Stay
from markov_core.numerics import Floats, Ints
from markov_core.plots.axes import titled
from markov_core.plots.chain.convergence import time_title
from markov_core.plots.chain.walk import state_rows
from markov_core.plots.style import NEUTRAL, figure, literal, state_colour


def stay_figure(stay: Stay, state: int, unit: str, height: int = 150) -> go.Figure:
    """The chance of staying longer than t, read backwards from the uniform number to the stay."""
    times, colour = np.linspace(0, max(4 / stay.rate, 1.15 * stay.length), 80), state_colour(state)
    curve = {
        "x": times,
        "y": np.exp(-stay.rate * times),
        "mode": "lines",
        "line": {"color": colour, "width": 2.5},
    }
    reading = {
        "x": [0, stay.length, stay.length],
        "y": [stay.uniform, stay.uniform, 0],
        "mode": "lines+markers",
        "line": {"color": NEUTRAL, "dash": "dot"},
        "marker": {"size": [0, 10, 0], "color": colour},
    }
    return figure(
        [{"type": "scatter", "hoverinfo": "skip"} | trace for trace in (curve, reading)],
        height,
        xaxis={"title": time_title(unit) | {"standoff": 2}, "range": [0, times[-1]]},
        yaxis=titled("Still there", range=[0, 1.05], tickvals=[0, 0.5, 1]),
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
        showlegend=False,
    )


def staircase_figure(
    states: Sequence[str], codes: Ints, times: Floats, unit: str, height: int
) -> go.Figure:
    """The state over time. `times` are those of entry, with one more at which the picture ends."""
    rows, axis = state_rows(states, codes)
    risers = {
        "x": times,
        "y": np.append(rows, rows[-1]),
        "line": {"color": NEUTRAL, "width": 1, "shape": "hv"},
        "hoverinfo": "skip",
    }
    traces = [risers]
    for code in np.unique(codes).tolist():
        stays = np.flatnonzero(codes == code)
        ends = np.column_stack([times[stays], times[stays + 1], np.full(len(stays), np.nan)])
        traces.append(
            {
                "x": ends.ravel(),
                "y": np.repeat(rows[stays], 3),
                "line": {"color": state_colour(code), "width": 6},
                "hovertemplate": f"%{{x:.5~g}}: {literal(states[code][:200])}<extra></extra>",
            }
        )
    return figure(
        [{"type": "scatter", "mode": "lines"} | trace for trace in traces],
        height,
        xaxis={"title": time_title(unit)},
        yaxis=axis,
        showlegend=False,
    )
