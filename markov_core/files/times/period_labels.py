"""Periods and packed times that no date library reads: 2024Q1, 2024-W05, Jan-24, "wave 2"."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

from markov_core.files.table.words import words
from markov_core.files.times.names import DATE, MONTHS, UNIT_NAMES, WEEKDAYS

Fields = tuple[str, int, int]
"""The year as typed, the month and the day."""

NUMBERED = r"^(?P<stem>\D*?)(?P<number>\d+)(?P<rest>\D*|[-/–]\d+)$"
"""A period such as "wave 2", "t10" or the season "2019/20"."""

_WEEK = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS_IN = {"h": 6, "m": 1, "": 1} | dict.fromkeys(("q", "qtr", "quarter", "t", "k"), 3)
_UNIT = "q|qtr|quarter|t|k|h|m|w|wk|week|kw"
_PARTS_OF_YEAR = [
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        rf"(?:FY ?)?(?P<year>[12]\d{{3}})[-/ :_]?(?P<unit>{_UNIT}) ?(?P<part>\d\d?)(?:-1)?",
        rf"(?P<unit>{_UNIT}) ?(?P<part>\d\d?)[-/., _]+(?:FY ?)?(?P<year>[12]\d{{3}})",
        r"(?P<year>[12]\d{3})(?P<unit>)[-/](?P<part>\d\d?)",
        r"(?P<year>(?:1[89]|20)\d\d)(?P<unit>)(?P<part>\d\d)",
        r"(?P<part>\d\d?)(?P<unit>)[-/.][-/. ]*(?P<year>[12]\d{3})",
        r"(?P<unit>Q)(?P<part>[1-4])(?:[-/ ']+|(?= ?FY|\d{4})) ?(?:FY ?)?(?P<year>(?:19|20)?\d\d)",
        r"(?P<part>[1-4])(?P<unit>Q)[- ']?(?P<year>(?:19|20)?\d\d)",
        r"(?:FY ?)?(?P<year>\d\d)[- ]?(?P<unit>Q)(?P<part>[1-4])",
        # Excel prints a month as Jan-20, whereas Jan 20 and 20-Jan are days of an unknown year.
        r"(?P<part>[^\d ]{3,10}) ?(?P<unit>)[-/'](?P<year>\d\d)",
    )
]


def first_day(label: str) -> Fields | None:
    """Where a week, month, quarter or half of a year starts.

    >>> first_day("2024Q2"), first_day("KW1/2021"), first_day("Feb-24")
    (('2024', 4, 1), ('2021', 1, 4), ('24', 2, 1))
    """
    if found := next(filter(None, (way.fullmatch(label) for way in _PARTS_OF_YEAR)), None):
        year, part = found["year"], int(max(0, period_number(found["part"])))
        if months := _MONTHS_IN.get(found["unit"].lower()):
            return year, (part - 1) * months + 1, 1
        with suppress(ValueError):
            monday = datetime.date.fromisocalendar(int(year), part, 1)
            return str(monday.year), monday.month, monday.day
    return None


def month_number(name: str) -> int:
    return max((MONTHS.get(word, 0) for word in words(name)), default=0)


def period_number(name: str) -> float:
    """The 2 of "wave 2" of "February" or of "Tuesday"; NaN if there is none."""
    found = re.match(NUMBERED, name[:200])
    weekday = _WEEK.index(name[:3].lower()) + 1 if name.lower() in WEEKDAYS else 0
    return float(found["number"]) if found else month_number(name) or weekday or float("nan")


class Respelling(NamedTuple):
    """Unpacks a time such as 202053 under "week". The pattern suits both `re` and Arrow."""

    pattern: str
    replacement: str
    hints: frozenset[str] | None = None
    """The header needs one of these words."""

    def of_cell(self, cell: str) -> str:
        return re.sub(self.pattern, self.replacement, cell, count=1)


_YEAR = r"((?:1[89]|20)\d\d)"
_DAY = r"((?:1[89]|20)\d\d[01]\d[0-3]\d)"
_HOUR = r"([01]\d|2[0-4])"
_DATED = DATE | UNIT_NAMES["day"]
_MONTHLY = UNIT_NAMES["month"] | {"yearmonth", "yyyymm"}

RESPELLINGS = (
    Respelling(rf"^{_YEAR}[-./:]?0?([1-4])$", r"\1Q\2", UNIT_NAMES["quarter"]),
    Respelling(rf"^{_YEAR}[-./_]?(\d\d?)$", r"\1W\2", UNIT_NAMES["week"] | {"yearweek", "epiweek"}),
    Respelling(rf"^{_YEAR}[._]?(\d\d)$", r"\1-\2", _MONTHLY | {"date", "period"}),
    Respelling(rf"^(\d\d?)\.{_YEAR}$", r"\2-\1", _MONTHLY),
    Respelling(r"^(\d\d?)/(\d\d)$", r"1.\1.\2", _MONTHLY),
    Respelling(r"^([A-Za-z]{3}) ?(\d\d)$", r"\1-\2", _MONTHLY),
    Respelling(r"^(\d\d?)-([A-Za-z]{3})$", r"\2-\1", _MONTHLY),
    Respelling(rf"^{_DAY}$", r"\1", _DATED),
    Respelling(rf"^{_DAY}{_HOUR}$", r"\1 \2:00", _DATED | UNIT_NAMES["hour"]),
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
