"""A date or time of day as people write it."""

import datetime
import re
from contextlib import suppress
from typing import NamedTuple

from markov_core.files.reading.vocabulary import MONTHS, WEEKDAYS, words

DAY = 86_400.0
DURATION = r"^(?:(?P<d>\d+) days?,? )?(?P<h>\d+):(?P<m>\d\d(?:\.\d+)?)(?::(?P<s>\d\d(?:\.\d+)?))?$"
"""Time since a start, such as 125:30 or pandas's "2 days 01:00:00"."""

_STAMP = re.compile(r"(.*?)(?:(?:^|[ T,_:]+)(\d\d?:\d\d)(?::\d\d(?:[.,]\d+)?)?(\D.*)?)?", re.ASCII)
_AFTER = re.compile(
    r"\s*(?:([ap])\.?m\.?)?\s*([a-z]{1,4})?\s*"
    r"(?:([-+])(\d\d?):?(\d\d)?(?: ?[(\[].*[)\]])?)?(?: (\d{4}))?",  # A name may follow +01:00.
    re.IGNORECASE,
)
_ZONES = {
    **dict.fromkeys(("", "z", "utc", "gmt", "wet", "h", "uhr"), 0),
    **{"bst": 1, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10},
    **{"aedt": 11, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6},
    **{"pst": -8, "pdt": -7, "ist": 5.5, "nzst": 12, "nzdt": 13, "sgt": 8, "hkt": 8, "kst": 9},
}
_NUMERIC = re.compile(r"(\d{1,4})([-/. ])\s?(\d\d?)\2\s?(\d{1,4})\.?", re.ASCII)
_COMPACT = re.compile(r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?", re.ASCII)
_MONTHS_IN = {
    **dict.fromkeys(("q", "qtr", "quarter", "t", "k"), 3),
    **{"h": 6, "m": 1, "": 1},
    **dict.fromkeys(("w", "wk", "week", "kw"), 0),
}
_UNIT = "|".join(filter(None, _MONTHS_IN))
_PARTS_OF_YEAR = [
    re.compile(pattern, re.ASCII | re.IGNORECASE)
    for pattern in (
        rf"(?:FY ?)?(?P<year>[12]\d{{3}})[-/ :_]?(?P<unit>{_UNIT}) ?(?P<part>\d\d?)(?:-1)?",
        rf"(?P<unit>{_UNIT}) ?(?P<part>\d\d?)[-/., _]+(?:FY ?)?(?P<year>[12]\d{{3}})",
        r"(?P<year>[12]\d{3})(?P<unit>)[-/](?P<part>\d\d?)",
        r"(?P<part>\d\d?)(?P<unit>)[-/.][-/. ]*(?P<year>[12]\d{3})",
        r"(?P<unit>Q)(?P<part>[1-4])(?:[-/ ']+|(?= ?FY|\d{4})) ?(?:FY ?)?(?P<year>(?:19|20)?\d\d)",
        r"(?P<part>[1-4])(?P<unit>Q)[- ']?(?P<year>(?:19|20)?\d\d)",
        r"(?:FY ?)?(?P<year>\d\d)[- ]?(?P<unit>Q)(?P<part>[1-4])",
    )
]
_TOKEN = re.compile(r"([0-9]+)(?:st|nd|rd|th|er)?|([^\W\d_]+)")
LONGEST = 80

Fields = tuple[str, int, int]
"""The year as typed, the month and the day."""


def readings(day: str) -> dict[str, Fields]:
    """The ways to read a date, by order; under "" if there is only one."""
    if found := _NUMERIC.fullmatch(day):
        first, _, second, third = found.groups()
        ways = {
            "day-first": (third, int(second), int(first)),
            "month-first": (third, int(first), int(second)),
            "year-first": (first, int(second), int(third)),
        }
        if len(first) == 4:
            return {"": ways["year-first"]}
        return {order: way for order, way in ways.items() if len(way[0]) in (2, 4)}
    if found := _COMPACT.fullmatch(day):
        return {"": (found[1], int(found[2]), int(found[3] or 1))}
    if found := next(filter(None, (way.fullmatch(day) for way in _PARTS_OF_YEAR)), None):
        year, unit, part = found.group("year", "unit", "part")
        if months := _MONTHS_IN[unit.lower()]:
            return {"": (year, (int(part) - 1) * months + 1, 1)}
        with suppress(ValueError):
            monday = datetime.date.fromisocalendar(int(year), int(part), 1)
            return {"": (str(monday.year), monday.month, monday.day)}
    return _with_month_name(day)


def _with_month_name(day: str) -> dict[str, Fields]:
    tokens = _TOKEN.findall(day) if len(day) < LONGEST else []
    numbers = [digits for digits, _ in tokens if digits]
    names = {word for _, name in tokens for word in words(name)} - WEEKDAYS - {"de", "of", "at"}
    month = MONTHS.get(names.pop()) if len(names) == 1 else None
    if month and len(numbers) == 2:
        date, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return {"": (year, month, int(date))} if len(year) in (2, 4) else {}
    # Excel prints a month as Jan-20, whereas Jan 20 and 20-Jan are days of an unknown year.
    if month and len(numbers) == 1 and (len(numbers[0]) == 4 or re.search(r"\D[-/']\d\d$", day)):
        return {"": (numbers[0], month, 1)}
    return {}


class After(NamedTuple):
    half: str
    offset: float
    year: str


def read_after(text: str) -> After | None:
    """What follows a time of day: am or pm, a time zone, and in some logs the year."""
    found = _AFTER.fullmatch(text)
    if not found or (zone := (found[2] or "").lower()) not in _ZONES:
        return None
    offset = int(found[4] or 0) + int(found[5] or 0) / 60
    hours = _ZONES[zone] + (-offset if found[3] == "-" else offset)
    return After((found[1] or "").lower(), hours * 3600, found[6] or "")


def split_stamp(cell: str) -> tuple[str, str] | None:
    found = _STAMP.fullmatch(cell) if len(cell) < LONGEST else None
    after = read_after(found[3] or "") if found else None
    if not found or not after:
        return None
    return f"{found[1]} {after.year}".strip(), found[2] or ""


def time_kind(cell: str) -> str:
    """Whether a cell is a "date" (with or without a time of day), a "clock", or neither."""
    day, clock = split_stamp(cell) or ("", "")
    if not day:
        return "clock" if clock else ""
    possible = (1 <= month <= 12 and 1 <= date <= 31 for _, month, date in readings(day).values())
    return "date" if any(possible) else ""
