"""Which columns have a whole sequence in each cell, and what divides its steps."""

import re
from collections import Counter

from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, option_of
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.paths import runs_of
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.columns import Column
from markov_core.files.table.separators import ARROWS

_ARROW = re.compile(rf"(?<=[^\s<=>-]) *({ARROWS}) *(?=[^\s=>])")
_SIGN = re.compile(r" [^\w\s]{1,3} |[,;|]|(?<=\w)(?:[^\w\s]|_){1,3}(?=\w)| ")


def path_options(sample: Sample, columns: Columns) -> list[Option]:
    options: list[Option] = []
    for column in columns[:COLUMNS_JUDGED]:
        if 2 * len(column.cells) > sample.size and column.kind not in ("date", "clock"):
            found = _readings(column, alone=len(sample.table.filled) == 1)
            own = [
                option_of(way, [column], sure and len(found) == 1) for way, sure in found.items()
            ]
            if headers.hints_path(column) and any(option.plain for option in own):
                return own
            options += own
    return options


def _cells(column: Column) -> list[str]:
    """Enough of it to judge by."""
    return [cell[:2_000] for cell, _ in column.counts.most_common(400)]


def _readings(column: Column, alone: bool) -> dict[str, bool]:
    """The layouts that its cells allow, and whether the header or the cells leave no doubt."""
    cells = _cells(column)
    runs = [runs_of(cell) for cell in cells[:9]]
    if all(runs) and cells[0].startswith("("):
        return {"runs": True}
    found = {"runs": False} if all(runs) and max(map(len, runs)) > 1 else {}
    if alone and len(set("".join(cells))) <= 6 and re.match(r"\w{5}", cells[0]):
        cells = [cell.replace(" ", "") for cell in cells]  # Letters in blocks.
    mark, sure = _mark(column, cells)
    if not mark:
        return found | _as_letters(column, cells, alone)
    steps = {step for cell in cells for step in cell.split(mark)}
    letters, mixed = "".join(set("".join(steps))), sum(len(set(step)) > 1 for step in steps)
    if len(letters) <= 4 and mixed > len(letters) and letters.isalpha():
        found["letters"] = False  # As the games of a match are: WWL;LW.
    remark = mark == " " and not alone and not headers.hints_path(column)
    return found | {"paths": sure and not remark}


def _as_letters(column: Column, cells: list[str], alone: bool) -> dict[str, bool]:
    """Cells that seldom recur, in an alphabet that is small for their length, unlike ids."""
    text, titled = "".join(cells), headers.hints_path(column)
    length, alphabet = len(text) / len(cells), len(set(text))
    if " " in text or length <= 1 or not (titled or column.novelty >= 0.5):
        return {}
    if alone and len(column.cells) == 1:
        return {"letters": True}
    if (titled or length > 20) and alphabet <= 52 and (2 * alphabet < len(text) or text.isupper()):
        sure = text.replace("-", "").isalpha() or alone or alphabet <= 6
        return {"letters": sure} if sure or alphabet <= 10 else {}
    if length <= 3 or alphabet > 8 or 2 * alphabet >= len(text):
        return {}
    if any(map(str.isdigit, text)):  # Capture histories such as 01101 keep their leading zeros.
        even = len(set(map(len, cells))) == 1 and any(cell[0] == "0" for cell in cells)
        return {"letters": False} if even and alphabet <= 4 else {}
    return {"letters": length >= 4 and alphabet <= 6 and text.isalpha()}


def _mark(column: Column, cells: list[str]) -> tuple[str, bool]:
    """What may divide the steps, and whether the header or the steps leave no doubt of it."""
    text, titled = "\n".join(cells), headers.hints_path(column)
    if (column.kind != "text" and not titled) or set(cells[0]) <= set("+-0"):
        return "", False
    for arrow, count in Counter(_ARROW.findall(text)).most_common(1):
        if titled or _recur(cells, arrow) or (len(cells) == 1 and count > 1):
            return arrow, titled or not column.words & headers.STATE
        if (arrow != ">" or " > " in text) and not re.search(r"> *[-$\d.]+\b", text):
            return arrow, len(cells) == 1
    for mark in _signs(cells):
        usual = mark in ",;|- " or mark[0] == " "  # Others may be part of a name: add_to_cart.
        long = text.count(mark) >= 2 * len(cells)
        if titled and (mark in ",;|" or _recur(cells, mark)):
            return mark, usual
        if (
            usual
            and _recur(cells, mark)
            and (long or mark not in "- " or (mark == "-" and column.unique))
        ):
            steps = Counter(step.strip() for cell in cells for step in cell.split(mark))
            if 2 * sum(n for n in steps.values() if n > 1) > steps.total():  # It is not prose.
                return mark, long and column.novelty >= 0.5
    return "", False


def _signs(cells: list[str]) -> list[str]:
    """What stands between words, with those that may be within a name last."""
    signs = [sign for sign, _ in Counter(_SIGN.findall("\n".join(cells))).most_common(5)]
    return sorted(signs, key=lambda sign: (sign == " ", sign not in ",;|" and sign[0] != " "))


def _recur(cells: list[str], mark: str) -> bool:
    """Some step comes first in one path and later in another, unlike the words of a name."""
    paths = [[step.strip(" [](){}'\"") for step in cell.split(mark)] for cell in cells]
    return bool({path[0] for path in paths} & {step for path in paths for step in path[1:]})


def step_mark(sample: Sample) -> Question | None:
    if sample.layout != "paths" or sample.choices.mark or not (cells := _cells(sample.state[0])):
        return None
    mark = _mark(sample.state[0], cells)[0]
    marks = [mark] if mark else _ARROW.findall("\n".join(cells))[:1] or _signs(cells)
    options = [Option({"mark": each}, f"“{each}” is between the steps") for each in marks]
    if not mark and marks in ([], [" "]):
        options.append(Option({"mark": ">"}, "Each cell is one step"))
    return Question("What stands between the steps of a path?", options)
