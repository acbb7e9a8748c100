"""Which columns order the rows of a log, which way its ties run, and where its spells end."""

import math
from contextlib import suppress
from itertools import combinations, permutations

import numpy as np

from markov_core.chain.units import SECONDS
from markov_core.errors import Undecided
from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, NEARLY_ALL, Sample
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.cells import Unreadable
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words
from markov_core.files.times.clocks import AFTER_YEAR, clock_of, unit_of
from markov_core.files.times.names import DATE, LENGTH
from markov_core.files.times.period_labels import period_number

_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 30, "hour": 24, "clock": 86_400}
_TIME_OF_DAY = ("hour", "minute", "second")


def time(sample: Sample, choices: Choices) -> Question | None:
    if choices.layout not in ("long", "columns") or choices.time is not None:
        return None
    subject = sample.pick(choices, "subject")
    free = sample.free(choices)[:COLUMNS_JUDGED]
    found = _with_tiebreak(sample, free, subject) or time_options(sample, free, subject)
    if choices.every or choices.idle or choices.until:
        found = [(columns, plain) for columns, plain in found if columns] or found
    first, plain = found[0]
    found += [([*first, column], plain) for column in _tie_breakers(sample, free, subject, first)]
    options = [
        Option(
            {"time": named(c)}, f"In order of {spoken(c)}" if c else "In the file's order", plain
        )
        for c, plain in found
    ]
    for column in free:
        if _needs_order(sample, column, subject, before := without(first, [column])):
            listed = [
                Option({"time": named([*before, column]), "time_order": order}, " → ".join(order))
                for order in _label_orders(column)
            ]
            text = f"The labels of {spoken([column])} do not say which comes first. Take an order, "
            text += "or list them as the order of the times."
            return Question(text, [*listed, *options], always=True)
    return Question("What puts the rows in order?", options)


def _tie_breakers(sample: Sample, free: Columns, subject: Columns, time: Columns) -> Columns:
    """Numbers that tell tied rows apart, and rise with the time or count afresh within each."""
    if not time or sample.share(*subject, *time) == 1:
        return []
    before, after = sample.successive(subject, time)
    moments = sample.key([*subject, *time])
    moved, most = moments[before] != moments[after], np.bincount(moments).max()

    def counts(column: Column) -> bool:
        rises = (sample.numbers([column])[after] > sample.numbers([column])[before])[moved]
        return column.distinct <= most + 1 or bool(len(rises) > 1 and rises.all())

    numbers = [c for c in without(free, time) if c.kind in (*NUMERIC, "date") or c.numbered]
    return [c for c in numbers if sample.share(*subject, *time, c) == 1 and counts(c)]


def _needs_order(sample: Sample, column: Column, subject: Columns, time: Columns) -> bool:
    """Its labels alone could order some rows, which are in the alphabet's order or in no one."""
    if column.kind != "text" or column.calendar or column.novelty > 0.5:
        return False
    if column.numbered and len(set(map(period_number, column.counts))) == column.distinct:
        return False
    if not sample.share(*subject, *time) < sample.share(*subject, *time, column) == 1:
        return False
    cells, timely = [cell.lower() for cell in column.typed], headers.names_time(column)
    rows = zip(*sample.successive([*subject, *time]), strict=True)
    moves = {(cells[before], cells[after]) for before, after in rows}
    if any((b, a) in moves for a, b in moves):
        return timely or (
            bool(time) and column.distinct == 2 and sample.share(*subject, *time) < 0.8
        )
    return (timely or column.distinct > 2) and all(a < b for a, b in moves)


def _label_orders(column: Column) -> list[list[str]]:
    """By the numbers in the labels. Ties, as of Spring and Fall, may go either way."""

    def place(label: str) -> float:
        if math.isnan(number := period_number(label)):
            return math.inf if words(label) & (headers.ENDS | {"final", "last"}) else -math.inf
        return number * max(SECONDS.get(word.removesuffix("s"), 1) for word in words(label) | {""})

    labels = sorted(column.counts)
    orders = [tuple(sorted(way, key=place)) for way in (labels, labels[::-1])]
    orders += permutations(labels) if len(labels) < 4 else ()
    return list(map(list, dict.fromkeys(orders)))


