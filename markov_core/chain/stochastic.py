"""Tables whose rows are probability distributions, from whatever form a caller has."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.errors import MarkovError, counted, quoted
from markov_core.labels import position
from markov_core.numerics import Floats, frozen
from markov_core.probabilities import format_number, parse_probability

FLOAT_ERROR = 1e-10
"""How far from 1 floating-point arithmetic alone may leave a row's sum."""

ExactRows = tuple[dict[int, Fraction], ...]
"""For each row, its non-zero entries by column."""


class Stochastic(NamedTuple):
    """Checked rows, with their exact entries where those are known."""

    matrix: Floats
    exact: ExactRows | None


def cell_place(row: str, column: str) -> str:
    return f"Row {quoted(row)}, column {quoted(column)}"


def as_table(values: Any) -> Any:
    """A two-dimensional array: float64 if it holds numbers alone, else objects as given."""
    if isinstance(values, pd.DataFrame):
        values = values.to_numpy()
    if isinstance(values, np.ndarray) and values.ndim == 2 and values.size:
        numeric = values.dtype.kind in "fiub"
        return np.array(values, dtype=np.float64 if numeric else object, order="C")
    rows = list(values) if _is_list(values) else []
    if not rows or not all(_is_list(row) for row in rows):
        raise MarkovError("The matrix is empty or has no rows. Give a list of rows of numbers.")
    rows = [list(row) for row in rows]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or not row:
            raise MarkovError(
                f"Row {number} has {counted(len(row), 'value')} and row 1 has {len(rows[0])}. "
                "Give every row one value for each column."
            )
    kinds = {type(cell) for row in rows for cell in row}
    if kinds <= {float, int, np.float64} and kinds != {int}:
        return np.array(rows, dtype=np.float64)
    cells = (cell for row in rows for cell in row)
    return np.fromiter(cells, dtype=object).reshape(len(rows), -1)


def _is_list(values: object) -> bool:
    scalar = isinstance(values, np.ndarray) and values.ndim == 0
    return isinstance(values, Iterable) and not isinstance(values, str | bytes) and not scalar


def stochastic_rows(table: Any, rows: Sequence[str], columns: Sequence[str]) -> Stochastic:
    """Check the result of `as_table`, whose rows and columns have these names."""
    if table.shape != (len(rows), len(columns)):
        raise MarkovError(
            f"The table is {table.shape[0]} by {table.shape[1]}, but its names need "
            f"{len(rows)} by {len(columns)}. Give one value for each row and column."
        )
    exact = None
    if table.dtype == object:
        exact = tuple(_exact_row(row, name, columns) for row, name in zip(table, rows, strict=True))
        table = np.zeros(table.shape)
        for floats, entries in zip(table, exact, strict=True):
            floats[list(entries)] = [min(entry, 1e300) for entry in entries.values()]
        if any(sum(entries.values()) != 1 for entries in exact):
            exact = None
    check_rows(table, rows, columns)
    return Stochastic(frozen(table), exact)


def _exact_row(cells: Any, name: str, columns: Sequence[str]) -> dict[int, Fraction]:
    entries = (
        parse_probability(cell, cell_place(name, column))
        for cell, column in zip(cells, columns, strict=True)
    )
    return {column: entry for column, entry in enumerate(entries) if entry}


def check_entries(matrix: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Refuse a dense or sparse matrix with a negative or missing entry."""
    if matrix.min() >= 0:
        return
    entries = sparse.coo_array(matrix)
    bad = np.flatnonzero(~(entries.data >= 0))[0]
    place = cell_place(rows[entries.row[bad]], columns[entries.col[bad]])
    parse_probability(float(entries.data[bad]), place)


def check_rows(matrix: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Refuse a dense or sparse matrix unless each row is a distribution."""
    check_entries(matrix, rows, columns)
    sums = matrix @ np.ones(len(columns))
    off = np.flatnonzero(~(np.abs(sums - 1) <= FLOAT_ERROR))
    if not off.size:
        return
    by_columns = len(rows) == len(columns) and np.allclose(matrix.sum(axis=0), 1)
    remedy = "The columns sum to 1, so transpose it." if by_columns else "Change or rescale it."
    total = format_number(sums[off[0]], 12)
    raise MarkovError(f"Row {quoted(rows[off[0]])} sums to {total}, not 1. {remedy}")


def by_state(values: Any, positions: Mapping[str, int], what: str) -> list[Any]:
    """One value a state, from a list in order or from a mapping in which absent states get 0."""
    if isinstance(values, Mapping | pd.Series):
        ordered: list[Any] = [0] * len(positions)
        for name, value in values.items():
            ordered[position(name, positions)] = value
        return ordered
    ordered = list(values) if _is_list(values) else [values]
    if len(ordered) != len(positions):
        raise MarkovError(
            f"The {what} has {counted(len(ordered), 'value')} for "
            f"{counted(len(positions), 'state')}. Give one for each state."
        )
    return ordered


def start_distribution(start: Any, positions: Mapping[str, int]) -> Floats:
    """A state's name, or one probability a state, as a distribution."""
    if not _is_list(start):
        certain = np.zeros(len(positions))
        certain[position(start, positions)] = 1
        return certain
    row = as_table([by_state(start, positions, "start")])
    return np.array(stochastic_rows(row, ["start"], list(positions)).matrix[0])
