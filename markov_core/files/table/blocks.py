"""Rows in blocks, so that a file of any size is read in bounded pieces and without the GIL."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from markov_core.files.table.cells import Texts
from markov_core.files.table.decoding import decode
from markov_core.files.table.separators import UNUSED_MARK, split_rows
from markov_core.numerics import Bools, Ints

_LINES_IN_A_CELL = 200


@dataclass(frozen=True)
class ColumnBlock:
    """Rows of one width, held by column."""

    columns: Sequence[Any]
    lines: Ints

    @property
    def widths(self) -> Ints:
        return np.broadcast_to(len(self.columns), len(self.lines))

    def column(self, at: int) -> Texts:
        if at >= len(self.columns):
            return pa.repeat("", len(self.lines))
        return as_text(self.columns[at])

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
    def of(cls, rows: Sequence[Sequence[str]], first_line: int) -> "RowBlock":
        widths = np.fromiter(map(len, rows), np.int64, len(rows))
        flat = pa.array([*chain.from_iterable(rows), ""], pa.string())
        return cls(flat, np.cumsum(widths) - widths, widths, first_line + np.arange(len(rows)))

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
    if column.type != pa.string():
        try:
            column = column.cast(pa.string())
        except pa.ArrowException:
            column = pa.array(
                ["" if c is None else str(c) for c in column.to_pylist()], pa.string()
            )
    return column.fill_null("") if column.null_count else column


def pieces(stream: BinaryIO, size: int, end: int) -> Iterator[bytes]:
    """The bytes up to `end`, in pieces of about `size` that stop where a row does."""
    wanted = size
    while (left := end - stream.tell()) > 0 and (piece := stream.read(min(wanted, left))):
        cut = len(piece) if left <= wanted else _row_end(piece)
        stream.seek(cut - len(piece), 1)
        wanted = size if cut else 4 * wanted
        if cut:
            yield piece[:cut]


def _row_end(piece: bytes) -> int:
    ending = b"\n" if b"\n" in piece else b"\r"
    last = cut = piece.rfind(ending, 0, len(piece) - 1) + 1
    quotes = piece.count(b'"', 0, cut) if b'"' in piece else 0
    for _ in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return cut or last
        earlier = piece.rfind(ending, 0, cut - 1) + 1
        quotes -= piece.count(b'"', earlier, cut)
        cut = earlier
    return last


def count_lines(piece: bytes) -> int:
    """Lines may end in LF, CRLF or CR, and the last in nothing."""
    octets = np.frombuffer(piece, np.uint8)
    ends = octets == ord("\n")
    if b"\r" in piece:
        ends[:-1] |= (octets[:-1] == ord("\r")) & ~ends[1:]
    return int(np.count_nonzero(ends[:-1])) + 1


def parse_block(piece: bytes, lines: range, separator: str, width: int) -> Block:
    """UTF-8 text as a block, in the quickest way that suits it. Cells may keep outer spaces."""
    quoted = b'"' in piece
    plain = not quoted or (piece.count(b'"') % 2 == 0 and f'{separator} "'.encode() not in piece)
    if plain and width < len(lines) and (separator != " " or _single_spaced(piece)):
        with suppress(pa.ArrowInvalid):
            columns = _even_columns(piece, separator or UNUSED_MARK, width)
            if len(columns[0]) == len(lines):  # Otherwise a quoted cell runs over several.
                return ColumnBlock(columns, np.arange(lines.start, lines.stop))
    text, _ = decode(piece, "utf-8", lines.start)
    if quoted:
        return RowBlock.of(split_rows(text, separator, lines.start), lines.start)
    return _ragged_rows(text, lines, separator or UNUSED_MARK)


def _even_columns(piece: bytes, separator: str, width: int) -> list[Texts]:
    names = [str(at) for at in range(width)]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(piece),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(piece) + 1, column_names=names),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            check_utf8=not piece.isascii(), column_types=dict.fromkeys(names, pa.string())
        ),
    )
    return [cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks() for cells in table]


def _ragged_rows(text: str, lines: range, separator: str) -> RowBlock:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    texts = pc.split_pattern(pa.array([text]), "\n").flatten()[: len(lines)]
    if separator == " ":
        rows = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(texts))
    else:
        rows = pc.split_pattern(texts, separator)
    flat, offsets = pa.concat_arrays([rows.flatten(), pa.array([""])]), np.asarray(rows.offsets)
    return RowBlock(flat, offsets[:-1], np.diff(offsets), np.arange(lines.start, lines.stop))


def _single_spaced(piece: bytes) -> bool:
    return not (piece.startswith(b" ") or any(run in piece for run in (b"  ", b"\n ", b"\t")))
