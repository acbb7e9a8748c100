"""Cells that hold a whole sequence: `a > b > c`, `HTTHT` or `(a,3)-(b,2)`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.table.cells import Missing, Texts, Unreadable
from markov_core.numerics import Ints

RUN = re.compile(r"\(([^(),]+),\s*(\d{1,4})\)")
RUNS = re.compile(rf"(?:{RUN.pattern}[-\s,;]*)+")
"""A state and how long it lasts, again and again, as TraMineR writes sequences."""
_STEPS_A_BYTE = 20


def split_paths(cells: Texts, layout: str, mark: str, missing: Missing) -> tuple[Texts, Ints]:
    """The steps of all cells end to end, as a dictionary array, and how many each cell has."""
    cells = pc.utf8_trim_whitespace(cells)
    if layout != "paths":
        cells = pc.if_else(missing.among(cells), "", cells)
        return _split_letters(cells) if layout == "letters" else _split_runs(cells)
    listed = pc.all(pc.starts_with(cells, "[")).as_py()
    cells = pc.utf8_trim(cells, "[]" if listed else mark if len(mark) == 1 else "")
    steps = pc.utf8_split_whitespace(cells) if mark == " " else pc.split_pattern(cells, mark)
    flat = pc.utf8_trim(steps.flatten(), " '\"") if listed else steps.flatten()
    return flat.dictionary_encode(), np.asarray(pc.list_value_length(steps))


def _split_letters(cells: Texts) -> tuple[Texts, Ints]:
    for unseen in " \ufe0f":  # The second only asks for an emoji in colour.
        cells = pc.replace_substring(cells, unseen, "")
    text = "".join(cells.to_pylist())
    narrow = text.isascii()
    points = np.frombuffer(
        text.encode("ascii" if narrow else "utf-32-le"), "u1" if narrow else "<u4"
    )
    coded = pa.array(points).dictionary_encode()
    letters = pa.array(map(chr, coded.dictionary.to_pylist()), pa.string())
    sizes = np.asarray(pc.utf8_length(cells))
    return pa.DictionaryArray.from_arrays(coded.indices, letters, safe=False), sizes


def _split_runs(cells: Texts) -> tuple[Texts, Ints]:
    states, lengths, sizes = [], [], []
    for cell in cells.to_pylist():
        if cell and not RUNS.fullmatch(cell):
            raise Unreadable(cell, "is not a list of runs such as (a,3)-(b,2). Correct it.")
        runs = RUN.findall(cell)
        states += [state for state, _ in runs]
        lengths += [int(length) for _, length in runs]
        sizes.append(sum(lengths[len(lengths) - len(runs) :]))
    if sum(sizes) > max(1_000_000, _STEPS_A_BYTE * cells.nbytes):
        raise MarkovError("The runs are too long to spell out. Give them as spells, a row each.")
    coded = pa.array(states, pa.string()).dictionary_encode()
    return coded.take(np.repeat(np.arange(len(states)), lengths)), np.array(sizes, np.int64)
