"""Times that only a whole column and its header can explain, such as 202053 under "week"."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pyarrow.compute as pc

from markov_core.files.reading import vocabulary
from markov_core.files.table.cells import Texts
from markov_core.files.times.dates import LONGEST, time_kind


class Respelling(NamedTuple):
    """Turns a cell into a spelling that `dates` knows. The pattern suits both re and Arrow."""

    pattern: str
    replacement: str
    hints: frozenset[str] | None = None
    """The header needs one of these words."""

    def of_cell(self, cell: str) -> str:
        return re.sub(self.pattern, self.replacement, cell, count=1)

    def of_column(self, cells: Texts) -> Texts:
        cells = pc.utf8_trim_whitespace(cells)
        return pc.replace_substring_regex(cells, self.pattern, self.replacement)


def _named(unit: str, *others: str) -> frozenset[str]:
    return frozenset([word for word, of in vocabulary.UNITS.items() if of == unit] + [*others])


_YEAR = r"((?:1[89]|20)\d\d)"
_DAY = r"((?:1[89]|20)\d\d[01]\d[0-3]\d)"
_HOUR = r"([01]\d|2[0-4])"
_DATED = vocabulary.DATE | _named("day")
_MONTHLY = _named("month", "yearmonth", "yyyymm")

_RESPELLINGS = (
    Respelling(rf"^{_YEAR}[-./:]?0?([1-4])$", r"\1Q\2", _named("quarter")),
    Respelling(rf"^{_YEAR}[-./_]?(\d\d?)$", r"\1W\2", _named("week", "yearweek", "epiweek")),
    Respelling(rf"^{_YEAR}[._]?(\d\d)$", r"\1-\2", _MONTHLY | {"date", "period"}),
    Respelling(rf"^(\d\d?)\.{_YEAR}$", r"\2-\1", _MONTHLY),
    Respelling(r"^(\d\d?)/(\d\d)$", r"1.\1.\2", _MONTHLY),
    Respelling(r"^([A-Za-z]{3}) ?(\d\d)$", r"\1-\2", _MONTHLY),
    Respelling(r"^(\d\d?)-([A-Za-z]{3})$", r"\2-\1", _MONTHLY),
    Respelling(rf"^{_DAY}$", r"\1", _DATED),
    Respelling(rf"^{_DAY}{_HOUR}$", r"\1 \2:00", _DATED | _named("hour")),
    Respelling(rf"^{_DAY}[T _]?{_HOUR}([0-5]\d)$", r"\1 \2:\3", _DATED),
    Respelling(rf"^{_DAY}[T _]?{_HOUR}([0-5]\d)([0-5]\d)(\D.*)?$", r"\1 \2:\3:\4\5", _DATED),
    Respelling(rf"^(\d\d?)(\d\d){_YEAR}$", r"\1/\2/\3", _DATED),
    Respelling(r"^(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", frozenset({"date", "datum", "yymmdd"})),
    Respelling(rf"^{_HOUR}([0-5]\d)$", r"\1:\2", frozenset({"time", "hhmm"})),
    # Spreadsheets and databases give a bare time of day the date of their day zero.
    Respelling(r"^(?:1899-12-3[01]|1900-01-01)[ T](\d\d:)", r"\1"),
    Respelling(r"^(.* )?(\d\d?) ?([AaPp][Mm])$", r"\1\2:00 \3"),
    Respelling(r"^(.{6,}[ T_]\d\d?)[-.](\d\d)[-.](\d\d)", r"\1:\2:\3"),
    Respelling(r"^(.* )?(\d\d?)h(\d\d)$", r"\1\2:\3"),
    Respelling(r"^\[(.*)\]$", r"\1"),
    Respelling(r"^(\d{4})年(\d\d?)月(\d\d?)日", r"\1-\2-\3"),
    Respelling(r"^(\d{4})年(\d\d?)月$", r"\1-\2"),
    Respelling(r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1"),
)


def respelling_of(cells: Collection[str], words: frozenset[str]) -> Respelling | None:
    """The first that makes a time of every one of these cells, under a header of these words.

    >>> respelling_of(["202052", "202101"], frozenset({"week"})).of_cell("202053")
    '2020W53'
    """
    for way in _RESPELLINGS if cells else ():
        if (way.hints is None or words & way.hints) and all(
            len(cell) < LONGEST and re.match(way.pattern, cell) and time_kind(way.of_cell(cell))
            for cell in cells
        ):
            return way
    return None
