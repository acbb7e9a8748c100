"""Cells that hold a whole sequence: `a > b > c`, `A-B-C` or `HTTHT`."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.files.reading import vocabulary
from markov_core.files.table.cells import Missing, Texts
from markov_core.files.table.columns import Column
from markov_core.numerics import Ints

YES = ("1", "true", "yes", "y", "t")
NO = ("0", "false", "no", "n", "f")

_ARROWS = ("-->", "->", "=>", ">>", ">", "→")
_OTHER_MARKS = (",", ";", "|", " - ", "-", " ")
_LETTERS = 26
_CHARACTERS_JUDGED = 2_000


def is_flag(column: Column) -> bool:
    return all(cell.lower() in YES + NO for cell in column.counts)


def path_mark(column: Column, alone: bool = True) -> str | None:
    """What divides the steps in a column's cells: "" for letters, None if they are not paths.

    `alone` says that no other column could hold the states.
    """
    cells = [cell[:_CHARACTERS_JUDGED] for cell in column.some]
    if 2 * len(column.cells) <= len(column.typed) or column.kind in ("date", "clock"):
        return None
    for arrow in _ARROWS:
        between = re.compile(rf"[^\s<=>-]\s*{arrow}\s*[^\s=>]")
        if 5 * sum(bool(between.search(cell)) for cell in cells) > len(cells):
            return arrow
    named = bool(column.words & vocabulary.PATH)
    if not named and column.novelty < 0.5:
        return None
    if alone and len(set("".join(cells))) <= 5 and min(map(len, cells[0].split()[:2])) >= 5:
        cells = [cell.replace(" ", "") for cell in cells]  # Letters in blocks.
    signs = set(cells[0]) <= set("+-0")
    for mark in _OTHER_MARKS if column.kind == "text" and not signs else ():
        if 2 * sum(mark in cell for cell in cells) > len(cells):
            steps = Counter(step.strip() for cell in set(cells) for step in cell.split(mark))
            reused = sum(n for n in steps.values() if n > 1) > 0.9 * steps.total()
            long = steps.total() >= 3 * len(set(cells))
            return mark if (named and mark != "-") or (reused and (long or named)) else None
    return "" if _are_letters(cells, named and column.novelty >= 0.5, alone) else None


def _are_letters(cells: list[str], named: bool, alone: bool) -> bool:
    text = "".join(set(cells))
    length, letters = len(text) / len(set(cells)), len(set(text))
    if not text.replace("-", "").isalnum() and not (len(cells) == 1 and " " not in text):
        return False
    if len(cells) == 1 and alone:
        return length > 1
    if any(map(str.isdigit, text)) and not (alone and length > 20):
        return letters <= 6 and length >= 6 and (named or alone)  # Otherwise ids.
    if named or length > 20:
        return (
            letters <= 2 * _LETTERS and length >= 2 and (text.isupper() or 3 * letters < len(text))
        )
    return length >= 4 and letters <= 6 and 2 * letters < len(text)


def split_paths(cells: Texts, mark: str, missing: Missing) -> tuple[Texts, Ints]:
    """The steps of all cells end to end, as a dictionary array, and how many each cell has."""
    cells = pc.utf8_trim_whitespace(cells)
    if not mark:
        return _split_letters(pc.if_else(missing.among(cells), "", cells))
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
