"""Sequences from a table with a row for each: panels, lines, paths, letters and pairs."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.sequences.codes import as_index, categorical, unified
from markov_core.files.sequences.gathering import Gathered
from markov_core.files.sequences.logs import sort_by_subject
from markov_core.files.sequences.observed import Observed, offsets_of
from markov_core.files.sequences.outcomes import end_paths
from markov_core.files.sequences.periods import set_clock, set_steps
from markov_core.files.sequences.plan import Plan
from markov_core.files.sequences.states import recoded_texts
from markov_core.files.table.cells import flags
from markov_core.files.times.clocks import header_times
from markov_core.numerics import Floats

_SHORTEST_WRAPPED_LINE = 40


def from_rows(rows: Gathered, plan: Plan) -> Observed:
    sizes, panel = rows.array("sizes"), plan.layout == "wide" and not plan.open_ended
    texts, codes = unified(rows.chunks("steps"))
    observed = Observed(texts, codes, offsets_of(sizes), rows.lines.repeat(sizes), rows.notes)
    observed.ranks = rows.array("rank").repeat(sizes) if plan.ranking else None
    observed.weights = rows.array(plan.weight[0]) if plan.weight else None
    observed.groups = {c.name: categorical(*rows.labels("group", c)) for c in plan.groups}
    if ids := [pa.chunked_array(rows.chunks(("subject", c))) for c in plan.subject]:
        trimmed = map(pc.utf8_trim_whitespace, ids)
        observed.subjects = as_index(pc.binary_join_element_wise(*trimmed, " / "))
    if plan.time:
        set_clock(observed, plan, rows.clocks)
        if np.isnan(times := rows.array(0)).any():
            line = rows.lines[np.isnan(times).argmax()]
            raise MarkovError(f"Line {line:,} has no time. Give it one, or choose no time column.")
        observed.times = times.repeat(sizes)
        if panel:
            _run_on(observed, times, plan)
    elif panel:
        observed.times = np.tile(_period_times(observed, plan), len(sizes))
    if plan.outcomes:
        end_paths(observed, rows, plan)
    if plan.layout == "letters" and len(plan.table.filled) == 1:
        _unwrap(observed)
    if plan.layout != "pairs":
        _trim(observed, plan)
    if panel or plan.choices.every:
        set_steps(observed, plan, periodic=True)
    return observed


def _period_times(observed: Observed, plan: Plan) -> Floats:
    """The times that the headers stand for, if they rise in the plan's order; else 0, 1, 2..."""
    found = header_times([column.header for column in plan.state], plan.choices)
    if not found or (np.diff(found[0]) <= 0).any():
        return np.arange(len(plan.state), dtype=float)
    times, observed.dated = found
    years = 1500 <= times[0] < times[-1] < 2200
    observed.unit = "second" if observed.dated else "year" * bool(years)
    return times


def _run_on(observed: Observed, starts: Floats, plan: Plan) -> None:
    """In a table of years by months, a subject's January follows its December."""
    if plan.weight or plan.outcomes:
        raise MarkovError("Rows that follow one another in time cannot have counts or outcomes.")
    width, ids = len(plan.state), observed.subjects
    who = np.zeros(len(starts), np.int32) if ids is None else ids.factorize()[0]
    order, starts, bounds = sort_by_subject(who, starts)
    pauses = np.delete(np.diff(starts), bounds[1:-1] - 1)
    if (pauses == 0).any():
        raise MarkovError("Each row needs a time of its own to follow another. Choose no time.")
    observed.keep(order)
    span = pauses.min() if len(pauses) and observed.dated else 1
    observed.times = np.add.outer(starts, span * np.arange(width) / width).ravel()
    observed.offsets = bounds * width
    observed.relabel(bounds[:-1])


def _unwrap(observed: Observed) -> None:
    """Long lines of one length, then a shorter one, are one run of letters."""
    *full, last = observed.sizes
    if len(full) > 1 and max(last + 1, _SHORTEST_WRAPPED_LINE) <= min(full) == max(full):
        observed.offsets = observed.offsets[[0, -1]]
        observed.notes.append(f"Joined the lines, which are wrapped at {full[0]:,} letters.")


def _trim(observed: Observed, plan: Plan) -> None:
    """A row starts with its first state and ends with its last. A lone line keeps its NAs."""
    texts = recoded_texts(observed.texts, plan)
    padded = plan.layout == "wide" and len(observed.offsets) > 2
    absent = plan.missing.among(texts) if padded else flags(pc.equal(texts, ""))
    if not absent.any() or absent.all():
        return
    present = np.flatnonzero(~absent[observed.codes])
    bounds = np.searchsorted(present, observed.offsets)
    observed.note_on(np.diff(bounds) == 0, "row", "Left out {} with no state")
    which = np.flatnonzero(np.diff(bounds))
    starts, stops = present[bounds[which]], present[bounds[which + 1] - 1] + 1
    observed.keep(which, starts, stops - starts)
