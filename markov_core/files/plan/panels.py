"""Which columns of a wide table are its periods, as against ids and attributes."""

import re
from collections import Counter, defaultdict
from itertools import takewhile, zip_longest

import numpy as np

from markov_core.errors import Undecided
from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.plan.values import bin_options, is_measurement
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column, period_stem
from markov_core.files.times.clocks import header_times, month_number
from markov_core.files.times.names import WEEKDAYS

_YEAR = re.compile(r"(?<!\d)(1[89]|20)\d\d(?!\d)")
_PERIOD_WORDS = headers.TIME | headers.ELAPSED | headers.STATE_LIKE | headers.SUBJECT | set("mqwy")
_ENDPOINTS = {"baseline", "initial", "start", "entry", "final", "end", "exit", "last"}


def wide(columns: Columns, plain: bool = False) -> Option:
    label = f"A sequence for each row, {'over' if len(columns) > 1 else 'from'} {spoken(columns)}"
    return Option({"layout": "wide", "state": named(columns)}, label, plain)


def by_column(columns: Columns, plain: bool = False) -> Option:
    label = f"A sequence down each column, {spoken(columns)}"
    return Option({"layout": "columns", "state": named(columns)}, label, plain)


def pairs(columns: Columns) -> Option:
    label = f"Each row is a move from {spoken(columns[:1])} to {spoken(columns[1:])}"
    return Option({"layout": "pairs", "state": named(columns)}, label)


def period_groups(free: Columns) -> list[list[Column]]:
    """Sets of columns that are headed as periods of one variable, the largest first."""
    stems = defaultdict(list)
    for column in free:
        stems[period_stem(column.header)].append(column)
    groups = [group for stem, group in stems.items() if stem is not None and len(group) > 1]
    return sorted(groups, key=len, reverse=True)


def like_states(group: Columns, few: int = 20) -> bool:
    values = Counter(cell for column in group[:COLUMNS_JUDGED] for cell in column.cells)
    measured = any(column.kind == "decimal" for column in group[:3]) and len(values) > 12
    return not measured and (len(values) < few or 2 * len(values) < values.total())


def is_series(free: Columns) -> bool:
    """Each row has a time of its own, and nothing says whose it is."""
    judged = free[:COLUMNS_JUDGED]
    ids = any(headers.names_subject(c) and period_stem(c.header) is None for c in judged)
    first = judged[0] if judged else None
    timed = [c for c in judged if headers.is_temporal(c) and period_stem(c.header) is None]
    named_rows = first is not None and first.kind == "text" and first.unique and first not in timed
    ids = ids or any(c.numbered and c.distinct > 12 and c not in timed for c in judged)
    return not ids and not named_rows and any(column.unique for column in timed)


def _shares(column: Column, values: set[str]) -> bool:
    """Most of its cells are among these values, and it does not just number the rows."""
    numbering = column.kind == "integer" and column.unique and len(column.cells) > 3
    shared = sum(count for cell, count in column.counts.items() if cell.lower() in values)
    return not numbering and 2 * shared >= len(column.cells) > 0


def _values(columns: Columns) -> set[str]:
    return {cell.lower() for column in columns[:COLUMNS_JUDGED] for cell in column.counts}


def alike(columns: Columns) -> list[Column]:
    """The largest set of columns that draw on the same few values, if there are two or more."""
    rest = [column for column in columns[:COLUMNS_JUDGED] if column.categorical]
    best: list[Column] = []
    while len(rest) > len(best):
        members = [rest.pop(0)]
        while joining := [
            column
            for column in rest
            if (_shares(column, _values(members)) or _shares(members[0], _values([column])))
            and max(column.distinct, members[0].distinct)
            <= max(12, 4 * min(column.distinct, members[0].distinct))
        ]:
            members, rest = members + joining, without(rest, joining)
        best = max(best, members, key=len)
    best += [c for c in columns[COLUMNS_JUDGED:] if _shares(c, _values(best[-3:]))]
    return sorted(best, key=lambda column: column.at) if len(best) > 1 else []


