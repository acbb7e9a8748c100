"""Which columns of a wide table hold one set of states, as against ids and attributes."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import takewhile, zip_longest

import numpy as np

from markov_core.errors import Undecided
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, option_of
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.values import bin_options, is_measurement
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column, period_stem
from markov_core.files.times.clocks import header_times

_YEAR = re.compile(r"(?<!\d)(1[89]|20)\d\d(?!\d)")


def period_groups(free: Columns) -> list[list[Column]]:
    """Sets of columns that are headed as periods of one variable, the largest first."""
    stems = defaultdict(list)
    for column in free:
        stems[period_stem(column.header)].append(column)
    groups = [group for stem, group in stems.items() if stem is not None and len(group) > 1]
    return sorted(groups, key=len, reverse=True)


def is_series(sample: Sample) -> bool:
    """Each row has a time of its own, and nothing says whose it is."""
    others = [column for column in sample.free if period_stem(column.header) is None]
    timed = [column for column in others if headers.is_temporal(column) and column.unique]
    ids = any(c.kind == "text" and c.unique for c in without(others[:1], timed))
    return bool(sample.time or (timed and not ids and not any(map(headers.names_subject, others))))


def _is_numbering(column: Column) -> bool:
    return column.kind == "integer" and column.unique and len(column.cells) > 3


def _value(cell: str) -> str:
    return cell.lower().removesuffix(".0")


def _shares(column: Column, others: Columns) -> bool:
    """Most of its cells occur in the others, and it does not just number the rows."""
    values = {_value(cell) for other in others[:COLUMNS_JUDGED] for cell in other.counts}
    shared = sum(count for cell, count in column.counts.items() if _value(cell) in values)
    return not _is_numbering(column) and 2 * shared >= len(column.cells) > 0


def alike(columns: Columns) -> list[Column]:
    """The largest set of columns that draw on the same values, if there are two or more."""
    rest = [c for c in columns if c.kind in ("text", "integer") and not headers.is_temporal(c)]
    rest, best = [column for column in rest if not _is_numbering(column)], list[Column]()
    for seed in (column for column in rest[:: len(rest) // 12 + 1] if column not in best):
        near = [c for c in rest if c.distinct <= 4 * seed.distinct + 8 and _shares(seed, [c])]
        best = max(best, [c for c in rest if c in near or _shares(c, near)], key=len)
    return best if len(best) > 1 else []


def named_pair(columns: Columns) -> list[Column]:
    """Headers such as "from" and "to", or "rating_start" and "rating_end", over states."""
    usable = [c for c in columns[:COLUMNS_JUDGED] if c.kind in ("text", "integer") and not c.years]
    usable = [c for c in usable if not c.words & (headers.TIME | headers.ELAPSED)]
    for opening, closing in headers.FROM_AND_TO:
        for first in (c for c in usable if c.words & opening or headers.names_state(c)):
            for second in (c for c in usable if c.words & closing and c is not first):
                shared = first.counts.keys() & second.counts.keys() or "from" in first.words
                if shared and first.words - opening in (second.words - closing, frozenset()):
                    return [first, second]
    return []


def line_options(sample: Sample, free: Columns) -> list[Option]:
    """Lines with no header: their states run from the first column whose values come again."""
    used = [column for column in free[:COLUMNS_JUDGED] if column.cells]
    ragged = len({len(c.cells) for c in used}) > 2 or sample.ragged
    run = [c for c in used if _shares(c, without(used, [c])) and not headers.is_temporal(c)]
    run = [] if run and used[-1].kind == "text" and is_measurement(run) else run
    if not (run or ragged or sample.choices.binned) or len(used) < 2:
        return []
    before = [c for c in used if c.at < run[0].at] if run else used[: used[0].unique]
    states = without(used, before)
    if ragged:  # A first state, such as a landing page, need not come again.
        opening = [c for c in before[-1:] if not c.unique and c.kind == states[0].kind]
        return [option_of("wide", [column]) for column in (*opening, states[0])]
    if len(states) < 2 or 0 < 2 * len(run) < len(states):
        return []
    if run == used[:2] and len(used) <= 3:
        return [option_of("pairs", run, len(used) == 3 and sample.share(*run) == 1)]
    ways = [run, states[:1]] if run and states[-1] not in run else [states[:1]]
    ways += [[column] for column in before[-1:] if not column.unique and len(before) == 1]
    dated = headers.is_temporal(used[0]) and used[0].unique
    return [*[option_of("columns", states)] * dated, *(option_of("wide", way) for way in ways)]


def unnamed_options(sample: Sample, free: Columns) -> list[Option]:
    """Columns with the same values may be periods, less the first or last; subjects; or a pair."""
    free = [c for c in free if not (headers.names_subject(c) or headers.is_temporal(c))]
    run = [c for c in free if c.kind in NUMERIC] if sample.choices.binned else alike(free)
    if len(run) < 2:
        return []
    if is_series(sample):
        return [option_of("columns", run), option_of("wide", run)]
    ways = [run, run[::-1]] if len(run) == 2 else [run, run[1:], run[:-1], run[::-1]]
    layout = "pairs" if len(run) == 2 else "wide"
    return [*(option_of(layout, way) for way in ways), option_of("columns", run)]


def period_options(sample: Sample, free: Columns) -> list[Option]:
    """The ways to read columns that are headed as periods."""
    groups = [g for g in period_groups(free) if not sample.choices.binned or g[0].kind in NUMERIC]
    stated = [group for group in groups if group[0].words & headers.STATE]
    groups = stated if len(stated) == 1 else groups[:8]
    each = [_group_options(sample, free, group, alone=len(groups) == 1) for group in groups]
    return [option for rank in zip_longest(*each) for option in rank if option]


def _group_options(sample: Sample, free: Columns, group: Columns, alone: bool) -> list[Option]:
    first, stem, amounts = group[0], period_stem(group[0].header) or "", is_measurement(group)
    dated = bool(_YEAR.search(first.header)) or not (stem or first.header.isdigit())
    timely = dated or stem in "mqtwy" or bool(first.words & headers.PERIOD_LIKE)
    if not timely and (same := alike(group)) != group and (same or not amounts):
        # Headers such as V1, V2, V3 may only number the columns of any table.
        even = amounts or len({column.kind for column in group}) == 1
        whole = [option_of(layout, group) for layout in ("wide", "columns") if even]
        return [*unnamed_options(sample, free), *whole]
    longer = [] if amounts else _with_neighbours(group, free)
    ways = [*longer[:1], *_orders(sample, group, dated), *longer[1:]]
    # A number after a word such as "pay" or "mouse" may count back in time, or count subjects.
    unsure = not timely and len(stem) > 1
    if first.words & headers.BACKWARDS or any("-" in column.header[1:2] for column in group):
        ways = [*(way[::-1] for way in ways), *ways]
    elif unsure or len(ways) > 1:
        ways += [way[::-1] for way in (ways if unsure else ways[:1])]
    plain = len(ways) == 1 and alone
    down = option_of("columns", group, plain and bool(first.words & headers.SUBJECT))
    if is_series(sample) and not _fills_cycle(group):
        return [down, *(option_of("wide", way, plain and dated) for way in ways)]
    options = [option_of("wide", way, plain) for way in ways]
    if amounts and sample.choices.bins is None and not alone:
        return [options[0].joined(bins) for bins in bin_options(panel=True)]
    return options + [down] * (unsure and alone)


def _orders(sample: Sample, group: Columns, dated: bool) -> list[Columns]:
    """The periods in the order of their headers, and in the file's where that may be meant."""
    written, ordered = [column.header for column in group], group
    with suppress(Undecided):
        if found := header_times(written, sample.choices):
            ordered = [group[at] for at in np.argsort(found[0], kind="stable")]
            dated = found[1] or found[0].min() > 1500
    sure = ordered == group or dated or written == sorted(written)
    return [ordered] if sure else [ordered, group]


