"""Finding the periods that a regular series lacks."""

from typing import NamedTuple

import numpy as np

from markov_core.errors import counted
from markov_core.estimation.sequences import GAP
from markov_core.files.reading.observed import Observed
from markov_core.files.times.dates import DAY
from markov_core.numerics import Floats, Ints

LONGEST_HOLIDAY = 7
"""Working days; a weekday series that lacks more in a row has a gap."""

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
    return Rhythm(step, float(even), float(short), ties / (ties + len(moving)))


def is_regular(rhythm: Rhythm, periods: bool, subjects: bool, dated: bool) -> bool:
    """Whether this is a series with a fixed period, rather than a log of events.

    Visits a minute or a day apart are common in logs too, so they need more evidence than years.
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


def looks_regular(times: Floats) -> bool:
    """Whether a sample of times, in any order, is one regular series."""
    rhythm = rhythm_of(np.sort(times), np.array([0, len(times)]))
    return is_regular(rhythm, periods=False, subjects=False, dated=False)


def find_gaps(times: Floats, offsets: Ints, step: float, dated: bool) -> tuple[Ints, bool]:
    """The observations that follow a missing period, and whether the series skips weekends."""
    after = np.flatnonzero(steps_of(times, offsets) > 1.5 * step) + 1
    if not (dated and len(after) and abs(step / DAY - 1) < _TOLERANCE):
        return after, False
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
            return after[missed > LONGEST_HOLIDAY], True
    return after, False


def mark_gaps(observed: Observed, wanted: bool | None, dated: bool, periodic: bool) -> None:
    """Put a gap wherever a regular series lacks a period."""
    times, offsets = observed.times, observed.offsets
    assert times is not None
    rhythm = rhythm_of(times, offsets)
    regular = is_regular(rhythm, periodic, len(offsets) > 2, dated)
    observed.found["gaps"] = bool(rhythm.step and (regular if wanted is None else wanted))
    if not observed.found["gaps"]:
        if wanted is None and rhythm.step and (len(offsets) == 2 or rhythm.even > 0.3):
            observed.notes.append("The times are uneven, so no period counts as missing.")
        return
    after, weekdays = find_gaps(times, offsets, rhythm.step, dated)
    if weekdays:
        observed.notes.append("The series skips weekends, so they and holidays are not gaps.")
    if len(after):
        first = " and ".join(_moment(time, dated) for time in times[after[0] - 1 :][:2])
        observed.notes.append(
            f"Nothing is counted across {counted(len(after), 'gap')} in the times, "
            f"{'the first ' * (len(after) > 1)}between {first}."
        )
        observed.codes = np.insert(observed.codes, after, GAP)
        observed.times = np.insert(times, after, times[after - 1] + rhythm.step)
        observed.offsets = offsets + np.searchsorted(after, offsets)


def _moment(time: float, dated: bool) -> str:
    if not dated or abs(time) > 1e12:
        return f"{time:.12g}"
    return str(np.datetime64(round(time), "s")).replace("T", " ").removesuffix(" 00:00:00")
