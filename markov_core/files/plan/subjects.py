"""Whose sequence each row of a log belongs to, and the attributes that group the sequences."""

from collections import Counter
from itertools import combinations, product

import numpy as np

from markov_core.files.plan import headers
from markov_core.files.plan.ordering import named_times, time_options
from markov_core.files.plan.panels import period_groups
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.spells import is_mark, pairs_off
from markov_core.files.sequences.gathering import is_flag
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import Column
from markov_core.files.times.clocks import unit_of
from markov_core.numerics import Ints

MAX_GROUPS = 30
"""An attribute with more values than this does not divide the sequences into groups."""


def named_subjects(sample: Sample, free: Columns) -> list[Column]:
    """The columns that repeat and are headed as subjects, or open a log that has no header."""

    def is_named(column: Column) -> bool:
        counts_steps = column.words <= headers.COUNTER and not sample.in_runs(column)
        unseen = column.words & headers.SUBJECT and not sample.table.whole
        fits = (sample.share(column) < 1 or unseen) and column.kind not in ("date", "clock")
        # A report may name each subject on its first row alone.
        filled = 2 * len(column.cells) > sample.size or (column.unique and column.typed[0])
        return headers.names_subject(column) and bool(fits and filled) and not counts_steps

    first, *second = sample.table.filled[:2]
    if second and not first.headed and first in free and not headers.is_temporal(first):
        timed = second[0].kind != "text" and sample.share(first, *second) == 1 and len(free) > 2
        runs = first.kind == "integer" and sample.in_runs(first)
        return [first] if runs or (timed and sample.share(first) < 0.6) else []
    found = list(filter(is_named, without(free, *period_groups(free))))
    # A word such as "device" over yes and no, or over what each visitor keeps, is an attribute.
    sure = [column for column in found if column.words & (headers.PERSON | headers.IDENTIFIER)]
    things = [column for column in found if not is_flag(column) or sample.in_runs(column)]
    found = sure + [c for c in without(things, sure) if all(sample.varies(c, who) for who in sure)]
    found.sort(key=lambda c: (not (c.words & headers.SUBJECT or c.words == {"id"}), -c.distinct))
    return [column for column in found if column.distinct > 1] or found[:1]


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
    clocks = [c for c in time if headers.is_temporal(c) or c.words & headers.ELAPSED]
    others = [column for column in without(rest, clocks) if _may_be_subject(sample, column)]
    ways = dict.fromkeys(_divided(sample, ids, others, time), True)
    if not ids or (ids[0].distinct == 1 and not time):
        ways |= _unnamed(sample, others, time)
    labels = {way: f"A sequence for each {spoken(*way)}" for way in ways} | {(): "One sequence"}
    options = [Option({"subject": named(way)}, labels[way], plain) for way, plain in ways.items()]
    return Question("Whose sequence is each row part of?", options)


def _may_be_subject(sample: Sample, column: Column) -> bool:
    repeats = column.kind in ("integer", "text") and 1 < column.distinct < len(column.cells)
    timely = (column.calendar or unit_of(column)) and (column.at or not sample.in_runs(column))
    return repeats and not (timely or column.words & headers.MEASURE or is_mark(column))


def _divided(sample: Sample, ids: Columns, others: Columns, time: Columns) -> list[Columns]:
    """The subjects, and each of them divided by each column that may split it."""
    if not ids or ("case" in ids[0].words and sample.state[0].words & {"activity", "concept"}):
        return [(who,) for who in ids[:1]]  # A process log has its cases.
    who, *more = ids
    crossed = [(who, c) for c in more if sample.varies(c, who) and sample.varies(who, c)]
    pairs = [*crossed, *product(ids[:3], others)]
    verdicts = {pair: _splits(sample, *pair, time) for pair in pairs}
    splits = [pair for pair in pairs if verdicts[pair]]
    # The file may go game by game, while players come and go.
    games = [c for c in others if sample.in_runs(c) and not sample.in_runs(who)]
    games = [c for c in games if sample.distinct(c, who) > 1.5 * who.distinct]
    whole = [(column,) for column in (*ids, *games)]
    # Under standard headers it takes evidence to ask. Under others it takes evidence not to.
    possible = [p for p in pairs if verdicts[p] is None and not headers.is_standard(*sample.state)]
    return [*(splits + whole if who.distinct > 1 else whole + splits), *crossed, *possible]


