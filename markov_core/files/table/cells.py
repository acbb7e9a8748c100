"""What a cell holds, and reading whole columns of numbers."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, Undecided, quoted
from markov_core.numerics import Bools, Floats
from markov_core.probabilities import decimal_marks, format_exact, number_pattern, read_typed

Texts = Any
"""An Arrow array of strings, with no nulls."""
DASHES = frozenset(["-", "–", "—", "--"])
ZERO = DASHES | {"", "0", "0.0", ".", "·", "⋅"}
"""What stands for 0 in a matrix."""


class Unreadable(MarkovError):
    """A cell that is not what its column needs. The table adds the line."""

    def __init__(self, cell: str, fault: str) -> None:
        super().__init__(f"{quoted(cell)} {fault}")
        self.cell = cell


class Missing:
    """What stands for a missing value. Words of three letters or more match in any case."""

    def __init__(self, marks: Collection[str]) -> None:
        self.marks = tuple(mark.strip() for mark in marks)
        self._exact = {"", *self.marks}
        self._folded = {mark.lower() for mark in self.marks if len(mark) > 2}

    def __contains__(self, cell: str) -> bool:
        return cell in self._exact or cell.lower() in self._folded

    def among(self, cells: Texts) -> Bools:
        exact = pc.is_in(cells, pa.array(self._exact, pa.string()))
        folded = pc.is_in(pc.utf8_lower(cells), pa.array(self._folded, pa.string()))
        return flags(pc.or_(exact, folded))


def flags(mask: Any) -> Bools:
    return np.asarray(mask, dtype=bool)


def is_number(cell: str) -> bool:
    return len(cell) < 40 and bool(decimal_marks(cell))


def is_value(cell: str) -> bool:
    """Whether it can be an entry of a matrix: a number, a fraction, a sign for 0, or a star."""
    with suppress(MarkovError):
        return cell in ZERO or cell == "*" or bool(read_typed(cell))
    return False


def decimal_mark(cells: Iterable[str], separator: str, whole: bool = False) -> str:
    """The decimal mark of a column. `whole` says that it is likely to hold whole numbers.

    >>> decimal_mark(["1.234,5"], ";"), decimal_mark(["1,234", "2,000,000"], ",")
    (',', '.')
    """
    read = {cell: marks for cell in cells if (marks := decimal_marks(cell))}
    if shown := next((marks for marks in read.values() if len(marks) == 1), ""):
        return shown
    marked = [cell for cell in read if "." in cell or "," in cell]
    doubtful, bare = "".join(marked[-1:]), len(marked) < len(read)
    if not doubtful or ("." in doubtful and not (bare and separator == ";")):
        return "."
    if "," in doubtful and separator == ";" and not bare:
        return ","
    if whole:
        return "." if "," in doubtful else ","
    raise Undecided(
        f"{quoted(doubtful)} may have a decimal mark or a thousands separator. Which is it?",
        [{"decimal": mark} for mark in ".,"],
        [f"It is {format_exact(read_typed(doubtful, mark).value)}" for mark in ".,"],
    )


def read_numbers(cells: Texts, mark: str, missing: Missing) -> Floats:
    """A number for each cell, or NaN where it is missing."""
    if mark == "." and not any(map(is_number, missing.marks)):
        with suppress(pa.ArrowInvalid):
            numbers: Floats = np.asarray(cells.cast(pa.float64()))
            if np.isfinite(numbers).all():
                return numbers
    cells = pc.utf8_trim_whitespace(cells)
    absent = missing.among(cells)
    sign, minus, digits, exponent, _ = pc.extract_regex(cells, number_pattern(mark)).flatten()
    digits = pc.replace_substring(pc.replace_substring_regex(digits, f"[^0-9{mark}]", ""), ",", ".")
    plain = pc.binary_join_element_wise(
        digits, pc.if_else(pc.equal(exponent, ""), "0", exponent), "e"
    )
    positive = flags(pc.is_in(sign, pa.array(["", "+"]))) & flags(pc.is_in(minus, pa.array([""])))
    numbers = np.where(absent, np.nan, 2 * positive - 1) * np.asarray(plain.cast(pa.float64()))
    if (wrong := ~np.isfinite(numbers) & ~absent).any():
        raise Unreadable(
            cells[wrong.argmax()].as_py(),
            "is not a number. Correct it, or add it to the missing values.",
        )
    return np.asarray(numbers)
