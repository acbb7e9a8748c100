"""What a sample of a column's cells says about it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from markov_core.caching import cached_property
from markov_core.files.table.cells import Missing, is_number
from markov_core.files.table.words import word_set, words
from markov_core.files.times.dates import time_kind
from markov_core.files.times.names import DATE, LENGTH, ORDINALS, PERIOD, WEEKDAYS, months
from markov_core.files.times.period_labels import NUMBERED, RESPELLINGS, month_number

NUMERIC = ("integer", "decimal")

_MONTHS = word_set("jan feb mar apr may jun jul aug sep oct nov dec")
_DURATION = re.compile(r"(?:\d+ days?,? )?\d+:\d\d(?::\d\d)?(?:\.\d+)?")


def cell_kind(cell: str) -> str:
    """One of integer, decimal, date, clock and text."""
    if not is_number(cell):
        return time_kind(cell) or "text"
    return "integer" if re.sub(r"^[-+]|[.,]0$", "", cell).isdigit() else "decimal"


def is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:1[5-9]|2[01])[0-9][0-9](?:\.0)?", cell))


def _is_season(cell: str) -> bool:
    return is_year(cell[:4]) and cell[4:] in (f"{s}{(int(cell[:4]) + 1) % 100:02}" for s in "-/")


def period_stem(header: str) -> str | None:
    """What a period's header has besides its number or date; None if it is not one.

    >>> [period_stem(header) for header in ("2019", "Sep.93", "wave_2", "region")]
    ['', '', 'wave', None]
    """
    named = words(header)
    weekday = named <= WEEKDAYS and not re.fullmatch(
        r"([a-z]+|[A-Z]+)[_.]?\d+", header
    )  # Not sat5.
    if time_kind(header) or (named and (weekday or named <= months().keys())):
        return ""
    numbered = any(map(str.isdigit, header)) and not header.startswith("Unnamed")
    # Beside other words only English months count, since "out" and "set" are months too.
    worded = any(word in ORDINALS or (word in months() and word[:3] in _MONTHS) for word in named)
    return "".join(sorted(named.difference(months(), ORDINALS))) if numbered or worded else None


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
        return list(filter(self.counts.__contains__, self.typed))

    @cached_property
    def some(self) -> list[str]:
        """Up to 60 cells from throughout the sample."""
        return self.cells[:: len(self.cells) // 60 + 1]

    @cached_property
    def respelling(self) -> tuple[str, str] | None:
        """The substitution that unpacks its times. Without a header nothing vouches for one."""
        vouched = self.header and not all(map(is_year, self.some))
        for old, new, hints in RESPELLINGS if vouched else ():
            fits = (re.match(old, c[:80]) and time_kind(re.sub(old, new, c)) for c in self.counts)
            if (hints is None or self.words & hints) and all(fits):
                return old, new
        return None

    @property
    def respelled(self) -> Collection[str]:
        way = self.respelling
        return [re.sub(*way, cell) for cell in self.counts] if way else self.counts

    @cached_property
    def durations(self) -> bool:
        """Its cells are lengths of time, such as 125:30, and not times of day."""
        clocks = all(re.match(r"([01]?\d|2[0-4]):\d\d(?!\.)", cell) for cell in self.counts)
        lengths = bool(self.header) and all(map(_DURATION.fullmatch, self.some))
        return lengths and (bool(self.words & LENGTH) or not clocks)

    @cached_property
    def kind(self) -> str:
        """What most cells are (see `cell_kind`), or "empty"."""
        if not self.some:
            return "empty"
        if self.respelling:
            return time_kind(re.sub(*self.respelling, self.some[0]))
        if self.durations:  # Time since a start orders rows; a length does not.
            since = self.words & (DATE | PERIOD | {"elapsed", "t"})
            return "clock" if since and not self.words & LENGTH else "text"
        if self.header and self.distinct > 1 and all(map(_is_season, self.some)):
            return "text"  # Or 2010/11 would be a month, unlike 2012/13.
        known = {cell: cell_kind(cell) for cell in set(self.some)}
        kinds, most = Counter(map(known.get, self.some)), 0.66 * len(self.some)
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

    @cached_property
    def years(self) -> bool:
        return self.kind == "integer" and all(map(is_year, self.some))

    @cached_property
    def calendar(self) -> bool:
        """It names months or weekdays."""
        few = self.counts if 2 < self.distinct <= 12 else [""]
        names = {word for cell in few for word in words(cell) or {""}}
        return (names <= WEEKDAYS and len(names) > 1) or names <= months().keys()

    @cached_property
    def numbered(self) -> bool:
        """Its cells are one word with different numbers, such as "week 3", but not "5-Nov"."""
        stems = {(found := re.match(NUMBERED, cell)) and found[1].lower() for cell in self.some}
        alike = self.kind == "text" and len(stems) == 1 and None not in stems
        units = {re.sub(r"^[\d.]+ ?([a-z]+?)s?$|.*", r"\1", cell.lower()) for cell in self.some}
        alike &= len(units - {"", "st", "nd", "rd", "th"}) < 2  # 6 months come before 1 year.
        return alike and not all(map(month_number, self.some))


def columns_of(
    rows: Sequence[Sequence[str]], headers: Sequence[str], missing: Missing
) -> list[Column]:
    """A column for each header, with a name of its own even if headers are blank or repeated."""
    repeated, headed, columns = Counter(headers), any(headers), []
    for at, header in enumerate(headers):
        name = header if header and repeated[header] == 1 else f"{header} column {at + 1}".strip()
        typed = [row[at] if at < len(row) else "" for row in rows]
        columns.append(Column(at, name, header, typed, missing, headed))
    return columns
