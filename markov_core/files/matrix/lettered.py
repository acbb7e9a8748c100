"""A pasted matrix of expressions, such as `p 1-p; q 1-q`, which could pass for a list of links."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.errors import MarkovError
from markov_core.family.chain_family import ChainFamily
from markov_core.files.matrix.literals import literal_grid
from markov_core.files.table.cells import ZERO, is_value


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
    drafts = list(_squares(text)) if len(text) < 50_000 else []
    for always, draft, turned in product((True, False), drafts, (by_columns, not by_columns)):
        from markov_core.family.symbolic.members import formula_chain  # SymPy is slow to load.

        diagonal = {row[at] for at, row in enumerate(draft.cells)}
        blank = rates and diagonal <= {*ZERO, "*"}
        read = replace(draft.transposed() if turned else draft, rates=blank)
        signed = blank or any(cell.startswith(("-", "−")) for cell in diagonal)
        with suppress(MarkovError):
            family = ChainFamily(read.cells, read.rows, rates=signed)
            halves = {c: "1/2" for c in family.letters if len(c) == 1}  # Books write q for 1 - p.
            valid = formula_chain(family, {}) if always else family.at(**halves)
            if valid is not None and (family.letters or not blank):
                return Lettered(replace(read, rates=signed), turned)
    return None


def _squares(text: str) -> Iterator[Draft]:
    """Each way of cutting the text into a square that holds more than numbers or names."""
    lines = text.strip("\r\n").splitlines()
    lines = [line.strip(" ") for line in (lines if lines[1:] else text.split(";")) if line.strip()]
    grids = [[re.split(rf" *{mark} *", line) for line in lines] for mark in ("\t", ";", ",", " ")]
    with suppress(MarkovError):
        grids.insert(0, literal_grid(text) or [])
    for grid in (grid for grid in grids if 1 < len(grid) <= MAX_EDITED_STATES and all(grid)):
        names = tuple(row[0] for row in grid[1:])
        named = tuple(grid[0][-len(names) :]) == names and len({*names}) == len(names) > 1
        names = names if named else tuple(map(str, range(len(grid))))
        rows = tuple(tuple(row[named:]) for row in grid[named:])
        cells = {cell for row in rows for cell in row}
        # Words could be a list of links, but `rest p; q rest` is a matrix.
        links = all(map(str.isidentifier, cells)) and {c.lower() for c in cells if c[1:]} != {
            "rest"
        }
        if {*map(len, rows)} == {len(names)} and not (links or all(map(is_value, cells))):
            yield Draft(names, names, rows)
