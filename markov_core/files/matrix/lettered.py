"""A pasted matrix of expressions, such as `p 1-p; q 1-q`, which could pass for a list of links."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from markov_core.errors import MarkovError
from markov_core.family.chain_family import ChainFamily
from markov_core.family.members import formula_chain
from markov_core.files.matrix.literals import Grid, literal_grid
from markov_core.files.matrix.typed import is_value

_LONGEST = 50_000


class Lettered(MarkovError):
    """The matrix is a family of chains. `draft` is for the editor."""

    def __init__(self, draft: Draft) -> None:
        super().__init__("The matrix holds letters or arithmetic. Give its rows to ChainFamily.")
        self.draft = draft


def lettered_draft(text: str) -> Draft | None:
    """The matrix, if its rows sum to 1, or as rates to 0, whatever values the letters take.

    >>> lettered_draft("p 1-p; q rest").cells
    (('p', '1-p'), ('q', 'rest'))
    """
    for grid in _grids(text) if len(text) < _LONGEST else ():
        numbered = tuple(map(str, range(len(grid))))
        for names, rows in ((numbered, grid), _labelled(grid)):
            cells = [cell for row in rows for cell in row]
            if (
                1 < len(rows) <= MAX_EDITED_STATES
                and all(len(row) == len(names) == len(rows) for row in rows)
                and not all(map(is_value, cells))
                and not all(map(str.isidentifier, cells))
            ):
                with suppress(MarkovError):
                    return _checked(Draft(names, names, tuple(map(tuple, rows))))
    return None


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


def _checked(draft: Draft) -> Draft:
    diagonal = [(at, at) for at in range(len(draft.rows))]
    rates = any(draft.cells[at][at].startswith(("-", "−")) for at, _ in diagonal)
    formula_chain(ChainFamily(draft.cells, draft.rows, rates=rates), {})
    return replace(draft.with_cells(dict.fromkeys(diagonal, "0")), rates=True) if rates else draft
