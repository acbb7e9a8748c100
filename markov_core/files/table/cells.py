"""What a cell holds, and reading whole columns of numbers."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Undecided
from markov_core.numerics import Bools, Floats

Texts = Any
"""An Arrow array of strings, with no nulls."""

_ORNAMENT = "[$€£¥%\\s\u00a0\u202f'’+]"
_NUMBER = re.compile(
    r"[-+−(]?[$€£¥]? ?-?(?:\d{1,3}(?:[,.'’ \u00a0\u202f]\d{3})+|\d+|(?=[.,]\d))(?:[.,]\d*)?"
    r"(?:[eE][-+]?\d+)?\s?[%$€£)]?",
    re.ASCII,
)
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")


class Unreadable(MarkovError):
    """A cell that is not what its column needs. The table adds the line."""

    def __init__(self, cell: str, fault: str) -> None:
        super().__init__(f"{quoted(cell)} {fault}")
        self.cell, self.fault = cell, fault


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
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell))


def decimal_mark(cells: Iterable[str], separator: str, whole: bool = False) -> str:
    """The decimal mark of a column. `whole` says that it is likely to hold whole numbers.

    >>> decimal_mark(["1.234,5"], ";"), decimal_mark(["1,234", "2,000,000"], ",")
    (',', '.')
    """
    doubtful, bare = "", False
    for cell in filter(is_number, cells):
        marks = re.findall("[.,]", cell)
        if not marks:
            bare = True
        elif _EITHER_WAY.fullmatch(cell):
            doubtful = cell
        else:
            grouping = len(marks) > 1 and len(set(marks)) == 1
            return _other(marks[0]) if grouping else str(marks[-1])
    if not doubtful or ("." in doubtful and not (bare and separator == ";")):
        return "."
    if "," in doubtful and separator == ";" and not bare:
        return ","
    if whole:
        return "." if "," in doubtful else ","
    raise Undecided(
        f"{quoted(doubtful)} may have a decimal mark or a thousands separator. "
        "Choose the decimal mark.",
        [{"decimal": "."}, {"decimal": ","}],
    )


def _other(mark: str) -> str:
    return "." if mark == "," else ","


def read_numbers(cells: Texts, mark: str, missing: Missing) -> Floats:
    """A number for each cell, or NaN where it is missing."""
    if mark == "." and not any(map(is_number, missing.marks)):
        with suppress(pa.ArrowInvalid):
            numbers: Floats = np.asarray(cells.cast(pa.float64()))
            if np.isfinite(numbers).all():
                return numbers
    cells = pc.utf8_trim_whitespace(cells)
    absent = missing.among(cells)
    plain = pc.replace_substring_regex(pc.replace_substring(cells, "−", "-"), _ORNAMENT, "")
    plain = pc.replace_substring_regex(plain, r"^\((.*)\)$", r"-\1")
    digits = rf"(\d{{1,3}}([{_other(mark)}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+"
    valid = flags(pc.match_substring_regex(plain, rf"^-?({digits})([eE]-?\d{{1,3}})?$")) & ~absent
    plain = pc.replace_substring(pc.replace_substring(plain, _other(mark), ""), ",", ".")
    numbers = np.asarray(pc.if_else(valid, plain, "nan").cast(pa.float64()))
    if (wrong := ~np.isfinite(numbers) & ~absent).any():
        raise Unreadable(
            cells[wrong.argmax()].as_py(),
            "is not a number. Correct it, or add it to the missing values.",
        )
    return numbers
