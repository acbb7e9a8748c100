"""Whose sequence each row belongs to, and the attributes that group the sequences."""

from itertools import combinations, product

import numpy as np

from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.panels import period_groups
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, NEARLY_ALL, Sample
from markov_core.files.plan.time_columns import plain_time, time_options
from markov_core.files.plan.values import is_mark, pairs_off
from markov_core.files.sequences.gaps import is_regular, rhythm_of
from markov_core.files.sequences.outcomes import is_flag
from markov_core.files.sequences.plan import Columns, names, without
from markov_core.files.table.columns import Column
from markov_core.files.times.clocks import unit_of
from markov_core.files.times.dates import DAY
from markov_core.files.times.names import PERIOD
from markov_core.numerics import Ints

MAX_GROUPS = 30
"""An attribute with more values than this does not divide the sequences into groups."""
_ATTRIBUTES = 12
_ENOUGH_MOVES = 100
"""With fewer, a likelihood shows nothing."""


def named_subjects(sample: Sample, free: Columns) -> list[Column]:
    """The columns whose headers, or places in a file with none, say that they are subjects."""
    if not free or not free[0].headed:
        if [column.at for column in sample.keyed] != [0, 1] or len(sample.table.filled) < 3:
            return []
        who, when = sample.keyed
        likely = when.kind != "text" and (who.kind == "text" or sample.in_runs(who))
        return [who] * (likely and who in free)
    found = [
        column
        for column in free
        if (headers.names_subject(column) or headers.names_identifier(column))
        and column.kind not in ("date", "clock")
        and (not column.words <= headers.COUNTER or sample.in_runs(column))
        and (
            sample.distinct(column) < sample.size
            or not (
                sample.table.whole or column.words == {"id"} or not headers.names_subject(column)
            )
        )
    ]
    # A word such as "device" over a few values that each subject keeps is an attribute.
    sure = [c for c in found if c.words & (headers.PERSON | headers.IDENTIFIER)]
    found = [
        c
        for c in found
        if c in sure or all(sample.distinct(c, s) > sample.distinct(s) for s in sure)
    ]
    return [column for column in found if column.distinct > 1] or found[:1]


def subject(sample: Sample, choices: Choices) -> Question | None:
    if choices.layout != "long" or choices.subject is not None:
        return None
    state, free = sample.pick(choices, "state")[0], sample.free(choices)[:COLUMNS_JUDGED]
    free = [
        c
        for c in free
        if headers.names_subject(c) or not (sample.share(c) < 0.3 and sample.mirrors(c, state))
    ]
    ids = sorted(
        named_subjects(sample, free), key=lambda c: (not headers.names_subject(c), -c.distinct)
    )
    time: Columns = sample.pick(choices, "time")
    if ids:
        time = time or time_options(sample, without(free, ids), ids[:1])[0][0]
    time = time or plain_time(sample, without(free, ids))
    others = [
        column
        for column in without(free, ids, time)
        if column.kind in ("integer", "text") and 1 < column.distinct < len(column.cells)
        if not (column.words & headers.MEASURE or is_mark(column))
        if not (headers.is_temporal(column) and (column.calendar or unit_of(column)))
        or (column.at == 0 and unit_of(column) == "hour" and sample.in_runs(column))
    ]
    found = [(way, True) for way in _with_splits(sample, state, ids, others, time)] if ids else []
    if not ids or ids[0].distinct == 1:
        unnamed = _unnamed(sample, choices, state, others, time)
        singles = [way[0] for way, _ in unnamed[:3] if len(way) == 1]
        for who in singles[::-1]:
            splits = _with_splits(sample, state, [who], without(others, [who]), time)
            plain = who is singles[0] and unnamed[0][1]
            unnamed[1:1] = [(way, plain) for way in splits if len(way) > 1]
        found = (
            [*found, *(way for way in unnamed if way[0])] if ids and not time else found or unnamed
        )
    options = [
        Option(
            {"subject": named(columns)},
            f"A sequence for each {spoken(columns)}" if columns else "All rows are one sequence",
            plain,
        )
        for columns, plain in found
    ]
    return Question("Whose sequence is each row part of?", options)


