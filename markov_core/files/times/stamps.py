"""Whole columns of dates, times and lengths of time, as seconds."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.files.table.cells import Missing, Texts, Unreadable, flags
from markov_core.files.times.dates import DAY, STAMP, DateStyle
from markov_core.numerics import Floats

DURATION = r"^(?:(?P<d>\d+) days?,? )?(?P<h>\d+):(?P<m>\d\d(?:\.\d+)?)(?::(?P<s>\d\d(?:\.\d+)?))?$"
"""Time since a start, such as 125:30 or pandas's "2 days 01:00:00"."""

_COMMON = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}( \d\d?:\d\d(:\d\d)?)?")
_FORMATS = {"day-first": "%d/%m/%Y", "month-first": "%m/%d/%Y"}


def read_stamps(cells: Texts, style: DateStyle, dated: bool) -> Floats:
    """Seconds since 1970, or since midnight unless `dated`; NaN where a cell is no such time."""
    for zone in (None, "UTC") if dated else ():
        with suppress(pa.ArrowInvalid):
            cells[:1].cast(pa.timestamp("us", zone))  # Failing on every cell is slow.
            return seconds_of(cells.cast(pa.timestamp("us", zone)))
    if not (len(cells) and style.order in _FORMATS and (first := _COMMON.match(cells[0].as_py()))):
        return _read_any(cells, style, dated)
    form = _FORMATS[style.order].replace("/", first[1]) + " %H:%M" * bool(first[2])
    stamps = pc.strptime(cells, form + ":%S" * bool(first[3]), "s", error_is_null=True)
    seconds = seconds_of(stamps)
    # Arrow is quick, but takes 31 February for 3 March and the year 24 literally.
    doubtful = ~(np.asarray(pc.day(stamps)) > 3) | (seconds < -3e10)
    seconds[doubtful] = _read_any(cells.filter(doubtful), style, dated)
    return seconds


def seconds_of(stamps: pa.TimestampArray) -> Floats:
    micro = stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64())
    return np.asarray(np.asarray(micro) / 1e6)


def _read_any(cells: Texts, style: DateStyle, dated: bool) -> Floats:
    def midnight(key: str) -> float:
        day, _, after = key.partition("\n")
        return style.midnight(day, after) if day or not dated else np.nan

    coded = cells.dictionary_encode()
    distinct = pc.utf8_trim_whitespace(coded.dictionary)
    day, hour, minute, second, half, after = pc.extract_regex(distinct, STAMP).flatten()
    hours = np.nan_to_num(_numbers(hour))
    halves = pc.utf8_lower(half).fill_null("")
    hours = np.where(flags(pc.equal(halves, "")), hours, hours % 12)
    hours += 12 * flags(pc.equal(halves, "p"))
    seconds = each_distinct(pc.binary_join_element_wise(day, after, "\n").fill_null("?"), midnight)
    seconds += 3600 * hours + 60 * np.nan_to_num(_numbers(minute)) + np.nan_to_num(_numbers(second))
    seconds[flags(pc.equal(distinct, ""))] = np.nan
    return np.asarray(seconds[np.asarray(coded.indices)])


def read_durations(cells: Texts) -> Floats:
    """Seconds since a start. Two parts alone are minutes and seconds, as 59:30 before 1:00:10."""
    found = pc.extract_regex(pc.utf8_trim_whitespace(cells), DURATION)
    days, hours, minutes, seconds = map(_numbers, found.flatten())
    scale = np.where(np.isnan(days) & np.isnan(seconds), 1, 60)
    return np.asarray(
        np.nan_to_num(days) * DAY + (60 * hours + minutes) * scale + np.nan_to_num(seconds)
    )


def _numbers(digits: Texts) -> Floats:
    digits = pc.if_else(pc.equal(digits, ""), None, pc.replace_substring(digits, ",", "."))
    return np.asarray(digits.cast(pa.float64()))


def each_distinct(cells: Texts, read: Callable[[str], float]) -> Floats:
    coded = cells.dictionary_encode()
    values = np.array([read(cell) for cell in coded.dictionary.to_pylist()], float)
    return np.asarray(values[np.asarray(coded.indices)])


def checked(times: Floats, cells: Texts, missing: Missing, noun: str) -> Floats:
    """The times, unless one is NaN for a cell that is not missing."""
    if (unread := np.isnan(times)).any():
        cells = pc.utf8_trim_whitespace(cells.filter(unread))
        if len(wrong := cells.filter(~missing.among(cells))):
            remedy = "Correct it, or choose no time column to keep the file's order."
            raise Unreadable(wrong[0].as_py(), f"is not a {noun}. {remedy}")
    return times
