"""Rows in blocks, so that a file of any size is read in bounded pieces and without the GIL."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.files.table.cells import Texts
from markov_core.numerics import Bools, Ints


@dataclass(frozen=True)
class ColumnBlock:
    """Rows of one width, held by column."""

    columns: Sequence[Any]
    lines: Ints

    def column(self, at: int) -> Texts:
        inside = at < len(self.columns)
        return as_text(self.columns[at]) if inside else pa.repeat("", len(self.lines))

    @property
    def widths(self) -> Ints:
        return np.broadcast_to(len(self.columns), len(self.lines))

    def cells(self, start: int) -> tuple[Texts, Ints]:
        """The cells from a column on, row after row, and how many each row has."""
        return interleaved(self, range(start, len(self.columns)))

    def only(self, kept: Bools) -> "ColumnBlock":
        return ColumnBlock([column.filter(kept) for column in self.columns], self.lines[kept])


@dataclass(frozen=True)
class RowBlock:
    """Rows of any widths, held end to end."""

    flat: Texts
    """It ends with an empty cell, which stands for those that a short row lacks."""
    starts: Ints
    widths: Ints
    lines: Ints

    @classmethod
    def of(cls, rows: Any, first_line: int) -> "RowBlock":
        """From a list of lists of cells, Python's or Arrow's."""
        rows = pa.array(rows, pa.list_(pa.string()))
        flat, offsets = pa.concat_arrays([rows.flatten(), pa.array([""])]), np.asarray(rows.offsets)
        return cls(flat, offsets[:-1], np.diff(offsets), first_line + np.arange(len(rows)))

    def column(self, at: int) -> Texts:
        return self.flat.take(np.where(at < self.widths, self.starts + at, len(self.flat) - 1))

    def cells(self, start: int) -> tuple[Texts, Ints]:
        sizes = np.maximum(self.widths - start, 0)
        return self.flat.take(ranges(self.starts + start, sizes)), sizes

    def only(self, kept: Bools) -> "RowBlock":
        return RowBlock(self.flat, self.starts[kept], self.widths[kept], self.lines[kept])


Block = ColumnBlock | RowBlock


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Runs of consecutive numbers, end to end.

    >>> ranges(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    shifts = np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
    return np.asarray(shifts + np.arange(len(shifts)))


def interleaved(block: Block, columns: Sequence[int], coded: bool = False) -> tuple[Texts, Ints]:
    """The cells of these columns, row after row, and how many each row has."""
    height = len(block.lines)
    flat = pa.concat_arrays([block.column(at) for at in columns] or [pa.array([], pa.string())])
    order = np.arange(len(flat)).reshape(len(columns), height).T.ravel()
    return (flat.dictionary_encode() if coded else flat).take(order), np.full(height, len(columns))


def as_text(column: Any) -> Texts:
    """A column of any Arrow type as text. A list becomes a path."""
    if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
        items = pa.LargeListArray.from_arrays(column.offsets, as_text(column.values))
        column = pc.binary_join(items, " > ")
    with suppress(pa.ArrowException):
        column = column.cast(pa.string())
        return column.fill_null("") if column.null_count else column
    return pa.array(["" if cell is None else str(cell) for cell in column.to_pylist()], pa.string())
