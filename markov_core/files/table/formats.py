"""Each file format as rows of text: a sample of them, and jobs that read them all."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.choices import Choices
from markov_core.files.source import Source
from markov_core.files.table import blocks
from markov_core.files.table.blocks import Block, ColumnBlock, RowBlock
from markov_core.files.table.decoding import decode, detect_encoding
from markov_core.files.table.printed import printed_lines
from markov_core.files.table.records import BATCH_ROWS, frame_batches, json_frame, parquet_batches
from markov_core.files.table.separators import (
    SEPARATORS,
    find_separator,
    named_separator,
    split_rows,
)
from markov_core.files.table.unpacking import unpacked
from markov_core.files.table.workbook import is_workbook, read_sheet

SMALL_BYTES = 1 << 18
"""A text up to this size is its own sample."""
BLOCK_BYTES = 1 << 22
_RUNS = 16
_RUN_ROWS = 400

_FASTA = re.compile(r"(?:\s*;.*\n)*\s*>.*\s+[A-Za-z*-]{2,}[A-Za-z*\- \t]*(?:[\r\n]|\Z)")
_JSON = re.compile(r'(?:\s*+(?:```|//).*)*+\s*+\[?\s*+\{\s*"')
_MARKUP = re.compile(r"\s*+<(?:\?xml|!doctype|html|table)", re.IGNORECASE)
_WORD_OF_PROSE = re.compile(r"""[("“‘'_]*[^\W\d_]+(?:[-'’—]+[^\W\d_]+)*[.,;:!?)"”’'_]*""")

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
    if source.frame is not None:
        return _named_columns(frame_batches(source.frame))
    if is_workbook(source := unpacked(source)):
        rows, sheet, notes = read_sheet(source, choices.sheet)
        return replace(_in_memory(rows, {"sheet": sheet}), notes=notes)
    if source.read(4) == b"PAR1":
        return _named_columns([*parquet_batches(source)])
    data = source.read()
    encoding = source.encoding or choices.encoding or detect_encoding(data)
    if encoding.lower() not in ("utf-8", "utf-8-sig"):
        source = Source(source.name, data := decode(data, encoding)[0].encode())
    whole = len(data) <= SMALL_BYTES
    opening = data if whole else next(blocks.pieces(io.BytesIO(data), SMALL_BYTES // 4, len(data)))
    text = decode(opening, "utf-8")[0]
    if _JSON.match(text):
        return _named_columns(frame_batches(json_frame(decode(data, "utf-8")[0])))
    # The opening holds whole lines only, and a genome may be one line.
    if _FASTA.match(data[:100_000].decode("utf-8-sig", "ignore")):
        return _fasta(decode(data, "utf-8")[0], encoding, choices)
    if _MARKUP.match(text):
        raise MarkovError("Line 1 opens an XML or HTML document. Save the data as CSV.")
    if choices.separator is None and choices.layout is None and is_prose(text):
        raise MarkovError(
            "This looks like prose rather than a table of states. Open it on the Text page, or "
            "with fit_text. To read it here all the same, choose a layout or a separator."
        )
    mark = find_separator(text) if choices.separator is None else named_separator(choices.separator)
    if len(opening) > len(data) - SMALL_BYTES // 2 or text.count("\n") + text.count("\r") < 3:
        text = text if whole else decode(data, "utf-8")[0]
        if lines := printed_lines(text):
            text, mark = lines, ","
        content = _in_memory(split_rows(text.rstrip("\x1a"), mark), {})
    else:
        content = _large_text(source, data, opening, mark)
    name = next((name for name, known in SEPARATORS.items() if known == mark), mark)
    found, ended = {"encoding": encoding, "separator": name}, data.endswith((b"\n", b"\r"))
    return replace(content, found=found, separator=mark, ended=ended)


def is_prose(text: str) -> bool:
    """Running sentences of many different words, with no header or separators of a table."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    celled = [bool(re.search(r'\S\t|\w"?[,;|]"?[^\W\d]|>', line)) for line in lines]
    if not lines or celled[0] or 10 * sum(celled) > len(lines):
        return False
    tokens = text[:20_000].split()
    plain = list(filter(_WORD_OF_PROSE.fullmatch, tokens))
    stops = sum(bool(re.search(r"[.!?]\W*$", word)) for word in plain)
    return len(set(plain)) > 50 and len(plain) > 0.85 * len(tokens) and 80 * stops > len(plain)


def _in_memory(rows: Rows, found: dict[str, Any]) -> Content:
    def parts(top: int, footer: int, _: int) -> Jobs:
        end = len(rows) - footer
        for start in range(top, end, BATCH_ROWS):
            stop = min(start + BATCH_ROWS, end)
            yield partial(RowBlock.of, rows[start:stop], start + 1), stop / end

    if len(rows) <= 2 * _RUNS * _RUN_ROWS:
        return Content(rows, [], parts, found)
    starts = np.linspace(0, len(rows) - _RUN_ROWS, _RUNS).astype(int)[1:]
    later = [row for start in starts for row in rows[start : start + _RUN_ROWS]]
    return Content(rows[:_RUN_ROWS], later, parts, found)


def _large_text(source: Source, data: bytes, opening: bytes, mark: str) -> Content:
    """The scan opens the source again, so that a file on disk need not stay in memory."""
    size = len(data)
    run = min(max(SMALL_BYTES // 2, len(opening) * 2), size - len(opening)) // _RUNS
    starts = np.linspace(len(opening), size - run, _RUNS).astype(int)
    runs = [data[start : start + run].splitlines(keepends=True)[1:] for start in starts]
    later: list[Sequence[str]] = [[]]
    for lines in [*(lines[:-1] for lines in runs[:-1]), runs[-1]]:
        with suppress(MarkovError):  # It starts or stops inside a quoted cell.
            later += split_rows(b"".join(lines).decode(errors="replace"), mark, 2)

    def parts(top: int, footer: int, width: int) -> Jobs:
        end = size - sum(map(len, runs[-1][len(runs[-1]) - footer :]))
        start = sum(map(len, opening.splitlines(keepends=True)[:top]))
        line = top + 1
        with source.open() as stream:
            stream.seek(start or 3 * opening.startswith(codecs.BOM_UTF8))
            for piece in blocks.pieces(stream, BLOCK_BYTES, end):
                lines = range(line, line := line + blocks.count_lines(piece))
                yield partial(blocks.parse_block, piece, lines, mark, width), stream.tell() / end

    return Content(split_rows(decode(opening, "utf-8")[0], mark), later, parts)


def _fasta(text: str, encoding: str, choices: Choices) -> Content:
    rows = [["record", "sequence"]]
    for record in re.split(r"[\r\n]>", "\n" + text.lstrip())[1:]:
        name, *lines = record.splitlines() or [""]
        letters = "".join(line for line in lines if not line.startswith(";"))
        letters = letters if choices.merge_case is False else letters.upper()  # Repeats are marked.
        rows.append([name.strip().lstrip("# ") or "?", "".join(letters.split()).rstrip("*")])
    found = dict[str, Any](
        encoding=encoding, header=1, layout="letters", state="sequence", merge_case=True
    )
    if re.fullmatch("[ACGTUN-]*", "".join(row[1][:1000] for row in rows[1:100]).upper()):
        found["missing"] = ("N", "n", "-")
    return _in_memory(rows, found)


def _named_columns(batches: list[pa.RecordBatch]) -> Content:
    """Typed columns stay typed, so that their times need no reading."""
    total = sum(map(len, batches))

    def parts(*_: int) -> Jobs:
        done = 0
        for batch in batches:
            lines = np.arange(done + 2, (done := done + len(batch)) + 2)
            yield partial(ColumnBlock, batch.columns, lines), done / total

    if not total:
        return Content([], [], parts)
    table, whole = pa.Table.from_batches(batches), total <= _RUNS * _RUN_ROWS
    rows: list[Sequence[str]] = [table.column_names]
    for start in [0] if whole else np.linspace(0, total - _RUN_ROWS, _RUNS).astype(int):
        for run in table.slice(start, total if whole else _RUN_ROWS).to_batches():
            cells = (pc.utf8_trim_whitespace(blocks.as_text(column)) for column in run.columns)
            rows += zip(*(column.to_pylist() for column in cells), strict=True)
    cut = len(rows) if whole else _RUN_ROWS
    return Content(rows[:cut], rows[cut:], parts, {"header": 1})
