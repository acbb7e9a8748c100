"""In a table with a row for each observation: which columns hold the time, subject and state."""

from itertools import pairwise, permutations

from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Choices
from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.blocks import RowBlock
from markov_core.files.reading.clocks import clock_of, period_number, unit_of
from markov_core.files.reading.columns import NUMERIC, Column
from markov_core.files.reading.periods import looks_regular
from markov_core.files.reading.plan import Columns, Plan, question, without
from markov_core.files.reading.table import Table

_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 30, "hour": 24, "clock": 24}
_STARTS = {"start", "begin", "started", "from", "entry"}
_NEARLY_ALL = 0.97


def plan_long(table: Table, choices: Choices) -> Plan:
    state, subject, time = map(table.pick, (choices.state, choices.subject, choices.time))
    weight = table.pick(choices.weight) or []
    if len(table.filled) == 1:
        return Plan("long", state or table.filled)
    free = [c for c in without(table.filled, state, subject, time, weight) if c.cells]
    free = [column for column in free if not is_index(column)]
    if subject is None:
        subject = _named_subject(free, table.whole)
    if time is None:
        time = _find_time(without(free, subject), subject or [], spare=state is not None)
    free = [column for column in without(free, subject, time) if not _is_temporal(column)]
    if subject is None:
        subject, time = _subject_by_shape(free, time, spare=state is not None)
    if not state:
        rest = without(free, subject, time) or without(table.filled, subject, time, weight)
        state = [_find_state(rest or table.filled, subject or [], choices.bins is not None)]
    if subject is None:
        subject = _leftover_subject(without(free, state, time), state[0], time, table, choices)
    notes = []
    if choices.time is None and time and _starts_again(time, subject):
        notes.append(f"Kept the file's order, since {quoted(time[0].name)} starts again.")
        time = []
    return Plan("long", state, subject, time, weight, notes=notes)


def is_index(column: Column) -> bool:
    """Row numbers, as R and pandas write them."""
    unnamed = column.words <= known.INDEX | {"x"} and column.header[:1] not in ("x", "y")
    counting = column.kind == "integer" and not column.years
    if not column.header and not column.headed:
        return False
    return unnamed and counting and (column.unique or not column.header or column.novelty > 0.5)


def names_subject(column: Column) -> bool:
    """Its header is like "customer_no" or "user", and unlike "user_type"."""
    return bool(column.words & known.SUBJECT) and column.words <= known.SUBJECT | known.FILLER


def names_identifier(column: Column) -> bool:
    coded = column.words & (known.STATE_LIKE | known.TIME)
    return bool(column.words & known.IDENTIFIER - {"code", "number", "num"}) and not coded


def _named_subject(free: Columns, whole: bool) -> list[Column] | None:
    """None if no header names one."""
    possible = [c for c in free if c.kind not in ("date", "clock")]
    ordinal = [c for c in possible if c.words <= known.ORDER and not c.in_runs]
    named = [c for c in without(possible, ordinal) if names_subject(c) or c.words == {"id"}]
    repeating = [c for c in named if not c.unique or 3 * len(c.cells) <= 2 * len(c.typed)] or [
        c for c in named if not whole and c.words != {"id"}
    ]
    if not repeating:
        repeating = [c for c in possible if names_identifier(c) and not c.unique and c.distinct > 1]
    varied = [column for column in repeating if column.distinct > 1] or repeating
    varied = [c for c in varied if c.words & (known.PERSON | known.IDENTIFIER)] or varied
    if len(varied) == len(free) == 1 or not varied:
        return None
    first, *others = varied
    if not all(map(first.mirrors, others)):
        raise question("Whose sequence is each row part of?", "subject", varied)
    return [first]


def _names_time(column: Column) -> bool:
    return bool(column.words & known.TIME) and column.words <= known.TIME | known.TIME_FILLER


