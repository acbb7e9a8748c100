"""UTF-8 text that is too long to split in Python: a sample of its lines, and Arrow for the rest."""

import codecs
import io
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from markov_core.errors import MarkovError
from markov_core.files.source import Source
from markov_core.files.table.blocks import Block, ColumnBlock, RowBlock
from markov_core.files.table.decoding import decode
from markov_core.files.table.separators import UNUSED_MARK, split_rows
from markov_core.files.table.table import Jobs

BLOCK_BYTES = 1 << 22
_RUN_BYTES = 1 << 13


def opening(data: bytes) -> bytes:
    """The first lines; or all the text, if it is short or has only a few long lines."""
    first = _whole_rows(io.BytesIO(data), 8 * _RUN_BYTES)
    return first if len(data) > 4 * len(first) and first.count(b"\n") > 3 else data


def runs(data: bytes, mark: str) -> list[list[str]]:
    """Runs of rows from throughout the text after its opening, ending with the last."""
    rows, stream = list[list[str]]([[]]), io.BytesIO(data)
    for start in np.linspace(len(opening(data)), len(data) - _RUN_BYTES, 16).astype(int):
        size = start + _RUN_BYTES - stream.seek(data.rfind(b"\n", 0, start) + 1)
        with suppress(MarkovError):  # It starts inside a quoted cell.
            rows += split_rows(_whole_rows(stream, size).decode(errors="replace"), mark, 2)
    return rows


def _whole_rows(stream: BinaryIO, size: int) -> bytes:
    """So many bytes, and the rest of their last row, which a quoted cell may take over lines."""
    start = stream.seek(size, 1) - size
    size += len(stream.readline())
    stream.seek(start)
    lines = [stream.read(size)]
    quotes = lines[0].count(b'"') if b'"' in lines[0] else 0  # Finding is quicker than counting.
    while quotes % 2 and len(lines) < 200:
        lines.append(stream.readline())
        quotes += lines[-1].count(b'"')
    return b"".join(lines)


def parts(source: Source, mark: str, top: int, footer: int, width: int) -> Jobs:
    """The source is opened again, so that a file on disk need not stay in memory."""
    with source.open() as stream:
        size = stream.seek(0, 2)
        stream.seek(size - 8 * _RUN_BYTES)
        end = size - sum(map(len, stream.read().splitlines(True)[::-1][:footer]))
        stream.seek(0)
        above = stream.read(32 * _RUN_BYTES).splitlines(True)
        start = sum(map(len, above[:top])) or 3 * above[0].startswith(codecs.BOM_UTF8)
        done, line = stream.seek(start), top + 1
        while piece := _whole_rows(stream, BLOCK_BYTES)[: max(end - done, 0)]:
            done += len(piece)
            yield partial(_block, piece, line, mark or UNUSED_MARK, width), done / end
            line += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))


def _block(piece: bytes, line: int, mark: str, width: int) -> Block:
    """The rows, read in the quickest way that suits them. Cells may keep outer spaces."""
    quoted, texts = b'"' in piece, {str(at): pa.string() for at in range(width)}
    plain = not quoted or (piece.count(b'"') % 2 == 0 and f'{mark} "'.encode() not in piece)
    padded = mark == " " and any(run in b"\n" + piece for run in (b"  ", b"\n ", b"\t"))
    if plain and not padded and width**2 < len(piece):
        with suppress(pa.ArrowInvalid):  # The rows differ in width.
            table = csv.read_csv(
                pa.BufferReader(piece),
                csv.ReadOptions(use_threads=False, block_size=len(piece) + 1, column_names=texts),
                csv.ParseOptions(delimiter=mark, ignore_empty_lines=False),
                csv.ConvertOptions(check_utf8=not piece.isascii(), column_types=texts),
            )
            if not quoted or len(table) >= piece.count(b"\n"):  # No cell runs over lines.
                return ColumnBlock([c.chunk(0) for c in table], line + np.arange(len(table)))
    text, _ = decode(piece, "utf-8", line)
    if quoted:
        return RowBlock.of(split_rows(text, mark, line), line)
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    lines = pc.split_pattern(pa.array([text]), "\n").flatten()
    if mark == " ":
        return RowBlock.of(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines)), line)
    return RowBlock.of(pc.split_pattern(lines, mark), line)
