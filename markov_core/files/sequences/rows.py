"""Gathering a table that has a row for each sequence: panels, lines, paths, letters and pairs."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences import outcomes, timing
from markov_core.files.sequences.observed import (
    Gathered,
    Observed,
    as_index,
    attribute,
    identified,
    offsets_of,
    unified,
)
from markov_core.files.sequences.paths import split_paths
from markov_core.files.sequences.periods import set_steps
from markov_core.files.sequences.plan import Plan, Scan, missing_of
from markov_core.files.sequences.sorting import sort_by_subject
from markov_core.files.sequences.states import coded_states, number_reader, recoded_texts
from markov_core.files.table.blocks import Block, interleaved
from markov_core.files.table.cells import Texts, flags
from markov_core.files.table.table import check_widths
from markov_core.files.times.clocks import header_times
from markov_core.numerics import Floats, Ints


def _steps(block: Block, plan: Plan) -> tuple[Texts, Ints]:
    """The cells of a block's states, end to end, and how many each row has."""
    if plan.open_ended:
        return block.cells(plan.state[0].at)
    # A panel's rows may stop early.
    periods = set(plan.state)
    needed = [c.at + 1 for c in plan.needed if plan.layout != "wide" or c not in periods]
    check_widths(block, max(needed, default=0), plan.table.width)
    if plan.layout in ("wide", "pairs"):
        return interleaved(block, [column.at for column in plan.state], coded=True)
    cells = block.column(plan.state[0].at)
    return split_paths(cells, plan.layout, plan.choices.mark or ">", plan.table.missing)


def gather_rows(plan: Plan, scan: Scan) -> Observed:
    table, clocks, readers = plan.table, timing.clocks(plan), outcomes.readers(plan)
    readers |= {"time": clocks[0].read} if clocks else {}
    readers |= {"rank": number_reader(plan.ranking[0], plan)} if plan.ranking else {}

    def read(block: Block) -> dict[Any, Any]:
        steps, sizes = _steps(block, plan)
        ids = [pc.utf8_trim_whitespace(block.column(column.at)) for column in plan.subject]
        return {
            "steps": coded_states(steps, plan),
            "sizes": sizes,
            "ids": pc.binary_join_element_wise(*ids, " / ") if ids else None,
            **{("group", c): block.column(c.at).dictionary_encode() for c in plan.groups},
            **{name: reader(block) for name, reader in readers.items()},
        }

    rows = Gathered(plan, scan, read)
    sizes = rows.array("sizes")
    observed = Observed(*unified(rows.chunks("steps")), offsets_of(sizes), rows.lines.repeat(sizes))
    observed.notes = rows.notes
    observed.ranks = rows.array("rank").repeat(sizes) if plan.ranking else None
    if plan.subject:
        observed.subjects = as_index(pa.chunked_array(rows.chunks("ids")))
    for c in plan.groups:
        observed.groups[c.name] = attribute(*identified(rows.chunks(("group", c)), table.missing))
    panel = plan.layout == "wide" and not plan.open_ended
    if clocks:
        timing.describe_clock(observed, plan.time, clocks[0], len(clocks) - 1)
        if np.isnan(times := rows.array("time")).any():
            line = rows.lines[np.isnan(times).argmax()]
            raise MarkovError(f"Line {line:,} has no time. Give it one, or choose no time column.")
        observed.times = times.repeat(sizes)
        if panel:
            _run_on(observed, times, plan)
    elif panel:
        observed.times = np.tile(_period_times(observed, plan), len(sizes))
    outcomes.end_paths(observed, rows, plan)
    if plan.layout == "letters" and len(table.filled) == 1:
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
    sizes = observed.sizes
    if len(sizes) > 2 and (sizes[:-1] == sizes[0]).all() and max(sizes[-1], 39) < sizes[0]:
        observed.offsets = observed.offsets[[0, -1]]
        observed.notes.append(f"Joined the lines, which are wrapped at {sizes[0]:,} letters.")


def _trim(observed: Observed, plan: Plan) -> None:
    """A row starts with its first state and ends with its last. A lone line keeps its NAs."""
    texts = recoded_texts(observed.texts, plan.choices)
    padded = plan.layout == "wide" and len(observed.offsets) > 2
    absent = missing_of(plan.choices).among(texts) if padded else flags(pc.equal(texts, ""))
    if not absent.any() or absent.all():
        return
    present = np.flatnonzero(~absent[observed.codes] & (observed.codes != GAP))
    bounds = np.searchsorted(present, observed.offsets)
    observed.note_left_out(np.flatnonzero(np.diff(bounds) == 0), "row", "with no state")
    which = np.flatnonzero(np.diff(bounds))
    starts, stops = present[bounds[which]], present[bounds[which + 1] - 1] + 1
    observed.keep(which, starts, stops - starts)
