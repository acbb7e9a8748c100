"""Each file format as rows of text: delimited text, workbooks, Parquet and FASTA."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.choices import Choices
from markov_core.files.source import Source
from markov_core.files.table import blocks
from markov_core.files.table.blocks import Block, ColumnBlock, RowBlock
from markov_core.files.table.decoding import decode, detect_encoding
from markov_core.files.table.printed import printed_lines
from markov_core.files.table.separators import (
    SEPARATORS,
    find_separator,
    named_separator,
    split_rows,
)
from markov_core.files.table.workbook import is_workbook, read_sheet, sheet_names

SMALL_BYTES = 1 << 18
"""A text up to this size is its own sample."""
BLOCK_BYTES = 1 << 22
_BLOCK_ROWS = 1 << 17
_RUNS = 16
_RUN_ROWS = 400

_FASTA = re.compile(r"(?:\s*;.*\n)*\s*>.*\s+[A-Za-z*-]{2,}[A-Za-z*\- \t]*(?:[\r\n]|\Z)")
_MARKUP = re.compile(r'\s*+(?:\[?\s*\{\s*"|<(?:\?xml|!doctype|html|table))', re.IGNORECASE)

Rows = Sequence[Sequence[str]]
Jobs = Iterator[tuple[Callable[[], Block], float]]


@dataclass(frozen=True)
class Content:
    head: Rows
    """The first rows; row `i` is line `i + 1`."""
    later: Rows
    """Runs of rows from the rest, ending with the last. There are none if `head` is all."""
    parts: Callable[[int, int, int], Jobs]
    """The blocks, given how many rows to leave off the top and the end, and the usual width."""
    found: dict[str, Any] = field(default_factory=dict)
    """The `Choices` that the format settles."""
    separator: str = ""
    notes: Sequence[str] = ()
    ended: bool = True
    """False if the last line has no line break, as when a download was cut short."""


def read_content(source: Source, choices: Choices) -> Content:
    if is_workbook(source):
        rows, sheet = read_sheet(source, choices.sheet)
        others = [name for name in sheet_names(source) if name != sheet and not choices.sheet]
        notes = [f"Read the sheet {quoted(sheet)}, and not {listing(others, 3, 'or')}."]
        return replace(_in_memory(rows, {"sheet": sheet}), notes=notes if others else [])
    if source.read(3) == b"\x1f\x8b\x08":
        raise MarkovError("The file is compressed with gzip. Unpack it first.")
    if source.read(4) == b"PAR1":
        return _parquet(source)
    with source.open() as stream:
        encoding = source.encoding or choices.encoding or detect_encoding(stream)
        size = stream.seek(0, 2)
        stream.seek(0)
        plain = _is_utf8(encoding) or all(p.isascii() and b"\0" not in p for p in _pieces(stream))
    if size <= SMALL_BYTES:
        return _small_text(decode(source.read(), encoding)[0], encoding, choices)
    if not plain:
        source = Source.pasted(decode(source.read(), encoding)[0], source.name)
    return _large_text(source, encoding, choices)


def _pieces(stream: Any) -> Iterator[bytes]:
    return iter(lambda: stream.read(SMALL_BYTES), b"")


def _is_utf8(encoding: str) -> bool:
    with suppress(LookupError, ValueError):
        return codecs.lookup(encoding).name.startswith("utf-8")
    return False


def _in_memory(rows: Rows, found: dict[str, Any], separator: str = "") -> Content:
    def parts(top: int, footer: int, _: int) -> Jobs:
        end = len(rows) - footer
        for start in range(top, end, _BLOCK_ROWS):
            stop = min(start + _BLOCK_ROWS, end)
            yield partial(RowBlock.of, rows[start:stop], start + 1), stop / end

    if len(rows) <= 2 * _RUNS * _RUN_ROWS:
        return Content(rows, [], parts, found, separator)
    starts = np.linspace(0, len(rows) - _RUN_ROWS, _RUNS).astype(int)[1:]
    later = [row for start in starts for row in rows[start : start + _RUN_ROWS]]
    return Content(rows[:_RUN_ROWS], later, parts, found, separator)


def _separator(text: str, choices: Choices) -> tuple[str, str]:
    """The separator, and its name."""
    if _MARKUP.match(text):
        raise MarkovError("Line 1 opens a JSON, XML or HTML document. Save the data as CSV.")
    mark = find_separator(text) if choices.separator is None else named_separator(choices.separator)
    return mark, next((name for name, known in SEPARATORS.items() if known == mark), mark)


def _small_text(text: str, encoding: str, choices: Choices) -> Content:
    if _FASTA.match(text):
        return _fasta(text, encoding, choices)
    separator, name = _separator(text, choices)
    if lines := printed_lines(text):
        text, separator, name = lines, ",", "comma"
    rows = split_rows(text.rstrip("\x1a"), separator)
    content = _in_memory(rows, {"encoding": encoding, "separator": name}, separator)
    return replace(content, ended=text.endswith(("\n", "\r")))


def _large_text(source: Source, encoding: str, choices: Choices) -> Content:
    with source.open() as stream:
        size = stream.seek(0, 2)
        stream.seek(0)
        opening = next(blocks.pieces(stream, SMALL_BYTES // 4, size))
        text, _ = decode(opening, "utf-8")
        if _FASTA.match(text):
            return _fasta(decode(source.read(), "utf-8")[0], encoding, choices)
        if len(opening) > size - SMALL_BYTES // 2 or text.count("\n") + text.count("\r") < 3:
            return _small_text(decode(source.read(), "utf-8")[0], encoding, choices)
        run = min(max(SMALL_BYTES // 2, len(opening) * 2), size - len(opening)) // _RUNS
        runs = []
        for start in np.linspace(len(opening), size - run, _RUNS).astype(int):
            stream.seek(start)
            runs.append(stream.read(run).splitlines(keepends=True)[1:])
    texts = [b"".join(lines[:-1]).decode(errors="replace") for lines in runs[:-1]]
    texts.append(b"".join(runs[-1]).decode(errors="replace"))
    separator, name = _separator(text, choices)
    later: list[Sequence[str]] = [[]]
    for sampled in texts:
        with suppress(MarkovError):  # It starts or stops inside a quoted cell.
            later += split_rows(sampled, separator, 2)

    def parts(top: int, footer: int, width: int) -> Jobs:
        end = size - sum(map(len, runs[-1][len(runs[-1]) - footer :]))
        start = sum(map(len, opening.splitlines(keepends=True)[:top]))
        line = top + 1
        with source.open() as stream:
            stream.seek(start or 3 * opening.startswith(codecs.BOM_UTF8))
            for piece in blocks.pieces(stream, BLOCK_BYTES, end):
                lines = range(line, line := line + blocks.count_lines(piece))
                job = partial(blocks.parse_block, piece, lines, separator, width)
                yield job, stream.tell() / end

    found = {"encoding": encoding, "separator": name}
    ended = not texts[-1] or texts[-1].endswith(("\n", "\r"))
    return Content(split_rows(text, separator), later, parts, found, separator, ended=ended)


def _fasta(text: str, encoding: str, choices: Choices) -> Content:
    rows = [["record", "sequence"]]
    for record in re.split(r"[\r\n]>", "\n" + text.lstrip())[1:]:
        name, *lines = record.splitlines() or [""]
        letters = "".join(line for line in lines if not line.startswith(";"))
        letters = letters if choices.merge_case is False else letters.upper()  # Repeats are marked.
        rows.append([name.strip().lstrip("# ") or "?", "".join(letters.split()).rstrip("*")])
    found: dict[str, Any] = {
        "encoding": encoding,
        "header": 1,
        "layout": "letters",
        "state": "sequence",
    }
    found["merge_case"] = True
    if re.fullmatch("[ACGTUN-]*", "".join(row[1][:1000] for row in rows[1:100]).upper()):
        found["missing"] = ("N", "n", "-")
    return _in_memory(rows, found)


@contextmanager
def _parquet_file(source: Source) -> Iterator[Any]:
    import pyarrow.parquet

    try:
        with source.open() as stream:
            yield pyarrow.parquet.ParquetFile(stream)
    except (pa.ArrowException, OSError, UnicodeError):
        raise MarkovError(
            "The Parquet file is damaged or cut short. Write it again, or save it as CSV."
        ) from None


def _parquet(source: Source) -> Content:
    def batches() -> Iterator[tuple[Any, int, int]]:
        with _parquet_file(source) as file:
            done = 0
            for batch in file.iter_batches(_BLOCK_ROWS):
                yield batch, done, file.metadata.num_rows
                done += len(batch)

    def parts(*_: int) -> Jobs:
        for batch, done, total in batches():
            lines = done + 2 + np.arange(len(batch))
            yield partial(ColumnBlock, batch.columns, lines), (done + len(batch)) / total

    with _parquet_file(source) as file:
        rows: list[Sequence[str]] = [file.schema_arrow.names]
        total = file.metadata.num_rows
    whole = total <= _RUNS * _RUN_ROWS
    starts = [0] if whole else np.linspace(0, total - _RUN_ROWS, _RUNS).astype(int).tolist()
    for batch, done, _ in batches():
        for start in (start - done for start in starts if 0 <= start - done < len(batch)):
            run = batch[start : start + (total if whole else _RUN_ROWS)]
            rows += zip(
                *(blocks.as_text(column).to_pylist() for column in run.columns), strict=True
            )
    cut = len(rows) if whole else _RUN_ROWS
    return Content(rows[:cut], rows[cut:], parts, {"header": 1})
