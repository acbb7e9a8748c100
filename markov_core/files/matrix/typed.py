"""A matrix as a file gives it, before its numbers are interpreted."""

import re
from typing import NamedTuple

from markov_core.errors import listing
from markov_core.files.table.cells import is_value
from markov_core.files.table.words import words
from markov_core.probabilities import parse_number

Grid = list[list[str]]
Cells = list[dict[int, str]]
FROM = "from|source|src|origin|initial|previous|prev|old|before"
TO = "to|target|dst|dest|destination|final|next|new|after|tomorrow"


def lateness(heading: str) -> int:
    """Puts "previous page" before "current page" or "page", and those before "next page"."""
    return bool(words(heading) & {*TO.split("|")}) - bool(words(heading) & {*FROM.split("|")})


class TypedMatrix(NamedTuple):
    states: tuple[str, ...]
    cells: Cells
    """For each state, the text of its non-zero cells by column."""
    rowless: tuple[int, ...] = ()
    """States that the file names only as destinations."""
    directed: bool = False
    """The file says which way it runs, and `cells` has been put by rows."""
    kind: str | None = None
    """What a heading says that the values are."""
    notes: tuple[str, ...] = ()
    struck: bool = False
    """The diagonal is struck out, with dashes or stars."""

    def noting(self, *notes: str) -> "TypedMatrix":
        return self._replace(notes=(*self.notes, *notes))

    def without_unused(self) -> "TypedMatrix":
        """A scale's grade that nobody held has a row and a column of zeros."""
        if not any(all(map(_is_zero, row.values())) for row in self.cells):
            return self
        cells = [{to: c for to, c in row.items() if not _is_zero(c)} for row in self.cells]
        used = {at for at, row in enumerate(cells) if row}.union(*cells)
        if len(used) in (0, len(cells)):
            return self
        places = {old: new for new, old in enumerate(sorted(used))}
        unused = listing([name for at, name in enumerate(self.states) if at not in used], 30)
        return self._replace(
            states=tuple(self.states[at] for at in places),
            cells=[{places[to]: c for to, c in cells[at].items()} for at in places],
            rowless=tuple(places[at] for at in self.rowless if at in used),
        ).noting(f"Left out {unused}: nothing enters or leaves.")


def _is_zero(cell: str) -> bool:
    return not re.search("[1-9*]", cell) and is_value(cell) and not parse_number(cell)
