"""Gathering a table that has a row for each observation: a column, a series or an event log."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.sequences import GAP
from markov_core.files.choices import Choices
from markov_core.files.reading import periods
from markov_core.files.reading.observed import Observed, attribute, identified, unified
from markov_core.files.reading.plan import Plan, names, question, without
from markov_core.files.reading.rows import count_reader
from markov_core.files.reading.sorting import sort_by_subject
from markov_core.files.reading.states import coded_states
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import flags
from markov_core.files.table.table import Table, check_widths
from markov_core.files.times.clocks import clock_of
from markov_core.numerics import Floats, Ints, Progress


def gather_long(table: Table, plan: Plan, choices: Choices, progress: Progress | None) -> Observed:
    clock = clock_of(plan.time, choices, table.separator) if plan.time else None
    alone = len(table.filled) == 1
    counts = [count_reader(column, table, choices) for column in plan.weight]

    def read(block: Block) -> dict[Any, Any]:
        check_widths(block, 0 if alone else max(c.at for c in plan.needed) + 1, table.width)
        return {
            "state": [coded_states(block.column(c.at), c, choices) for c in plan.state],
            "subject": [block.column(column.at) for column in plan.subject],
            "time": [clock.read(block)] if clock else [],
            "weight": [count(block) for count in counts],
            "groups": [block.column(column.at).dictionary_encode() for column in plan.groups],
        }

    blocks = table.scan(read, progress, blanks=alone)

    def taken(part: str) -> list[list[Any]]:
        """For each column, its blocks, which are let go as soon as they are used."""
        return [list(column) for column in zip(*(block.pop(part) for block in blocks), strict=True)]

    values, codes = unified([chunk for column in taken("state") for chunk in column])
    observed = Observed(values, codes, np.array([0, len(codes)]))
    if alone:
        return _split_at_blanks(observed)
    times = np.concatenate(taken("time")[0]) if clock else None
    if plan.layout == "columns":
        subjects: Ints = np.repeat(
            np.arange(len(plan.state), dtype=np.int32), len(codes) // len(plan.state)
        )
        times = None if times is None else np.tile(times, len(plan.state))
        observed.groups["column"] = attribute(
            pa.array(names(plan.state)), np.arange(len(plan.state))
        )
    else:
        subjects = _subjects(taken("subject"), len(codes), table, observed.notes)
    _order(observed, subjects, times)
    for column, chunks in zip(plan.groups, taken("groups"), strict=True):
        levels, level = identified(chunks, table.missing)
        if (each := _one_a_subject(level, subjects)) is not None:
            observed.groups[column.name] = attribute(levels, each)
    for column, chunks in zip(plan.weight, taken("weight"), strict=True):
        observed.weights = _one_a_subject(np.concatenate(chunks), subjects)
        if observed.weights is None:
            raise MarkovError(
                f"{quoted(column.name)} changes within a sequence, so it cannot be its count. "
                "Choose another column, or none."
            )
    if clock:
        _check_ties(observed, table, plan, choices)
        periods.mark_gaps(observed, choices.gaps, clock.dated, clock.periodic)
    if clock and clock.style and clock.style.order:
        observed.found["dates"] = clock.style.order
        observed.notes.append(f"Dates were read {clock.style.order}.")
    return observed


def _split_at_blanks(observed: Observed) -> Observed:
    """An occasional blank line ends a sequence; one after every line is only spacing."""
    blank = flags(pc.equal(observed.values, ""))
    if not blank.any():
        return observed
    written = np.flatnonzero(~blank[observed.codes])
    spaces = np.diff(written) - 1
    spacing = spaces.min() if len(spaces) else 0
    breaks = np.flatnonzero(spaces > spacing) + 1
    observed.codes = observed.codes[written]
    observed.offsets = np.array([0, *breaks, len(written)])
    if len(breaks):
        observed.notes.append(f"Blank lines break the sequence in {counted(len(breaks), 'place')}.")
    return observed


def _subjects(columns: list[list[Any]], rows: int, table: Table, notes: list[str]) -> Ints:
    """A number for each row's subject, in order of appearance; -1 where it is missing."""
    if not columns:
        return np.zeros(rows, np.int32)
    subjects = _filled_down(identified(columns.pop(), table.missing)[1], notes)
    while columns:
        values, codes = identified(columns.pop(), table.missing)
        both = pa.array(subjects * np.int64(len(values)) + codes, mask=(subjects < 0) | (codes < 0))
        subjects = np.asarray(both.dictionary_encode().indices.fill_null(GAP))
    if absent := int(np.count_nonzero(subjects < 0)):
        notes.append(f"Left out {counted(absent, 'row')} with no subject.")
    return subjects


def _filled_down(subjects: Ints, notes: list[str]) -> Ints:
    """Reports and merged cells name a subject only on its first row."""
    named = subjects >= 0
    if named.all() or not named[0] or named.sum() > subjects.max() + 1:
        return subjects
    notes.append("A row with no subject was given the one above it.")
    return np.maximum.accumulate(subjects)


def _one_a_subject(values: Any, subjects: Ints) -> Any:
    """Each subject's value, or None if any has several."""
    each = np.zeros(subjects.max(initial=-1) + 2, values.dtype)
    each[subjects] = values
    return each[:-1] if ((each[subjects] == values) | (subjects < 0)).all() else None


def _order(observed: Observed, subjects: Ints, times: Floats | None) -> None:
    if times is not None and (untimed := np.isnan(times)).any():
        observed.codes = np.where(untimed, np.int32(GAP), observed.codes)
        observed.notes.append(
            f"Nothing is counted across {counted(untimed.sum(), 'row')} with no time."
        )
    elif not subjects.any() and (times is None or (times[1:] >= times[:-1]).all()):
        observed.times = times
        return
    observed.codes, ordered, observed.offsets = sort_by_subject(
        subjects,
        np.zeros(len(subjects)) if times is None else times,
        observed.codes,
    )
    observed.times = None if times is None else ordered


def _check_ties(observed: Observed, table: Table, plan: Plan, choices: Choices) -> None:
    """Many rows at one time may be several sequences mixed up."""
    if observed.times is None or not len(observed.times):
        return
    tied = periods.rhythm_of(observed.times, observed.offsets).tied
    time = listing(names(plan.time))
    if (
        tied > max(0.3, 1.5 / len(observed.times))
        and not plan.subject
        and choices.subject is None
        and plan.layout == "long"
    ):
        if others := [c for c in without(table.filled, plan.needed) if c.distinct > 1]:
            raise question(f"Many rows share a {time}. Whose are they?", "subject", others, True)
        if choices.time is None and not plan.time[0].in_runs and plan.time[0].distinct > 1:
            raise question(f"{time} repeats out of order.", "time", plan.time, or_none=True)
    if tied > 0.01:
        observed.notes.append(f"Rows with the same {time} keep the file's order.")
