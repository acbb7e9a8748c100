"""Periods and packed times that no date library reads: 2024Q1, 2024-W05, Jan-24, "wave 2"."""

import datetime
import re
from contextlib import suppress

from markov_core.files.table.words import words
from markov_core.files.times.names import DATE, UNIT_NAMES, WEEK, WEEKDAYS, months

Fields = tuple[str, int, int]
"""The year as typed, the month and the day."""

NUMBERED = r"^(?P<stem>\D*?)(?P<number>\d+)(?P<rest>\D*|[-/–]\d+)$"
"""A period such as "wave 2", "t10" or the season "2019/20"."""

_MONTHS_IN = {"h": 6, "m": 1, "": 1} | dict.fromkeys(("q", "qtr", "quarter", "t", "k"), 3)
_UNIT = "q|qtr|quarter|t|k|h|m|w|wk|week|kw"
_PARTS_OF_YEAR = (
    rf"(?:FY ?)?(?P<year>[12]\d{{3}})[-/ :_]?(?P<unit>{_UNIT}) ?(?P<part>\d\d?)(?:-1)?",
    rf"(?P<unit>{_UNIT}|) ?(?P<part>\d\d?)[-/., _]+(?:FY ?)?(?P<year>[12]\d{{3}})",
    r"(?P<year>(?:1[5-9]|2[01])\d\d)(?P<unit>)(?:[-/]|(?=\d\d))(?P<part>\d\d?)",
    r"(?P<unit>Q)(?P<part>[1-4])(?:[-/ ']+|(?= ?FY|\d{4})) ?(?:FY ?)?(?P<year>(?:19|20)?\d\d)",
    r"(?P<part>[1-4])(?P<unit>Q)[- ']?(?P<year>(?:19|20)?\d\d)",
    r"(?:FY ?)?(?P<year>\d\d)[- ]?(?P<unit>Q)(?P<part>[1-4])",
    # Excel prints a month as Jan-20, whereas Jan 20 is a day of an unknown year. Jan 93 is not.
    r"(?P<part>[^\d ]{3,10}) ?(?P<unit>)(?:[-/']|(?=[4-9]))(?P<year>\d\d)",
)
_PERIODS = [re.compile(pattern, re.ASCII | re.IGNORECASE) for pattern in _PARTS_OF_YEAR]

_YEAR, _HOUR = r"((?:1[89]|20)\d\d)", r"([01]\d|2[0-4])"
_DAY = r"((?:1[89]|20)\d\d[01]\d[0-3]\d)"
_DATED, _MONTHLY = DATE | UNIT_NAMES["day"], UNIT_NAMES["month"] | {"yearmonth", "yyyymm"}
RESPELLINGS = (
    (rf"^{_YEAR}[-./:]?0?([1-4])$", r"\1Q\2", UNIT_NAMES["quarter"]),
    (rf"^{_YEAR}[-./_]?(\d\d?)$", r"\1W\2", UNIT_NAMES["week"] | {"yearweek", "epiweek"}),
    (rf"^{_YEAR}[._]?(\d\d)$", r"\1-\2", _MONTHLY | {"date", "period"}),
    (rf"^(\d\d?)\.{_YEAR}$", r"\2-\1", _MONTHLY | DATE | {"period"}),
    (rf"^{_YEAR}[._](\d\d?)$", r"\1-\2", _MONTHLY),
    (r"^(\d\d?)/(\d\d)$", r"1.\1.\2", _MONTHLY),
    (r"^([A-Za-z]{3}) ?(\d\d)$", r"\1-\2", _MONTHLY),
    (r"^(\d\d?)-([A-Za-z]{3})$", r"\2-\1", _MONTHLY),
    (rf"^{_DAY}$", r"\1", _DATED),
    (rf"^{_DAY}{_HOUR}$", r"\1 \2:00", _DATED | UNIT_NAMES["hour"]),
    (rf"^{_DAY}[T _]?{_HOUR}([0-5]\d)$", r"\1 \2:\3", _DATED),
    (rf"^{_DAY}[T _]?{_HOUR}([0-5]\d)([0-5]\d)(\D.*)?$", r"\1 \2:\3:\4\5", _DATED),
    (rf"^(\d\d?)(\d\d){_YEAR}$", r"\1/\2/\3", _DATED),
    (r"^(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", frozenset({"date", "datum", "yymmdd"})),
    (rf"^{_HOUR}([0-5]\d)$", r"\1:\2", frozenset({"time", "hhmm"})),
    (r"^(?:1899-12-3[01]|1900-01-01)[ T](\d\d:)", r"\1", None),  # A spreadsheet's day zero.
    (r"^(.* )?(\d\d?) ?([AaPp][Mm])$", r"\1\2:00 \3", None),
    (r"^(.{6,}[ T_]\d\d?)[-.](\d\d)[-.](\d\d)", r"\1:\2:\3", None),
    (r"^(?:(.{6,} )(\d\d?)\.|(.* )?(\d\d?)h)(\d\d)$", r"\1\2\3\4:\5", None),
    (r"^(\d\d?:[\d:]+(?: ?[AaPp][Mm])?),? (.{6,})$", r"\2 \1", None),
    (r"^\[(.*)\]$", r"\1", None),
    (r"^(\d{4})年(\d\d?)月(\d\d?)日", r"\1-\2-\3", None),
    (r"^(\d{4})年(\d\d?)月$", r"\1-\2", None),
    (r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1", None),  # A week as pandas prints it.
)
"""A pattern for `re` and Arrow, its replacement, and words of which the header must have one."""


def first_day(label: str) -> Fields | None:
    """Where a week, month, quarter or half of a year starts.

    >>> first_day("2024Q2"), first_day("KW1/2021"), first_day("Feb-24")
    (('2024', 4, 1), ('2021', 1, 4), ('24', 2, 1))
    """
    if found := next(filter(None, (way.fullmatch(label) for way in _PERIODS)), None):
        year, part = found["year"], int(max(0, period_number(found["part"])))
        if length := _MONTHS_IN.get(found["unit"].lower()):
            return year, (part - 1) * length + 1, 1
        with suppress(ValueError):
            monday = datetime.date.fromisocalendar(int(year), part, 1)
            return str(monday.year), monday.month, monday.day
    return None


def month_number(name: str) -> int:
    return max((months().get(word, 0) for word in words(name)), default=0)


def period_number(name: str) -> float:
    """The 2 of "wave 2", of "February" or of "Tuesday"; NaN if there is none."""
    if name.lower() in WEEKDAYS:
        return [day[:3] for day in WEEK].index(name[:3].lower()) + 1
    found = re.match(NUMBERED, name[:200])
    return float(found["number"]) if found else month_number(name) or float("nan")
