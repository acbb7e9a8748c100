"""Reading a transition matrix from a file or from pasted text, and writing one as CSV."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.entries import entries_of
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.review import Review, review, transposed_rows
from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.document.saved import saved_model
from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.export.spreadsheet import to_csv
from markov_core.files.matrix.layout import (
    OUR_LIST_HEADER,
    ROWS_ARE_FROM,
    TypedMatrix,
    typed_matrix,
)
from markov_core.files.matrix.literals import literal_grid
from markov_core.files.source import Source
from markov_core.files.table.decoding import decode
from markov_core.files.table.grid import read_grid
from markov_core.files.table.workbook import is_workbook
from markov_core.probabilities import exact_sum, format_cell, parse_probability

VALUE_KINDS = ("probabilities", "percent", "counts")
MAX_EXACT_CELLS = 50_000
"""With more non-zero cells than this, plain decimals are read as floats."""
MAX_INTERPRETED_CELLS = 1_000_000

_THOUSANDS = re.compile(r"^([1-9]\d{0,2})[,.](\d{3})$")


class MatrixReading(NamedTuple):
    """A matrix as probabilities by rows. Rows that are off remain, for the editor to mend."""

    states: tuple[str, ...]
    cells: list[dict[int, str]]
    review: Review
    notes: tuple[str, ...]

    def chain(self) -> MarkovChain:
        if self.review.entries is None:
            raise MarkovError(self.review.faults[0].message)
        return MarkovChain.from_entries(
            self.review.entries, self.states, self.notes + self.review.notes
        )

    def draft(self) -> Draft | None:
        if len(self.states) > MAX_EDITED_STATES:
            return None
        places = range(len(self.states))
        cells = tuple(tuple(row.get(at, "0") for at in places) for row in self.cells)
        return Draft(self.states, self.states, cells)


def read_matrix(
    file: object, values: str | None = None, sheet: str | None = None, by_columns: bool = False
) -> MarkovChain:
    """The chain in a CSV, text, workbook or saved JSON file. `chain.notes` says what was changed.

    `values` is one of `VALUE_KINDS`; by default it is worked out.
    """
    found = open_matrix(Source.of(file), values, sheet, by_columns)
    return found.chain if isinstance(found, ChainModel) else found.chain()


def open_matrix(
    source: Source, values: str | None = None, sheet: str | None = None, by_columns: bool = False
) -> MatrixReading | ChainModel:
    """A saved chain whole, or the reading of any other matrix."""
    if is_workbook(source):
        grid = read_grid(source, sheet)
    else:
        text, _ = decode(source.read(), source.encoding)
        if re.match(r'\s*\{\s*"', text):
            return saved_model(text)
        grid = literal_grid(text) or read_grid(Source.pasted(text))
    matrix = typed_matrix(grid)
    if by_columns and not matrix.says_by_rows and not matrix.rowless:
        matrix = matrix._replace(cells=transposed_rows(matrix.cells))
    size = sum(map(len, matrix.cells))
    if size > MAX_EXACT_CELLS and (chain := _in_floats(matrix)):
        return ChainModel.of(chain, source.name)
    if size > MAX_INTERPRETED_CELLS:
        raise MarkovError(
            f"A matrix of more than {MAX_INTERPRETED_CELLS:,} non-zero cells must be plain "
            "decimals whose rows sum to 1. Save it so, with every digit."
        )
    reading = _interpret(matrix, values)
    return reading._replace(notes=matrix.notes + reading.notes)


def _in_floats(matrix: TypedMatrix) -> MarkovChain | None:
    """The chain, if the cells are plain decimals that need no interpreting."""
    try:
        rows = [dict(zip(row, map(float, row.values()), strict=True)) for row in matrix.cells]
        return MarkovChain.from_entries(rows, matrix.states)
    except ValueError:
        return None


def _interpret(matrix: TypedMatrix, values: str | None) -> MatrixReading:
    """Work out whether the numbers are probabilities, percent or counts, by rows or by columns."""
    if values not in (None, *VALUE_KINDS):
        raise MarkovError(
            f"values must be {listing(VALUE_KINDS, joiner='or')}, not {quoted(values)}."
        )
    states, cells = matrix.states, matrix.cells
    typed = _reading(states, cells, matrix.rowless)
    if bad_cells := [fault for fault in typed.review.faults if fault.row is None]:
        raise MarkovError(bad_cells[0].message)
    if not any(typed.review.sums):
        raise MarkovError("Every value in the matrix is 0. Give each row its probabilities.")
    if values == "probabilities" or (values is None and not typed.review.faults):
        return typed
    counts = _whole_counts(cells)
    signed = any("%" in text for row in cells for text in row.values())
    if values != "counts" and not signed:
        signs = [{at: f"{text}%" for at, text in row.items()} for row in cells]
        percent = _reading(states, signs, matrix.rowless, "Read the values as percent.")
        near = all(total and 0.5 < total < 1.5 for total in percent.review.sums)
        if values == "percent" or not percent.review.faults or (near and not counts):
            return percent
    if values == "counts" or (values is None and counts and not signed):
        return _counts(states, counts or cells)
    return typed


def _whole_counts(cells: list[dict[int, str]]) -> list[dict[int, str]] | None:
    """The cells if all are whole numbers, where 1,200 or 1.200 beside 35 means twelve hundred."""
    texts = [text for row in cells for text in row.values()]
    if any(text.isdecimal() and int(text) > 1 for text in texts):
        cells = [{at: _THOUSANDS.sub(r"\1\2", text) for at, text in row.items()} for row in cells]
    whole = all(parse_probability(text).denominator == 1 for row in cells for text in row.values())
    return cells if whole else None


def _reading(
    states: tuple[str, ...], cells: list[dict[int, str]], rowless: Sequence[int], *notes: str
) -> MatrixReading:
    if rowless:
        stay = set(rowless)
        cells = [{at: "1"} if at in stay else row for at, row in enumerate(cells)]
        names = listing([states[at] for at in rowless])
        notes += (f"Nothing leaves {names} in the file, so the chain stays there.",)
    found = review(cells, states, states)
    if found.columns_sum_to_one and not rowless:
        cells = transposed_rows(cells)
        found = review(cells, states, states)
        notes += ("Transposed, because the columns sum to 1 and the rows do not.",)
    return MatrixReading(states, cells, found, notes)


def _counts(states: tuple[str, ...], cells: list[dict[int, str]]) -> MatrixReading:
    shares = []
    for row in cells:
        counts = {at: count for at, text in row.items() if (count := parse_probability(text))}
        total = exact_sum(counts.values())
        shares.append({at: format_cell(count / total) for at, count in counts.items()})
    empty = [at for at, row in enumerate(shares) if not row]
    return _reading(
        states, shares, empty, "Read the values as counts: each row is divided by its total."
    )


def matrix_to_csv(chain: Transitions) -> bytes:
    """A labelled square, or a from,to,probability list where that would be mostly zeros."""
    rows, states = entries_of(chain), chain.states
    if len(chain) > MAX_EDITED_STATES and chain.sparse.nnz < len(chain) ** 2 / 4:
        steps = [
            (state, states[at], format_cell(value))
            for state, row in zip(states, rows, strict=True)
            for at, value in row.items()
        ]
        return to_csv(pd.DataFrame(steps, columns=OUR_LIST_HEADER))
    cells = [
        [format_cell(row[at]) if at in row else "0" for at in range(len(chain))] for row in rows
    ]
    return to_csv(
        pd.DataFrame(cells, pd.Index(states, name=ROWS_ARE_FROM), list(states)), index=True
    )
