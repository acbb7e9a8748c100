"""Working out a table's layout, and so the plan for reading it."""

from collections import Counter
from dataclasses import replace

from markov_core.errors import counted, listing
from markov_core.files.choices import LAYOUTS, Choices, Undecided
from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.panels import (
    COLUMNS_JUDGED,
    like_states,
    panel_periods,
    period_groups,
    shared_run,
)
from markov_core.files.reading.paths import path_mark
from markov_core.files.reading.plan import Columns, Plan, names, question, without
from markov_core.files.reading.roles import is_index, names_identifier, names_subject, plan_long
from markov_core.files.reading.tallies import plan_rows
from markov_core.files.reading.timing import tells_time
from markov_core.files.table.columns import NUMERIC
from markov_core.files.table.table import Table

MAX_GROUPS = 30
"""An attribute with more values than this does not divide the sequences into groups."""
_ATTRIBUTES = 12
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
    if choices.bins is None and (paths := _paths(state or free[:COLUMNS_JUDGED], table.filled)):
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
        return _paths(free[:COLUMNS_JUDGED]) or [longest]
    if layout == "pairs":
        return _named_pair(free) or shared_run(free[:2]) or shared_run(free)[:2] or free[:2]
    plain = [c for c in free if c.kind not in ("date", "clock") and not is_index(c)] or free
    found = next(iter(period_groups(free)), None) or shared_run(plain) or plain
    return found[:1] if layout == "wide" and not free[0].headed else found


def _refuse_matrix(table: Table) -> None:
    numbers = [c for c in table.filled[:COLUMNS_JUDGED] if c.kind in NUMERIC]
    labels = [c for c in table.filled[:2] if c.kind == "text"]
    if len(numbers) < 2 or len(numbers) + len(labels) < len(table.filled[:COLUMNS_JUDGED]):
        return
    headers = {column.header for column in table.filled}
    rows = table.filled[0].counts.keys()
    varied = bool(labels) or not like_states(numbers[1:], few=4)
    labelled = 1 < len(rows) == len(table.rows) and rows <= headers and varied
    square = any(abs(len(table.rows) - k * len(numbers)) <= k * (len(numbers) > 3) for k in (1, 2))
    fractional = 2 * sum(column.kind == "decimal" for column in numbers) > len(numbers)
    if labelled or (square and fractional and not numbers[0].years):
        raise Undecided(
            f"This looks like a matrix, not sequences: {counted(len(table.rows), 'row')} of "
            f"{counted(len(numbers), 'number')}. Load it as a matrix, or choose a layout.",
            [{"layout": layout} for layout in LAYOUTS],
        )


def _named_pair(columns: Columns) -> Columns:
    """Headers such as "from" and "to", or "rating_start" and "rating_end"."""
    usable = [c for c in columns[:COLUMNS_JUDGED] if c.kind not in ("date", "clock")]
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


def _paths(columns: Columns, among: Columns = ()) -> Columns:
    """The column whose cells are whole sequences."""
    found = [column for column in columns if path_mark(column, alone=len(among) <= 1) is not None]
    named = [column for column in found if column.words & known.PATH]
    if len(among) > 1 and not named:
        # A state may be named "a > b", as those of a higher order and a shop's departments are.
        log = any(
            names_subject(c) and 2 * c.distinct < len(c.cells) for c in among[:COLUMNS_JUDGED]
        )
        found = [c for c in found if not c.words & known.STATE and not (log and c.novelty < 0.2)]
    if len(named or found) > 1:
        raise question("Which column holds the paths?", "state", named or found)
    return named or found


def _by_shape(table: Table, free: Columns, choices: Choices) -> tuple[str, Columns]:
    if len(free) == 1:
        return "long", []
    timed = list(filter(tells_time, free[:COLUMNS_JUDGED]))
    if periods := panel_periods(free, timed, binned=choices.bins is not None):
        alone = all(tells_time(c) or is_index(c) for c in without(free, periods))
        return "columns" if alone and names_subject(periods[0]) else "wide", periods
    overflowing = sum(any(row[table.width :]) for row in table.rows)
    usual = Counter(map(len, table.rows)).most_common(1)[0][1]
    ragged = 4 * overflowing > len(table.rows) or 2 * usual < len(table.rows)
    if free[0].headed and ragged and (run := shared_run(free)):
        return "wide", run[:1]  # One heading stands over all of a line's states.
    if not free[0].headed:
        return _without_header(table, free)
    return ("long", []) if choices.bins is not None else _ask_if_shared(free, bool(timed))


def _without_header(table: Table, free: Columns) -> tuple[str, Columns]:
    sizes = {max(at for at, cell in enumerate(row) if cell) for row in table.rows[:_ROWS_JUDGED]}
    run = shared_run(free)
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
            [{"layout": "long"}, {"layout": "pairs"}],
        )
    keyed = (
        2 < len(free) < 7
        and not free[0].unique
        and free[0].distinct_with(free[1]) == len(table.rows)
    )
    grouped = len(free) == 3 and free[0].in_runs and free[0].kind == "integer"
    if (
        (keyed or grouped)
        and len(table.rows) > 5
        and not (run[:1] == free[:1] and run[0].kind == "text")
    ):
        return "long", []
    if len(run) == 2 == len(free):
        return "pairs", run
    if run and like_states(run) and not any(c.kind == "date" for c in without(free, run)[:1]):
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
        column for column in shared_run(free) if column.categorical and not names_identifier(column)
    ]
    if len(run) < 2 or any(c.words & (known.STATE_LIKE | known.TIME | known.SUBJECT) for c in run):
        return "long", []
    if any(column.words & known.STATE_LIKE for column in free) or not like_states(run):
        return "long", []
    raise Undecided(
        f"{listing(names(run), 4)} hold the same states. Choose the layout: "
        + ("a column for each sequence" if timed else "a row or a column for each sequence")
        + ", or one column as the state.",
        [{"layout": layout} for layout in ("wide", "columns", "pairs", "long")[timed :: 1 + timed]],
    )


def _attributes(table: Table, plan: Plan) -> Columns:
    free = without(table.filled[:COLUMNS_JUDGED], plan.needed)
    if plan.layout == "wide":
        last = len(table.columns) if len(plan.state) > 1 else plan.state[0].at
        free = [c for c in without(free, *period_groups(free)) if c.at < last]
    possible = [
        column
        for column in [*free, *plan.subject[:1]]
        if 1 < column.distinct <= MAX_GROUPS and column.kind != "decimal" and not column.unique
    ]
    if plan.layout == "long":
        possible = [column for column in possible if column.fixed_by(plan.subject)]
    return [] if plan.layout == "columns" else possible[:_ATTRIBUTES]
