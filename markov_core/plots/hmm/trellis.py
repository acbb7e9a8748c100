"""The trellis: a column a position and a row a state, filled in as far as one position."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.errors import whole_number
from markov_core.hmm.definition import HmmDefinition
from markov_core.hmm.trellis import Trellis, trellis
from markov_core.plots.axes import named_ticks
from markov_core.plots.style import CONTRAST, NEUTRAL, Trace, faded, figure, literal, state_colour
from markov_core.plots.traces import bars, labelled_inside, line
from markov_core.probabilities import format_log

_HALF_WIDTH = 0.37
_HALF_HEIGHT = 0.2
_LEAST_COLUMN = 84
"""In pixels. On a narrower screen the figure scrolls, so that its numbers stay readable."""
_EMPTY = faded(NEUTRAL, 0.15)

_Link = tuple[int, int, int]
"""A position, the state before it and the state at it."""


def trellis_chart(
    model: HmmDefinition,
    observed: Any,
    *,
    best: bool = True,
    filled: int | None = None,
    sequence: int = 0,
    height: int = 300,
) -> go.Figure:
    """The Viterbi recursion over the first ten observations; if not `best`, the forward one.

    Only so many columns are `filled` in, and the best path that ends in the last of them is lit.
    """
    grid = trellis(model, observed, best, sequence)
    length, n = grid.logs.shape
    upto = whole_number(length if filled is None else filled, "The columns filled", 1, length) - 1
    used = [link for at in range(1, upto + 1) for link in _used_links(grid, at)]
    path = grid.paths[upto] if grid.best else None
    lit = [] if path is None else [(at, path[at - 1], path[at]) for at in range(1, upto + 1)]
    traces = [
        _links((link for link in used if link[0] < upto), NEUTRAL, 1, "Used earlier"),
        _links((link for link in used if link[0] == upto), NEUTRAL, 2.5, "Used in this step"),
        _links(lit, CONTRAST, 5, "Best path so far"),
        _cells(grid, upto, set() if path is None else set(enumerate(path.tolist()))),
    ]
    axis = {"tickfont": {"size": 14}}
    symbols = [f"t = {at + 1}<br><b>{literal(grid.observed[at][:12])}</b>" for at in range(length)]
    states = [literal(state[:20]) for state in grid.model.states]
    return figure(
        traces,
        height,
        xaxis=axis
        | named_ticks(symbols, side="top", tickangle=0, range=[-0.5, max(length, 3) - 0.5]),
        yaxis=axis | named_ticks(states, range=[n - 0.6, -0.4]),
        barmode="overlay",
        meta={"least_width": 60 + _LEAST_COLUMN * length},
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
    )


def _used_links(grid: Trellis, at: int) -> list[_Link]:
    """Those whose terms enter a cell: every one for a sum, the largest for a best path."""
    terms = grid.terms(at)
    used = np.isfinite(terms) & np.isfinite(grid.logs[at])
    if grid.best:
        used &= np.arange(len(terms))[:, np.newaxis] == terms.argmax(axis=0)
    return [(at, before, state) for before, state in np.argwhere(used).tolist()]


def _links(links: Iterable[_Link], colour: str, width: float, name: str) -> Trace:
    x: list[float | None] = []
    y: list[float | None] = []
    for at, before, state in links:
        x += [at - 1 + _HALF_WIDTH, at - _HALF_WIDTH, None]
        y += [int(before), int(state), None]
    return line(x, y, colour, name, width=width)


def _cells(grid: Trellis, upto: int, lit: set[tuple[int, int]]) -> Trace:
    cells = list(product(*map(range, grid.logs.shape)))
    digits, size = (4, 18) if len(grid.logs) <= 6 else (3, 13)
    colours = [state_colour(state) if at <= upto else _EMPTY for at, state in cells]
    texts = [format_log(grid.logs[cell], digits) if cell[0] <= upto else "" for cell in cells]
    trace = bars(
        [at for at, _ in cells],
        [2 * _HALF_HEIGHT] * len(cells),
        colours,
        base=[state - _HALF_HEIGHT for _, state in cells],
        width=2 * _HALF_WIDTH,
        hovertext=[grid.arithmetic(*cell) if cell[0] <= upto else "" for cell in cells],
    )
    rims = {"color": CONTRAST, "width": [4 * (cell in lit) for cell in cells]}
    trace["marker"] |= {"cornerradius": 8, "line": rims}
    return trace | labelled_inside(texts, colours, size)
