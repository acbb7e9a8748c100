"""One date or time of day, and whether a column's dates have the day or the month first."""

import re
import zoneinfo
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from dateutil import parser

from markov_core.errors import Undecided, quoted
from markov_core.files.choices import DATE_ORDERS
from markov_core.files.table.words import unaccented
from markov_core.files.times.names import months
from markov_core.files.times.period_labels import Fields, first_day, month_number

DAY = 86_400.0
STAMP = (
    r"^(?P<day>.*?)(?:(?:^|[ T,_:@]+)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?(?P<after>[^\d:].*?)??(?P<year> \d{4})?)?$"
)
"""Takes a stamp apart. Its days and hours repeat, so dateutil reads each of them only once."""

_NUMERIC = re.compile(r"(\d{1,4})([-/. ])\s?(\d\d?)\2\s?(\d{1,4})\.?", re.ASCII)
_NO_DATE = datetime(4, 1, 1)


@lru_cache(maxsize=4096)
def _readings(day: str) -> dict[str, Fields]:
    """The ways to read a date, by order; under "" if there is only one."""
    if found := _NUMERIC.fullmatch(day) or re.fullmatch(r"((?:1[89]|20)\d\d)()(\d\d)(\d\d)", day):
        a, _, b, c = found.groups()
        ways = [(c, int(b), int(a)), (c, int(a), int(b)), (a, int(b), int(c))]
        ordered = {o: w for o, w in zip(DATE_ORDERS, ways, strict=True) if len(w[0]) in (2, 4)}
        return {"": ways[2]} if len(a) == 4 else ordered
    if start := first_day(day):
        return {"": start}
    with suppress(ValueError, ArithmeticError):
        if re.search(r"\d{4}|\d\D+\d\d", day) and ":" not in day and month_number(day):
            english = re.sub(r"(?i)[a-z]+|_", _in_english, unaccented(day))
            date = parser.parse(english, default=_NO_DATE, dayfirst=True, ignoretz=True)
            year = str(date.year) if str(date.year) in day else f"{date.year % 100:02}"
            return {"": (year, date.month, date.day)} if date.year > _NO_DATE.year else {}
    return {}


def _in_english(word: re.Match[str]) -> str:
    if month := months().get(word[0].lower()):
        return parser.parserinfo.MONTHS[month - 1][0]
    return " " if word[0] in ("de", "er", "_") else word[0]


@lru_cache(maxsize=4096)
def hour_start(text: str) -> float:
    """Seconds from midnight UTC to an hour such as "9:00 pm CET"; NaN if it is none."""
    if text.startswith("24"):
        return DAY + hour_start("0" + text[2:])
    # dateutil would turn the sign of JavaScript's "GMT+0100 (Paris)" round.
    text = re.sub(r"(?:GMT|UTC)(?=[-+])| ?[(\[].*| Uhr| ?h$", "", text)
    with suppress(ValueError, LookupError, ArithmeticError):
        found = parser.parse(text, default=_NO_DATE, tzinfos=_offset)
        if found.date() == _NO_DATE.date():
            return (found - _NO_DATE.replace(tzinfo=UTC)).total_seconds()
    return np.nan


def _offset(zone: str | None, given: int | None) -> int:
    return _zones()[zone] if zone and given is None else given or 0


@cache
def _zones() -> dict[str | None, int]:
    """Each abbreviation in the tz database, with the offset that most of its users have."""
    zones = map(zoneinfo.ZoneInfo, sorted(zoneinfo.available_timezones()))
    times = [datetime(2020, month, 1, tzinfo=zone) for zone in zones for month in (1, 7)]
    used = Counter((t.tzname(), int((t.utcoffset() or timedelta()).total_seconds())) for t in times)
    return dict(zone for zone, _ in reversed(used.most_common()))


