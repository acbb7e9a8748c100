"""The figures of the data themselves, and of the chain's forecast."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.chain.units import plural
from markov_core.estimation.fitting import Fit
from markov_core.estimation.summaries import paths
from markov_core.numerics import Ints, top_k
from markov_core.plots.axes import horizontal, named_ticks, titled
from markov_core.plots.fit.rows import HEIGHT, PERCENT, colours, share_bars
from markov_core.plots.style import ACCENT, LEGEND_ABOVE, NEUTRAL, faded, figure, shortened
from markov_core.plots.traces import SHARE, dots, line, ribbons, trace

MOST_LINES = 8

_BESIDE = {"x": 1.01, "y": 1, "yanchor": "top", "font": {"size": 13}, "tracegroupgap": 0}
_OTHERS = "#b9bec7"
_MOST_NAMED_STRIPS = 20


def _axis(index: pd.Index) -> tuple[Any, dict[str, Any]]:
    """The values and the layout of an axis of dates, times or steps."""
    if isinstance(index, pd.DatetimeIndex):
        return index.astype(str).tolist(), {"type": "date"}
    title = "Steps since the start" if index.name == "step" else str(index.name).capitalize()
    whole = {"dtick": 1} if len(index) < 14 and index.is_unique and np.ptp(index) < 14 else {}
    return index.to_numpy(), titled(title, **whole)


def _distinct(fit: Fit, states: Sequence[str]) -> dict[str, str]:
    """By colour, the first of these states that has it."""
    found: dict[str, str] = {}
    for colour, state in zip(colours(fit, states), states, strict=True):
        found.setdefault(colour, state)
    return found


def shares_over_time(fit: Fit, height: int = HEIGHT, states: Sequence[str] = ()) -> go.Figure:
    """Each state's share in the data, and dashed, in the fitted chain. `states` picks some."""
    observed, expected, _ = fit.shares_over_time()
    ends = [state for state in observed if state in fit.absorbing]
    usual = [*ends[: MOST_LINES // 2], *observed.max().sort_values(ascending=False).index]
    chosen = [state for state in states if state in observed]
    chosen = chosen or list(_distinct(fit, usual).values())[:MOST_LINES]
    shown = [state for state in observed.columns if state in chosen]
    (x, across), lines = _axis(observed.index), []
    for state, colour in zip(shown, colours(fit, shown), strict=True):
        seen, fitted = observed[state].to_numpy(), expected[state].to_numpy()
        dashed = line(x, fitted, colour, state, f"chain: {SHARE}", width=1.5, dash="dash")
        lines.append(line(x, seen, colour, state, SHARE, legendgroup=colour))
        lines.append(dashed | {"legendgroup": colour, "showlegend": False})
    key = line(x[:1], [None], NEUTRAL, "the fitted chain", dash="dash")
    up = titled("Share of sequences", **PERCENT)
    return figure([*lines, key], height, xaxis=across, yaxis=up, legend=_BESIDE)


def forecast(fit: Fit, table: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The largest shares of `Fit.forecast`, each in its band."""
    shares, low, high = (table[column].unstack(sort=False) for column in ("share", "low", "high"))
    shown = shares.columns[top_k(shares.max(), MOST_LINES)]
    (x, across), lines = _axis(shares.index), []
    for state, colour in zip(shown, colours(fit, shown), strict=True):
        around, outline = np.append(x, x[::-1]), np.append(high[state], low[state].to_numpy()[::-1])
        band = {"fill": "toself", "fillcolor": faded(colour, 0.2)}
        lines.append(line(around, outline, colour, width=0, legendgroup=colour) | band)
        lines.append(line(x, shares[state].to_numpy(), colour, state, SHARE, legendgroup=colour))
    across |= titled(f"{plural(fit.chain.unit).capitalize()} from now")
    up = titled("Expected share, in its 95% band", **PERCENT)
    return figure(lines, height, xaxis=across, yaxis=up, legend=_BESIDE)


def strips(
    fit: Fit, height: int = HEIGHT, sort: paths.Sorting = "start", by: object = None
) -> go.Figure:
    """Each sequence as a strip of colours. Of states that share a colour, the rarer are grey."""
    table = paths.strips(fit.data, sort, by)
    levels, keys = _strip_colours(fit, table.to_numpy())
    scale = [((at + side) / len(keys), tint) for at, tint in enumerate(keys) for side in (0, 1)]
    x, across = _axis(table.columns)
    cells = trace("heatmap", x=x, z=levels, zmin=-0.5, zmax=len(keys) - 0.5, colorscale=scale)
    squares = [dots([None], [None], tint, name, symbol="square") for tint, name in keys.items()]
    names = table.index.get_level_values(0).astype(str)
    firsts = np.flatnonzero(names != np.roll(names, 1)) if by is not None else np.arange(len(names))
    firsts = firsts if len(firsts) <= _MOST_NAMED_STRIPS else firsts[:0]
    rows = named_ticks([*map(shortened, names[firsts])], range=[len(names) - 0.5, -0.5])
    rows["tickvals"] = (firsts + np.diff(firsts, append=len(names)) / 2 - 0.5).tolist()
    if by is not None:
        rows |= titled(by if isinstance(by, str) else "Group")
    return figure(
        [cells | {"showscale": False}, *squares],
        min(height, 200 + 40 * len(names)),
        xaxis=across | {"showgrid": False, "zeroline": False},
        yaxis=rows | {"ticklabelstandoff": 6},
        legend=LEGEND_ABOVE | {"font": {"size": 13}, "itemclick": False, "itemdoubleclick": False},
        shapes=[horizontal(at - 0.5, {"color": NEUTRAL, "width": 2}) for at in firsts[1:].tolist()],
    )


def _strip_colours(fit: Fit, codes: Ints) -> tuple[Any, dict[str, str]]:
    """Each cell's place among the colours, and what each colour stands for. Ends come first."""
    states, seen = fit.data.states, np.bincount(codes[codes >= 0])
    ranked = [states[at] for at in top_k(seen, int(np.count_nonzero(seen)), ranked=True)]
    keys = _distinct(fit, sorted(ranked, key=lambda state: state not in fit.absorbing))
    keys = dict(sorted(keys.items(), key=lambda key: states.index(key[1])))
    levels = np.array([len(keys)] * len(states) + [np.nan], np.float32)
    levels[[*map(states.index, keys.values())]] = range(len(keys))
    return levels[codes], keys | ({_OTHERS: paths.OTHERS} if len(ranked) > len(keys) else {})


def commonest_paths(fit: Fit, height: int = HEIGHT, repeats: bool = True) -> go.Figure:
    """The ten commonest whole sequences."""
    shares = fit.commonest_paths(10, repeats)["share"]
    return share_bars(shares, ACCENT, "Share of sequences", height)


def sankey(fit: Fit, height: int = HEIGHT, steps: int = 4) -> go.Figure:
    """The flow of sequences through their first steps."""
    flows = paths.first_flows(fit.data, steps)
    ends = pd.MultiIndex.from_arrays(
        [np.append(flows["step"] - 1, flows["step"]), np.append(flows["from"], flows["to"])]
    )
    codes, nodes = ends.factorize()
    names = [name for _, name in nodes]
    links = codes[: len(flows)], codes[len(flows) :], flows["sequences"].to_numpy()
    labels, tints = [*map(shortened, names)], colours(fit, names)
    flow = ribbons(labels, tints, links, align="left", pad=10, thickness=14)
    flow |= {"valueformat": ",", "textfont": {"size": 13}}
    return figure([flow], height, margin={"l": 8, "r": 8, "t": 12, "b": 12})


def funnel(fit: Fit, table: pd.DataFrame, height: int = HEIGHT) -> go.Figure:
    """The stages of `Fit.funnel`."""
    title = "Share of sequences that get this far"
    return share_bars(table["share"], colours(fit, table.index), title, height)
