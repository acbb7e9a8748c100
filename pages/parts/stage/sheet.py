"""A table of text cells, and what typing or pasting into it does."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from markov_core.chain.editing.draft import MAX_EDITED_STATES, unused_name
from markov_core.errors import MarkovError, counted
from markov_core.files.matrix.lettered import lettered
from markov_core.files.matrix.literals import literal_grid
from markov_core.files.table.separators import find_separator, split_rows
from markov_core.probabilities import decimal_marks

NAMES = -1
"""The row that holds the columns' names, and the column that holds the rows'."""

Block = Sequence[Sequence[str]]


class Sheet(NamedTuple):
    rows: tuple[str, ...] | None
    """The rows' names, if they have any."""
    columns: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]

    def with_block(self, top: int, left: int, block: Block) -> "Sheet":
        """With these texts written from a cell down and to the right. They must fit."""
        rows, columns = list(self.rows or ()), list(self.columns)
        cells = [list(row) for row in self.cells]
        for row, texts in enumerate(block, top):
            for column, text in enumerate(texts, left):
                if row != NAMES and column != NAMES:
                    cells[row][column] = text
                elif row != NAMES:
                    rows[row] = text.strip()
                elif column != NAMES:
                    columns[column] = text.strip()
        names = None if self.rows is None else tuple(rows)
        return Sheet(names, tuple(columns), tuple(map(tuple, cells)))

    def grown(self, height: int, width: int, blank: str = "") -> "Sheet":
        """With at least this many rows and columns. New ones get free names."""
        rows = None if self.rows is None else _extended(self.rows, height)
        columns = _extended(self.columns, width)
        cells = [*self.cells, *[()] * (height - len(self.cells))]
        return Sheet(rows, columns, tuple((*r, *[blank] * (len(columns) - len(r))) for r in cells))

    def check_room(self, height: int, width: int, grows: Sequence[str]) -> None:
        """Refuse a block that reaches further than the sheet can grow, rather than cut it."""
        sizes = (("row", height, len(self.cells)), ("column", width, len(self.columns)))
        for line, needed, present in sizes:
            most = max(MAX_EDITED_STATES, present) if line in grows else present
            if needed > most:
                raise MarkovError(
                    f"Nothing was pasted: from that cell the block needs {counted(needed, line)}, "
                    f"and this table holds {most}."
                )


def pasted_block(text: str, wordy: bool = False) -> list[list[str]]:
    """The cells of pasted text. Only tabs part `wordy` cells, which may hold commas and spaces."""
    lines = text.strip("\r\n")
    one_column = all(decimal_marks(line.strip()) for line in lines.splitlines())  # Such as 0,5.
    if "\t" in lines or wordy or one_column:
        return [row or [""] for row in split_rows(lines, "\t")]
    if "\n" not in lines:
        return _one_line(lines.strip())
    return _cells(lines)


def _one_line(line: str) -> list[list[str]]:
    """A matrix or a row of numbers, unless it is one entry, such as `1 - p` or `max(p, q)`."""
    if (found := lettered(line)) and not found.draft.rates:
        typed = found.draft.transposed() if found.by_columns else found.draft
        return [list(row) for row in typed.cells]
    with suppress(MarkovError):
        block = _cells(line)
        if not _is_number(line) and all(_is_number(cell) for row in block for cell in row):
            return block
    return [[line]]


def _cells(text: str) -> list[list[str]]:
    rows = literal_grid(text) or split_rows(text, find_separator(text))
    return [list(row) for row in rows if row] or [[""]]


def _is_number(text: str) -> bool:
    return all(decimal_marks(part.strip()) for part in text.split("/"))


def _extended(names: tuple[str, ...], count: int) -> tuple[str, ...]:
    while len(names) < count:
        names = (*names, unused_name(names))
    return names
