"""Gathering a table that has a row for each observation: a column, a series or an event log."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences import outcomes, timing
from markov_core.files.sequences.observed import (
    Gathered,
    Observed,
    as_index,
    attribute,
    identified,
    recode,
    unified,
)
from markov_core.files.sequences.periods import apply_lengths, cut_at_pauses, set_steps
from markov_core.files.sequences.plan import Plan, Scan, names
from markov_core.files.sequences.sorting import sort_by_subject
from markov_core.files.sequences.states import MAX_STATES, coded_states, number_reader
from markov_core.files.spellings import spellings
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Texts, flags
from markov_core.files.table.table import check_widths
from markov_core.files.times.clocks import clock_of
from markov_core.numerics import Floats, Ints


def gather_log(plan: Plan, scan: Scan) -> Observed:
    table, clocks = plan.table, timing.clocks(plan)
    alone = len(table.filled) == 1
    readers: dict[Any, Any] = {
        **{("time", at): clock.read for at, clock in enumerate(clocks)},
        **outcomes.readers(plan),
    }
    if plan.until:
        readers["until"] = clock_of(plan.until, plan.choices, table.separator).read
    if plan.ranking:
        readers["rank"] = number_reader(plan.ranking[0], plan)

    def read(block: Block) -> dict[Any, Any]:
        check_widths(block, 0 if alone else max(c.at for c in plan.needed) + 1, table.width)
        return {
            **{("state", c): coded_states(block.column(c.at), plan) for c in plan.state},
            **{("subject", c): block.column(c.at) for c in plan.subject},
            **{("group", c): block.column(c.at).dictionary_encode() for c in plan.groups},
            **{name: reader(block) for name, reader in readers.items()},
        }

    rows = Gathered(plan, scan, read, blanks=alone)
    texts, codes = unified([chunk for c in plan.state for chunk in rows.chunks(("state", c))])
    observed = Observed(texts, codes, np.array([0, len(codes)]), rows.lines, notes=rows.notes)
    if alone:
        _split_at_blanks(observed, plan)
    subjects = _subjects(observed, rows, plan)
    keys = [
        np.concatenate(rows.chunks(("time", at)) * len(plan.state)) for at in range(len(clocks))
    ]
    order = _sort(observed, subjects, keys, plan)
    if len(plan.state) > 1:
        order = np.arange(len(codes)) if isinstance(order, slice) else order
        order %= len(rows.lines)
    del codes, subjects
    lines = observed.lines
    unbroken = not isinstance(order, slice) and len(lines) == lines[-1] - lines[0] + 1
    observed.lines = order + lines[0] if unbroken else lines[order]  # The sum is far quicker.
    observed.ends = rows.array("until")[order] if plan.until else None
    observed.ranks = rows.array("rank")[order] if plan.ranking else None
    if clocks:
        timing.describe_clock(observed, plan.time, clocks[0], len(clocks) - 1)
    if plan.choices.idle:
        cut_at_pauses(observed, plan.choices.idle)
    _attributes(observed, rows, order, plan)
    outcomes.end_journeys(observed, rows, order, plan)
    if plan.lasts:
        apply_lengths(observed, rows.array("lasts")[order], plan)
    set_steps(observed, plan, periodic=any(clock.periodic for clock in clocks[:1]))
    if plan.subject and not plan.outcomes and len(lone := np.flatnonzero(observed.sizes == 1)):
        assert observed.subjects is not None
        observed.notes.append(
            f"No transition comes from {counted(len(lone), 'sequence')} of one row: "
            f"{listing(observed.subjects[lone], 3)}."
        )
    return observed


def _split_at_blanks(observed: Observed, plan: Plan) -> None:
    """An occasional blank line ends a sequence; one after every line is only spacing."""
    blank = flags(pc.equal(observed.texts, ""))
    if not blank.any() or "" in (plan.choices.recode or {}) or blank.all():
        return None
    written = np.flatnonzero(~blank[observed.codes])
    spaces = np.diff(written) - 1
    spacing = spaces.min() if len(spaces) else 0
    breaks = np.flatnonzero(spaces > spacing) + 1
    if plan.choices.gaps == "steps":
        steps = np.union1d(written, np.arange(written[0], written[-1], spacing + 1))
        return observed.take(steps, np.array([0, len(steps)]))
    observed.take(written, np.array([0, *breaks, len(written)]))
    if len(breaks):
        observed.notes.append(f"Blank lines break the sequence in {counted(len(breaks), 'place')}.")
    return None


def _subjects(observed: Observed, rows: Gathered, plan: Plan) -> Ints | None:
    """A number for each observation's subject, in order of appearance; `GAP` if it is missing."""
    if plan.layout == "columns":
        each = np.arange(len(plan.state), dtype=np.int32)
        observed.subjects = pd.Index(names(plan.state))
        observed.groups["column"] = attribute(pa.array(names(plan.state)), each)
        return np.repeat(each, len(rows.lines))
    if not plan.subject:
        return None
    ids, subjects = identify_subjects(rows, plan, observed.notes)
    observed.subjects = as_index(ids)
    if absent := int(np.count_nonzero(subjects < 0)):
        if absent == len(subjects):
            raise MarkovError(
                f"No row has a {listing(names(plan.subject))}. Choose another subject."
            )
        observed.notes.append(f"Left out {counted(absent, 'row')} with no subject.")
    return subjects


