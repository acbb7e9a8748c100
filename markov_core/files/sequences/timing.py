"""The clock of a plan: its unit, lengths of time in that unit, and what breaks its ties."""

from contextlib import suppress

from markov_core.chain.units import SECONDS, parse_length, unit_named
from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Undecided
from markov_core.files.sequences.observed import Observed
from markov_core.files.sequences.plan import Columns, Plan
from markov_core.files.times.clocks import Clock, clock_of, unit_of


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


def describe_clock(observed: Observed, time: Columns, clock: Clock, tiebreaks: int = 0) -> None:
    """Say what the times count, and how the dates were read."""
    column, observed.dated = time[0], clock.dated
    if clock.dated or len(time) - tiebreaks > 1 or column.kind == "clock" or column.durations:
        observed.unit = "second"
    else:
        units = {unit_of(column), *map(unit_named, column.words - {"d", "h"})} & SECONDS.keys()
        observed.unit = units.pop() if len(units) == 1 else ""
    if clock.style and clock.style.order:
        observed.found["dates"] = clock.style.order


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
