"""Working out a table's layout, and so the plan for reading it."""

from collections import Counter, defaultdict
from dataclasses import replace

from markov_core.errors import counted, listing
from markov_core.files.choices import LAYOUTS, Choices, Undecided
from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.columns import NUMERIC, Column, period_stem
from markov_core.files.reading.paths import path_mark
from markov_core.files.reading.plan import Columns, Plan, names, question, without
from markov_core.files.reading.roles import is_index, names_identifier, names_subject, plan_long
from markov_core.files.reading.table import Table
from markov_core.files.reading.tallies import fills_year, plan_rows

MAX_GROUPS = 30
"""An attribute with more values than this does not divide the sequences into groups."""
_ATTRIBUTES = 12
_COLUMNS_JUDGED = 60
_ROWS_JUDGED = 2_000


def make_plan(table: Table, choices: Choices) -> Plan:
    state = table.pick(choices.state) or []
    layout, found = _recognise(table, choices, state)
    if layout == "long":
        plan = plan_long(table, choices)
    else:
        plan = plan_rows(table, choices, layout, state or found)
    wanted = {"pairs": 2, "wide": 0, "columns": 0}.get(layout, 1)
    if wanted and len(plan.state) != wanted:
        raise question(f"This layout needs {counted(wanted, 'column')}.", "state", table.filled)
    return replace(plan, groups=_attributes(table, plan))


def _recognise(table: Table, choices: Choices, state: Columns) -> tuple[str, Columns]:
    """The layout, and the columns that hold its states if they were not chosen."""
    others = map(table.pick, (choices.subject, choices.time, choices.weight, choices.outcomes))
    free = without(table.filled, *others) or table.filled
    if choices.layout:
        return choices.layout, state or _columns_for(choices.layout, free)
    if len(state) > 1:
        return "pairs" if len(state) == 2 and _named_pair(state) else "wide", state
    if not state and choices.bins is None:
        _refuse_matrix(table)
    if len(table.rows) == 1 and len(free) > table.width * free[0].headed and len(free) > 1:
        arrows = [column for column in free[:3] if ">" in (path_mark(column) or "")]
        return ("paths", arrows[:1]) if arrows else ("wide", state or free[:1])
    if not state and (pair := _named_pair(free)):
        return "pairs", pair
    if choices.bins is None and (paths := _paths(state or free[:_COLUMNS_JUDGED], len(free))):
        return "paths" if path_mark(paths[0]) else "letters", paths
    if choices.outcomes and not choices.time:
        return "paths", state or _columns_for("paths", free)
    return ("long", state) if state or choices.time else _by_shape(table, free, choices)


def _columns_for(layout: str, free: Columns) -> Columns:
    """The columns of states for a layout that was chosen."""
    if layout == "long":
        return []
    if layout in ("paths", "letters"):
        longest = max(free, key=lambda c: sum(map(len, c.some)) * (c.kind == "text"))
        return _paths(free[:_COLUMNS_JUDGED]) or [longest]
    if layout == "pairs":
        return _named_pair(free) or _shared_run(free[:2]) or _shared_run(free)[:2] or free[:2]
    plain = [c for c in free if c.kind not in ("date", "clock") and not is_index(c)] or free
    found = next(iter(_period_groups(free)), None) or _shared_run(plain) or plain
    return found[:1] if layout == "wide" and not free[0].headed else found


def _refuse_matrix(table: Table) -> None:
    numbers = [c for c in table.filled[:_COLUMNS_JUDGED] if c.kind in NUMERIC]
    labels = [c for c in table.filled[:2] if c.kind == "text"]
    if len(numbers) < 2 or len(numbers) + len(labels) < len(table.filled[:_COLUMNS_JUDGED]):
        return
    headers = {column.header for column in table.filled}
    rows = table.filled[0].counts.keys()
    varied = bool(labels) or not _like_states(numbers[1:], few=4)
    labelled = 1 < len(rows) == len(table.rows) and rows <= headers and varied
    square = any(abs(len(table.rows) - k * len(numbers)) <= k * (len(numbers) > 3) for k in (1, 2))
    fractional = 2 * sum(column.kind == "decimal" for column in numbers) > len(numbers)
    if labelled or (square and fractional and not numbers[0].years):
        raise Undecided(
            f"This looks like a matrix, not sequences: {counted(len(table.rows), 'row')} of "
            f"{counted(len(numbers), 'number')}. Load it as a matrix, or choose a layout.",
            "layout",
            list(LAYOUTS),
        )


