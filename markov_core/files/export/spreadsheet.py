"""CSV for spreadsheets, in which users' text stays text."""

import re
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow.compute as pc

# A spreadsheet would run a cell that opens like a formula; a signed number is harmless.
_FORMULA = re.compile(r"'*(?![-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?\Z)[=+\-@\t\r]")


def guarded(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would take it for a formula.

    >>> guarded("=1+1"), guarded("-1"), unguarded(guarded("'=1"))
    ("'=1+1", '-1', "'=1")
    """
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """Undo `guarded`. Readers apply it to every label."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_cell(text: str) -> str:
    """Guarded, and in quotes unless plain, so that no separator or comment is read into it."""
    cell = guarded(text)
    return cell if re.fullmatch(r"[\w.-]+", cell) else '"{}"'.format(cell.replace('"', '""'))


def write_lines(file: BinaryIO, *columns: Any) -> None:
    """Write Arrow arrays of finished cells side by side."""
    ended = pc.binary_join_element_wise(columns[-1], "\n", "")
    lines = pc.binary_join_element_wise(*columns[:-1], ended, ",")
    _, offsets, text = lines.buffers()
    file.write(text[: np.frombuffer(offsets, np.int32)[len(lines)]])


def to_csv(frame: pd.DataFrame, index: bool = False) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs, every piece of text guarded."""
    safe = frame.rename(columns=_guarded_cell, index=_guarded_cell if index else None)
    for at, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(at, safe.iloc[:, at].map(_guarded_cell).array)
    return safe.to_csv(index=index, lineterminator="\n").encode("utf-8-sig")


def _guarded_cell(cell: object) -> object:
    return guarded(cell) if isinstance(cell, str) else cell
