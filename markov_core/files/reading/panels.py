"""Which columns of a wide table are its periods, as against ids and attributes."""

from collections import Counter, defaultdict

from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.plan import Columns, question
from markov_core.files.reading.roles import names_identifier, names_subject
from markov_core.files.reading.tallies import fills_year
from markov_core.files.table.columns import NUMERIC, Column, period_stem

COLUMNS_JUDGED = 60


def period_groups(free: Columns) -> list[list[Column]]:
    """Sets of columns that are headed as periods of one variable, the largest first."""
    stems = defaultdict(list)
    for column in free:
        stems[period_stem(column.header)].append(column)
    groups = [group for stem, group in stems.items() if stem is not None and len(group) > 1]
    return sorted(groups, key=len, reverse=True)


def shared_run(columns: Columns) -> Columns:
    """The last run of columns that draw on the same values."""
    used = [column for column in columns if column.cells or column.header]
    while len(used) > 2 and used[-1].kind in NUMERIC and used[-2].kind == "text":
        used.pop()  # A count after the states.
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


def _opens_sequences(first: Column, last: Column, shared: int) -> bool:
    """A first state, such as a landing page, need not come again later."""
    if first.headed or first.kind != "text" or first.unique:
        return False
    ragged = 2 * len(last.cells) <= len(first.cells) and first.distinct <= 12 and not first.numbered
    return bool(shared) or ragged or {cell.lower() for cell in first.counts} <= {"start", "begin"}


def panel_periods(free: Columns, timed: Columns, binned: bool) -> Columns:
    groups = period_groups(free)
    if not binned:
        measured = [group for group in groups[:1] if not timed or fills_year(group)]
        groups = [group for group in groups if like_states(group)] or measured
    if len(groups) > 1 and len(groups[1]) == len(groups[0]):
        groups = [group for group in groups if group[0].words & known.STATE_LIKE]
        if len(groups) != 1:
            raise question("Several variables have a column a period.", "state", free)
    if not groups or (timed and len(groups[0]) == 2 and not shared_run(groups[0])):
        return []
    # Beside a date for each row, numbered columns are more often stations or players.
    series = timed and timed[0].unique and not any(map(names_identifier, free))
    if series and not any(map(names_subject, free)) and not fills_year(groups[0]):
        return (
            groups[0]
            if period_stem(groups[0][0].header) in ("", *known.PERIOD, *known.SUBJECT)
            else []
        )
    return groups[0]


def like_states(group: Columns, few: int = 20) -> bool:
    values = Counter(cell for column in group[:COLUMNS_JUDGED] for cell in column.cells)
    measured = any(column.kind == "decimal" for column in group[:3]) and len(values) > 12
    return not measured and (len(values) < few or 2 * len(values) < values.total())
