"""A caller's matrix, dense, sparse or labelled, as a square table with named states."""

from collections.abc import Iterable
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.validation import Names, as_table
from markov_core.errors import MarkovError, counted, quoted
from markov_core.labels import distinct_labels

ALWAYS_DENSE_STATES = 2_000
"""A sparse matrix with more states than this stays sparse."""

_Labels = tuple[str, ...]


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
    if len(names) != rows:
        raise MarkovError(
            f"There are {counted(len(names), 'name')} for {counted(rows, 'row')}. "
            "Give one name for each state."
        )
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
