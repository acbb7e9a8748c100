"""Checking probabilities as people type them: bad cells, rows that are off, printed rounding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from markov_core.chain.continuous.rate_matrix import MAX_RATE
from markov_core.chain.validation import FLOAT_ERROR, ExactRows, cell_place
from markov_core.errors import MarkovError, listing, quoted
from markov_core.probabilities import exact_sum, format_number, parse_probability, read_typed

MOST_ROUNDING = Fraction(1, 50)
"""However coarse its digits, a row further than this from 1 is never rescaled unasked."""

TypedRows = Sequence[Mapping[int, str]]
"""For each row, the text of its cells by column. An absent cell is 0."""


class Fault(NamedTuple):
    message: str
    row: int | None = None
    """Set where the fault is this row's sum."""


class _Sum(NamedTuple):
    total: Fraction
    rounding: Fraction

    @property
    def is_one(self) -> bool:
        return abs(self.total - 1) <= FLOAT_ERROR

    @property
    def rounds_to_one(self) -> bool:
        return self.is_one or abs(self.total - 1) <= min(self.rounding, MOST_ROUNDING)


@dataclass(frozen=True)
class Review:
    width: int
    sums: tuple[Fraction | None, ...]
    """As typed; None for a row with a bad cell."""
    faults: tuple[Fault, ...]
    entries: ExactRows | None = None
    """The probabilities, rounding rescaled; None while there are faults."""
    notes: tuple[str, ...] = ()
    """What was rescaled."""
    columns_sum_to_one: bool = False
    """The table looks transposed."""

    @property
    def values(self) -> list[list[Fraction]] | None:
        if self.entries is None:
            return None
        return [[row.get(at, Fraction(0)) for at in range(self.width)] for row in self.entries]


def review(
    cells: TypedRows, rows: Sequence[str], columns: Sequence[str], by_columns: bool = False
) -> Review:
    """Find every fault. `by_columns` words the messages for someone who sees it transposed."""
    line, across = ("column", "row") if by_columns else ("row", "column")
    bad_cells = [
        _bad_cell(row, name, columns, by_columns) for row, name in zip(cells, rows, strict=True)
    ]
    sums = [
        None if bad else _sum(list(row.values())) for row, bad in zip(cells, bad_cells, strict=True)
    ]
    totals = tuple(found and found.total for found in sums)
    faults = [bad for bad in bad_cells if bad]
    readable = [found for found in sums if found]
    transposed = not faults and rows == columns and _looks_transposed(cells, readable)
    for at, found in enumerate(sums):
        if found and not (found.is_one if transposed else found.rounds_to_one):
            total = format_number(found.total, 12 if abs(found.total - 1) < 1e-3 else 4)
            said = f"{line.capitalize()} {quoted(rows[at])} sums to {total}, not 1."
            remedy = (
                f"The {across}s sum to 1, so transpose it."
                if transposed
                else "Change or rescale it."
            )
            faults.append(Fault(f"{said} {remedy}", at))
    if faults:
        return Review(len(columns), totals, tuple(faults), columns_sum_to_one=transposed)
    entries = tuple(_entries(row, found) for row, found in zip(cells, readable, strict=True))
    rescaled = [name for name, found in zip(rows, readable, strict=True) if not found.is_one]
    note = (
        f"Rescaled {line}{'s' * (len(rescaled) > 1)} {listing(rescaled)}, off 1 only by rounding."
    )
    return Review(len(columns), totals, (), entries, (note,) if rescaled else ())


def review_rates(cells: TypedRows, states: Sequence[str], by_columns: bool = False) -> Review:
    """The same for rates off the diagonal, whose rows may have any sum."""
    bad = [
        _bad_cell(row, name, states, by_columns) for row, name in zip(cells, states, strict=True)
    ]
    entries = tuple(
        {} if fault else {at: rate for at, text in row.items() if (rate := read_typed(text).value)}
        for row, fault in zip(cells, bad, strict=True)
    )
    sums = tuple(
        None if fault else exact_sum(row.values()) for row, fault in zip(entries, bad, strict=True)
    )
    for at, total in enumerate(sums):
        if total and total > MAX_RATE:
            bad[at] = Fault(
                f"The rates out of {quoted(states[at])} exceed {MAX_RATE:g}. Use a shorter unit."
            )
    faults = tuple(fault for fault in bad if fault)
    return Review(len(states), sums, faults, None if faults else entries)


def transposed_rows(cells: TypedRows) -> list[dict[int, str]]:
    """The columns of a square table."""
    columns: list[dict[int, str]] = [{} for _ in cells]
    for at, row in enumerate(cells):
        for column, text in row.items():
            columns[column][at] = text
    return columns


def _bad_cell(
    cells: Mapping[int, str], row: str, columns: Sequence[str], by_columns: bool
) -> Fault | None:
    for at, text in cells.items():
        try:
            parse_probability(text)
        except MarkovError as error:
            place = cell_place(columns[at], row) if by_columns else cell_place(row, columns[at])
            return Fault(f"{place}: {error}")
    return None


def _sum(cells: Sequence[str]) -> _Sum:
    numbers = [read_typed(text) for text in cells]
    total = exact_sum([number.value for number in numbers])
    return _Sum(
        total, exact_sum([number.rounding for number in numbers]) if total != 1 else Fraction(0)
    )


def _looks_transposed(cells: TypedRows, row_sums: Sequence[_Sum]) -> bool:
    """Do the columns sum to 1 better than the rows do?"""
    if all(found.is_one for found in row_sums):
        return False
    column_sums = [_sum(list(column.values())) for column in transposed_rows(cells)]
    if all(found.rounds_to_one for found in row_sums):
        return all(found.is_one for found in column_sums)
    return all(found.rounds_to_one for found in column_sums)


def _entries(cells: Mapping[int, str], found: _Sum) -> dict[int, Fraction]:
    values = {at: value for at, text in cells.items() if (value := read_typed(text).value)}
    return values if found.is_one else {at: value / found.total for at, value in values.items()}
