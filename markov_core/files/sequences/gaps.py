"""Finding the periods that a regular series lacks."""

from typing import NamedTuple

import numpy as np

from markov_core.chain.units import SECONDS, duration
from markov_core.errors import counted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.observed import Observed, offsets_of
from markov_core.files.table.blocks import ranges
from markov_core.files.times.dates import DAY
from markov_core.numerics import Floats, Ints

LONGEST_HOLIDAY = 7
"""Working days; a weekday series that lacks more in a row has a gap."""

_ABSENT_STEPS = 100_000
_STEPS_JUDGED = 200_000
_TOLERANCE = 0.13  # Months have 28 to 31 days, and clocks jitter.


class Rhythm(NamedTuple):
    step: float
    """The usual time from one observation to the next; 0 if there is none."""
    even: float
    """The share of steps that are the usual one."""
    short: float
    """The share that are shorter, ties apart."""
    tied: float
    stretch: float = np.inf
    """The mean step over the usual one, if every step is a whole number of usual ones."""


def steps_of(times: Floats, offsets: Ints) -> Floats:
    """The time from each observation to the next; NaN at the end of a sequence."""
    steps = np.diff(times)
    ends = offsets[1:-1]
    steps[ends[(ends > 0) & (ends < len(times))] - 1] = np.nan
    return steps


def rhythm_of(times: Floats, offsets: Ints) -> Rhythm:
    steps = steps_of(times[:_STEPS_JUDGED], offsets[: np.searchsorted(offsets, _STEPS_JUDGED) + 1])
    moving = steps[steps > 0]
    if not len(moving):
        return Rhythm(0.0, 0.0, 0.0, 1.0 if (steps == 0).any() else 0.0)
    step = float(np.quantile(moving, 0.25, method="lower"))
    even = np.mean(np.abs(moving / step - 1) <= _TOLERANCE)
    short = np.mean(moving < (1 - _TOLERANCE) * step)
    ties = np.count_nonzero(steps == 0)
    whole = np.abs(moving / step - np.round(moving / step).clip(1)).max() <= _TOLERANCE
    stretch = float(moving.mean() / step) if whole else np.inf
    return Rhythm(step, float(even), float(short), ties / (ties + len(moving)), stretch)


def is_regular(rhythm: Rhythm, periods: bool, subjects: bool, dated: bool) -> bool:
    """Whether this is a series with a fixed period, rather than a log of events.

    Visits a minute or a day apart are common in logs too, so they need more evidence than years.
    The share of steps that must be the usual one is, for one series and for several subjects:
    35% and 50% for numbered periods; 55% for dates a week or more apart; 51% and 70% for daily
    dates; 60% and 70% for plain numbers; and 60% and 85% for times less than a day apart.
    """
    if periods:
        needed = 0.5 if subjects else 0.35
    elif dated and rhythm.step >= 6 * DAY:
        needed = 0.55
    elif subjects:
        needed = 0.7 if rhythm.step >= 0.9 * DAY or not dated else 0.85
    else:
        needed = 0.51 if dated and rhythm.step >= 0.9 * DAY else 0.6
    return rhythm.even >= needed and rhythm.short <= 0.1 and rhythm.tied <= 0.2


def step_name(length: float, unit: str) -> str:
    """A step's length in words, if its unit is known.

    >>> step_name(300, "second"), step_name(31 * DAY, "second"), step_name(1, "year")
    ('5 minutes', 'month', 'year')
    """
    for name, span in reversed(SECONDS.items()) if unit else ():
        number = length * SECONDS[unit] / span
        slack = 0.085 / max(number, 1) if span > SECONDS["week"] else 1e-6
        if (number > 0.9 and abs(number - round(number)) <= slack) or name == "second":
            number = round(number) if number > 0.9 and name != "second" else number
            return name if number == 1 else duration(number, name)
    return ""


