"""Which columns have a whole sequence in each cell, and what divides its steps."""

import re
from collections import Counter

from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, spoken
from markov_core.files.plan.sample import Sample
from markov_core.files.sequences.paths import runs_of
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.columns import Column

_ARROWS = ("-->", "->", "=>", ">>", ">", "→", "›", "»", "⇒")
_OTHER_MARKS = (",", ";", "|", " - ", "-", " ")
_LETTERS = 26
_CHARACTERS_JUDGED = 2_000
_CELLS_JUDGED = 400


def path_options(sample: Sample, columns: Columns) -> list[Option]:
    alone, options = len(sample.table.filled) == 1, []
    for column in columns:
        if 2 * len(column.cells) <= sample.size or column.kind in ("date", "clock"):
            continue
        named, where = bool(column.words & headers.PATH), spoken([column])
        mark, sure = _mark(column, alone)
        runs = [runs_of(cell[:_CHARACTERS_JUDGED]) for cell in column.some[:9]]
        bracketed, label = column.some[0].startswith("("), f"{where} has states with run lengths"
        if all(runs) and (bracketed or max(map(len, runs)) > 1):
            options.append(
                (named, Option({"layout": "runs", "state": column.name}, label, bracketed))
            )
            if bracketed:
                continue
            sure = False
        if mark and _has_letter_blocks(column, mark):
            letters = {"layout": "letters", "state": column.name}
            options.append((named, Option(letters, f"Each letter of {where} is a state")))
            sure = False
        if mark:
            layout, label = "paths", f"{where} has paths, with “{mark}” between the steps"
        elif (named or column.novelty >= 0.5) and (plain := _letters(column, alone)) is not None:
            layout, label, sure = "letters", f"Each letter of {where} is a state", plain
        else:
            continue
        options.append((named, Option({"layout": layout, "state": column.name}, label, bool(sure))))
    some_named = any(named and option.plain for named, option in options)
    return [option for named, option in options if named or not some_named]


def step_mark(sample: Sample, choices: Choices) -> Question | None:
    if choices.layout != "paths" or choices.mark:
        return None
    column = sample.pick(choices, "state")[0]
    present = [mark for mark in (*_ARROWS, *_OTHER_MARKS) if any(mark in c for c in column.some)]
    if (mark := _mark(column, alone=False)[0]) or not present or present[0] in _ARROWS:
        present = [mark or next(iter(present), ">")]
    options = [Option({"mark": mark}, f"“{mark}” is between the steps") for mark in present]
    if present == [" "] and not mark:
        options.append(Option({"mark": ">"}, "Each cell is one step"))
    return Question("What stands between the steps of a path?", options)


def _mark(column: Column, alone: bool) -> tuple[str, bool]:
    """What may divide the steps, and whether the header or the steps leave no doubt of it."""
    if column.kind != "text" and not column.words & headers.PATH:
        return "", False
    named = bool(column.words & headers.PATH)
    cells = [cell[:_CHARACTERS_JUDGED] for cell, _ in column.counts.most_common(_CELLS_JUDGED)]
    text = "\n".join(cells)
    for arrow in _ARROWS:
        if re.search(rf"[^\s<=>-] *{arrow} *[^\s=>]", text):
            spaced = arrow != ">" or " > " in text
            if named or _recur(cells, arrow) or (len(cells) == 1 and text.count(arrow) > 1):
                return arrow, named or not column.words & headers.STATE
            if spaced and not re.search(r"> *[-$\d.]+\b", text):
                return arrow, len(cells) == 1
    if set(cells[0]) <= set("+-0") or (
        alone and len(set(text)) <= 6 and len(cells[0].split()[0]) >= 5
    ):
        return "", False  # Signs, or letters in blocks.
    return _other_mark(column, cells, named)


def _other_mark(column: Column, cells: list[str], named: bool) -> tuple[str, bool]:
    """A usual mark, or any sign between spaces. Other signs may be part of a name: add_to_cart."""
    signs = Counter(re.findall(r"(?<=\w) ?(?:[^\w\s]|_){1,3} ?(?=\w)", "\n".join(cells)))
    spaced = [sign for sign, _ in signs.most_common(3) if sign[0] == sign[-1] == " "]
    usual = [",", ";", "|", *spaced, "-", " "]
    for mark in [*usual, *(sign for sign, _ in signs.most_common(3) if named)]:
        if 2 * sum(mark in cell for cell in cells) > len(cells):
            steps = Counter(step.strip(" [](){}") for cell in cells for step in cell.split(mark))
            reused = sum(n for n in steps.values() if n > 1) > 0.8 * steps.total()
            long = steps.total() >= 3 * len(cells)
            if named and (mark in ",;|" or _recur(cells, mark)):
                return mark, mark in usual
            if reused and _recur(cells, mark) and (long or mark != " "):
                return mark, long and column.novelty >= 0.5
    return "", False


def _has_letter_blocks(column: Column, mark: str) -> bool:
    """The steps are many mixtures of a few letters, as the games of a match are: WWL;LW."""
    steps = {step for cell in column.some for step in cell[:_CHARACTERS_JUDGED].split(mark)}
    letters, mixed = set("".join(steps)), sum(len(set(step)) > 1 for step in steps)
    return len(letters) <= 4 and mixed > len(letters) and all(map(str.isalpha, letters))


def _recur(cells: list[str], mark: str) -> bool:
    """Some step comes first in one path and later in another, unlike the words of a name."""
    paths = [[step.strip(" [](){}'\"") for step in cell.split(mark)] for cell in cells]
    return bool({path[0] for path in paths} & {step for path in paths for step in path[1:]})


def _letters(column: Column, alone: bool) -> bool | None:
    """Whether the cells are surely runs of letters; None if they cannot be."""
    cells = {cell[:_CHARACTERS_JUDGED] for cell in column.some}
    if alone and len(set("".join(cells))) <= 5:
        cells = {cell.replace(" ", "") for cell in cells}
    text, named = "".join(cells), bool(column.words & headers.PATH) and column.novelty >= 0.5
    length, letters = len(text) / len(cells), len(set(text))
    if len(column.some) == 1 and alone:
        return (length > 1 and " " not in text) or None
    if not text.replace("-", "").isalnum():
        few = column.kind == "text" and letters <= 8 and length >= 6 and 3 * letters < len(text)
        return False if few and not any(map(str.isdigit, text)) else None
    if any(map(str.isdigit, text)) and not (alone and length > 20):
        even = len(set(map(len, cells))) == 1 and any(cell[0] == "0" for cell in cells)
        if even and letters <= 4 <= length and not (named or alone):
            return False  # Such as capture histories, 01101.
        return (letters <= 6 and length >= 6 and (named or alone)) or None  # Otherwise ids.
    if named or length > 20:
        plausible = text.isupper() or 3 * letters < len(text)
        return (letters <= 2 * _LETTERS and length >= 2 and plausible) or None
    if length >= 4:
        return (letters <= 6 and 2 * letters < len(text)) or None
    mixed = 2 * sum(len(set(cell)) > 1 for cell in cells) > len(cells)
    return False if length > 3 and mixed and column.unique and 4 * letters < len(text) else None
