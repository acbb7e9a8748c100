"""Markov Lab's own exports, whose names are taken exactly, whatever they look like."""

import csv
import re
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.editing.review import transposed_rows
from markov_core.chain.markov_chain import MarkovChain
from markov_core.files.export.matrix_file import LIST_HEADER, ROWS_ARE_FROM
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.lists import listed_matrix
from markov_core.files.matrix.squares import ends_in_totals
from markov_core.files.matrix.typed import ZERO, Line, TypedMatrix
from markov_core.files.matrix.values import MAX_EXACT_CELLS
from markov_core.labels import distinct_labels

_LARGEST_DENOMINATOR = 10**6


def exported_csv(text: str) -> TypedMatrix | MarkovChain | ContinuousChain | None:
    """None unless the text is as `matrix_to_csv` writes it. A large square is read as floats."""
    if not text.startswith((f"{ROWS_ARE_FROM},", ",".join(LIST_HEADER))):
        return None
    rows = filter(any, csv.reader(line[0] for line in re.finditer(r"[^\n]+\n?|\n", text)))
    try:
        header = next(rows)
        if header[:2] == LIST_HEADER and len(header) == 3:
            lines = [Line(number, row) for number, row in enumerate([header, *rows], 1)]
            return _with_fractions(listed_matrix(lines, (0, 1, 2, True), verbatim=True))
        if (len(header) - 1) ** 2 > MAX_EXACT_CELLS:
            return _large_square(header[1:], rows)
        matrix = exported_square([header, *rows])
    except csv.Error:
        return None
    return matrix and _with_fractions(matrix)


def exported_square(rows: list[list[str]]) -> TypedMatrix | None:
    """None unless the rows are named just as the columns are, and there are no totals."""
    header, *body = rows
    if [row[0] for row in body] != header[1:] or {len(row) for row in body} != {len(header)}:
        return None
    if header[0] not in (ROWS_ARE_FROM, "to \\ from") or ends_in_totals(
        [Line(0, row) for row in rows]
    ):
        return None
    cells = [{at: c for at, c in enumerate(row[1:]) if c.strip() not in ZERO} for row in body]
    cells = cells if header[0] == ROWS_ARE_FROM else transposed_rows(cells)
    return TypedMatrix(distinct_labels(map(unguarded, header[1:])), cells, directed=True)


def _large_square(
    names: list[str], rows: Iterable[list[str]]
) -> MarkovChain | ContinuousChain | None:
    try:
        read = [(row[0], np.array(row[1:], float)) for row in rows]
        matrix = np.array([numbers for _, numbers in read])
    except ValueError:
        return None
    if [name for name, _ in read] != names:
        return None
    if matrix.min() < 0:
        return ContinuousChain(matrix, [*map(unguarded, names)])
    make = MarkovChain if np.allclose(matrix.sum(axis=1), 1) else MarkovChain.from_counts
    return make(matrix, [*map(unguarded, names)])


def _with_fractions(matrix: TypedMatrix) -> TypedMatrix:
    """0.3333333333333333 stands for 1/3, if such fractions make its row sum to exactly 1 or 0."""
    if sum(map(len, matrix.cells)) <= MAX_EXACT_CELLS:
        for row in matrix.cells:
            if all(re.fullmatch(r"-?\d{1,9}(\.\d{1,25})?(e-\d\d)?", c) for c in row.values()):
                near = {
                    at: Fraction(c).limit_denominator(_LARGEST_DENOMINATOR) for at, c in row.items()
                }
                same = all(float(near[at]) == float(c) for at, c in row.items())
                if same and (sum(near.values()) in (0, 1) or matrix.kind == "rates"):
                    row |= {at: str(near[at]) for at, c in row.items() if len(c) > 15}
    return matrix
