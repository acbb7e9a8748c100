"""The columns that could be a log's time, alone or together."""

from itertools import combinations

import numpy as np

from markov_core.files.plan import headers
from markov_core.files.plan.sample import NEARLY_ALL, Sample
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.times.clocks import AFTER_YEAR, unit_of
from markov_core.files.times.names import DATE, LENGTH

_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 30, "hour": 24, "clock": 86_400}
_TIME_OF_DAY = ("hour", "minute", "second")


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
    if not hinted:  # Two counters, such as a set's and a point's, or bar and beat.
        numbers = [c for c in without(free, others) if c.kind == "integer" and c.distinct > 1]
        most = np.bincount(sample.key(subject)).max()
        pairs = [
            [a, b]
            for a, b in combinations(numbers[:6], 2)
            if sample.share(*subject, a, b) == 1 and sample.distinct(a, b) <= 2 * most
            if not (sample.fixed(a, subject) or sample.fixed(b, subject))
        ]
        hinted.extend(pairs[:2])
    # A counter takes the same few values in each subject, where a measurement has many.
    others.sort(key=lambda column: (column.kind == "text", column.novelty))
    counters = [c for c in others if subject and sample.share(*subject, c) == 1 > 2 * c.novelty]
    ways = [*hinted, *([c] for c in counters), [], *([c] for c in without(others, counters))]
    return [(columns, False) for columns in ways]


def with_counter(sample: Sample, free: Columns, subject: Columns) -> list[tuple[Columns, bool]]:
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
