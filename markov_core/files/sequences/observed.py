"""Sequences as a file gives them, before their cells become states."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from markov_core.errors import counted, listing
from markov_core.files.sequences.codes import categorical, recode
from markov_core.files.table.blocks import ranges
from markov_core.files.table.cells import Texts
from markov_core.numerics import Bools, Floats, Ints

_BY_OBSERVATION = ("codes", "lines", "times", "ends", "ranks", "values")
_BY_SEQUENCE = ("weights", "subjects", "endings")


@dataclass
class Observed:
    """The fields that `Sequences` has too mean the same here."""

    texts: Texts
    codes: Ints
    """A place in `texts` for each observation, or `GAP` for a missing period."""
    offsets: Ints
    lines: Ints
    notes: list[str]
    times: Floats | None = None
    ends: Floats | None = None
    ranks: Floats | None = None
    """Each observation's number in the column that orders the states."""
    values: Floats | None = None
    weights: Floats | None = None
    subjects: "pd.Index[str] | None" = None
    endings: Ints | None = None
    """For each sequence, a place in `outcomes`, or `GAP` if it has none."""
    groups: dict[str, pd.Categorical] = field(default_factory=dict)
    outcomes: tuple[str, ...] = ()
    dated: bool = False
    unit: str = ""
    uneven: bool = False
    step: str = ""
    found: dict[str, Any] = field(default_factory=dict)
    """The `Choices` that reading all the rows settled."""

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, places: Ints | Bools, offsets: Ints) -> None:
        """Keep the observations at these places, divided by these offsets."""
        self._select(_BY_OBSERVATION, places)
        self.offsets = offsets

    def spread(self, spans: Ints) -> Ints:
        """Make so many of each observation, and return the one that each came from."""
        places = np.repeat(np.arange(len(spans)), spans)
        self.take(places, offsets_of(spans)[self.offsets])
        return places

    def keep(self, which: Ints, starts: Ints | None = None, sizes: Ints | None = None) -> None:
        """Keep these sequences, which may repeat: whole, or so much of each from its start."""
        starts = self.offsets[which] if starts is None else starts
        sizes = self.sizes[which] if sizes is None else sizes
        self.take(ranges(starts, sizes), offsets_of(sizes))
        self.relabel(which)

    def relabel(self, which: Ints) -> None:
        """Give each sequence the id, count and groups of one of those that there were before."""
        self._select(_BY_SEQUENCE, which)
        self.groups = {name: group[which] for name, group in self.groups.items()}

    def note_on(self, which: Bools, noun: str, sentence: str) -> None:
        """Name some sequences, in a sentence with {} for how many they are."""
        if which.any():
            ids = "" if self.subjects is None else f": {listing(self.subjects[which], 4)}"
            self.notes.append(f"{sentence.format(counted(which.sum(), noun))}{ids}.")

    def _select(self, fields: Sequence[str], places: Ints | Bools) -> None:
        for name in fields:
            if (array := getattr(self, name)) is not None:
                setattr(self, name, array[places])


def offsets_of(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)])


def concatenated(parts: Sequence[Observed], files: Sequence[str]) -> Observed:
    """The sequences of several files, each marked with its file."""
    outcomes = tuple(dict.fromkeys(name for part in parts for name in part.outcomes))
    weighted, start = any(part.weights is not None for part in parts), 0
    for part in parts:
        recode(part.codes, start + np.arange(len(part.texts)))
        start += len(part.texts)
        if weighted and part.weights is None:
            part.weights = np.ones(len(part.sizes))
        if part.endings is not None:
            recode(part.endings, np.array([outcomes.index(name) for name in part.outcomes]))
    whole = replace(parts[0], outcomes=outcomes, uneven=any(part.uneven for part in parts))
    whole.texts = pa.concat_arrays([part.texts for part in parts])
    whole.offsets = offsets_of(np.concatenate([part.sizes for part in parts]))
    for name in (*_BY_OBSERVATION, *_BY_SEQUENCE):
        arrays = [getattr(part, name) for part in parts]
        setattr(whole, name, None if any(a is None for a in arrays) else np.concatenate(arrays))
    whole.subjects = None if whole.subjects is None else pd.Index(whole.subjects)
    file_of = np.repeat(np.arange(len(parts)), [len(part.sizes) for part in parts])
    whole.groups = {"file": categorical(pa.array(files), file_of)} | {
        name: pd.api.types.union_categoricals([part.groups[name] for part in parts])
        for name in parts[0].groups
        if all(name in part.groups for part in parts)
    }
    return whole
