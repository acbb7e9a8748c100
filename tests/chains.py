"""Chains that several test modules use."""

from fractions import Fraction

import numpy as np
from scipy import sparse

import markov_core as mc

AWKWARD_NAMES = [
    "**bold**",
    "<img src=x onerror=alert(1)>",
    "![x](http://127.0.0.1:9/x.png)",
    r"$\frac{1}{2}$",
    "=1+1",
    'it\'s "quoted"',
    "_index",
    "`{0}` %{x}",
]


def cycle(size, names=None):
    """A lazy walk one way round a ring: it stays with probability 1/3."""
    rows = [[Fraction(0)] * size for _ in range(size)]
    for at, row in enumerate(rows):
        row[at] += Fraction(1, 3)
        row[(at + 1) % size] += Fraction(2, 3)
    return mc.MarkovChain(rows, names)


def scattered(size):
    """A sparse chain with four random moves from each state."""
    targets = np.random.default_rng(0).integers(0, size, 4 * size)
    moves = (np.ones(4 * size), (np.arange(4 * size) // 4, targets))
    return mc.MarkovChain.from_counts(sparse.csr_array(moves))
