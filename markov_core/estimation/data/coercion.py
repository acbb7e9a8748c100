"""Sequences from whatever a caller has in memory."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import chain
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, quoted
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.labels import is_list, label, natural_key
from markov_core.numerics import Bools, Ints

MAX_STATES = 500_000
"""The most states, or contexts, in one fit."""

_CHUNK = 1 << 16
_FILE_NAME = re.compile(r".+\.(csv|tsv|txt|xlsx?|ods|parquet|fa|fasta)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,]+")


def as_sequences(data: Any) -> Sequences:
    """One sequence of labels, several, or a string of letters. None, NaN and "" are gaps.

    The codes have the narrowest integer type that holds them.

    >>> data = as_sequences([[10, 2, None, 2], ["2", 1.0]])
    >>> data.states, data.codes.tolist(), data.offsets.tolist()
    (('1', '2', '10'), [2, 1, -1, 1, 1, 0], [0, 4, 6])
    """
    if isinstance(data, Sequences):
        return data
    values, lengths = end_to_end(data)
    codes, distinct = _numbered(values)
    if len(distinct) > MAX_STATES:
        raise MarkovError(
            f"There are {len(distinct):,} different values, and the limit is {MAX_STATES:,} "
            "states. Put numbers in bins, or merge the rare values."
        )
    in_order = isinstance(distinct, range) or (
        isinstance(values, pd.Categorical) and values.ordered
    )
    if not in_order and any(map(is_list, distinct)):
        raise _too_deep()
    seen = _seen(codes, len(distinct))
    names = [label(value) if used else "" for value, used in zip(distinct, seen, strict=True)]
    states = list(dict.fromkeys(name for name in names if name.strip()))
    if not in_order:
        states.sort(key=natural_key)
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    return Sequences(tuple(states), recoded(codes, names, states), offsets)


def recoded(codes: Ints, names: Sequence[str], states: Sequence[str]) -> Ints:
    """Places in `names` as places in `states`. A name that is not among them becomes a gap."""
    narrow = np.min_scalar_type(-len(states) - 1)
    if list(names) == list(states):
        return codes.astype(narrow, copy=False)
    places = {state: at for at, state in enumerate(states)}
    lookup = np.array([*(places.get(name, GAP) for name in names), GAP], narrow)
    result = np.empty(len(codes), narrow)
    # In chunks, since NumPy first widens its indices to eight bytes each.
    for first in range(0, len(codes), _CHUNK):
        result[first : first + _CHUNK] = lookup.take(codes[first : first + _CHUNK])
    return result


def _too_deep() -> MarkovError:
    return MarkovError(
        "Labels and lists are mixed, or nested too deeply. "
        "Give one list of labels, or a list of such lists."
    )


def _listed(data: Any) -> Any:
    """The data as a list, a NumPy array or a pandas array."""
    if isinstance(data, list | tuple):
        return data
    if isinstance(data, str | PathLike):
        return _letters(data)
    if isinstance(data, pd.DataFrame):
        if data.shape[1] != 1:
            raise MarkovError(
                "A table can be laid out in several ways. Give mc.read_sequences(table), one of "
                "its columns, or table.to_numpy() if each row is a sequence."
            )
        data = data.iloc[:, 0]
    if isinstance(data, pd.Series | pd.Index):
        return data.to_numpy() if isinstance(data.dtype, np.dtype) else data.array
    if isinstance(data, np.ma.MaskedArray):
        return data.tolist()
    if not is_list(data) or isinstance(data, Set) or getattr(data, "ndim", 1) == 0:
        raise MarkovError(f"{quoted(data)} is not a sequence. Give a list of labels, in order.")
    if isinstance(data, np.ndarray | pd.api.extensions.ExtensionArray):
        return data
    return list(data.values() if isinstance(data, Mapping) else data)


def _letters(text: str | PathLike[str]) -> Any:
    if not isinstance(text, str) or _FILE_NAME.fullmatch(text):
        raise MarkovError(f"{quoted(text)} looks like a file. Read it with read_sequences first.")
    letters = text.strip()
    if _SEPARATORS.search(letters):
        words = _SEPARATORS.split(letters)
        if max(map(len, words)) > 1:
            raise MarkovError(
                f"{quoted(letters)} could be words or letters. "
                "Give text.split() for words, or list(text) for every character."
            )
        letters = "".join(words)
    codes, points = _numbered(np.frombuffer(letters.encode("utf-32-le", "replace"), np.int32))
    return pd.Categorical.from_codes(codes, pd.Index(map(chr, points)), validate=False)


def end_to_end(data: Any) -> tuple[Any, Any]:
    """All the values in one array, and the length of each sequence."""
    items = _listed(data)
    if getattr(items, "ndim", 1) > 2:
        raise _too_deep()
    if getattr(items, "ndim", 1) == 2:
        rows, columns = items.shape
        return np.asarray(items).ravel(), [rows] if columns == 1 else np.full(rows, columns)
    if not len(items) or not is_list(items[0]):
        plain = isinstance(items, list | tuple)
        return np.fromiter(items, object, len(items)) if plain else items, [len(items)]
    parts = [_listed(item) for item in items]
    lengths = list(map(len, parts))
    if len(parts) == 1 and getattr(parts[0], "ndim", 0) == 1:
        return parts[0], lengths
    if all(isinstance(part, np.ndarray) and part.ndim == 1 for part in parts):
        if len({part.dtype for part in parts}) == 1:
            return np.concatenate(parts), lengths
    elif all(isinstance(part, pd.Categorical) and part.dtype == parts[0].dtype for part in parts):
        return pd.concat(map(pd.Series, parts)).array, lengths
    return np.fromiter(chain.from_iterable(parts), object, sum(lengths)), lengths


def _numbered(values: Any) -> tuple[Ints, Sequence[Any]]:
    """A code for each value, and the value of each code. Some codes may go unused."""
    if isinstance(values, pd.Categorical):
        return values.codes.copy(), values.categories.tolist()
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu" and len(values):
        codes, low, high = _low_bytes(values)
        if high - low < min(len(values), _CHUNK):
            if high - low > np.iinfo(np.int8).max:
                codes = values.astype(np.int32)
            if low:
                codes -= np.array(low).astype(codes.dtype)  # Both have wrapped round alike.
            return codes, range(low, high + 1)
    try:
        numbers, distinct = pd.factorize(values)
    except TypeError:
        raise _too_deep() from None
    return numbers, list(distinct)


def _low_bytes(values: Ints) -> tuple[Ints, int, int]:
    """Each value's lowest byte, and the least and greatest value, in one pass over memory."""
    codes, ends = np.empty(len(values), np.int8), []
    for first in range(0, len(values), _CHUNK):
        codes[first : first + _CHUNK] = chunk = values[first : first + _CHUNK]
        ends += [int(chunk.min()), int(chunk.max())]
    return codes, min(ends), max(ends)


def _seen(codes: Ints, n_codes: int) -> Bools:
    """Which codes occur. Most data show them all early on."""
    seen = np.zeros(n_codes + 1, bool)  # The last place takes the gaps.
    for first in range(0, len(codes), _CHUNK):
        seen[codes[first : first + _CHUNK].astype(np.intp)] = True
        if seen[:-1].all():
            break
    return seen[:-1]
