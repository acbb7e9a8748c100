"""Any file as rows of text: a sample of them, and jobs that read them all."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.choices import Choices
from markov_core.files.source import Source
from markov_core.files.table.blocks import ColumnBlock, RowBlock, as_text
from markov_core.files.table.decoding import decode, detect_encoding
from markov_core.files.table.formats import large_text
from markov_core.files.table.formats.packed import unpacked
from markov_core.files.table.formats.records import (
    BATCH_ROWS,
    frame_table,
    json_frame,
    read_parquet,
)
from markov_core.files.table.formats.text_forms import FASTA, fasta_rows, is_prose, printed_lines
from markov_core.files.table.formats.workbook import is_workbook, read_sheet
from markov_core.files.table.separators import (
    SEPARATORS,
    find_separator,
    named_separator,
    split_rows,
)
from markov_core.files.table.table import Jobs

Rows = Sequence[Sequence[str]]

_JSON = re.compile(r'(?:\s*+(?:```|//).*)*+\s*+\[?\s*+\{\s*"')


class Content(NamedTuple):
    rows: Rows
    """A row for each line or, unless `whole`, runs of them that include the first and the last."""
    whole: bool
    parts: Callable[[int, int, int], Jobs]
    """The blocks, given how many rows to leave off the top and the end, and the usual width."""
    found: dict[str, Any]
    """The `Choices` that the format settles."""
    notes: Sequence[str] = ()
    separator: str = ""
    ended: bool = True
    """False if the last line has no line break, as when a download was cut short."""


def read_content(source: Source, choices: Choices) -> Content:
    if source.frame is not None:
        return _of_columns(frame_table(source.frame))
    if is_workbook(source := unpacked(source)):
        rows, sheet, notes = read_sheet(source, choices.sheet)
        return _of_rows(rows, {"sheet": sheet})._replace(notes=notes)
    if source.read(4) == b"PAR1":
        return _of_columns(read_parquet(source))
    data = source.read()
    encoding = source.encoding or choices.encoding or detect_encoding(data)
    if encoding.lower() not in ("utf-8", "utf-8-sig") or b"\n" not in data:
        data = decode(data, encoding)[0].encode()  # Blocks are cut from UTF-8, at line feeds.
        source = Source(source.name, data := data if b"\n" in data else data.replace(b"\r", b"\n"))
    opening = large_text.opening(data)
    text = decode(opening, "utf-8")[0]
    if _JSON.match(text):
        return _of_columns(frame_table(json_frame(decode(data, "utf-8")[0])))
    if FASTA.match(text):
        rows, found = fasta_rows(decode(data, "utf-8")[0], choices.merge_case is not False)
        return _of_rows(rows, found | {"encoding": encoding})
    if re.match(r"@.*\s+[A-Za-z]{9,}\s+\+", text):
        raise MarkovError("This is a FASTQ file, with quality scores. Convert it to FASTA.")
    if re.match(r"(?i)\s*+<(?:\?xml|!doctype|html|table)", text):
        raise MarkovError("Line 1 opens an XML or HTML document. Save the data as CSV.")
    if choices.separator is None and choices.layout is None and is_prose(text):
        raise MarkovError(
            "This looks like prose rather than a table of states. Open it on the Text page, or "
            "with fit_text. To read it here all the same, choose a layout or a separator."
        )
    mark = find_separator(text) if choices.separator is None else named_separator(choices.separator)
    if len(opening) < len(data):
        parts = partial(large_text.parts, source, mark)
        content = Content(split_rows(text, mark) + large_text.runs(data, mark), False, parts, {})
    else:
        text, mark = (lines, ",") if (lines := printed_lines(text)) else (text.rstrip("\x1a"), mark)
        content = _of_rows(split_rows(text, mark), {})
    name = next((name for name, known in SEPARATORS.items() if known == mark), mark)
    found = {"encoding": encoding, "separator": name}
    return content._replace(found=found, separator=mark, ended=data.endswith((b"\n", b"\r")))


def _sampled(total: int) -> Sequence[int]:
    """The places of all the rows, or of 16 runs of 400."""
    starts = np.linspace(0, total - 400, 16).astype(int)
    return range(total) if total <= 12_800 else [s + at for s in starts for at in range(400)]


def _of_rows(rows: Rows, found: dict[str, Any]) -> Content:
    def parts(top: int, footer: int, _: int) -> Jobs:
        for start in range(top, end := len(rows) - footer, BATCH_ROWS):
            stop = min(start + BATCH_ROWS, end)
            yield partial(RowBlock.of, rows[start:stop], start + 1), stop / end

    sample = [rows[at] for at in _sampled(len(rows))]
    return Content(sample, len(sample) == len(rows), parts, found)


def _of_columns(table: pa.Table) -> Content:
    """Typed columns stay typed, so that their times need no reading."""
    batches = table.to_batches(BATCH_ROWS)

    def parts(*_: int) -> Jobs:
        for batch, done in zip(batches, accumulate(map(len, batches)), strict=True):
            lines = np.arange(done - len(batch), done) + 2
            yield partial(ColumnBlock, batch.columns, lines), done / len(table)

    some = table.take(pa.array(_sampled(len(table)), pa.int64()))
    cells = (pc.utf8_trim_whitespace(as_text(c.combine_chunks())).to_pylist() for c in some)
    rows = [table.column_names, *zip(*cells, strict=True)]
    return Content(rows, len(some) == len(table), parts, {"header": 1})
