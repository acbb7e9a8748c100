"""What the figures of a fit share: a row for each item, as a bar or a dot on its interval."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.estimation.fitting import Fit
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
    shortened,
    state_colour,
)
from markov_core.plots.traces import bars, dots, labelled_outside
from markov_core.probabilities import format_percent

HEIGHT = 360
MAX_FIGURE_ROWS = 14
PERCENT = {"tickformat": ".3~%", "rangemode": "tozero"}

_SERIES_COLOURS = (ACCENT, CONTRAST, *PALETTE[2:4], *PALETTE[6:])
_SERIES_SYMBOLS = ("circle", "diamond", "square", "x")


def colours(fit: Fit, states: Iterable[str]) -> list[str]:
    """As on every page. Above order 1, a plain state has the colour it has at order 1."""
    known = fit.first_order.positions | dict(fit.chain.positions)
    return [state_colour(known[state]) if state in known else NEUTRAL for state in states]


def by_arrow(table: pd.DataFrame) -> pd.DataFrame:
    """A table of transitions, with its rows named like "a → b"."""
    return table.set_axis(table["from"] + " → " + table["to"])


def interval_dots(
    table: pd.DataFrame,
    value: str,
    title: str,
    height: int,
    spell: Callable[[float], str] = format_percent,
    **across: Any,
) -> go.Figure:
    """The column `value` as dots, with whiskers from "low" to "high", in rows named by the index.

    The dots may have a "colour" and a "symbol" each. Or the table may hold several "series", which
    then share the rows. A smoothed value can lie outside the interval of its counts.
    """
    names, traces = table.index.unique(), list[Trace]()
    series = table.groupby("series", sort=False) if "series" in table else [("", table)]
    looks = zip(cycle(_SERIES_COLOURS), cycle(_SERIES_SYMBOLS))
    for at, ((name, rows), (colour, symbol)) in enumerate(zip(series, looks, strict=False)):
        x, low, high = rows[[value, "low", "high"]].to_numpy(float).T.copy()
        y = names.get_indexer(rows.index) + 0.5 * ((at + 0.5) / len(series) - 0.5)
        hovers = [
            f"{literal(row)}: {spell(dot)}" + f" ({spell(least)} to {spell(most)})" * (least < most)
            for row, dot, least, most in zip(
                rows.index, x, low.tolist(), high.tolist(), strict=True
            )
        ]
        trace = dots(
            x, y, colour, str(name), size=9 if name else 13, symbol=symbol, hovertext=hovers
        )
        for column, key in (("colour", "color"), ("symbol", "symbol")):
            if column in rows:
                trace["marker"][key] = rows[column].tolist()
        reach = {"array": high - x, "arrayminus": x - low, "color": colour if name else NEUTRAL}
        traces.append(trace | {"error_x": {"width": 0, **reach}, "cliponaxis": False})
    return _by_row(traces, list(names), f"{title}, with its 95% interval", height, **across)


def share_bars(shares: "pd.Series[float]", tints: Any, title: str, height: int) -> go.Figure:
    """A bar a row, in one colour or one each."""
    names, hover = list(shares.index), "%{hovertext}: %{text}"
    trace = bars(shares.to_numpy(float), None, tints, hover=hover, orientation="h")
    trace |= {"hovertext": [*map(literal, names)], "textfont": {"size": 14}}
    return _by_row([trace | labelled_outside([*map(format_percent, shares)])], names, title, height)


def _by_row(
    traces: Sequence[Trace], names: Sequence[str], title: str, height: int, **across: Any
) -> go.Figure:
    rules = {"showgrid": True, "gridcolor": faded(NEUTRAL, 0.18)}
    rows = named_ticks([*map(shortened, names)], range=[len(names) - 0.5, -0.5])
    rows |= {"ticklabelstandoff": 6, "minor": {"tickvals": np.arange(0.5, len(names) - 1), **rules}}
    return figure(
        traces,
        min(height, 110 + 56 * len(names)),
        xaxis=titled(title, showgrid=True, **PERCENT | across),
        yaxis=rows,
        margin={"l": 8, "r": 40, "t": 28, "b": 8},  # Room for the label of the longest bar.
    )
