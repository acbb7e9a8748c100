"""Observed symbols or numbers, handed to the passes in blocks so that nothing long is copied."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, listing, quoted, whole_number
from markov_core.estimation.data.coercion import as_sequences, end_to_end
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.labels import label, labels
from markov_core.numerics import Bools, Floats, Ints

MISSING = "?"
"""Stands for a missing observation, unless the model has a symbol of this name."""
MAX_NUMBER = 1e100

_BLOCK_CELLS = 1 << 15
_UNKNOWN = GAP - 1


class Block(NamedTuple):
    """The observations from number `base` on, and the sequences that they belong to."""

    values: Any
    base: int
    offsets: Ints
    """Counted from `base`."""
    sequences: slice


@dataclass(frozen=True, eq=False)
class Observations:
    """Sequences of numbers, end to end. NaN is missing."""

    values: Any
    offsets: Ints
    weights: Floats
    """How many times each sequence was seen."""

    def __len__(self) -> int:
        return len(self.values)

    def read(self, first: int = 0, end: int | None = None) -> Any:
        """A stretch of the observations, as emissions take them."""
        return self.values[first:end]

    def is_seen(self) -> Bools:
        return np.asarray(~np.isnan(self.values))

    def without(self, hidden: Bools) -> Self:
        """The same sequences, with these observations missing."""
        return replace(self, values=np.where(hidden, np.nan, self.values))

    def name(self, at: int) -> str:
        return MISSING if np.isnan(self.values[at]) else label(self.values[at])

    @cached_property
    def seen(self) -> Any:
        """The observations that are not missing."""
        is_seen = self.is_seen()
        return self.read() if is_seen.all() else self.read()[is_seen]

    def blocks(self, n_states: int) -> Iterator[Block]:
        size = block_length(n_states)
        for base in range(0, len(self), size):
            values = self.read(base, base + size)
            first, last = self.offsets.searchsorted((base, base + len(values) - 1), "right")
            offsets = self.offsets[first - 1 : last + 1] - base
            yield Block(values, base, offsets, slice(first - 1, last))

    def opening(self, count: int, sequence: int = 0) -> Self:
        """The first observations of one sequence."""
        sequence = whole_number(sequence, "The sequence", 0, len(self.weights) - 1)
        values = self.values[self.offsets[sequence] : self.offsets[sequence + 1]][:count]
        return replace(self, values=values, offsets=np.array([0, len(values)]), weights=np.ones(1))

    def describe(self, at: int) -> str:
        """An observation and its place, counted from 1."""
        return f"{quoted(self.name(at))} at {_place(at, self.offsets)}"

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


@dataclass(frozen=True, eq=False)
class SymbolObservations(Observations):
    """`values` are places in `names`, or `GAP`. They are read as places in `symbols`."""

    names: Sequence[str]
    symbols: tuple[str, ...]
    lookup: Ints
    """The place in `symbols` of each of `names`, then `GAP`."""

    def read(self, first: int = 0, end: int | None = None) -> Ints:
        """An unknown symbol raises when it is reached."""
        codes: Ints = self.lookup.take(self.values[first:end])
        if codes.min(initial=GAP) == _UNKNOWN:
            raise MarkovError(
                f"{self.describe(first + int(codes.argmin()))} is not a symbol of the model. "
                f"Use {listing(self.symbols, joiner='or')}, or add it to the emission table."
            )
        return codes

    def is_seen(self) -> Bools:
        return np.asarray((self.lookup != GAP)[self.values])

    def without(self, hidden: Bools) -> Self:
        return replace(self, values=np.where(hidden, GAP, self.values))

    def name(self, at: int) -> str:
        return MISSING if self.values[at] == GAP else self.names[self.values[at]]

    def among(self, symbols: tuple[str, ...]) -> Self:
        """The same observations, for a model that has these symbols."""
        return replace(self, symbols=symbols, lookup=_lookup(self.names, symbols))


def block_length(n_states: int) -> int:
    return _BLOCK_CELLS // n_states


def observe_symbols(data: Any, symbols: tuple[str, ...] | None) -> SymbolObservations:
    """Labels, for a model that has these symbols; or, given None, those that occur.

    For a model, a bare string is one label. Otherwise it is a run of letters.
    """
    _check_order(data)
    if isinstance(data, Sequences) and data.values is not None and len(data.states) <= 1:
        raise MarkovError(
            "These observations were read as numbers, and the model emits symbols. "
            "Choose normal or Poisson emissions, or read them as symbols."
        )
    if symbols is None:
        read, data = isinstance(data, Sequences), as_sequences(data)  # A file cannot say None.
        symbols = tuple(name for name in data.states if not (read and name == MISSING))
    elif isinstance(data, str):
        if data not in symbols and set(data) <= set(symbols):
            raise MarkovError(f"{quoted(data)} is not one symbol. For letters, give list(text).")
        data = [data]
    coded = _already_coded(data) or as_sequences(data)
    offsets, lookup = coded.offsets.astype(np.int64), _lookup(coded.states, symbols)
    return SymbolObservations(coded.codes, offsets, _weights(coded), coded.states, symbols, lookup)


def observe_numbers(data: Any) -> Observations:
    """One sequence of numbers or several. None and NaN are missing."""
    _check_order(data)
    if not isinstance(data, Sequences):
        values, lengths = end_to_end(data)
        offsets, weights = np.cumsum([0, *lengths], dtype=np.int64), np.ones(len(lengths))
    else:
        offsets, weights, values = data.offsets.astype(np.int64), _weights(data), data.values
        if values is None:
            values = pd.Categorical.from_codes(data.codes, pd.Index(data.states))
    numbers = Observations(_floats(values, offsets), offsets, weights)
    low, high = (end.reduce(numbers.values, initial=0) for end in (np.fmin, np.fmax))
    if max(-low, high) > MAX_NUMBER:
        at = int((np.abs(numbers.values) > MAX_NUMBER).argmax())
        raise MarkovError(f"{numbers.describe(at)} is beyond 1e100. Mark it as missing.")
    return numbers


def _check_order(data: Any) -> None:
    """Prices are often listed newest first, which would turn every rise into a fall."""
    dates = data.index if isinstance(data, pd.Series | pd.DataFrame) else None
    if isinstance(dates, pd.DatetimeIndex | pd.PeriodIndex) and (
        dates.is_monotonic_decreasing and not dates.is_monotonic_increasing
    ):
        raise MarkovError("The dates run from newest to oldest. Call sort_index() first.")


def _lookup(names: Sequence[str], symbols: tuple[str, ...]) -> Ints:
    places = {MISSING: GAP} | {symbol: at for at, symbol in enumerate(symbols)}
    known = [places.get(name, _UNKNOWN if name.strip() else GAP) for name in names]
    return np.array([*known, GAP], np.int32)


def _floats(values: Any, offsets: Ints) -> Floats:
    if isinstance(values, np.ndarray) and values.dtype.kind in "fiub":
        return np.ascontiguousarray(values, np.float64)
    cells = pd.Series(np.asarray(values, object), dtype=object)
    numbers = pd.to_numeric(cells, errors="coerce").astype(np.float64)
    for at in np.flatnonzero(numbers.isna() & cells.notna() & ~cells.isin(["", MISSING]))[:1]:
        raise MarkovError(
            f"{quoted(cells[at])} at {_place(at, offsets)} is not a number, and this model emits "
            "numbers. Change it, or choose a model that emits symbols."
        )
    return np.array(numbers, np.float64)


def _place(at: int, offsets: Ints) -> str:
    sequence = int(offsets.searchsorted(at, "right")) - 1
    within = f" of sequence {sequence + 1:,}" if len(offsets) > 2 else ""
    return f"position {at - offsets[sequence] + 1:,}{within}"


def _weights(data: Sequences) -> Floats:
    return np.ones(len(data)) if data.weights is None else data.weights.astype(np.float64)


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
        if codes.ndim != 1 or most >= min(_BLOCK_CELLS, 2 ** (8 * codes.itemsize - 1)):
            return None
        codes, names = codes.view(codes.dtype.str.replace("u", "i")), labels(range(most + 1))
    else:
        return None
    return Sequences(tuple(names), codes, np.array([0, len(codes)]))
