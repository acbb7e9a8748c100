"""From open tables to `Sequences`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.sequences import Sequences
from markov_core.files.choices import Choices
from markov_core.files.reading import vocabulary
from markov_core.files.reading.bins import bin_numbers
from markov_core.files.reading.layouts import make_plan
from markov_core.files.reading.logs import gather_long
from markov_core.files.reading.observed import Observed, concatenated, recode
from markov_core.files.reading.plan import Plan, names
from markov_core.files.reading.rows import gather_rows
from markov_core.files.reading.states import (
    is_binned,
    name_states,
    note_missing,
    refuse_measurements,
)
from markov_core.files.table.cells import Unreadable, decimal_mark, read_numbers
from markov_core.files.table.table import Table
from markov_core.numerics import Ints, Progress

_SUBJECT_NOUNS = vocabulary.SUBJECT - {"who", "cust", "subj", "seq", "kunde", "nutzer"}


class Reading(NamedTuple):
    sequences: Sequences
    choices: Choices
    """How the first file was read, with all that was worked out filled in."""


@contextmanager
def naming(file: str, wanted: bool) -> Iterator[None]:
    """Say which of several files a message is about."""
    try:
        yield
    except MarkovError as error:
        if wanted:
            error.args = (f"In {quoted(file)}: {error}",)
        raise


def read_tables(tables: Sequence[Table], progress: Progress | None = None) -> Reading:
    several = len(tables) > 1
    plans = plan_tables(tables)
    parts, notes = [], []
    for done, (table, plan) in enumerate(zip(tables, plans, strict=True)):
        with naming(table.name, several):
            parts.append(_gather(table, plan, _portion(progress, done, len(tables))))
        own = [*table.notes, *plan.notes, *parts[-1].notes]
        notes += [f"{table.name}: {note}" if several else note for note in own]
    if (
        len(
            {
                (plan.layout == "pairs", part.outcomes)
                for plan, part in zip(plans, parts, strict=True)
            }
        )
        > 1
    ):
        raise MarkovError("The files have different layouts or outcomes. Read them one at a time.")
    observed = concatenated(parts, _file_names(tables)) if several else parts[0]
    if several and plans[0].subject:
        notes.append("The same id in two files is two subjects, unless the files are joined.")
    observed.notes, parts = notes, []
    states, codes = _states(observed, tables, plans[0])
    sequences = Sequences(
        states,
        codes,
        observed.offsets,
        observed.weights,
        observed.times,
        {name: group for name, group in observed.groups.items() if len(group.categories) > 1},
        pairs=plans[0].layout == "pairs",
        description=_describe(observed, plans[0], tables),
        notes=tuple(notes),
    )
    choices = replace(plans[0].recorded(tables[0].found), **observed.found)
    pa.default_memory_pool().release_unused()
    return Reading(_ended(sequences, observed), choices)


def plan_tables(tables: Sequence[Table]) -> list[Plan]:
    """Files with the same header are read alike, as the largest of them suggests."""
    plans: dict[Table, Plan] = {}
    settled: dict[tuple[str, ...], Plan] = {}
    for table in sorted(tables, key=lambda table: -len(table.rows)):
        header = tuple(column.header for column in table.filled)
        with naming(table.name, len(tables) > 1):
            model = settled.get(header) if any(header) else None
            plan = make_plan(table, model.recorded(table.found) if model else table.found)
            if plan.layout not in ("paths", "letters"):
                refuse_measurements(plan.state, table.found)
        plans[table] = plan
        settled.setdefault(header, plan)
    return [plans[table] for table in tables]


def _portion(progress: Progress | None, done: int, files: int) -> Progress | None:
    """The scans take about three quarters of the time."""
    return progress and (lambda share: progress(0.75 * (done + share) / files))


def _gather(table: Table, plan: Plan, progress: Progress | None) -> Observed:
    gather = gather_long if plan.layout in ("long", "columns") else gather_rows
    return gather(table, plan, table.found, progress)


def _file_names(tables: Sequence[Table]) -> list[str]:
    given = [table.name for table in tables]
    return [
        name if given.count(name) == 1 else f"{name} ({at})" for at, name in enumerate(given, 1)
    ]


def _states(
    observed: Observed, tables: Sequence[Table], plan: Plan
) -> tuple[tuple[str, ...], Ints]:
    table, choices = tables[0], tables[0].found
    if not is_binned(choices):
        states, places = name_states(observed, plan.state[0], table.missing, choices.merge_case)
        return states, recode(observed.codes, places)
    some = observed.values[:: len(observed.values) // 5_000 + 1].to_pylist()
    observed.found["decimal"] = mark = choices.decimal or decimal_mark(some, table.separator)
    try:
        values = read_numbers(observed.values, mark, table.missing)
    except Unreadable as fault:
        for each in tables:
            with naming(each.name, len(tables) > 1):
                each.blame(fault)
        raise
    numbers = np.append(values, np.nan)[observed.codes]
    absent = np.isnan(numbers)
    note_missing(observed, int(np.count_nonzero(absent & (observed.codes >= 0))), not absent.all())
    return bin_numbers(observed, numbers, choices.bins)


def _ended(sequences: Sequences, observed: Observed) -> Sequences:
    """The sequences, each with its outcome as a last state."""
    if observed.endings is None:
        return sequences
    if clash := [name for name in observed.outcomes if name in sequences.states]:
        raise MarkovError(f"{listing(clash)} names a state and an outcome. Rename the column.")
    ends = sequences.offsets[1:]
    times = sequences.times
    return replace(
        sequences,
        states=sequences.states + observed.outcomes,
        codes=np.insert(sequences.codes, ends, observed.endings + len(sequences.states)),
        offsets=sequences.offsets + np.arange(len(ends) + 1),
        times=None if times is None else np.insert(times, ends, times[ends - 1]),
        outcomes=observed.outcomes,
    )


def _describe(observed: Observed, plan: Plan, tables: Sequence[Table]) -> str:
    """Such as "1,447 customers, ordered by timestamp, state = location"."""
    size: float = len(observed.offsets) - 1
    state = names(plan.state)
    nouns = sorted(plan.subject[0].words & _SUBJECT_NOUNS) if len(plan.subject) == 1 else []
    noun = nouns[0] if len(nouns) == 1 else {"pairs": "pair", "paths": "path"}.get(plan.layout)
    noun = noun or "sequence"
    if observed.endings is not None and observed.weights is not None:
        size = observed.weights.sum()
    count = counted(size, noun, noun[:-1] + "ies" if noun.endswith(("ny", "ty", "ry")) else None)
    if plan.subject and len(nouns) != 1:
        count += f" by {' and '.join(names(plan.subject))}"
    parts = [count + (f" in {len(tables)} files" if len(tables) > 1 else "")]
    if plan.time or plan.layout in ("long", "columns"):
        parts.append(f"ordered by {' + '.join(names(plan.time))}" if plan.time else "in file order")
    if plan.layout == "pairs":
        parts.append(f"from = {state[0]}, to = {state[1]}")
    elif plan.layout == "wide" and len(state) == 1:
        parts.append("a line each" + (f", from {state[0]} on" if plan.state[0].at else ""))
    elif len(state) > 1:
        parts.append(
            f"{'periods' if plan.layout == 'wide' else 'columns'} = {state[0]} to {state[-1]}"
        )
    elif plan.layout == "letters":
        parts.append(
            "a state for each letter" + (f" of {state[0]}" if plan.state[0].header else "")
        )
    elif len(tables[0].filled) > 1 or plan.state[0].header:
        parts.append(f"{'steps' if plan.layout == 'paths' else 'state'} = {state[0]}")
    if is_binned(tables[0].found):
        parts[-1] += (
            " by direction of change" if isinstance(tables[0].found.bins, str) else " in bins"
        )
    parts += [f"count = {column.name}" for column in plan.weight]
    parts += [f"outcomes = {' and '.join(observed.outcomes)}"] * bool(observed.outcomes)
    return ", ".join(parts)
