"""A walk as a `step,state` CSV file, which spreadsheets open and `read_sequences` reads back."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.export.spreadsheet import guarded

MAX_WALK_FILE_BYTES = 400_000_000
WALK_MARK = "Markov Lab walk"
"""Heads an empty third column, and tells the reader to take the names exactly."""

_ROWS_AT_ONCE = 1 << 18


def check_walk_size(path: pd.Categorical) -> None:
    """Refuse a walk whose file would be too large to hold, without making it."""
    sizes = np.array([len(ending.encode()) for ending in _endings(path)]) + len(str(len(path)))
    if sizes.max() * len(path) <= MAX_WALK_FILE_BYTES:
        return
    parts = np.split(path.codes, range(_ROWS_AT_ONCE, len(path), _ROWS_AT_ONCE))
    if sum(sizes[part].sum() for part in parts) > MAX_WALK_FILE_BYTES:
        raise MarkovError(
            f"As CSV this walk would be over {MAX_WALK_FILE_BYTES // 10**6} MB. "
            "To download it, take fewer steps or shorten the states' names."
        )


def walk_csv(path: pd.Categorical) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs, a row for each step from 0."""
    check_walk_size(path)
    file, cells = io.BytesIO(), pa.array(_endings(path), pa.string())
    file.write(f"step,state,{WALK_MARK}\n".encode("utf-8-sig"))
    for first in range(0, len(path), _ROWS_AT_ONCE):
        codes = path.codes[first : first + _ROWS_AT_ONCE]
        steps = pa.array(np.arange(first, first + len(codes))).cast(pa.string())
        rows = pc.binary_join_element_wise(steps, cells.take(codes), "")
        _, offsets, text = rows.buffers()
        file.write(text[: np.frombuffer(offsets, np.int32)[len(rows)]])
    return file.getvalue()


def _endings(path: pd.Categorical) -> list[str]:
    """What follows the step's number on a row, for each state."""
    return [f",{_quoted(guarded(str(state)))},\n" for state in path.categories]


def _quoted(cell: str) -> str:
    """In quotes unless plain, so that no other separator or comment sign can be read into it."""
    plain = cell.replace("_", "").replace("-", "").replace(".", "").isalnum()
    return cell if plain else '"{}"'.format(cell.replace('"', '""'))
