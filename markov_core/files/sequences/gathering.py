"""One pass over a file, which reads each column of a plan as its role requires."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, Undecided, listing, quoted
from markov_core.files.choices import listed_names
from markov_core.files.sequences.codes import identified, unified
from markov_core.files.sequences.paths import split_paths
from markov_core.files.sequences.plan import Plan
from markov_core.files.sequences.states import coded_states
from markov_core.files.table.blocks import Block, interleaved
from markov_core.files.table.cells import Texts, Unreadable, decimal_mark, flags, read_numbers
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.table import check_widths
from markov_core.files.times.clocks import Clock, clock_of
from markov_core.files.times.stamps import checked
from markov_core.numerics import Floats, Ints

Scan = Callable[..., list[Any]]
"""Does a job on each block of rows, as `Table.scan` does: of the whole file, or of its sample."""

MAX_COUNT = 1e15
YES = r"(?i)^(1([.,]0*)?(e\+?0+)?|true|yes|y|t|ja|oui|s[iíì]|sim|wahr|vrai)$"
NO = r"(?i)^(0([.,]0*)?(e\+?0+)?|false|no|n|f|nein|nee|non|n[aã]o|falsch|faux)$"


def is_flag(column: Column) -> bool:
    return all(re.match(YES, cell) or re.match(NO, cell) for cell in column.counts)


def is_rate(column: Column) -> bool:
    """It has the share of a path's count that ended so, and not their number."""
    percent = all(cell.endswith("%") for cell in column.some)
    return column.kind in NUMERIC and (percent or "rate" in column.words)


class Gathered:
    """The rows that a plan keeps. Each column is handed over once, which frees its memory."""

    def __init__(self, plan: Plan, scan: Scan) -> None:
        self._plan, self.clocks, self.notes = plan, clocks(plan), []
        ends = plan.outcomes
        self.worded = len(ends) == 1 and ends[0].kind == "text" and not is_flag(ends[0])
        """The outcomes are the words of one column, and not columns of counts or of yes and no."""
        counts = [*plan.weight, *plan.total, *plan.lasts, *(() if self.worded else ends)]
        self._readers: dict[Any, Callable[[Block], Floats]] = {
            **{column: _count_reader(column, plan) for column in counts},
            **{c: clock_of([c], plan.choices, plan.table.separator).read for c in plan.until},
            **{at: clock.read for at, clock in enumerate(self.clocks)},
            **({"rank": _number_reader(plan.ranking[0], plan)} if plan.ranking else {}),
        }
        self._blocks = scan(self._read, blanks=plan.by_observation and len(plan.table.filled) == 1)
        self.lines: Ints = self.array("lines")
        rule = " and ".join(
            f"{quoted(c.name)} is {listing(plan.where[c], 3, 'or')}" for c in plan.where
        )
        if not len(self.lines) and not rule:
            raise MarkovError("The file has no rows of data. Choose another file.")
        if not len(self.lines):
            seen = listing(list(plan.where)[-1].counts, 8)
            raise MarkovError(f"There is no row where {rule}. The column has {seen}.")
        if (total := sum(self.chunks("all"))) > len(self.lines):
            self.notes.append(f"Kept {len(self.lines):,} of {total:,} rows, where {rule}.")

    def chunks(self, name: Any) -> list[Any]:
        return [block.pop(name) for block in self._blocks]

    def array(self, name: Any) -> Any:
        """A column of numbers, the clock at a place in `clocks`, "rank" or "sizes"."""
        return np.concatenate(self.chunks(name))

    def labels(self, role: str, column: Column) -> tuple[Texts, Ints]:
        """The distinct cells of a subject, group or outcome, and each row's place among them."""
        missing = self._plan.missing if role == "outcome" else column.missing
        return identified(*unified(self.chunks((role, column))), missing)

    def _read(self, whole: Block) -> dict[Any, Any]:
        plan, block = self._plan, whole
        for column, cells in plan.where.items():
            trimmed = pc.utf8_trim_whitespace(block.column(column.at))
            block = block.only(flags(pc.is_in(trimmed, pa.array(cells, pa.string()))))
        steps, sizes = _steps(block, plan)
        return {
            **{"steps": coded_states(steps, plan), "sizes": sizes, "all": len(whole.lines)},
            **{("subject", c): block.column(c.at) for c in plan.subject},
            **{("group", c): block.column(c.at).dictionary_encode() for c in plan.groups},
            **{("outcome", c): block.column(c.at) for c in plan.outcomes if self.worded},
            **{name: read(block) for name, read in self._readers.items()},
            "lines": block.lines.astype(np.int32),
        }


