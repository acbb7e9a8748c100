"""In a table with a row for each observation: which column is the state, and whose it is."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, product

import numpy as np

from markov_core.files.plan import headers
from markov_core.files.plan.ordering import named_times, time_options
from markov_core.files.plan.panels import period_groups
from markov_core.files.plan.sample import (
    COLUMNS_JUDGED,
    Option,
    Question,
    Sample,
    named,
    option_of,
    spoken,
)
from markov_core.files.plan.spells import is_mark, pairs_off
from markov_core.files.plan.values import is_measurement
from markov_core.files.sequences.gathering import is_flag
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.times.clocks import unit_of
from markov_core.numerics import Ints


def named_subjects(sample: Sample, free: Columns) -> list[Column]:
    """The columns that repeat and are headed as subjects, or open a file that has no header."""
    found = [c for c in without(free, *period_groups(free)) if headers.names_subject(c)]
    found = [c for c in found if c.kind not in ("date", "clock")]
    found = [c for c in found if not c.words <= headers.COUNTER or sample.in_runs(c)]
    first, *second = sample.table.filled[:2]
    if second and not first.headed and first in free and not headers.is_temporal(first):
        counts = second[0].kind != "text" and sample.share(first, *second) == 1 and len(free) > 2
        runs = first.kind == "integer" and sample.in_runs(first) and len(free) < 4
        found = [first] * (runs or (counts and sample.share(first) < 0.6))
    found = [
        c
        for c in found
        if sample.share(c) < 1 or (c.words & headers.SUBJECT and not sample.table.whole)
    ]
    # A word such as "device" over a value that each visitor keeps is an attribute.
    sure = [c for c in found if c.words & (headers.PERSON | headers.IDENTIFIER)]
    found = [c for c in found if c in sure or all(sample.varies(c, who) for who in sure)]
    found.sort(key=lambda c: (not (c.words & headers.SUBJECT or c.words == {"id"}), -c.distinct))
    return [column for column in found if column.distinct > 1] or found[:1]


def state_options(sample: Sample, free: Columns) -> list[Option]:
    """The columns that could be the states, likeliest first."""

    def drop(unwanted: Iterable[Column]) -> None:
        columns[:] = without(columns, list(unwanted)) or columns

    def hinted(column: Column) -> bool:
        return bool(column.words & headers.STATE_LIKE)

    columns, binned = list(free[:COLUMNS_JUDGED]), sample.choices.binned
    who = sample.subject or named_subjects(sample, columns)[:1]
    time = sample.time or next(iter(named_times(sample, without(columns, who), who)), [])
    drop(c for c in columns if headers.names_subject(c) or c in who or sample.numbers_rows(c))
    drop(
        c
        for c in columns
        if c in time or headers.is_temporal(c) or (binned and c.kind not in NUMERIC)
    )
    drop(c for c in columns if who and c.at == 1 and not c.headed and sample.share(*who, c) == 1)
    drop(filter(is_mark, columns))
    drop(c for c in columns if sample.distinct(c) == 1)
    drop(c for c in columns if c.kind == "text" and c.novelty > 0.7 and c.distinct > 11)
    steady = [column for column in columns if who and sample.fixed(column, *who)]
    drop(c for c in steady if any(map(hinted, without(columns, steady))) or not hinted(c))
    amounts = [c for c in columns if is_measurement([c]) or c.words & headers.MEASURE]
    # A column may tell apart the rows of one time, or of one bout, whatever its header says.
    tied = not who and time and sample.share(*time) < 0.9
    keys = [c for c in without(columns, amounts) if tied and sample.identify(*time, c)]
    worded = who or any(map(hinted, without(columns, keys)))
    drop(c for c in amounts if worded and not binned and not hinted(c))
    marks = [a for a, b in combinations(columns[7::-1], 2) if pairs_off(sample, a, [*who, b])]
    rivals = [column for column in without(columns, keys) if hinted(column)]
    plain = [c for c in without(rivals, marks, steady) if headers.names_state(c)]
    coded = any(c.kind != "text" for c in plain) and any(
        c.kind == "text" for c in without(columns, keys)
    )
    exact = [column for column in plain if column.words in ({"state"}, {"concept", "name"})]
    plain = exact or ([] if len(rivals) > 1 or coded else plain)

    def rank(c: Column) -> tuple[object, ...]:
        odd = c in keys or c in marks, not headers.names_state(c), 2 * len(c.cells) < sample.size
        id_like = c.kind != "text" or c.numbered, sample.in_runs(c) or c.novelty > 0.5
        return *odd, not hinted(c), c in amounts, *id_like, c.at if c.headed else -c.at

    return [
        option_of("long", [c], c in plain) for c in sample.unmirrored(sorted(columns, key=rank))
    ]


def subject(sample: Sample) -> Question | None:
    if sample.layout != "long" or sample.choices.subject is not None:
        return None
    ids = named_subjects(sample, sample.free)
    rest = without(sample.unmirrored([*sample.state, *sample.free]), sample.state, ids)
    times = time_options(sample, rest, ids[:1]) if ids else named_times(sample, rest, ())
    time = sample.time or next(iter(times), [])
    counters = len(time) == 2 and time[0].kind == "integer" and not unit_of(time[1])
    if counters and not (ids or sample.time):
        time = time[1:]  # In trial and step, the first says whose rows they are.
    others = [c for c in without(rest, time) if c.kind in ("integer", "text") and c.distinct > 1]
    others = [c for c in others if not (c.unique or c.words & headers.MEASURE or is_mark(c))]
    others = [
        c for c in others if not (c.calendar or unit_of(c)) or (not c.at and sample.in_runs(c))
    ]
    ways = dict.fromkeys(_divided(sample, ids, others, time), True)
    if not ids or (ids[0].distinct == 1 and not time):
        ways |= _unnamed(sample, others, time)
    labels = {way: f"A sequence for each {spoken(*way)}" for way in ways} | {(): "One sequence"}
    options = [Option({"subject": named(way)}, labels[way], plain) for way, plain in ways.items()]
    return Question("Whose sequence is each row part of?", options)


def _divided(sample: Sample, ids: Columns, others: Columns, time: Columns) -> list[Columns]:
    """The subjects, and the first of them divided by each column that may split it."""
    if not ids or ("case" in ids[0].words and sample.state[0].words & {"activity", "concept"}):
        return [(who,) for who in ids[:1]]  # A process log has its cases.
    who, *more = ids
    crossed = [c for c in more if sample.varies(c, who) and sample.varies(who, c)]
    pairs = [*product([who], crossed), *product(ids[:3], others)]
    splits = [pair for pair in pairs if _splits(sample, *pair, time)]
    # The file may go game by game, while players come and go.
    games = [c for c in others if sample.in_runs(c) and not sample.in_runs(who)]
    games = [c for c in games if sample.distinct(c, who) > 1.5 * who.distinct]
    alone = [(column,) for column in (*ids, *games)]
    return [*splits * (who.distinct > 1), *alone, *splits, *((who, part) for part in crossed)]


def _splits(sample: Sample, who: Column, part: Column, time: Columns) -> bool:
    """Whether each subject's rows may be several sequences, one for each value of `part`."""
    state, pieces = sample.state[0], sample.distinct(who, part)
    if pieces in (sample.distinct(who), sample.size):
        return False
    if time and sample.share(who, *time) < 0.8 and sample.identify(who, part, *time):
        return True
    if not sample.varies(part, state) and part.words & headers.STATE_LIKE:
        return False  # It is the state's category.
    (before, after), parts = sample.successive([who], time), sample.key(part)
    switches = np.sum(parts[before] != parts[after])
    few = part.kind == "text" and part.distinct <= 6
    if few and not (sample.table.whole or sample.in_runs(who)):
        return True  # A sample lacks the rows between, so it cannot rule raters out.
    if switches == pieces - sample.distinct(who):  # One stretch follows another, as sessions do.
        counts = part.numbered or (abs(sample.steps([part], [who], time)) <= 1).all()
        lasting = pieces <= 0.6 * sample.size and not is_flag(part)
        return lasting and bool(counts or not time or sample.fixed(who, part))
    if few and switches > 0.8 * len(before) > 1:  # They take turns.
        return part.distinct <= 3 and not pairs_off(sample, part, [who, state])
    # Two raters of one firm: a state follows from its own rater's last, not from the last row.
    states, (own, later) = sample.key(state), sample.successive([who, part], time)
    previous = np.zeros(sample.size, np.int64)
    previous[after] = states[before]
    apart, mixed = (
        _likeliest_moves(last, states[later]) for last in (states[own], previous[later])
    )
    return few and bool(apart - mixed > max(1.5 * np.sqrt(len(later)), 1))


