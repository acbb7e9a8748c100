"""What the cells of states need before they are counted: bins, missing values, rows to keep."""

import re
from collections import Counter

import numpy as np

from markov_core.errors import listing
from markov_core.files.choices import MISSING, Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.plan import Columns, filters, missing_of, without
from markov_core.files.sequences.states import PERHAPS_MISSING, new_values
from markov_core.files.table.cells import is_number
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.labels import labels

_OPENING = {"start", "started", "begin", "enter", "onset"}
_CLOSING = headers.ENDS - {"to", "until"} | {"offset"}
_SURELY_MISSING = {"?", "–", "—"}


def is_mark(column: Column) -> bool:
    """Its cells say whether a row is the start or the end of something."""
    cells = Counter(cell.lower() for cell in column.some)
    opening, closing = (sum(cells[word] for word in words) for words in (_OPENING, _CLOSING))
    both = opening and closing and len(cells) <= 4 and 2 * (opening + closing) > cells.total()
    return bool(both) or {"lifecycle", "transition"} <= column.words


def starts_and_stops(sample: Sample, choices: Choices) -> Question | None:
    """A log with one row for the start of each bout and one for its end would count it twice."""
    if choices.layout != "long" or choices.where == {}:
        return None
    whose = [*sample.pick(choices, "subject"), *sample.pick(choices, "state")]
    free = without(sample.free(choices)[:COLUMNS_JUDGED], list(filters(sample.table, choices)))
    marks = [c for c in free if c.distinct > 1 and (is_mark(c) or pairs_off(sample, c, whose))]
    if not marks:
        return None
    mark, given = max(marks, key=is_mark), dict(choices.where or {})

    def keeping(cells: list[str], plain: bool = False) -> Option:
        where = given | {mark.name: cells[0] if len(cells) == 1 else cells}
        return Option({"where": where}, f"Only {listing(cells)} rows", plain)

    cells = list(mark.counts)
    closing = [cell for cell in cells if cell.lower() in _CLOSING] or cells[-1:]
    rest = [cell for cell in cells if cell not in closing]
    complete = [cell for cell in cells if cell.lower() == "complete"]
    options = [keeping(complete, plain=True)] * bool(complete and "lifecycle" in mark.words)
    options += [keeping(rest)] * bool(rest) + [keeping(closing)] + [keeping([c]) for c in rest]
    options.append(Option({"where": given and given | {mark.name: cells}}, "Every row"))
    return Question(f"{spoken([mark])} seems to mark starts and stops. Which rows count?", options)


def pairs_off(sample: Sample, column: Column, whose: Columns) -> bool:
    """Each subject has each state as often with each of its few values, far beyond chance."""
    if not 2 <= (values := sample.distinct(column)) <= 4 or sample.size < 6:
        return False
    table = np.zeros((sample.distinct(*whose), values))
    np.add.at(table, (sample.key(whose), sample.key([column])), 1)
    return bool(np.ptp(table, axis=1).sum() < 0.15 * np.sqrt(table.sum(axis=1)).sum())


def is_measurement(columns: Columns) -> bool:
    """The cells are amounts, with too many values to be states as they stand."""
    first, judged = columns[0], columns[:COLUMNS_JUDGED]
    if first.kind not in NUMERIC or any(column.kind == "text" for column in judged):
        return False
    distinct = len({cell for column in judged for cell in column.counts})
    cells = sum(len(column.cells) for column in judged)
    if any(column.kind == "decimal" for column in judged[:3]):
        return distinct > min(12, cells / 2)
    labels = first.words & headers.STATE_LIKE or (not first.header and 5 * distinct < cells)
    enough = 9 if len(judged) > 2 and first.headed else 20
    return (distinct > 30 and not labels) or (cells >= enough and distinct > 0.8 * cells)


def bin_options(panel: bool) -> list[Option]:
    options = [Option({"bins": 5, "per_period": True}, "Fifths within each period")] * panel
    options.append(Option({"bins": "change"}, "Down, flat or up from the value before"))
    parts = ((3, "Thirds"), (5, "Fifths"))
    return options + [Option({"bins": n}, f"{name} of all the values") for n, name in parts]


def _state_columns(sample: Sample, choices: Choices) -> Columns:
    state = sample.pick(choices, "state")
    if choices.layout == "wide" and len(state) == 1:
        return [column for column in sample.table.filled if column.at >= state[0].at]
    return state