def _steps(block: Block, plan: Plan) -> tuple[Texts, Ints | None]:
    """The cells of a block's states, row after row, and how many each row has."""
    first, table = plan.state[0].at, plan.table
    if plan.open_ended:
        return block.cells(first)
    optional = set(plan.state if plan.layout == "wide" or len(table.filled) == 1 else ())
    check_widths(
        block, max((c.at + 1 for c in set(plan.needed) - optional), default=0), table.width
    )
    if len(plan.state) > 1:
        return interleaved(block, [column.at for column in plan.state], coded=True)
    if plan.by_observation:
        return block.column(first), None
    return split_paths(block.column(first), plan.layout, plan.choices.mark or ">", table.missing)


def _number_reader(column: Column, plan: Plan, whole: bool = False) -> Callable[[Block], Floats]:
    mark = plan.choices.decimal or decimal_mark(column.counts, plan.table.separator, whole)
    worded = column.kind == "text" and is_flag(column)

    def read(block: Block) -> Floats:
        cells = block.column(column.at)
        for words, digit in ((YES, "1"), (NO, "0")) if worded else ():
            cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), words, digit)
        return read_numbers(cells, mark, column.missing)

    return read


def _count_reader(column: Column, plan: Plan) -> Callable[[Block], Floats]:
    """Yes and no are 1 and 0, and an empty cell is 0."""
    numbers = _number_reader(column, plan, whole=True)

    def read(block: Block) -> Floats:
        counts = np.nan_to_num(numbers(block))
        if (wrong := (counts < 0) | (counts > MAX_COUNT)).any():
            cell = block.column(column.at)[wrong.argmax()].as_py().strip()
            raise Unreadable(cell, "is not a count. Use a number from 0 to 1e15.")
        return counts

    return read


def clocks(plan: Plan) -> list[Clock]:
    """The leading columns that make one time, then one clock for each that only breaks ties."""
    time, how = plan.time, (plan.choices, plan.table.separator)
    if time and plan.choices.time_order not in (None, "rising"):
        return [*(clock_of([column], *how) for column in time[:-1]), _reordered(plan)]
    for size in range(len(time), 1, -1):
        try:
            return [clock_of(time[:size], *how), *(clock_of([c], *how) for c in time[size:])]
        except Undecided:
            raise
        except MarkovError:
            continue
    return [clock_of([column], *how) for column in time]


def _reordered(plan: Plan) -> Clock:
    """The last time column, counted back from 0 or by the places of its labels."""
    column, order = plan.time[-1], plan.choices.time_order
    if order == "falling":
        clock = clock_of([column], plan.choices, plan.table.separator)
        if clock.dated or plan.until:
            raise MarkovError("Dates and spells run forwards. Leave time_order out.")
        return replace(clock, read=lambda block: 0 - clock.read(block))
    known = pa.array(listed_names(order), pa.string())

    def read(block: Block) -> Floats:
        cells = block.column(column.at)
        places = np.asarray(pc.index_in(pc.utf8_trim_whitespace(cells), known), float)
        return checked(places, cells, column.missing, "label in the order of the times")

    return Clock(read, dated=False)
