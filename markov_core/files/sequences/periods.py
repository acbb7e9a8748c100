"""What one step is: a row, or a fixed period; and the pauses that start a new sequence."""

from collections.abc import Callable, Sequence

import numpy as np

from markov_core.chain.units import SECONDS, parse_length, unit_named
from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.gaps import MONTHS, mark_gaps, step_name, steps_of
from markov_core.files.sequences.observed import Observed
from markov_core.files.sequences.plan import Plan
from markov_core.files.table.blocks import ranges
from markov_core.files.table.columns import Column
from markov_core.files.times.clocks import Clock, unit_of
from markov_core.numerics import Floats, Ints

MAX_STEPS = 20_000_000
"""The most that `every` or `lasts` may make of fewer rows."""

_FIRST_MONDAY = 4 * SECONDS["day"]


def set_clock(observed: Observed, plan: Plan, clocks: Sequence[Clock]) -> None:
    """Say what the times count, and how the dates were read."""
    for column, clock in zip(plan.time[:1], clocks, strict=False):
        seconds = len(plan.time) > len(clocks) or column.kind == "clock" or column.durations
        observed.dated = clock.dated
        observed.unit = "second" if clock.dated or seconds else _unit_in_name(column)
        if clock.style and clock.style.order:
            observed.found["dates"] = clock.style.order


def _unit_in_name(column: Column) -> str:
    units = {unit_of(column), *map(unit_named, column.words - {"d", "h"})} & SECONDS.keys()
    return units.pop() if len(units) == 1 else ""


def _in_units(length: object, observed: Observed) -> float:
    """A length of time in the unit of the observations' times. Beside dates, a number is days."""
    number, unit = parse_length(length)
    if (unit := unit or "day" * observed.dated) and not observed.unit:
        raise MarkovError(
            f"The times are numbers with no unit, so {quoted(length)} cannot be measured in them. "
            "Give a number instead."
        )
    return number * SECONDS[unit] / SECONDS[observed.unit] if unit else number


def cut_at_pauses(observed: Observed, idle: object) -> None:
    assert observed.times is not None
    if observed.dated and not parse_length(idle)[1]:
        raise MarkovError(f"The pause {quoted(idle)} has no unit. Give one, as in “30min”.")
    pauses = steps_of(observed.times, observed.offsets)
    if observed.ends is not None:
        pauses -= np.nan_to_num(observed.ends - observed.times)[:-1]
    cuts = np.flatnonzero(pauses > _in_units(idle, observed) * (1 + 1e-9)) + 1
    offsets = np.union1d(observed.offsets, cuts)
    observed.relabel(np.searchsorted(observed.offsets, offsets[:-1], "right") - 1)
    observed.offsets, often = offsets, counted(len(cuts), "time")
    observed.notes.append(f"A pause of over {idle} starts a new sequence, {often}.")


def set_steps(observed: Observed, plan: Plan, periodic: bool) -> None:
    """`periodic` says that the times count periods, such as waves, rather than moments."""
    choices, times, untils = plan.choices, observed.times, observed.ends
    every = None if choices.every == "row" else choices.every
    if times is None:
        if every is not None:
            raise MarkovError(f"A step of {quoted(every)} needs times. Choose a time column.")
    elif untils is not None and (early := untils < times).any():
        raise MarkovError(
            f"The spell on line {observed.lines[early.argmax()]:,} ends before it starts. "
            "Correct it, or choose another column for its end."
        )
    elif every is not None:
        _resample(observed, times, every, choices.hold_last)
    else:
        # Spells and journeys have pauses of their own, which are not missing periods.
        pausing = choices.gaps is None and (untils is not None or choices.idle or choices.every)
        mark_gaps(observed, times, False if pausing else choices.gaps, periodic)


def apply_lengths(observed: Observed, lengths: Floats, plan: Plan) -> None:
    """Whole lengths are numbers of steps, unless `every` is given. Others make spells."""
    if observed.dated:
        raise MarkovError("Rows with dates last until the next one. Use every, and not lasts.")
    if not (plan.choices.every or (lengths % 1).any()):
        _spread(observed, spans := lengths.astype(np.int64))
        if observed.times is not None:
            observed.times = observed.times + ranges(np.zeros_like(spans), spans)
    elif observed.times is not None:
        observed.ends = observed.times + lengths
    else:
        clock = np.append(0, lengths.cumsum())
        origins = clock[observed.offsets[:-1]].repeat(observed.sizes)
        observed.times, observed.ends = clock[:-1] - origins, clock[1:] - origins
        observed.unit = _unit_in_name(plan.lasts[0])


def _spread(observed: Observed, spans: Ints) -> Ints:
    if (total := spans.sum(dtype=float)) > max(MAX_STEPS, len(spans)):
        raise MarkovError(
            f"That makes {total:,.0f} steps, and the limit is {MAX_STEPS:,}. Choose a longer step."
        )
    return observed.spread(spans)


def _calendar(
    observed: Observed, every: object
) -> tuple[Callable[[Floats], Ints], Callable[[Ints], Floats]]:
    """How to find the number of the period that holds a time, and the start of a period."""
    number, unit = parse_length(every)
    months = number * MONTHS.get(unit, 0)
    if observed.dated and months and months.is_integer():
        return (
            lambda t: np.floor(t).astype("M8[s]").astype("M8[M]").astype(np.int64) // int(months),
            lambda k: (k * int(months)).astype("M8[M]").astype("M8[s]").astype(float),
        )
    length, origin = _in_units(every, observed), _FIRST_MONDAY * (observed.dated and unit == "week")
    return (
        lambda t: np.floor(np.clip((t - origin) / length, -1e15, 1e15) + 1e-9).astype(np.int64),
        lambda k: origin + k * length,
    )


def _resample(observed: Observed, times: Floats, every: object, hold_last: bool) -> None:
    """The state at the end of each period. It holds until the next row, or its spell's end."""
    untils, lasts = observed.ends, observed.offsets[1:] - 1
    period_of, start_of = _calendar(observed, every)
    first = period_of(times)
    ends = first + 1 if untils is None else period_of(np.fmax(untils, times)) + 1
    following = np.roll(first, -1)
    following[lasts] = ends.max() if hold_last else ends[lasts]
    spans = following - first
    rows, periods = _spread(observed, spans), ranges(first, spans)
    closed = np.zeros(len(times), bool) if untils is None else ~np.isnan(untils)
    closed[lasts] &= not hold_last
    observed.codes[closed[rows] & (periods >= ends[rows])] = GAP
    observed.times = start_of(periods)
    if (start_of(first) != times).any():  # The starts have moved, and the ends no longer fit them.
        observed.ends = None
    observed.step = step_name(_in_units(every, observed), observed.unit)
    if hidden := int(np.count_nonzero(spans == 0)):
        observed.notes.append(f"A later row in the same period replaces {counted(hidden, 'row')}.")
