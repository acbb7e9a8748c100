"""Packed files: gzip, a zip of one table, and workbooks. Each is measured before it is unpacked."""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.source import Source

MAX_UNPACKED_BYTES = 400_000_000
MAX_SHEET_CELLS = 10_000_000
"""From A1 to the last entry. An ods cell takes more memory, and counts as four."""

_XLSX_CELL = rb'c [^<>]*?\br="([A-Z]{1,3})(\d{1,9})"([^<>]*)(?<!/)><(?:(?:\w+:)?v>(\d{0,9})|(?!/))'


@contextmanager
def opened(source: Source) -> Iterator[IO[bytes]]:
    """The source as a stream, with a plain message if it cannot be unpacked."""
    try:
        with source.open() as stream:
            yield stream
    except (BadZipFile, CalamineError, zlib.error, expat.error, EOFError, OSError, RuntimeError):
        raise MarkovError(
            f"{quoted(source.name)} is a workbook or archive that cannot be unpacked: it may be "
            "cut short or locked with a password. Save it again as xlsx or CSV."
        ) from None


def unpacked(source: Source) -> Source:
    """What a gzip file or a zip of one file holds. Any other source is returned as it is."""
    if source.read(3) == b"\x1f\x8b\x08":
        with opened(source) as stream, gzip.open(stream) as inner:
            check_bytes(inner.seek(MAX_UNPACKED_BYTES + 1))
            inner.seek(0)
            return Source(source.name, inner.read())
    if source.read(4) != b"PK\x03\x04":
        return source
    with opened(source) as stream, ZipFile(stream) as archive:
        files = [name for name in archive.namelist() if not re.search(r"(^|/)\.|/$", name)]
        if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & {*files}:
            return source
        if len(files) != 1:
            held = listing(files, 3) or "nothing"
            raise MarkovError(f"The zip archive holds {held}. Unpack it, and choose one table.")
        check_bytes(size := archive.getinfo(files[0]).file_size)
        with archive.open(files[0]) as inner:
            return Source(source.name, inner.read(size))


def check_bytes(size: float, scale: float = 1) -> None:
    if size > (most := scale * MAX_UNPACKED_BYTES):
        raise MarkovError(
            f"The file is too large: over {most / 1e6:,.0f} MB when unpacked. "
            "Save it as a plain CSV file, or split it."
        )


def _check_cells(rows: int, columns: int, most: int = MAX_SHEET_CELLS) -> None:
    if rows * columns > most:
        raise MarkovError(
            f"A sheet reaches row {rows:,} and column {columns:,}, which makes over {most:,} "
            "cells. Delete any stray entry far from the data, or save the sheet as CSV."
        )


def check_workbook(archive: ZipFile) -> None:
    """Refuse a zipped workbook that is too large. Calamine takes memory for every cell at once."""
    check_bytes(sum(part.file_size for part in archive.infolist()))
    texts = [name for name in archive.namelist() if name.endswith("sharedStrings.xml")]
    sizes = [len(text) for name in texts for text in archive.read(name).split(b"si>")[1::2]]
    for name in archive.namelist():
        with archive.open(name) as part:
            if name == "content.xml":
                _check_ods(part)
            elif re.search(r"sheets/[^/]+\.xml$", name):
                _check_xlsx(part, sizes or [0])
            elif size := re.search(rb"\x94\x01\x10(.{16})", part.read(999), re.DOTALL):
                _, row, _, column = struct.unpack("<4I", size[1])  # An xlsb sheet's BrtWsDim.
                _check_cells((row + 1) * name.endswith(".bin"), column + 1)


def _check_xlsx(sheet: IO[bytes], text_sizes: list[int]) -> None:
    """A long text is stored once, however many cells show it."""
    rows, columns, size, rest = 0, 0, 0, b""
    while piece := sheet.read(1 << 20):
        cells = re.findall(_XLSX_CELL, rest + piece) or [(b"A", b"0", b"", b"")]
        letters = max({cell[0] for cell in cells}, key=lambda name: (len(name), name))
        place = sum((letter - 64) * 26**at for at, letter in enumerate(letters[::-1]))
        _check_cells(rows := max(rows, int(cells[-1][1])), columns := max(columns, place))
        shared = (int(at or 0) for _, _, kind, at in cells if b't="s"' in kind)
        check_bytes(size := size + sum(text_sizes[at % len(text_sizes)] for at in shared))
        rest = piece[-200:]


def _check_ods(content: IO[bytes]) -> None:
    """A repeated row or cell is written once, and all the sheets are loaded together."""
    row = column = rows = columns = size = down = across = 0

    def start(tag: str, given: dict[str, str]) -> None:
        nonlocal row, column, rows, columns, down, across
        counts = (n for key, n in given.items() if key.endswith("-repeated") and n.isdecimal())
        if tag == "table:table":
            row = rows
        elif tag == "table:table-row":
            row, column = row + (down := int(next(counts, "1")[:12])), 0
        elif tag.endswith("table-cell"):
            column += (across := int(next(counts, "1")[:12]))
            if any(key.startswith(("office:", "table:formula")) for key in given):
                _check_cells(rows := row, columns := max(columns, column), MAX_SHEET_CELLS // 4)

    def text(characters: str) -> None:
        nonlocal size
        check_bytes(size := size + len(characters.strip()) * down * across)

    reader = expat.ParserCreate()
    reader.StartElementHandler, reader.CharacterDataHandler = start, text
    reader.ParseFile(content)
