"""Rows of a log that are not one step each: starts and stops, spells, and runs."""

import numpy as np

from markov_core.errors import listing
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, spoken
from markov_core.files.plan.sample import Sample
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.times.clocks import unit_of
from markov_core.files.times.names import LENGTH


def is_mark(column: Column) -> bool:
    """Its cells say whether a row is the start or the end of something."""
    cells = [cell.lower() for cell in column.some]
    opening = sum(cell in headers.STARTS for cell in cells)
    closing = sum(cell in headers.ENDS for cell in cells)
    both = opening and closing and len(set(cells)) <= 4 and 2 * (opening + closing) > len(cells)
    return bool(both) or {"lifecycle", "transition"} <= column.words


def pairs_off(sample: Sample, column: Column, whose: Columns) -> bool:
    """Each subject has each state as often with each of its few values, far beyond chance."""
    if not 2 <= (values := sample.distinct(column)) <= 4 or sample.size < 6:
        return False
    table = np.zeros((sample.distinct(*whose), values))
    np.add.at(table, (sample.key(*whose), sample.key(column)), 1)
    return bool(np.ptp(table, axis=1).sum() < 0.15 * np.sqrt(table.sum(axis=1)).sum())


def starts_and_stops(sample: Sample) -> Question | None:
    """A log with one row for the start of each bout and one for its end would count it twice."""
    if sample.layout != "long" or sample.choices.where == {}:
        return None
    whose, free = [*sample.subject, *sample.state], without(sample.free, list(sample.where))
    marks = [c for c in free if c.distinct > 1 and (is_mark(c) or pairs_off(sample, c, whose))]
    if not marks:
        return None
    mark, given = max(marks, key=is_mark), dict(sample.choices.where or {})

    def keeping(kept: tuple[str, ...]) -> Option:
        where = given | {mark.name: list(kept) if len(kept) > 1 else kept[0]}
        plain = "lifecycle" in mark.words and " ".join(kept).lower() == "complete"
        return Option({"where": where}, f"Only {listing(kept)} rows", plain)

    cells = tuple(mark.counts)
    closing = tuple(cell for cell in cells if cell.lower() in headers.ENDS) or cells[-1:]
    rest = tuple(cell for cell in cells if cell not in closing)
    options = [keeping(kept) for kept in dict.fromkeys([rest, closing, *zip(cells)]) if kept]
    options.append(Option({"where": given and given | {mark.name: list(cells)}}, "Every row"))
    return Question(f"{spoken(mark)} seems to mark starts and stops. Which rows count?", options)


def until(sample: Sample) -> Question | None:
    """A column of ends. Spells in whole numbers, or whole months, may be read period by period."""
    if sample.layout != "long" or len(sample.time) != 1 or sample.choices.until == "":
        return None
    start, given = sample.time[0], sample.until
    if not (end := next(iter(given or (c for c in sample.free if _ends(sample, c, start))), None)):
        return None
    until, dated = {} if given else {"until": end.name}, start.kind == "date"
    known = given or end.words & headers.ENDS
    times = np.nan_to_num(np.append(sample.numbers(start), sample.numbers(end)))
    if dated:
        whole = not given and (times.astype("M8[s]") == times.astype("M8[s]").astype("M8[M]")).all()
    else:
        whole = start.kind in NUMERIC and not ((times % 1 > 0) | (times > 1e6)).any()
    if sample.choices.every is not None or not whole:
        return Question("", [Option(until, "")]) if known else None
    every, unit = ("month", "month") if dated else (1, unit_of(start) or "period")
    options = [
        Option(until | {"every": every}, f"A step for each {unit}", bool(given)),
        Option(until | {"every": "row"} if known else {"until": ""}, "A step for each row"),
    ]
    lasting = f"Each row lasts from {spoken(start)} to {spoken(end)}."
    return Question(f"{lasting} What is one step?", options)


def _ends(sample: Sample, column: Column, start: Column) -> bool:
    """It is never before the start, and is named an end or never overlaps the next row."""
    if column.kind == "text" or (column.kind in NUMERIC) != (start.kind in NUMERIC):
        return False
    ends, starts = sample.numbers(column), sample.numbers(start)
    before, after = sample.successive(sample.subject, [start])
    apart = column.words & headers.ENDS or (len(before) and (ends[before] <= starts[after]).all())
    return bool(apart and (ends > starts).any() and not (ends < starts).any())


def run_lengths(sample: Sample) -> Question | None:
    """A column of whole numbers may say how many steps each row lasts."""
    choices = sample.choices
    settled = choices.lasts is not None or choices.until or choices.every not in (None, "row")
    if sample.layout != "long" or settled or any(c.kind != "integer" for c in sample.time):
        return None
    if not (lengths := [c for c in sample.free if c.kind == "integer" and _lasts(sample, c)]):
        return None
    options = [Option({"lasts": c.name}, f"As many steps as {spoken(c)} says") for c in lengths]
    if choices.every is None:
        spells = {"lasts": lengths[0].name, "every": "row"}
        options.append(Option(spells, f"The time in {spoken(lengths[0])}, to fit rates"))
    return Question("How long does a row last?", [*options, Option({"lasts": ""}, "One step")])


def _lasts(sample: Sample, column: Column) -> bool:
    """It is the time until the next row; or it goes up and down, and no state follows itself."""
    who, time, states = sample.subject, sample.time, sample.key(*sample.state)
    before, after = sample.successive(who, time)
    if len(before) < 3 or headers.names_time(column):
        return False
    if time:
        steps = sample.steps(time, who, time)
        return len(set(steps)) > 1 and np.array_equal(sample.numbers(column)[before], steps)
    if 20 * np.sum(states[before] == states[after]) > len(before):
        return bool(column.words & LENGTH)
    return "0" not in column.counts and {-1, 1} <= set(np.sign(sample.steps([column], who)))
