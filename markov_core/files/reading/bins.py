"""Turning numbers into states."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral

import numpy as np

from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.estimation.sequences import GAP
from markov_core.files.reading.observed import Observed, offsets_of
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import parse_number

MAX_BINS = 1_000
CHANGES = ("down", "flat", "up")


def bin_numbers(observed: Observed, numbers: Floats, bins: object) -> tuple[tuple[str, ...], Ints]:
    """The states that occur, and a code for each of the numbers (NaN is missing)."""
    if isinstance(bins, str) and bins == "change":
        return _in_use(CHANGES, _changes(observed, numbers))
    edges = _edges(bins, numbers)
    codes = np.where(np.isnan(numbers), GAP, np.searchsorted(edges, numbers))
    return _in_use(_labels(edges), codes)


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
    sizes = np.diff(observed.offsets)
    firsts = observed.offsets[:-1][sizes > 0]
    observed.offsets = offsets_of(np.maximum(sizes - 1, 0))
    if observed.times is not None:
        observed.times = np.delete(observed.times, firsts)
    return np.delete(np.nan_to_num(signs + 1, nan=GAP), firsts).astype(np.int32)


def _in_use(states: tuple[str, ...], codes: Ints) -> tuple[tuple[str, ...], Ints]:
    used = np.bincount(codes + 1, minlength=len(states) + 1)[1:] > 0
    if not used.any():
        raise MarkovError("No two numbers follow one another, so there is no change to read.")
    places = np.append(np.cumsum(used) - 1, GAP).astype(np.int32)
    return tuple(state for state, kept in zip(states, used, strict=True) if kept), places[codes]
