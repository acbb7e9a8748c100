"""Checks on a caller's rates, whose diagonal may be given, blank or 0."""

from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.validation import (
    FLOAT_ERROR,
    ExactRows,
    Names,
    cell_place,
    check_entries,
    exact_rows,
    floats_of,
)
from markov_core.errors import MarkovError, quoted
from markov_core.linalg.matrices import Matrix, is_dense, is_exact, without_loops
from markov_core.probabilities import format_number, parse_number, read_typed

MAX_RATE = 1e100
MOST_ROUNDING = 0.02
"""However coarse its digits, a diagonal further than this share from its row's total is refused."""

_SINGLE_PRECISION = 1e-6


def checked_rates(table: Any, names: Names) -> tuple[Matrix, ExactRows | None]:
    """The rates off the diagonal of a square table, with their exact values if they have them."""
    diagonal, exact = table.diagonal().copy(), None
    if is_dense(table):
        np.fill_diagonal(table, 0)
    else:
        table = without_loops(table)
    if is_exact(table):
        exact = exact_rows(table, names, names)
        rates = floats_of(exact, len(names))
        given = np.array([_diagonal_cell(*cell) for cell in zip(diagonal, names, strict=True)])
    else:
        rates, given = table, np.nan_to_num(diagonal)
    check_entries(rates, names, names)
    leaving = rates.sum(axis=1)
    if not leaving.max() <= MAX_RATE:
        fastest = quoted(names[int(leaving.argmax())])
        raise MarkovError(f"The rates out of {fastest} exceed {MAX_RATE:g}. Use a shorter unit.")
    for row in np.flatnonzero((given != 0) & (np.abs(given + leaving) > FLOAT_ERROR * leaving)):
        allowed = max(
            _rounding([diagonal[row], *_cells(table, int(row))]), _SINGLE_PRECISION * leaving[row]
        )
        if abs(given[row] + leaving[row]) > min(allowed, MOST_ROUNDING * leaving[row]):
            raise _wrong_diagonal(rates, given, int(row), names)
    return rates, exact


def _diagonal_cell(cell: Any, name: object) -> float:
    if pd.isna(cell) is True or str(cell).strip() in {"-", "–", "—", "*"}:
        return 0.0
    return float(parse_number(cell, cell_place(name, name)))


def _cells(table: Any, row: int) -> list[Any]:
    return list(table[row] if is_dense(table) else table[[row]].data)


def _rounding(cells: list[Any]) -> float:
    """What printing these numbers to their last digits may have cost in all."""
    return float(sum((read_typed(str(cell)).rounding for cell in cells if cell), Fraction(0)))


def _wrong_diagonal(rates: Matrix, given: Any, row: int, names: Names) -> MarkovError:
    leaving = rates.sum(axis=1)
    remedy = "Leave the diagonal blank, and it fills itself."
    if given.min() >= 0 and np.allclose(given + leaving, 1, atol=MOST_ROUNDING):
        remedy = "The rows sum to 1, so these look like probabilities and not rates."
    elif np.allclose(given, -rates.sum(axis=0), MOST_ROUNDING, 0):
        remedy = "The columns sum to 0, so transpose it."
    return MarkovError(
        f"The rates out of {quoted(names[row])} total {format_number(leaving[row], 8)}, so its "
        f"diagonal must be {format_number(-leaving[row], 8)}, not {format_number(given[row], 8)}. "
        + remedy
    )


def with_diagonal(rates: Matrix) -> Matrix:
    """The generator Q: the rates, and on the diagonal minus the total of each row."""
    if not is_dense(rates):
        return rates - sparse.diags_array(rates.sum(axis=1))
    generator = rates.copy()
    np.fill_diagonal(generator, 0 - rates.sum(axis=1))
    return generator
