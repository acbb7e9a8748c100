"""The figures of the Analyse page, each made from a chain, for a notebook as well as the page."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.chain.analysis import mixing
from markov_core.chain.analysis.classes import closed_names, components, outcome_names
from markov_core.chain.analysis.patterns import chances_by_length
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.units import plural
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.axes import titled, upright
from markov_core.plots.chain import analysis
from markov_core.plots.heatmap import heatmap
from markov_core.plots.style import ACCENT, CONTRAST, NEUTRAL, figure, state_colour
from markov_core.plots.traces import MOST_MARKERS, dots

Chain = MarkovChain | ContinuousChain

_HEIGHT = 380
_MOST_BARS = 150


def state_chart(values: "pd.Series[Any]", title: str = "", height: int = _HEIGHT) -> go.Figure:
    """Bars of any answer by state, such as `chain.stationary()`. The title is by default its name.

    >>> from markov_core import example
    >>> state_chart(example("Weather").stationary()).data[0].text
    ('0.4', '0.2', '0.4')
    """
    title = title or str(values.name or "").capitalize()
    return analysis.state_bars(list(values.index), values.to_numpy(dtype=float), title, height)


def eigenvalue_chart(chain: Chain, height: int = _HEIGHT) -> go.Figure:
    """The eigenvalues in the complex plane, with the second one marked."""
    values = np.asarray(chain.eigenvalues())
    sizes = values.real if chain.is_continuous else np.abs(values)
    second, dotted = float(sizes[1:2].sum()), {"color": CONTRAST, "dash": "dot", "width": 1}
    colours = [ACCENT, *np.where(np.isclose(sizes[1:], second), CONTRAST, ACCENT).tolist()]
    size, hover = 13 if len(values) <= MOST_MARKERS else 5, "%{x:.6~g} %{y:+.6~g}i"
    points = dots(values.real.round(14), values.imag.round(14), colours, hover=hover, size=size)
    across = titled("Eigenvalues: real part", zeroline=True)
    up = titled("Imaginary part", zeroline=True)
    if chain.is_continuous:
        return figure(
            [points], height, xaxis=across, yaxis=up, shapes=[upright(second, "", dotted)]
        )
    disc = {"range": [-1.1, 1.1], "dtick": 0.5, "constrain": "domain", "showgrid": False}
    circles = [
        {"type": "circle", "x0": -r, "y0": -r, "x1": r, "y1": r, "layer": "below", "line": look}
        for r, look in ((1, {"color": NEUTRAL}), (second, dotted))
    ]
    up["scaleanchor"] = "x"
    return figure([points], height, xaxis=across | disc, yaxis=up | disc, shapes=circles)


def mixing_chart(chain: Chain, distance: float = 0.25, height: int = _HEIGHT) -> go.Figure:
    """The worst start's total variation from the limit, and when it falls to `distance`."""
    time = chain.mixing_time(distance) if chain.converges() else None
    if isinstance(chain, ContinuousChain):
        distances = chain.worst_distances(2 * (time or 1)).rename_axis(plural(chain.unit))
    else:
        distances = mixing.curve(chain, int(time or 0))
    marks, level = ({"mixing time": time}, distance) if time else ({}, None)
    return analysis.step_curve(distances, "Total variation, worst start", height, marks, level)


def hitting_chart(chain: Chain, targets: object, start: object, height: int = _HEIGHT) -> go.Figure:
    """The law of the time from `start` to the `targets`, until 99% of the arrivals are in."""
    median, most, last = chain.hitting_quantiles(
        targets, start, (0.5, 0.9, 0.99), given_arrival=True
    )
    if last >= TOO_LARGE:
        raise MarkovError("From this start it never arrives, or takes too long to draw.")
    marks = {"median": median, "90%": most}
    if isinstance(chain, ContinuousChain):
        arrived = chain.hitting_distribution(targets, start, last or 1, _MOST_BARS + 1).cumsum()
        arrived = arrived.rename_axis(plural(chain.unit))
        return analysis.step_curve(arrived, "Chance of having arrived", height, marks)
    every = int(last) // _MOST_BARS + 1
    chances = chain.hitting_distribution(targets, start, max(int(last) + every, 5), every)
    return analysis.step_bars(chances, "Chance of first arriving", height, marks)


def absorption_chart(chain: FiniteChain, height: int = _HEIGHT) -> go.Figure:
    """From each transient state, the chance of ending in each closed class."""
    chances = chain.absorption_probabilities()[~components(chain).recurrent]
    colours = [state_colour(chain.position(first)) for first in closed_names(chain)]
    return analysis.outcome_bars(chances.set_axis(outcome_names(chain), axis=1), colours, height)


def passage_chart(times: pd.DataFrame, height: int = _HEIGHT) -> go.Figure:
    """A heat map of `chain.passage_times()`. A time that is infinite or too large is unshaded."""
    means, states = times.where(times != TOO_LARGE).to_numpy(dtype=float), list(times.index)
    return heatmap(means, states, states, height=height, digits=4)


def pattern_chart(
    chain: MarkovChain,
    pattern: Sequence[object],
    length: int,
    start: object = None,
    height: int = _HEIGHT,
) -> go.Figure:
    """`chain.pattern_within` for runs of up to `length` symbols."""
    chances = chances_by_length(chain, pattern, length, start)
    return analysis.step_curve(chances, "Chance of at least once", height)
