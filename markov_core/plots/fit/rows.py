"""What the figures of a fit share: a row for each item, as a bar or a dot on its interval."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.estimation.fitting import Fit
from markov_core.numerics import Floats, Ints
from markov_core.plots.axes import named_ticks, titled
from markov_core.plots.style import (
    ACCENT,
    CONTRAST,
    NEUTRAL,
    PALETTE,
    Trace,
    faded,
    figure,
    literal,
    state_colour,
)
from markov_core.probabilities import format_percent

HEIGHT = 360
MAX_FIGURE_ROWS = 14
SERIES = ((ACCENT, "circle"), (CONTRAST, "diamond"), (PALETTE[2], "square"), (PALETTE[3], "x"))
PERCENT = {"tickformat": ".3~%", "rangemode": "tozero", "fixedrange": True}

_RULE = faded(NEUTRAL, 0.18)
_LONGEST_TICK = 44


def colours(fit: Fit, states: Iterable[str]) -> list[str]:
    """As on every page. Above order 1, a plain state has the colour it has at order 1."""
    known = {state: at for at, state in enumerate(fit.next_states)} | dict(fit.chain.positions)
    return [state_colour(known[state]) if state in known else NEUTRAL for state in states]


def interval_dots(
    table: pd.DataFrame, value: str, tints: Sequence[str] | str, title: str, height: int
) -> go.Figure:
    """A row for each of a table with the columns `value`, "low" and "high"."""
    names = list(table.index)
    dots = whiskered(table, value, names, np.arange(len(table)))
    dots["marker"] |= {"color": tints, "size": 13}
    return by_row([dots], names, f"{title}, with its 95% interval", height)


def share_bars(
    shares: "pd.Series[float]", tints: Sequence[str], title: str, height: int
) -> go.Figure:
    """A bar a state."""
    names = list(shares.index)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.to_numpy(float),
        "y": np.arange(len(names)),
        "marker": {"color": list(tints)},
        "text": [format_percent(share) for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "textfont": {"size": 14},
        "hovertext": [literal(name) for name in names],
        "hovertemplate": "%{hovertext}: %{text}<extra></extra>",
        "showlegend": False,
    }
    return by_row([bars], names, title, height)


def shortened(name: str) -> str:
    half = _LONGEST_TICK // 2
    return name if len(name) <= _LONGEST_TICK else f"{name[:half]}…{name[-half:]}"


def arrows(table: pd.DataFrame) -> list[str]:
    return [f"{start} → {end}" for start, end in zip(table["from"], table["to"], strict=True)]


def whiskered(
    table: pd.DataFrame, value: str, names: Sequence[str], places: Floats | Ints
) -> Trace:
    """Dots with whiskers. A smoothed value can lie outside the interval of its counts."""
    values, low, high = (table[column].to_numpy(float) for column in (value, "low", "high"))
    hovers = [
        f"{literal(name)}: {format_percent(share)}"
        + f" ({format_percent(least)} to {format_percent(most)})" * bool(least < most)
        for name, share, least, most in zip(names, values, low, high, strict=True)
    ]
    whiskers = {"array": high - values, "arrayminus": values - low, "width": 0, "thickness": 2}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": values,
        "y": places,
        "error_x": {"type": "data", "color": NEUTRAL, **whiskers},
        "marker": {"size": 11},
        "hovertext": hovers,
        "hoverinfo": "text",
        "cliponaxis": False,
        "showlegend": False,
    }


def by_row(traces: Sequence[Trace], names: Sequence[str], title: str, height: int) -> go.Figure:
    rows = named_ticks(
        [literal(shortened(name)) for name in names],
        range=[len(names) - 0.5, -0.5],
        ticklabelstandoff=6,
        minor={"tickvals": np.arange(len(names) - 1) + 0.5, "showgrid": True, "gridcolor": _RULE},
        fixedrange=True,
    )
    across = titled(title, showgrid=True, **PERCENT)
    margin = {"l": 8, "r": 40, "t": 28, "b": 8}  # Room for the label of the longest bar.
    return figure(
        traces, min(height, 110 + 56 * len(names)), xaxis=across, yaxis=rows, margin=margin
    )
