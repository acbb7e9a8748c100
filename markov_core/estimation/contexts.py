"""The context counter, for fits of any order and for n-grams. It stores only what was seen.

A window is read as a number in base `n_symbols`. Where there are few such numbers they index a
table; else they are sorted, and one that would overflow is first replaced by its rank.
"""

import sys
from typing import Any, NamedTuple

import numpy as np

from markov_core.numerics import Floats, Ints, kernel

_ALWAYS_DENSE_CELLS = 2**12
_MOST_DENSE_CELLS = 2**22
_KEYS = 2**63
_FEW_SYMBOLS = 2**17
_LEFT_OUT = -1


class Windows(NamedTuple):
    """The distinct runs of consecutive symbols, in lexicographic order."""

    symbols: Ints
    """A row a window: its context, then what followed."""
    counts: Any
    """int64, or float64 if weighted."""


def count_windows(
    codes: Ints,
    n_symbols: int,
    length: int,
    offsets: Ints | None = None,
    weights: Floats | None = None,
) -> Windows:
    """Count the windows that hold no negative code and lie within one sequence.

    Sequence `i` is `codes[offsets[i]:offsets[i + 1]]`, and counts `weights[i]` times.

    >>> symbols, counts = count_windows(np.array([0, 1, 0, 1, -1, 1]), 2, 2)
    >>> symbols.tolist(), counts.tolist()
    ([[0, 1], [1, 0]], [2, 1])
    """
    codes, base, length = np.ascontiguousarray(codes), max(int(n_symbols), 1), int(length)
    offsets = np.ascontiguousarray([0, len(codes)] if offsets is None else offsets, np.int64)
    weights = None if weights is None else np.ascontiguousarray(weights, np.float64)
    cells = base**length
    # A small job takes less time than loading Numba would.
    compiled = "numba" in sys.modules or length * len(codes) > _FEW_SYMBOLS
    if compiled and cells <= min(max(len(codes), _ALWAYS_DENSE_CELLS), _MOST_DENSE_CELLS):
        table = np.zeros(cells, np.int64 if weights is None else np.float64)
        _tally(codes, base, length, offsets, weights, table)
        seen = np.flatnonzero(table)
        return Windows(_digits(seen, base, length), table[seen])
    keys = _sortable_keys(codes, base, length, offsets)
    if compiled and weights is None and cells <= _KEYS:
        keys.sort()
        keys = keys[np.searchsorted(keys, 0) :]
        counts = _collapse(keys)
        keys = keys[: len(counts)].copy()  # Memory peaks here, so the long array is let go first.
        return Windows(_digits(keys, base, length), counts)
    has_left_out, places = keys.min(initial=0) < 0, _rank(keys)
    each = None if weights is None else np.repeat(weights, np.diff(offsets))[: len(keys)]
    counts = np.bincount(keys, each)
    counts[: int(has_left_out)] = 0
    places, counts = places[counts > 0], counts[counts > 0]
    symbols = np.empty((len(places), length), np.int32)
    for place in range(length):
        symbols[:, place] = codes[place:][places]
    return Windows(symbols, counts)


def _rank(keys: Ints) -> Ints:
    """Replace the keys by their ranks, and give a place where each rank stands."""
    order, fresh = keys.argsort(), np.ones(len(keys), bool)
    keys.sort()
    fresh[1:] = keys[1:] != keys[:-1]
    keys[order] = fresh.cumsum(dtype=np.int32) - 1
    return order[fresh]


def _sortable_keys(codes: Ints, base: int, length: int, offsets: Ints) -> Ints:
    """For the window at each place, a number that sorts as the window does, or `_LEFT_OUT`."""
    size, bound = max(len(codes) - length + 1, 0), 1
    keys, left_out = np.zeros(size, np.int64), np.zeros(size, bool)
    for place in range(length):
        if bound * base > _KEYS:
            bound = len(_rank(keys))
        symbols, bound = codes[place : place + size], bound * base
        keys *= base
        keys += symbols
        left_out |= symbols < 0
        if place:  # No window runs on into the next sequence.
            left_out[offsets[(offsets >= place) & (offsets < size + place)] - place] = True
    keys[left_out] = _LEFT_OUT
    return keys


@kernel(lazy=True)
def _tally(
    codes: Ints, base: int, length: int, offsets: Ints, weights: Floats | None, table: Any
) -> None:
    leading = base ** (length - 1)
    for sequence in range(len(offsets) - 1):
        weight = 1 if weights is None else weights[sequence]
        key = held = 0
        for at in range(np.uint64(offsets[sequence]), np.uint64(offsets[sequence + 1])):
            code: Any = np.int64(codes[at])
            if np.uint64(code) >= np.uint64(base):
                key = held = 0
            elif held < length - 1:
                key, held = key * base + code, held + 1
            else:
                key = key * base + code
                table[np.uint64(key)] += weight
                key = code if length == 2 else key - leading * codes[at - np.uint64(held)]


@kernel(lazy=True)
def _collapse(keys: Ints) -> Ints:
    """Move the distinct sorted keys to the front, and count each."""
    distinct = min(len(keys), 1)
    for at in range(1, len(keys)):
        distinct += keys[at] != keys[at - 1]
    counts = np.zeros(distinct, np.int64)
    last = 0
    for key in keys:
        last += key != keys[last]
        keys[last] = key
        counts[last] += 1
    return counts


@kernel(lazy=True)
def _digits(keys: Ints, base: int, length: int) -> Ints:
    symbols = np.empty((len(keys), length), np.int32)
    for row, key in enumerate(keys):
        for place in range(length - 1, 0, -1):
            key, symbols[row, place] = divmod(key, base)
        symbols[row, 0] = key
    return symbols
