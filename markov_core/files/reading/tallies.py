"""In a table with a row for each sequence: which columns hold its id, count and outcomes."""

from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Choices
from markov_core.files.reading import vocabulary as known
from markov_core.files.reading.paths import is_flag
from markov_core.files.reading.plan import Columns, Plan, question, without
from markov_core.files.reading.roles import is_index, names_identifier, names_subject
from markov_core.files.reading.timing import tells_time
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.table import Table
from markov_core.files.times.clocks import month_number

_COUNTS = known.COUNT | known.PATH | {"of", "number", "num", "transitions", "transition"}


def plan_rows(table: Table, choices: Choices, layout: str, state: Columns) -> Plan:
    """The plan where states fill a cell, a row or several columns."""
    subject, time, weight, outcomes = map(
        table.pick, (choices.subject, choices.time, choices.weight, choices.outcomes)
    )
    free = without(table.filled, state, subject, time, weight, outcomes)
    if layout == "columns":
        dated = list(filter(tells_time, free))[:1]
        return Plan(layout, state, time=dated if time is None else time)
    if layout == "wide" and len(state) == 1:
        free = [column for column in free if column.at < state[0].at]
    ids = [c for c in free if names_subject(c) or names_identifier(c) or is_index(c)]
    ids = [c for c in ids if c.at < state[0].at or "id" in c.words]
    numbers = [c for c in without(free, ids) if c.kind in NUMERIC and not c.words & known.MEASURE]
    if layout in ("paths", "letters") and outcomes is None and not weight:
        outcomes = _outcomes(free, numbers, state[0])
    if weight is None and not outcomes:
        weight = _weight(free, numbers, state, layout)
    notes = [
        f"{quoted(column.name)} was not used. Choose it as the count if it weighs each row."
        for column in without(free, weight)
        if column.words & {"weight", "weights"} and choices.weight is None
    ]
    who = [column for column in ids if names_subject(column)][:1] if subject is None else subject
    years = [c for c in free if c.years and c.unique][:1] * (fills_year(state) and not who)
    time = (years if time is None else time) if layout == "wide" and len(state) > 1 else []
    return Plan(layout, state, who, time, weight or (), outcomes or (), notes=notes)


def _outcomes(free: Columns, numbers: Columns, paths: Column) -> Columns:
    named = [c for c in free if c.words & known.OUTCOME and (c in numbers or is_flag(c))]
    others = [c for c in without(numbers, named) if not c.words & known.COUNT and c.at > paths.at]
    if len(named) == 1 and not is_flag(named[0]) and len(numbers) > 1:
        raise question("Which columns count the paths' outcomes?", "outcomes", numbers, True)
    if not named and len(others) > 1:
        raise question("Which columns count the paths' outcomes?", "outcomes", others, True)
    return named


def _weight(free: Columns, numbers: Columns, state: Columns, layout: str) -> Columns:
    named = [c for c in free if c.kind in NUMERIC and c.words & known.COUNT and c.words <= _COUNTS]
    if named or layout == "wide":
        return named[:1]
    if layout == "pairs" and any(c.words & {"probability", "prob", "p"} for c in free):
        raise MarkovError("These pairs have probabilities, not counts. Load the file as a matrix.")
    # A number beside rows that never repeat is their tally.
    tallied = state[0].distinct_with(*state[1:]) == len(state[0].typed)
    after = [c for c in free if c.kind in NUMERIC and c.at > state[0].at]
    sure = layout == "pairs" or not state[0].headed or after[:1] == numbers[:1]
    return after if tallied and sure and len(after) == 1 == len(free) else []


def fills_year(periods: Columns) -> bool:
    """The columns are the twelve months, or the four quarters."""
    headers = [column.header.upper() for column in periods]
    months = [month_number(header) * header.isalpha() for header in headers[:13]]
    return months == list(range(1, 13)) or headers == ["Q1", "Q2", "Q3", "Q4"]