def _absent_periods(observed: Observed, step: float) -> tuple[Ints, Ints, list[bool]]:
    """The observations that follow missing periods, how many each follows, and any working week."""
    times = observed.times
    assert times is not None
    after = np.flatnonzero(steps_of(times, observed.offsets) > 1.5 * step) + 1
    if observed.dated and len(after) and abs(step / DAY - 1) < _TOLERANCE:
        # A midnight with a time zone may fall late on the day before.
        shift = DAY / 4 if np.median(times[:1000] % DAY) > 0.8 * DAY else 0
        days = ((times + shift) // DAY).astype("datetime64[D]")
        seen = np.bincount((days[:_STEPS_JUDGED].astype(np.int64) + 3) % 7, minlength=7)
        for weekend in ([5, 6], [4, 5], [6]):
            working = np.delete(seen, weekend)
            week = [day not in weekend for day in range(7)]
            missed = np.busday_count(days[after - 1] + np.timedelta64(1, "D"), days[after], week)
            spanned = (days[after] - days[after - 1]).astype(np.int64) - 1 > missed
            enough = weekend == [5, 6] or working.min() >= 4
            if enough and 20 * seen[weekend].sum() < working.mean() and spanned.any():
                observed.notes.append(
                    "The series skips weekends, so they and holidays are not gaps."
                )
                observed.step = "working day"
                return after[missed > LONGEST_HOLIDAY], missed[missed > LONGEST_HOLIDAY], week
    step = SECONDS["month"] if observed.step == "month" and observed.dated else step
    periods = np.minimum((times[after] - times[after - 1]) / step, 1e12)
    return after, np.maximum(np.round(periods).astype(np.int64) - 1, 1), []


def mark_gaps(observed: Observed, wanted: bool | str | None, periodic: bool) -> None:
    """Put a missing step in for each period that a regular series lacks."""
    times, offsets = observed.times, observed.offsets
    assert times is not None
    rhythm = rhythm_of(times, offsets)
    if rhythm.tied and observed.values is None:
        twice = (steps_of(times, offsets) == 0) & (np.diff(observed.codes) == 0)
        if repeats := int(twice.sum()):
            observed.notes.append(
                f"Counted as staying put: {counted(repeats, 'row')} with the time and state of "
                f"the row before, as on line {observed.lines[twice.argmax() + 1]:,}."
            )
    regular = is_regular(rhythm, periodic, len(offsets) > 2, observed.dated)
    room = _ABSENT_STEPS + 3 * len(times)
    if wanted == "steps" and not rhythm.tied and (rhythm.step > 1 or not observed.dated):
        # Readings on a grid are a series however many are lost. Any clock has a grid of seconds.
        regular |= (rhythm.stretch - 1) * len(times) <= room
    breaking = bool(rhythm.step and (regular if wanted in (None, "steps") else wanted))
    observed.found["gaps"] = "steps" if wanted == "steps" else breaking
    observed.uneven = bool(rhythm.step) and not (regular and (breaking or rhythm.even == 1))
    observed.step = "" if observed.uneven or not regular else step_name(rhythm.step, observed.unit)
    if not breaking:
        if wanted in (None, "steps") and rhythm.step and (len(offsets) == 2 or rhythm.even > 0.3):
            observed.notes.append("The times are uneven, so no period counts as missing.")
        return
    after, absent, week = _absent_periods(observed, rhythm.step)
    if not len(after):
        return
    first = " and ".join(_moment(time, observed.dated) for time in times[after[0] - 1 :][:2])
    what = f"Nothing is counted across {counted(len(after), 'gap')} in the times"
    if wanted == "steps":
        what = f"The times lack {counted(absent.sum(), 'period')}, each a missing step"
    observed.notes.append(f"{what}, {'the first ' * (len(after) > 1)}between {first}.")
    if regular and absent.sum() > room:
        observed.notes.append("The gaps are so long that each stands as one missing step.")
    spans = np.ones(len(times), np.int64)
    spans[after - 1] += absent if regular and absent.sum() <= room else 1
    starts = offsets_of(spans)
    observed.take(np.repeat(np.arange(len(times)), spans), starts[offsets])
    added = ranges(starts[after - 1] + 1, spans[after - 1] - 1)
    observed.codes[added], observed.lines[added] = GAP, 0
    observed.times = np.repeat(times, spans)
    before, between = observed.times[added], np.interp(added, starts[:-1], times)
    if week:
        working = added - np.repeat(starts[after - 1], spans[after - 1] - 1)
        days = np.busday_offset((before // DAY).astype("M8[D]"), working, "backward", week)
        between = days.astype(np.int64) * DAY + before % DAY
    elif observed.dated and observed.step.endswith(("month", "months", "quarter", "year")):
        between = _in_nearest_month(between, before)
    elif observed.dated and not (times[:1000] % DAY).any():
        between = np.round(between / DAY) * DAY
    observed.times[added] = between


def _in_nearest_month(times: Floats, like: Floats) -> Floats:
    """Each time moved to the day of the month that `like` has, which may be its last."""

    def start(moments: Floats, later: int = 0) -> Floats:
        months = moments.astype("M8[s]").astype("M8[M]") + np.timedelta64(later, "M")
        return np.asarray(months.astype("M8[s]"), np.float64)

    into = like - start(like)
    within = times - into + 14 * DAY
    last = start(within, 1) - DAY + like % DAY
    return np.where(like + DAY >= start(like, 1), last, np.minimum(start(within) + into, last))


def _moment(time: float, dated: bool) -> str:
    if not dated or abs(time) > 1e12:
        return f"{time:.12g}"
    return str(np.datetime64(round(time), "s")).replace("T", " ").removesuffix(" 00:00:00")
