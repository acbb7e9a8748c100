"""Sequences from a table with a row for each observation: a column, a series or an event log."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.codes import as_index, categorical, recode, renamed, tally, unified
from markov_core.files.sequences.gathering import Gathered
from markov_core.files.sequences.observed import Observed, offsets_of
from markov_core.files.sequences.outcomes import end_journeys
from markov_core.files.sequences.periods import apply_lengths, cut_at_pauses, set_clock, set_steps
from markov_core.files.sequences.plan import Plan, names
from markov_core.files.sequences.states import MAX_STATES
from markov_core.files.spellings import spellings
from markov_core.files.table.cells import Texts, flags
from markov_core.numerics import Floats, Ints

LARGE = 100_000
"""From so many rows on, the compiled sort repays the time that it takes to load."""


def from_log(rows: Gathered, plan: Plan) -> Observed:
    texts, codes = unified(rows.chunks("steps"))
    width, lines = len(plan.state), rows.lines
    observed = Observed(texts, codes, np.array([0, len(codes)]), lines, rows.notes)
    if len(plan.table.filled) == 1:
        _split_at_blanks(observed, plan)
    keys = [rows.array(at) for at in range(len(rows.clocks))]
    keys[:] = keys if width == 1 else [key.repeat(width) for key in keys]
    who = _subjects(observed, rows, plan)
    order: Any = slice(None)
    if who is not None or keys:
        order = _sort(observed, who, keys, plan)
        order //= width
        unbroken = len(lines) == lines[-1] - lines[0] + 1
        observed.lines = order + lines[0] if unbroken else lines[order]  # The sum is far quicker.
    del codes, who
    observed.ends = rows.array(plan.until[0])[order] if plan.until else None
    observed.ranks = rows.array("rank")[order] if plan.ranking else None
    set_clock(observed, plan, rows.clocks)
    if plan.choices.idle:
        cut_at_pauses(observed, plan.choices.idle)
    _attributes(observed, rows, order, plan)
    if plan.outcomes:
        end_journeys(observed, rows, order, plan)
    if plan.lasts:
        apply_lengths(observed, rows.array(plan.lasts[0])[order], plan)
    set_steps(observed, plan, periodic=any(clock.periodic for clock in rows.clocks[:1]))
    if plan.subject and not plan.outcomes:
        observed.note_on(observed.sizes == 1, "sequence", "No transition comes from {} of one row")
    return observed


def _split_at_blanks(observed: Observed, plan: Plan) -> None:
    """An occasional blank line ends a sequence; one after every line is only spacing."""
    blank = flags(pc.equal(observed.texts, ""))
    if not blank.any() or "" in plan.recoded or blank.all():
        return
    written = np.flatnonzero(~blank[observed.codes])
    spaces = np.diff(written) - 1
    spacing = spaces.min() if len(spaces) else 0
    breaks = np.flatnonzero(spaces > spacing) + 1
    if plan.choices.gaps == "steps":
        written = np.union1d(written, np.arange(written[0], written[-1], spacing + 1))
        breaks = breaks[:0]
    observed.take(written, np.array([0, *breaks, len(written)]))
    if len(breaks):
        observed.notes.append(f"Blank lines break the sequence in {counted(len(breaks), 'place')}.")


def _subjects(observed: Observed, rows: Gathered, plan: Plan) -> Ints | None:
    """A number for each observation's subject, in order of appearance; `GAP` if it is missing."""
    if len(plan.state) > 1:
        ids, each = pa.array(names(plan.state)), np.arange(len(plan.state), dtype=np.int32)
        observed.subjects, observed.groups["column"] = as_index(ids), categorical(ids, each)
        return np.tile(each, len(rows.lines))
    if not plan.subject:
        return None
    columns = (_respelled(*rows.labels("subject", c), plan, observed.notes) for c in plan.subject)
    ids, subjects = next(columns)
    named = subjects >= 0
    if not named.all() and named[0] and named.sum() == len(ids):
        # Reports and merged cells name a subject only on its first row.
        observed.notes.append("A row with no subject was given the one above it.")
        subjects = np.maximum.accumulate(subjects)
    for values, codes in columns:
        both = pa.array(subjects * np.int64(len(values)) + codes, mask=(subjects < 0) | (codes < 0))
        coded = both.dictionary_encode()
        firsts, seconds = np.divmod(np.asarray(coded.dictionary), max(len(values), 1))
        ids = pc.binary_join_element_wise(ids.take(firsts), values.take(seconds), " / ")
        subjects = np.asarray(coded.indices.fill_null(GAP))
    if not len(ids):
        raise MarkovError(f"No row has a {listing(names(plan.subject))}. Choose another subject.")
    if absent := int(np.count_nonzero(subjects < 0)):
        observed.notes.append(f"Left out {counted(absent, 'row')} with no subject.")
    observed.subjects = as_index(ids)
    return subjects


