"""Gathering a table that has a row for each sequence: panels, lines, paths, letters and pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted
from markov_core.files.choices import Choices
from markov_core.files.reading.observed import Observed, attribute, identified, offsets_of, unified
from markov_core.files.reading.paths import NO, YES, is_flag, path_mark, split_paths
from markov_core.files.reading.periods import mark_gaps
from markov_core.files.reading.plan import Plan
from markov_core.files.reading.states import coded_states
from markov_core.files.table.blocks import Block, interleaved, ranges
from markov_core.files.table.cells import Unreadable, decimal_mark, flags, read_numbers
from markov_core.files.table.columns import Column
from markov_core.files.table.table import Table, check_widths
from markov_core.files.times.clocks import clock_of, header_times
from markov_core.numerics import Floats, Ints, Progress

MAX_COUNT = 1e15


def gather_rows(table: Table, plan: Plan, choices: Choices, progress: Progress | None) -> Observed:
    columns, times, dated = _periods(plan, choices)
    open_ended = plan.layout == "wide" and len(columns) == 1
    numbers = [count_reader(column, table, choices) for column in [*plan.outcomes, *plan.weight]]
    numbers += [clock_of(plan.time, choices, table.separator).read] if plan.time else []
    mark = "" if plan.layout != "paths" else path_mark(columns[0]) or _any_mark(columns[0])
    # A panel's rows may stop early.
    needed = [c for c in plan.needed if plan.layout != "wide" or c not in columns]

    def read(block: Block) -> tuple[Any, ...]:
        if not open_ended:
            check_widths(block, max((column.at + 1 for column in needed), default=0), table.width)
        if plan.layout in ("paths", "letters"):
            steps, sizes = split_paths(block.column(columns[0].at), mark, table.missing)
        elif open_ended:
            steps, sizes = block.cells(columns[0].at)
        else:
            steps, sizes = interleaved(block, [column.at for column in columns], coded=True)
        groups = (block.column(column.at).dictionary_encode() for column in plan.groups)
        return (
            coded_states(steps, columns[0], choices),
            sizes,
            *(n(block) for n in numbers),
            *groups,
        )

    steps, sizes, *extras = zip(*table.scan(read, progress), strict=True)
    observed = Observed(*unified(steps), offsets_of(np.concatenate(sizes)))
    for column, chunks in zip(plan.groups, extras[len(numbers) :], strict=True):
        observed.groups[column.name] = attribute(*identified(chunks, table.missing))
    tallies = [np.concatenate(chunks) for chunks in extras[: len(numbers)]]
    if plan.time:
        return _run_on(observed, tallies.pop(), len(columns), choices.gaps)
    observed.weights = tallies.pop() if plan.weight else None
    if times is not None:
        observed.times = np.tile(times, len(observed.offsets) - 1)
    if plan.layout == "letters" and len(table.filled) == 1:
        _unwrap(observed)
    if plan.layout == "wide":
        _trim(observed, table)
    if times is not None:
        mark_gaps(observed, choices.gaps, dated, periodic=True)
    if plan.outcomes:
        _add_outcomes(observed, tallies, list(plan.outcomes))
    return observed


def _any_mark(column: Column) -> str:
    return next((mark for mark in ">,;|- " if any(mark in cell for cell in column.some)), ">")


def _periods(plan: Plan, choices: Choices) -> tuple[list[Column], Floats | None, bool]:
    """The columns of states in order of time, their times, and whether those are dates."""
    columns = list(plan.state)
    if plan.layout != "wide" or len(columns) == 1:
        return columns, None, False
    found = header_times([column.header for column in columns], choices)
    times, dated = found or (np.arange(len(columns), dtype=float), False)
    order = np.argsort(times, kind="stable")
    return [columns[at] for at in order], times[order], dated


def _unwrap(observed: Observed) -> None:
    """Long lines of one length, then a shorter one, are one run of letters."""
    sizes = np.diff(observed.offsets)
    if len(sizes) > 2 and (sizes[:-1] == sizes[0]).all() and max(sizes[-1], 39) < sizes[0]:
        observed.offsets = observed.offsets[[0, -1]]
        observed.notes.append(f"Joined the lines, which are wrapped at {sizes[0]:,} letters.")


def _run_on(rows: Observed, years: Floats, width: int, gaps: bool | None) -> Observed:
    """A table of years by months is one series, in which January follows December."""
    if np.isnan(years).any() or len(np.unique(years)) < len(years):
        raise MarkovError("Each row needs a time of its own to follow another. Choose no time.")
    order = np.argsort(years)
    codes = rows.codes.reshape(-1, width)[order].ravel()
    times = np.add.outer(years[order], np.arange(width) / width).ravel()
    series = Observed(rows.values, codes, np.array([0, len(codes)]), times=times)
    mark_gaps(series, gaps, dated=False, periodic=True)
    return series


def count_reader(column: Column, table: Table, choices: Choices) -> Callable[[Block], Floats]:
    """How to read a column of counts. Yes and no are 1 and 0, and an empty cell is 0."""
    mark = choices.decimal or decimal_mark(column.counts, table.separator, whole=True)
    worded = column.kind == "text" and is_flag(column)

    def read(block: Block) -> Floats:
        cells = block.column(column.at)
        for words, digit in ((YES, "1"), (NO, "0")) if worded else ():
            plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
            cells = pc.if_else(pc.is_in(plain, pa.array(words)), digit, cells)
        counts = np.nan_to_num(read_numbers(cells, mark, table.missing))
        if (wrong := (counts < 0) | (counts > MAX_COUNT)).any():
            cell = cells[wrong.argmax()].as_py().strip()
            raise Unreadable(cell, "is not a count. Use a number from 0 to 1e15.")
        return counts

    return read


def _select(observed: Observed, which: Ints, starts: Ints, sizes: Ints) -> None:
    """Keep these sequences, and of each the observations from its start."""
    kept = ranges(starts, sizes)
    observed.codes, observed.offsets = observed.codes[kept], offsets_of(sizes)
    observed.times = None if observed.times is None else observed.times[kept]
    observed.weights = None if observed.weights is None else observed.weights[which]
    observed.groups = {name: group[which] for name, group in observed.groups.items()}


def _trim(observed: Observed, table: Table) -> None:
    """A row starts with its first state and ends with its last. A lone line keeps its NAs."""
    lone = len(observed.offsets) == 2
    absent = flags(pc.equal(observed.values, "")) if lone else table.missing.among(observed.values)
    if not absent.any():
        return
    present = np.flatnonzero(~absent[observed.codes])
    bounds = np.searchsorted(present, observed.offsets)
    which = np.flatnonzero(np.diff(bounds))
    starts, stops = present[bounds[which]], present[bounds[which + 1] - 1] + 1
    if empty := len(bounds) - 1 - len(which):
        observed.notes.append(f"Left out {counted(empty, 'row')} with no state.")
    _select(observed, which, starts, stops - starts)


def _add_outcomes(observed: Observed, counts: list[Floats], columns: list[Column]) -> None:
    """Each path is repeated for each outcome that it had."""
    outcomes = [column.name for column in columns]
    if len(counts) == 1 and is_flag(columns[0]) and counts[0].max() <= 1:
        counts, outcomes = [counts[0], 1 - counts[0]], [outcomes[0], f"not {outcomes[0]}"]
    tallies = np.column_stack(counts)
    which, observed.endings = np.nonzero(tallies)
    if not len(which):
        raise MarkovError("Every count of an outcome is 0. Choose other columns as the outcomes.")
    if unused := int(np.count_nonzero(~tallies.any(axis=1))):
        observed.notes.append(f"Left out {counted(unused, 'path')} with no outcome.")
    _select(observed, which, observed.offsets[which], np.diff(observed.offsets)[which])
    weights = 1 if observed.weights is None else observed.weights
    observed.weights, observed.outcomes = (
        tallies[which, observed.endings] * weights,
        tuple(outcomes),
    )
