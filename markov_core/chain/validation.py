"""Checks on a caller's matrix, dense, sparse or labelled: square, named and stochastic."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.errors import MarkovError, counted, quoted
from markov_core.labels import (
    check_one_each,
    check_ordered,
    distinct_labels,
    is_list,
    names_one,
    position,
)
from markov_core.linalg.matrices import divided_rows, is_dense, read_only, to_csr
from markov_core.numerics import Floats, frozen
from markov_core.probabilities import format_number, parse_probability

FLOAT_ERROR = 1e-10
"""How far from 1 floating-point arithmetic alone may leave a row's sum."""

ALWAYS_DENSE_STATES = 2_000
"""A sparse matrix with more states than this stays sparse."""

START = "start"
"""The name of a start's one row."""

_SINGLE_EPSILON = 2.0**-23

ExactRows = tuple[dict[int, Fraction], ...]
"""For each row, its non-zero entries by column."""
Names = Sequence[object]
_Labels = tuple[str, ...]


class Stochastic(NamedTuple):
    """Checked rows, with their exact entries where those are known."""

    matrix: Floats
    exact: ExactRows | None


def cell_place(row: object, column: object) -> str:
    return f"Row {quoted(row)}, column {quoted(column)}"


def square_table(matrix: Any, states: Iterable[object] | None) -> tuple[Any, Names]:
    """A private copy of the matrix, and the names of its states."""
    named = None if states is None else distinct_labels(states)
    if isinstance(matrix, pd.DataFrame):
        matrix, named = _aligned(matrix, named)
    table = _sparse_table(matrix) if sparse.issparse(matrix) else as_table(matrix)
    rows, columns = table.shape
    if rows != columns:
        raise MarkovError(
            f"The matrix has {counted(rows, 'row')} and {counted(columns, 'column')}. "
            "Give it one row and one column for each state."
        )
    names = range(rows) if named is None else named
    check_one_each(names, rows, "row")
    return table, names


def _sparse_table(matrix: Any) -> Any:
    if matrix.ndim != 2 or matrix.dtype.kind == "c":
        raise MarkovError("A sparse matrix must have rows and columns of real numbers.")
    table = copy(matrix if matrix.format == "csr" else matrix.tocoo())
    # Converted before duplicates are added up, which a narrow type could not hold.
    table.data = table.data.astype(np.float64, copy=False)
    table = sparse.csr_array(table, copy=True)
    if max(table.shape) <= ALWAYS_DENSE_STATES:
        return as_table(table.toarray())
    table.sum_duplicates()
    table.eliminate_zeros()
    return table


def _aligned(frame: pd.DataFrame, states: _Labels | None) -> tuple[pd.DataFrame, _Labels]:
    """The frame with its rows and columns in one order, and their names.

    `states` reorder the frame if they are its own names, and else rename it.
    """
    rows, columns = distinct_labels(frame.index), distinct_labels(frame.columns)
    if set(rows) != set(columns):
        if is_unnamed(frame.index):
            rows = columns
        elif is_unnamed(frame.columns):
            columns = rows
        else:
            odd = min(set(rows) ^ set(columns))
            raise MarkovError(
                f"{quoted(odd)} names only a row or only a column. Use the same names in both."
            )
    if frame.shape[0] == frame.shape[1]:
        order = pd.Index(states if states and set(states) == set(rows) else rows)
        frame = frame.iloc[pd.Index(rows).get_indexer(order), pd.Index(columns).get_indexer(order)]
    return frame, rows if states is None else states


def is_unnamed(index: pd.Index) -> bool:
    """Whether one side of a frame has only pandas' own numbering."""
    return isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))


def as_table(values: Any) -> Any:
    """A two-dimensional array: float64 if it holds numbers alone, else objects as given."""
    if isinstance(values, pd.DataFrame):
        values = values.to_numpy()
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # A masked cell becomes None, which is refused.
    if isinstance(values, np.ndarray) and values.ndim == 2 and values.size:
        numeric = values.dtype.kind in "fiub"
        return np.array(values, dtype=np.float64 if numeric else object, order="C")
    rows = _rows(values)
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or not row:
            raise MarkovError(
                f"Row {number} has {counted(len(row), 'value')} and row 1 has {len(rows[0])}. "
                "Give every row one value for each column."
            )
    kinds = {type(cell) for row in rows for cell in row}
    if kinds <= {float, int, np.float64} and kinds != {int}:
        with suppress(OverflowError):  # A huge integer is refused later, with its place.
            return np.array(rows, dtype=np.float64)
    cells = (cell for row in rows for cell in row)
    return np.fromiter(cells, dtype=object).reshape(len(rows), -1)


def _rows(values: Any) -> list[list[Any]]:
    """Rows whose cells are in the order of the columns."""
    check_ordered(values, "the rows")
    rows = list(values) if is_list(values) else []
    if isinstance(values, Mapping) or any(isinstance(row, Mapping) for row in rows):
        raise MarkovError(
            "A dictionary does not say which way its table runs. Give a list of rows of numbers, "
            'or pandas.DataFrame.from_dict(rows, orient="index").fillna(0).'
        )
    if not rows or not all(is_list(row) for row in rows):
        raise MarkovError("The matrix is empty or has no rows. Give a list of rows of numbers.")
    named = [row.index for row in rows if isinstance(row, pd.Series)]
    if not all(index.equals(named[0]) for index in named):
        raise MarkovError("The rows name their columns differently. Give pandas.DataFrame(rows).")
    for row in rows:
        check_ordered(row, "each row")
    return [list(row) for row in rows]