def _splits(sample: Sample, who: Column, part: Column, time: Columns) -> bool | None:
    """Whether a subject has a sequence for each value of `part`; None if the rows do not show."""
    state, pieces = sample.state[0], sample.distinct(who, part)
    if pieces in (sample.distinct(who), sample.size):
        return False
    if time and sample.share(who, *time) < 0.8 and sample.identify(who, part, *time):
        return True
    if not sample.varies(part, state) and headers.hints_state(part):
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
    if not few or pairs_off(sample, part, [who, state]):
        return False
    # Two raters of one firm take turns, or a state follows from its own rater's last.
    states, (own, later) = sample.key(state), sample.successive([who, part], time)
    previous = np.zeros(sample.size, np.int64)
    previous[after] = states[before]
    gain = _foreseen(states[own], states[later]) - _foreseen(previous[later], states[later])
    turns = part.distinct <= 3 and switches > 0.8 * len(before) > 1
    if turns or gain > max(1.5 * np.sqrt(len(later)), 1):
        return True
    return None if gain >= 0 else False


def _foreseen(before: Ints, after: Ints) -> int:
    """How many of the moves go to the commonest successor of their state."""
    counts = Counter(zip(before.tolist(), after.tolist(), strict=True))
    return sum({state: n for (state, _), n in counts.most_common()[::-1]}.values())


def _unnamed(sample: Sample, others: Columns, time: Columns) -> dict[Columns, bool]:
    """No header names a subject, so any column that repeats may be one. Some plainly are."""
    state, tied = sample.state[0], bool(time) and sample.share(*time) < 0.9
    times = {c: time or time_options(sample, without(sample.free, [c]), [c])[0] for c in others}
    keys = [column for column in others if sample.identify(column, *times[column])]
    ids = [c for c in others if c.numbered or (sample.in_runs(c) and c.novelty < 0.25)]
    if time and not tied and _is_calendar_series(sample, time):
        others = ids
    elif not time:
        leading = [c for c in others if c.at < state.at or c.distinct > state.distinct]
        others = [column for column in others if column in (*ids, *keys, *leading)]
    others = sorted(others, key=lambda c: (c not in keys, c not in ids, c.kind != "text"))
    pairs = combinations(others[:6] if tied and not keys else (), 2)
    ways: list[Columns] = [pair for pair in pairs if sample.identify(*pair, *time)]
    if not (tied or ids) and (time or not keys):
        ways.append(())
    for at, who in enumerate(others):
        parts = without(others, [who]) if at < 4 else []
        ways += [(who,), *_divided(sample, [who], parts, times[who])]
    if tied:
        sure = [column for column in keys if column in ids or column.words & headers.PLACE]
    else:
        sure = [column for column in others if column.numbered and column.at == 0]
    return {way: bool(sure) and list(way[:1]) == sure == others[:1] for way in [*ways, ()]}


def _is_calendar_series(sample: Sample, time: Columns) -> bool:
    """There is a row for each day, month or year, with few missing."""
    steps = np.diff(np.sort(sample.numbers(*time)))
    least = steps.min(initial=np.inf)
    long = least > 80_000 if time[0].kind == "date" or len(time) > 1 else unit_of(time[0])
    return bool(long and 2 * np.sum(steps < 1.2 * least) > len(steps))


def groups(sample: Sample) -> Columns:
    """The attributes that have a few values, and one for nearly each sequence."""
    free, who = sample.unused[:COLUMNS_JUDGED], sample.subject
    subjects = sample.distinct(*who)

    def is_group(column: Column) -> bool:
        few = 1 < column.distinct <= MAX_GROUPS and (column.distinct == 2 or not column.unique)
        if not few or column.kind == "decimal" or 2 * len(column.cells) <= sample.size:
            return False
        if not (sample.by_observation or (sample.layout == "wide" and sample.time)):
            return not headers.is_index(column)
        return (
            bool(who) and 50 * (sample.distinct(*who, column) - subjects) < sample.size - subjects
        )

    free = without(free, *period_groups(free)) if sample.layout == "wide" else free
    return list(filter(is_group, [*free, *who[:2]]))[:12]
