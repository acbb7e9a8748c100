"""In a table with a row for each observation: which columns could hold the states."""

from collections.abc import Iterable

import numpy as np

from markov_core.errors import MarkovError
from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, NEARLY_ALL, Sample
from markov_core.files.plan.subjects import named_subjects
from markov_core.files.plan.time_columns import plain_time
from markov_core.files.plan.values import is_mark, is_measurement
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.times.names import PERIOD


def looks_like_log(sample: Sample, choices: Choices) -> bool:
    """Subjects come back, or rows have times and no ids of their own."""
    columns = sample.table.filled[:COLUMNS_JUDGED]
    given = sample.pick(choices, "subject")
    ids = given or [column for column in columns if headers.names_subject(column)]
    if any(sample.share(column) < 0.9 for column in ids) and not any(c.unique for c in ids):
        return True
    if ids or choices.time:
        return bool(choices.time) or (
            bool(plain_time(sample, columns)) and ids[0].words == {"id"} and len(columns) < 5
        )
    if any(column.kind == "text" and column.unique and not column.years for column in columns[:1]):
        return False
    return bool(plain_time(sample, columns)) or (sample.size > 12 and bool(sample.keyed))


def state_options(sample: Sample, choices: Choices, free: Columns) -> list[Option]:
    candidates, plain = _candidates(sample, choices, free) if len(free) > 1 else (free, free)
    if choices.state is None and len(sample.table.filled) > 1 and candidates[0].kind == "date":
        raise MarkovError("Only dates are left to be states. Choose the column of states.")
    return [
        Option(
            {"layout": "long", "state": column.name},
            f"The numbers are in {spoken([column])}"
            if choices.binned
            else f"The states are in {spoken([column])}" + ", in bins" * is_measurement([column]),
            column in plain and (len(free) > 1 or headers.names_state(column)),
        )
        for column in candidates
    ]


def _candidates(sample: Sample, choices: Choices, free: Columns) -> tuple[Columns, Columns]:
    """The columns that could be the states, likeliest first, and those that are named so."""

    def drop(unwanted: Iterable[Column]) -> None:
        columns[:] = without(columns, list(unwanted)) or columns

    columns, ids = list(free), named_subjects(sample, free)
    subject = sample.pick(choices, "subject") or sorted(ids, key=lambda c: -c.distinct)[:1]
    time = sample.pick(choices, "time") or plain_time(sample, without(free, subject), subject)
    marks = list(filter(is_mark, columns))
    drop(ids)
    drop(c for c in sample.table.pick(list(choices.where or ())) or () if c.distinct == 1)
    drop([*time, *filter(headers.is_temporal, columns)])
    drop(c for c in columns if headers.names_identifier(c) or headers.names_subject(c))
    drop(c for c in columns if c.words & PERIOD and subject and sample.share(*subject, c) == 1)
    drop(c for c in columns if c.unique and c.words & headers.IDENTIFIER)
    if any(map(headers.names_state, without(columns, marks))):
        drop(marks)
        drop(c for c in columns if marks and not c.words & headers.STATE_LIKE)
    drop(column for column in columns if sample.distinct(column) == 1)
    steady = [c for c in columns if subject and sample.fixed(c, subject)]
    hinted = any(c.words & headers.STATE_LIKE for c in without(columns, steady))
    drop(c for c in steady if hinted or not headers.names_state(c))
    numbers = [column for column in columns if column.kind in NUMERIC]
    if choices.binned:
        return numbers or columns, [column for column in numbers if headers.names_state(column)]
    amounts = [c for c in numbers if is_measurement([c]) or c.words & headers.MEASURE]
    # A column that tells apart the rows of one time says whose they are.
    mixed = not subject and time and sample.share(*time) < 0.9
    keys = [c for c in without(columns, amounts) if mixed and sample.share(*time, c) >= NEARLY_ALL]
    stated = not amounts and any(
        headers.names_state(c) and not c.words & headers.PLACE for c in keys
    )
    drop(keys if len(keys) == 1 and sample.size > 4 and not stated else ())
    first = columns[0]
    if not subject and first.at == 0 and not first.words & headers.STATE_LIKE:
        sorted_ids = sample.in_runs(first) and (first.kind == "integer" or first.numbered)
        many = not first.headed and first.numbered and first.distinct > 12
        drop([first] * (sorted_ids or many or sample.numbers_rows(first)))
    drop(c for c in columns if c.kind == "text" and (c.unique and c.distinct > 11))
    drop(c for c in columns if c.kind == "text" and not c.categorical)
    paired = [column for column in columns if _divides_bouts(sample, column, columns, subject)]
    columns.sort(key=lambda column: (column in paired, _rank(sample, column, amounts)))
    columns = sample.unmirrored(columns)
    if subject or not first.headed or columns[0].words & headers.STATE_LIKE:
        drop(c for c in amounts if not headers.names_state(c))
    return columns, _named(without(columns, keys, steady, paired), without(columns, keys))


def _divides_bouts(sample: Sample, column: Column, others: Columns, subject: Columns) -> bool:
    """Its few values come round in turn, and another column changes just when they start again."""
    size = sample.distinct(column)
    if not 2 <= size <= 4 or sample.size < 3 * size:
        return False
    rows = np.argsort(sample.key(subject), kind="stable")[: sample.size // size * size]
    if (sample.key([column])[rows].reshape(-1, size) != np.arange(size)).any():
        return False
    for other in (c for c in others if c.kind == "text" and not sample.fixed(c, subject)):
        bouts = sample.key([other])[rows].reshape(-1, size)
        recurs = np.count_nonzero(np.diff(bouts[:, 0])) >= sample.distinct(other)
        if (subject or recurs) and not np.ptp(bouts, axis=1).any():
            return True
    return False


def _rank(sample: Sample, column: Column, amounts: Columns) -> tuple[object, ...]:
    return (
        is_mark(column),
        not headers.names_state(column),
        2 * len(column.cells) < sample.size,
        not column.words & headers.STATE_LIKE,
        column in amounts,
        column.kind != "text" or column.numbered,
        sample.in_runs(column) or column.novelty > 0.5,
        column.at if column.headed else -column.at,
    )


def _named(columns: Columns, rivals: Columns) -> Columns:
    """The header "state", or a process log's; else a word for states, if no other is one."""
    columns = [column for column in columns if not is_mark(column)]
    if exact := [c for c in columns if c.words in ({"state"}, {"concept", "name"})]:
        return exact
    hinted = [c for c in rivals if {w.removeprefix("sub") for w in c.words} & headers.STATE_LIKE]
    coded = any(c.kind != "text" for c in hinted) and any(c.kind == "text" for c in rivals)
    plain = [column for column in columns if headers.names_state(column)]
    return [] if coded or len(hinted) > 1 else plain
