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
from markov_core.files.table.cells import Texts, decimal_mark, is_number, read_numbers
from markov_core.files.table.columns import NUMERIC, Column, is_year
from markov_core.files.times import stamps
from markov_core.files.times.dates import DAY, DateStyle, century_pivot, date_style, time_kind
from markov_core.files.times.names import PERIOD, UNIT_NAMES
from markov_core.files.times.period_labels import month_number as month_number
from markov_core.files.times.period_labels import period_number
from markov_core.numerics import Floats
from markov_core.probabilities import read_typed

_SECONDS = {"week": 7 * DAY, "day": DAY, "hour": 3600, "minute": 60, "second": 1, "clock": 1}
_EXCEL_1970 = 25_569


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
    if column.calendar and month_number(column.cells[0]):
        return "month"
    if column.kind == "text" and all(re.fullmatch("[Qq][1-4]", cell) for cell in column.some):
        return "quarter"
    if column.kind not in NUMERIC and not column.numbered:
        return ""
    units = {unit for unit, names in UNIT_NAMES.items() if column.words & names}
    if len(units) > 1 and "of" in column.words:
        units -= {"year", "month"}
    return units.pop() if len(units) == 1 else "year" if column.years else ""


def clock_of(columns: Sequence[Column], choices: Choices, separator: str) -> Clock:
    """The clock of one column, of a date and a time of day, or of parts such as year and month."""
    clocks = [_single(column, choices, separator) for column in columns]
    if len(clocks) == 1:
        return clocks[0]
    units = [unit_of(column) for column in columns]
    unnamed = not any(units[1:]) and (not columns[1].headed or columns[1].distinct > 4)
    if units[0] == "year" and unnamed and len(units) <= 4:
        units = ["year", "month", "day", "hour"][: len(units)]
    if "" in units or len(set(units)) < len(units):
        raise MarkovError(
            f"{listing([column.name for column in columns])} do not make one time. Choose one "
            "column, a date and a time of day, or parts such as year, month and day."
        )
    parts = dict(zip(units, clocks, strict=True))
    style = parts["date"].style if "date" in parts else None
    return Clock(partial(_combined, parts), dated=bool({"date", "year"} & set(units)), style=style)


def _single(column: Column, choices: Choices, separator: str) -> Clock:
    def reader(read: Callable[[Texts], Floats], noun: str) -> Callable[[Block], Floats]:
        def of_block(block: Block) -> Floats:
            typed = block.columns[column.at :][:1] if isinstance(block, ColumnBlock) else ()
            if typed and pa.types.is_timestamp(typed[0].type):
                return stamps.seconds_of(typed[0])
            cells = block.column(column.at)
            return stamps.checked(read(cells), cells, column.missing, noun)

        return of_block

    if column.durations:
        return Clock(reader(stamps.read_durations, "time such as 125:30"), dated=False)
    packed = column.kind == "integer" and all(map(time_kind, column.some))
    if column.kind in NUMERIC and not packed:
        mark = choices.decimal or decimal_mark(column.some, separator, whole=True)
        scale, origin = _scale_of_dates(column, mark)
        years = _across_centuries(column, r"(\d\d?)") if unit_of(column) == "year" else np.asarray
        named = bool(column.words & PERIOD) and unit_of(column) not in _SECONDS.keys() - {"week"}

        def numbers(cells: Texts) -> Floats:
            return (years(read_numbers(cells, mark, column.missing)) - origin) * (scale or 1)

        return Clock(reader(numbers, "number"), bool(scale), column.years or named)
    if column.numbered or (column.kind == "text" and column.calendar):
        seasons = _across_centuries(column, r"(?i)(?:FY ?)?(\d\d)(?:[-/–]\d\d)?")
        read = reader(lambda cells: seasons(stamps.each_distinct(cells, period_number)), "period")
        return Clock(read, dated=False, periodic=True)
    style, dated = date_style(column.respelled, choices.dates), column.kind != "clock"

    def moments(cells: Texts) -> Floats:
        if column.respelling:
            cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), *column.respelling)
        return stamps.read_stamps(cells, style, dated)

    noun = f"{style.order} date".strip() if dated else "time"
    return Clock(reader(moments, noun), dated, style=style)


def _across_centuries(column: Column, short_year: str) -> Callable[[Floats], Floats]:
    """Gives two-digit years their centuries if they cross one, as 98, 99 and 00 do."""
    years = {int(found[1]) for c in column.counts if (found := re.fullmatch(short_year, c))}
    pivot = century_pivot(years) % 100 if years and min(years) < 30 and max(years) > 70 else 0
    return lambda at: at + np.where(at < pivot, 2000, 1900 * (at < 100)) if pivot else at


def _scale_of_dates(column: Column, mark: str) -> tuple[float, float]:
    """Seconds a unit and the value of 1970, for Unix and spreadsheet times; else zeros."""
    first = read_typed(next(filter(is_number, column.some)), mark).value
    if column.words & {"date", "datetime"} and 15_000 < first < 70_000:
        return DAY, _EXCEL_1970
    return next(((s, 0) for s in (1, 1e-3, 1e-6, 1e-9) if 3e8 < first * s < 4e9), (0, 0))


def _combined(clocks: dict[str, Clock], block: Block) -> Floats:
    parts = {unit: clock.read(block) for unit, clock in clocks.items()}
    start = parts.get("date", np.zeros(len(block.lines)))
    if "date" in parts or {"year", "month"} <= parts.keys():
        parts.pop("week", None)
    if "date" in parts:
        parts.pop("day", None)
    elif "year" in parts:
        year = parts["year"] + np.where(parts["year"] < 100, 1900 + 100 * (parts["year"] < 40), 0)
        month = parts["month"] - 1 if "month" in parts else 3 * (parts.get("quarter", 1.0) - 1)
        if (wrong := (month < 0) | (month > 11) | (np.abs(year) > 9999)).any():
            line = block.lines[wrong.argmax()]
            raise MarkovError(f"Line {line:,} has an impossible year or month. Correct it.")
        months = 12 * (year - 1970) + month
        days = np.nan_to_num(months).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        if "week" in parts:
            days -= 4 + (days + 6) % 7  # To the Monday before week 1.
        start = np.where(np.isnan(months), np.nan, (days - ("day" in parts)) * DAY)
    return start + sum(part * _SECONDS[unit] for unit, part in parts.items() if unit in _SECONDS)


def header_times(headers: Sequence[str], choices: Choices) -> tuple[Floats, bool] | None:
    """The times that a panel's headers stand for, and whether they are dates."""
    common = len(re.split(r"\d", headers[0])[0]) if len({h[:3] for h in headers}) == 1 else 0
    spellings = [headers, [header[common:].replace("_", "-") for header in headers]]
    if any(month_number(header) and time_kind(header) for header in headers):  # Dec.99, Jan.00.
        spellings.append([re.sub(r"^(\D+?)[. ]*(\d\d)$", r"\1-\2", header) for header in headers])
    for names in spellings:
        if all(map(time_kind, names)):
            dated = time_kind(names[0]) == "date"
            times = stamps.read_stamps(pa.array(names), date_style(names, choices.dates), dated)
            return None if np.isnan(times).any() else (times, dated)
    numbers = np.array([period_number(header) for header in headers], float)
    # Months from September to June, or years from 98 to 03, come round again in the right order.
    wraps = len(numbers) > 2 and (np.diff(numbers) < 0).sum() == 1 and numbers[-1] < numbers[0]
    unclear = np.isnan(numbers).any() or len(set(numbers)) < len(numbers)
    return None if unclear or (wraps and not all(map(is_year, headers))) else (numbers, False)
