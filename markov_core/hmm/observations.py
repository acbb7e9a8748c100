"""Observed symbols, handed to the passes a chunk at a time so that nothing long is copied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.coercion import as_sequences
from markov_core.estimation.sequences import GAP, Sequences
from markov_core.labels import labels
from markov_core.numerics import Floats, Ints

_CHUNK = 1 << 15
_UNKNOWN = GAP - 1


class Chunk(NamedTuple):
    """The observations from number `base` on, and the sequences that they belong to."""

    codes: Ints
    base: int
    offsets: Ints
    sequences: slice


@dataclass(frozen=True, eq=False)
class Observations:
    """Sequences end to end. `values` are places in `names`, or `GAP`."""

    values: Ints
    names: Sequence[str]
    offsets: Ints
    weights: Floats
    symbols: tuple[str, ...]
    """The model's symbols."""
    lookup: Ints
    """The place in `symbols` of each of `names`, then `GAP`."""

    def __len__(self) -> int:
        return len(self.values)

    def chunks(self, backwards: bool = False) -> Iterator[Chunk]:
        """An unknown symbol raises when its chunk is reached."""
        for base in range(0, len(self), _CHUNK)[:: -1 if backwards else 1]:
            codes = self.lookup.take(self.values[base : base + _CHUNK])
            if codes.min() == _UNKNOWN:
                raise self._unknown(base + int(codes.argmin()))
            first, last = self.offsets.searchsorted([base, base + len(codes) - 1], "right") - 1
            yield Chunk(codes, base, self.offsets[first : last + 2], slice(first, last + 1))

    def first(self, count: int) -> "Observations":
        """The opening of the first sequence."""
        offsets = np.array([0, min(count, self.offsets[1])], np.int64)
        return replace(self, values=self.values[: offsets[1]], offsets=offsets, weights=np.ones(1))

    def describe(self, at: int) -> str:
        """An observation and its place, counted from 1."""
        sequence = int(self.offsets.searchsorted(at, "right")) - 1
        within = f" of sequence {sequence + 1:,}" if len(self.weights) > 1 else ""
        place = f"position {at - self.offsets[sequence] + 1:,}{within}"
        return f"{quoted(self.names[self.values[at]])} at {place}"

    def index(self) -> pd.Index:
        """Positions, counted from 0; for several sequences, the sequence and the position."""
        if len(self.weights) == 1:
            return pd.RangeIndex(len(self), name="position")
        lengths = np.diff(self.offsets)
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        positions = np.arange(len(self)) - self.offsets[owners]
        levels: Any = [range(len(lengths)), range(lengths.max())]
        codes: Any = [owners, positions]
        names = ["sequence", "position"]
        return pd.MultiIndex(levels, codes, names=names, verify_integrity=False)

    def _unknown(self, at: int) -> MarkovError:
        return MarkovError(
            f"{self.describe(at)} is not a symbol of the model. "
            f"Use {listing(self.symbols, joiner='or')}, or add it to the emission table."
        )


def observe(data: Any, symbols: tuple[str, ...]) -> Observations:
    """One sequence of labels or several, as `fit` takes them; but a bare string is one label."""
    if isinstance(data, str):
        if data not in symbols and set(data) <= set(symbols):
            raise MarkovError(f"{quoted(data)} is not one symbol. For letters, give list(text).")
        data = [data]
    coded = _already_coded(data) or as_sequences(data)
    places = {symbol: at for at, symbol in enumerate(symbols)}
    lookup = [places.get(name, _UNKNOWN if name.strip() else GAP) for name in coded.states]
    weights = np.ones(len(coded)) if coded.weights is None else coded.weights.astype(np.float64)
    offsets = coded.offsets.astype(np.int64)
    return Observations(
        coded.codes, coded.states, offsets, weights, symbols, np.array([*lookup, GAP], np.int32)
    )


def _already_coded(data: Any) -> Sequences | None:
    """A categorical, or an array of small whole numbers, as its own codes."""
    if isinstance(data, pd.Series):
        data = data.to_numpy() if isinstance(data.dtype, np.dtype) else data.array
    if isinstance(data, pd.Categorical):
        codes, names = data.codes, labels(data.categories)
    elif type(data) is np.ndarray and data.dtype.kind in "iu" and data.size:
        codes = data[:, 0] if data.shape[1:] == (1,) else data
        # Read without its sign, a negative number is huge, so one scan checks both ends.
        most = int(codes.view(codes.dtype.str.replace("i", "u")).max())
        if codes.ndim != 1 or most >= min(_CHUNK, 2 ** (8 * codes.itemsize - 1)):
            return None
        codes, names = codes.view(codes.dtype.str.replace("u", "i")), labels(range(most + 1))
    else:
        return None
    return Sequences(tuple(names), codes, np.array([0, len(codes)]))
