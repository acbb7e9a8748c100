"""A series of numbers shaded by hidden state, and each state's distribution."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.errors import MarkovError
from markov_core.estimation.data.sequences import Sequences
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import number_sequences, sequence_at
from markov_core.numerics import Floats, Ints
from markov_core.plots.axes import titled
from markov_core.plots.hmm.model import table_heatmap
from markov_core.plots.hmm.pooling import commonest, means, pooled_by
from markov_core.plots.style import LEGEND_ABOVE, NEUTRAL, Trace, faded, figure, state_colour
from markov_core.plots.traces import bars, line

_MOST_POINTS = 6_000
_BINS = 60
_BARE = {"showgrid": False, "zeroline": False}
_HOVER = "%{x}: %{y:.4~g}"


def regime_chart(
    model: HiddenMarkovModel,
    observed: Any,
    *,
    hidden: Any = None,
    sequence: int = 0,
    window: slice = slice(None),
    height: int = 380,
) -> go.Figure:
    """Numbers over their dates, shaded by the state on the most likely path.

    Underneath are the states' probabilities given the whole sequence. A long series is pooled:
    each column shows its extremes and its commonest state.

    Args:
        model: One that emits numbers.
        observed: A Series with dates, the result of `read_sequences`, or any numbers.
        hidden: The true states of that sequence, by the model's names, to draw above it.
        sequence: Which of several sequences to draw, counted from 0.
        window: The positions to draw. All of them are used to decode.
        height: In pixels.

    >>> from markov_core import NormalEmissions
    >>> model = HiddenMarkovModel([[0.9, 0.1], [0.1, 0.9]], NormalEmissions([0, 5], [1, 1]))
    >>> [trace.name for trace in regime_chart(model, [0, 1, 5, 6]).data if trace.showlegend]
    ['0', '1']
    """
    if model.symbols:
        raise MarkovError("This model emits symbols. Draw it with decoding_chart.")
    series = sequence_at(number_sequences(observed), sequence)
    x, axis = _time_axis(series)
    edges = _edges(x)[np.append(places := np.arange(len(x))[window], places[-1] + 1)]
    x, values = x[window], np.asarray(series.values)[window]
    size = pooled_by(len(x))
    shares = means(model.smooth(series).to_numpy()[window], size)
    traces = _bands(model, model.viterbi(series).path.codes[window], edges, "y", 0.33, True)
    traces += [_line(x, values), *_stacked(model, edges[np.r_[: len(x) : size, len(x)]], shares)]
    top, blank = 1 if hidden is None else 0.94, _BARE | {"range": [0, 1]}
    if hidden is not None:
        true = pd.Index(model.states).get_indexer(pd.Index(np.asarray(hidden)[window]))
        traces += _bands(model, true, edges, "y4", 1, False)
    return figure(
        traces,
        height,
        xaxis=_BARE | axis | {"range": edges[[0, -1]].tolist(), "anchor": "y3"},
        yaxis=blank | {"domain": [0.2, top], "visible": False},
        yaxis2=_BARE
        | titled(series.states[0][:40], overlaying="y", tickmode="auto", automargin=True),
        yaxis3=blank | {"domain": [0, 0.16], "tickvals": [0.5], "ticktext": ["P(state)"]},
        yaxis4=blank | {"domain": [0.96, 1], "tickvals": [0.5], "ticktext": ["True state"]},
        legend=LEGEND_ABOVE | {"traceorder": "normal"},
    )


def emission_chart(model: HiddenMarkovModel, observed: Any = None, height: int = 300) -> go.Figure:
    """What each state emits: a table for symbols, and a curve for numbers.

    Given numbers that were `observed`, the curves stand over their histogram, each weighted by its
    state's share of them, so that the curves add up to the model's picture of the histogram.

    >>> from markov_core import PoissonEmissions
    >>> model = HiddenMarkovModel([[1]], PoissonEmissions([2]))
    >>> emission_chart(model).data[0].y[:3].round(3).tolist()
    [0.135, 0.271, 0.271]
    """
    if model.symbols:
        return table_heatmap(model, "emission", height)
    centres, deviations = model.means.to_numpy(), model.deviations.to_numpy()
    low, high = (centres - 4 * deviations).min(), (centres + 4 * deviations).max()
    counts, title = model.emissions.kind == "poisson", model.emissions.noun
    weights, seen, traces = np.ones(len(centres)), np.empty(0), []
    if observed is not None:
        series = number_sequences(observed, title)
        data, title = model.observe(series), series.states[0]
        seen = data.seen
    if len(seen):
        weights = model.smooth(series).to_numpy()[data.is_seen()].mean(axis=0)
        # A few outliers would squeeze all the rest into one bar.
        first, last = np.quantile(seen, [0.001, 0.999], method="nearest")
        margin = 0.05 * (last - first) or deviations.max() or 1
        low, high = first - margin, last + margin
    if counts:
        low, high = max(np.floor(low), 0) - 0.5, np.ceil(high) + 0.5
        width = np.ceil((high - low) / _BINS)
        x = np.arange(low + 0.5, high, np.ceil((high - low) / 300))
    else:
        width = (high - low) / np.clip(2 * np.sqrt(len(seen)) // 1, 10, _BINS)
        peaks = centres[:, np.newaxis] + deviations[:, np.newaxis] * np.linspace(-4, 4, 25)
        x = np.unique(np.append(np.linspace(low, high, 200), peaks.clip(low, high)))
    if len(seen):
        bins = low + width * np.arange(np.ceil((high - low) / width) + 1)
        heights = np.histogram(seen, bins)[0] / (len(seen) * width)
        traces.append(bars(bins[1:] - width / 2, heights, faded(NEUTRAL, 0.35), "Observed", _HOVER))
    curves = np.exp(model.emissions.log_likelihoods(x)[0].logs) * weights
    for at, state in enumerate(model.states):
        traces.append(line(x, curves[:, at], state_colour(at), state, _HOVER, marked=True))
    if len(seen) and len(centres) > 1:
        traces.append(line(x, curves.sum(1), NEUTRAL, "Sum", _HOVER, width=1.5, dash="3px,2px"))
    across = titled(title[:40], zeroline=False)
    up = titled("Probability" if counts else "Density", zeroline=False)
    return figure(traces, height, xaxis=across, yaxis=up, bargap=0.04)


def _time_axis(series: Sequences) -> tuple[Floats, dict[str, Any]]:
    """Plotly takes dates as milliseconds. Times that tie would hide observations."""
    if series.times is None or not (np.diff(series.times) > 0).all():
        return np.arange(1.0, len(series.codes) + 1), titled("Position")
    if series.dated:
        return series.times * 1e3, {"type": "date"}
    return series.times, titled(series.unit.capitalize() or "Time")


def _edges(x: Floats) -> Floats:
    """Each observation reaches halfway to its neighbours."""
    half = np.diff(x) / 2 if len(x) > 1 else np.array([0.5])
    return np.concatenate([x[:1] - half[0], x[:-1] + half[: len(x) - 1], x[-1:] + half[-1]])


def _bands(
    model: HiddenMarkovModel, path: Ints, edges: Floats, axis: str, opacity: float, named: bool
) -> list[Trace]:
    """For each state, one filled step that is up wherever the path is in that state."""
    size = pooled_by(len(path))
    codes = commonest(path, size)
    changes = np.flatnonzero(np.diff(codes, prepend=-2))
    x, runs = edges[np.append(changes * size, len(path))], codes[np.append(changes, -1)]
    return [
        _area(
            x, (runs == at).astype(np.int8), at, opacity, state * named, yaxis=axis, fill="tozeroy"
        )
        for at, state in enumerate(model.states)
    ]


def _stacked(model: HiddenMarkovModel, edges: Floats, shares: Floats) -> list[Trace]:
    stack = {"yaxis": "y3", "stackgroup": "shares", "showlegend": False}
    return [
        _area(edges, np.append(shares[:, at], shares[-1, at]), at, 0.9, state, "%{y:.3f}") | stack
        for at, state in enumerate(model.states)
    ]


def _area(x: Floats, y: Any, state: int, opacity: float, *texts: str, **more: Any) -> Trace:
    tint = faded(state_colour(state), opacity)
    return line(x, y, tint, *texts, width=0, shape="hv", fillcolor=tint, **more)


def _line(x: Floats, values: Floats) -> Trace:
    if len(x) > _MOST_POINTS:
        starts = np.arange(0, len(x), -(-2 * len(x) // _MOST_POINTS))
        extremes = [ends.reduceat(values, starts) for ends in (np.fmin, np.fmax)]
        x, values = x[starts].repeat(2), np.column_stack(extremes).ravel()
    width = 1.5 if len(x) < 500 else 0.8
    return line(x, values, NEUTRAL, hover=_HOVER, width=width, marked=True, yaxis="y2")