def direction(sample: Sample, choices: Choices) -> Question | None:
    last = sample.pick(choices, "time")[-1:]
    if choices.layout not in ("long", "columns") or choices.time_order or not last:
        return None
    if last[0].kind == "date" or not last[0].words & headers.BACKWARDS:
        return None
    options = [
        Option({"time_order": "falling"}, "The largest came first"),
        Option({"time_order": "rising"}, "The smallest came first"),
    ]
    return Question(f"Which way does {spoken(last)} run?", options)


def date_order(sample: Sample, choices: Choices) -> Question | None:
    """Reading the dates would ask this too, but here it counts as one of the questions."""
    try:
        with suppress(Unreadable):
            for column in sample.pick(choices, "time"):
                if column.kind == "date":
                    clock_of([column], choices, sample.table.separator)
    except Undecided as doubt:
        options = map(Option, doubt.options, doubt.labels)
        return Question(doubt.question, list(options), always=True)
    return None


def plain_time(sample: Sample, free: Columns, subject: Columns = ()) -> Columns:
    """The columns that the headers or the dates in them mark as the time, if any."""
    return next(iter(_plain_times(sample, free, subject)), [])


def time_options(sample: Sample, free: Columns, subject: Columns) -> list[tuple[Columns, bool]]:
    """The ways to order the rows, likeliest first, each with whether it is plainly named."""
    if plain := _plain_times(sample, free, subject):
        if _comes_round(sample, plain[0], subject):
            return [([], True)]
        if not _restarts(sample, plain[0], subject):
            down = _counts_down(sample, plain[0], subject)
            return [*[([], False)] * down, *((columns, not down) for columns in plain)]
    hinted, others = list(plain), []
    units = {unit_of(column): column for column in free if headers.names_time(column)}
    if "month" in units and "day" in units:  # Without a year, December may come before January.
        free = without(free, list(units.values()))
    for column in free:
        counts = column.kind in (*NUMERIC, "date") or column.numbered or column.calendar
        if not counts or [column] in hinted or sample.fixed(column, subject):
            continue
        share, said = sample.share(*subject, column), column.words
        if said & LENGTH or (said & headers.MEASURE and not said & headers.TIME):
            continue
        if column.kind == "date" or (said & (headers.TIME | headers.ELAPSED) and share > 0.5):
            if not (column.calendar and _comes_round(sample, [column], subject)):
                hinted.insert(0 if said & {"years", "months", "days"} else len(hinted), [column])
        elif share > 0.8:
            others.append(column)
    if not hinted:  # Such as a set's number and a point's.
        numbers = [c for c in free if c.kind == "integer" and c.words & {"number", "num", "no"}]
        hinted = [list(p) for p in combinations(numbers[:5], 2) if sample.share(*subject, *p) == 1]
        hinted = [pair for pair in hinted if not set(pair) & set(others)]
    # A counter takes the same few values in each subject, where a measurement has many.
    others.sort(key=lambda column: (column.kind == "text", column.novelty))
    counters = [c for c in others if subject and sample.share(*subject, c) == 1 > 2 * c.novelty]
    ways = [*hinted, *([c] for c in counters), [], *([c] for c in without(others, counters))]
    return [(columns, False) for columns in ways]


def _with_tiebreak(sample: Sample, free: Columns, subject: Columns) -> list[tuple[Columns, bool]]:
    """A time with ties that a counter breaks, as in date and step, or season and round."""
    named = sorted(
        _named_times(sample, free, subject), key=lambda way: (way[0].kind != "date", way[0].at)
    )
    if len(named) < 2 or sample.share(*subject, *named[0]) >= NEARLY_ALL:
        return []
    pairs = [[*a, *b] for a, b in combinations(named, 2) if len(b) == 1 and b[0].kind != "date"]
    whole = [way for way in [*pairs, *named] if sample.share(*subject, *way) == 1]
    alone = [way for way in whole if way in named]
    if alone and alone[0][0].kind != "integer":
        return []
    return [(way, True) for way in whole[:1] + alone] if whole[:1] != alone[:1] else []


