"""A walk as a `step,state` CSV file, which spreadsheets open and `read_sequences` reads back."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa

from markov_core.errors import MarkovError
from markov_core.files.export.spreadsheet import csv_cell, write_lines
from markov_core.numerics import Floats

MAX_WALK_FILE_BYTES = 400_000_000
WALK_MARK = "Markov Lab walk"
"""Heads an empty third column, and tells the reader to take the names exactly."""

_ROWS_AT_ONCE = 1 << 18


def check_walk_size(path: pd.Categorical) -> None:
    """Refuse a walk whose file would be too large to hold, without making it."""
    sizes = np.array([len(csv_cell(str(state)).encode()) + 3 for state in path.categories])
    sizes += len(str(len(path)))
    if sizes.max() * len(path) <= MAX_WALK_FILE_BYTES:
        return
    parts = np.split(path.codes, range(_ROWS_AT_ONCE, len(path), _ROWS_AT_ONCE))
    if sum(sizes[part].sum() for part in parts) > MAX_WALK_FILE_BYTES:
        raise MarkovError(
            f"As CSV this walk would be over {MAX_WALK_FILE_BYTES // 10**6} MB. "
            "To download it, take fewer steps or shorten the states' names."
        )


def walk_csv(path: pd.Categorical, times: Floats | None = None) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs, a row for each step from 0 or time."""
    check_walk_size(path)
    file, cells = io.BytesIO(), pa.array(map(csv_cell, map(str, path.categories)), pa.string())
    file.write(f"{'step' if times is None else 'time'},state,{WALK_MARK}\n".encode("utf-8-sig"))
    for first in range(0, len(path), _ROWS_AT_ONCE):
        codes = path.codes[first : first + _ROWS_AT_ONCE]
        rows = np.arange(first, first + len(codes))
        steps = pa.array(rows if times is None else times[rows]).cast(pa.string())
        write_lines(file, steps, cells.take(codes), "")
    return file.getvalue()
