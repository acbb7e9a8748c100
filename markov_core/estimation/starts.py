"""Where sequences begin, as shares of a fit's contexts."""

from collections import defaultdict
from fractions import Fraction

import numpy as np

from markov_core.estimation.counting import Counts, row_keys
from markov_core.estimation.data.selection import extents, weights_of
from markov_core.estimation.data.sequences import GAP
from markov_core.numerics import Bools, Floats, Ints


def start_shares(counts: Counts, absorbing: Bools) -> dict[int, Fraction]:
    """By row. If no sequence shows its beginning, each row's share of the steps stands in."""
    openings, seen = _openings(counts, absorbing)
    weights = [Fraction(weight) for weight in seen.tolist()]
    for length in range(1, counts.order):
        weights = _passed_on(openings, weights, length)
    known, found = (row_keys(rows, len(absorbing)) for rows in (counts.contexts, openings.clip(0)))
    rows = known.searchsorted(found).clip(max=len(known) - 1)
    ends, end_rows = np.unique(counts.last, return_index=True)
    short = (known[rows] != found) & (openings[:, -1] != GAP)
    rows[short] = end_rows[ends.searchsorted(openings[short, -1])]
    if not any(weights):
        rows, weights = np.arange(len(counts)), [*map(Fraction, counts.totals.tolist())]
    shares, total = defaultdict[int, Fraction](Fraction), sum(weights)
    for row, weight in zip(rows.tolist(), weights, strict=True):
        if weight:
            shares[row] += weight / total
    return shares


def _openings(counts: Counts, absorbing: Bools) -> tuple[Ints, Floats]:
    """The distinct first `order` states, and their counts. An absorbed sequence stays put."""
    data, (kept, firsts, lasts) = counts.data, extents(counts.data)
    places = firsts[:, None] + np.arange(counts.order)
    codes = data.codes[np.minimum(places, lasts[:, None])].astype(np.intp)
    lost = (codes == GAP) | ((places > lasts[:, None]) & ~absorbing[codes])
    codes[np.logical_or.accumulate(lost, axis=1)] = GAP
    _, first, which = np.unique(row_keys(codes + 1, len(absorbing) + 1), True, True)
    return codes[first], np.bincount(which, weights_of(data)[kept]).astype(float)


def _passed_on(openings: Ints, weights: list[Fraction], length: int) -> list[Fraction]:
    """Sequences lost to view after `length` states hand their weight to those that began alike.

    This is Efron's (1967) redistribution to the right, which gives Kaplan and Meier's estimate.
    """
    heads = [tuple(head) for head in openings[:, :length].tolist()]
    goes_on = (openings[:, length] != GAP).tolist()
    began, went_on = (defaultdict[object, Fraction](Fraction) for _ in range(2))
    for head, weight, seen in zip(heads, weights, goes_on, strict=True):
        began[head] += weight
        went_on[head] += weight * seen
    return [
        weight * began[head] / went_on[head] if seen else Fraction(0)
        for head, weight, seen in zip(heads, weights, goes_on, strict=True)
    ]
