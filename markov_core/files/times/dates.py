"""One date or time of day, and whether a column's dates have the day or the month first."""

import datetime
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from dateutil import parser

from markov_core.errors import Undecided, quoted
from markov_core.files.table.words import unaccented
from markov_core.files.times.names import MONTH_NAMES
from markov_core.files.times.period_labels import (
    RESPELLINGS,
    Fields,
    Respelling,
    first_day,
    month_number,
)
from markov_core.numerics import Floats

DAY = 86_400.0
STAMP = (
    r"^(?P<day>.*?)(?:(?:^|[ T,_:]+)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    "(?:[ \u00a0\u202f]?(?P<half>[AaPp])[.]?[Mm][.]?)?"
    r"(?P<after>[^\d:].*)?)?$"
)
"""Parts a day from its time. Days and time zones repeat, so each is read only once."""

_STAMP = re.compile(STAMP, re.ASCII)
_LONGEST = 80
_NUMERIC = re.compile(r"(\d{1,4})([-/. ])\s?(\d\d?)\2\s?(\d{1,4})\.?", re.ASCII)
_HOURS_AHEAD = {
    **{"WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9},
    **{"AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6},
    **{"PST": -8, "PDT": -7, "IST": 5.5, "NZST": 12, "NZDT": 13, "SGT": 8, "HKT": 8, "KST": 9},
    **{"UTC": 0, "GMT": 0, "Z": 0, "H": 0, "UHR": 0, "": 0},
}
_AFTER = re.compile(r" *([A-Za-z]*) *(?:([-+]\d\d?):?(\d\d)?(?: ?[(\[].*[)\]])?)?( \d{4})?")
_NO_YEAR = datetime.datetime(4, 1, 1)


class _Languages(parser.parserinfo):
    MONTHS = [tuple(names.split()) for names in MONTH_NAMES]  # type: ignore[misc]  # noqa: RUF012
    JUMP = [*parser.parserinfo.JUMP, "de", "er", "_"]  # noqa: RUF012


_PARSER = parser.parser(_Languages(dayfirst=True))


@lru_cache(maxsize=4096)
def _readings(day: str) -> dict[str, Fields]:
    """The ways to read a date, by order; under "" if there is only one."""
    if found := _NUMERIC.fullmatch(day) or re.fullmatch(r"((?:1[89]|20)\d\d)()(\d\d)(\d\d)", day):
        first, _, second, third = found.groups()
        ways = {
            "day-first": (third, int(second), int(first)),
            "month-first": (third, int(first), int(second)),
            "year-first": (first, int(second), int(third)),
        }
        if len(first) == 4:
            return {"": ways["year-first"]}
        return {order: way for order, way in ways.items() if len(way[0]) in (2, 4)}
    if start := first_day(day):
        return {"": start}
    with suppress(ValueError, ArithmeticError):
        if month_number(day) and ":" not in day and re.search(r"\d{4}|\d\D+\d\d", day):
            date = _PARSER.parse(unaccented(day), _NO_YEAR, ignoretz=True)
            year = str(date.year) if str(date.year) in day else f"{date.year % 100:02}"
            return {"": (year, date.month, date.day)} if date.year > _NO_YEAR.year else {}
    return {}


def _after_clock(text: str) -> tuple[float, str]:
    """Seconds ahead of UTC, NaN if the text is no time zone; and the year that some logs add."""
    if not (found := _AFTER.fullmatch(text)):
        return np.nan, ""
    zone, hours, minutes, year = found.groups("")
    shift = int(hours or 0) + int(hours[:1] + minutes if minutes else 0) / 60
    return 3600 * (_HOURS_AHEAD.get(zone.upper(), np.nan) + shift), year


def _day_of(cell: str) -> str | None:
    """The date in a cell: "" if it has only a time of day, and None if it is neither."""
    found = _STAMP.fullmatch(cell) if 0 < len(cell) < _LONGEST else None
    offset, year = _after_clock(found["after"] or "") if found else (np.nan, "")
    return found["day"] + year if found and offset == offset else None


def time_kind(cell: str) -> str:
    """Whether a cell is a "date" (with or without a time of day), a "clock", or neither.

    >>> [time_kind(cell) for cell in ("1. März 2021 9:30", "9:30 pm", "May")]
    ['date', 'clock', '']
    """
    if not (day := _day_of(cell) if re.search(r"\d", cell) else None):
        return "" if day is None else "clock"
    possible = (1 <= month <= 12 and 1 <= date <= 31 for _, month, date in _readings(day).values())
    return "date" if any(possible) else ""


def respelling_of(cells: Collection[str], header: frozenset[str]) -> Respelling | None:
    """The first that makes a time of every one of these cells, under a header of these words."""
    for way in RESPELLINGS if cells else ():
        if (way.hints is None or header & way.hints) and all(
            len(cell) < _LONGEST and re.match(way.pattern, cell) and time_kind(way.of_cell(cell))
            for cell in cells
        ):
            return way
    return None


@dataclass(frozen=True)
class DateStyle:
    """How a column writes its dates."""

    order: str = ""
    """Such as "day-first", or "" where the dates can be read in only one way."""
    pivot: int = 69
    """Two-digit years from this one on are in the 1900s."""

    def midnight(self, day: str, after_clock: str = "") -> float:
        """Seconds from 1970 to the start of a day, or to 0:00 for no day; NaN if it is not one."""
        offset, year = _after_clock(after_clock)
        if not day:
            return -offset
        ways = _readings(day + year) if len(day) < _LONGEST else {}
        year, month, date = ways.get("") or ways.get(self.order) or ("0", 0, 0)
        early = int(year) >= self.pivot and (year, month, date) != ("00", 2, 29)
        with suppress(ValueError, OverflowError):
            full = int(year) + (0 if len(year) > 2 else 1900 if early else 2000)
            return datetime.datetime(full, month, date, tzinfo=datetime.UTC).timestamp() - offset
        return np.nan


def date_style(cells: Collection[str], order: str | None = None) -> DateStyle:
    """The style of a column, from its distinct cells. It asks where order or gaps hang on it."""
    days = {_day_of(cell) for cell in cells if not cell[:4].isdigit()}
    ways = {day: _readings(day) for day in days if day}
    unclear = sorted(day for day in ways if ways[day] and "" not in ways[day])

    def style(order: str) -> DateStyle:
        fields = (way.get("") or way.get(order) for way in ways.values())
        years = {int(each[0]) for each in fields if each and len(each[0]) == 2}
        return DateStyle(order, century_pivot(years))

    if order or not unclear:
        return style(order if order and unclear else "")
    styles = {name: style(name) for name in ("day-first", "month-first", "year-first")}
    read = {name: np.array([styles[name].midnight(day) for day in unclear]) for name in styles}
    faults = {name: np.isnan(seconds).sum() for name, seconds in read.items()}
    possible = [name for name in styles if faults[name] == min(faults.values())]
    if len(possible) == 1 or min(faults.values()):
        return styles[possible[0]]
    return style(_likeliest({name: read[name] for name in possible}, unclear))


def _likeliest(read: dict[str, Floats], days: list[str]) -> str:
    """The order in which the dates lie closest together, if that is by a wide margin."""
    if "." in days[0] and "day-first" in read:
        return "day-first"  # No country puts the month first between dots.
    spans = {order: np.ptp(seconds) for order, seconds in read.items()}
    steps = {order: np.diff(np.sort(seconds)) for order, seconds in read.items()}
    tightest, second, *_ = ranked = sorted(spans, key=spans.__getitem__)
    even = [order for order, step in steps.items() if len(step) and step.max() < 1.2 * step.min()]
    if len(days) == 1 or (len(even) == 1 and len(days) > 12):
        return (even or [tightest])[0]
    if "year-first" in (tightest, second) and 3 * spans[tightest] < spans[second]:
        return tightest
    # A run of days one way is a run of months the other, and is read alike.
    alike = all((np.argsort(read[order]) == np.argsort(read[tightest])).all() for order in read)
    if alike and len(even) == len(read):
        return tightest
    at = np.argmax(read[tightest] != read[second])
    shown = (datetime.datetime(1970, 1, 1) + datetime.timedelta(0, read[o][at]) for o in ranked)
    labels = [f"{day.day} {day:%B %Y}" for day in shown]
    raise Undecided(
        f"Is {quoted(days[at])} {' or '.join(labels)}? The dates may be {' or '.join(ranked)}.",
        [{"dates": order} for order in ranked],
        labels,
    )


def century_pivot(years: Collection[int]) -> int:
    """Two-digit years start after their widest hole: 50 to 99 and 0 to 20 are 1950 to 2020."""
    ordered = sorted(years)
    holes = np.diff(ordered)
    if len(holes) and holes.max() > ordered[0] + 100 - ordered[-1]:
        return ordered[holes.argmax() + 1]
    return 100 if ordered and ordered[0] < 69 else 0
