"""A matrix whose cells are expressions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from markov_core.chain.validation import FLOAT_ERROR, Names, cell_place, square_table
from markov_core.errors import MarkovError, quoted
from markov_core.family import arithmetic as do
from markov_core.family.arithmetic import is_formula
from markov_core.family.expressions import Expression, parse_expression, reading, single_letters
from markov_core.family.moves import Moves, fault_of, shown

REST = ("rest", "*")
"""Either stands for what the other cells of the row leave of 1."""


def is_rest(cell: object) -> bool:
    return isinstance(cell, str) and cell.strip().lower() in REST


def read_cell(cell: object, place: str, letters: frozenset[str]) -> Expression:
    read = parse_expression(cell, place, letters)
    if "rest" in map(str.lower, read.letters):
        with reading(read.text, place):
            raise MarkovError("“rest” must stand alone in its cell.")
    return read


@dataclass(frozen=True)
class Cells:
    names: Names
    rows: tuple[Mapping[int, Expression | None], ...]
    """The cells that are not plainly 0, by column. None is the rest of the row."""
    rates: bool

    @classmethod
    def read(cls, matrix: Any, states: Iterable[object] | None, rates: bool) -> Self:
        table, names = square_table(matrix, states)
        table = table.tolist() if hasattr(table, "tolist") else table.toarray().tolist()
        letters = single_letters(cell for row in table for cell in row)
        rows = (_row(row, at, names, letters, rates) for at, row in enumerate(table))
        return cls(names, tuple(rows), rates)

    @property
    def expressions(self) -> list[Expression]:
        return [cell for row in self.rows for cell in row.values() if cell]

    def letters_of(self) -> Iterator[tuple[str, str]]:
        """Each use of a letter, with its part: "structure" or "chance"."""
        for cell in self.expressions:
            for name in cell.letters:
                yield name, "structure" if name in cell.opaque_letters else "chance"

    def moves(self, values: Mapping[str, Any]) -> Moves:
        distinct = {cell.text: cell for cell in self.expressions}
        found = {text: cell.evaluate(values) for text, cell in distinct.items()}
        return Moves(self.names, [self._checked(at, found) for at in range(len(self.rows))])

    def _checked(self, at: int, found: Mapping[str, Any]) -> dict[int, Any]:
        cells, name = self.rows[at], self.names[at]
        row = {to: found[cell.text] for to, cell in cells.items() if cell}
        diagonal = row.pop(at, 0) if self.rates else 0
        for to, value in row.items():
            if fault := fault_of(value):
                raise MarkovError(f"{cell_place(name, self.names[to])} {fault}.")
        total = sum(row.values())
        if self.rates:
            if diagonal != 0 and not _is_close(-diagonal, total):
                raise MarkovError(
                    f"The diagonal of row {quoted(name)} is not minus the total of its rates. "
                    "Leave it blank."
                )
        elif rest := [to for to, cell in cells.items() if cell is None]:
            row[rest[0]] = do.SUBTRACT(1, total)
            if fault_of(row[rest[0]]):
                raise MarkovError(f"Row {quoted(name)} sums to {shown(total)} without its rest.")
        elif not _is_close(total, 1):
            raise MarkovError(
                f"Row {quoted(name)} sums to {shown(total)}, not 1. "
                "Change it, or write “rest” in one of its cells."
            )
        return row


def _row(
    cells: Sequence[object], at: int, names: Names, letters: frozenset[str], rates: bool
) -> dict[int, Expression | None]:
    row: dict[int, Expression | None] = {}
    for to, cell in enumerate(cells):
        place = cell_place(names[at], names[to])
        if is_rest(cell):
            if None in row.values() or (rates and to != at):
                where = "on the diagonal" if rates else "once in a row"
                raise MarkovError(f"{place}: the rest of the row can stand only {where}.")
            row[to] = None
        elif cell is not None and (read := read_cell(cell, place, letters)).tree != 0:
            row[to] = read
    return row


def _is_close(left: Any, right: Any) -> bool:
    if is_formula(left) or is_formula(right):
        return bool(left == right)
    return bool(abs(left - right) <= FLOAT_ERROR * abs(right))
