"""The distributions over three states as the points of a triangle, and a path among them."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from markov_core.errors import MarkovError
from markov_core.numerics import Floats
from markov_core.plots.axes import HIDDEN
from markov_core.plots.style import (
    ACCENT,
    CONTRAST,
    NEUTRAL,
    PALETTE,
    faded,
    figure,
    literal,
)
from markov_core.plots.traces import dots, line
from markov_core.probabilities import format_percent

CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, 3**0.5 / 2]])
"""Where each state is certain. A distribution p stands at `p @ CORNERS`."""

_LEFT, _RIGHT, _BOTTOM, _TOP = -0.2, 1.2, -0.12, 0.98


def triangle_figure(
    states: Sequence[str],
    history: Floats,
    limit: Floats,
    matrix: Floats | None = None,
    step: int = 0,
    height: int = 440,
) -> go.Figure:
    """The path of a distribution over three states, in barycentric coordinates.

    Args:
        states: The three names.
        history: The distribution at each step, a row each.
        limit: Where it settles, or its long-run average.
        matrix: If given, the triangle of its rows is shaded: wherever one step can lead.
        step: The step to ring.
        height: In pixels.

    >>> path = triangle_figure("abc", np.eye(3), np.full(3, 1 / 3)).data[-3]
    >>> path.name, path.x
    ('Step by step', (0.0, 1.0, 0.5))
    """
    if len(states) != 3:
        raise MarkovError(f"The triangle shows a chain of 3 states, and this has {len(states):,}.")
    history, names = np.asarray(history), [literal(state[:24]) for state in states]
    hovers = [
        f"Step {at:,}<br>" + "<br>".join(map("{}: {}".format, names, map(format_percent, shares)))
        for at, shares in enumerate(history.tolist())
    ]
    sizes = [14 if at == step else 7 for at in range(len(history))]
    path = line(*_points(history), ACCENT, "Step by step", width=2, hovertext=hovers)
    path |= {"mode": "lines+markers", "marker": {"size": sizes, "opacity": 1, "line": {"width": 0}}}
    start = dots(*_points(history[0]), faded(ACCENT, 0.25), "Start", size=20)
    start["marker"]["line"] = {"color": ACCENT, "width": 3}
    corners = dots(*_points(np.eye(3)), list(PALETTE[:3]), text=names, textfont={"size": 17})
    traces = [
        line(*_points(_rules()), faded(NEUTRAL, 0.2), width=1),
        line(*_points(np.eye(3)[[0, 1, 2, 0]]), NEUTRAL, width=1.5),
        corners | {"textposition": ["bottom center", "bottom center", "top center"]},
        path,
        start,
        dots(*_points(limit), CONTRAST, "Long run", symbol="x"),
    ]
    if matrix is not None:
        shade = line(*_points(matrix), NEUTRAL, "Within one step of any start", width=0)
        traces.insert(0, shade | {"fill": "toself", "fillcolor": faded(PALETTE[1], 0.18)})
    return figure(
        traces,
        height,
        xaxis=HIDDEN | {"range": [_LEFT, _RIGHT]},
        yaxis=HIDDEN | {"range": [_BOTTOM, _TOP], "scaleanchor": "x"},
        margin=dict.fromkeys("lrtb", 0),
        legend={"x": 0, "y": 1, "yanchor": "top"},
        meta={"view": [_LEFT, -_TOP, _RIGHT - _LEFT, _TOP - _BOTTOM]},
    )


def percentages_at(x: float, y: float) -> list[int]:
    """The distribution at a point, in whole percentages. One outside is brought to the edge.

    >>> percentages_at(0.25, 0), percentages_at(0.5, 0.2887), percentages_at(3, -1)
    ([75, 25, 0], [33, 34, 33], [0, 100, 0])
    """
    shares = np.linalg.solve(np.c_[CORNERS, np.ones(3)].T, [x, y, 1]).clip(0)
    running = np.round(100 * shares.cumsum() / shares.sum()).astype(int)
    return list(np.diff(running, prepend=0).tolist())


def _points(shares: Floats) -> tuple[list[float], list[float]]:
    x, y = (np.atleast_2d(shares) @ CORNERS).round(4).T.tolist()
    return x, y


def _rules() -> Floats:
    """The lines on which one state has 20%, 40%, 60% or 80%, with a gap after each."""
    lines = [
        np.roll([[share, 1 - share, 0], [share, 0, 1 - share], [np.nan] * 3], state, axis=1)
        for state in range(3)
        for share in (0.2, 0.4, 0.6, 0.8)
    ]
    return np.vstack(lines)
