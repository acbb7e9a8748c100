"""Sequences as a file gives them, before their cells become states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.estimation.sequences import GAP
from markov_core.files.reading.cells import Missing, Texts
from markov_core.numerics import Floats, Ints


@dataclass
class Observed:
    values: Texts
    """The cells' texts, which may repeat once their spaces are trimmed."""
    codes: Ints
    """A place in `values` for each observation, or `GAP` for a missing period."""
    offsets: Ints
    weights: Floats | None = None
    times: Floats | None = None
    groups: dict[str, pd.Categorical] = field(default_factory=dict)
    endings: Ints | None = None
    """For each sequence, a place in `outcomes`."""
    outcomes: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    found: dict[str, Any] = field(default_factory=dict)
    """The `Choices` that reading all the rows settled."""


def offsets_of(sizes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)])


def recoded(codes: Ints, places: Ints) -> Ints:
    """Each code's new place. A gap stays a gap."""
    return np.append(places, GAP).astype(np.int32)[codes]


def unified(chunks: Sequence[Any]) -> tuple[Texts, Ints]:
    """Blocks of text, or dictionary arrays, as the distinct texts and a code for each cell."""
    whole = pa.chunked_array(chunks)
    coded = whole.dictionary_encode() if whole.type == pa.string() else whole.unify_dictionaries()
    if not len(coded):
        return pa.array([], pa.string()), np.empty(0, np.int32)
    codes = np.concatenate([np.asarray(chunk.indices) for chunk in coded.chunks])
    return pc.utf8_trim_whitespace(coded.chunks[-1].dictionary), codes


def identified(chunks: Sequence[Any], missing: Missing) -> tuple[Texts, Ints]:
    """Like `unified`, with no text repeated and -1 for a missing one."""
    values, codes = unified(chunks)
    coded = pc.if_else(missing.among(values), None, values).dictionary_encode()
    if len(coded.dictionary) == len(values):
        return values, codes
    return coded.dictionary, recoded(codes, np.asarray(coded.indices.fill_null(GAP)))


def attribute(values: Texts, codes: Ints) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, values.to_pylist())


def concatenated(parts: Sequence[Observed], files: Sequence[str]) -> Observed:
    """The sequences of several files, each marked with its file."""
    sizes = [len(part.offsets) - 1 for part in parts]
    starts = offsets_of(np.array([len(part.values) for part in parts]))
    codes = [
        recoded(part.codes, start + np.arange(len(part.values)))
        for part, start in zip(parts, starts, strict=False)
    ]
    whole = Observed(
        pa.concat_arrays([part.values for part in parts]),
        np.concatenate(codes),
        offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        outcomes=parts[0].outcomes,
        found=parts[0].found,
    )
    if any(part.weights is not None for part in parts):
        pairs = zip(parts, sizes, strict=True)
        whole.weights = np.concatenate(
            [np.ones(n) if p.weights is None else p.weights for p, n in pairs]
        )
    if len(times := [part.times for part in parts if part.times is not None]) == len(parts):
        whole.times = np.concatenate(times)
    if endings := [part.endings for part in parts if part.endings is not None]:
        whole.endings = np.concatenate(endings)
    whole.groups["file"] = pd.Categorical.from_codes(
        np.repeat(np.arange(len(parts)), sizes), list(files)
    )
    for name in parts[0].groups:
        if all(name in part.groups for part in parts):
            whole.groups[name] = pd.api.types.union_categoricals([p.groups[name] for p in parts])
    return whole
