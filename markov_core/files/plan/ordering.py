"""What orders the rows of a log, and which way its times and its ties run."""

from itertools import combinations, permutations

import numpy as np

from markov_core.chain.units import SECONDS, unit_named
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import NEARLY_ALL, Sample
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words
from markov_core.files.times.clocks import unit_of
from markov_core.files.times.names import DATE
from markov_core.files.times.period_labels import period_number

_PARTS = ("year", "quarter", "month", "week", "day", "clock", "hour", "minute", "second")
_CYCLES = {"quarter": 4, "month": 12, "week": 52, "day": 30, "hour": 24, "clock": 86_400}
_UNORDERED = "The labels of {} do not say which comes first. Take an order, or list one."


def named_times(sample: Sample, free: Columns, who: Columns) -> list[Columns]:
    """What headers or dates mark as the time, less any that orders fewer rows than another."""
    timely = [column for column in free if column.cells and headers.is_temporal(column)]
    unheaded = [c for c in free if who and c.at == 1 and not c.headed and c.kind in NUMERIC]
    timely = timely or [column for column in unheaded if sample.share(*who, column) == 1]
    timely = [column for column in timely if not column.words & headers.ENDS] or timely
    ways = _calendar_times(sample, timely, who)
    ways += [[column] for column in without(timely, *ways) if _counts_time(column)]
    ways = [way for way in ways if not all(sample.fixed(column, *who) for column in way)]
    ways = ways or [[c] for c in timely if c.kind == "date" and c.words == {"date"} and who]
    if ways and not sample.identify(*who, *ways[0]):  # As in date and step.
        pairs = ([*a, *b] for a, b in combinations(ways, 2) if b[0].kind != "date")
        ways[:0] = [way for way in pairs if sample.share(*who, *way) == 1][:1]
    best = max((sample.share(*who, *way) for way in ways), default=0)
    return [way for way in ways if sample.share(*who, *way) >= NEARLY_ALL * best]


def _calendar_times(sample: Sample, timely: Columns, who: Columns) -> list[Columns]:
    """Each date with its time of day, and parts such as year, month and day together."""
    units = {unit_of(column): column for column in reversed(timely)}
    spare = {"quarter", "week"} if "month" in units else set()
    parts = [units[unit] for unit in _PARTS if unit in units and unit not in spare]
    of_day = [column for column in parts if unit_of(column) in _PARTS[5:]]
    dates = [c for c in timely if c.kind == "date" and (of_day or not sample.fixed(c, *who))]
    dates = [c for c in dates if not dates[1:] or headers.names_time(c) or c.words & headers.STARTS]
    ways: list[Columns] = [[date] if ":" in date.cells[0] else [date, *of_day] for date in dates]
    return [*ways, parts] if len(parts) > 1 and not (dates and parts == of_day) else ways


def _counts_time(column: Column) -> bool:
    """Years that repeat under another header, such as "joined", need not be the time."""
    if column.years:
        named = column.words & (headers.TIME | headers.STARTS)
        return bool(named) or column.unique or not column.header
    readable = column.kind != "text" or column.numbered or column.words & DATE
    return bool(readable) and column.kind != "date" and not column.calendar


def _counters(sample: Sample, free: Columns, within: Columns) -> list[Columns]:
    """Numbers, alone or in twos, that tell apart the rows of each group by counting them."""

    def counts(way: Columns) -> bool:
        return sample.share(*within, *way) == 1 and sample.distinct(*way) <= 2 * longest

    longest = np.bincount(sample.key(*within)).max()
    numbers = [c for c in free if (c.kind == "integer" or c.numbered) and sample.varies(c, *within)]
    numbers = [column for column in numbers if not column.words & headers.MEASURE]
    alone: list[Columns] = [[column] for column in numbers if counts([column])]
    return (alone or [list(pair) for pair in combinations(numbers[:6], 2) if counts(pair)])[:3]


def _tie_breakers(sample: Sample, time: Columns) -> list[Columns]:
    """Numbers that tell tied rows apart, and rise with the time or count afresh within each."""
    who, rest = sample.subject, without(sample.free, time)
    moved = sample.steps(time, who, time) > 0
    keys = [c for c in rest if c.kind != "text" and sample.share(*who, *time, c) == 1]
    rising = [[c] for c in keys if moved.sum() > 1 and all(sample.steps([c], who, time)[moved] > 0)]
    return [*rising, *_counters(sample, rest, [*who, *time])]


def time_options(sample: Sample, free: Columns, who: Columns) -> list[Columns]:
    """The ways to order the rows, likeliest first. No column stands for the file's order."""
    if ways := named_times(sample, free, who):
        return ways
    numbers = [c for c in free if c.kind in (*NUMERIC, "date") or c.numbered or c.calendar]
    numbers = [c for c in numbers if not (c.words & headers.MEASURE or sample.fixed(c, *who))]
    hinted = [c for c in numbers if c.words & (headers.TIME | headers.ELAPSED) or c.kind == "date"]
    hinted.sort(key=lambda column: "age" in column.words)  # Time since entry is commoner.
    others = sorted(without(numbers, hinted), key=lambda c: (c.kind == "text", c.novelty))
    ways = [[c] for c in hinted if sample.share(*who, c) > 0.5] + _counters(sample, others, who)
    return [*ways, [], *([c] for c in others if sample.share(*who, c) > 0.8 and [c] not in ways)]


