"""A file as a table: a sample of its columns to plan with, and a scan of all its rows."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.choices import Choices, Names, listed_names
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Missing, Unreadable, flags
from markov_core.files.table.columns import Column, columns_of
from markov_core.files.table.threads import THREADS
from markov_core.numerics import Bools, Progress

_Result = TypeVar("_Result")


Parts = Callable[[], Iterator[tuple[Callable[[], Block], float]]]
"""Yields a job that makes each block, and the share of the file that is read by then."""


@dataclass(eq=False)
class Table:
    name: str
    columns: list[Column]
    rows: Sequence[Sequence[str]]
    """The sample: all the data of a small file, or runs of rows from throughout a large one."""
    whole: bool
    parts: Parts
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

        def run(make: Callable[[], Block]) -> tuple[_Result, Counter[str]]:
            block, skipped = self._data(make(), blanks)
            try:
                return job(block), skipped
            except Unreadable as fault:
                raise _placed(fault, block) from None

        results: list[_Result] = []
        skipped: Counter[str] = Counter()
        with ThreadPoolExecutor(THREADS) as pool:
            started = ((pool.submit(run, make), share) for make, share in self.parts())
            waiting: deque[tuple[Future[tuple[_Result, Counter[str]]], float]]
            waiting = deque(islice(started, THREADS + 1))
            while waiting:
                future, share = waiting.popleft()
                results.append(future.result()[0])
                skipped += future.result()[1]
                waiting.extend(islice(started, 1))
                if progress and not self.whole:
                    progress(share)
        notes = (
            f"Skipped {counted(count, noun)} among the data." for noun, count in skipped.items()
        )
        self.notes += [note for note in notes if note not in self.notes]
        return results

    def _data(self, block: Block, blanks: bool) -> tuple[Block, Counter[str]]:
        """The block without blank rows, comments and repeats of the header."""
        filled = self.filled
        lead = block.column(filled[0].at)
        suspect = pc.less(lead, "&")  # It is empty, or opens with a space, # or %.
        if filled[0].header:
            suspect = pc.or_(suspect, pc.equal(lead, filled[0].header))
        if not pc.any(suspect).as_py():
            return block, Counter()
        where = flags(suspect)
        kinds = _not_data(block.only(where), filled, self.missing, self.separator)
        if blanks:
            del kinds["blank row"]
        kept = np.ones(len(where), bool)
        kept[where] = ~np.logical_or.reduce(list(kinds.values()))
        counts = Counter({noun: int(rows.sum()) for noun, rows in kinds.items()})
        return block if kept.all() else block.only(kept), counts

    def blame(self, fault: Unreadable) -> None:
        """Raise the fault with its line, if this table holds the cell."""

        def look(block: Block) -> None:
            if _line_of(fault.cell, block):
                raise fault

        self.scan(look)


def _not_data(
    block: Block, filled: list[Column], missing: Missing, separator: str
) -> dict[str, Bools]:
    cells, sizes = block.cells(0)
    written = flags(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
    used = np.bincount(np.repeat(np.arange(len(sizes)), sizes)[written], minlength=len(sizes))
    lead = pc.utf8_trim_whitespace(block.column(filled[0].at))
    hashed = flags(pc.starts_with(lead, "#")) & ~missing.among(lead)
    comment = flags(pc.match_substring_regex(lead, r"^(##|[#%]\s+\D)"))
    if separator == " ":
        comment = comment | (flags(pc.match_substring_regex(lead, "^[#%]$")) & (used > 1))
    if len(filled) > 1 and sum(cell.startswith("#") for cell in filled[0].some) < 3:
        comment = comment | (hashed & (used == 1))
    headings = [
        flags(pc.equal(pc.utf8_trim_whitespace(block.column(column.at)), column.header))
        for column in filled[:3]
    ]
    repeated = np.logical_and.reduce(headings) & (used > 0) & (len(filled) > 1)
    return {"blank row": used == 0, "comment line": comment, "repeated header": repeated}


def _line_of(cell: str, block: Block) -> int:
    cells, sizes = block.cells(0)
    at = pc.index(pc.utf8_trim_whitespace(cells), cell).as_py()
    return int(block.lines[np.searchsorted(np.cumsum(sizes), at, "right")]) if at >= 0 else 0


def _placed(fault: Unreadable, block: Block) -> MarkovError:
    line = _line_of(fault.cell, block)
    return MarkovError(f"Line {line:,}: {fault}" if line else str(fault))


def check_widths(block: Block, least: int, most: int) -> None:
    """Refuse a row that lacks a cell which is needed, or has more cells than there are columns."""
    short = block.widths < least
    if short.any():
        line, width = block.lines[short.argmax()], block.widths[short.argmax()]
        raise MarkovError(
            f"Line {line:,} has {counted(width, 'cell')} where {least} are needed. "
            "Complete or remove it, or check that the file was not cut short."
        )
    if (block.widths > most).any():
        cells, sizes = block.cells(most)
        extra = flags(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
        if extra.any():
            line = block.lines[np.searchsorted(np.cumsum(sizes), extra.argmax(), "right")]
            raise MarkovError(
                f"Line {line:,} has more cells than the table's {counted(most, 'column')}. "
                "Put quotation marks around a cell that holds the separator."
            )


def joined(tables: Sequence[Table]) -> Table:
    """Files with the same columns as one table."""
    first, names = tables[0], [(column.at, column.name) for column in tables[0].filled]
    for table in tables:
        if [(column.at, column.name) for column in table.filled] != names:
            raise MarkovError(
                f"{quoted(table.name)} has other columns than {quoted(first.name)}, "
                "so they cannot be joined. Read them as separate sequences."
            )

    def parts() -> Iterator[tuple[Callable[[], Block], float]]:
        for done, table in enumerate(tables):
            yield from ((make, (done + share) / len(tables)) for make, share in table.parts())

    rows = [row for table in tables for row in table.rows]
    columns = columns_of(rows, [column.header for column in first.columns], first.missing)
    notes = [note for table in tables for note in table.notes]
    whole = all(table.whole for table in tables)
    return replace(first, columns=columns, rows=rows, whole=whole, parts=parts, notes=notes)
