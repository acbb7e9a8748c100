"""A table of probabilities or rates as it is being typed, and the edits one can make to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from string import ascii_uppercase
from typing import Self

from markov_core.caching import cached
from markov_core.chain.editing.review import Fault, Review, review, review_rates
from markov_core.chain.transitions import Transitions
from markov_core.chain.validation import ExactRows
from markov_core.errors import MarkovError
from markov_core.labels import distinct_labels
from markov_core.numerics import Floats
from markov_core.probabilities import format_cell, parse_probability

MAX_EDITED_STATES = 50


@dataclass(frozen=True)
class Draft:
    """Cells are text and may be wrong; each edit returns a new draft."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[str, ...], ...]
    origins: tuple[str | None, ...] = field(default=(), compare=False)
    """Each state's identity: its name in the last valid table, or None if it has been added since.

    Empty while no state has been added, removed or renamed.
    """
    rates: bool = False
    """The cells are rates. The diagonal fills itself, so whatever is put there is dropped."""

    def __post_init__(self) -> None:
        if list(map(len, self.cells)) != [len(self.columns)] * len(self.rows):
            raise ValueError("The cells do not match the rows and columns.")
        if self.rates and self.is_square:
            cells = tuple((*row[:at], "0", *row[at + 1 :]) for at, row in enumerate(self.cells))
            object.__setattr__(self, "cells", cells)

    @classmethod
    def of(
        cls,
        matrix: Floats,
        rows: Sequence[str],
        columns: Sequence[str],
        exact: ExactRows | None = None,
    ) -> Self:
        """The text that reads back as these numbers."""
        places = range(len(columns))
        numbers = [[row.get(at, 0) for at in places] for row in exact] if exact else matrix.tolist()
        cells = tuple(tuple(map(format_cell, row)) for row in numbers)
        return cls(tuple(rows), tuple(columns), cells)

    @property
    def is_square(self) -> bool:
        """Do the rows and the columns name the same states?"""
        return self.rows == self.columns

    def review(self, by_columns: bool = False) -> Review:
        return self._review(by_columns)

    @cached
    def _review(self, by_columns: bool) -> Review:
        typed = [{at: text for at, text in enumerate(row) if text != "0"} for row in self.cells]
        try:
            distinct_labels(self.rows)
            distinct_labels(self.columns, "column")
            if self.rates:
                return review_rates(typed, self.rows, by_columns)
            return review(typed, self.rows, self.columns, by_columns)
        except MarkovError as error:
            return Review(len(self.columns), (None,) * len(self.rows), (Fault(str(error)),))

    def with_cells(self, texts: Mapping[tuple[int, int], str]) -> Self:
        """New text for some cells, by row and column."""
        cells = [list(row) for row in self.cells]
        for (row, column), text in texts.items():
            cells[row][column] = text
        return replace(self, cells=tuple(map(tuple, cells)))

    def transposed(self) -> Self:
        cells = tuple(zip(*self.cells, strict=True))
        return replace(self, rows=self.columns, columns=self.rows, cells=cells)

    def rescaled(self, rows: Iterable[int]) -> Self:
        """Divide each of these rows by its sum."""
        texts: dict[tuple[int, int], str] = {}
        for row in rows:
            numbers = self.numbers(row)
            total = sum(numbers)
            texts |= {
                (row, at): format_cell(part / total) for at, part in enumerate(numbers) if part
            }
        return self.with_cells(texts)

    def rest_for_diagonal(self, row: int) -> Fraction:
        """What the row's other cells leave of 1; negative if they exceed it."""
        numbers = self.numbers(row)
        return 1 - sum(numbers) + numbers[row]

    def with_rest_on_diagonal(self, rows: Iterable[int]) -> Self:
        return self.with_cells({(at, at): format_cell(self.rest_for_diagonal(at)) for at in rows})

    def with_share(self, row: int, column: int, share: Fraction) -> Self:
        """Set one probability; the row's others keep their proportions and make up the rest."""
        if self.rates:
            return self.with_cells({(row, column): format_cell(share)})
        others = {at: part for at, part in enumerate(self.numbers(row)) if at != column and part}
        if not others:
            sharers = range(len(self.columns)) if column == row or not self.is_square else [row]
            others = {at: Fraction(1) for at in sharers if at != column}
        if not others:
            return self
        shares = _short_decimals(others, 1 - share) | {column: share}
        return self.with_cells({(row, at): format_cell(part) for at, part in shares.items()})

    def numbers(self, row: int) -> list[Fraction]:
        return [parse_probability(text) for text in self.cells[row]]

    def with_row(self, name: str, cells: Sequence[str]) -> Self:
        return replace(self, rows=(*self.rows, name), cells=(*self.cells, tuple(cells)))

    def with_column(self, name: str) -> Self:
        """One more column, of zeros."""
        cells = tuple((*row, "0") for row in self.cells)
        return replace(self, columns=(*self.columns, name), cells=cells)

    def without_row(self, at: int) -> Self:
        rows, cells = self.rows, self.cells
        return replace(self, rows=rows[:at] + rows[at + 1 :], cells=cells[:at] + cells[at + 1 :])

    def without_column(self, at: int) -> Self:
        return self.transposed().without_row(at).transposed()

    def with_state(self, name: str | None = None) -> Self:
        """One more state of a square table. It stays put, so a valid table remains valid."""
        if len(self.rows) >= MAX_EDITED_STATES:
            raise MarkovError(
                f"The editor holds {MAX_EDITED_STATES} states. Import a larger chain."
            )
        name = name or unused_name(self.rows)
        grown = self.with_column(name).with_row(name, ["0"] * len(self.rows) + ["1"])
        return replace(grown, origins=(*self._origins, None))

    def without_state(self, at: int) -> Self:
        if len(self.rows) == 1:
            raise MarkovError("A chain needs at least one state. Add another before removing it.")
        origins = self._origins[:at] + self._origins[at + 1 :]
        return replace(self.without_row(at).without_column(at), origins=origins)

    def with_states(self, names: Sequence[str]) -> Self:
        """New names for the states of a square table."""
        return replace(self, rows=tuple(names), columns=tuple(names), origins=self._origins)

    @property
    def _origins(self) -> tuple[str | None, ...]:
        return self.origins or self.rows

    def renaming(self) -> dict[str, str]:
        """The present name of each state of the last valid table that is still here."""
        return {was: now for was, now in zip(self._origins, self.rows, strict=False) if was}

    def settled(self) -> Self:
        """As the last valid table, from which later renamings count."""
        return replace(self, origins=()) if self.origins else self


