"""Sequences as a file gives them, before their cells become states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.estimation.sequences import GAP
from markov_core.files.table.cells import Missing, Texts
from markov_core.files.table.threads import in_shares
from markov_core.numerics import Floats, Ints

_PIECE = 1 << 16


@dataclass
class Observed:
    values: Texts
    """The cells' texts. A text may be there more than once."""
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


def recode(codes: Ints, places: Ints) -> Ints:
    """Replace each code by its new place, and return the same array. A gap stays a gap."""
    lookup = np.append(places, GAP).astype(codes.dtype)

    def replace(start: int, stop: int) -> None:
        # In pieces, since NumPy first widens its indices to eight bytes each.
        for piece in np.split(codes[start:stop], range(_PIECE, stop - start, _PIECE)):
            piece[:] = lookup.take(piece)

    in_shares(replace, len(codes), len(codes))
    return codes


def unified(chunks: Sequence[Any]) -> tuple[Texts, Ints]:
    """Blocks of text, or dictionary arrays, as trimmed texts and each cell's place among them."""
    whole = pa.chunked_array(chunks)
    codes = np.empty(len(whole), np.int32)

    def encode(start: int, stop: int) -> tuple[Texts, Ints]:
        part = whole[start:stop]
        coded = part.dictionary_encode() if part.type == pa.string() else part.unify_dictionaries()
        np.concatenate([np.asarray(chunk.indices) for chunk in coded.chunks], out=codes[start:stop])
        return pc.utf8_trim_whitespace(coded.chunks[-1].dictionary), codes[start:stop]

    if not len(whole):
        return pa.array([], pa.string()), codes
    values, shares = zip(*in_shares(encode, len(whole), len(whole)), strict=True)
    for earlier, share in zip(accumulate(map(len, values)), shares[1:], strict=False):
        share += earlier
    return pa.concat_arrays(values), codes


def identified(chunks: Sequence[Any], missing: Missing) -> tuple[Texts, Ints]:
    """Like `unified`, with no text repeated and -1 for a missing one."""
    values, codes = unified(chunks)
    coded = pc.if_else(missing.among(values), None, values).dictionary_encode()
    return coded.dictionary, recode(codes, np.asarray(coded.indices.fill_null(GAP)))


def attribute(values: Texts, codes: Ints) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, values.to_pylist())


def concatenated(parts: Sequence[Observed], files: Sequence[str]) -> Observed:
    """The sequences of several files, each marked with its file."""
    sizes = [len(part.offsets) - 1 for part in parts]
    starts = offsets_of(np.array([len(part.values) for part in parts]))
    codes = [
        recode(part.codes, start + np.arange(len(part.values)))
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
        np.repeat(np.arange(len(parts)), sizes), pd.Index(list[object](files))
    )
    for name in parts[0].groups:
        if all(name in part.groups for part in parts):
            whole.groups[name] = pd.api.types.union_categoricals([p.groups[name] for p in parts])
    return whole