def stochastic_rows(table: Any, rows: Names, columns: Names | None = None) -> Stochastic:
    """Check a table whose rows and columns have these names, which are the same by default."""
    columns = rows if columns is None else columns
    if table.shape != (len(rows), len(columns)):
        raise MarkovError(
            f"The table is {table.shape[0]} by {table.shape[1]}, but its names need "
            f"{len(rows)} by {len(columns)}. Give one value for each row and column."
        )
    exact = None
    if table.dtype == object:
        exact = exact_rows(table, rows, columns)
        table = floats_of(exact, len(columns))
        if any(sum(entries.values()) != 1 for entries in exact):
            exact = None
    return Stochastic(read_only(_checked_rows(table, rows, columns)), exact)


def counted_rows(table: Any, names: Names) -> tuple[Any, Any]:
    """Each row of counts divided by its total, and the counts themselves if they are whole."""
    if table.dtype == object:
        table = floats_of(exact_rows(table, names, names), len(names))
    counts = to_csr(table)
    check_entries(counts, names, names)
    with np.errstate(over="ignore"):
        totals = counts.sum(axis=1)
    if not totals.all():
        empty = quoted(names[int(np.argmin(totals))])
        raise MarkovError(f"Row {empty} has no counts. Add one, on the diagonal to stay put.")
    if totals.max() == np.inf:
        huge = quoted(names[int(np.argmax(totals))])
        raise MarkovError(f"Row {huge} sums to more than 1e308. Use smaller counts.")
    whole = counts.data.max() < 2.0**53 and not (counts.data % 1).any()
    shares = divided_rows(counts, totals)
    return _sparse_table(shares), counts if whole else None


def exact_rows(table: Any, rows: Names, columns: Names) -> ExactRows:
    """Read a table of text or other objects, none of which may be negative."""
    return tuple(_exact_row(row, name, columns) for row, name in zip(table, rows, strict=True))


def floats_of(exact: ExactRows, width: int) -> Floats:
    table = np.zeros((len(exact), width))
    for floats, entries in zip(table, exact, strict=True):
        floats[list(entries)] = list(entries.values())
    return table


def _exact_row(cells: Any, name: object, columns: Names) -> dict[int, Fraction]:
    entries = (
        parse_probability(cell, cell_place(name, column))
        for cell, column in zip(cells, columns, strict=True)
    )
    return {column: entry for column, entry in enumerate(entries) if entry}


def check_entries(matrix: Any, rows: Names, columns: Names) -> None:
    """Refuse a dense or sparse matrix with a negative or missing entry."""
    if matrix.min() >= 0:
        return
    entries = sparse.coo_array(matrix)
    bad = np.flatnonzero(~(entries.data >= 0))[0]
    place = cell_place(rows[entries.row[bad]], columns[entries.col[bad]])
    parse_probability(float(entries.data[bad]), place)


def _checked_rows(matrix: Any, rows: Names, columns: Names) -> Any:
    """A dense or CSR matrix whose rows are distributions, rescaled if they came from float32."""
    check_entries(matrix, rows, columns)
    with np.errstate(all="ignore"):
        sums = matrix @ np.ones(len(columns))
        errors = np.abs(sums - 1)
        if (errors <= FLOAT_ERROR).all():
            return matrix
        off = np.flatnonzero(~(errors <= _allowed_error(matrix)))
        if not off.size:
            return divided_rows(matrix, sums)
        by_columns = len(rows) == len(columns) and np.allclose(matrix.sum(axis=0), 1)
    remedy = "The columns sum to 1, so transpose it." if by_columns else "Change or rescale it."
    total = format_number(sums[off[0]], 12)
    raise MarkovError(f"Row {quoted(rows[off[0]])} sums to {total}, not 1. {remedy}")


def _allowed_error(matrix: Any) -> float:
    """Judged by the values, since a list or a conversion forgets that they were float32."""
    values = matrix if is_dense(matrix) else matrix.data
    if (values.astype(np.float32) == values).all():
        return _SINGLE_EPSILON * (4 + math.sqrt(matrix.shape[1]))
    return FLOAT_ERROR


def by_state(values: Any, positions: Mapping[str, int], what: str) -> list[Any]:
    """One value a state, from a list in order or from a mapping in which absent states get 0."""
    if isinstance(values, Mapping | pd.Series):
        ordered: list[Any] = [0] * len(positions)
        for name, (_, value) in zip(distinct_labels(values.keys()), values.items(), strict=True):
            ordered[position(name, positions)] = value
        return ordered
    check_ordered(values, f"the {what}, one number for each state,")
    ordered = list(values) if is_list(values) else [values]
    if len(ordered) != len(positions):
        raise MarkovError(
            f"The {what} has {counted(len(ordered), 'value')} for "
            f"{counted(len(positions), 'state')}. Give one for each state."
        )
    return ordered


def start_row(start: Any, positions: Mapping[str, int]) -> Stochastic:
    """A state's name, or one probability a state, as a table of one row."""
    if names_one(start, positions):
        at, certain = position(start, positions), np.zeros((1, len(positions)))
        certain[0, at] = 1
        return Stochastic(frozen(certain), ({at: Fraction(1)},))
    in_order = isinstance(start, np.ndarray) and start.shape == (len(positions),)
    row = start[None] if in_order and start.dtype == float else [by_state(start, positions, START)]
    return stochastic_rows(as_table(row), [START], list(positions))
