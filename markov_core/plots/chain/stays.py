"""Pictures of a walk in continuous time."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.continuous.walks import Stay
from markov_core.numerics import Floats, Ints
from markov_core.plots.axes import time_axis, titled
from markov_core.plots.chain.walk import state_rows
from markov_core.plots.style import NEUTRAL, figure, literal, state_colour
from markov_core.plots.traces import dots, line


def stay_figure(stay: Stay, state: int, unit: str, height: int = 150) -> go.Figure:
    """The chance of staying longer than t, read backwards from the uniform number to the stay."""
    times, colour = np.linspace(0, max(4 / stay.rate, 1.15 * stay.length), 80), state_colour(state)
    traces = [
        line(times, np.exp(-stay.rate * times), colour),
        line([0, stay.length], [stay.uniform, 0], NEUTRAL, width=2, dash="dot", shape="hv"),
        dots([stay.length], [stay.uniform], colour, size=10),
    ]
    across = time_axis(unit, range=[0, times[-1]])
    across["title"]["standoff"] = 2
    up = titled("Still there", range=[0, 1.05], tickvals=[0, 0.5, 1])
    return figure(traces, height, xaxis=across, yaxis=up, margin={"l": 8, "r": 8, "t": 4, "b": 8})


def staircase_figure(
    states: Sequence[str], codes: Ints, times: Floats, unit: str, height: int
) -> go.Figure:
    """The state over time. `times` are those of entry, with one more at which the picture ends."""
    rows, axis = state_rows(states, codes)
    traces = [line(times, np.append(rows, rows[-1]), NEUTRAL, width=1, shape="hv")]
    for code in np.unique(codes).tolist():
        stays = np.flatnonzero(codes == code)
        ends = np.column_stack([times[stays], times[stays + 1], np.full(len(stays), np.nan)])
        hover = f"%{{x:.5~g}}: {literal(states[code][:200])}"
        traces.append(
            line(ends.ravel(), rows[stays].repeat(3), state_colour(code), "", hover, width=6)
        )
    return figure(traces, height, xaxis=time_axis(unit), yaxis=axis)
