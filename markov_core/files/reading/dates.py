"""Dates and times of day as people write them, read as seconds since 1970."""

import calendar
import datetime
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import quoted
from markov_core.files.choices import DATE_ORDERS, Undecided
from markov_core.files.reading.cells import Missing, Texts, Unreadable
from markov_core.files.reading.vocabulary import MONTHS, WEEKDAYS, words
from markov_core.numerics import Floats

DAY = 86_400.0

# The date, the time of day, its fraction of a second, and what follows. Python and Arrow share it.
_STAMP = (
    r"^(?P<day>.*?)(?:(?:^|[ T,_:]+|,? at )(?P<clock>\d\d?:\d\d(?::\d\d)?)(?P<fraction>[.,]\d+)?"
    r"(?P<after>[^:]*(?::\d\d)?))?$"
)
_SPLIT = re.compile(_STAMP)
_AFTER = re.compile(
    r"\s*(?:([ap])\.?m\.?)?\s*([a-z]{1,4})?\s*(?:([-+])(\d\d?):?(\d\d)?)?(?: (\d{4}))?", re.I
)
_ZONES = {
    **dict.fromkeys(("", "z", "utc", "gmt", "wet", "h", "uhr"), 0),
    **{"bst": 1, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9, "aest": 10},
    **{"aedt": 11, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6},
    **{"pst": -8, "pdt": -7, "ist": 5.5},
}
_NUMERIC = re.compile(r"(\d{1,4})([-/. ])\s?(\d\d?)\2\s?(\d{1,4})\.?", re.ASCII)
_COMPACT = re.compile(r"((?:1[89]|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?", re.ASCII)
_PART_OF_YEAR = re.compile(
    r"(?:FY ?)?([12]\d{3})(?:[-/ :]?([QMWH])|[-/])(\d\d?)"
    r"|(?:([QWH])|(?=\d\d?[-/.]))(\d\d?)[-/. ]+([12]\d{3})",
    re.ASCII | re.IGNORECASE,
)
_TOKEN = re.compile(r"([0-9]+)(?:st|nd|rd|th|er)?|([^\W\d_]+)")
_MONTHS_IN = {"Q": 3, "H": 6, "M": 1, "": 1}
_EPOCH = datetime.date(1970, 1, 1).toordinal()

Fields = tuple[str, int, int]
"""The year as typed, the month and the day."""


def _readings(day: str) -> dict[str, Fields]:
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
    if found := _PART_OF_YEAR.fullmatch(day):
        year, unit, part = found.group(1, 2, 3) if found[1] else found.group(6, 4, 5)
        if (unit or "").upper() != "W":
            return {"": (year, (int(part) - 1) * _MONTHS_IN[(unit or "").upper()] + 1, 1)}
        with suppress(ValueError):
            monday = datetime.date.fromisocalendar(int(year), int(part), 1)
            return {"": (str(monday.year), monday.month, monday.day)}
    return _with_month_name(day)


def _with_month_name(day: str) -> dict[str, Fields]:
    tokens = _TOKEN.findall(day)
    numbers = [digits for digits, _ in tokens if digits]
    names = {word for _, name in tokens for word in words(name)} - WEEKDAYS - {"de", "of"}
    month = MONTHS.get(names.pop()) if len(names) == 1 else None
    if month and len(numbers) == 2:
        date, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return {"": (year, month, int(date))} if len(year) in (2, 4) else {}
    # Excel prints a month as Jan-20, whereas Jan 20 and 20-Jan are days of an unknown year.
    if month and len(numbers) == 1 and (len(numbers[0]) == 4 or re.search(r"\D[-/']\d\d$", day)):
        return {"": (numbers[0], month, 1)}
    return {}


class _After(NamedTuple):
    half: str
    offset: float
    year: str


def _after(text: str) -> _After | None:
    """What follows a time of day: am or pm, a time zone, and in some logs the year."""
    found = _AFTER.fullmatch(text)
    if not found or (zone := (found[2] or "").lower()) not in _ZONES:
        return None
    offset = int(found[4] or 0) + int(found[5] or 0) / 60
    hours = _ZONES[zone] + (-offset if found[3] == "-" else offset)
    return _After((found[1] or "").lower(), hours * 3600, found[6] or "")


def _split(cell: str) -> tuple[str, str] | None:
    found = _SPLIT.match(cell) if len(cell) < 60 else None
    after = _after(found["after"] or "") if found else None
    if not found or not after:
        return None
    return f"{found['day']} {after.year}".strip(), found["clock"] or ""


def time_kind(cell: str) -> str:
    """Whether a cell is a "date" (with or without a time of day), a "clock", or neither."""
    day, clock = _split(cell) or ("", "")
    if not day:
        return "clock" if clock else ""
    possible = (1 <= month <= 12 and 1 <= date <= 31 for _, month, date in _readings(day).values())
    return "date" if any(possible) else ""


