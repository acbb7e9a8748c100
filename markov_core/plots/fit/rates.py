"""Pictures of fitted rates."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from markov_core.numerics import top_k
from markov_core.plots.axes import time_axis, titled, upright
from markov_core.plots.chain.convergence import leading_states
from markov_core.plots.fit.rows import by_arrow, interval_dots
from markov_core.plots.style import NEUTRAL, figure, state_colour
from markov_core.plots.traces import SHARE, line
from markov_core.probabilities import format_number

MOST_ROWS = 16


def rate_dots(tables: Mapping[str, pd.DataFrame], unit: str, height: int) -> go.Figure:
    """Each move's rate on its interval, for one or more of `RateFit.table` with the same rows."""
    rows = top_k(next(iter(tables.values()))["seen"], MOST_ROWS)
    table = pd.concat(table.iloc[rows].assign(series=name) for name, table in tables.items())
    table = by_arrow(table).rename(columns={"lower": "low", "upper": "high"})
    return interval_dots(table, "rate", f"Rate per {unit}", height, format_number, tickformat="")


def shares_over_time(
    fitted: pd.DataFrame,
    observed: pd.DataFrame | None,
    unit: str,
    title: str,
    height: int,
    now: float | None = None,
) -> go.Figure:
    """A smooth line for each column of `fitted`, and a dotted staircase for what was observed."""
    times, traces = fitted.index.to_numpy(), []
    for at in leading_states(fitted.mean().to_numpy()):
        colour, name = state_colour(at), str(fitted.columns[at])
        traces.append(line(times, fitted.iloc[:, at].to_numpy(), colour, name, SHARE))
        if observed is not None:
            seen, name = observed.iloc[:, at].to_numpy(), f"{name}, observed"
            stairs = line(times, seen, colour, name, SHARE, width=2, dash="dot", shape="hv")
            traces.append(stairs | {"showlegend": False})
    across, up = time_axis(unit), titled(title, tickformat="~%", range=[-0.02, 1.02])
    shapes = [] if now is None else [upright(now, "", {"color": NEUTRAL})]
    return figure(traces, height, xaxis=across, yaxis=up, shapes=shapes, hovermode="x unified")
