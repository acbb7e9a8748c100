"""Whole columns of dates and times, read as seconds since 1970."""

import calendar
import datetime
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import quoted
from markov_core.files.choices import DATE_ORDERS, Undecided
from markov_core.files.table.cells import Missing, Texts, Unreadable
from markov_core.files.times.dates import DAY, DURATION, After, read_after, readings, split_stamp
from markov_core.numerics import Floats, Ints

_SECONDS = r"^(?::(?P<seconds>[0-6]\d(?:[.,]\d+)?))?(?P<after>\D.*)?$"
_MINUTES = re.compile(r"[ T,_]?([01]?\d|2[0-4]):([0-5]\d)", re.ASCII)
_EPOCH = datetime.date(1970, 1, 1).toordinal()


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
        ways = readings(text)
        year, month, date = ways.get("") or ways.get(self.order) or ("0", 0, 0)
        century = 0 if len(year) > 2 else 1900 if int(year) >= self.pivot else 2000
        if century and (month, date) == (2, 29) and not calendar.isleap(century + int(year)):
            century = 2000
        try:
            return (datetime.date(century + int(year), month, date).toordinal() - _EPOCH) * DAY
        except (ValueError, OverflowError):
            return np.nan

    def read(self, cells: Texts, missing: Missing, dated: bool) -> Floats:
        """Seconds for each cell, or NaN where it is missing. `dated` cells must name a day."""
        for zone in (None, "UTC") if dated else ():
            with suppress(pa.ArrowInvalid):
                cells[:1].cast(pa.timestamp("us", zone))  # Failing on every cell is slow.
                micro: Ints = np.asarray(cells.cast(pa.timestamp("us", zone)).cast(pa.int64()))
                return micro / 1e6
        cells = pc.utf8_trim_whitespace(cells)
        seconds = self._read_any(cells, dated)
        like = f"{self.order} date" if self.order else "date" if dated else "time"
        _refuse_unless_missing(cells.filter(np.isnan(seconds)), missing, like)
        return seconds

    def _read_any(self, cells: Texts, dated: bool) -> Floats:
        """Days, minutes and seconds repeat far more than whole stamps, so each is read apart."""
        if not len(cells):
            return np.empty(0)
        if re.search(r"\d{4}:", cells[0].as_py()):  # Web servers write 2020:10:00:00.
            cells = pc.replace_substring(cells, ":", " ", max_replacements=1)
        days, minutes, rests = _cut_at_clock(cells)
        parts = pc.extract_regex(rests.dictionary, _SECONDS).flatten()
        second, after = parts[0].fill_null(""), parts[1].fill_null("?").dictionary_encode()
        second = pc.binary_join_element_wise("0", pc.replace_substring(second, ",", "."), "")
        afters = [
            read_after(text) or After("", np.nan, "") for text in after.dictionary.to_pylist()
        ]
        which = np.asarray(after.indices)[np.asarray(rests.indices)]
        time = np.array([_minutes(text) for text in minutes.dictionary.to_pylist()])
        time = time[np.asarray(minutes.indices)]
        half = np.array([" ap".index(each.half or " ") for each in afters])[which]
        time = np.where(half, time % (DAY / 2) + (half - 1) * DAY / 2, time)
        time += np.asarray(second.cast(pa.float64()))[np.asarray(rests.indices)]
        time -= np.array([each.offset for each in afters])[which]
        names = [name.rstrip(" T,_") for name in days.dictionary.to_pylist()]
        # A day and what follows the clock go together, since the latter may hold the year.
        both = pa.array(
            np.asarray(days.indices) * np.int64(len(afters)) + which
        ).dictionary_encode()
        pairs = (divmod(pair, len(afters)) for pair in both.dictionary.to_pylist())
        typed = (f"{names[day]} {afters[rest].year}".strip() for day, rest in pairs)
        starts = np.array([self.day(day) if day or dated else 0.0 for day in typed])
        seconds: Floats = starts[np.asarray(both.indices)] + time
        return np.where(np.asarray(pc.binary_length(cells)) > 0, seconds, np.nan)


def _refuse_unless_missing(unread: Texts, missing: Missing, like: str) -> None:
    if len(wrong := unread.filter(~missing.among(unread))):
        raise Unreadable(
            wrong[0].as_py(),
            f"is not a {like}. Correct it, or choose no time column to keep the file's order.",
        )


def _cut_at_clock(cells: Texts) -> list[Any]:
    """What precedes each cell's hh:mm, the hh:mm and what follows, as dictionary arrays."""
    data = pa.concat_arrays([cells])
    ends = np.frombuffer(data.buffers()[1], np.int32, len(data) + 1)
    colon = np.asarray(pc.find_substring(data, ":"))
    middle = np.where(colon < 0, ends[1:] + 2, ends[:-1] + colon)
    cuts = np.column_stack([ends[:-1], middle - 2, middle + 3]).clip(
        ends[:-1, None], ends[1:, None]
    )
    offsets = pa.py_buffer(np.append(cuts, ends[-1]).astype(np.int32))
    thirds = pa.Array.from_buffers(pa.binary(), cuts.size, [None, offsets, data.buffers()[2]])
    coded = [thirds.take(np.arange(at, cuts.size, 3)).dictionary_encode() for at in range(3)]
    return [pa.DictionaryArray.from_arrays(c.indices, _text(c.dictionary)) for c in coded]


def _text(pieces: Any) -> Texts:
    try:
        return pieces.cast(pa.string())
    except pa.ArrowInvalid:  # A cut fell inside a character, so that cell is no date.
        return pa.array([piece.decode(errors="replace") for piece in pieces.to_pylist()])


def _minutes(clock: str) -> float:
    found = _MINUTES.fullmatch(clock)
    return int(found[1]) * 3600 + int(found[2]) * 60 if found else np.nan if clock else 0.0


def read_durations(cells: Texts, missing: Missing) -> Floats:
    """Seconds since a start. Two parts alone are minutes and seconds, as 59:30 before 1:00:10."""
    cells = pc.utf8_trim_whitespace(cells)
    found = pc.extract_regex(cells, DURATION)
    _refuse_unless_missing(cells.filter(found.is_null()), missing, "time such as 125:30")
    days, hours, minutes, seconds = (
        np.asarray(pc.if_else(pc.equal(part, ""), None, part).cast(pa.float64()))
        for part in found.flatten()
    )
    scale = np.where(np.isnan(days) & np.isnan(seconds), 1, 60)
    return np.asarray(
        np.nan_to_num(days) * DAY + (60 * hours + minutes) * scale + np.nan_to_num(seconds)
    )


def date_style(cells: Collection[str], order: str | None = None) -> DateStyle:
    """The style of a column, from its distinct cells. It asks where order or gaps hang on it."""
    days = {parts[0] for cell in cells if not cell[:4].isdigit() and (parts := split_stamp(cell))}
    ways = {day: readings(day) for day in days}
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
        [{"dates": order} for order in read],
    )


def _pivot(years: set[int]) -> int:
    """Two-digit years start after their widest hole: 50 to 99 and 0 to 20 are 1950 to 2020."""
    ordered = sorted(years)
    holes = np.diff(ordered)
    if len(holes) and holes.max() > ordered[0] + 100 - ordered[-1]:
        return ordered[holes.argmax() + 1]
    return 100 if ordered and ordered[0] < 69 else 0