def _plain_times(sample: Sample, free: Columns, subject: Columns) -> list[Columns]:
    """The named times, less those that are coarser than another, as a month beside a date is."""
    if len(named := _named_times(sample, free, subject)) < 2:
        return named
    best = max(sample.share(*subject, *way) for way in named)
    if best < 0.9 and all(len(way) == 1 and way[0].kind == "integer" for way in named):
        # In trial and step, the first may say whose rows they are.
        return [
            max(
                named[::-1],
                key=lambda way: 2 * np.count_nonzero(sample.steps(way, ())) > sample.size,
            )
        ]
    return [way for way in named if sample.share(*subject, *way) >= NEARLY_ALL * best]


def _named_times(sample: Sample, free: Columns, subject: Columns) -> list[Columns]:
    timely = [column for column in free if column.cells and headers.is_temporal(column)]
    if not free or not free[0].headed:
        timely += [
            c
            for c in sample.keyed[1:]
            if c in without(free, timely) and c.kind != "text" and c.at == 1
        ]
    varying = [column for column in timely if not sample.fixed(column, subject)]
    units = {unit_of(c): c for c in reversed(timely) if c.kind != "date"}
    clock = _parts(units, ("clock",)) or _parts(units, _TIME_OF_DAY)
    dates = [c for c in varying if c.kind == "date"]
    dates = dates or [c for c in timely if c.kind == "date" and clock][:1]
    dates = (
        dates
        if len(dates) == 1
        else [c for c in dates if headers.names_time(c) or c.words & headers.STARTS]
    )
    found: list[Columns] = [[date, *clock * (":" not in date.cells[0])] for date in dates]
    if "year" in units and len(parts := _calendar_parts(units, free)) > 1:
        found.append(parts)
    elif "month" in units and "day" in units:
        return found
    elif "day" in units and clock:
        found.append([units["day"], *clock])
    counters = [
        column
        for column in without(varying, *found)
        if column.kind != "date" and not column.calendar and not column.words & headers.ENDS
        if not column.years
        or not column.header
        or column.words & (headers.TIME | headers.STARTS)
        or column.unique
        if column.kind != "text" or column.numbered or column.words & DATE
    ]
    return found + [[column] for column in counters]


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
    ending = ("clock",) if "clock" in units else _TIME_OF_DAY
    ways = [("month", "day", *ending), ("week",), ("day", *ending), ("quarter",)]
    return [units["year"], *next(filter(None, (_parts(units, way) for way in ways)), [])]


def _comes_round(sample: Sample, time: Columns, subject: Columns) -> bool:
    """Hours or months that come round, as 23, 0, 1 does, are in order already."""
    if (
        len(time) > 1
        or time[0].durations
        or not (cycle := _CYCLES.get(unit_of(time[0]), 7 * time[0].calendar))
    ):
        return False
    steps = sample.steps(time, subject)
    falls, rises = -steps[steps < 0], steps[steps > 0]
    if not len(falls) or len(rises) < 2 * len(falls):
        return False
    if np.nanmax(sample.numbers(time)) > cycle + 1:
        return False
    repeating = sample.share(*subject, *time) < NEARLY_ALL
    return bool(falls.min() > (2 * np.median(rises) if repeating else cycle / 2))


def _counts_down(sample: Sample, time: Columns, subject: Columns) -> bool:
    """A clock that falls, while no date does, may be a game's and not a file newest first."""
    if time[-1].kind != "clock" or (time[:-1] and (sample.steps(time[:-1], subject) < 0).any()):
        return False
    steps = sample.steps(time[-1:], subject)
    return bool(np.sum(steps < 0) > 4 * np.sum(steps > 0))


def _restarts(sample: Sample, time: Columns, subject: Columns) -> bool:
    """A count that goes 1, 2, 3, 1, 2, 3 would interleave its rounds if they were sorted."""
    if time[0].kind not in NUMERIC or sample.share(*subject, *time) > 0.7:
        return False
    steps = sample.steps(time, subject)
    return bool(0 < 2 * np.sum(steps < 0) <= np.sum(steps > 0))


