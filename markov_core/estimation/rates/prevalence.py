"""What was observed, with no model: the share in each state over time, and survival.

Both are the estimator of Aalen and Johansen (1978), which allows for subjects whose watching
stops. With the states merged into absorbed and not, it is that of Kaplan and Meier. A state is
taken to hold until the next observation, so a change between visits shows a little late.
"""

from dataclasses import replace

import numpy as np

from markov_core.estimation.rates.spans import Spans
from markov_core.numerics import Bools, Floats, Ints, kernel


def settled(spans: Spans) -> Spans:
    """Without the spans of no length: of several states at one time, the last is the one held."""
    kept = np.flatnonzero(spans.lengths > 0)
    apart = (np.diff(spans.sequences) != 0) | (spans.starts[1:] != spans.stops[:-1])
    fresh = (spans.lengths > 0) | np.append(True, apart)
    runs = np.cumsum(fresh)
    return replace(
        spans[kept], targets=spans.targets[np.searchsorted(runs, runs[kept], "right") - 1]
    )


def opening_shares(spans: Spans, size: int) -> Floats:
    """The share of the subjects that begin in each state."""
    first = np.append(True, np.diff(spans.sequences) != 0)
    totals = np.bincount(spans.sources[first], spans.weights[first], size)
    return np.asarray(totals / totals.sum())


def observed_shares(spans: Spans, size: int, times: Floats) -> Floats:
    """A row for each time since a subject's first observation; NaN once nobody is watched."""
    entries, exits = np.argsort(spans.starts), np.argsort(spans.stops)
    table = _product_integral(
        opening_shares(spans, size),
        (spans.starts[entries], spans.sources[entries], spans.weights[entries]),
        (spans.stops[exits], spans.sources[exits], spans.targets[exits], spans.weights[exits]),
        times,
    )
    table[times > spans.stops.max()] = np.nan
    return table


def observed_survival(spans: Spans, absorbing: Bools, times: Floats) -> Floats:
    ended = absorbing.astype(np.intp)
    merged = replace(spans, sources=ended[spans.sources], targets=ended[spans.targets])
    return observed_shares(merged, 2, times)[:, 0]


@kernel()
def _product_integral(
    shares: Floats,
    entries: tuple[Floats, Ints, Floats],
    exits: tuple[Floats, Ints, Ints, Floats],
    times: Floats,
) -> Floats:
    """At each time that spans end, a state passes on the part of its share that left it."""
    (starts, entered, joining), (stops, sources, targets, weights) = entries, exits
    table, at_risk = np.empty((len(times), len(shares))), np.zeros(len(shares))
    moved, entry, first = np.empty(len(stops)), 0, 0
    for row, time in enumerate(times):
        while first < len(stops) and stops[first] <= time:
            while entry < len(starts) and starts[entry] < stops[first]:
                at_risk[entered[entry]] += joining[entry]
                entry += 1
            end = first
            while end < len(stops) and stops[end] == stops[first]:
                moved[end] = shares[sources[end]] * weights[end] / at_risk[sources[end]]
                end += 1
            for at in range(first, end):
                shares[sources[at]] -= moved[at]
                shares[targets[at]] += moved[at]
                at_risk[sources[at]] -= weights[at]
            first = end
        for state in range(len(shares)):
            table[row, state] = max(shares[state], 0.0)
    return table
