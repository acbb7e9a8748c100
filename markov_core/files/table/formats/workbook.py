"""The cells of a workbook (xlsx, xls, xlsb, ods), as the text that a visitor would have typed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.source import Source
from markov_core.files.table.formats.packed import check_workbook, opened, unpacked
from markov_core.labels import label

_COVER = re.compile(r"read ?me|notes?|about|cover|info|metadata|legend|codebook|contents", re.I)


def is_workbook(source: Source) -> bool:
    return source.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_names(source: Source) -> list[str]:
    """The visible sheets of a workbook; none for any other file."""
    if not is_workbook(source := unpacked(source) if source.read(2) == b"PK" else source):
        return []
    with _book(source) as book:
        return _visible(book)


def read_sheet(source: Source, sheet: str | None = None) -> tuple[list[list[str]], str, list[str]]:
    """A sheet's rows from A1, its name and a note. By default, the first with more than notes."""
    with _book(source) as book:
        if sheet is not None and sheet not in book.sheet_names:
            known = listing(book.sheet_names, joiner="or")
            raise MarkovError(f"There is no sheet {quoted(sheet)}. Choose {known}.")
        names = _visible(book) if sheet is None else [sheet]
        rows, chosen = list[list[str]](), ""
        for name in names:
            cells = book.get_sheet_by_name(name, load_merged_cells=False)
            indent, found = [""] * (cells.start or (0, 0))[1], cells.iter_rows(preserve_errors=True)
            typed = [[*indent, *map(sys.intern, map(_typed, row))] for row in found]
            data = typed and not _is_cover(name, typed)
            rows, chosen = (typed, name) if data or not rows else (rows, chosen)
            if data:
                break
    others = listing([name for name in names if name != chosen], 3, "or")
    return rows, chosen, [f"Read the sheet {quoted(chosen)}, and not {others}."] if others else []


def _is_cover(name: str, rows: list[list[str]]) -> bool:
    """It is named as notes are, or holds a few sentences."""
    cells = [cell for row in rows[:30] for cell in row if cell]
    sentences = sum(" " in cell and ">" not in cell for cell in set(cells))
    return bool(_COVER.fullmatch(name)) or (len(rows) < 30 and 2 * sentences > len(cells))


def _visible(book: CalamineWorkbook) -> list[str]:
    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


@contextmanager
def _book(source: Source) -> Iterator[CalamineWorkbook]:
    with opened(source) as stream:
        if source.read(2) == b"PK":
            check_workbook(ZipFile(stream))
        stream.seek(0)
        with CalamineWorkbook.from_filelike(stream) as book:
            yield book


def _typed(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and not cell.is_integer():
        return f"{cell:.15g}"  # The digits that a spreadsheet shows.
    if isinstance(cell, timedelta):
        return label(cell.total_seconds())
    return cell.value if isinstance(cell, CellError) else label(cell)