def _is_temporal(column: Column) -> bool:
    return column.kind in ("date", "clock") or column.calendar or _names_time(column)


def _find_time(free: Columns, subject: Columns, spare: bool) -> list[Column]:
    """`spare` says that no column need be left over for the state."""
    if len(free) == 1 and not spare:
        return []
    dates = [column for column in free if column.kind == "date"]
    named = [c for c in free if _names_time(c) and (c.kind in NUMERIC or c.numbered)]
    named = [c for c in named if c.distinct > 1 and not _constant(c, subject)]
    changing = [column for column in dates if not _constant(column, subject)]
    units = {unit_of(c): c for c in reversed(free) if _is_unit(c) and c.kind != "date"}
    if changing or (dates and "clock" in units):
        found = [_main_date(changing or dates)]
        if ":" not in found[0].cells[0]:
            found += _parts(units, ("clock",)) or _parts(units, ("hour", "minute", "second"))
    elif "year" in units and len(found := _calendar_parts(units)) > 1:
        pass
    elif "month" in units and "day" in units and "year" not in units:
        return []  # December may come before January.
    elif "day" in units and ({"clock", "hour"} & units.keys()):
        found = [units["day"], units.get("clock") or units["hour"]]
    else:
        found = _best_counter(free, subject, named)
    if found and _share_distinct(found, subject) < _NEARLY_ALL:
        finer = [c for c in without(named, found) if c.words & known.ORDER]
        return next(([c] for c in finer if subject and _share_distinct([c], subject) == 1), found)
    return found


def _is_unit(column: Column) -> bool:
    plain = _names_time(column) or not column.header or column.calendar
    return bool(unit_of(column)) and (plain or column.kind == "clock" or "year" in column.words)


def _constant(column: Column, subject: Columns) -> bool:
    return column.distinct == 1 or column.fixed_by(subject)


def _parts(units: dict[str, Column], wanted: tuple[str, ...]) -> list[Column]:
    """The leading ones of these units that have a column."""
    absent = next((at for at, unit in enumerate(wanted) if unit not in units), len(wanted))
    return [units[unit] for unit in wanted[:absent]]


def _calendar_parts(units: dict[str, Column]) -> list[Column]:
    ending = ("clock",) if "clock" in units else ("hour", "minute", "second")
    ways = [("month", "day", *ending), ("week",), ("day", *ending), ("quarter",)]
    return [units["year"], *next(filter(None, (_parts(units, way) for way in ways)), [])]


def _main_date(dates: Columns) -> Column:
    plain = [column for column in dates if _names_time(column) or not column.header]
    best = plain or [column for column in dates if column.words & _STARTS] or dates
    if len(best) > 1 and not plain:
        raise question("Which date orders the rows?", "time", dates, or_none=True)
    return max(best, key=lambda column: column.distinct)


