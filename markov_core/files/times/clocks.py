"""Reading one or several time columns as a number that grows with time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, listing
from markov_core.files.choices import Choices
from markov_core.files.table.blocks import Block, ColumnBlock
from markov_core.files.table.cells import Unreadable, decimal_mark, read_numbers
from markov_core.files.table.columns import NUMERIC, Column, is_year
from markov_core.files.times.dates import DAY, DateStyle, century_pivot, date_style, time_kind
from markov_core.files.times.names import PERIOD, UNIT_NAMES
from markov_core.files.times.period_labels import month_number as month_number
from markov_core.files.times.period_labels import period_number
from markov_core.files.times.stamps import (
    checked,
    each_distinct,
    read_durations,
    read_stamps,
    seconds_of,
)
from markov_core.numerics import Floats

AFTER_YEAR = {"month": 12, "day": 31, "hour": 24}
"""What unnamed columns after a year are, and the largest value of each."""

_SECONDS = {"day": DAY, "hour": 3600.0, "minute": 60.0, "second": 1.0, "date": 1.0, "clock": 1.0}
_EXCEL_DAYS = (15_000, 70_000)
_EXCEL_EPOCH = 25_569


@dataclass(frozen=True)
class Clock:
    read: Callable[[Block], Floats]
    dated: bool
    """It counts seconds since 1970; otherwise its unit is unknown."""
    periodic: bool = False
    """It counts periods such as years or waves, rather than moments."""
    style: DateStyle | None = None


def unit_of(column: Column) -> str:
    """What a column counts: "date", "clock", one of the units from "year" to "second", or ""."""
    if column.kind in ("date", "clock"):
        return column.kind
    units = {unit for unit, names in UNIT_NAMES.items() if column.words & names}
    if column.calendar and month_number(column.cells[0]):
        return "month"
    if column.kind == "text" and all(re.fullmatch("[Qq][1-4]", cell) for cell in column.some):
        return "quarter"
    if column.kind not in NUMERIC and not column.numbered:
        return ""
    if len(units) > 1 and "of" in column.words:
        units -= {"year", "month"}
    return units.pop() if len(units) == 1 else "year" if column.years else ""


def clock_of(columns: Sequence[Column], choices: Choices, separator: str) -> Clock:
    clocks = [_single(column, choices, separator) for column in columns]
    if len(clocks) == 1:
        return clocks[0]
    units = [unit_of(column) for column in columns]
    unnamed = not any(units[1:]) and (not columns[1].headed or columns[1].distinct > 4)
    if units[0] == "year" and unnamed and len(units) <= len(AFTER_YEAR) + 1:
        units[1:] = list(AFTER_YEAR)[: len(units) - 1]
    if "" in units or len(set(units)) < len(units):
        raise MarkovError(
            f"{listing([column.name for column in columns])} do not make one time. Choose one "
            "column, a date and a time of day, or parts such as year, month and day."
        )
    parts = dict(zip(units, clocks, strict=True))
    style = parts["date"].style if "date" in parts else None
    return Clock(partial(_combined, parts), dated=bool({"date", "year"} & set(units)), style=style)


def _single(column: Column, choices: Choices, separator: str) -> Clock:
    def reader(read: Callable[[pa.Array], Floats], noun: str) -> Callable[[Block], Floats]:
        def of_block(block: Block) -> Floats:
            typed = block.columns[column.at :][:1] if isinstance(block, ColumnBlock) else ()
            if typed and pa.types.is_timestamp(typed[0].type):
                return seconds_of(typed[0])
            cells = block.column(column.at)
            return checked(read(cells), cells, column.missing, noun)

        return of_block

    if column.durations:
        return Clock(reader(read_durations, "time such as 125:30"), dated=False)
    if column.kind in NUMERIC and not (
        column.kind == "integer" and all(map(time_kind, column.some))
    ):
        return _numeric(column, choices.decimal or decimal_mark(column.some, separator, whole=True))
    if column.numbered or (column.kind == "text" and column.calendar):
        seasons = [re.fullmatch(r"(\d\d)[-/–]\d\d", cell) for cell in column.counts]
        pivot = _crossed_century({int(season[1]) for season in seasons if season})

        def periods(cells: pa.Array) -> Floats:
            return _whole_years(each_distinct(cells, read=period_number), pivot)

        return Clock(reader(periods, "period"), False, True)
    way, dated = column.respelling, column.kind != "clock"
    style = date_style([*map(way.of_cell, column.counts)] if way else column.counts, choices.dates)

    def stamps(cells: pa.Array) -> Floats:
        if way:
            cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), *way[:2])
        return read_stamps(cells, style, dated)

    noun = f"{style.order} date".strip() if dated else "time"
    return Clock(reader(stamps, noun), dated, style=style)


def _crossed_century(years: set[int]) -> int:
    """The first of two-digit years that cross a century, as 98, 99, 00 do; otherwise 0."""
    return century_pivot(years) % 100 if years and min(years) < 30 and max(years) > 70 else 0


def _whole_years(numbers: Floats, pivot: int) -> Floats:
    return numbers + np.where(numbers < pivot, 2000, 1900) if pivot else numbers


def _numeric(column: Column, mark: str) -> Clock:
    unit = unit_of(column)
    scale, origin = _numeric_dates(column, mark)
    short = unit == "year" and all(re.fullmatch(r"\d\d?", cell) for cell in column.counts)
    pivot = _crossed_century({int(cell) for cell in column.counts} if short else set())

    def read(block: Block) -> Floats:
        numbers = read_numbers(block.column(column.at), mark, column.missing)
        return (_whole_years(numbers, pivot) - origin) * (scale or 1)

    periodic = column.years or bool(column.words & PERIOD and unit not in _SECONDS)
    return Clock(read, bool(scale), periodic)


def _numeric_dates(column: Column, mark: str) -> tuple[float, float]:
    """Seconds a unit and the value of 1970, for Unix and spreadsheet times; else zeros."""
    try:
        first = read_numbers(pa.array(column.some[:1], pa.string()), mark, column.missing)[0]
    except Unreadable:
        return 0, 0
    if column.words & {"date", "datetime"} and _EXCEL_DAYS[0] < first < _EXCEL_DAYS[1]:
        return DAY, _EXCEL_EPOCH
    return next(((s, 0) for s in (1, 1e-3, 1e-6, 1e-9) if 3e8 < first * s < 4e9), (0, 0))


def _combined(clocks: dict[str, Clock], block: Block) -> Floats:
    parts = {unit: clock.read(block) for unit, clock in clocks.items()}
    seconds = np.zeros(len(block.lines))
    if "year" in parts and "date" not in parts:
        year = parts["year"] + np.where(parts["year"] < 100, 1900 + 100 * (parts["year"] < 40), 0)
        month = parts["month"] - 1 if "month" in parts else 3 * (parts.get("quarter", 1.0) - 1)
        if (wrong := (month < 0) | (month > 11) | (np.abs(year) > 9999)).any():
            raise MarkovError(
                f"Line {block.lines[wrong.argmax()]:,} has an impossible year, month or quarter. "
                "Correct or remove it."
            )
        months = 12 * (year - 1970) + month
        days = np.nan_to_num(months).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        if "week" in parts and "month" not in parts:
            days += 3 - (days + 6) % 7 + 7 * (parts["week"] - 1)  # From the Monday of week 1.
        seconds = np.where(np.isnan(months), np.nan, (days - ("day" in parts)) * DAY)
    elif "week" in parts and "date" not in parts:
        seconds = 7 * DAY * parts["week"]
    if "date" in parts:
        parts.pop("day", None)
    return seconds + sum(part * _SECONDS[unit] for unit, part in parts.items() if unit in _SECONDS)


def _with_centuries(headers: Sequence[str]) -> Sequence[str]:
    """Months such as "Jul.93" with their whole years, if some of the numbers can be no day."""
    found = [re.fullmatch(r"(\D+?)[-./' ]*(\d\d)", header, re.ASCII) for header in headers]
    months = [(each[1], int(each[2])) for each in found if each and month_number(each[1])]
    if len(months) < len(headers) or max(year for _, year in months) <= 31:
        return headers
    pivot = century_pivot({year for _, year in months})
    return [f"{month} {year + (1900 if year >= pivot else 2000)}" for month, year in months]


def header_times(headers: Sequence[str], choices: Choices) -> tuple[Floats, bool] | None:
    """The times that a panel's headers stand for, and whether they are dates."""
    headers = _with_centuries(headers)
    common = len(re.split(r"\d", headers[0])[0]) if len({h[:3] for h in headers}) == 1 else 0
    for names in (headers, [header[common:].replace("_", "-") for header in headers]):
        if all(map(time_kind, names)):
            dated = time_kind(names[0]) == "date"
            times = read_stamps(pa.array(names), date_style(names, choices.dates), dated)
            return None if np.isnan(times).any() else (times, dated)
    numbers = np.array([period_number(header) for header in headers], float)
    if np.isnan(numbers).any() or len(set(numbers)) < len(numbers):
        return None
    steps = np.diff(numbers)
    # Months from September to June, or years from 98 to 03, come round again in the right order.
    if not all(map(is_year, headers)) and (steps < 0).sum() == 1 and numbers[-1] < numbers[0]:
        return (numbers, False) if len(numbers) == 2 else None
    return numbers, False
