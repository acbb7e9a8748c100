"""The clock of a plan: its unit, lengths of time in that unit, and what breaks its ties."""

from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from markov_core.chain.units import SECONDS, parse_length, unit_named
from markov_core.errors import MarkovError, quoted
from markov_core.files.choices import Undecided, listed_names
from markov_core.files.sequences.observed import Observed
from markov_core.files.sequences.plan import Columns, Plan
from markov_core.files.table.blocks import Block
from markov_core.files.table.columns import Column
from markov_core.files.times.clocks import Clock, clock_of, unit_of
from markov_core.files.times.stamps import checked
from markov_core.numerics import Floats


def clocks(plan: Plan) -> list[Clock]:
    """The leading columns that make one time, then one clock for each that only breaks ties."""
    time, how = plan.time, (plan.choices, plan.table.separator)
    if plan.choices.time_order not in (None, "rising"):
        return [*(clock_of([column], *how) for column in time[:-1]), _reordered(plan)]
    for size in range(len(time), 1, -1):
        try:
            return [clock_of(time[:size], *how), *(clock_of([c], *how) for c in time[size:])]
        except Undecided:
            raise
        except MarkovError:
            continue
    return [clock_of([column], *how) for column in time]


def _reordered(plan: Plan) -> Clock:
    """The last time column, counted back from 0 or by the places of its labels."""
    column, order = plan.time[-1], plan.choices.time_order
    if order == "falling":
        clock = clock_of([column], plan.choices, plan.table.separator)
        if clock.dated or plan.until:
            raise MarkovError("Dates and spells run forwards. Leave time_order out.")
        return replace(clock, read=lambda block: 0 - clock.read(block))
    known = pa.array(listed_names(order), pa.string())

    def read(block: Block) -> Floats:
        cells = block.column(column.at)
        places = pc.index_in(pc.utf8_trim_whitespace(cells), known).cast(pa.float64())
        times = places.to_numpy(zero_copy_only=False)
        return checked(times, cells, column.missing, "label in the order of the times")

    return Clock(read, dated=False)


def unit_in_name(column: Column) -> str:
    units = {unit_of(column), *map(unit_named, column.words - {"d", "h"})} & SECONDS.keys()
    return units.pop() if len(units) == 1 else ""


def describe_clock(observed: Observed, time: Columns, clock: Clock, tiebreaks: int = 0) -> None:
    """Say what the times count, and how the dates were read."""
    column, observed.dated = time[0], clock.dated
    if clock.dated or len(time) - tiebreaks > 1 or column.kind == "clock" or column.durations:
        observed.unit = "second"
    else:
        observed.unit = unit_in_name(column)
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