def _likeliest_moves(before: Ints, after: Ints) -> int:
    """How many of the moves go to the commonest successor of their state."""
    counts = Counter(zip(before.tolist(), after.tolist(), strict=True))
    return sum({state: n for (state, _), n in counts.most_common()[::-1]}.values())


def _unnamed(sample: Sample, others: Columns, time: Columns) -> dict[Columns, bool]:
    """No header names a subject, so any column that repeats may be one."""
    state, tied = sample.state[0], bool(time) and sample.share(*time) < 0.9
    times = {c: time or time_options(sample, without(sample.free, [c]), [c])[0] for c in others}
    keys = [column for column in others if sample.identify(column, *times[column])]
    ids = [c for c in others if c.numbered or (sample.in_runs(c) and c.novelty < 0.25)]
    if time and not tied and _is_calendar_series(sample, time):
        others = ids
    elif not time:
        others = [
            c for c in others if c in ids + keys or c.at < state.at or c.distinct > state.distinct
        ]
    others = sorted(others, key=lambda c: (c not in keys, c not in ids, c.kind != "text"))
    pairs = combinations(others[:6] if tied and not keys else (), 2)
    ways: list[Columns] = [pair for pair in pairs if sample.identify(*pair, *time)]
    ways += [()] * (not tied and not ids and bool(time or not keys))
    for at, who in enumerate(others):
        ways += [(who,), *_divided(sample, [who], without(others, [who]) * (at < 4), times[who])]
    sure = [c for c in keys if tied and (c in ids or c.words & headers.PLACE)]
    sure = sure or [c for c in others if c.numbered and not c.at and not tied]
    return {way: way[:1] == tuple(sure) == tuple(others[:1]) != () for way in [*ways, ()]}


def _is_calendar_series(sample: Sample, time: Columns) -> bool:
    """There is a row for each day, month or year, with few missing."""
    steps = np.diff(np.sort(sample.numbers(*time)))
    least = steps.min(initial=np.inf)
    long = least > 80_000 if time[0].kind == "date" or len(time) > 1 else unit_of(time[0])
    return bool(long and 2 * np.sum(steps < 1.2 * least) > len(steps))
