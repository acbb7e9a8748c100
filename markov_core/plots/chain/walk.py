"""Pictures of one simulated walk."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from markov_core.chain.simulation.standard_errors import PatternCounts, checkpoints, running_visits
from markov_core.chain.walks import Draw
from markov_core.numerics import Floats, Ints, top_k
from markov_core.plots.axes import level, titled
from markov_core.plots.diagram.geometry import ink_on
from markov_core.plots.style import (
    ACCENT,
    LABELS_INSIDE,
    NEUTRAL,
    Trace,
    figure,
    literal,
    state_colour,
)

_MOST_SEGMENTS = 40
_MOST_TICKS = 25


def draw_figure(states: Sequence[str], draw: Draw, height: int = 105) -> go.Figure:
    """The row's probabilities end to end from 0 to 1, and where the uniform number fell."""
    widths = np.diff(draw.cumulative, prepend=0)
    shown = np.union1d(top_k(widths, _MOST_SEGMENTS), [draw.chosen])
    colours = [state_colour(at) for at in draw.outcomes[shown]]
    names = [literal(states[at][:60]) for at in draw.outcomes[shown]]
    bar = {"type": "bar", "orientation": "h", "width": 1}
    rest = {"x": [1], "y": [0], "marker": {"color": NEUTRAL, "opacity": 0.3}, "hoverinfo": "skip"}
    segments = {
        "base": (draw.cumulative - widths)[shown].tolist(),
        "x": widths[shown].tolist(),
        "y": [0] * len(shown),
        "marker": {"color": colours},
        "text": names,
        **LABELS_INSIDE,
        "textfont": {"size": 15, "color": [*map(ink_on, colours)]},
        "customdata": draw.cumulative[shown].tolist(),
        "hovertemplate": "%{text}: %{base:.6~g} to %{customdata:.6~g}<extra></extra>",
    }
    pointer = {
        "type": "scatter",
        "x": [draw.uniform],
        "y": [0.72],
        "mode": "markers+text",
        "marker": {
            "symbol": "triangle-down",
            "size": 15,
            "color": state_colour(draw.outcomes[draw.chosen]),
        },
        "text": [f'<span style="color:currentColor">{draw.uniform:.4f}</span>'],
        "textposition": "middle left" if draw.uniform > 0.5 else "middle right",
        "textfont": {"size": 14},
        "hoverinfo": "skip",
    }
    return figure(
        [bar | rest, bar | segments, pointer],
        height,
        xaxis={
            "range": [-0.02, 1.02],
            "tickvals": _ticks(draw),
            "tickformat": ".3~g",
            "ticks": "outside",
            "zeroline": False,
        },
        yaxis={"range": [-0.5, 1.1], "visible": False},
        margin={"l": 0, "r": 0, "t": 0, "b": 28},
        barmode="overlay",
        showlegend=False,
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
    trace = {
        "type": "scatter",
        "x0": first,
        "y": rows,
        "mode": "lines+markers",
        "line": {"color": NEUTRAL, "width": 1},
        "marker": {"color": [state_colour(code) for code in codes.tolist()], "size": 7},
        "hovertext": [literal(states[code][:200]) for code in codes.tolist()],
        "hovertemplate": "Step %{x:,}: %{hovertext}<extra></extra>",
    }
    return figure(
        [trace],
        height,
        xaxis=titled("Step", tickformat=",d", nticks=min(len(codes), 12)),
        yaxis=axis,
    )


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


def running_shares_figure(
    states: Sequence[str], codes: Ints, shown: Sequence[int], exact: Floats | None, height: int
) -> go.Figure:
    """The share of visits so far to each state in `shown`, with a dashed line at the exact one."""
    ends = checkpoints(len(codes))
    shares = running_visits(codes, len(states), ends, np.array(shown)) / ends[:, None]
    return running_figure(states, shown, shares, exact, ends, "Visits so far", height)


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
    lines = [
        _Line(
            states[at][:40], state_colour(at), column.copy(), None if exact is None else exact[at]
        )
        for at, column in zip(shown, shares.T, strict=True)
    ]
    return _running(lines, ends, title, height)


def running_pattern_figure(matches: PatternCounts, exact: float, height: int) -> go.Figure:
    """A pattern's share of the windows so far, with a dashed line at the exact one."""
    line = _Line("This walk (dashed: exact)", ACCENT, matches.running, exact)
    return _running([line], matches.ends, "Windows so far", height)


class _Line(NamedTuple):
    name: str
    colour: str
    shares: Floats
    exact: float | None


def _running(lines: Sequence[_Line], ends: Ints, title: str, height: int) -> go.Figure:
    traces: list[Trace] = []
    for name, colour, shares, exact in lines:
        traces.append(
            {
                "type": "scatter",
                "name": literal(name),
                "x": ends,
                "y": shares,
                "mode": "lines",
                "line": {"color": colour, "width": 2},
                "hovertemplate": "%{y:.3~%}",
            }
        )
        if exact is not None:
            traces.append(level(exact, [1, int(ends[-1])], colour))
    # The first few steps swing to 100%, so the scale is set by the later ones.
    late = max(max(line.shares[len(ends) * 3 // 4 :].max(), line.exact or 0) for line in lines)
    top = min(2.5 * late, 1) or 1
    return figure(
        traces,
        height,
        xaxis=titled(title, type="log", dtick=1, tickformat=",d"),
        yaxis=titled("Simulated share", tickformat="~%", range=[-0.02 * top, 1.02 * top]),
        hovermode="x unified",
        showlegend=True,
    )