def time_kind(cell: str) -> str:
    """Whether a cell is a "date" (with or without a time of day), a "clock", or neither.

    >>> [time_kind(cell) for cell in ("1. März 2021 9:30", "9:30 pm", "May")]
    ['date', 'clock', '']
    """
    found = re.match(STAMP, cell, re.ASCII) if len(cell) < 80 and re.search(r"\d", cell) else None
    if not found or (found["after"] and np.isnan(hour_start(f"1:00{found['after']}"))):
        return ""
    if not (day := found["day"] + (found["year"] or "")):
        return "clock"
    return "date" * any(1 <= m <= 12 and 1 <= d <= 31 for _, m, d in _readings(day).values())


class DateStyle(NamedTuple):
    """How a column writes its dates."""

    order: str
    """Such as "day-first", or "" where the dates can be read in only one way."""
    pivot: int
    """Two-digit years from this one on are in the 1900s."""

    def midnight(self, day: str) -> float:
        """Seconds from 1970 to the start of a day; NaN if it is not one."""
        ways = _readings(day[:80])
        year, month, date = ways.get("") or ways.get(self.order) or ("0", 0, 0)
        early = int(year) >= self.pivot and (year, month, date) != ("00", 2, 29)
        with suppress(ValueError):
            century = 0 if len(year) > 2 else 1900 if early else 2000
            return datetime(century + int(year), month, date, tzinfo=UTC).timestamp()
        return np.nan


def date_style(cells: Collection[str], order: str | None = None) -> DateStyle:
    """The style of a column, from its distinct cells. It asks where order or gaps hang on it."""
    stamps = "\n".join(cell[:80] for cell in cells if not cell[:4].isdigit())
    ways = {day: _readings(day) for day in {*re.sub(r"[ T,_:@]+\d\d?:.*", "", stamps).split("\n")}}
    unclear = sorted(day for day in ways if ways[day] and "" not in ways[day])

    def style(order: str) -> DateStyle:
        fields = filter(None, (way.get("") or way.get(order) for way in ways.values()))
        return DateStyle(order, century_pivot({int(y) for y, _, _ in fields if len(y) == 2}))

    if order or not unclear:
        return style(order if order and unclear else "")
    read = {name: np.array([*map(style(name).midnight, unclear)]) for name in DATE_ORDERS}
    faults = {name: np.isnan(seconds).sum() for name, seconds in read.items()}
    possible = [name for name in read if faults[name] == min(faults.values())]
    # No country puts the month first between dots.
    if len(possible) == 1 or faults[possible[0]] or "." in unclear[0]:
        return style(possible[0])
    spans = {name: np.ptp(read[name]) for name in possible}
    steps = {name: np.diff(np.sort(read[name])) for name in possible}
    tightest, second, *_ = ranked = sorted(possible, key=spans.__getitem__)
    even = [name for name in ranked if (steps[name] < 1.2 * steps[name].min(initial=1e12)).all()]
    if len(even) == 1 and len(unclear) > 12:  # Such as the first of each month for years.
        return style(even[0])
    # A run of days one way is a run of months the other, and is read alike.
    alike = even == ranked and len({np.argsort(read[name]).tobytes() for name in ranked}) == 1
    if alike or ("year-first" in (tightest, second) and 3 * spans[tightest] < spans[second]):
        return style(tightest)
    at = np.argmax(read[tightest] != read[second])
    shown = (datetime(1970, 1, 1) + timedelta(seconds=read[name][at]) for name in ranked)
    labels = [f"{day.day} {day:%B %Y}" for day in shown]
    raise Undecided(
        f"Is {quoted(unclear[at])} {' or '.join(labels)}? The dates may be {' or '.join(ranked)}.",
        [{"dates": name} for name in ranked],
        labels,
    )


def century_pivot(years: Collection[int]) -> int:
    """Two-digit years start after their widest hole: 50 to 99 and 0 to 20 are 1950 to 2020."""
    holes = np.diff(ordered := sorted(years))
    if len(holes) and holes.max() > ordered[0] + 100 - ordered[-1]:
        return ordered[holes.argmax() + 1]
    return 100 if ordered and ordered[0] < 69 else 0
