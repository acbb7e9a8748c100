"""The figures of the model checks."""

import numpy as np
import plotly.graph_objects as go

from markov_core.errors import truncated
from markov_core.estimation.checks.order import Orders
from markov_core.estimation.checks.verdicts import Check
from markov_core.plots.axes import titled
from markov_core.plots.fit.rows import HEIGHT, PERCENT, by_arrow, interval_dots
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, faded, figure
from markov_core.plots.traces import SHARE, bars, dots, line

_MOST_LENGTHS = 40
_SHOWN_SPELLS = 0.995
_MOST_DOTS = 1_500


def comparison(check: Check, height: int = HEIGHT) -> go.Figure:
    """The transitions that differ most in a check of memory, time, groups or a given chain."""
    return interval_dots(by_arrow(check.table), "probability", "Probability", height)


def order_criteria(orders: Orders, height: int = HEIGHT) -> go.Figure:
    """How far each order is from the best by BIC and by AIC."""
    traces, hover = [], "Order %{x}: %{y:,.1f} above the best"
    for name, colour, symbol in (("BIC", ACCENT, "circle"), ("AIC", CONTRAST, "diamond")):
        excess = orders.table[name].to_numpy() - orders.table[name].min()
        marker = {"symbol": symbol, "size": np.where(excess, 8, 16).tolist(), "opacity": 1}
        traces.append(line(None, excess, colour, name, hover, width=2, marked=True, marker=marker))
    across = titled("Order", dtick=1, zeroline=False)
    return figure(traces, height, xaxis=across, yaxis=titled("Above the best (lower is better)"))


def spell_lengths(check: Check, height: int = HEIGHT, colour: str = ACCENT) -> go.Figure:
    """Observed against predicted lengths. Long spells are pooled into bars of several lengths."""
    table = check.table
    observed, predicted = table["observed"].to_numpy(), table["predicted"].to_numpy()
    shown = min(int(np.searchsorted(observed.cumsum(), _SHOWN_SPELLS)) + 1, len(table))
    width = max(-(-shown // _MOST_LENGTHS), 1)
    firsts = np.arange(0, shown, width)
    x, end = firsts + (width + 1) / 2, len(firsts) * width
    seen, expected = (np.add.reduceat(shares[:end], firsts) for shares in (observed, predicted))
    chain = line(x, expected, NEUTRAL, "predicted by the chain", SHARE, width=2, marked=True)
    chain["marker"] = {"symbol": "diamond", "size": 9}
    title = "Steps in a row" + f", in bars of {width:,}" * (width > 1)
    across = titled(title) | ({"dtick": 1} if shown < 16 else {})
    up = titled("Share of spells", **PERCENT)
    return figure([bars(x, seen, colour, "observed", SHARE), chain], height, xaxis=across, yaxis=up)


def subject_spread(check: Check, height: int = HEIGHT) -> go.Figure:
    """Each subject's own share of one move, and the funnel in which one chain would keep 95%."""
    table = check.table.iloc[:: -(-len(check.table) // _MOST_DOTS)]
    x, y, counts = (table[column].to_numpy() for column in ("steps", "probability", "subjects"))
    steps, low, high = table.drop_duplicates("steps")[["steps", "low", "high"]].to_numpy().T.copy()
    band = {"fill": "tonexty", "fillcolor": faded(NEUTRAL, 0.15)}
    sizes, hover = (
        7 + 14 * (counts - 1) / counts.max(),
        "%{customdata} with %{y:.3~%} of %{x} steps",
    )
    traces = [
        line(steps, low, NEUTRAL, width=1),
        line(steps, high, NEUTRAL, "95% under one chain", width=1) | band,
        dots(x, y, ACCENT, "subjects", hover, size=sizes, customdata=counts),
    ]
    source, target = (truncated(table[end].iloc[0], 44) for end in ("from", "to"))
    across = titled(f"A subject's steps out of {source}")
    return figure(traces, height, xaxis=across, yaxis=titled(f"Its share to {target}", **PERCENT))
