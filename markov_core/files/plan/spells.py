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
    opening, closing = (
        sum(cell in words for cell in cells) for words in (headers.STARTS, headers.ENDS)
    )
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
    if not (
        marks := [c for c in free if c.distinct > 1 and (is_mark(c) or pairs_off(sample, c, whose))]
    ):
        return None
    mark, given = max(marks, key=is_mark), dict(sample.choices.where or {})
    cells = list(mark.counts)
    closing = [cell for cell in cells if cell.lower() in headers.ENDS] or cells[-1:]
    rest = [cell for cell in cells if cell not in closing]
    options = [
        Option(
            {"where": given | {mark.name: kept if len(kept) > 1 else kept[0]}},
            f"Only {listing(kept)} rows",
            "lifecycle" in mark.words and [cell.lower() for cell in kept] == ["complete"],
        )
        for kept in filter(None, [rest, closing, *([cell] for cell in cells)])
    ]
    options = list({option.label: option for option in options}.values())
    options.append(Option({"where": given and given | {mark.name: cells}}, "Every row"))
    return Question(f"{spoken(mark)} seems to mark starts and stops. Which rows count?", options)


def until(sample: Sample) -> Question | None:
    """A column of ends. Spells in whole numbers, or whole months, may be read period by period."""
    if sample.layout != "long" or len(sample.time) != 1 or sample.choices.until == "":
        return None
    start, given = sample.time[0], sample.until
    if not (end := next(iter(given or (c for c in sample.free if _ends(sample, c, start))), None)):
        return None
    until, dated = {} if given else {"until": end.name}, start.kind == "date"
    known = given or dated or end.words & headers.ENDS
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
    choices, subject, time = sample.choices, sample.subject, sample.time
    if (
        sample.layout != "long"
        or choices.lasts is not None
        or choices.until
        or choices.every not in (None, "row")
    ):
        return None
    if not (
        lengths := [c for c in sample.free if c.kind == "integer" and not headers.names_time(c)]
    ) or any(c.kind != "integer" for c in time):
        return None
    (before, after), states = sample.successive(subject, time), sample.key(*sample.state)
    if time:  # Each row lasts until the next one starts.
        steps = sample.steps(time, subject, time)
        lengths = [
            c
            for c in lengths
            if len(set(steps)) > 1 and np.array_equal(sample.numbers(c)[before], steps)
        ]
    elif 20 * np.sum(states[before] == states[after]) > len(before):
        lengths = [column for column in lengths if column.words & LENGTH]
    else:  # No state follows itself.
        lengths = [c for c in lengths if {-1, 1} <= set(np.sign(sample.steps([c], subject)))]
        lengths = [column for column in lengths if "0" not in column.counts]
    if len(before) < 3 or not lengths:
        return None
    options = [Option({"lasts": c.name}, f"As many steps as {spoken(c)} says") for c in lengths]
    rates = Option(
        {"lasts": lengths[0].name, "every": "row"},
        f"The time in {spoken(lengths[0])}, to fit rates",
    )
    options += [*[rates] * (choices.every is None), Option({"lasts": ""}, "One step")]
    return Question("How long does a row last?", options)
