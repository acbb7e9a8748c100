"""In a table with a row for each observation: which columns hold the time, subject and state."""

from itertools import permutations

from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Choices
from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.periods import looks_regular
from markov_core.files.reading.plan import Columns, Plan, question, without
from markov_core.files.reading.timing import (
    NEARLY_ALL,
    constant,
    find_time,
    is_temporal,
    restarts,
    share_distinct,
    starts_again,
)
from markov_core.files.table.blocks import RowBlock
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.table import Table
from markov_core.files.times.clocks import clock_of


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
        time = find_time(without(free, subject), subject or [], spare=state is not None)
    free = [column for column in without(free, subject, time) if not is_temporal(column)]
    if subject is None:
        subject, time = _subject_by_shape(free, time, spare=state is not None)
    if not state:
        rest = without(free, subject, time) or _last_resorts(table, subject, time, weight)
        state = [_find_state(rest, subject or [], choices.bins is not None)]
    if subject is None:
        subject = _leftover_subject(without(free, state, time), state[0], time, table, choices)
    elif subject and choices.subject is None:
        subject = _completed(subject[0], without(free, subject, state, time), time)
    notes = []
    if choices.time is None and time and starts_again(time, subject):
        notes.append(f"Kept the file's order, since {quoted(time[0].name)} starts again.")
        time = []
    elif choices.time is None and subject and len(time) == 1 and restarts(time[0], subject):
        raise question(f"{quoted(time[0].name)} starts again within a subject.", "time", time, True)
    return Plan("long", state, subject, time, weight, notes=notes)


def _last_resorts(table: Table, *taken: Columns | None) -> Columns:
    """No column is free. An empty one may fill up beyond the sample, but dates are no states."""
    rest = without(table.filled, *taken) or table.filled
    if empty := [column for column in rest if not column.cells]:
        return empty
    if all(column.kind == "date" for column in rest):
        raise question("Only dates are left to be states.", "state", table.filled)
    return rest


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


def _completed(subject: Column, others: Columns, time: Columns) -> list[Column]:
    """Where ids or times start again in each group or block, that is part of the subject."""
    if share_distinct(time, [subject]) < 0.7 if time else subject.runs_with() > subject.distinct:
        for other in others:
            together = (
                subject.runs_with(other) == subject.distinct_with(other) < len(other.typed) / 2
            )
            if together and (
                share_distinct(time, [subject, other]) == 1 if time else other.in_runs
            ):
                return [subject, other]
    return [subject]


def _subject_by_shape(
    free: Columns, time: Columns, spare: bool
) -> tuple[list[Column] | None, list[Column]]:
    """A subject that no header names shows where times repeat and it tells them apart."""
    repeating = [c for c in free if c.kind in ("integer", "text") and 1 < c.distinct < len(c.cells)]
    if len(free) < 2 - spare:
        return None, list(time)
    if time and share_distinct(time, []) < 0.9:
        splitting = [c for c in repeating if share_distinct(time, [c]) >= NEARLY_ALL]
        splitting = splitting if spare or len(splitting) < len(free) else splitting[:-1]
        if splitting and not (_is_clear(splitting) and all(map(splitting[0].mirrors, splitting))):
            raise question("Several rows share a time. Whose are they?", "subject", splitting, True)
        return splitting[:1] or None, list(time)
    if not time and len(free) > 2 - spare and not free[0].headed:
        for who, when in permutations(repeating if spare else without(repeating, free[-1:]), 2):
            counter = when.kind == "integer" and share_distinct([when], [who]) == 1
            if counter and (who.in_runs or who.kind == "text"):
                return [who], [when]
    first = [c for c in repeating[:1] if c is free[0] and not c.words & known.STATE_LIKE]
    return (first if not time and first and first[0].in_runs else None), list(time)


def _is_clear(splitting: Columns) -> bool:
    """Rows that take turns may be subjects, or parts of the time such as seasons or shifts."""
    named = any(column.words & known.PLACE for column in splitting)
    return named or splitting[0].in_runs or splitting[0].numbered or not splitting[0].headed


def _find_state(free: Columns, subject: Columns, binned: bool) -> Column:
    varying = [column for column in free if not constant(column, subject)] or free
    numbers = [column for column in varying if column.kind in NUMERIC]
    if binned and len(numbers) == 1:
        return numbers[0]
    possible = (numbers if binned else [c for c in varying if c.categorical]) or varying
    keys = [c for c in possible if names_identifier(c) or (c.unique and "id" in c.words)]
    possible = [c for c in without(possible, keys) if not names_subject(c)] or possible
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
        if len(best) == 1 or (best and not best[0].unique and all(map(best[0].mirrors, best))):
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
        possible = [c for c in possible if c.numbered or c.in_runs or _many(c, state)]
    if len(possible) == 1 and (possible[0].numbered or not possible[0].headed) and len(others) == 1:
        return possible
    if possible:
        raise question("Do the rows belong to several subjects?", "subject", possible, True)
    return []


def _many(column: Column, state: Column) -> bool:
    return column.at < state.at and (
        column.kind == "integer" or column.distinct > 2 * state.distinct
    )
