"""What the cells of states need before they are counted: bins, missing values and slips."""

import re

from markov_core.errors import MarkovError, Undecided, listing
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences import states
from markov_core.files.sequences.gathering import clocks
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.cells import decimal_mark, is_number
from markov_core.files.table.columns import NUMERIC, Column

_SURELY_MISSING = {"?", "–", "—"}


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


def is_amount(column: Column) -> bool:
    return is_measurement([column]) or bool(column.words & headers.MEASURE)


def bin_options(panel: bool) -> list[Option]:
    options = [Option({"bins": 5, "per_period": True}, "Fifths within each period")] * panel
    options.append(Option({"bins": "change"}, "Down, flat or up from the value before"))
    parts = ((3, "Thirds"), (5, "Fifths"))
    return options + [Option({"bins": n}, f"{name} of all the values") for n, name in parts]


def _columns(sample: Sample) -> Columns:
    later = [column for column in sample.table.filled if column.at >= sample.state[0].at]
    return later if sample.open_ended else sample.state


def _cells(sample: Sample) -> set[str]:
    """The states as they are written, less those that a choice has dealt with."""
    cells: set[str] = set().union(*(column.typed for column in _columns(sample)))
    if sample.layout == "paths":
        cells = {step.strip() for cell in cells for step in cell.split(sample.choices.mark)}
    elif sample.layout == "letters":
        cells = set("".join(cell[:2_000] for cell in cells)) - {" "}
    return {cell for cell in cells if cell not in sample.recoded and cell not in sample.missing}


def bins(sample: Sample) -> Question | None:
    if sample.choices.bins is not None or sample.layout in ("paths", "letters", "runs"):
        return None
    state, time = _columns(sample), sample.time
    cells = [cell for column in state for cell in column.cells]
    distinct, as_they_are = len(set(cells)), Option({"bins": "none"}, "Each value is a state")
    size = f"{spoken(*state)} {'have' if len(state) > 1 else 'has'} {distinct:,} different values"
    size += f" in {len(cells):,} cells, so they are"
    if is_measurement(state):
        panel = len(state) > 1 if not time else bool(sample.subject) and sample.share(*time) <= 0.2
        options = bin_options(panel and sample.size > 9 and bool(state[0].header))
        if naught := sum(cell[0] in "-−" or not cell.strip("0.,") for cell in cells):
            options.insert(3 * (5 * naught <= len(cells)), Option({"bins": [0]}, "Above 0 or not"))
        text = f"{size} numbers rather than states. Which bins should they go in?"
    elif distinct > max(0.8 * len(cells), 26 if distinct == len(cells) else 40):
        others = [c for c in sample.free[:8] if c.novelty < 0.7 and len(state) == 1]
        options = [Option({"state": c.name}, f"The states are in {spoken(c)}") for c in others]
        text = f"{size} ids or text. Are the states in another column?"
    else:
        return None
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


def _missing_or(sample: Sample, cells: list[str], rival: Option) -> list[Option]:
    marks = [*sample.missing.marks, *cells]
    plain = bool(cells) and set(cells) <= _SURELY_MISSING
    return [Option({"missing": marks}, "It is missing", plain), rival]


def words_among_numbers(sample: Sample) -> Question | None:
    cells = _cells(sample) if sample.choices.binned else set()
    if not 0 < len(words := sorted(c for c in cells if not is_number(c))) <= 3 < len(cells):
        return None
    naught = Option({"recode": sample.recoded | dict.fromkeys(words, "0")}, "It is 0")
    text = f"{listing(words)} is not a number. What does it stand for?"
    return Question(text, _missing_or(sample, words, naught))


def missing_values(sample: Sample) -> Question | None:
    """Signs that may stand for a missing value, and missing values that may be states."""
    if sample.choices.missing is not None or sample.choices.binned:
        return None
    state, cells, marks = sample.state[0], _cells(sample), [*sample.missing.marks]
    if lost := _ending_only(sample, marks) if sample.layout == "paths" else []:
        rest = [mark for mark in marks if mark not in lost]
        ending = Option({"missing": rest}, "It is how they ended", "null" in lost)
        text = f"Some paths end in {listing(lost)}. What does it mean?"
        return Question(text, _missing_or(sample, [], ending)[::-1])
    if odd := _odd(sample, cells):
        text = f"Does {listing(odd, joiner='or')} stand for a missing value?"
        return Question(text, _missing_or(sample, odd, Option({"missing": marks}, "It is a state")))
    blanks = state.typed.count("") if sample.layout == "long" and "" not in sample.recoded else 0
    eventful = len(cells) == 1 or state.words & {"event", "events"}
    if cells and eventful and 5 * blanks > sample.size:
        nothing = Option({"recode": sample.recoded | {"": "none"}}, "Nothing happened: a state")
        text = f"What does an empty cell of {spoken(state)} mean?"
        return Question(text, _missing_or(sample, [], nothing)[::-1])
    return None


def _ending_only(sample: Sample, marks: list[str]) -> list[str]:
    paths = [cell.lower().split(sample.choices.mark) for cell in sample.state[0].counts]
    inner = {step.strip() for path in paths for step in path[:-1]}
    ends = {path[-1].strip() for path in paths if len(path) > 1}
    return [mark for mark in marks if mark.lower() in ends - inner]


def _odd(sample: Sample, cells: set[str]) -> list[str]:
    """Signs and codes among states that are otherwise words, letters or numbers."""
    if sample.layout == "letters":
        odd = sorted(cell for cell in cells if not cell.isalnum())
        return odd if len(cells) > len(odd) + 1 else []
    comment = {"%"} if sample.table.separator == " " and sample.state[0].at == 0 else set()
    odd = sorted(filter(states.PERHAPS_MISSING.fullmatch, cells - comment))
    rest = cells.difference(odd, comment)
    plain = rest and all(any(map(str.isalnum, cell)) for cell in rest)
    return odd + _stray_numbers(rest) if plain else []


def slips(sample: Sample) -> Question | None:
    if (
        sample.choices.recode is not None
        or sample.choices.binned
        or not (found := states.slips(_cells(sample)))
    ):
        return None
    options = [
        Option({"recode": found}, "They are one state"),
        Option({"recode": {}}, "They differ"),
    ]
    return Question(f"Are {listing(next(iter(found.items())))} the same state?", options)


def spellings(sample: Sample) -> Question | None:
    """Reading dates and decimals would ask this too, but here it counts as one of the questions."""
    try:
        clocks(sample)
        if sample.choices.binned and not sample.choices.decimal:
            decimal_mark(sorted(_cells(sample)), sample.table.separator)
    except MarkovError as doubt:  # Reading the file will give any other fault its line.
        if isinstance(doubt, Undecided):
            return Question(doubt.question, [*map(Option, doubt.options, doubt.labels)], True)
    return None
