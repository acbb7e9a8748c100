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

_MOST_POINTS = 500
_MOST_RIVALS = 20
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
    return figure(
        [*rivals, best, _dot(iteration, logs[iteration])],
        height,
        xaxis=titled("Iteration", fixedrange=True, zeroline=False),
        yaxis=titled(
            "Log-likelihood",
            range=[low - margin, logs.max() + margin],
            fixedrange=True,
            exponentformat="none",
        ),
    )


def state_count_chart(scores: pd.DataFrame, score: str = "BIC", height: int = 260) -> go.Figure:
    """The "BIC" or "held-out" score from `compare_state_counts`, with a dot on the best."""
    if score not in _SCORES:
        raise MarkovError(f"There is no score {quoted(score)}. Choose “BIC” or “held-out”.")
    x, y = scores.index.to_numpy(), scores[score].to_numpy()
    best = y.argmin() if score == "BIC" else y.argmax()
    line = {"type": "scatter", "x": x, "y": y}
    return figure(
        [
            line | {"mode": "lines+markers", "line": {"color": ACCENT}, "name": ""},
            _dot(int(x[best]), y[best]),
        ],
        height,
        xaxis=titled("Hidden states", dtick=1, fixedrange=True),
        yaxis=titled(_SCORES[score], fixedrange=True, exponentformat="none"),
        showlegend=False,
    )


def _curve(logs: Floats, name: str, colour: str, width: float) -> Trace:
    at = np.unique(np.geomspace(1, len(logs), _MOST_POINTS).round().astype(np.int32)) - 1
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "name": name, "x": at, "y": logs[at], "line": line}


def _dot(x: float, y: float) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [x],
        "y": [float(y)],
        "marker": {"color": CONTRAST, "size": 13},
        "hoverinfo": "skip",
        "showlegend": False,
    }
