"""Packed files: gzip, a zip of one table, and workbooks. Each is measured before it is unpacked."""

import gzip
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO
from xml.parsers import expat

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.source import Source

MAX_UNPACKED_BYTES = 400_000_000
MAX_SHEET_CELLS = 10_000_000
"""From A1 to the last entry. An ods cell takes more memory, and counts as four."""

_WORKBOOK_PART = re.compile(r"xl/workbook\.(xml|bin)|content\.xml")
_FILLED_CELL = re.compile(rb'c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)><(?!/)')
_SHARED_TEXT = re.compile(rb't="s"[^<>]*><(?:\w+:)?v>(\d+)')


def unpacked(source: Source) -> Source:
    """What a gzip file or a zip of one file holds. Any other source is returned as it is."""
    if source.read(3) == b"\x1f\x8b\x08":
        with _intact(source), source.open() as stream, gzip.open(stream) as inner:
            _check_bytes(size := inner.seek(MAX_UNPACKED_BYTES + 1))
            inner.seek(0)
            return Source(source.name, inner.read(size))
    if source.read(4) != b"PK\x03\x04":
        return source
    with _intact(source), source.open() as stream, zipfile.ZipFile(stream) as archive:
        if any(map(_WORKBOOK_PART.fullmatch, archive.namelist())):
            return source
        files = [part for part in archive.infolist() if not part.is_dir()]
        files = [part for part in files if not PurePosixPath(part.filename).name.startswith(".")]
        if len(files) != 1:
            held = listing([part.filename for part in files], 3) or "nothing"
            raise MarkovError(f"The zip archive holds {held}. Unpack it, and choose one table.")
        _check_bytes(files[0].file_size)
        with archive.open(files[0]) as inner:
            return Source(source.name, inner.read(files[0].file_size))


@contextmanager
def _intact(source: Source) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, RuntimeError):
        raise MarkovError(
            f"{quoted(source.name)} is a workbook or archive that cannot be unpacked: it may be "
            "cut short or locked with a password. Save it again as xlsx or CSV."
        ) from None


def _check_bytes(size: float) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise MarkovError(
            f"The file is over {MAX_UNPACKED_BYTES // 10**6} MB when unpacked. "
            "Save it as a plain CSV file, or split it."
        )


def _check_cells(rows: int, columns: int, most: int = MAX_SHEET_CELLS) -> None:
    if rows * columns > most:
        raise MarkovError(
            f"A sheet reaches row {rows:,} and column {columns:,}, which makes over {most:,} "
            "cells. Delete any stray entry far from the data, or save the sheet as CSV."
        )


def check_workbook(source: Source) -> None:
    """Refuse a zipped workbook that is too large. Calamine takes memory for every cell at once."""
    with _intact(source), source.open() as stream, zipfile.ZipFile(stream) as archive:
        _check_bytes(sum(part.file_size for part in archive.infolist()))
        texts = [name for name in archive.namelist() if name.endswith("sharedStrings.xml")]
        sizes = [len(text) for name in texts for text in archive.read(name).split(b"si>")[1::2]]
        for name in archive.namelist():
            with archive.open(name) as part:
                if name == "content.xml":
                    _OdsMeasure().check(part)
                elif re.search(r"sheets/[^/]+\.xml$", name):
                    _check_xlsx(part, sizes if max(sizes, default=0) > 200 else [])
                elif size := re.search(rb"\x94\x01\x10(.{16})", part.read(999), re.DOTALL):
                    _, row, _, column = struct.unpack("<4I", size[1])  # An xlsb sheet's BrtWsDim.
                    _check_cells((row + 1) * name.endswith(".bin"), column + 1)


def _check_xlsx(sheet: IO[bytes], text_sizes: list[int]) -> None:
    rows = columns = size = 0
    rest = b""
    while piece := sheet.read(1 << 20):
        if cells := _FILLED_CELL.findall(rest + piece):
            letters = max({name for name, _ in cells}, key=lambda name: (len(name), name))
            place = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))
            rows, columns = max(rows, int(cells[-1][1][:9])), max(columns, place)
        _check_cells(rows, columns)
        if text_sizes:  # A long text is stored once, however many cells show it.
            size += sum(text_sizes[int(at) % len(text_sizes)] for at in _SHARED_TEXT.findall(piece))
            _check_bytes(size)
        rest = piece[-200:]


class _OdsMeasure:
    """An ods file writes a repeated row or cell once, and all its sheets are loaded together."""

    def __init__(self) -> None:
        self.earlier = self.rows = self.columns = self.row = self.column = self.size = 0
        self.down = self.across = 1

    def check(self, content: IO[bytes]) -> None:
        reader = expat.ParserCreate()
        reader.StartElementHandler, reader.CharacterDataHandler = self._start, self._text
        reader.ParseFile(content)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        def repeats(of: str) -> int:
            count = given.get(f"table:number-{of}-repeated", "")
            return int(count[:12]) if count.isdecimal() else 1

        if tag == "table:table":
            self.earlier += self.rows * self.columns
            self.rows = self.columns = self.row = 0
        elif tag == "table:table-row":
            self.down, self.column = repeats("rows"), 0
            self.row += self.down
        elif tag.endswith("table-cell"):
            self.across = repeats("columns")
            self.column += self.across
            if any(key.startswith("office:") or key == "table:formula" for key in given):
                self.rows, self.columns = self.row, max(self.columns, self.column)
                _check_cells(self.rows, self.columns, MAX_SHEET_CELLS // 4 - self.earlier)

    def _text(self, text: str) -> None:
        self.size += len(text.strip()) * self.down * self.across
        _check_bytes(self.size)
