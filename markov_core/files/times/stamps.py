"""Whole columns of dates, times of day and lengths of time, as seconds."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.files.table.cells import Missing, Texts, Unreadable, read_numbers
from markov_core.files.times.dates import STAMP, DateStyle, hour_start
from markov_core.numerics import Floats

_COMMON = re.compile(r"\d\d?([-/.])\d\d?\1\d{4}( \d\d?:\d\d(:\d\d)?)?")
_FORMATS = {"day-first": "%d/%m/%Y", "month-first": "%m/%d/%Y"}


def read_stamps(cells: Texts, style: DateStyle, dated: bool) -> Floats:
    """Seconds since 1970, or since midnight unless `dated`; NaN where a cell is no such time."""
    for zone in (None, "UTC") if dated else ():
        with suppress(pa.ArrowInvalid):
            cells[:1].cast(pa.timestamp("us", zone))  # Failing on every cell is slow.
            return seconds_of(cells.cast(pa.timestamp("us", zone)))
    if not (len(cells) and style.order in _FORMATS and (first := _COMMON.match(cells[0].as_py()))):
        return _read_in_parts(cells, style, dated)
    form = _FORMATS[style.order].replace("/", first[1]) + " %H:%M" * bool(first[2])
    stamps = pc.strptime(cells, form + ":%S" * bool(first[3]), "s", error_is_null=True)
    seconds = seconds_of(stamps)
    # Arrow is quick, but takes 31 February for 3 March and the year 24 literally.
    doubtful = ~(np.asarray(pc.day(stamps)) > 3) | (seconds < -3e10)
    seconds[doubtful] = _read_in_parts(cells.filter(doubtful), style, dated)
    return seconds


def seconds_of(stamps: pa.TimestampArray) -> Floats:
    micro = stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64())
    return np.asarray(np.asarray(micro) / 1e6)


def _read_in_parts(cells: Texts, style: DateStyle, dated: bool) -> Floats:
    parts = pc.extract_regex(pc.utf8_trim_whitespace(cells), STAMP).flatten()
    day, hour, minute, second, after, year = (part.fill_null("") for part in parts)
    days, hours = (pc.binary_join_element_wise(*p) for p in ((day, year, ""), (hour, after, ":00")))
    seconds = each_distinct(days, lambda day: style.midnight(day) if day or dated else 0)
    seconds += each_distinct(hours, lambda hour: 0 if dated and hour == ":00" else hour_start(hour))
    for digits, unit in ((minute, 60), (pc.replace_substring(second, ",", "."), 1)):
        seconds += unit * read_numbers(pc.utf8_lpad(digits, 1, "0"), ".", Missing(()))
    return seconds


def read_durations(cells: Texts) -> Floats:
    """Seconds since a start. Two parts alone are minutes and seconds, as 59:30 before 1:00:10."""
    cells = pc.replace_substring_regex(cells, r"^\s*(\d+:[\d.]+)\s*$", r"0:\1")
    return np.asarray(pd.to_timedelta(cells.to_pylist(), errors="coerce").total_seconds())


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
