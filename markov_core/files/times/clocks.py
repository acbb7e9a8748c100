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
from markov_core.files.reading import vocabulary
from markov_core.files.table.blocks import Block, ColumnBlock, as_text
from markov_core.files.table.cells import Missing, Texts, Unreadable, decimal_mark, read_numbers
from markov_core.files.table.columns import NUMBERED, NUMERIC, Column, is_year
from markov_core.files.times.dates import DAY, time_kind
from markov_core.files.times.stamps import DateStyle, date_style, read_durations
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
    units = {vocabulary.UNITS[word] for word in column.words & vocabulary.UNITS.keys()}
    if column.calendar and month_number(column.cells[0]):
        return "month"
    if column.kind == "text" and all(re.fullmatch("[Qq][1-4]", cell) for cell in column.some):
        return "quarter"
    if column.kind not in NUMERIC and not column.numbered:
        return ""
    if len(units) > 1 and "of" in column.words:
        units -= {"year", "month"}
    return units.pop() if len(units) == 1 else "year" if column.years else ""


def month_number(name: str) -> int:
    return max((vocabulary.MONTHS.get(word, 0) for word in vocabulary.words(name)), default=0)


def clock_of(columns: Sequence[Column], choices: Choices, separator: str) -> Clock:
    clocks = [_single(column, choices, separator) for column in columns]
    if len(clocks) == 1:
        return clocks[0]
    units = [unit_of(column) for column in columns]
    if units[0] == "year" and not any(units[1:]) and len(units) <= len(AFTER_YEAR) + 1:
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
    missing, at = column.missing, column.at
    periodic = column.years or bool(
        column.words & vocabulary.PERIOD and unit_of(column) not in _SECONDS
    )
    if column.durations:
        return Clock(lambda block: read_durations(block.column(at), missing), dated=False)
    compact = column.kind == "integer" and all(time_kind(cell) for cell in column.some)
    if column.kind in NUMERIC and not (compact and column.some):
        mark = choices.decimal or decimal_mark(column.some, separator, whole=True)
        scale, origin = _numeric_dates(column, mark)

        def read(block: Block) -> Floats:
            return (read_numbers(block.column(at), mark, missing) - origin) * (scale or 1)

        return Clock(read, bool(scale), periodic)
    if column.numbered or (column.kind == "text" and unit_of(column) == "month"):
        return Clock(lambda block: _numbered(block.column(at), missing), False, periodic=True)
    way, dated = column.respelling, column.kind != "clock"
    style = date_style([*map(way.of_cell, column.counts)] if way else column.counts, choices.dates)
    return Clock(partial(_stamps, column, style, dated), dated, style=style)


def _stamps(column: Column, style: DateStyle, dated: bool, block: Block) -> Floats:
    typed = block.columns[column.at] if isinstance(block, ColumnBlock) else None
    if typed is not None and pa.types.is_timestamp(typed.type):
        micro = typed.cast(pa.timestamp("us", typed.type.tz), safe=False).cast(pa.int64())
        return np.asarray(np.asarray(micro) / 1e6)
    cells, way = block.column(column.at), column.respelling
    if not way:
        return style.read(cells, column.missing, dated)
    respelled = way.of_column(cells)
    try:
        return style.read(respelled, column.missing, dated)
    except Unreadable as error:
        as_typed = cells[pc.index(respelled, error.cell).as_py()].as_py().strip()
        raise Unreadable(as_typed, error.fault) from None


def _numeric_dates(column: Column, mark: str) -> tuple[float, float]:
    """Seconds a unit and the value of 1970, for Unix and spreadsheet times; else zeros."""
    try:
        first = read_numbers(pa.array(column.some[:1], pa.string()), mark, column.missing)[0]
    except Unreadable:
        return 0, 0
    if column.words & {"date", "datetime"} and _EXCEL_DAYS[0] < first < _EXCEL_DAYS[1]:
        return DAY, _EXCEL_EPOCH
    return next(((s, 0) for s in (1, 1e-3, 1e-6, 1e-9) if 3e8 < first * s < 4e9), (0, 0))


def period_number(name: str) -> float:
    """The 2 of "wave 2" or of "February"; NaN if there is none."""
    found = re.match(NUMBERED, name[:200])
    return float(found["number"]) if found else month_number(name) or np.nan


def _numbered(cells: Texts, missing: Missing) -> Floats:
    coded = pc.utf8_trim_whitespace(cells).dictionary_encode()
    names = coded.dictionary.to_pylist()
    numbers = np.array([period_number(name) for name in names], float)
    for name, number in zip(names, numbers, strict=True):
        if np.isnan(number) and name not in missing:
            raise Unreadable(name, "is not a period. Correct it, or choose no time column.")
    return np.asarray(numbers[np.asarray(coded.indices)])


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


def header_times(headers: Sequence[str], choices: Choices) -> tuple[Floats, bool] | None:
    """The times that a panel's headers stand for, and whether they are dates."""
    common = len(re.split(r"\d", headers[0])[0]) if len({h[:3] for h in headers}) == 1 else 0
    for names in (headers, [header[common:].replace("_", "-") for header in headers]):
        if all(map(time_kind, names)):
            dated = time_kind(names[0]) == "date"
            cells = as_text(pa.array(names))
            return date_style(names, choices.dates).read(cells, Missing(()), dated), dated
    numbers = np.array([period_number(header) for header in headers], float)
    if np.isnan(numbers).any() or len(set(numbers)) < len(numbers):
        return None
    steps = np.diff(numbers)
    # Months from September to June, or years from 98 to 03, come round again in the right order.
    if not all(map(is_year, headers)) and (steps < 0).sum() == 1 and numbers[-1] < numbers[0]:
        return (numbers, False) if len(numbers) == 2 else None
    return numbers, False
