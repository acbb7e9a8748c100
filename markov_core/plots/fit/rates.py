"""Pictures of fitted rates."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.numerics import top_k
from markov_core.plots.axes import named_ticks, titled, upright
from markov_core.plots.chain.convergence import leading_states, time_title
from markov_core.plots.style import ACCENT, NEUTRAL, Trace, figure, literal, state_colour
from markov_core.probabilities import format_number

MOST_ROWS = 16


def rate_dots(tables: Mapping[str, pd.DataFrame], unit: str, height: int) -> go.Figure:
    """Each move's rate on its interval, for one or more of `RateFit.table` with the same rows."""
    first = next(iter(tables.values()))
    rows = top_k(first["seen"], MOST_ROWS)
    names = [literal(f"{a[:20]} → {b[:20]}") for a, b in first[["from", "to"]].to_numpy()[rows]]
    traces: list[Trace] = []
    for at, (name, table) in enumerate(tables.items()):
        rates, lower, upper = table[["rate", "lower", "upper"]].to_numpy()[rows].T
        colour = state_colour(4 + at) if len(tables) > 1 else ACCENT
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": literal(name),
                "x": rates,
                "y": np.arange(len(rows)) + 0.6 * ((at + 0.5) / len(tables) - 0.5),
                "error_x": {"array": upper - rates, "arrayminus": rates - lower, "width": 0},
                "marker": {"size": 11, "color": colour},
                "hovertext": [
                    "{} ({} to {})".format(*map(format_number, row))
                    for row in zip(rates, lower, upper, strict=True)
                ],
                "hoverinfo": "text",
                "cliponaxis": False,
            }
        )
    title = literal(f"Rate per {unit}, with its 95% interval")
    return figure(
        traces,
        min(height, 120 + 50 * len(rows)),
        xaxis=titled(title, rangemode="tozero", showgrid=True),
        yaxis=named_ticks(names, range=[len(rows) - 0.5, -0.5], ticklabelstandoff=10),
        showlegend=len(tables) > 1,
    )


def shares_over_time(
    fitted: pd.DataFrame,
    observed: pd.DataFrame | None,
    unit: str,
    title: str,
    height: int,
    now: float | None = None,
) -> go.Figure:
    """A smooth line for each column of `fitted`, and a dotted staircase for what was observed."""
    times, traces = fitted.index.to_numpy(), list[Trace]()
    for at in leading_states(fitted.mean().to_numpy()):
        colour, name = state_colour(at), literal(str(fitted.columns[at])[:40])
        line = {"type": "scatter", "x": times, "mode": "lines", "hovertemplate": "%{y:.3~%}"}
        smooth = {"color": colour, "width": 2.5}
        traces.append(line | {"name": name, "y": fitted.iloc[:, at].to_numpy(), "line": smooth})
        if observed is not None:
            stairs = {"color": colour, "width": 2, "dash": "dot", "shape": "hv"}
            seen = {"name": f"{name}, observed", "line": stairs, "showlegend": False}
            traces.append(line | seen | {"y": observed.iloc[:, at].to_numpy()})
    return figure(
        traces,
        height,
        xaxis={"title": time_title(unit)},
        yaxis=titled(title, tickformat="~%", range=[-0.02, 1.02]),
        shapes=[] if now is None else [upright(now, "", {"color": NEUTRAL})],
        hovermode="x unified",
        showlegend=True,
    )
