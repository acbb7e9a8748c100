"""The figures of the estimates and of their uncertainty."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.errors import truncated
from markov_core.estimation.fitting import Fit
from markov_core.numerics import top_k
from markov_core.plots.axes import titled
from markov_core.plots.fit.rows import (
    HEIGHT,
    MAX_FIGURE_ROWS,
    by_arrow,
    colours,
    interval_dots,
    share_bars,
)
from markov_core.plots.heatmap import heatmap
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL
from markov_core.probabilities import format_number

MAX_PRINTED_STATES = 7


def counts(fit: Fit, height: int = HEIGHT) -> go.Figure:
    """The busiest rows and columns: each cell has its probability above its count."""
    shares, seen = fit.probabilities(MAX_PRINTED_STATES), fit.counts(MAX_PRINTED_STATES)
    marks = fit.marks[shares.index].tolist()
    cells = heatmap(shares.to_numpy(), list(shares.index), list(shares.columns), height=height)

    def text(share: float, count: float) -> str:
        below = f"<br>{format_number(count, 7)}" if count else ""
        return f"<b>{format_number(share, 3 if share >= 0.1 else 2)}</b>{below}" if share else "·"

    pairs = zip(shares.to_numpy(), seen.to_numpy(), strict=True)
    cells.data[0].text = [list(map(text, *pair)) for pair in pairs]
    cells.data[0].textfont.size = max(11, min(17, 19 - max(shares.shape)))
    cells.layout.yaxis.ticktext = [
        f"{tick}<br><i>{mark}</i>" if mark else tick
        for tick, mark in zip(cells.layout.yaxis.ticktext, marks, strict=True)
    ]
    return cells


def drawn_transitions(fit: Fit, source: object = None) -> pd.DataFrame:
    """The commonest transitions, or those from `source`, but for those of absorbing states."""
    rows = fit.transitions(MAX_FIGURE_ROWS + len(fit.absorbing), source)
    estimated = rows[rows["note"] != "absorbing"]
    rows = estimated if len(estimated) else rows
    rows = rows[rows["probability"] > 0] if len(rows) >= MAX_FIGURE_ROWS else rows
    return rows.nlargest(MAX_FIGURE_ROWS, "count").sort_index()


def intervals(fit: Fit, height: int = HEIGHT, source: object = None) -> go.Figure:
    """Transition probabilities, each a dot on its interval. Marked rows have hollow dots."""
    table = by_arrow(drawn_transitions(fit, source))
    table["colour"] = colours(fit, table["from"])
    table["symbol"] = ["circle-open" if note else "circle" for note in table["note"]]
    return interval_dots(table, "probability", "Probability", height)


def long_run(fit: Fit, height: int = HEIGHT) -> go.Figure:
    """The largest long-run shares, with their intervals."""
    table = fit.stationary_intervals()
    table = table.iloc[top_k(table["share"], MAX_FIGURE_ROWS)]
    table["colour"] = colours(fit, table.index)
    return interval_dots(table, "share", "Long-run share", height)


def endings(fit: Fit, height: int = HEIGHT) -> go.Figure:
    """Where a sequence is in the long run, if the chain can be caught for good."""
    shares = fit.endings()["probability"].nlargest(MAX_FIGURE_ROWS)
    return share_bars(shares, colours(fit, shares.index), "Chance of ending there", height)


def attribution(fit: Fit, height: int = HEIGHT, conversion: object = None) -> go.Figure:
    """The largest removal effects, with their intervals."""
    table = fit.attribution(conversion).intervals.nlargest(MAX_FIGURE_ROWS, "removal effect")
    table["colour"] = colours(fit, table.index)
    return interval_dots(table, "removal effect", "Share of conversions lost without it", height)


def conversion_by_group(table: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The largest groups of `Fit.conversion_by_group`."""
    drawn = table.iloc[top_k(table["sequences"], MAX_FIGURE_ROWS)]
    return interval_dots(drawn, "probability", "Chance of converting", height)


def differences(
    table: pd.DataFrame, height: int = HEIGHT, names: Sequence[str] = ("first", "second")
) -> go.Figure:
    """The clearest differences in `Fit.difference`. Those whose interval holds 0 are grey."""
    drawn = clearest(table, MAX_FIGURE_ROWS).sort_values("difference", ascending=False)
    drawn["colour"] = np.select([drawn["low"] > 0, drawn["high"] < 0], [ACCENT, CONTRAST], NEUTRAL)
    title = "({}) less ({})".format(*(truncated(name, 44) for name in names))
    across = titled(title, zeroline=True, zerolinecolor=NEUTRAL, tickformat="+.3~%")
    dots = interval_dots(by_arrow(drawn), "difference", title, height)
    return dots.update_layout(xaxis=across)


def clarity(table: pd.DataFrame) -> "pd.Series[float]":
    """Each difference over the reach of its interval towards 0. Above 1, it stands clear of 0."""
    gaps = table["difference"].abs()
    reach = np.where(table["difference"] > 0, gaps - table["low"], table["high"] + gaps)
    return gaps / reach.clip(1e-12)


def clearest(table: pd.DataFrame, most: int) -> pd.DataFrame:
    """The differences that are largest beside their intervals, the clearest first."""
    return table.iloc[top_k(clarity(table), most, ranked=True)]
