"""A long sequence has more positions than a chart has pixels, so several share a column."""

import numpy as np

from markov_core.numerics import Floats, Ints

MAX_COLUMNS = 800


def pooled_by(length: int) -> int:
    """How many positions share a column."""
    return max(-(-length // MAX_COLUMNS), 1)


def means(values: Floats, size: int) -> Floats:
    """The mean of the values, or of the rows, in each column."""
    starts = np.arange(0, len(values), size)
    return np.asarray(np.add.reduceat(values, starts).T / np.diff(starts, append=len(values))).T


def commonest(codes: Ints, size: int) -> Ints:
    """The commonest code, -1 included, in each column."""
    if size == 1:
        return codes
    columns = np.split(codes.astype(np.int32) + 1, range(size, len(codes), size))
    return np.array([np.bincount(column).argmax() - 1 for column in columns])
