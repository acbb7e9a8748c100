"""Chains that several test modules use."""

from fractions import Fraction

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
