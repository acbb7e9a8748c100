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
    if "numba" not in sys.modules and length * len(codes) <= _FEW_SYMBOLS and cells < _KEYS:
        return count_few_windows(codes, base, length, offsets, weights)
    if cells <= min(max(len(codes), _ALWAYS_DENSE_CELLS), _MOST_DENSE_CELLS):
        table = np.zeros(cells, np.int64 if weights is None else np.float64)
        _tally(codes, base, length, offsets, weights, table)
        seen = np.flatnonzero(table)
        return Windows(_digits(seen, base, length), table[seen])
    keys = _sortable_keys(codes, base, length, offsets)
    if weights is None and cells <= _KEYS:
        keys.sort()
        keys = keys[np.searchsorted(keys, 0) :]
        counts = _collapse(keys)
        keys = keys[: len(counts)].copy()  # Memory peaks here, so the long array is let go first.
        return Windows(_digits(keys, base, length), counts)
    return _count_by_place(keys, codes, length, offsets, weights)


def count_few_windows(
    codes: Ints, base: int, length: int, offsets: Ints, weights: Floats | None
) -> Windows:
    """The same with NumPy alone, for a job that takes less time than loading Numba would."""
    starts = np.arange(offsets[0], offsets[-1] - length + 1)
    sequence = np.searchsorted(offsets, starts, "right") - 1
    symbols = codes[starts[:, None] + np.arange(length)].astype(np.int32)
    kept = (starts + length <= offsets[sequence + 1]) & (symbols >= 0).all(axis=1)
    keys = symbols[kept] @ base ** np.arange(length - 1, -1, -1, dtype=np.int64)
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(which, None if weights is None else weights[sequence[kept]])
    return Windows(symbols[kept][first][counts > 0], counts[counts > 0])


def _sortable_keys(codes: Ints, base: int, length: int, offsets: Ints) -> Ints:
    """For the window at each place, a number that sorts as the window does, or `_LEFT_OUT`."""
    keys = _blank_keys(len(codes), length, offsets)
    bound = 1
    for place in range(length):
        if bound * base > _KEYS:
            bound = _rank(keys, keys.argsort())
        _append(keys, codes[place:], base)
        bound *= base
    return keys


def _count_by_place(
    keys: Ints, codes: Ints, length: int, offsets: Ints, weights: Floats | None
) -> Windows:
    """Count by rank, reading each window's symbols from a place where it stands."""
    each = None if weights is None else np.repeat(weights, np.diff(offsets))[: len(keys)]
    if each is not None:
        keys[each <= 0] = _LEFT_OUT
    distinct = _rank(keys, keys.argsort())
    keys += 1  # What is left out falls in a first bin, which is dropped.
    counts = np.bincount(keys, each, distinct + 1)[1:]
    return Windows(_gather(keys, codes, distinct, length), counts)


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
def _blank_keys(size: int, length: int, offsets: Ints) -> Ints:
    keys = np.full(max(size - length + 1, 0), _LEFT_OUT, np.int64)
    for sequence in range(len(offsets) - 1):
        keys[offsets[sequence] : max(offsets[sequence + 1] - length + 1, 0)] = 0
    return keys


@kernel(lazy=True)
def _append(keys: Ints, codes: Ints, base: int) -> None:
    for at in range(len(keys)):
        keys[at] = _LEFT_OUT if keys[at] < 0 or codes[at] < 0 else keys[at] * base + codes[at]


@kernel(lazy=True)
def _rank(keys: Ints, order: Ints) -> int:
    """Replace the keys by their ranks, and say how many distinct ones there are."""
    distinct, previous = 0, _LEFT_OUT
    for at in order:
        if keys[at] != previous:
            distinct, previous = distinct + 1, keys[at]
        keys[at] = distinct - 1
    return distinct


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


@kernel(lazy=True)
def _gather(bins: Ints, codes: Ints, distinct: int, length: int) -> Ints:
    symbols = np.empty((distinct, length), np.int32)
    for at, row in enumerate(bins):
        if row:
            for place in range(length):
                symbols[row - 1, place] = codes[at + place]
    return symbols
