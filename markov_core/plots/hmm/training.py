"""How training went, and how the fit depends on the number of states."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.errors import MarkovError, quoted
from markov_core.hmm.fitting.training import Training
from markov_core.numerics import Floats
from markov_core.plots.axes import titled
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Trace, figure
from markov_core.plots.traces import dots, line

_MOST_POINTS = 500
_MOST_RIVALS = 20
_HOVER = "%{x}: %{y:,.7~g}"
_SCORES = {"BIC": "BIC (lower is better)", "held-out": "Held-out (higher is better)"}


def training_chart(
    training: Training[Any], iteration: int | None = None, height: int = 330
) -> go.Figure:
    """The log-likelihood by iteration, with any restarts that lost and a dot at `iteration`."""
    iteration = training.iterations if iteration is None else iteration
    rivals = [
        _curve(logs, "Other starts", NEUTRAL, 1) | {"legendgroup": "rivals", "showlegend": not at}
        for at, logs in enumerate(training.rivals[:_MOST_RIVALS])
    ]
    logs = training.log_likelihoods
    best = _curve(logs, "Best start", ACCENT, 3) | {"showlegend": bool(rivals)}
    # A random start is so poor that it would flatten all that follows.
    low = min(logs[min(iteration, 1)], logs[min(1, len(logs) - 1)] if rivals else logs[0])
    low = min([low, *(rival[-1] for rival in training.rivals[:_MOST_RIVALS])])
    margin = 0.06 * (logs.max() - low) or 1
    up = titled("Log-likelihood", range=[low - margin, logs.max() + margin], exponentformat="none")
    traces = [*rivals, best, dots([iteration], [logs[iteration]], CONTRAST)]
    return figure(traces, height, xaxis=titled("Iteration", zeroline=False), yaxis=up)


def state_count_chart(scores: pd.DataFrame, score: str = "BIC", height: int = 260) -> go.Figure:
    """The "BIC" or "held-out" score from `compare_state_counts`, with a dot on the best."""
    if score not in _SCORES:
        raise MarkovError(f"There is no score {quoted(score)}. Choose “BIC” or “held-out”.")
    x, y = scores.index.to_numpy(), scores[score].to_numpy()
    best = y.argmin() if score == "BIC" else y.argmax()
    traces = [line(x, y, ACCENT, hover=_HOVER, marked=True), dots(x[[best]], y[[best]], CONTRAST)]
    up = titled(_SCORES[score], exponentformat="none")
    return figure(traces, height, xaxis=titled("Hidden states", dtick=1), yaxis=up)


def _curve(logs: Floats, name: str, colour: str, width: float) -> Trace:
    at = np.unique(np.geomspace(1, len(logs), _MOST_POINTS).round().astype(np.int32)) - 1
    return line(at, logs[at], colour, name, _HOVER, width=width)
