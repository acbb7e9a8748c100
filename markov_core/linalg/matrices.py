"""The few operations that differ between arrays of floats, arrays of fractions and CSR arrays."""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from markov_core.errors import MarkovError
from markov_core.numerics import Bools, Floats, Ints, frozen

MAX_TABLE_CELLS = 25_000_000
MAX_WORK = 2e10
"""Entries read in products with vectors, or the equivalent in other work: some ten seconds."""

Matrix = Any
"""A square array of floats or of fractions, or a CSR array with no stored zeros."""
Numbers = Any
"""An array of floats or of fractions, to suit a `Matrix`."""

_FEW = 0.02
"""Picking out up to this share of the columns is quicker than reading them all."""


def is_dense(matrix: Matrix) -> bool:
    return isinstance(matrix, np.ndarray)


def is_exact(matrix: Matrix) -> bool:
    return bool(matrix.dtype == object)


def dense(matrix: Matrix) -> Numbers:
    return matrix if is_dense(matrix) else matrix.toarray()


def to_csr(matrix: Matrix) -> sparse.csr_array:
    """The non-zero entries as floats. SciPy's own conversion takes several times as long."""
    if not is_dense(matrix):
        return sparse.csr_array(matrix)
    present, places = matrix != 0, np.arange(matrix.shape[1], dtype=np.int32)
    offsets = np.append(0, np.count_nonzero(present, axis=1).cumsum()).astype(np.int32)
    columns = np.broadcast_to(places, matrix.shape)[present]
    return sparse.csr_array((matrix[present], columns, offsets), matrix.shape, dtype=np.float64)


def full(shape: Any, value: int, like: Matrix) -> Numbers:
    return np.full(shape, Fraction(value) if is_exact(like) else float(value))


def indicator(chosen: Bools, like: Matrix) -> Numbers:
    """1 where chosen and 0 elsewhere."""
    if is_exact(like):
        return np.array([Fraction(0), Fraction(1)])[chosen.astype(int)]
    return chosen.astype(float)


def identity(size: int, like: Matrix) -> Numbers:
    return indicator(np.eye(size, dtype=bool), like)


def edges(matrix: Matrix) -> tuple[Ints, Ints, Numbers]:
    """The row, column and value of each non-zero entry, row by row."""
    if is_dense(matrix):
        rows, columns = np.nonzero(matrix)
        return rows, columns, matrix[rows, columns]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return rows, matrix.indices, matrix.data


def from_edges(rows: Ints, columns: Ints, values: Numbers, size: int, like: Matrix) -> Matrix:
    """The inverse of `edges`, stored as `like` is."""
    if is_dense(like):
        matrix = full((size, size), 0, like)
        matrix[rows, columns] = values
        return matrix
    kept = values != 0
    return sparse.csr_array((values[kept], (rows[kept], columns[kept])), (size, size))


def submatrix(matrix: Matrix, members: Ints) -> Matrix:
    """The rows and columns of these states, which are in rising order. It may be a view."""
    if len(members) == matrix.shape[0]:
        return matrix
    if len(members) and members[-1] - members[0] + 1 == len(members):
        run = slice(members[0], members[-1] + 1)
        return matrix[run, run]
    return matrix[members][:, members]


def mass_into(matrix: Matrix, chosen: Bools) -> Numbers:
    """Each state's chance of moving to one of the chosen states."""
    if is_exact(matrix) or (is_dense(matrix) and chosen.sum() < len(chosen) * _FEW):
        return matrix[:, chosen].sum(axis=1, initial=full((), 0, matrix).item())
    return matrix @ chosen.astype(float)


def without_rows(matrix: Matrix, dropped: Bools) -> Matrix:
    """A copy in which the chosen states lead nowhere."""
    if is_dense(matrix):
        return matrix * indicator(~dropped, matrix)[:, None]
    rows, columns, values = edges(matrix)
    return from_edges(rows, columns, values * ~dropped[rows], len(dropped), matrix)


def without_loops(matrix: Matrix) -> Matrix:
    """A copy with zeros on the diagonal."""
    if is_dense(matrix):
        return np.where(np.eye(len(matrix), dtype=bool), full((), 0, matrix), matrix)
    return matrix - sparse.diags_array(matrix.diagonal())


def rescaled(rows: Floats) -> Floats:
    """Distributions with their totals put back to 1, or squaring would compound the rounding."""
    rows /= rows.sum(axis=-1, keepdims=True)
    return rows


def group_totals(values: Numbers, groups: Ints) -> Numbers:
    """The sum of the values in each group, the groups being numbered from 0."""
    totals = full(groups.max() + 1, 0, values)
    np.add.at(totals, groups, values)
    return totals


def check_table(rows: int, columns: int, remedy: str) -> None:
    """Refuse an answer that would not fit in memory."""
    if rows * columns > MAX_TABLE_CELLS:
        raise MarkovError(
            f"The answer would be a table of {rows:,} by {columns:,}, and the limit is "
            f"{MAX_TABLE_CELLS:,} cells. {remedy}"
        )


def check_states(count: int, most: int, question: str, remedy: str = "Merge some states.") -> None:
    """Refuse a question that is too costly at this size."""
    if count > most:
        raise MarkovError(
            f"{question} would take too long for {count:,} states; the limit is {most:,}. {remedy}"
        )


def with_absorbing(matrix: Matrix, targets: Bools) -> Matrix:
    """The chain that stays at a target once there."""
    places = np.flatnonzero(targets)
    stays = from_edges(places, places, full(len(places), 1, matrix), len(targets), matrix)
    return without_rows(matrix, targets) + stays


def read_only(matrix: Matrix) -> Matrix:
    frozen(matrix if is_dense(matrix) else matrix.data)
    return matrix


def divided_rows(matrix: Any, totals: Floats) -> Any:
    if is_dense(matrix):
        return matrix / totals[:, None]
    shares = matrix.copy()
    shares.data /= np.repeat(totals, np.diff(shares.indptr))
    return shares
