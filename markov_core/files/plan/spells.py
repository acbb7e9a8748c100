"""How long each row of a log lasts: until an end, or for a number of steps."""

import numpy as np

from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.times.clocks import unit_of
from markov_core.files.times.names import LENGTH


def until(sample: Sample, choices: Choices) -> Question | None:
    """A column of ends. Spells in whole numbers may be read period by period."""
    subject, time = sample.pick(choices, "subject"), sample.pick(choices, "time")
    if choices.layout != "long" or len(time) != 1 or choices.until == "":
        return None
    given = sample.pick(choices, "until")
    possible = [
        c for c in sample.free(choices)[:COLUMNS_JUDGED] if _ends(sample, c, time[0], subject)
    ]
    if not (end := (given or possible)[:1]):
        return None
    until, known = {} if given else {"until": end[0].name}, bool(end[0].words & headers.ENDS)
    numbers = np.append(sample.numbers(time), sample.numbers(end))
    whole = time[0].kind in NUMERIC and not ((numbers % 1 > 0) | (numbers > 1e6)).any()
    if choices.every is not None or not whole:
        return Question("", [Option(until, "")]) if known else None
    options = [
        Option(
            until | {"every": 1},
            f"A step for each {unit_of(time[0]) or 'period'} of a spell",
            bool(given),
        ),
        Option(until | {"every": "row"} if known else {"until": ""}, "A step for each row"),
    ]
    return Question(
        f"Each row lasts from {spoken(time)} to {spoken(end)}. What is one step?", options
    )


def run_lengths(sample: Sample, choices: Choices) -> Question | None:
    """A column of whole numbers may say how many steps each row lasts."""
    if choices.layout != "long" or choices.lasts is not None or choices.until:
        return None
    if choices.every not in (None, "row"):
        return None
    subject, time = sample.pick(choices, "subject"), sample.pick(choices, "time")
    lengths = [c for c in sample.free(choices)[:COLUMNS_JUDGED] if c.kind == "integer"]
    if not lengths or len(time) > 1 or (time and time[0].kind != "integer"):
        return None
    before, after = sample.successive(subject, time)
    states = sample.key(sample.pick(choices, "state"))
    if time:  # Each row lasts until the next one starts.
        steps = sample.numbers(time)[after] - sample.numbers(time)[before]
        lengths = [c for c in lengths if np.array_equal(sample.numbers([c])[before], steps)]
        lengths = lengths if len(set(steps)) > 1 else []
    elif 20 * np.count_nonzero(states[before] == states[after]) > len(before):
        lengths = [column for column in lengths if column.words & LENGTH]
    else:  # No state follows itself.
        hints = LENGTH | headers.COUNT | headers.ELAPSED | {"steps"}
        varying = [c for c in lengths if not (c.unique or sample.fixed(c, subject))]
        unnamed = [column for column in varying if not headers.names_time(column)]
        lengths = [column for column in lengths if column.words & hints or column in unnamed]
    if len(before) < 3 or not lengths:
        return None
    options = [Option({"lasts": c.name}, f"As many steps as {spoken([c])} says") for c in lengths]
    if choices.every is None:
        spells = {"lasts": lengths[0].name, "every": "row"}
        options.append(Option(spells, f"The time in {spoken(lengths[:1])}, to fit rates"))
    return Question("How long does a row last?", [*options, Option({"lasts": ""}, "One step")])


def _ends(sample: Sample, column: Column, start: Column, subject: Columns) -> bool:
    """It is never before the start, and is named an end or never overlaps the next row."""
    if column.kind == "text" or (column.kind in NUMERIC) != (start.kind in NUMERIC):
        return False
    ends, starts = sample.numbers([column]), sample.numbers([start])
    if (ends < starts).any() or not (ends > starts).any():
        return False
    before, after = sample.successive(subject, [start])
    return bool(
        column.words & headers.ENDS or (len(before) and (ends[before] <= starts[after]).all())
    )