def ties(sample: Sample, choices: Choices) -> Question | None:
    subject, time = sample.pick(choices, "subject"), sample.pick(choices, "time")
    if choices.layout != "long" or choices.ties or not time or sample.share(*subject, *time) == 1:
        return None
    steps = sample.steps(time, subject)
    if np.count_nonzero(steps < 0) <= 10 * np.count_nonzero(steps > 0):
        return None
    options = [
        Option({"ties": "reversed"}, "The lower row came first"),
        Option({"ties": "as-written"}, "The upper row came first"),
    ]
    return Question("The newest rows are on top. Of two with one time, which came first?", options)


def spells(sample: Sample, choices: Choices) -> Question | None:
    """A column of ends. Spells in whole numbers may be read period by period."""
    subject, time = sample.pick(choices, "subject"), sample.pick(choices, "time")
    if choices.layout != "long" or len(time) != 1 or choices.until == "":
        return None
    given = sample.pick(choices, "until")
    possible = [
        c for c in sample.free(choices)[:COLUMNS_JUDGED] if _ends(sample, c, time[0], subject)
    ]
    if not (end := (given or possible)[:1]):
        return None
    until, known = {} if given else {"until": end[0].name}, bool(end[0].words & headers.ENDS)
    numbers = np.append(sample.numbers(time), sample.numbers(end))
    whole = time[0].kind in NUMERIC and not ((numbers % 1 > 0) | (numbers > 1e6)).any()
    if choices.every is not None or not whole:
        return Question("", [Option(until, "")]) if known else None
    options = [
        Option(
            until | {"every": 1},
            f"A step for each {unit_of(time[0]) or 'period'} of a spell",
            bool(given),
        ),
        Option(until | {"every": "row"} if known else {"until": ""}, "A step for each row"),
    ]
    return Question(
        f"Each row lasts from {spoken(time)} to {spoken(end)}. What is one step?", options
    )


def run_lengths(sample: Sample, choices: Choices) -> Question | None:
    """A column of whole numbers may say how many steps each row lasts."""
    if choices.layout != "long" or choices.lasts is not None or choices.until or choices.every:
        return None
    subject, time = sample.pick(choices, "subject"), sample.pick(choices, "time")
    lengths = [c for c in sample.free(choices)[:COLUMNS_JUDGED] if c.kind == "integer"]
    if not lengths or len(time) > 1 or (time and time[0].kind != "integer"):
        return None
    before, after = sample.successive(subject, time)
    states = sample.key(sample.pick(choices, "state"))
    if time:  # Each row lasts until the next one starts.
        steps = sample.numbers(time)[after] - sample.numbers(time)[before]
        lengths = [c for c in lengths if np.array_equal(sample.numbers([c])[before], steps)]
        lengths = lengths if len(set(steps)) > 1 else []
    elif 20 * np.count_nonzero(states[before] == states[after]) > len(before):
        lengths = [column for column in lengths if column.words & LENGTH]
    else:  # No state follows itself.
        hints = LENGTH | headers.COUNT | headers.ELAPSED | {"steps"}
        lengths = [c for c in lengths if c.words & hints or not sample.fixed(c, subject)]
        lengths = [
            column for column in lengths if not headers.names_time(column) or column.words & hints
        ]
    if len(before) < 3 or not lengths:
        return None
    options = [Option({"lasts": c.name}, f"As many steps as {spoken([c])} says") for c in lengths]
    if choices.every is None:
        spells = {"lasts": lengths[0].name, "every": "row"}
        options.append(Option(spells, f"The time in {spoken(lengths[:1])}, to fit rates"))
    return Question("How long does a row last?", [*options, Option({"lasts": ""}, "One step")])


def _ends(sample: Sample, column: Column, start: Column, subject: Columns) -> bool:
    """It is never before the start, and is named an end or never overlaps the next row."""
    if column.kind == "text" or (column.kind in NUMERIC) != (start.kind in NUMERIC):
        return False
    ends, starts = sample.numbers([column]), sample.numbers([start])
    if (ends < starts).any() or not (ends > starts).any():
        return False
    before, after = sample.successive(subject, [start])
    return bool(
        column.words & headers.ENDS or (len(before) and (ends[before] <= starts[after]).all())
    )
