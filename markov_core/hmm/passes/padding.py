"""A transition table in the shape that lets the compiler vectorise the passes.

LLVM vectorises only a loop of some length, and a model has few states. So the passes run along
rows that are padded with zeros, and take a fixed group of rows at a time. The group is given as a
tuple, whose length Numba knows when it compiles. Two states are a group of their own, with no
padding, and their loops are unrolled.
"""

import numpy as np

from markov_core.numerics import Floats

Group = tuple[int, ...]

_ROWS, _COLUMNS = 8, 16


def group_for(n_states: int) -> Group:
    return (0,) * (2 if n_states == 2 else _ROWS)


def padded(table: Floats) -> Floats:
    n = len(table)
    shape = (2, 2) if n == 2 else (n + -n % _ROWS, n + -n % _COLUMNS)
    result = np.zeros(shape)
    result[:n, :n] = table
    return result