def _named_pair(columns: Columns) -> Columns:
    """Headers such as "from" and "to", or "rating_start" and "rating_end"."""
    usable = [c for c in columns[:_COLUMNS_JUDGED] if c.kind not in ("date", "clock")]
    for opening, closing in known.PAIRS:
        for first in (c for c in usable if c.words & opening or c.words & known.STATE):
            for second in (c for c in usable if c.words & closing and c is not first):
                alike = first.words - opening in (second.words - closing, frozenset())
                timed = first.words & (known.TIME | known.ELAPSED) or first.kind == "decimal"
                certain = first.words & opening and opening is known.PAIRS[0][0]
                shared = first.counts.keys() & second.counts.keys()
                if alike and not timed and (shared or certain) and first.categorical:
                    return [first, second]
    return []


def _paths(columns: Columns, width: int = 1) -> Columns:
    """The column whose cells are whole sequences."""
    found = [column for column in columns if path_mark(column, alone=width == 1) is not None]
    named = [column for column in found if column.words & known.PATH]
    if width > 1 and not named:
        # A state may be named "a > b", as those of a higher order are.
        found = [column for column in found if not column.words & known.STATE]
    if len(named or found) > 1:
        raise question("Which column holds the paths?", "state", named or found)
    return named or found


def _period_groups(free: Columns) -> list[list[Column]]:
    """Sets of columns that are headed as periods of one variable, the largest first."""
    stems = defaultdict(list)
    for column in free:
        stems[period_stem(column.header)].append(column)
    groups = [group for stem, group in stems.items() if stem is not None and len(group) > 1]
    return sorted(groups, key=len, reverse=True)


