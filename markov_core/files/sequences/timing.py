"""The clock of a plan: its unit, lengths of time in that unit, and what breaks its ties."""

import re
from contextlib import suppress

from markov_core.chain.units import SECONDS
from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Undecided
from markov_core.files.sequences.observed import Observed
from markov_core.files.sequences.plan import Columns, Plan
from markov_core.files.times.clocks import Clock, clock_of, unit_of
from markov_core.labels import label

_SHORT = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
_LENGTH = re.compile(r"\s*(\d{1,15}\.?\d*(?:e-\d+)?|\.\d+)?\s*([a-z]*)\s*")


def clocks(plan: Plan, time: Columns) -> list[Clock]:
    """The leading columns that make one time, then one clock for each that only breaks ties."""
    how = plan.choices, plan.table.separator
    for size in range(len(time), 1, -1):
        try:
            return [clock_of(time[:size], *how), *(clock_of([c], *how) for c in time[size:])]
        except Undecided:
            raise
        except MarkovError:
            continue
    return [clock_of([column], *how) for column in time]


def _unit_named(word: str) -> str:
    singular = word if word in _SHORT else word.removesuffix("s")
    return singular if singular in SECONDS else _SHORT.get(singular, "")


def describe_clock(observed: Observed, time: Columns, clock: Clock, tiebreaks: int = 0) -> None:
    """Say what the times count, and how the dates were read."""
    column, observed.dated = time[0], clock.dated
    if clock.dated or len(time) - tiebreaks > 1 or column.kind == "clock" or column.durations:
        observed.unit = "second"
    else:
        units = {unit_of(column), *map(_unit_named, column.words - {"d", "h"})} & SECONDS.keys()
        observed.unit = units.pop() if len(units) == 1 else ""
    if clock.style and clock.style.order:
        observed.found["dates"] = clock.style.order


def parse_length(length: object) -> tuple[float, str]:
    """A number and its unit, if it has one.

    >>> parse_length("30min"), parse_length("year"), parse_length(2.5)
    ((30.0, 'minute'), (1.0, 'year'), (2.5, ''))
    """
    if (found := _LENGTH.fullmatch(label(length).lower())) and any(found.groups()):
        number, unit = float(found[1] or 1), _unit_named(found[2])
        if number > 0 and (unit or not found[2]):
            return number, unit
    raise MarkovError(
        f"{quoted(length)} is not a length of time. Give one such as “30min”, “2 days”, “month” "
        "or a number above 0."
    )


def in_units(length: object, observed: Observed) -> float:
    """A length of time in the unit of the observations' times. Beside dates, a number is days."""
    number, unit = parse_length(length)
    if not (unit := unit or "day" * observed.dated):
        return number
    with suppress(KeyError):
        return number * SECONDS[unit] / SECONDS[observed.unit]
    raise MarkovError(
        f"The times are numbers with no unit, so {quoted(length)} cannot be measured in them. "
        "Give a number instead."
    )