def unused_name(taken: Sequence[str]) -> str:
    """The next number after numbered states, else a free letter.

    >>> unused_name(["0", "1"]), unused_name(["A", "B"]), unused_name(["sun", "rain"])
    ('2', 'C', 'C')
    """
    numbered = all(name.isdecimal() for name in taken)
    letters = "" if numbered else ascii_uppercase[len(taken) :]
    names = (letters[at] if at < len(letters) else str(len(taken) + at) for at in count())
    return next(name for name in names if name not in taken)


def _short_decimals(weights: Mapping[int, Fraction], total: Fraction) -> dict[int, Fraction]:
    """Split `total` by the weights, in as few digits (three at least) as keep every part alive."""
    scale = total / sum(weights.values())
    for digits in count(3):
        parts = {at: round(weight * scale, digits) for at, weight in weights.items()}
        parts[max(parts, key=parts.__getitem__)] += total - sum(parts.values())
        if not total or min(parts.values()) > 0:
            break
    return parts


def draft_of(chain: Transitions) -> Draft | None:
    """The chain as editable text, unless it is too large to edit."""
    if len(chain) > MAX_EDITED_STATES:
        return None
    draft = Draft.of(chain.matrix, chain.states, chain.states, chain.exact)
    return replace(draft, rates=chain.is_continuous)
