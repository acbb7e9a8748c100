"""Which columns order the rows of a table."""

from itertools import pairwise

from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.plan import Columns, question, without
from markov_core.files.table.columns import NUMERIC, Column, period_stem
from markov_core.files.times.clocks import AFTER_YEAR, period_number, unit_of

_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 30, "hour": 24, "clock": 24}
_STARTS = {"start", "begin", "started", "from", "entry"}
NEARLY_ALL = 0.97


def names_time(column: Column) -> bool:
    return bool(column.words & known.TIME) and column.words <= known.TIME | known.TIME_FILLER


def tells_time(column: Column) -> bool:
    return (
        column.kind == "date"
        or column.years
        or (names_time(column) and column.unique and period_stem(column.header) is None)
    )


def is_temporal(column: Column) -> bool:
    return column.kind in ("date", "clock") or column.calendar or names_time(column)


def find_time(free: Columns, subject: Columns, spare: bool) -> list[Column]:
    """`spare` says that no column need be left over for the state."""
    if len(free) == 1 and not spare:
        return []
    dates = [column for column in free if column.kind == "date"]
    named = [c for c in free if names_time(c) and (c.kind in NUMERIC or c.numbered)]
    named = [c for c in named if c.distinct > 1 and not constant(c, subject)]
    changing = [column for column in dates if not constant(column, subject)]
    units = {unit_of(c): c for c in reversed(free) if _is_unit(c) and c.kind != "date"}
    if changing or (dates and "clock" in units):
        found = [_main_date(changing or dates)]
        if ":" not in found[0].cells[0]:
            found += _parts(units, ("clock",)) or _parts(units, ("hour", "minute", "second"))
    elif (
        "year" in units and len(parts := _calendar_parts(units, free[: len(free) - 1 + spare])) > 1
    ):
        found = parts
    elif "month" in units and "day" in units and "year" not in units:
        return []  # December may come before January.
    elif "day" in units and ({"clock", "hour"} & units.keys()):
        found = [units["day"], units.get("clock") or units["hour"]]
    else:
        found = _best_counter(free, subject, named)
    if found and share_distinct(found, subject) < NEARLY_ALL:
        finer = [c for c in without(named, found) if c.words & known.ORDER]
        return next(([c] for c in finer if subject and share_distinct([c], subject) == 1), found)
    return found


def _is_unit(column: Column) -> bool:
    plain = names_time(column) or not column.header or column.calendar
    return bool(unit_of(column)) and (plain or column.kind == "clock" or "year" in column.words)


def constant(column: Column, subject: Columns) -> bool:
    return column.distinct == 1 or column.fixed_by(subject)


def _parts(units: dict[str, Column], wanted: tuple[str, ...]) -> list[Column]:
    """The leading ones of these units that have a column."""
    absent = next((at for at, unit in enumerate(wanted) if unit not in units), len(wanted))
    return [units[unit] for unit in wanted[:absent]]


def _calendar_parts(units: dict[str, Column], free: Columns) -> list[Column]:
    if not units["year"].headed:
        after = [column for column in free if column.at > units["year"].at]
        for column, (unit, most) in zip(after, AFTER_YEAR.items(), strict=False):
            if all(c.isdecimal() and len(c) < 3 and int(c) <= most for c in column.counts):
                units = {unit: column, **units} if column.distinct > most / 3 else units
    ending = ("clock",) if "clock" in units else ("hour", "minute", "second")
    ways = [("month", "day", *ending), ("week",), ("day", *ending), ("quarter",)]
    return [units["year"], *next(filter(None, (_parts(units, way) for way in ways)), [])]


def _main_date(dates: Columns) -> Column:
    plain = [column for column in dates if names_time(column) or not column.header]
    best = plain or [column for column in dates if column.words & _STARTS] or dates
    if len(best) > 1 and not plain:
        raise question("Which date orders the rows?", "time", dates, or_none=True)
    return max(best, key=lambda column: column.distinct)


def _best_counter(free: Columns, subject: Columns, named: Columns) -> list[Column]:
    """One column of years, steps or times of day."""
    varying = [column for column in free if not constant(column, subject)]
    sure = [*named, *(c for c in varying if c.kind == "clock" or (c.years and _is_unit(c)))]
    if sure:
        return [max(sure, key=lambda column: share_distinct([column], subject))]
    for column in varying:
        if (
            column.words & known.DATE
            and names_time(column)
            and any(map(str.isdigit, column.cells[0]))
        ):
            return [column]  # Its dates cannot be read, which must not pass in silence.
    # A name such as "age" or "days" may be a duration, so it counts only if it never falls.
    hinted = [
        column
        for column in varying[:-1] + [c for c in varying[-1:] if c.header]
        if column.kind in NUMERIC
        and (column.words & (known.ELAPSED | known.TIME) or column.years or not column.header)
    ]
    rising = [c for c in hinted if share_distinct([c], subject) == 1 and _falls(c, subject) == 0]
    return [column for column in hinted if column.years and column.unique][:1] or rising[:1]


def share_distinct(time: Columns, subject: Columns) -> float:
    first, *others = [*time, *subject]
    return first.distinct_with(*others) / len(first.typed)


def _steps(column: Column, subject: Columns) -> list[float]:
    """The changes from each row of the sample to the same subject's next."""
    series: dict[tuple[str, ...], list[float]] = {}
    for cell, *key in zip(column.typed, *(other.typed for other in subject), strict=True):
        number = period_number(cell.partition(":")[0].replace(",", ".").partition(".")[0])
        if number == number:
            series.setdefault(tuple(key), []).append(number)
    return [b - a for numbers in series.values() for a, b in pairwise(numbers)]


def _falls(column: Column, subject: Columns) -> int:
    return sum(step < 0 for step in _steps(column, subject))


def starts_again(time: Columns, subject: Columns) -> bool:
    """Hours or months that come round, as 23, 0, 1 does, are in order already."""
    if len(time) > 1 or time[0].durations or not (cycle := _CYCLES.get(unit_of(time[0]))):
        return False
    steps = _steps(time[0], subject)
    falls, rises = [-step for step in steps if step < 0], sorted(s for s in steps if s > 0)
    if not falls or len(rises) < 2 * len(falls):
        return False
    repeating = share_distinct(time, subject) < NEARLY_ALL
    return min(falls) > (2 * rises[len(rises) // 2] if repeating else cycle / 2)


def restarts(time: Column, subject: Columns) -> bool:
    """A count that goes 1, 2, 3, 1, 2, 3 would interleave its rounds if they were sorted."""
    if time.kind not in NUMERIC or share_distinct([time], subject) > 0.7:
        return False
    steps = _steps(time, subject)
    return 0 < 2 * sum(step < 0 for step in steps) <= sum(step > 0 for step in steps)
