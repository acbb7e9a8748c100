"""A file as a table: a sample of its columns to plan with, and a scan of all its rows."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.choices import Choices, Names, listed_names
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Missing, Unreadable, flags
from markov_core.files.table.columns import Column, columns_of
from markov_core.files.table.margins import COMMENT
from markov_core.files.table.threads import THREADS
from markov_core.numerics import Progress

_Result = TypeVar("_Result")

Jobs = Iterator[tuple[Callable[[], Block], float]]
"""A job that makes each block, and the share of the file that is read by then."""


@dataclass(eq=False)
class Table:
    name: str
    columns: list[Column]
    rows: Sequence[Sequence[str]]
    """The sample: all the data of a small file, or runs of rows from throughout a large one."""
    whole: bool
    parts: Callable[[], Jobs]
    found: Choices
    """What was settled on opening it, such as its encoding and header."""
    missing: Missing
    width: int
    """The most cells that a row may fill, unless rows are sequences."""
    notes: list[str] = field(default_factory=list)
    separator: str = ""

    @cached_property
    def filled(self) -> list[Column]:
        return [column for column in self.columns if column.header or any(column.typed)]

    def pick(self, names: Names | None) -> Sequence[Column] | None:
        """The columns of these names, in any case; None if the choice was left open."""
        return None if names is None else [*dict.fromkeys(map(self._named, listed_names(names)))]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        """Of two columns that answer to a name, an exact match wins, then the earlier one."""
        columns = self.columns[::-1]
        found = {f"column {column.at + 1}": column for column in columns}
        return found | {c.name.lower(): c for c in columns} | {c.name: c for c in columns}

    def _named(self, name: str) -> Column:
        if column := self._by_name.get(name) or self._by_name.get(name.lower()):
            return column
        known = listing([column.name for column in self.filled], 12, "or")
        raise MarkovError(f"There is no column {quoted(name)}. Choose from {known}.")

    def scan(
        self,
        job: Callable[[Block], _Result],
        progress: Progress | None = None,
        blanks: bool = False,
    ) -> list[_Result]:
        """Do a job on each block of data rows, a few at once. `blanks` keeps blank rows."""

        def run(make: Callable[[], Block]) -> tuple[_Result, int]:
            block = self._data(rows := make(), blanks)
            try:
                return job(block), int((rows.widths > 0).sum() - (block.widths > 0).sum())
            except Unreadable as fault:
                line = _first_line(block, 0, pc.equal, fault.cell)
                raise MarkovError(f"Line {line:,}: {fault}" if line else str(fault)) from None

        done = []
        with ThreadPoolExecutor(THREADS) as pool:
            started = ((pool.submit(run, make), share) for make, share in self.parts())
            waiting = deque(islice(started, THREADS + 1))
            while waiting:
                future, share = waiting.popleft()
                done.append(future.result())
                waiting.extend(islice(started, 1))
                if progress and not self.whole:
                    progress(share)
        skipped = sum(count for _, count in done)
        note = f"Skipped {counted(skipped, 'row')} among the data: blank, comment or header."
        self.notes += [note] * (skipped > 0 and note not in self.notes)
        return [result for result, _ in done]

    def _data(self, block: Block, blanks: bool) -> Block:
        """The block without blank rows, comments and repeats of the header."""
        first, *others = self.filled
        lead = block.column(first.at)
        # Only a row that opens with nothing, a space, # or %, or as the header does, is suspect.
        kept = ~flags(pc.or_(pc.less(lead, "&"), pc.equal(lead, first.header)))
        if kept.all():
            return block
        cells, sizes = block.only(~kept).cells(first.at)
        rows = pa.ListArray.from_arrays(np.r_[0, sizes.cumsum()], pc.utf8_trim_whitespace(cells))
        lines = pc.utf8_rtrim(pc.binary_join(rows, mark := self.separator or "\t"), mark)
        hashed = others and sum(cell.startswith("#") for cell in first.some) < 3
        comments = COMMENT + rf"|^#[^\x{ord(mark):02x}]*$" * bool(hashed)
        header = mark.join(column.header for column in self.columns[first.at :]).rstrip(mark)
        unwanted = [""] * (not blanks) + [header] * bool(header and others)
        listed = flags(pc.is_in(lines, pa.array(unwanted, pa.string())))
        kept[~kept] = ~(listed | flags(pc.match_substring_regex(lines, comments)))
        return block if kept.all() else block.only(kept)

    def blame(self, fault: Unreadable) -> None:
        """Raise the fault with its line, if this table holds the cell."""
        for line in filter(None, self.scan(lambda b: _first_line(b, 0, pc.equal, fault.cell))):
            raise MarkovError(f"Line {line:,}: {fault}")


def _first_line(block: Block, start: int, test: Callable[..., pa.Array], text: str) -> int:
    """The first line with a cell, from a column on, that passes the test; 0 if there is none."""
    cells, sizes = block.cells(start)
    at = pc.index(test(pc.utf8_trim_whitespace(cells), text), True).as_py()
    return int(block.lines[np.searchsorted(np.cumsum(sizes), at, "right")]) if at >= 0 else 0


def check_widths(block: Block, least: int, most: int) -> None:
    """Refuse a row that lacks a cell which is needed, or has more cells than there are columns."""
    if (short := block.widths < least).any():
        line, width = block.lines[short.argmax()], block.widths[short.argmax()]
        raise MarkovError(
            f"Line {line:,} has {counted(width, 'cell')} where {least} are needed. "
            "Complete or remove it, or check that the file was not cut short."
        )
    if (block.widths > most).any() and (line := _first_line(block, most, pc.not_equal, "")):
        raise MarkovError(
            f"Line {line:,} has more cells than the table's {counted(most, 'column')}. "
            "Put quotation marks around a cell that holds the separator."
        )


def joined(tables: Sequence[Table]) -> Table:
    """Files with the same columns as one table."""
    first, names = tables[0], [[(c.at, c.name) for c in table.filled] for table in tables]
    if other := next((t for t, own in zip(tables, names, strict=True) if own != names[0]), None):
        raise MarkovError(
            f"{quoted(other.name)} has other columns than {quoted(first.name)}, "
            "so they cannot be joined. Read them as separate sequences."
        )

    def parts() -> Jobs:
        for done, table in enumerate(tables):
            yield from ((make, (done + share) / len(tables)) for make, share in table.parts())

    rows = [row for table in tables for row in table.rows]
    columns = columns_of(rows, [column.header for column in first.columns], first.missing)
    notes, whole = [note for t in tables for note in t.notes], all(t.whole for t in tables)
    return replace(first, columns=columns, rows=rows, whole=whole, parts=parts, notes=notes)
