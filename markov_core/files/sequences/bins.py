"""Turning numbers into states."""

from collections.abc import Iterable
from itertools import compress, pairwise
from numbers import Integral

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.codes import recode
from markov_core.files.sequences.observed import Observed, offsets_of
from markov_core.files.sequences.plan import Plan
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import parse_number

MAX_BINS = 1_000
CHANGES = ("down", "flat", "up")


def bin_numbers(observed: Observed, numbers: Floats, plan: Plan) -> tuple[tuple[str, ...], Ints]:
    """The states that occur, and a code for each of the numbers (NaN is missing)."""
    bins = plan.choices.bins
    if isinstance(bins, str) and bins == "raw":
        return (plan.state[0].name,), np.where(np.isnan(numbers), GAP, 0).astype(np.int32)
    if isinstance(bins, str) and bins == "change":
        return _in_use(CHANGES, _changes(observed, numbers))
    if plan.choices.per_period:
        return _in_use(*_quantiles_by_period(numbers, observed.times, bins))
    edges = _edges(bins, numbers)
    codes = np.where(np.isnan(numbers), GAP, np.searchsorted(edges, numbers))
    return _in_use(_labels(edges), codes)


def _quantiles_by_period(
    numbers: Floats, times: Floats | None, bins: object
) -> tuple[tuple[str, ...], Ints]:
    """Each number's quantile among those of its own time, Q1 being the lowest."""
    count = whole_number(bins, "The number of bins", 2, MAX_BINS)
    periods = pd.Series(numbers).groupby(np.arange(len(numbers)) if times is None else times)
    if 2 * periods.ngroups > len(numbers):
        raise MarkovError("Quantiles within each period need several subjects at the same times.")
    # Of n numbers, the one with r below it exceeds the quantile q just when r > q (n - 1).
    below = periods.rank(method="min").fillna(0).to_numpy(np.int64) - 1
    others = np.maximum(periods.transform("count").to_numpy(np.int64) - 1, 1)
    codes = np.where(below < 0, GAP, np.maximum(below * count - 1, 0) // others)
    return tuple(f"Q{at + 1}" for at in range(count)), codes


def _edges(bins: object, numbers: Floats) -> Floats:
    if isinstance(bins, Integral):
        shares = np.linspace(0, 1, whole_number(bins, "The number of bins", 2, MAX_BINS) + 1)
        ordered = np.sort(numbers[~np.isnan(numbers)])
        return np.unique([_rounded(edge, ordered) for edge in np.quantile(ordered, shares[1:-1])])
    if isinstance(bins, str) or not isinstance(bins, Iterable):
        raise MarkovError(
            f"{quoted(bins)} does not describe bins. Give a list of edges, a number of "
            "quantile bins, or “change”."
        )
    finite = (edge for edge in bins if edge not in (np.inf, -np.inf))
    edges = np.unique([float(parse_number(edge, "Bin edge")) for edge in finite])
    if not 0 < len(edges) < MAX_BINS:
        raise MarkovError(f"Bins need from 1 to {MAX_BINS - 1} edges, such as 100, 200.")
    return edges


def _rounded(edge: float, ordered: Floats) -> float:
    """The edge with as few digits, from four, as leave every number on its side."""
    shorter = (float(f"{edge:.{digits}g}") for digits in range(4, 18))
    below = np.searchsorted(ordered, edge, "right")
    return next(near for near in shorter if np.searchsorted(ordered, near, "right") == below)


def _labels(edges: Floats) -> tuple[str, ...]:
    """
    >>> _labels(np.array([100, 200.5]))
    ('x ≤ 100', '100 < x ≤ 200.5', 'x > 200.5')
    """
    texts = [f"{edge + 0.0:.12g}" for edge in edges]
    if len(set(texts)) < len(texts):
        texts = [repr(edge) for edge in edges.tolist()]
    return f"x ≤ {texts[0]}", *(f"{a} < x ≤ {b}" for a, b in pairwise(texts)), f"x > {texts[-1]}"


def _changes(observed: Observed, numbers: Floats) -> Ints:
    """Each sequence loses its first number, which has nothing to be compared with."""
    signs = np.sign(np.diff(numbers, prepend=np.nan))
    sizes = observed.sizes
    later = np.ones(len(signs), bool)
    later[observed.offsets[:-1][sizes > 0]] = False
    observed.take(later, offsets_of(np.maximum(sizes - 1, 0)))
    return np.asarray(np.nan_to_num(signs[later] + 1, nan=GAP), np.int32)


def _in_use(states: tuple[str, ...], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    used = np.bincount(codes + 1, minlength=len(states) + 1)[1:] > 0
    if not used.any():
        raise MarkovError("No two numbers follow one another, so there is no change to read.")
    return tuple(compress(states, used)), recode(codes.astype(np.int32), np.cumsum(used) - 1)