def _best_counter(free: Columns, subject: Columns, named: Columns) -> list[Column]:
    """One column of years, steps or times of day."""
    varying = [column for column in free if not _constant(column, subject)]
    sure = [*named, *(c for c in varying if c.kind == "clock" or (c.years and _is_unit(c)))]
    if sure:
        return [max(sure, key=lambda column: _share_distinct([column], subject))]
    for column in varying:
        if (
            column.words & known.DATE
            and _names_time(column)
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
    rising = [c for c in hinted if _share_distinct([c], subject) == 1 and _falls(c, subject) == 0]
    return [column for column in hinted if column.years and column.unique][:1] or rising[:1]


def _share_distinct(time: Columns, subject: Columns) -> float:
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


def _starts_again(time: Columns, subject: Columns) -> bool:
    """Hours or months that come round, as 23, 0, 1 does, are in order already."""
    if len(time) > 1 or not (cycle := _CYCLES.get(unit_of(time[0]))):
        return False
    steps = _steps(time[0], subject)
    falls, rises = [-step for step in steps if step < 0], sorted(s for s in steps if s > 0)
    if not falls or len(rises) < 2 * len(falls):
        return False
    repeating = _share_distinct(time, subject) < _NEARLY_ALL
    return min(falls) > (2 * rises[len(rises) // 2] if repeating else cycle / 2)


def _subject_by_shape(
    free: Columns, time: Columns, spare: bool
) -> tuple[list[Column] | None, list[Column]]:
    """A subject that no header names shows where times repeat and it tells them apart."""
    repeating = [c for c in free if c.kind in ("integer", "text") and 1 < c.distinct < len(c.cells)]
    if len(free) < 2 - spare:
        return None, list(time)
    if time and _share_distinct(time, []) < 0.9:
        splitting = [c for c in repeating if _share_distinct(time, [c]) >= _NEARLY_ALL]
        splitting = splitting if spare or len(splitting) < len(free) else splitting[:-1]
        if len(splitting) > 1 and splitting[0].distinct_with(*splitting) > splitting[0].distinct:
            raise question("Several rows share a time. Whose are they?", "subject", splitting, True)
        return splitting[:1] or None, list(time)
    if not time and len(free) > 2 - spare and not free[0].headed:
        for who, when in permutations(repeating if spare else without(repeating, free[-1:]), 2):
            counter = when.kind == "integer" and _share_distinct([when], [who]) == 1
            if counter and (who.in_runs or who.kind == "text"):
                return [who], [when]
    first = [c for c in repeating[:1] if c is free[0] and not c.words & known.STATE_LIKE]
    return (first if not time and first and first[0].in_runs else None), list(time)


def _find_state(free: Columns, subject: Columns, binned: bool) -> Column:
    varying = [column for column in free if not _constant(column, subject)] or free
    numbers = [column for column in varying if column.kind in NUMERIC]
    if binned and len(numbers) == 1:
        return numbers[0]
    possible = (numbers if binned else [c for c in varying if c.categorical]) or varying
    possible = [c for c in possible if not names_identifier(c) and not names_subject(c)] or possible
    fewest = min(column.distinct for column in possible)
    ids = [c for c in possible if (c.numbered or not c.headed) and c.distinct > max(12, 3 * fewest)]
    texts = [column for column in without(possible, ids) if column.kind == "text"]
    measures = all(c.distinct > 12 or c.words & known.MEASURE for c in without(possible, texts))
    for best in (
        [c for c in possible if c.words & known.STATE and c.words <= known.STATE | known.FILLER],
        [column for column in possible if column.words & known.STATE],
        [column for column in possible if column.words & known.STATE_LIKE],
        texts if measures else [],
        without(possible, ids),
    ):
        if best and all(map(best[0].mirrors, best)):
            return next((column for column in best if column in texts), best[0])
        if best:
            break
    raise question("Which column holds the states?", "state", [*best, *without(possible, best)])


def _leftover_subject(
    others: Columns, state: Column, time: Columns, table: Table, choices: Choices
) -> list[Column]:
    """No column is plainly the subject. Ask about any that could be, unless this is one series."""
    possible = [
        column
        for column in others
        if column.kind in ("integer", "text")
        and 1 < column.distinct < len(column.cells)
        and not column.words & known.MEASURE
    ]
    if not possible:
        return []
    if time:
        try:
            times = clock_of(time, choices, table.separator).read(RowBlock.of(table.rows, 1))
        except MarkovError:
            return []  # The scan of the whole file meets the fault again, and knows its line.
        if looks_regular(times):
            return []
    else:
        possible = [c for c in possible if c.numbered or (c.at < state.at and _many(c, state))]
    if len(possible) == 1 and (possible[0].numbered or not possible[0].headed) and len(others) == 1:
        return possible
    if possible:
        raise question("Do the rows belong to several subjects?", "subject", possible, True)
    return []


def _many(column: Column, state: Column) -> bool:
    return column.in_runs or column.kind == "integer" or column.distinct > 2 * state.distinct
