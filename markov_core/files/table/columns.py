"""What a sample of a column's cells says about it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from markov_core.caching import cached_property
from markov_core.files.table.cells import Missing, is_number
from markov_core.files.table.words import words
from markov_core.files.times.dates import respelling_of, time_kind
from markov_core.files.times.names import DATE, LENGTH, MONTHS, ORDINALS, PERIOD, WEEKDAYS
from markov_core.files.times.period_labels import NUMBERED, Respelling, month_number
from markov_core.files.times.stamps import DURATION

NUMERIC = ("integer", "decimal")

_CELLS_JUDGED = 60
_WHOLE = re.compile(r"[-+]?[0-9]+(?:[.,]0)?")
_YEAR = re.compile(r"(?:1[5-9]|2[01])[0-9][0-9](?:\.0)?")


def cell_kind(cell: str) -> str:
    """One of integer, decimal, date, clock and text."""
    if _WHOLE.fullmatch(cell):
        return "integer"
    return "decimal" if is_number(cell) else time_kind(cell) or "text"


def is_year(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell))


def _is_season(cell: str) -> bool:
    found = re.fullmatch(r"([12]\d{3})[-/](\d\d)", cell, re.ASCII)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])


def period_stem(header: str) -> str | None:
    """What a period's header has besides its number or date; None if it is not one.

    >>> [period_stem(header) for header in ("2019", "Sep.93", "wave_2", "region")]
    ['', '', 'wave', None]
    """
    named = words(header)
    if named and (named <= WEEKDAYS or named <= MONTHS.keys()):
        return ""
    if named.intersection(ORDINALS):
        return "".join(sorted(named.difference(ORDINALS)))
    if not any(map(str.isdigit, header)) or header.startswith("Unnamed"):
        return None
    if time_kind(header):
        return ""
    return "".join(sorted(named - MONTHS.keys()))


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    name: str
    header: str
    """As typed; empty if it has none."""
    typed: Sequence[str]
    """The sample's cells."""
    missing: Missing
    headed: bool
    """The table has a header."""

    @cached_property
    def words(self) -> frozenset[str]:
        return words(self.header)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, missing ones apart."""
        return Counter({c: n for c, n in Counter(self.typed).items() if c not in self.missing})

    @cached_property
    def cells(self) -> list[str]:
        """The cells that are not missing."""
        counts = self.counts
        return [cell for cell in self.typed if cell in counts]

    @cached_property
    def some(self) -> list[str]:
        """A few cells from throughout the sample."""
        return self.cells[:: len(self.cells) // _CELLS_JUDGED + 1]

    @cached_property
    def respelling(self) -> Respelling | None:
        """How to make times of its cells, if they need it. Without a header nothing vouches."""
        if not self.header or all(map(is_year, self.some)):
            return None
        return respelling_of(self.counts, self.words)

    @cached_property
    def durations(self) -> bool:
        """Its cells are lengths of time, such as 125:30, and not times of day."""
        if not self.header or not all(re.match(DURATION, cell) for cell in self.some):
            return False
        return bool(self.words & LENGTH) or not all(
            re.match(r"([01]?\d|2[0-4]):\d\d(?!\.)", cell) for cell in self.counts
        )

    @cached_property
    def kind(self) -> str:
        """What most cells are (see `cell_kind`), or "empty"."""
        if self.respelling:
            return time_kind(self.respelling.of_cell(self.some[0]))
        if self.some and self.durations:  # Time since a start orders rows; a length does not.
            since = self.words & (DATE | PERIOD | {"elapsed", "t"})
            return "clock" if since and not self.words & LENGTH else "text"
        if self.header and self.distinct > 1 and all(map(_is_season, self.some)):
            return "text"  # Or 2010/11 would be a month, unlike 2012/13.
        kinds: Counter[str] = Counter()
        for cell, count in Counter(self.some).items():
            kinds[cell_kind(cell)] += count
        most = 0.66 * len(self.some)
        if not self.some:
            return "empty"
        if kinds["integer"] + kinds["decimal"] >= most:
            return "decimal" if kinds["decimal"] else "integer"
        return next((kind for kind in ("date", "clock") if kinds[kind] >= most), "text")

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @property
    def unique(self) -> bool:
        return self.distinct == len(self.cells)

    @cached_property
    def novelty(self) -> float:
        """The share of cells whose value occurs once: the chance that the next one is new."""
        return sum(count == 1 for count in self.counts.values()) / max(len(self.cells), 1)

    @property
    def years(self) -> bool:
        return self.kind == "integer" and all(map(is_year, self.some))

    @property
    def calendar(self) -> bool:
        """It names months or weekdays."""
        if not 2 < self.distinct <= 12:
            return False
        names = {word for cell in self.counts for word in words(cell) or {""}}
        return names <= WEEKDAYS or names <= MONTHS.keys()

    @property
    def numbered(self) -> bool:
        """Its cells are one word with different numbers, such as "week 3" or "u17"."""
        found = [re.match(NUMBERED, cell) for cell in self.some]
        yearless = all(map(month_number, self.some))  # Such as Excel's 5-Nov.
        if self.kind != "text" or not all(found) or yearless:
            return False
        return len({f[1].lower() for f in found if f}) == 1

    @property
    def categorical(self) -> bool:
        """It has few enough values to be states, unlike ids and measurements."""
        if self.kind == "decimal":
            return self.distinct <= min(12, len(self.cells) / 2)
        return self.kind in ("integer", "text") and (len(self.cells) < 50 or self.novelty < 0.7)


def columns_of(
    rows: Sequence[Sequence[str]], headers: Sequence[str], missing: Missing
) -> list[Column]:
    """A column for each header, with a name of its own even if headers are blank or repeated."""
    repeated = Counter(headers)
    return [
        Column(
            at,
            header if header and repeated[header] == 1 else f"{header} column {at + 1}".strip(),
            header,
            [row[at] if at < len(row) else "" for row in rows],
            missing,
            len(repeated) > 1 or bool(header),
        )
        for at, header in enumerate(headers)
    ]