def _with_splits(
    sample: Sample, state: Column, ids: Columns, others: Columns, time: Columns
) -> list[Columns]:
    """The subjects, and each of them divided by each column that may split it."""
    first = ids[0]
    if "case" in first.words and state.words & {"activity", "concept"}:
        return [[first]]  # A process log.
    ways: list[Columns] = [[column] for column in ids]
    for other in ids[1:]:
        if not (sample.fixed(first, [other]) or sample.fixed(other, [first])):
            pair = sorted([first, other], key=lambda column: column.at)
            ways.insert(0 if _splits(sample, state, pair[0], pair[1], time) else len(ways), pair)
    for who, part in product(ids[2::-1], others[::-1]):
        if _splits(sample, state, who, part, time):
            unlikely = who is not first or (who.distinct == 1 and sample.fixed(part, [state]))
            ways.insert(len(ways) if unlikely else 0, [who, part])
    if not sample.in_runs(first):  # The file may go game by game, while players come and go.
        crossed = [c for c in others if sample.distinct(c, first) > 1.5 * first.distinct]
        ways += [[column] for column in crossed if sample.in_runs(column)]
    return ways


def _splits(sample: Sample, state: Column, who: Column, part: Column, time: Columns) -> bool:
    """Whether each subject's rows look like several sequences, one for each value of `part`."""
    if sample.fixed(part, [who]) or sample.distinct(who, part) == sample.size:
        return False
    if time and sample.share(who, *time) < 0.8 and sample.share(who, part, *time) >= NEARLY_ALL:
        return True
    (before, after), parts = sample.successive([who], time), sample.key([part])
    states, (own, later) = sample.key([state]), sample.successive([who, part], time)
    # A column that the state determines is its category, unless it is a rater with its own scale.
    if sample.distinct(state, part) == sample.distinct(state) > sample.distinct(part):
        restless = len(later) > 2 and not (states[own] == states[later]).any()
        if part.words & (headers.STATE_LIKE - headers.STATE) or (restless and who.distinct == 1):
            return False
    switches = np.count_nonzero(parts[before] != parts[after])
    # A sample may lack the rows between, so there it takes evidence to rule raters out.
    few = part.kind == "text" and part.distinct <= 6
    thin = few and not (sample.table.whole or sample.in_runs(who))
    if switches == sample.distinct(who, part) - sample.distinct(who) and not thin:  # In stretches.
        rises = sample.numbers([part])[after] - sample.numbers([part])[before]
        counts = part.numbered or (abs(rises) <= 1).all() or headers.names_subject(part)
        lasting = sample.share(who, part) <= 0.6 and not is_flag(part)
        return lasting and bool(counts or not time or sample.fixed(who, [part]))
    if part.distinct > MAX_GROUPS or (part.kind != "text" and sample.fixed(state, [part])):
        return False
    # Two raters of one firm: a state follows from its own rater's last, not from the last row.
    previous = np.zeros(sample.size, np.int64)
    previous[after] = before
    if len(later) < 3:
        kept = (states[own] == states[later]) & (states[previous[later]] != states[later])
        return bool(switches and (thin or kept.sum() == 2))
    if few and part.distinct <= 3 and switches > 0.8 * len(before):
        return not pairs_off(sample, part, [who, state])  # They take turns, and are no marks.
    if len(later) < _ENOUGH_MOVES and sample.table.whole:
        stays, mixed = (np.mean(states[rows] == states[later]) for rows in (own, previous[later]))
        return bool(abs(stays - mixed) > 0.3 and (stays > mixed or stays == 0))
    mixed, apart = (
        _surprise(states[later], states[rows] * sample.size + parts[later])
        for rows in (previous[later], own)
    )
    chance = 2 * np.sqrt(part.distinct) * state.distinct
    return bool(mixed - apart > (-chance if thin else chance))


def _surprise(states: Ints, contexts: Ints) -> float:
    """Minus the log-likelihood of the states, each given its context."""
    pairs = contexts * (states.max() + 1) + states
    given, both = (np.unique(key, return_counts=True)[1] for key in (contexts, pairs))
    return float(given @ np.log(given) - both @ np.log(both))


