"""The figures of the data themselves, and of the chain's forecast."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.chain.units import plural
from markov_core.estimation.fitting import Fit
from markov_core.estimation.summaries import paths
from markov_core.numerics import Floats, top_k
from markov_core.plots.axes import horizontal, titled
from markov_core.plots.fit.rows import (
    HEIGHT,
    PERCENT,
    colours,
    share_bars,
    shortened,
)
from markov_core.plots.style import ACCENT, LEGEND_ABOVE, NEUTRAL, Trace, faded, figure, literal

MOST_LINES = 8

_LEGEND = {
    "orientation": "v",
    "x": 1.01,
    "y": 1,
    "yanchor": "top",
    "font": {"size": 13},
    "tracegroupgap": 0,
}
_ABOVE = LEGEND_ABOVE | {"font": {"size": 13}}
_OTHERS = "#b9bec7"


def _axis(index: pd.Index) -> tuple[Any, dict[str, Any]]:
    """The values and the layout of an axis of dates, times or steps."""
    if isinstance(index, pd.DatetimeIndex):
        return index.astype(str).tolist(), {"type": "date", "fixedrange": True}
    title = "Steps since the start" if index.name == "step" else str(index.name).capitalize()
    whole = {"dtick": 1} if len(index) < 14 and index.is_unique and np.ptp(index) < 14 else {}
    return index.to_numpy(), titled(literal(title), fixedrange=True, **whole)


def _line(name: str, colour: str, x: Any, y: Floats, **more: Any) -> Trace:
    line = {"color": colour, "width": 2.5} | more.pop("line", {})
    shared = {"name": literal(shortened(name)), "legendgroup": name, "hovertemplate": "%{y:.3~%}"}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line} | shared | more


def shares_over_time(fit: Fit, height: int = HEIGHT, states: Sequence[str] = ()) -> go.Figure:
    """Each state's share in the data, and dashed, in the fitted chain. `states` picks some."""
    observed, expected, _ = fit.shares_over_time()
    ends = [state for state in observed if state in fit.absorbing]
    usual = [*ends[: MOST_LINES // 2], *observed.max().sort_values(ascending=False).index]
    first_of_colour = dict(reversed(list(zip(colours(fit, usual), usual, strict=True))))
    distinct = [state for state in dict.fromkeys(usual) if state in first_of_colour.values()]
    chosen = [state for state in states if state in observed] or distinct[:MOST_LINES]
    shown = [state for state in observed.columns if state in chosen]
    (x, across), traces = _axis(observed.index), []
    for state, colour in zip(shown, colours(fit, shown), strict=True):
        dashed = {"line": {"dash": "dash", "width": 1.5}, "hovertemplate": "chain: %{y:.3~%}"}
        traces.append(_line(state, colour, x, observed[state].to_numpy()))
        traces.append(
            _line(state, colour, x, expected[state].to_numpy(), showlegend=False, **dashed)
        )
    key = _line("the fitted chain", NEUTRAL, x[:1], np.array([np.nan]), line={"dash": "dash"})
    up = titled("Share of sequences", **PERCENT)
    return figure([*traces, key], height, xaxis=across, yaxis=up, legend=_LEGEND)


def forecast(fit: Fit, table: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The largest shares of `Fit.forecast`, each in its band."""
    shares, low, high = (table[column].unstack(sort=False) for column in ("share", "low", "high"))
    shown = shares.columns[top_k(shares.max(), MOST_LINES)]
    (x, across), traces = _axis(shares.index), []
    for state, colour in zip(shown, colours(fit, shown), strict=True):
        around, outline = np.append(x, x[::-1]), np.append(high[state], low[state].to_numpy()[::-1])
        band = {"fill": "toself", "fillcolor": faded(colour, 0.2), "line": {"width": 0}}
        hidden = {"showlegend": False, "hoverinfo": "skip", "hovertemplate": None}
        traces.append(_line(state, colour, around, outline, **band, **hidden))
        traces.append(_line(state, colour, x, shares[state].to_numpy()))
    across["title"] = {"text": literal(f"{plural(fit.chain.unit).capitalize()} from now")}
    up = titled("Expected share, in its 95% band", **PERCENT)
    return figure(traces, height, xaxis=across, yaxis=up, legend=_LEGEND)


def strips(
    fit: Fit, height: int = HEIGHT, sort: paths.Sorting = "start", by: object = None
) -> go.Figure:
    """Each sequence as a strip of colours. Of states that share a colour, the rarer are grey."""
    table, states = paths.strips(fit.data, sort, by), fit.data.states
    codes = table.to_numpy()
    seen = np.bincount(codes[codes >= 0], minlength=len(states))
    ranked = top_k(seen, int(np.count_nonzero(seen)), ranked=True).tolist()
    ranked.sort(key=lambda code: states[code] not in fit.absorbing)
    owner: dict[str, int] = {}
    for code, colour in zip(ranked, colours(fit, (states[code] for code in ranked)), strict=True):
        owner.setdefault(colour, code)
    keys = {
        colour: states[code] for colour, code in sorted(owner.items(), key=lambda pair: pair[1])
    }
    levels = np.append(np.full(len(states), len(keys), np.float32), np.nan)
    levels[sorted(owner.values())] = range(len(keys))
    keys |= {_OTHERS: paths.OTHERS} if len(ranked) > len(keys) else {}
    scale = [((at + side) / len(keys), tint) for at, tint in enumerate(keys) for side in (0, 1)]
    x, across = _axis(table.columns)
    cells = {
        "type": "heatmap",
        "z": levels[codes].astype(np.float32),
        "x": x,
        "zmin": -0.5,
        "zmax": len(keys) - 0.5,
        "colorscale": scale,
        "showscale": False,
        "hoverinfo": "skip",
    }
    squares = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [None],
            "y": [None],
            "name": literal(shortened(name)),
            "marker": {"color": tint, "symbol": "square", "size": 13},
        }
        for tint, name in keys.items()
    ]
    names = table.index.get_level_values(0).astype(str)
    firsts = np.flatnonzero(names != np.roll(names, 1)) if by is not None else np.arange(len(names))
    firsts = firsts if 0 < len(firsts) <= 20 else np.empty(0, int)
    rows = {
        "tickvals": (firsts + np.diff(firsts, append=len(names)) / 2 - 0.5).tolist(),
        "ticktext": [literal(shortened(name)) for name in names[firsts]],
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
        "zeroline": False,
        "ticklabelstandoff": 6,
        "fixedrange": True,
    }
    rules = [horizontal(at - 0.5, {"color": NEUTRAL, "width": 2}) for at in firsts[1:].tolist()]
    legend = _ABOVE | {"itemclick": False, "itemdoubleclick": False}
    if by is not None:
        rows["title"] = {"text": literal(str(by)) if isinstance(by, str) else "Group"}
    across |= {"showgrid": False, "zeroline": False}
    layout = {"xaxis": across, "yaxis": rows, "legend": legend, "shapes": rules, "showlegend": True}
    return figure([cells, *squares], min(height, 200 + 40 * len(names)), **layout)


def commonest_paths(fit: Fit, height: int = HEIGHT, repeats: bool = True) -> go.Figure:
    """The ten commonest whole sequences."""
    shares = fit.commonest_paths(10, repeats)["share"]
    return share_bars(shares, [ACCENT] * len(shares), "Share of sequences", height)


def sankey(fit: Fit, height: int = HEIGHT, steps: int = 4) -> go.Figure:
    """The flow of sequences through their first steps."""
    flows = paths.first_flows(fit.data, steps)
    ends = pd.MultiIndex.from_arrays(
        [np.append(flows["step"] - 1, flows["step"]), np.append(flows["from"], flows["to"])]
    )
    codes, nodes = ends.factorize()
    names = [name for _, name in nodes]
    tints, sources = colours(fit, names), codes[: len(flows)]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ",",
        "textfont": {"size": 13},
        "node": {
            "label": [literal(shortened(name)) for name in names],
            "color": tints,
            "align": "left",
            "pad": 10,
            "thickness": 14,
            "line": {"width": 0},
        },
        "link": {
            "source": sources,
            "target": codes[len(flows) :],
            "value": flows["sequences"].to_numpy(),
            "color": [faded(tints[source], 0.3) for source in sources],
        },
    }
    return figure([trace], height, margin={"l": 8, "r": 8, "t": 12, "b": 12})


def funnel(fit: Fit, table: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The stages of `Fit.funnel`."""
    title = "Share of sequences that get this far"
    return share_bars(table["share"], colours(fit, table.index), title, height)
