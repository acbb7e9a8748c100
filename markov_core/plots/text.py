"""Figures of n-gram models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.errors import truncated
from markov_core.plots.axes import named_ticks, titled
from markov_core.plots.diagram.figure import graph_diagram
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, PALETTE, Trace, figure, literal
from markov_core.plots.traces import bars, labelled_outside, line
from markov_core.probabilities import format_number, format_percent
from markov_core.text.model.held_out import Comparison
from markov_core.text.model.scoring import Score
from markov_core.text.ngram_model import NgramModel, Phrase

SMOOTHING_NAMES = {
    "none": "None",
    "pseudocount": "Pseudocounts",
    "interpolated": "Interpolation",
    "kneser-ney": "Kneser-Ney",
}
_SMOOTHING_STYLES = {
    "none": (CONTRAST, "x"),
    "pseudocount": (PALETTE[1], "square"),
    "interpolated": (PALETTE[2], "diamond"),
    "kneser-ney": (ACCENT, "circle"),
}
SHOWN_TOKENS = 8
WHOLE_CHAIN = 24
"""A chain of more contexts is drawn only near one of them."""
_NEIGHBOURS = 10
_LONGEST_TICK = 24


def next_token_chart(model: NgramModel, after: Phrase = "", height: int = 390) -> go.Figure:
    """Bars for the likeliest tokens `after` a context, before and after smoothing.

    >>> from markov_core import fit_text
    >>> next_token_chart(fit_text(["a b", "a c"], n=2), "a").data[0].x
    (0.5, 0.5)
    """
    table, smoothed = model.next_tokens(after, SHOWN_TOKENS), model.backoff.smoothed
    shares = table[["unsmoothed", "probability"]].to_numpy()
    names = [model.corpus.name([token]) for token in table.index]
    if (rest := 1 - shares.sum(axis=0))[1] > 1e-12:
        rest[0] *= table.attrs["total"] > 0
        shares, names = np.vstack([shares, np.where(rest > 1e-12, rest, 0)]), [*names, "all others"]
    series = [
        ("Before smoothing", NEUTRAL, shares[:, 0]),
        ("After smoothing", ACCENT, shares[:, 1]),
    ]
    traces = [
        bars(x.tolist(), None, colour, name * smoothed, orientation="h", constraintext="none")
        | labelled_outside([format_percent(share) if share else "" for share in x])
        for name, colour, x in series[0 if smoothed else 1 :]
    ]
    across = {"tickformat": ".0%", "range": [0, 1.12 * shares.max()]}
    rows = _token_axis(names) | {"autorange": "reversed"}
    return figure(traces, min(height, 90 + 56 * len(names)), xaxis=across, yaxis=rows)


def score_chart(score: Score, height: int = 390) -> go.Figure:
    """The probability of each token of a text, given the result of `NgramModel.score`."""
    tokens = score.tokens
    chances = tokens["probability"].tolist()
    hovers = [literal(_conditional(*row)) for row in tokens.itertuples(index=False)]
    trace = bars(None, chances, ACCENT, hovertext=hovers)
    trace |= labelled_outside([format_number(chance, 2) for chance in chances])
    up = titled("Probability", range=[0, 1.08])
    return figure([trace], height, xaxis=_token_axis(tokens["token"].tolist()), yaxis=up)


def _conditional(context: str, token: str, probability: float) -> str:
    given = f" | {context}" if context else ""
    return f"P({token}{given}) = {format_number(probability)}"


def _token_axis(names: Sequence[str]) -> dict[str, Any]:
    """Ticks by position, since a token may come twice."""
    labels = [literal(truncated(name, _LONGEST_TICK)) for name in names]
    return named_ticks(labels, tickfont={"size": 15})


def perplexity_chart(comparison: Comparison, height: int = 390) -> go.Figure:
    """The perplexities of `NgramModel.compare`. An infinite one stands on a row above the rest."""
    held_out, training = comparison.held_out, comparison.training
    values = np.append(held_out.to_numpy(), training)
    top = 2.2 * values[np.isfinite(values)].max()
    ticks = [tick for power in range(9) for tick in (10**power, 3 * 10**power) if tick < top / 2]
    traces = [
        _line(held_out[kind], SMOOTHING_NAMES[kind].replace("None", "No smoothing"), top, *style)
        for kind, style in _SMOOTHING_STYLES.items()
    ]
    traces.append(_line(training, "No smoothing, on the counted text", top, NEUTRAL, "circle-open"))
    traces[-1]["line"]["dash"] = "dot"
    infinite = bool(np.isinf(values).any())
    up = titled("Perplexity (lower is better)", type="log", tickvals=ticks + [top] * infinite)
    up["ticktext"] = [f"{tick:,}" for tick in ticks] + ["∞"] * infinite
    return figure(traces, height, xaxis=titled("n", dtick=1), yaxis=up, hovermode="x unified")


def _line(values: pd.Series, name: str, top: float, colour: str, symbol: str) -> Trace:
    x, y = values.index.tolist(), np.minimum(values.to_numpy(), top).tolist()
    text, marker = [format_number(value, 3) for value in values], {"symbol": symbol, "size": 9}
    return line(x, y, colour, name, "%{text}", marked=True, text=text, marker=marker)


def context_diagram(model: NgramModel, after: Phrase = "", height: int = 390) -> go.Figure:
    """The chain of contexts, near the one given. Each arrow bears the token that it writes."""
    contexts = model.contexts
    node = contexts.nearest(model.context(after))
    small = len(contexts.states()) <= WHOLE_CHAIN
    steps = contexts.steps() if small else contexts.around(node, _NEIGHBOURS)
    centre = contexts.name(node)
    ends = [end for step in steps for end in (step.source, step.target)]
    places = {name: place for place, name in enumerate(dict.fromkeys([*ends, centre]))}
    weights, labels = np.zeros((len(places), len(places))), {}
    for source, token, target, probability in steps:
        weights[places[source], places[target]] = probability
        chance = "" if probability == 1 else f" ({format_number(probability, 2)})"
        labels[source, target] = f"{token[:_LONGEST_TICK]}{chance}"
    colours = [PALETTE[1] if name == centre else PALETTE[0] for name in places]
    return graph_diagram(
        list(places), weights, height=height, colours=colours, edge_labels=labels, heaviest=1
    )