def shared_run(columns: Columns) -> Columns:
    """In lines with no header, the last run of columns that draw on the same values."""
    used = [column for column in columns if column.cells or column.header]
    while len(used) > 2 and _counts_lines(used[-1], used[:-1]):
        used.pop()
    pool: Counter[str] = Counter()
    for column in used[1:COLUMNS_JUDGED]:
        pool.update(map(str.lower, column.counts))
    start = 0
    for at, column in enumerate(used[: min(len(used) - 1, COLUMNS_JUDGED // 2)]):
        pool.subtract(map(str.lower, column.counts if at else ()))
        shared = sum(n for cell, n in column.counts.items() if pool[cell.lower()] > 0)
        numbering = column.kind == "integer" and column.unique and len(column.cells) > 3
        opening = at == 0 and _opens_sequences(column, used[-1], shared)
        needed = 0.2 if len(column.cells) < 10 else max(0.2, 0.8 - 2 * column.novelty)
        if column.cells and (shared < needed * len(column.cells) or numbering) and not opening:
            start = at + 1
        elif at - start >= 2:
            break
    return used[start:] if len(used) - start > 1 else []


def _counts_lines(last: Column, states: Columns) -> bool:
    """Numbers after words, or many more numbers than the cells before them have."""
    values = _values(states[1:])
    other = last.distinct > len(values) and not _shares(last, values) and like_states(states[1:])
    return last.kind in NUMERIC and (states[-1].kind == "text" or other)


def _opens_sequences(first: Column, last: Column, shared: int) -> bool:
    """A first state, such as a landing page, need not come again later."""
    if first.headed or first.kind != "text" or first.unique:
        return False
    ragged = 2 * len(last.cells) <= len(first.cells) and first.distinct <= 12 and not first.numbered
    return bool(shared) or ragged or {cell.lower() for cell in first.counts} <= {"start", "begin"}


def period_options(sample: Sample, choices: Choices, free: Columns) -> list[Option]:
    """The ways to read columns that are headed as periods."""
    groups = [g for g in period_groups(free) if not choices.binned or g[0].kind in NUMERIC]
    if len(stated := [group for group in groups if group[0].words & headers.STATE]) == 1:
        return _group_options(sample, choices, free, stated[0], alone=True)
    each = [_group_options(sample, choices, free, g, len(groups) == 1) for g in groups[:12]]
    return [option for rank in zip_longest(*each) for option in rank if option]


def _group_options(
    sample: Sample, choices: Choices, free: Columns, group: Columns, alone: bool
) -> list[Option]:
    header, amounts = group[0].header, is_measurement(group)
    stem = period_stem(header) or ""
    dated = bool(_YEAR.search(header)) or not (stem or header.isdigit())
    timely = dated or bool(group[0].words & _PERIOD_WORDS)
    ways = _orders(group, choices, timely)
    first, last = ways[0][0], ways[0][-1]
    if not timely:
        # Headers such as V1, V2, V3 may only number the columns of any table.
        same = alike(group if len(stem) > 1 else free)
        if not set(group) <= set(same):
            ways = _with_ends_off(same) + ways * (len({c.kind for c in group} - {"empty"}) == 1)
            return list(map(wide, ways))
        ways += [same] * (len(same) > len(group))
    if not amounts:
        ways = [*_with_neighbours(group, free), *ways]
        values = _values(group)  # A first period may stand apart, among the attributes.
        apart = [c for c in without(free, *ways, *period_groups(free)) if c.kind == "text"]
        ways += [[c, *ways[0]] for c in apart[:8] if c.at < first.at and _shares(c, values)][:2]
    # A number after a word such as "pay" or "mouse" may count back in time, or count subjects.
    unsure = not timely and len(stem) > 1
    if group[0].words & headers.BACKWARDS or any("-" in c.header[1:2] for c in group):
        turned = [way[::-1] if way.index(first) < way.index(last) else way for way in ways]
        ways = [*turned, *ways, turned[0][::-1]]
    elif unsure or len(ways) > 1:
        ways += [way[::-1] for way in ways]
    plain = len(ways) == 1 and alone
    if is_series(free) and not _fills_cycle(group):
        subjects = bool(group[0].words & headers.SUBJECT)
        return [by_column(group, plain and subjects), *(wide(way, plain and dated) for way in ways)]
    if amounts and choices.bins is None and not alone:
        way = wide(ways[0])
        return [
            Option(way.keywords | o.keywords, f"{way.label}. {o.label}") for o in bin_options(True)
        ]
    return [*(wide(way, plain) for way in ways), *[by_column(group)] * (unsure and alone)]


def _with_ends_off(run: Columns) -> list[Columns]:
    """The first or last of some columns with the same values may still be no period."""
    return [run, run[1:], run[:-1]] if len(run) > 2 else [run] * bool(run)


def unnamed_options(sample: Sample, choices: Choices, free: Columns) -> list[Option]:
    """Columns with the same values under plain names may be periods, subjects or a pair."""
    rest = [c for c in free if not headers.is_temporal(c) and not headers.names_subject(c)]
    if not (run := alike([c for c in rest if not headers.names_identifier(c)])):
        return []
    if choices.time or is_series(free):
        return [by_column(run), wide(run)]
    if len(run) == 2:
        return [pairs(run), pairs(run[::-1]), by_column(run)]
    return [*map(wide, _with_ends_off(run)), by_column(run)]


def _orders(group: Columns, choices: Choices, timely: bool) -> list[Columns]:
    """The periods in the order of their headers, and in the file's where that may be meant."""
    try:
        found = header_times([column.header for column in group], choices)
    except Undecided:
        found = None
    times, dated = found or (np.arange(len(group), dtype=float), False)
    ordered = [group[at] for at in np.argsort(times, kind="stable")]
    lexical = [c.header for c in group] == sorted(c.header for c in group)
    sure = ordered == group or dated or times.min() > 1500 or (timely and lexical)
    return [ordered] if sure else [ordered, group] if timely else [group, ordered]


def _with_neighbours(group: Columns, free: Columns) -> list[Columns]:
    """The periods with the columns beside them that have the same values, such as "Baseline"."""
    values, rivals = _values(group), [g for g in period_groups(free) if len(g) == len(group)]

    def belongs(column: Column) -> bool:
        edge = column.words and column.words <= _ENDPOINTS and column.kind == group[0].kind
        return bool(edge or _shares(column, values)) and not headers.names_subject(column)

    others = without(free, group)
    before = [*takewhile(belongs, (c for c in reversed(others) if c.at < group[0].at))][::-1]
    after = [*takewhile(belongs, (c for c in others if c.at > group[-1].at))]
    inside = [c for c in without(others, *rivals) if group[0].at < c.at < group[-1].at]
    middle = sorted([*group, *filter(belongs, inside)], key=lambda column: column.at)
    sides = [(before, after), (before[-1:], after[:1]), (before, []), ([], after), ([], [])]
    if before and not after:  # A last period may hold only endings, which no other period has.
        sides.insert(3, (before, [c for c in others if c.at == group[-1].at + 1 and c.categorical]))
    ways = dict.fromkeys((*left, *middle, *right) for left, right in sides)
    return [list(way) for way in ways if len(way) > len(group)]


def _fills_cycle(periods: Columns) -> bool:
    """The columns are the twelve months, the four quarters or the seven days of a week."""
    names = [column.header.lower() for column in periods[:13]]
    months = [month_number(name) * name.isalpha() for name in names]
    week = len(names) == 7 and set(names) <= WEEKDAYS
    return week or months == list(range(1, 13)) or names == ["q1", "q2", "q3", "q4"]


def is_sure(sample: Sample, option: Option) -> bool:
    """Its columns are dates or subjects, which the numbered variables of a log never are."""
    columns = sample.table.pick(option.keywords["state"]) or []
    dates = period_stem(columns[0].header) == "" and len(columns[0].header) > 2
    return dates or _fills_cycle(columns) or option.keywords["layout"] == "columns"


def following_rows(sample: Sample, choices: Choices) -> Question | None:
    """A table of years by months, or of weeks by days, may be one series for each subject."""
    if choices.layout != "wide" or choices.time is not None:
        return None
    free = sample.free(choices)[:COLUMNS_JUDGED]
    years = sorted(filter(headers.is_temporal, free), key=lambda column: not column.years)[:1]
    if not years or not _fills_cycle(sample.pick(choices, "state")):
        return None
    given = sample.pick(choices, "subject")
    others = given or [
        c for c in without(free, years) if c.kind == "text" or headers.names_subject(c)
    ]
    who = [column for column in others if sample.share(column, *years) == 1][:1]
    if any(column.unique for column in others) or not (who or years[0].unique):
        return None
    keywords = {"time": years[0].name} | ({} if given else {"subject": named(who)})
    plain = years[0].years and (headers.names_time(years[0]) or not years[0].header)
    options = [Option(keywords, "One row runs on into the next", plain)]
    options.append(Option({"time": ""}, "Each row is a sequence of its own"))
    return Question(f"Do the rows follow one another in order of {spoken(years)}?", options)
