"""How to read a file of sequences: the keywords of `read_sequences`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markov_core.errors import MarkovError, listing, quoted
from markov_core.errors import Undecided as Undecided
from markov_core.labels import labels

LAYOUTS = {
    "long": "An observation a row",
    "wide": "A sequence a row",
    "columns": "A sequence a column",
    "paths": "Paths: a > b > c",
    "letters": "Letters: HTTHT",
    "runs": "Run lengths: (a,3)-(b,2)",
    "pairs": "From, to pairs",
}
DATE_ORDERS = ("day-first", "month-first", "year-first")
TIES = ("as-written", "reversed")
MISSING = ("NA", "N/A", "NaN", "null", "#N/A")
ROLES = ("state", "subject", "time", "until", "lasts", "weight", "outcomes", "total")
"""The keywords that name columns."""

Names = str | Sequence[str]
"""Columns, by header or as "column 2". An empty name or list means that there is none."""


def listed_names(names: Names | None) -> list[str]:
    given = [] if names is None else labels(names)
    return list(dict.fromkeys(name.strip() for name in given if name))


@dataclass(frozen=True)
class Choices:
    """A plan for reading a file. What is left as None is proposed from the file, or asked for."""

    layout: str | None = None
    """One of "long", "wide", "columns", "paths", "letters", "runs" and "pairs"."""
    state: Names | None = None
    """The column of states, paths or letters; a panel's periods, in order; or from and to.

    One column of a "wide" layout stands for itself and all that follow."""
    subject: Names | None = None
    """Whose sequence a row belongs to. Several columns are taken together."""
    time: Names | None = None
    """What orders the rows: one column, parts such as year and month, or one that breaks ties."""
    time_order: Names | None = None
    """How the last `time` column runs: "rising", "falling" (days ago), or a list of labels."""
    until: str | None = None
    """When each spell ends. Spells in whole numbers are read period by period, ends included."""
    lasts: str | None = None
    """In a log, how many steps each row lasts.

    With no times, lengths that are not whole, or are given with `every`, make spells that follow
    one another."""
    weight: str | None = None
    """How many times each sequence was seen."""
    outcomes: Names | None = None
    """How each sequence ends: columns of counts, or one of yes and no, or one of words."""
    total: str | None = None
    """How many took each path in all; those that `outcomes` does not count were lost."""
    where: Mapping[str, Any] | None = None
    """Keep the rows that have this value, or one of these values, in each of these columns."""
    recode: Mapping[Any, Any] | None = None
    """New values for cells of states, an empty one included, before anything else is done."""
    mark: str | None = None
    """What stands between the steps of a path."""
    ties: str | None = None
    """The order of rows with the same time: "as-written" or "reversed"."""
    idle: str | float | None = None
    """A longer pause starts a new sequence: "30min", "2 days", or a number if the times are."""
    every: str | float | None = None
    """Take the state at the end of each "year", "month", "week", "day", "15min" or the like.

    A number is in the unit of the times, or in days if they are dates. "row" is a step a row."""
    hold_last: bool = False
    """With `every`, each subject's last state holds to the end of the data."""
    bins: Sequence[float] | int | str | None = None
    """For numbers: edges of (a, b] bins, how many quantile bins, or "change".

    "none" keeps the cells as labels, and "raw" gives the numbers in `Sequences.values`."""
    per_period: bool = False
    """Quantiles are taken within each period."""
    state_order: Names | None = None
    """"natural", "first" (as first met), a numeric column (by its mean), or a list of states."""
    missing: Sequence[str] | None = None
    """What is missing besides an empty cell; by default NA, N/A, NaN, null and #N/A."""
    merge_case: bool | None = None
    """Whether labels that differ only in case are one state; by default words are, codes not."""
    gaps: bool | str | None = None
    """Whether a missing period breaks a sequence; by default it does in a regular series.

    "steps" also makes a blank line of a one-column file a missing step, and not a break."""
    dates: str | None = None
    """For dates such as 01/02/2024: "day-first", "month-first" or "year-first"."""
    decimal: str | None = None
    """The decimal mark: "." or ","."""
    header: int | None = None
    """The line that names the columns; 0 if none does."""
    separator: str | None = None
    """A character, or "comma", "semicolon", "tab", "bar", "space" or "none"."""
    encoding: str | None = None
    """The encoding of a text file; by default it is detected."""
    sheet: str | None = None
    """A workbook's sheet; by default the first that holds more than notes."""
    join: bool = False
    """Several files are parts of one table, so a sequence may run on from one to the next."""

    def __post_init__(self) -> None:
        for value, allowed, noun in (
            (self.layout, list(LAYOUTS), "a layout"),
            (self.dates, DATE_ORDERS, "a date order"),
            (self.decimal, (".", ","), "a decimal mark"),
            (self.ties, TIES, "an order for ties"),
            (self.gaps, (True, False, "steps"), "a way to treat gaps"),
        ):
            if value is not None and value not in allowed:
                known = listing(allowed, 8, "or")
                raise MarkovError(f"{quoted(value)} is not {noun}. Choose {known}.")
        for name, example in (("where", '{"status": "START"}'), ("recode", '{"T": "0"}')):
            if not isinstance(getattr(self, name), Mapping | None):
                raise MarkovError(f"{name} must be a dict, such as {example}.")

    @property
    def missing_marks(self) -> Sequence[str]:
        return MISSING if self.missing is None else labels(self.missing)

    @property
    def binned(self) -> bool:
        """The cells of states are read as numbers."""
        return self.bins is not None and not (isinstance(self.bins, str) and self.bins == "none")
