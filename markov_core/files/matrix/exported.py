"""Markov Lab's own exports, whose names are taken exactly, whatever they look like."""

import csv
import re
from contextlib import suppress
from fractions import Fraction

import numpy as np

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.editing.review import transposed_rows
from markov_core.chain.markov_chain import MarkovChain
from markov_core.files.export.matrix_file import LIST_HEADER, ROWS_ARE_FROM
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.lists import listed_matrix
from markov_core.files.matrix.squares import ends_in_totals, sum_to
from markov_core.files.matrix.typed import Grid, TypedMatrix
from markov_core.files.matrix.values import MAX_EXACT_CELLS
from markov_core.files.table.cells import ZERO
from markov_core.labels import distinct_labels


def exported_csv(text: str) -> TypedMatrix | MarkovChain | ContinuousChain | None:
    """None unless the text is as `matrix_to_csv` writes it. A large square is read as floats."""
    if not text.startswith((f"{ROWS_ARE_FROM},", ",".join([*LIST_HEADER, ""]))):
        return None
    rows = filter(any, csv.reader(line[0] for line in re.finditer(r"[^\r\n]*[\r\n]?", text)))
    if len(header := next(rows)) ** 2 <= MAX_EXACT_CELLS:
        lines, listed = [header, *rows], header[:-1] == LIST_HEADER
        numbered = dict(enumerate(lines, 1))
        found = listed_matrix(numbered, [0, 1, 2], True, True) if listed else exported_square(lines)
        return found and _with_fractions(found)
    with suppress(ValueError):
        names, read = header[1:], {row[0]: np.array(row[1:], float) for row in rows}
        matrix = np.array([*read.values()] if [*read] == names else [])
        shares = MarkovChain if np.allclose(matrix.sum(axis=1), 1) else MarkovChain.from_counts
        return (ContinuousChain if matrix.min() < 0 else shares)(matrix, [*map(unguarded, names)])
    return None


def exported_square(rows: Grid) -> TypedMatrix | None:
    """None unless the rows are named just as the columns are, and there are no totals."""
    (corner, *names), *body = rows
    ours = corner in (ROWS_ARE_FROM, "to \\ from") and [row[0] for row in body] == names
    if not ours or {len(row) for row in body} != {len(names) + 1}:
        return None
    values = [row[1:] for row in body]
    if ends_in_totals(values) and not sum_to(values, "1" * len(values)):
        return None
    cells = [{at: c for at, c in enumerate(row) if c.strip() not in ZERO} for row in values]
    cells = cells if corner == ROWS_ARE_FROM else transposed_rows(cells)
    return TypedMatrix(distinct_labels(map(unguarded, names)), cells, directed=True)


def _with_fractions(matrix: TypedMatrix) -> TypedMatrix:
    """0.3333333333333333 stands for 1/3, if such fractions make its row sum to exactly 1 or 0."""
    for row in matrix.cells if sum(map(len, matrix.cells)) <= MAX_EXACT_CELLS else ():
        if all(re.fullmatch(r"-?\d{1,9}(\.\d{1,25})?(e-\d\d)?", c) for c in row.values()):
            near = {at: Fraction(c).limit_denominator() for at, c in row.items()}
            same = all(float(near[at]) == float(c) for at, c in row.items())
            if same and (sum(near.values()) in (0, 1) or matrix.kind == "rates"):
                row |= {at: str(near[at]) for at, c in row.items() if len(c) > 15}
    return matrix
