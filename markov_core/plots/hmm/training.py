"""How training went, and how the fit depends on the number of states."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.hmm.training import Training
from markov_core.numerics import Floats
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, Trace, figure

_MOST_POINTS = 500
_MOST_RIVALS = 20


def likelihood_curve(training: Training, iteration: int, height: int) -> go.Figure:
    """The log-likelihood by iteration, with any restarts that lost and a dot at `iteration`."""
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
        xaxis={"title": {"text": "Iteration"}, "fixedrange": True, "zeroline": False},
        yaxis={
            "title": {"text": "Log-likelihood"},
            "range": [low - margin, logs.max() + margin],
            "fixedrange": True,
            "exponentformat": "none",
        },
    )


def score_curve(scores: pd.Series, best: int, title: str, height: int) -> go.Figure:
    """One column of `compare_state_counts`, with a dot on the best number of states."""
    line = {"type": "scatter", "x": scores.index.to_numpy(), "y": scores.to_numpy()}
    return figure(
        [
            line | {"mode": "lines+markers", "line": {"color": ACCENT}, "name": ""},
            _dot(best, scores[best]),
        ],
        height,
        xaxis={"title": {"text": "Hidden states"}, "dtick": 1, "fixedrange": True},
        yaxis={"title": {"text": title}, "fixedrange": True, "exponentformat": "none"},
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