def bins(sample: Sample, choices: Choices) -> Question | None:
    if choices.bins is not None or choices.layout in ("paths", "letters", "runs"):
        return None
    state = _state_columns(sample, choices)
    cells = [cell for column in state for cell in column.cells]
    measured, distinct = is_measurement(state), len(set(cells))
    if not measured and (
        distinct <= 0.8 * len(cells) or len(cells) < (50 if distinct < len(cells) else 27)
    ):
        return None
    size = f"{spoken(state)} {'have' if len(state) > 1 else 'has'} {distinct:,} different values"
    size += f" in {len(cells):,} cells"
    as_they_are = Option({"bins": "none"}, "Each value is a state")
    if not measured:
        others = [c for c in sample.free(choices)[:8] if c.categorical and len(state) == 1]
        options = [Option({"state": c.name}, f"The states are in {spoken([c])}") for c in others]
        text = f"{size}, so they are ids or text. Are the states in another column?"
        return Question(text, [*options, as_they_are], always=True)
    time, several = sample.pick(choices, "time"), sample.size > 9
    panel = len(state) > 1 if not time else bool(choices.subject) and sample.share(*time) <= 0.2
    options = bin_options(several and panel and bool(state[0].header))
    if naught := sum(cell[0] in "-−" or not cell.strip("0.,") for cell in cells):
        options.insert(0 if 5 * naught > len(cells) else 3, Option({"bins": [0]}, "Above 0 or not"))
    text = f"{size}, so they are numbers rather than states. Which bins should they go in?"
    return Question(text, [*options, as_they_are], always=True)


def _stray_numbers(cells: set[str]) -> list[str]:
    """Codes such as -8 and 99 that stand apart from 1, 2, 3; and one, or a 0, among words."""
    numbers = {cell for cell in cells if re.fullmatch(r"-?\d{1,4}", cell)}
    codes = {cell for cell in numbers if re.fullmatch(r"-\d+|9|9+[789]", cell)}
    if words := cells - numbers:
        lone = len(numbers) == 1 < len(words) and not any(map(str.isdigit, "".join(words)))
        return [*(codes or numbers & {"0"})] * lone
    scale = sorted(map(int, numbers - codes))
    if len(scale) < 2 or scale[-1] - scale[0] >= len(scale):
        return []
    return sorted(codes) * all(not scale[0] - 1 <= int(code) <= scale[-1] + 1 for code in codes)


def odd_cells(sample: Sample, choices: Choices) -> Question | None:
    """Signs that may stand for a missing value, and missing values that may be states."""
    state, missing = _state_columns(sample, choices), missing_of(choices)
    cells: set[str] = set().union(*(column.typed for column in state))
    if sample.table.separator == " " and state[0].at == 0:
        cells -= {"%"}  # It opens a comment.
    marks = list(MISSING if choices.missing is None else labels(choices.missing))
    if choices.layout == "paths":
        paths = [[step.strip() for step in cell.split(choices.mark)] for cell in cells]
        inner = {step.lower() for path in paths for step in path[:-1]}
        ends = {path[-1].lower() for path in paths if len(path) > 1}
        lost = [mark for mark in marks if mark.lower() in ends - inner]
        if choices.missing is None and lost:  # It may end the paths that were lost.
            kept = [mark for mark in marks if mark not in lost]
            options = [
                Option({"missing": kept}, "It is how they ended", "null" in lost),
                Option({"missing": marks}, "It is missing"),
            ]
            return Question(f"Some paths end in {listing(lost)}. What does it mean?", options)
        cells = {step for path in paths for step in path}
    elif choices.layout == "letters":
        cells = set("".join(cell[:2_000] for cell in cells)) - {" "}
    new = new_values(choices)
    cells = {cell for cell in cells if cell not in new and cell not in missing}
    odd = sorted(filter(PERHAPS_MISSING.fullmatch, cells))
    if not choices.binned and choices.layout != "letters":
        odd += _stray_numbers(cells - set(odd))
    if choices.binned and 0 < len(texts := sorted(c for c in cells if not is_number(c))) <= 3 < len(
        cells
    ):
        options = [
            Option({"missing": [*marks, *texts]}, "It is missing", set(texts) <= _SURELY_MISSING),
            Option({"recode": {**new, **dict.fromkeys(texts, "0")}}, "It is 0"),
        ]
        return Question(f"{listing(texts)} is not a number. What does it stand for?", options)
    if choices.missing is not None:
        return None
    if (
        choices.layout == "letters"
        and len(signs := sorted(c for c in cells if not c.isalnum())) < len(cells) - 1
    ):
        odd = signs
    if (
        odd
        and all(any(map(str.isalnum, cell)) for cell in cells - set(odd))
        and len(cells) > len(odd)
    ):
        options = [
            Option({"missing": [*marks, *odd]}, "It is missing", set(odd) <= _SURELY_MISSING),
            Option({"missing": marks}, "It is a state"),
        ]
        return Question(f"Does {listing(odd, joiner='or')} stand for a missing value?", options)
    eventful = len(cells) == 1 or state[0].words & {"event", "events"}
    if (
        choices.layout == "long"
        and eventful
        and "" not in new
        and 5 * state[0].typed.count("") > sample.size
        and cells
    ):
        options = [
            Option({"recode": {**new, "": "none"}}, "Nothing happened, and that is a state"),
            Option({"missing": marks}, "It is missing"),
        ]
        return Question(f"What does an empty cell of {spoken(state)} mean?", options)
    return None