def identify_subjects(rows: Gathered, plan: Plan, notes: list[str]) -> tuple[Texts, Ints]:
    """The ids, and each row's place among them."""
    columns = (identified(rows.chunks(("subject", c)), plan.table.missing) for c in plan.subject)
    columns = (_respelled(*column, plan, notes) for column in columns)
    ids, subjects = next(columns)
    named = subjects >= 0
    if not named.all() and named[0] and named.sum() == len(ids):
        # Reports and merged cells name a subject only on its first row.
        notes.append("A row with no subject was given the one above it.")
        subjects = np.maximum.accumulate(subjects)
    for values, codes in columns:
        both = pa.array(subjects * np.int64(len(values)) + codes, mask=(subjects < 0) | (codes < 0))
        coded = both.dictionary_encode()
        firsts, seconds = np.divmod(np.asarray(coded.dictionary), max(len(values), 1))
        ids = pc.binary_join_element_wise(ids.take(firsts), values.take(seconds), " / ")
        subjects = np.asarray(coded.indices.fill_null(GAP))
    return ids, subjects


def _respelled(ids: Texts, codes: Ints, plan: Plan, notes: list[str]) -> tuple[Texts, Ints]:
    """Names typed in two ways are one subject. Ids with digits may depend on their case."""
    if len(ids) > MAX_STATES or pc.any(pc.match_substring_regex(ids, r"\d")).as_py():
        return ids, codes
    counts = dict(zip(ids.to_pylist(), np.bincount(codes + 1)[1:].tolist(), strict=False))
    spelled = spellings(counts, plan.choices.merge_case)
    notes += spelled.notes
    coded = pa.array(map(spelled.states.get, counts), pa.string()).dictionary_encode()
    return coded.dictionary, recode(codes, np.asarray(coded.indices))


def _sort(observed: Observed, subjects: Ints | None, keys: list[Floats], plan: Plan) -> Any:
    """Put the observations in order, and return the rows that they came from."""
    if subjects is None and not keys:
        return slice(None)
    timed, size = bool(keys), len(observed.codes)
    times = keys.pop(0) if timed else np.zeros(size)
    who = np.zeros(size, np.int32) if subjects is None else subjects
    if (untimed := np.isnan(times)).any():
        observed.codes[untimed] = GAP
        beside = pd.Series(times).groupby(who).ffill().groupby(who).bfill()
        times = np.array(beside.fillna(0 if untimed.all() else np.nanmin(times)), float)
        observed.notes.append(
            f"Nothing is counted across {counted(untimed.sum(), 'row')} with no time."
        )
    order: Any = slice(None)
    if keys or plan.choices.ties == "reversed":
        places = np.arange(size) * (-1 if plan.choices.ties == "reversed" else 1)
        ties = np.lexsort([places, *reversed(keys)])
        order, times, observed.offsets = sort_by_subject(who[ties], times[ties])
        order = ties[order]
    elif subjects is not None or (times[1:] < times[:-1]).any():
        order, times, observed.offsets = sort_by_subject(who, times)
    if not isinstance(order, slice):
        observed.codes = recode(order.astype(np.int32), observed.codes)
    observed.times = times if timed else None
    return order


def _attributes(observed: Observed, rows: Gathered, order: Any, plan: Plan) -> None:
    """The groups and the count, which have one value a sequence."""

    def of_sequences(values: Any) -> tuple[Any, Any]:
        ordered, starts = values[order], observed.offsets[:-1]
        most = np.maximum.reduceat(ordered, starts)
        return most, most == np.minimum.reduceat(ordered, starts)

    for column in plan.groups:
        levels, level = identified(rows.chunks(("group", column)), plan.table.missing)
        each, steady = of_sequences(level)
        if steady.mean() > 0.5:
            observed.groups[column.name] = attribute(levels, np.where(steady, each, GAP))
    for column in plan.weight:
        observed.weights, steady = of_sequences(rows.array("weight"))
        if not steady.all():
            raise MarkovError(
                f"{quoted(column.name)} changes within a sequence, so it cannot be its count. "
                "Choose another column, or none."
            )
