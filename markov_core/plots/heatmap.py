"""A table of probabilities or counts as a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from markov_core.errors import truncated
from markov_core.plots.axes import state_axis
from markov_core.plots.style import HEAT, Trace, figure, literal
from markov_core.probabilities import format_number

MAX_HEATMAP_CELLS = 120
"""Along each side. A larger table is pooled into blocks, each shown by its largest entry."""

_MOST_PRINTED = 12
_LONGEST_TICK = 18
_MOST_TICKS = 20


def heatmap(
    matrix: Any,
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    height: int = 380,
    titles: tuple[str, str] = ("From", "To"),
    digits: int = 3,
) -> go.Figure:
    """A dense or sparse table, the first row on top; a small one has its numbers printed."""
    (rows, down), (columns, across) = _blocks(rows), _blocks(columns)
    pooled = down > 1 or across > 1
    cells = _pooled(matrix, down, across)
    finite = cells[np.isfinite(cells)]
    printed = max(cells.shape) <= _MOST_PRINTED
    move = "%{x} → %{y}" if titles[1] == "From" else "%{y} → %{x}"
    trace: Trace = {
        "type": "heatmap",
        "z": np.where(np.isinf(cells), np.nan, cells),
        "x": [literal(name) for name in columns],
        "y": [literal(name) for name in rows],
        "zmin": float(finite.min(initial=0)),
        "zmax": float(finite.max(initial=0)) or 1,
        "colorscale": HEAT,
        "showscale": not printed,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "hovertemplate": f"{move}: {'up to ' * pooled}%{{z:.6~g}}<extra></extra>",
    }
    if printed:
        trace |= {
            "text": [["" if x != x else format_number(x, digits) for x in row] for row in cells],
            "texttemplate": '<span style="color:currentColor">%{text}</span>',
            "textfont": {"size": max(11, min(18, 90 // len(columns)))},
            "xgap": 2,
            "ygap": 2,
        }
    xaxis, yaxis = (
        _axis(columns, titles[1], side="top"),
        _axis(rows, titles[0], autorange="reversed"),
    )
    return figure([trace], height, xaxis=xaxis, yaxis=yaxis)


def _blocks(names: Sequence[str]) -> tuple[Sequence[str], int]:
    """The names of the blocks, and how many rows or columns each holds."""
    size = -(-len(names) // MAX_HEATMAP_CELLS)
    if size == 1:
        return names, 1
    firsts = range(0, len(names), size)
    return [f"{names[at]} … {names[min(at + size, len(names)) - 1]}" for at in firsts], size


def _pooled(matrix: Any, down: int, across: int) -> Any:
    if hasattr(matrix, "tocoo"):
        entries = matrix.tocoo()
        cells = np.zeros((-(-matrix.shape[0] // down), -(-matrix.shape[1] // across)))
        np.maximum.at(cells, (entries.row // down, entries.col // across), entries.data)
        return cells
    table = np.asarray(matrix, dtype=np.float64)
    table = np.maximum.reduceat(table, np.arange(0, table.shape[1], across), axis=1)
    return np.maximum.reduceat(table, np.arange(0, len(table), down), axis=0)


def _axis(names: Sequence[str], title: str, **more: Any) -> dict[str, Any]:
    ticks = names[:: -(-len(names) // _MOST_TICKS)]
    short = [truncated(name, _LONGEST_TICK) for name in ticks]
    return state_axis(
        names,
        title={"text": title, "standoff": 6},
        tickvals=[*map(literal, ticks)],
        ticktext=[*map(literal, short)],
        showgrid=False,
        **more,
    )
