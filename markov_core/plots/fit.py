"""Figures for a fit: intervals, orders, spells and attribution."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.numerics import Floats, Ints
from markov_core.plots.heatmap import heatmap
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, PALETTE, Trace, figure, literal
from markov_core.probabilities import format_number, format_percent

MAX_FIGURE_ROWS = 16
MAX_PRINTED_STATES = 9

_SERIES = ((ACCENT, "circle"), (CONTRAST, "diamond"), (PALETTE[2], "square"), (PALETTE[3], "x"))
_RULE = "rgba(127,135,148,0.18)"
_LONGEST_TICK = 34
_MOST_LENGTHS = 40
_SHOWN_SPELLS = 0.995
_PERCENT = {"tickformat": ".3~%", "rangemode": "tozero", "fixedrange": True}


def shares_and_counts(
    shares: pd.DataFrame, counts: pd.DataFrame, marks: Sequence[str], height: int
) -> go.Figure:
    """A small matrix: each cell has its probability above its count, and each row its mark."""
    cells = heatmap(shares.to_numpy(), list(shares.index), list(shares.columns), height=height)

    def text(share: float, count: float) -> str:
        below = f"<br>{format_number(count, 7)}" if count else ""
        return f"<b>{format_number(share, 3)}</b>{below}" if share else "·"

    pairs = zip(shares.to_numpy(), counts.to_numpy(), strict=True)
    cells.data[0].text = [list(map(text, *pair)) for pair in pairs]
    cells.data[0].textfont.size = max(11, min(17, 19 - max(shares.shape)))
    cells.layout.yaxis.ticktext = [
        f"{tick}<br><i>{mark}</i>" if mark else tick
        for tick, mark in zip(cells.layout.yaxis.ticktext, marks, strict=True)
    ]
    return cells


def transition_intervals(table: pd.DataFrame, colours: Sequence[str], height: int) -> go.Figure:
    """Rows of `Fit.transitions`, each a dot on its interval. Marked rows have hollow dots."""
    names = _arrows(table)
    symbols = ["circle-open" if note else "circle" for note in table["note"]]
    dots = _dots(table, "probability", names, np.arange(len(table)))
    dots["marker"] |= {"color": list(colours), "symbol": symbols, "line": {"width": 2}}
    return _by_row([dots], names, "Probability, with its 95% interval", height)


def long_run_intervals(table: pd.DataFrame, colours: Sequence[str], height: int) -> go.Figure:
    """Rows of `Fit.stationary_intervals`."""
    names = list(table.index)
    dots = _dots(table, "share", names, np.arange(len(table)))
    dots["marker"] |= {"color": list(colours), "size": 14}
    return _by_row([dots], names, "Long-run share, with its 95% interval", height)


def comparison(table: pd.DataFrame, height: int) -> go.Figure:
    """A check's table: the same transitions in each of its series."""
    places = {name: at for at, name in enumerate(dict.fromkeys(_arrows(table)))}
    series, traces = list(dict.fromkeys(table["series"])), []
    for at, (name, (colour, symbol)) in enumerate(zip(series, _SERIES, strict=False)):
        rows = table[table["series"] == name]
        names, shift = _arrows(rows), 0.5 * ((at + 0.5) / len(series) - 0.5)
        dots = _dots(rows, "probability", names, np.array([places[row] for row in names]) + shift)
        dots["marker"] |= {"color": colour, "symbol": symbol, "size": 9}
        dots["error_x"]["color"] = colour
        traces.append(dots | {"name": literal(name), "showlegend": True})
    return _by_row(traces, list(places), "Probability, with its 95% interval", height)


def share_bars(
    shares: "pd.Series[float]", colours: Sequence[str], title: str, height: int
) -> go.Figure:
    """A bar a state."""
    names = list(shares.index)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares.to_numpy(float),
        "y": np.arange(len(names)),
        "marker": {"color": list(colours)},
        "text": [format_percent(share) for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "textfont": {"size": 14},
        "hovertext": [literal(name) for name in names],
        "hovertemplate": "%{hovertext}: %{text}<extra></extra>",
        "showlegend": False,
    }
    return _by_row([bars], names, title, height)


def order_criteria(table: pd.DataFrame, height: int) -> go.Figure:
    """How far each order is from the best by BIC and by AIC."""
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": table.index.to_numpy(),
            "y": (table[name] - table[name].min()).to_numpy(),
            "marker": {
                "color": colour,
                "symbol": symbol,
                "size": np.where(table.index == table[name].idxmin(), 16, 8).tolist(),
                "opacity": 1,
            },
            "hovertemplate": "Order %{x}: %{y:,.1f} above the best",
        }
        for name, (colour, symbol) in zip(("BIC", "AIC"), _SERIES, strict=False)
    ]
    across = {"title": {"text": "Order"}, "dtick": 1, "zeroline": False, "fixedrange": True}
    up = {"title": {"text": "Above the best (lower is better)"}, "fixedrange": True}
    return figure(lines, height, xaxis=across, yaxis=up)


def spell_shares(table: pd.DataFrame, colour: str, height: int) -> go.Figure:
    """Observed against predicted lengths. Long spells are pooled into bars of several lengths."""
    observed, predicted = table["observed"].to_numpy(), table["predicted"].to_numpy()
    shown = min(int(np.searchsorted(observed.cumsum(), _SHOWN_SPELLS)) + 1, len(table))
    width = max(-(-shown // _MOST_LENGTHS), 1)
    firsts = np.arange(0, shown, width)
    end = len(firsts) * width
    bars, line = (np.add.reduceat(shares[:end], firsts) for shares in (observed, predicted))
    shared = {"x": firsts + (width + 1) / 2, "hovertemplate": "%{y:.3~%}"}
    traces = [
        {"type": "bar", "name": "observed", "y": bars, "marker": {"color": colour}},
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": "predicted by the chain",
            "y": line,
            "marker": {"color": NEUTRAL, "symbol": "diamond", "size": 9},
        },
    ]
    title = "Steps in a row" + f", in bars of {width:,}" * (width > 1)
    across = {"title": {"text": title}, "fixedrange": True} | ({"dtick": 1} if shown < 16 else {})
    up = {"title": {"text": "Share of spells"}, **_PERCENT}
    return figure([trace | shared for trace in traces], height, xaxis=across, yaxis=up)


def _shortened(name: str) -> str:
    half = _LONGEST_TICK // 2
    return name if len(name) <= _LONGEST_TICK else f"{name[:half]}…{name[-half:]}"


def _arrows(table: pd.DataFrame) -> list[str]:
    return [f"{start} → {end}" for start, end in zip(table["from"], table["to"], strict=True)]


def _dots(table: pd.DataFrame, value: str, names: Sequence[str], places: Floats | Ints) -> Trace:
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


def _by_row(traces: Sequence[Trace], names: Sequence[str], title: str, height: int) -> go.Figure:
    rows = {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(_shortened(name)) for name in names],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "minor": {
            "tickvals": np.arange(len(names) - 1) + 0.5,
            "showgrid": True,
            "gridcolor": _RULE,
        },
        "zeroline": False,
        "fixedrange": True,
    }
    across = {"title": {"text": title}, "showgrid": True, **_PERCENT}
    margin = {"l": 8, "r": 40, "t": 28, "b": 8}  # Room for the label of the longest bar.
    return figure(
        traces, min(height, 110 + 56 * len(names)), xaxis=across, yaxis=rows, margin=margin
    )