def time(sample: Sample) -> Question | None:
    if not sample.by_observation or sample.choices.time is not None:
        return None
    free, who, choices = sample.free, sample.subject, sample.choices
    ways = time_options(sample, free, who)
    first, plain = ways[0], [] not in ways
    if first and _comes_round(sample, first):
        ways, plain = [[]], True
    elif first and plain and _runs_its_own_way(sample, first):
        ways, plain = [[], *ways], False
    elif first and sample.share(*who, *first) < 1:
        ways += [[*first, *more] for more in _tie_breakers(sample, first)]
    if choices.every or choices.idle or choices.until:
        ways = [way for way in ways if way] or ways
    labels = {tuple(way): f"In order of {spoken(*way)}" for way in ways} | {(): "In file order"}
    options = [Option({"time": named(way)}, labels[tuple(way)], plain) for way in ways]
    for column in filter(_is_worded, free):
        if _needs_order(sample, column, before := without(first, [column])):
            by_labels = Option({"time": named([*before, column])}, "")
            if isinstance(choices.time_order, list | tuple):
                return Question("", [by_labels])
            options[:0] = map(by_labels.joined, _label_orders(column))
            return Question(_UNORDERED.format(spoken(column)), options, always=True)
    return Question("What puts the rows in order?", options)


def _comes_round(sample: Sample, time: Columns) -> bool:
    """Hours or months that come round, as 23, 0, 1 does, are in order already."""
    cycle = _CYCLES.get(unit_of(time[0]), 7 * time[0].calendar) * (not time[0].durations)
    steps = sample.steps(time[:1], sample.subject)
    falls, within = -steps[steps < 0], not (sample.numbers(time[0]) > cycle + 1).any()
    return bool(cycle and within and 0 < 2 * len(falls) <= len(steps) and falls.min() > cycle / 2)


def _runs_its_own_way(sample: Sample, time: Columns) -> bool:
    """A game's clock counts down, and a count that goes 1, 2, 3, 1, 2, 3 has rounds."""
    steps = sample.steps(time[-1:], sample.subject)
    falls, rises = np.sum(steps < 0), np.sum(steps > 0)
    rounds = sample.share(*sample.subject, *time) <= 0.7 and 0 < 2 * falls <= rises
    counts_down = time[-1].kind == "clock" and falls > 4 * rises
    return bool(counts_down or (rounds and time[0].kind != "date"))


def _is_worded(column: Column) -> bool:
    """It has a few labels that recur, and neither a calendar nor their numbers order them."""
    if column.kind != "text" or column.calendar or column.novelty > 0.5 or column.distinct > 99:
        return False
    return not column.numbered or len(set(map(period_number, column.counts))) < column.distinct


def _needs_order(sample: Sample, column: Column, time: Columns) -> bool:
    """Its labels alone could order some rows, which are in the alphabet's order or in no one."""
    within = [*sample.subject, *time]
    if not sample.share(*within) < sample.share(*within, column) == 1:
        return False
    cells, timely = [cell.lower() for cell in column.typed], headers.names_time(column)
    moves = {(cells[a], cells[b]) for a, b in zip(*sample.successive(within), strict=True)}
    if any((b, a) in moves for a, b in moves):
        return timely or (bool(time) and column.distinct == 2 and sample.share(*within) < 0.8)
    return (timely or column.distinct > 2) and all(a < b for a, b in moves)


def _label_orders(column: Column, *given: tuple[str, ...]) -> list[Option]:
    """By the numbers in the labels. Ties, as of Spring and Fall, may go either way."""

    def place(label: str) -> float:
        unit = max(SECONDS.get(unit_named(word), 1) for word in words(label) | {""})
        absent = np.inf if words(label) & (headers.ENDS | {"final"}) else -np.inf
        return float(np.nan_to_num(period_number(label) * unit, nan=absent))

    labels = sorted(column.counts)
    orders = [*given, *(tuple(sorted(way, key=place)) for way in (labels, labels[::-1]))]
    orders += permutations(labels) if len(labels) < 4 else ()
    return [Option({"time_order": list(way)}, " → ".join(way)) for way in dict.fromkeys(orders)]


def direction(sample: Sample) -> Question | None:
    if not sample.by_observation or sample.choices.time_order or not sample.time:
        return None
    if _is_worded(last := sample.time[-1]):
        options = _label_orders(last, tuple(last.counts))
        return Question(_UNORDERED.format(spoken(last)), options, always=True)
    ways = {"falling": "The largest came first", "rising": "The smallest came first"}
    options = [Option({"time_order": way}, label) for way, label in ways.items()]
    backwards = last.kind != "date" and last.words & headers.BACKWARDS
    return Question(f"Which way does {spoken(last)} run?", options) if backwards else None


def ties(sample: Sample) -> Question | None:
    if sample.layout != "long" or sample.choices.ties or not sample.time:
        return None
    steps = sample.steps(sample.time, sample.subject)
    tied, steps = (steps == 0).any(), steps if steps.any() else sample.steps(sample.time, ())
    if not tied or np.sum(steps < 0) <= 10 * np.sum(steps > 0):
        return None
    ways = {"reversed": "The lower row came first", "as-written": "The upper row came first"}
    options = [Option({"ties": way}, label) for way, label in ways.items()]
    return Question("The newest rows are on top. Of two with one time, which came first?", options)