@dataclass(frozen=True)
class DateStyle:
    """How a column writes its dates."""

    order: str = ""
    """One of `DATE_ORDERS`, or "" where the dates can be read in only one way."""
    pivot: int = 69
    """Two-digit years from this one on are in the 1900s."""
    guessed: bool = False

    def day(self, text: str) -> float:
        """Seconds at the start of a day; NaN if the text is not one."""
        ways = _readings(text)
        year, month, date = ways.get("") or ways.get(self.order) or ("0", 0, 0)
        century = 0 if len(year) > 2 else 1900 if int(year) >= self.pivot else 2000
        if century and (month, date) == (2, 29) and not calendar.isleap(century + int(year)):
            century = 2000
        try:
            return (datetime.date(century + int(year), month, date).toordinal() - _EPOCH) * DAY
        except (ValueError, OverflowError):
            return np.nan

    def read(self, cells: Texts, missing: Missing, dated: bool = True) -> Floats:
        """Seconds for each cell, or NaN where it is missing. `dated` cells must name a day."""
        for zone in (None, "UTC") if dated else ():
            with suppress(pa.ArrowInvalid):
                cells[:1].cast(pa.timestamp("us", zone))  # Failing on every cell is slow.
                return np.asarray(cells.cast(pa.timestamp("us", zone)).cast(pa.int64())) / 1e6
        coded = pc.utf8_trim_whitespace(cells).dictionary_encode()
        absent = missing.among(coded.dictionary)
        seconds = np.where(absent, np.nan, self._read_any(coded.dictionary, dated))
        if (wrong := np.isnan(seconds) & ~absent).any():
            like = f"{self.order} date" if self.order else "date" if dated else "time"
            raise Unreadable(
                coded.dictionary[wrong.argmax()].as_py(),
                f"is not a {like}. Correct it, or choose no time column to keep the file's order.",
            )
        return seconds[np.asarray(coded.indices)]

    def _read_any(self, cells: Texts, dated: bool) -> Floats:
        """Days and times of day repeat far more than whole stamps, so each is read apart."""
        day, clock, fraction, after = (
            part.fill_null("?") for part in pc.extract_regex(cells, _STAMP).flatten()
        )
        days = pc.binary_join_element_wise(day, after, "\n").dictionary_encode()
        starts, halves = [], []
        for text in days.dictionary.to_pylist():
            name, _, rest = text.partition("\n")
            half, offset, year = _after(rest) or _After("", np.nan, "")
            start = self.day(f"{name} {year}".strip()) if name or dated else 0.0
            starts.append(start - offset)
            halves.append(" ap".index(half or " "))
        clocks = clock.dictionary_encode()
        times = np.array([_seconds(text) for text in clocks.dictionary.to_pylist()])
        time, which = times[np.asarray(clocks.indices)], np.asarray(days.indices)
        meridiem = np.array(halves)[which]
        time = np.where(meridiem, time % (DAY / 2) + (meridiem - 1) * DAY / 2, time)
        decimals = pc.binary_join_element_wise("0.", pc.utf8_ltrim(fraction, ".,?"), "")
        seconds: Floats = np.array(starts)[which] + time + np.asarray(decimals.cast(pa.float64()))
        return seconds


def _seconds(clock: str) -> float:
    hours, minutes, seconds = (*clock.strip("?").split(":"), "0", "0")[:3]
    return int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)


def date_style(cells: Collection[str], order: str | None = None) -> DateStyle:
    """The style of a column, from its distinct cells. It asks where order or gaps hang on it."""
    days = {parts[0] for cell in cells if not cell[:4].isdigit() and (parts := _split(cell))}
    ways = {day: _readings(day) for day in days}
    unclear = sorted(day for day in days if ways[day] and "" not in ways[day])

    def style(order: str, guessed: bool = False) -> DateStyle:
        fields = (way.get("") or way.get(order) for way in ways.values())
        return DateStyle(
            order, _pivot({int(f[0]) for f in fields if f and len(f[0]) == 2}), guessed
        )

    if order or not unclear:
        return style(order if order and unclear else "")
    styles = {name: style(name) for name in DATE_ORDERS}
    read = {name: np.array([styles[name].day(day) for day in unclear]) for name in styles}
    faults = {name: np.isnan(seconds).sum() for name, seconds in read.items()}
    possible = [name for name in styles if faults[name] == min(faults.values())]
    if len(possible) == 1 or min(faults.values()):
        return styles[possible[0]]
    return style(_likeliest({name: read[name] for name in possible}, unclear), guessed=True)


def _likeliest(read: dict[str, Floats], days: list[str]) -> str:
    """The order in which the dates lie closest together, if that is by a wide margin."""
    if "." in days[0] and "day-first" in read:
        return "day-first"  # No country puts the month first between dots.
    spans = {order: np.ptp(seconds) for order, seconds in read.items()}
    steps = {order: np.diff(np.sort(seconds)) for order, seconds in read.items()}
    tightest, second = sorted(spans, key=spans.__getitem__)[:2]
    even = [order for order, step in steps.items() if len(step) and step.max() < 1.2 * step.min()]
    if len(days) == 1 or (len(even) == 1 and len(days) > 12):
        return (even or [tightest])[0]
    if "year-first" in (tightest, second) and 3 * spans[tightest] < spans[second]:
        return tightest
    # A run of days one way is a run of months the other, and is read alike.
    alike = all((np.argsort(read[order]) == np.argsort(read[tightest])).all() for order in read)
    if alike and len(even) == len(read):
        return tightest
    raise Undecided(
        f"Dates such as {quoted(days[-1])} may be {' or '.join(read)}. Choose the date order.",
        "dates",
        list(read),
    )


def _pivot(years: set[int]) -> int:
    """Two-digit years start after their widest hole: 50 to 99 and 0 to 20 are 1950 to 2020."""
    ordered = sorted(years)
    holes = np.diff(ordered)
    if len(holes) and holes.max() > ordered[0] + 100 - ordered[-1]:
        return ordered[holes.argmax() + 1]
    return 100 if ordered and ordered[0] < 69 else 0
