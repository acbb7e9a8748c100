"""Names of states and symbols. A label is a label, never a position."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sized
from typing import Any

import numpy as np

from markov_core.errors import MarkovError, counted, listing, quoted

_DIGITS = re.compile(r"([0-9]{1,30})")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,30}(\.[0-9]{1,30})?")


def label(value: object) -> str:
    """The name that a value stands for: `1`, `1.0` and `"1"` all name the state "1"."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    try:
        return str(value)
    except ValueError:
        raise MarkovError(f"A name cannot be {quoted(value)}. Use a shorter one.") from None


def is_list(values: object) -> bool:
    """Whether these are several values, as opposed to one number or word."""
    if isinstance(values, np.ndarray):
        return values.ndim > 0
    return isinstance(values, Iterable) and not isinstance(values, str | bytes)


def names_one(value: object, known: Container[str]) -> bool:
    """Whether this is one label. A tuple is, if it is a known name such as a grid's (0, 1)."""
    return not is_list(value) or (isinstance(value, tuple) and label(value) in known)


def check_ordered(values: object, what: str) -> None:
    """Refuse a set where the order matters, since Python would choose one."""
    if isinstance(values, set | frozenset) and len(values) > 1:
        raise MarkovError(f"A set has no order. Give {what} as a list.")


def labels(values: Any) -> list[str]:
    """One label or several; a bare string is one."""
    return [label(value) for value in values] if is_list(values) else [label(values)]


def distinct_labels(values: object, noun: str = "state") -> tuple[str, ...]:
    """Labels fit to name rows or columns: none blank and none repeated."""
    check_ordered(values, f"the {noun}s")
    names = tuple(labels(values))
    for place, name in enumerate(names, 1):
        if not name.strip():
            raise MarkovError(f"{noun.capitalize()} {place} has no name. Give it one.")
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise MarkovError(f"Two {noun}s are named {quoted(repeated)}. Rename one of them.")
    return names


def check_one_each(names: Sized, count: int, noun: str) -> None:
    if len(names) != count:
        raise MarkovError(
            f"There are {counted(len(names), 'name')} for {counted(count, noun)}. "
            f"Give one name for each {noun}."
        )


class NumberedPositions(Mapping[str, int]):
    """The positions of the names "0", "1" and so on, without spelling them all out."""

    def __init__(self, size: int) -> None:
        self.size = size

    def __getitem__(self, name: str) -> int:
        if _WHOLE_NUMBER.fullmatch(str(name)) and int(name) < self.size:
            return int(name)
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return map(str, range(self.size))

    def __len__(self) -> int:
        return self.size


def position(name: object, positions: Mapping[str, int], noun: str = "state") -> int:
    """Where a label stands, or an error that names it and the known ones."""
    try:
        return positions[label(name)]
    except KeyError:
        known = listing(positions, joiner="or")
        raise MarkovError(f"There is no {noun} {quoted(name)}. Choose from {known}.") from None


def natural_key(name: str) -> tuple[int, float, list[str | int], str]:
    """Sort key that puts numbers in numeric order, also inside names.

    >>> sorted(["10", "s10", "2", "s2", "-1"], key=natural_key)
    ['-1', '2', '10', 's2', 's10']
    """
    if _PLAIN_NUMBER.fullmatch(name):
        return 0, float(name), [], name
    parts = _DIGITS.split(name.casefold())
    return 1, 0.0, [int(part) if odd % 2 else part for odd, part in enumerate(parts)], name
