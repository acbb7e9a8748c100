"""A matrix as a file gives it, before its numbers are interpreted."""

from itertools import pairwise
from typing import NamedTuple

from markov_core.errors import MarkovError
from markov_core.probabilities import read_typed

DASHES = frozenset(["-", "–", "—", "--"])
ZERO = DASHES | {"", "0", "0.0", ".", "·", "⋅"}


class Line(NamedTuple):
    number: int
    cells: list[str]


class TypedMatrix(NamedTuple):
    states: tuple[str, ...]
    cells: list[dict[int, str]]
    """For each state, the text of its non-zero cells by column."""
    rowless: tuple[int, ...] = ()
    """States that the file names only as destinations."""
    directed: bool = False
    """The file says which way it runs, and `cells` has been put by rows."""
    kind: str | None = None
    """What a heading says that the values are."""
    notes: tuple[str, ...] = ()
    struck: bool = False
    """The diagonal is struck out, with dashes or stars."""


def is_value(text: str) -> bool:
    try:
        return text in ZERO or read_typed(text) is not None
    except MarkovError:
        return False


def ascending(cells: list[str]) -> bool:
    """Whether these numbers could be the names of states."""
    whole = all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(low) < int(high) for low, high in pairwise(cells))
