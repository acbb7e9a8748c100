"""Columns of text as codes: the distinct texts, and each cell's place among them."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.estimation.data.sequences import GAP
from markov_core.files.table.cells import Missing, Texts
from markov_core.files.table.threads import in_shares
from markov_core.numerics import Ints

_PIECE = 1 << 16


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
    """Blocks of text, or dictionary arrays, as trimmed texts (which may repeat) and codes."""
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


def identified(texts: Texts, codes: Ints, missing: Missing) -> tuple[Texts, Ints]:
    """The same with no text repeated, and `GAP` for a missing one."""
    coded = pc.if_else(missing.among(texts), None, texts).dictionary_encode()
    return coded.dictionary, recode(codes, np.asarray(coded.indices.fill_null(GAP)))


def tally(texts: Texts, codes: Ints) -> dict[str, int]:
    """How often each of some distinct texts occurs."""
    counts = np.zeros(len(texts) + 1, np.int64)
    np.add.at(counts, codes, 1)
    return dict(zip(texts.to_pylist(), counts.tolist(), strict=False))


def renamed(codes: Ints, texts: Texts, names: Mapping[str, str], order: Sequence[str]) -> Ints:
    """Give each text its new name, and make the codes places in this order of the names."""
    places = {name: at for at, name in enumerate(order)}
    new = [places[names[text]] if text in names else GAP for text in texts.to_pylist()]
    return recode(codes, np.array(new, int))


def as_index(texts: Any) -> "pd.Index[str]":
    return pd.Index(pd.array(texts, "str"))


def categorical(texts: Texts, codes: Ints) -> "pd.Categorical[Any]":
    return pd.Categorical.from_codes(codes, as_index(texts))
