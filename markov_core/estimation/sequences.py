"""Observed sequences of states, in the compact form that counting needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from markov_core.numerics import Floats, Ints

GAP = -1
"""The code of a missing value or period. Nothing is counted across it."""


@dataclass(frozen=True, eq=False)
class Sequences:
    """All sequences end to end: sequence `i` is `codes[offsets[i]:offsets[i + 1]]`."""

    states: tuple[str, ...]
    """In natural order; bins in their numeric order."""
    codes: Ints
    """A place in `states` for each observation, or `GAP`."""
    offsets: Ints
    weights: Floats | None = None
    """How many times each sequence was seen; None means once each."""
    times: Floats | None = None
    """For each observation, a number that grows with its time, on one clock for all sequences."""
    groups: Mapping[str, pd.Categorical] = field(default_factory=dict)
    """Attributes with one value a sequence, such as its file or region, by name."""
    outcomes: tuple[str, ...] = ()
    """States that the reader added to end each path; they are absorbing."""
    pairs: bool = False
    """Each sequence is one from,to pair, so where it stops says nothing about an end."""
    description: str = ""
    """How the file was read: "1,447 customers, ordered by timestamp, state = location"."""
    notes: tuple[str, ...] = ()
    """What was left out or merged, and why, as plain sentences."""

    def __len__(self) -> int:
        return len(self.offsets) - 1