def _shared_run(columns: Columns) -> Columns:
    """The last run of columns that draw on the same values."""
    used = [column for column in columns if column.cells or column.header]
    while len(used) > 2 and used[-1].kind in NUMERIC and used[-2].kind == "text":
        used.pop()  # A count after the states.
    pool: Counter[str] = Counter()
    for column in used[1:_COLUMNS_JUDGED]:
        pool.update(map(str.lower, column.counts))
    start = 0
    for at, column in enumerate(used[: min(len(used) - 1, _COLUMNS_JUDGED // 2)]):
        pool.subtract(map(str.lower, column.counts if at else ()))
        shared = sum(n for cell, n in column.counts.items() if pool[cell.lower()] > 0)
        numbering = column.kind == "integer" and column.unique and len(column.cells) > 3
        opening = column.distinct == 1 and column.cells[0].lower() in ("start", "begin")
        if column.cells and (5 * shared < len(column.cells) or numbering) and not opening:
            start = at + 1
        elif at - start >= 2:
            break
    return used[start:] if len(used) - start > 1 else []


def _by_shape(table: Table, free: Columns, choices: Choices) -> tuple[str, Columns]:
    if len(free) == 1:
        return "long", []
    timed = [c for c in free[:_COLUMNS_JUDGED] if c.kind == "date" or c.years]
    if periods := _panel_periods(free, timed, binned=choices.bins is not None):
        return "wide", periods
    overflowing = sum(any(row[table.width :]) for row in table.rows)
    if free[0].headed and 4 * overflowing > len(table.rows) and (run := _shared_run(free)):
        return "wide", run[:1]  # One heading stands over all of a line's states.
    if not free[0].headed:
        return _without_header(table, free)
    return ("long", []) if choices.bins is not None else _ask_if_shared(free, bool(timed))


def _panel_periods(free: Columns, timed: Columns, binned: bool) -> Columns:
    groups = _period_groups(free)
    if not binned:
        measured = [group for group in groups[:1] if not timed or fills_year(group)]
        groups = [group for group in groups if _like_states(group)] or measured
    if len(groups) > 1 and len(groups[1]) == len(groups[0]):
        groups = [group for group in groups if group[0].words & known.STATE_LIKE]
        if len(groups) != 1:
            raise question("Several variables have a column a period.", "state", free)
    if not groups or (timed and len(groups[0]) == 2 and not _shared_run(groups[0])):
        return []
    # Beside a date for each row, numbered columns are more often stations or players.
    series = timed and timed[0].unique and not any(map(names_identifier, free))
    if series and not any(map(names_subject, free)) and not fills_year(groups[0]):
        return groups[0] if period_stem(groups[0][0].header) in ("", *known.PERIOD) else []
    return groups[0]


def _like_states(group: Columns, few: int = 20) -> bool:
    values = Counter(cell for column in group[:_COLUMNS_JUDGED] for cell in column.cells)
    measured = any(column.kind == "decimal" for column in group[:3]) and len(values) > 12
    return not measured and (len(values) < few or 2 * len(values) < values.total())


def _without_header(table: Table, free: Columns) -> tuple[str, Columns]:
    sizes = {max(at for at, cell in enumerate(row) if cell) for row in table.rows[:_ROWS_JUDGED]}
    run = _shared_run(free)
    if any(column.kind in ("date", "clock") or column.years for column in run):
        return "long", []
    if len(free) == 3 and _counted_pairs(free):
        return "pairs", free[:2]
    if len(sizes) > 2 or (len(sizes) > 1 and len({len(row) for row in table.rows}) > 1):
        dated = free[0].kind in ("date", "clock") or free[0].years
        if run or not dated:
            return "wide", run[:1] or free[:1]
    if len(run) == 2 == len(free) and free[0].in_runs and free[0].kind == "integer":
        if free[0].distinct > free[1].distinct:
            return "long", []
        raise Undecided(
            "The two columns may be a subject and its state, or from and to. Choose the layout.",
            "layout",
            ("long", "pairs"),
        )
    if len(free) == 3 and free[0].in_runs and free[0].kind == "integer" and len(table.rows) > 5:
        return "long", []
    if len(run) == 2 == len(free):
        return "pairs", run
    if run and _like_states(run) and not any(c.kind == "date" for c in without(free, run)[:1]):
        return "wide", run[:1]
    return "long", []


def _counted_pairs(columns: Columns) -> bool:
    first, second, third = columns
    if third.kind not in NUMERIC or first.distinct_with(second) < len(first.typed):
        return False
    states = first.counts.keys() | second.counts.keys()
    shared = first.counts.keys() & second.counts.keys()
    counts = sum(cell not in states for cell in third.some)
    return 2 * len(shared) >= len(states) and 2 * counts > len(third.some)


def _ask_if_shared(free: Columns, timed: bool) -> tuple[str, Columns]:
    """Columns with the same values under plain names may be periods, subjects or neither."""
    run = [
        column
        for column in _shared_run(free)
        if column.categorical and not names_identifier(column)
    ]
    if len(run) < 2 or any(c.words & (known.STATE_LIKE | known.TIME | known.SUBJECT) for c in run):
        return "long", []
    if any(column.words & known.STATE_LIKE for column in free) or not _like_states(run):
        return "long", []
    raise Undecided(
        f"{listing(names(run), 4)} hold the same states. Choose the layout: "
        + ("a column for each sequence" if timed else "a row or a column for each sequence")
        + ", or one column as the state.",
        "layout",
        ("columns", "long") if timed else ("wide", "columns", "pairs", "long"),
    )


def _attributes(table: Table, plan: Plan) -> Columns:
    free = without(table.filled[:_COLUMNS_JUDGED], plan.needed)
    if plan.layout == "wide":
        last = len(table.columns) if len(plan.state) > 1 else plan.state[0].at
        free = [c for c in free if c.at < last and period_stem(c.header) is None]
    possible = [
        column
        for column in [*free, *plan.subject[:1]]
        if 1 < column.distinct <= MAX_GROUPS and column.kind != "decimal" and not column.unique
    ]
    if plan.layout == "long":
        possible = [column for column in possible if column.fixed_by(plan.subject)]
    return [] if plan.layout == "columns" else possible[:_ATTRIBUTES]
