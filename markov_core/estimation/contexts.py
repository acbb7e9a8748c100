"""The context counter, for fits of any order and for n-grams. It stores only what was seen."""

from typing import Any, NamedTuple

import numpy as np

from markov_core.numerics import Floats, Ints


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
    """
    offsets = np.array([0, len(codes)]) if offsets is None else offsets
    if len(codes) < length:
        return Windows(np.empty((0, length), np.int32), np.empty(0, np.int64))
    windows = np.lib.stride_tricks.sliding_window_view(codes, length)
    owner = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    first_owner = owner[: len(windows)]
    kept = (windows >= 0).all(axis=1) & (first_owner == owner[length - 1 :])
    if weights is not None:
        kept &= weights[first_owner] > 0
    symbols, which = np.unique(windows[kept], axis=0, return_inverse=True)
    counts = np.bincount(which, None if weights is None else weights[first_owner[kept]])
    return Windows(symbols.astype(np.int32), counts)
