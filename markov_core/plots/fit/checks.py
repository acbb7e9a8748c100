"""The figures of the model checks."""

import numpy as np
import plotly.graph_objects as go

from markov_core.estimation.checks.order import Orders
from markov_core.estimation.checks.verdicts import Check
from markov_core.plots.axes import titled
from markov_core.plots.fit.rows import HEIGHT, PERCENT, SERIES, arrows, by_row, shortened, whiskered
from markov_core.plots.style import ACCENT, NEUTRAL, Trace, faded, figure, literal

_MOST_LENGTHS = 40
_SHOWN_SPELLS = 0.995
_MOST_DOTS = 1_500


def comparison(check: Check, height: int = HEIGHT) -> go.Figure:
    """The transitions that differ most in a check of memory, time, groups or a given chain."""
    table = check.table
    places = {name: at for at, name in enumerate(dict.fromkeys(arrows(table)))}
    series, traces = list(dict.fromkeys(table["series"])), []
    for at, (name, (colour, symbol)) in enumerate(zip(series, SERIES, strict=False)):
        rows = table[table["series"] == name]
        names, shift = arrows(rows), 0.5 * ((at + 0.5) / len(series) - 0.5)
        dots = whiskered(
            rows, "probability", names, np.array([places[row] for row in names]) + shift
        )
        dots["marker"] |= {"color": colour, "symbol": symbol, "size": 9}
        dots["error_x"]["color"] = colour
        traces.append(dots | {"name": literal(name), "showlegend": True})
    return by_row(traces, list(places), "Probability, with its 95% interval", height)


def order_criteria(orders: Orders, height: int = HEIGHT) -> go.Figure:
    """How far each order is from the best by BIC and by AIC."""
    table = orders.table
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
        for name, (colour, symbol) in zip(("BIC", "AIC"), SERIES, strict=False)
    ]
    across = titled("Order", dtick=1, zeroline=False, fixedrange=True)
    up = titled("Above the best (lower is better)", fixedrange=True)
    return figure(lines, height, xaxis=across, yaxis=up)


def spell_lengths(check: Check, height: int = HEIGHT, colour: str = ACCENT) -> go.Figure:
    """Observed against predicted lengths. Long spells are pooled into bars of several lengths."""
    table = check.table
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
    across = titled(title, fixedrange=True) | ({"dtick": 1} if shown < 16 else {})
    up = titled("Share of spells", **PERCENT)
    return figure([trace | shared for trace in traces], height, xaxis=across, yaxis=up)


def subject_spread(check: Check, height: int = HEIGHT) -> go.Figure:
    """Each subject's own share of one move, and the funnel in which one chain would keep 95%."""
    table = check.table.iloc[:: -(-len(check.table) // _MOST_DOTS)]
    limits, counts = table.drop_duplicates("steps"), table["subjects"].to_numpy()
    line: Trace = {
        "type": "scatter",
        "mode": "lines",
        "x": limits["steps"].to_numpy(),
        "hoverinfo": "skip",
    }
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": "subjects",
        "x": table["steps"].to_numpy(),
        "y": table["probability"].to_numpy(),
        "marker": {"color": ACCENT, "opacity": 0.6, "size": 7 + 14 * (counts - 1) / counts.max()},
        "customdata": counts,
        "hovertemplate": "%{customdata} with %{y:.3~%} of %{x} steps<extra></extra>",
    }
    edge = {"line": {"width": 1, "color": NEUTRAL}}
    band = {"fill": "tonexty", "fillcolor": faded(NEUTRAL, 0.15), "name": "95% under one chain"}
    traces: list[Trace] = [
        line | edge | {"y": limits["low"].to_numpy(), "showlegend": False},
        line | edge | band | {"y": limits["high"].to_numpy()},
        dots,
    ]
    source, target = (literal(shortened(table[end].iloc[0])) for end in ("from", "to"))
    across = titled(f"A subject's steps out of {source}", fixedrange=True)
    up = titled(f"Its share to {target}", **PERCENT)
    return figure(traces, height, xaxis=across, yaxis=up)
