"""A pasted matrix of expressions, such as `p 1-p; q 1-q`, which could pass for a list of links."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.errors import MarkovError
from markov_core.family.chain_family import ChainFamily
from markov_core.files.matrix.literals import Grid, literal_grid
from markov_core.files.matrix.typed import ZERO, is_value

_LONGEST = 50_000


class Lettered(MarkovError):
    """The matrix is a family of chains. `draft`, by rows, is for the editor."""

    def __init__(self, draft: Draft, by_columns: bool) -> None:
        super().__init__("The matrix holds letters or arithmetic. Give its rows to ChainFamily.")
        self.draft, self.by_columns = draft, by_columns


def lettered(text: str, rates: bool = False, by_columns: bool = False) -> Lettered | None:
    """The matrix, if its rows or its columns sum to 1, or as rates to 0.

    `rates` and `by_columns` say what is expected, where the sums cannot tell.

    >>> lettered("p 1-p; q rest").draft.cells
    (('p', '1-p'), ('q', 'rest'))
    """
    drafts = list(_squares(text)) if len(text) < _LONGEST else []
    ways = (by_columns, not by_columns)
    for is_valid, draft, turned in product((_is_always_valid, _is_valid_at_half), drafts, ways):
        diagonal = {row[at] for at, row in enumerate(draft.cells)}
        blank = rates and diagonal <= {*ZERO, "*"}
        read = replace(draft.transposed() if turned else draft, rates=blank)
        signed = blank or any(cell.startswith(("-", "−")) for cell in diagonal)
        with suppress(MarkovError):
            family = ChainFamily(read.cells, read.rows, rates=signed)
            if (family.letters or not blank) and is_valid(family):
                return Lettered(replace(read, rates=signed), turned)
    return None


def _is_always_valid(family: ChainFamily) -> bool:
    from markov_core.family.symbolic.members import formula_chain

    return formula_chain(family, {}) is not None


def _is_valid_at_half(family: ChainFamily) -> bool:
    """Books write q for 1 - p."""
    single = all(len(letter) == 1 for letter in family.letters)
    return single and family.at(**dict.fromkeys(family.letters, "1/2")) is not None


def _squares(text: str) -> Iterator[Draft]:
    """Each way of cutting the text into a square that holds more than numbers or names."""
    for grid in _grids(text):
        numbered = tuple(map(str, range(len(grid))))
        for names, rows in ((numbered, grid), _labelled(grid)):
            cells = [cell for row in rows for cell in row]
            if (
                1 < len(rows) <= MAX_EDITED_STATES
                and all(len(row) == len(names) == len(rows) for row in rows)
                and (cells[0] or names is not numbered or not _labelled(grid)[1])
                and not all(map(is_value, cells))
                and not _are_names(cells)
            ):
                yield Draft(names, names, tuple(map(tuple, rows)))


def _are_names(cells: list[str]) -> bool:
    """Words could be a list of links, but `rest p; q rest` is a matrix."""
    words = {cell.lower() for cell in cells if len(cell) > 1}
    return all(map(str.isidentifier, cells)) and words != {"rest"}


def _grids(text: str) -> Iterator[Grid]:
    with suppress(MarkovError):
        yield literal_grid(text) or []
    lines = text.strip("\r\n").splitlines()
    for separator in (r"\t", ";", ",", r"\s+"):
        rows = (line.strip(" ") for line in (lines if lines[1:] else text.split(";")))
        yield [[cell.strip() for cell in re.split(separator, row)] for row in rows if row.strip()]


def _labelled(grid: Grid) -> tuple[tuple[str, ...], Grid]:
    """The names and the body, if the same names run across and down."""
    names = tuple(row[0] for row in grid[1:] if row)
    named = names and tuple(grid[0][-len(names) :]) == names
    return names, [row[1:] for row in grid[1:]] if named else []
