"""Observed sequences of states, in the compact form that counting needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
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
    """Each observation's time, on one clock for all sequences; it never falls within a sequence.

    Numbers stay as the file has them. Dates are seconds since 1970 (see `dated` and `dates`).
    None if the file gives no times."""
    groups: Mapping[str, pd.Categorical] = field(default_factory=dict)
    """Attributes with one value a sequence, such as its file or region, by name.

    A sequence in which the attribute changes, or is missing, has NaN."""
    outcomes: tuple[str, ...] = ()
    """States that the reader added to end each path; they are absorbing."""
    pairs: bool = False
    """Each sequence is one from,to pair, so where it stops says nothing about an end."""
    description: str = ""
    """How the file was read: "1,447 customers, ordered by timestamp, state = location"."""
    notes: tuple[str, ...] = ()
    """What was left out or merged, and why, as plain sentences."""
    subjects: "pd.Index[str] | None" = None
    """Each sequence's id as the file has it, such as "ann", or "Acme / S&P" for two columns.

    The sequences that a pause cuts from one subject share its id. None if there are no ids."""
    lines: Ints | None = None
    """Each observation's line in its file, from 1; 0 for one that the reader added."""
    dated: bool = False
    """The times are dates, or dates with a time of day."""
    unit: str = ""
    """What `times` counts, in the singular ("second", "day", "year"); empty if it is unknown."""
    uneven: bool = False
    """Observations are unevenly spaced, so a step is one row and no length of time."""
    step: str = ""
    """How long one step is, such as "day" or "5 minutes"; empty if uneven or unknown."""
    ends: Floats | None = None
    """For spells, the time at which each observation's spell ends; NaN if it is still open."""
    values: Floats | None = None
    """Each observation's number, or NaN, if the states were read as numbers.

    With `bins="raw"` these are the data, and `states` has the column's name alone."""

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<Sequences: {len(self):,}, with {len(self.codes):,} observations in all>"

    @property
    def lengths(self) -> Ints:
        """The number of observations in each sequence."""
        return np.diff(self.offsets)

    @property
    def positions(self) -> dict[str, int]:
        """The code of each state."""
        return {state: at for at, state in enumerate(self.states)}

    @property
    def dates(self) -> pd.DatetimeIndex | None:
        """Each observation's date, or None unless the times are dates."""
        if self.times is None or not self.dated:
            return None
        return pd.to_datetime(np.round(self.times * 1e3), unit="ms")
