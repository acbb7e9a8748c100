"""Cells that hold a whole sequence: `a > b > c`, `HTTHT` or `(a,3)-(b,2)`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError
from markov_core.files.sequences.observed import offsets_of
from markov_core.files.table.cells import Missing, Texts, Unreadable
from markov_core.numerics import Ints

_RUNS = {
    re.compile(run): re.compile(rf"(?:{run}[-\s,;>]*+)++")
    for run in (
        r"\((?P<state>[^(),]+),\s*(?P<length>\d{1,4})\)",
        r"(?P<state>\w[\w ]*+)[(/:*×] ?(?P<length>\d{1,4}+)\)?",
        r"(?P<state>\w[\w ]*?) x(?P<length>\d{1,4}+)",
        r"(?P<length>\d{1,4}+)(?P<state>[^\W\d]++)",
    )
}
"""How one run is written, and a whole cell: (a,3)-(b,2) as by TraMineR, a/3, a x3, or 3a2b."""
_REPEATED = r"(?P<last>[^\d ]) × ?(?P<times>[1-9]\d{0,3}) *$"
"""A step of a path that is taken several times, as in "Direct × 2"."""
_STEPS_A_BYTE = 20


def runs_of(cell: str) -> list[tuple[str, int]]:
    """The states of a cell with how long each lasts; none if it is not such a list.

    >>> runs_of("(a,3)-(b,2)") == runs_of("a/3-b/2") == runs_of("3a2b") == [("a", 3), ("b", 2)]
    True
    """
    for run, whole in _RUNS.items():
        if whole.fullmatch(cell):
            return [(each["state"], int(each["length"])) for each in run.finditer(cell)]
    return []


def split_paths(cells: Texts, layout: str, mark: str, missing: Missing) -> tuple[Texts, Ints]:
    """The steps of all cells end to end, as a dictionary array, and how many each cell has."""
    cells = pc.utf8_trim_whitespace(cells)
    if layout != "paths":
        cells = pc.if_else(missing.among(cells), "", cells)
        return _split_letters(cells) if layout == "letters" else _split_runs(cells)
    listed = pc.all(pc.match_substring_regex(cells, r"^[\[({]" if mark == "," else r"^\[")).as_py()
    cells = pc.utf8_trim(cells, "[](){}," if listed else mark if len(mark) == 1 else "")
    steps = pc.utf8_split_whitespace(cells) if mark == " " else pc.split_pattern(cells, mark)
    flat = pc.utf8_trim(steps.flatten(), " '\"") if listed else steps.flatten()
    coded, sizes = flat.dictionary_encode(), np.asarray(pc.list_value_length(steps))
    if not pc.any(pc.match_substring_regex(coded.dictionary, _REPEATED)).as_py():
        return coded, sizes
    times = pc.struct_field(pc.extract_regex(flat, _REPEATED), "times").fill_null("1")
    lengths = np.asarray(times.cast(pa.int64()))
    ends = offsets_of(lengths)[offsets_of(sizes)]
    states = pc.replace_substring_regex(flat, _REPEATED, r"\1")
    return _spelled_out(states, lengths, cells.nbytes), np.diff(ends)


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
        if not (runs := runs_of(cell)) and cell:
            raise Unreadable(cell, "is not a list of runs such as (a,3)-(b,2). Correct it.")
        states += [state for state, _ in runs]
        lengths += [length for _, length in runs]
        sizes.append(sum(length for _, length in runs))
    steps = _spelled_out(pa.array(states, pa.string()), np.array(lengths, np.int64), cells.nbytes)
    return steps, np.array(sizes, np.int64)


def _spelled_out(states: Texts, lengths: Ints, size: int) -> Texts:
    """Each state as often as its length says. `size` is how many bytes they were written in."""
    if lengths.sum() > max(1_000_000, _STEPS_A_BYTE * size):
        raise MarkovError("The runs are too long to spell out. Give them as spells, a row each.")
    return states.dictionary_encode().take(np.repeat(np.arange(len(states)), lengths))
