"""How to read a file of sequences. Whatever is left as None is worked out from the file."""

from collections.abc import Sequence
from dataclasses import dataclass

from markov_core.errors import Undecided as Undecided
from markov_core.labels import labels

LAYOUTS = {
    "long": "An observation a row",
    "wide": "A sequence a row",
    "columns": "A sequence a column",
    "paths": "Paths: a > b > c",
    "letters": "Letters: HTTHT",
    "pairs": "From, to pairs",
}
DATE_ORDERS = ("day-first", "month-first", "year-first")
MISSING = ("NA", "N/A", "NaN", "null", "#N/A")

Names = str | Sequence[str]
"""Columns, by header or as "column 2". An empty name or list means that there is none."""


def listed_names(names: Names | None) -> list[str]:
    given = [] if names is None else labels(names)
    return list(dict.fromkeys(name.strip() for name in given if name))


@dataclass(frozen=True)
class Choices:
    """The keywords of `read_sequences`."""

    layout: str | None = None
    """One of `LAYOUTS`."""
    state: Names | None = None
    """The column of states, paths or letters; a panel's periods; or the from and to columns.

    One column of a "wide" layout stands for itself and all that follow."""
    subject: Names | None = None
    """Whose sequence a row belongs to. Several columns are taken together."""
    time: Names | None = None
    """What orders the rows: one column, or several such as year, month and day."""
    weight: str | None = None
    """How many times each sequence was seen."""
    outcomes: Names | None = None
    """Count columns: each path ends in absorbing states of these names."""
    bins: Sequence[float] | int | str | None = None
    """For numbers: edges of (a, b] bins, how many quantile bins, "change", or "none"."""
    missing: Sequence[str] | None = None
    """What stands for a missing value, besides an empty cell; by default `MISSING`."""
    merge_case: bool | None = None
    """Whether labels that differ only in case are one state; by default words are, codes not."""
    gaps: bool | None = None
    """Whether a missing period breaks a sequence; by default it does in a regular series."""
    dates: str | None = None
    """One of `DATE_ORDERS`, for dates such as 01/02/2024."""
    decimal: str | None = None
    """The decimal mark: "." or ","."""
    header: int | None = None
    """The line that names the columns; 0 if none does."""
    separator: str | None = None
    """A character, or "comma", "semicolon", "tab", "bar", "space" or "none"."""
    encoding: str | None = None
    sheet: str | None = None
    join: bool = False
    """Several files are parts of one table, so a sequence may run on from one to the next."""
