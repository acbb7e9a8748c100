"""Which columns have a whole sequence in each cell, and what divides its steps."""

import re
from collections import Counter

from markov_core.files.plan import headers
from markov_core.files.plan.sample import COLUMNS_JUDGED, Option, Question, Sample, option_of
from markov_core.files.sequences.paths import runs_of
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.columns import Column

_ARROW = re.compile(r"(?<=[^\s<=>-]) *(-{1,2}>|=>|>>?|[→›»⇒]) *(?=[^\s=>])")
_SIGN = re.compile(r" [^\w\s]{1,3} |[,;|]|(?<=\w)(?:[^\w\s]|_){1,3}(?=\w)| ")


def path_options(sample: Sample, columns: Columns) -> list[Option]:
    options, titled = list[Option](), list[Option]()
    for column in columns[:COLUMNS_JUDGED]:
        if 2 * len(column.cells) > sample.size and column.kind not in ("date", "clock"):
            found = _readings(column, alone=len(sample.table.filled) == 1)
            options += [option_of(way, [column], len(found) == 1 and found[way]) for way in found]
            titled += options[-1:] * bool(
                found and options[-1].plain and column.words & headers.PATH
            )
    return titled or options


def _cells(column: Column) -> list[str]:
    """Enough of it to judge by."""
    return [cell[:2_000] for cell, _ in column.counts.most_common(400)]


def _readings(column: Column, alone: bool) -> dict[str, bool]:
    """The layouts that its cells allow, and whether the header or the cells leave no doubt."""
    cells, found = _cells(column), {}
    titled = bool(column.words & headers.PATH)
    runs = [runs_of(cell) for cell in cells[:9]]
    if all(runs) and cells[0].startswith("("):
        return {"runs": True}
    if all(runs) and max(map(len, runs)) > 1:
        found["runs"] = False
    blocks = alone and len(set("".join(cells))) <= 6 and bool(re.match(r"\w{5}", cells[0]))
    mark, sure = _mark(column) if (column.kind == "text" or titled) and not blocks else ("", False)
    if mark:
        steps = {step for cell in cells for step in cell.split(mark)}
        letters, mixed = set("".join(steps)), sum(len(set(step)) > 1 for step in steps)
        if len(letters) <= 4 and mixed > len(letters) and "".join(letters).isalpha():
            found["letters"] = False  # As the games of a match are: WWL;LW.
        return found | {"paths": sure}
    text = "".join(cells).replace(" ", "" if blocks else " ")
    length, few = len(text) / len(cells), 2 * len(set(text)) < len(text)
    if len(column.cells) == 1 and alone:
        return {"letters": True} if length > 1 and " " not in text else {}
    if not (titled or column.novelty >= 0.5) or " " in text or length <= 2 * (not titled) + 1:
        return found
    if any(map(str.isdigit, text)) and not (alone and length > 20) and not titled:
        histories = len(set(map(len, cells))) == 1 and any(cell[0] == "0" for cell in cells)
        return found | ({"letters": False} if histories and len(set(text)) <= 4 else {})
    if (titled or length > 20) and (few or text.isupper()) and len(set(text)) <= 52:
        return found | {"letters": text.replace("-", "").isalpha() or alone or len(set(text)) <= 6}
    return found | (
        {"letters": length >= 4 and text.isalpha()} if few and len(set(text)) <= 8 else {}
    )


def _mark(column: Column) -> tuple[str, bool]:
    """What may divide the steps, and whether the header or the steps leave no doubt of it."""
    cells, titled = _cells(column), bool(column.words & headers.PATH)
    text = "\n".join(cells)
    for arrow, count in Counter(_ARROW.findall(text)).most_common(1):
        if titled or _recur(cells, arrow) or (len(cells) == 1 and count > 1):
            return arrow, titled or not column.words & headers.STATE
        if (arrow != ">" or " > " in text) and not re.search(r"> *[-$\d.]+\b", text):
            return arrow, len(cells) == 1
    for mark in _signs(cells) if not set(cells[0]) <= set("+-0") else ():
        usual = mark in ",;|- " or mark[0] == " "  # Others may be part of a name: add_to_cart.
        if 2 * sum(mark in cell for cell in cells) <= len(cells) or not (usual or titled):
            continue
        steps = Counter(step.strip(" [](){}") for cell in cells for step in cell.split(mark))
        reused, long = (
            sum(n for n in steps.values() if n > 1) > 0.8 * steps.total(),
            steps.total() >= 3 * len(cells),
        )
        if titled and (mark in ",;|" or _recur(cells, mark)):
            return mark, usual
        if reused and _recur(cells, mark) and (long or mark != " "):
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
    if sample.layout != "paths" or sample.choices.mark or not sample.state[0].cells:
        return None
    cells, mark = _cells(sample.state[0]), _mark(sample.state[0])[0]
    marks = [mark] if mark else _ARROW.findall("\n".join(cells))[:1] or _signs(cells)
    options = [Option({"mark": each}, f"“{each}” is between the steps") for each in marks]
    options += [Option({"mark": ">"}, "Each cell is one step")] * (
        not mark and marks in ([], [" "])
    )
    return Question("What stands between the steps of a path?", options)