def _unnamed(
    sample: Sample, choices: Choices, state: Column, others: Columns, time: Columns
) -> list[tuple[Columns, bool]]:
    """No header names a subject, so any column that repeats may be one."""

    def id_like(column: Column) -> bool:
        return column.numbered or (sample.in_runs(column) and column.novelty < 0.25)

    def keyed(column: Column) -> float:
        """The share of rows that it tells apart, together with the likeliest time."""
        rest = without(sample.free(choices)[:COLUMNS_JUDGED], [column])
        return sample.share(column, *(time or time_options(sample, rest, [column])[0][0]))

    if time and _is_calendar_series(sample, time):
        others = list(filter(id_like, others))
    shares = {column: keyed(column) for column in others}
    if not time:
        others = [
            c
            for c in others
            if id_like(c) or c.at < state.at or c.distinct > state.distinct or shares[c] == 1
        ]
    others = sorted(
        others,
        key=lambda c: (
            c.novelty > 0.5 and sample.table.whole,
            shares[c] < NEARLY_ALL,
            not id_like(c),
            c.kind != "text",
        ),
    )
    found: list[tuple[Columns, bool]] = [([column], False) for column in sample.unmirrored(others)]
    if time and sample.share(*time) < 0.9:
        keys = [column for column in others if shares[column] >= 0.8]
        if len(keys) == 1 and shares[keys[0]] >= NEARLY_ALL:
            sure = id_like(keys[0]) or keys[0].words & headers.PLACE or not keys[0].headed
            found[0] = (keys, bool(sure))
        elif not any(shares[column] >= NEARLY_ALL for column in others):
            pairs = combinations(others[:6], 2)
            found[:0] = [
                (pair, False) for pair in pairs if sample.share(*pair, *time) >= NEARLY_ALL
            ]
    elif len(others) == 1 and others[0].at == 0 and id_like(others[0]):
        found[0] = (others, others[0].numbered or not others[0].headed)
    elif others and not id_like(others[0]) and (time or shares[others[0]] < NEARLY_ALL):
        return [([], False), *found]
    return [*found, ([], False)]


def _is_calendar_series(sample: Sample, time: Columns) -> bool:
    """One row for each day, month or year."""
    rhythm = rhythm_of(np.sort(sample.numbers(time)), np.array([0, sample.size]))
    dated = time[0].kind == "date" or len(time) > 1
    long = rhythm.step > 0.9 * DAY if dated else time[0].years or time[0].words & PERIOD
    return bool(long) and rhythm.tied < 0.03 and is_regular(rhythm, False, False, dated)


def row_ids(sample: Sample, choices: Choices) -> Question | None:
    """Where a row is a sequence, its id changes no count, so there is nothing to ask."""
    if choices.layout in ("long", "columns") or choices.subject is not None or choices.time:
        return None
    first = min(column.at for column in sample.pick(choices, "state"))
    free = [c for c in sample.free(choices)[:COLUMNS_JUDGED] if c.at < first or c.words & {"id"}]
    ids = [c for c in free if headers.names_subject(c) and not c.header[-1].isdigit()]
    ids += [c for c in free if c.unique and c.cells and c.kind in ("text", "integer")]
    return Question("", [Option({"subject": named(ids[:1])}, "")])


def groups(sample: Sample, choices: Choices) -> tuple[str, ...]:
    """The attributes that have a few values, and one for each sequence."""
    free, who = sample.free(choices)[:COLUMNS_JUDGED], sample.pick(choices, "subject")
    state = sample.pick(choices, "state")
    if choices.layout == "wide":
        free = without(free, *period_groups(free))
        free = [column for column in free if len(state) > 1 or column.at < state[0].at]
    found = [
        column
        for column in [*free, *who[:2]]
        if 1 < column.distinct <= MAX_GROUPS and column.kind != "decimal"
        if column.distinct == 2 or not column.unique
        if 2 * len(column.cells) > sample.size
    ]
    if choices.layout == "long" or (choices.layout == "wide" and choices.time):
        found = [column for column in found if who and sample.changes(column, who) < 0.02]
    return () if choices.layout == "columns" else names(found[:_ATTRIBUTES])