def _with_neighbours(group: Columns, free: Columns) -> list[Columns]:
    """The periods with the other columns that have the same values, such as "Baseline"."""

    def belongs(column: Column) -> bool:
        edge = column.words & headers.ENDPOINTS and column.kind == group[0].kind
        return bool(edge or _shares(column, group))

    twins = [other for other in period_groups(free) if len(other) == len(group)]
    others = [c for c in without(free, group, *twins) if not headers.names_subject(c)]
    earlier = [column for column in others if column.at < group[0].at]
    before = [*takewhile(belongs, earlier[::-1])][::-1]
    before = before or [c for c in earlier if c.kind == "text" and _shares(c, group)]
    after = [*takewhile(belongs, (c for c in others if c.at > group[-1].at))]
    inside = [c for c in others if group[0].at < c.at < group[-1].at and belongs(c)]
    middle = sorted([*group, *inside], key=lambda column: column.at)
    sides = [(before, after), (before[-1:], after[:1]), (before, []), ([], after), ([], [])]
    sides += [(before, [c]) for c in others if before and c.at == group[-1].at + 1]  # Endings only.
    ways = dict.fromkeys((*left, *middle, *right) for left, right in sides)
    return [way for way in ways if len(way) > len(group)]


def _fills_cycle(periods: Columns) -> bool:
    """The columns are the twelve months, the four quarters or the seven days of a week."""
    names = [column.header.lower() for column in periods[:13]]
    worded = all(name.isalpha() and period_stem(name) == "" for name in names)
    return (worded and len(names) in (7, 12)) or names == ["q1", "q2", "q3", "q4"]


def rows(sample: Sample) -> Question | None:
    """Whose each row is, and whether it runs on into the next, as a year of months may."""
    choices, free = sample.choices, sample.free
    if sample.by_observation or sample.time:
        return None
    front = [c for c in free if c.at < sample.state[0].at or c.words & {"id"}]
    ids = [c for c in front if headers.names_subject(c) and not c.header[-1].isdigit()]
    ids += [c for c in front if c.unique and c.cells and c.kind in ("text", "integer")]
    own = {"subject": named(ids[:1])} if choices.subject is None else {}
    when = min(filter(headers.is_temporal, free), key=lambda c: not c.years, default=None)
    if when and choices.time is None and _fills_cycle(sample.state):
        labels = [c for c in front if (c.kind == "text" or c in ids) and not headers.is_temporal(c)]
        others = sample.subject or labels
        who = [column for column in others if sample.share(column, when) == 1][:1]
        if not any(column.unique for column in others) and (who or when.unique):
            keywords = {"time": when.name} | ({"subject": named(who)} if own else {})
            plain = when.years and (headers.names_time(when) or not when.header)
            onward = Option(keywords, "One row runs on into the next", plain)
            options = [onward, Option({"time": ""} | own, "Each row is a sequence of its own")]
            return Question("Do the rows follow one another in time?", options)
    return Question("", [Option(own, "")])