def _respelled(ids: Texts, codes: Ints, plan: Plan, notes: list[str]) -> tuple[Texts, Ints]:
    """Names typed in two ways are one subject. Ids with digits may depend on their case."""
    if len(ids) > MAX_STATES or pc.any(pc.match_substring_regex(ids, r"\d")).as_py():
        return ids, codes
    spelled = spellings(tally(ids, codes), plan.choices.merge_case)
    notes += spelled.notes
    order = list(dict.fromkeys(spelled.states[name] for name in ids.to_pylist()))
    return pa.array(order, pa.string()), renamed(codes, ids, spelled.states, order)


def _sort(observed: Observed, who: Ints | None, keys: list[Floats], plan: Plan) -> Ints:
    """Put the observations in order, and return the places that they had."""
    timed, size = bool(keys), len(observed.codes)
    times = keys.pop(0) if timed else np.zeros(size)
    who = np.zeros(size, np.int32) if who is None else who
    if (untimed := np.isnan(times)).any():
        observed.codes[untimed] = GAP
        beside = pd.Series(times).groupby(who).ffill().groupby(who).bfill()
        times = np.array(beside.fillna(0 if untimed.all() else np.nanmin(times)), float)
        lost = counted(untimed.sum(), "row")
        observed.notes.append(f"Nothing is counted across {lost} with no time.")
    if keys or plan.choices.ties == "reversed":
        places = np.arange(size) * (-1 if plan.choices.ties == "reversed" else 1)
        ties = np.lexsort([places, *reversed(keys)])
        order, times, observed.offsets = sort_by_subject(who[ties], times[ties])
        order = ties[order]
    else:
        order, times, observed.offsets = sort_by_subject(who, times)
    observed.codes = recode(order.astype(np.int32), observed.codes)
    observed.times = times if timed else None
    return order


def sort_by_subject(subjects: Ints, times: Floats) -> tuple[Ints, Floats, Ints]:
    """The rows by subject, then time, with ties in the given order; their times; the offsets.

    A row with a negative subject is left out.
    """
    if len(subjects) >= LARGE and subjects.any():
        from markov_core.files.sequences.counting_sort import counting_sort

        return counting_sort(subjects, times)
    rows = np.lexsort((times, subjects))[np.count_nonzero(subjects < 0) :]
    return rows, times[rows], offsets_of(np.bincount(subjects[rows]))


def _attributes(observed: Observed, rows: Gathered, order: Any, plan: Plan) -> None:
    """The groups and the count, which have one value a sequence."""

    def of_sequences(values: Any) -> tuple[Any, Any]:
        ordered, starts = values[order], observed.offsets[:-1]
        most = np.maximum.reduceat(ordered, starts)
        return most, most == np.minimum.reduceat(ordered, starts)

    for column in plan.groups:
        levels, level = rows.labels("group", column)
        each, steady = of_sequences(level)
        if steady.mean() > 0.5:
            observed.groups[column.name] = categorical(levels, np.where(steady, each, GAP))
    for column in plan.weight:
        observed.weights, steady = of_sequences(rows.array(column))
        if not steady.all():
            raise MarkovError(
                f"{quoted(column.name)} changes within a sequence, so it cannot be its count. "
                "Choose another column, or none."
            )
