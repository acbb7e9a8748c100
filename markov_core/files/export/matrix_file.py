"""A matrix as CSV, which spreadsheets open and `read_matrix` loads back."""

import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.chain.transitions import Transitions
from markov_core.files.export.spreadsheet import csv_cell, write_lines
from markov_core.probabilities import format_cell

ROWS_ARE_FROM = "from \\ to"
"""The corner cell of a square, which is by rows whatever the visitor's habit."""
LIST_HEADER = ["from state", "to state"]

_CELLS_AT_ONCE = 1 << 18


def matrix_to_csv(chain: Transitions, exact: bool = False) -> bytes:
    r"""Decimals unless `exact`, since a spreadsheet takes a fraction such as 1/3 for a date.

    >>> from markov_core import MarkovChain
    >>> print(matrix_to_csv(MarkovChain([["1/3", "2/3"], [0, 1]], ["a", "b"])).decode("utf-8-sig"))
    from \ to,a,b
    a,0.3333333333333333,0.6666666666666666
    b,0,1
    <BLANKLINE>
    """
    if exact and chain.exact and not chain.is_continuous:
        cells = [
            (at, to, format_cell(p)) for at, row in enumerate(chain.exact) for to, p in row.items()
        ]
        rows, columns, texts = zip(*cells, strict=True)
        places = sparse.csr_array((np.arange(len(texts)) + 1, (rows, columns)), chain.sparse.shape)
        return by_state_csv(chain.states, places, "probability", pa.array(["0", *texts]).take)
    if not chain.is_continuous:
        return by_state_csv(chain.states, chain.sparse, "probability")
    generator = chain.sparse - sparse.diags_array(chain.sparse.sum(axis=1))
    return by_state_csv(chain.states, sparse.csr_array(generator), "rate")


def _decimals(numbers: Any) -> Any:
    """The shortest text that reads back as each number. Most of a fit's values repeat."""
    coded = pa.array(numbers).dictionary_encode()
    return coded.dictionary.cast(pa.string()).take(coded.indices)


def by_state_csv(
    states: Sequence[str],
    values: "sparse.csr_array[Any]",
    noun: str,
    spell: Callable[[Any], Any] = _decimals,
) -> bytes:
    """A labelled square, or a from,to,value list where a large square would be mostly zeros."""
    size, names, file = len(states), pa.array(map(csv_cell, states), pa.string()), io.BytesIO()
    listed = size > MAX_EDITED_STATES and values.nnz < size**2 / 4
    header = [*LIST_HEADER, noun] if listed else [ROWS_ARE_FROM, *names.to_pylist()]
    file.write((",".join(header) + "\n").encode("utf-8-sig"))
    height = max(_CELLS_AT_ONCE * size // max(values.nnz, 1) // 4, 1)
    for first in range(0, size, height):
        part = values[first : first + height]
        if listed:  # A state with no entry gets a 0, which keeps its place.
            cells, empty = part.tocoo(), np.flatnonzero(np.diff(part.indptr) == 0)
            at = part.indptr[empty]
            rows = names.take(first + np.insert(cells.row, at, empty))
            columns = names.take(np.insert(cells.col, at, first + empty))
            write_lines(file, rows, columns, spell(np.insert(cells.data, at, 0)))
        else:
            ends = np.arange(part.shape[0] + 1) * size
            numbers = pa.ListArray.from_arrays(ends, spell(part.toarray().ravel()))
            write_lines(file, names[first : first + height], pc.binary_join(numbers, ","))
    return file.getvalue()
