"""Pictures of one simulated walk."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.simulation.standard_errors import PatternCounts
from markov_core.chain.walks import Draw
from markov_core.numerics import Floats, Ints, top_k
from markov_core.plots.axes import step_axis, titled
from markov_core.plots.style import (
    ACCENT,
    NEUTRAL,
    Trace,
    faded,
    figure,
    literal,
    state_colour,
)
from markov_core.plots.traces import SHARE, bars, dots, labelled_inside, level, line

_MOST_SEGMENTS = 40
_MOST_TICKS = 25


def draw_figure(states: Sequence[str], draw: Draw, height: int = 105) -> go.Figure:
    """The row's probabilities end to end from 0 to 1, and where the uniform number fell."""
    widths = np.diff(draw.cumulative, prepend=0)
    shown = np.union1d(top_k(widths, _MOST_SEGMENTS), [draw.chosen])
    colours = [state_colour(at) for at in draw.outcomes[shown]]
    names = [literal(states[at][:60]) for at in draw.outcomes[shown]]
    rest = bars([1], [0], faded(NEUTRAL, 0.3), orientation="h", width=1)
    hover = "%{text}: %{base:.6~g} to %{customdata:.6~g}"
    segments = bars(widths[shown], 0 * shown, colours, hover=hover, orientation="h", width=1)
    segments |= {"base": (draw.cumulative - widths)[shown], "customdata": draw.cumulative[shown]}
    segments |= labelled_inside(names, colours, 15)
    pointer = dots(
        [draw.uniform],
        [0.72],
        state_colour(draw.outcomes[draw.chosen]),
        size=15,
        symbol="triangle-down",
        text=[f'<span style="color:currentColor">{draw.uniform:.4f}</span>'],
        textposition="middle left" if draw.uniform > 0.5 else "middle right",
        textfont={"size": 14},
    )
    ticks = {"tickvals": _ticks(draw), "tickformat": ".3~g", "ticks": "outside"}
    return figure(
        [rest, segments, pointer],
        height,
        xaxis={"range": [-0.02, 1.02], "zeroline": False, **ticks},
        yaxis={"range": [-0.5, 1.1], "visible": False},
        margin={"l": 0, "r": 0, "t": 0, "b": 28},
        barmode="overlay",
    )


def _ticks(draw: Draw) -> list[float]:
    """Cumulative sums far enough apart to be read."""
    ticks = [0.0]
    for end in draw.cumulative.tolist():
        if ticks[-1] + 0.045 <= end <= 0.955:
            ticks.append(end)
    return [*ticks, 1.0]


def path_figure(states: Sequence[str], codes: Ints, first: int, height: int) -> go.Figure:
    """The state at each step of a stretch of the walk, which begins at step `first`."""
    rows, axis = state_rows(states, codes)
    path = line(None, rows, NEUTRAL, hover="Step %{x:,}: %{hovertext}", width=1, x0=first)
    path["hovertext"] = [literal(states[code][:200]) for code in codes.tolist()]
    path |= {"mode": "lines+markers", "marker": {"color": [*map(state_colour, codes)], "size": 7}}
    return figure([path], height, xaxis=step_axis(len(codes)), yaxis=axis)


def state_rows(states: Sequence[str], codes: Ints) -> tuple[Ints, dict[str, Any]]:
    """A row for each state that is met, and the axis that names the rows."""
    met, rows = np.unique(codes, return_inverse=True)
    ticks = range(0, len(met), -(-len(met) // _MOST_TICKS))
    return rows, {
        "tickvals": list(ticks),
        "ticktext": [literal(states[met[row]][:24]) for row in ticks],
        "range": [-0.5, len(met) - 0.5],
        "zeroline": False,
    }


def running_figure(
    states: Sequence[str],
    shown: Sequence[int],
    shares: Floats,
    exact: Floats | None,
    ends: Ints,
    title: str,
    height: int,
) -> go.Figure:
    """`shares` has a row for each of `ends`, and a column for each state in `shown`."""
    traces = []
    for at, column in zip(shown, shares.T, strict=True):
        traces.append(line(ends, column.copy(), state_colour(at), states[at], SHARE, width=2))
        if exact is not None:
            traces.append(level(exact[at], [1, int(ends[-1])], state_colour(at)))
    return _running(traces, title, height)


def running_pattern_figure(matches: PatternCounts, exact: float, height: int) -> go.Figure:
    """A pattern's share of the windows so far, with a dashed line at the exact one."""
    walk = line(matches.ends, matches.running, ACCENT, "This walk (dashed: exact)", SHARE, width=2)
    traces = [walk, level(exact, [1, int(matches.ends[-1])], ACCENT)]
    return _running(traces, "Windows so far", height)


def _running(traces: Sequence[Trace], title: str, height: int) -> go.Figure:
    # The first few steps swing to 100%, so the scale is set by the later ones.
    late = max(max(trace["y"][len(trace["y"]) * 3 // 4 :]) for trace in traces)
    top = min(2.5 * late, 1) or 1
    across = titled(title, type="log", dtick=1, tickformat=",d")
    up = titled("Simulated share", tickformat="~%", range=[-0.02 * top, 1.02 * top])
    return figure(traces, height, xaxis=across, yaxis=up, hovermode="x unified")
