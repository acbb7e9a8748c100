"""What orders the rows of a log, and which way its times and its ties run."""

import math
from contextlib import suppress
from itertools import permutations

import numpy as np

from markov_core.chain.units import SECONDS
from markov_core.errors import Undecided
from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.time_columns import time_options, with_counter
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.cells import Unreadable
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words
from markov_core.files.times.clocks import clock_of
from markov_core.files.times.period_labels import period_number

_UNORDERED = "The labels of {} do not say which comes first. Take an order, or list one."


def time(sample: Sample, choices: Choices) -> Question | None:
    if choices.layout not in ("long", "columns") or choices.time is not None:
        return None
    subject = sample.pick(choices, "subject")
    free = sample.free(choices)[:COLUMNS_JUDGED]
    found = with_counter(sample, free, subject) or time_options(sample, free, subject)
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
            if isinstance(choices.time_order, list | tuple):
                return Question("", [Option({"time": named([*before, column])}, "")])
            return Question(_UNORDERED.format(spoken([column])), [*listed, *options], always=True)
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


def _is_worded(column: Column) -> bool:
    """It has a few labels that recur, and neither a calendar nor their numbers order them."""
    if column.kind != "text" or column.calendar or column.novelty > 0.5 or column.distinct > 99:
        return False
    return not column.numbered or len(set(map(period_number, column.counts))) < column.distinct


def _needs_order(sample: Sample, column: Column, subject: Columns, time: Columns) -> bool:
    """Its labels alone could order some rows, which are in the alphabet's order or in no one."""
    if not _is_worded(column):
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
    if _is_worded(last[0]):
        orders = dict.fromkeys(map(tuple, [last[0].counts, *_label_orders(last[0])]))
        options = [Option({"time_order": list(order)}, " → ".join(order)) for order in orders]
        return Question(_UNORDERED.format(spoken(last)), options, always=True)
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
