"""The cells of a workbook (xlsx, xls, xlsb, ods), as the text that a visitor would have typed."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.source import Source
from markov_core.labels import label

MAX_UNPACKED_BYTES = 400_000_000
MAX_SHEET_CELLS = 20_000_000

_COVER = re.compile(r"read ?me|notes?|about|cover|info|metadata|legend|codebook|contents", re.I)
_COVER_ROWS = 30
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(source: Source) -> bool:
    return source.read(4) in _SIGNATURES


def sheet_names(source: Source) -> list[str]:
    """The visible sheets of a workbook; none for any other file."""
    if not is_workbook(source):
        return []
    with _opened(source) as book:
        return _visible(book)


def read_sheet(source: Source, sheet: str | None = None) -> tuple[list[list[str]], str]:
    """The rows from A1 and the name of a sheet: by default the first that holds more than notes."""
    with _opened(source) as book:
        if sheet is not None and sheet not in book.sheet_names:
            known = listing(book.sheet_names, joiner="or")
            raise MarkovError(f"There is no sheet {quoted(sheet)}. Choose {known}.")
        first: tuple[list[list[str]], str] = [], sheet or ""
        for name in _visible(book) if sheet is None else [sheet]:
            rows = _rows(book, name)
            if rows and not _is_cover(name, rows):
                return rows, name
            first = first if first[0] else (rows, name)
    return first


def _rows(book: CalamineWorkbook, name: str) -> list[list[str]]:
    too_wide = _too_large(f"{MAX_SHEET_CELLS:,} cells from A1 to its last entry")
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:  # Calamine has a higher limit of its own.
        raise too_wide if "Cell limit" in str(error) else error from None
    if cells.end and (cells.end[0] + 1) * (cells.end[1] + 1) > MAX_SHEET_CELLS:
        raise too_wide
    rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
    return [[_typed(cell) for cell in row] for row in rows]


def _is_cover(name: str, rows: list[list[str]]) -> bool:
    """It is named as notes are, or holds a few sentences."""
    cells = [cell for row in rows[:_COVER_ROWS] for cell in row if cell]
    sentences = sum(" " in cell and ">" not in cell for cell in set(cells))
    return bool(_COVER.fullmatch(name)) or (len(rows) < _COVER_ROWS and 2 * sentences > len(cells))


def _visible(book: CalamineWorkbook) -> list[str]:
    return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    try:
        with source.open() as stream:
            if stream.read(2) == b"PK":
                with zipfile.ZipFile(stream) as archive:
                    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                        raise _too_large(f"{MAX_UNPACKED_BYTES // 10**6} MB when unpacked")
            stream.seek(0)
            with CalamineWorkbook.from_filelike(stream) as book:
                yield book
    except (CalamineError, zipfile.BadZipFile, OSError, NotImplementedError, UnicodeError):
        raise MarkovError(
            f"{quoted(source.name)} is not a workbook that can be read: it may be cut short, "
            "locked with a password or a zip archive. Save it again as xlsx or CSV."
        ) from None


def _too_large(limit: str) -> MarkovError:
    return MarkovError(f"The workbook has more than {limit}. Save the sheet as CSV.")


def _typed(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, datetime.date):
        return str(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and not cell.is_integer():
        return f"{cell:.15g}"  # The digits that a spreadsheet shows.
    if isinstance(cell, datetime.timedelta):
        return label(cell.total_seconds())
    return cell.value if isinstance(cell, CellError) else label(cell)
