"""Finding the periods that a regular series lacks."""

import numpy as np
from numpy.typing import NDArray

from markov_core.chain.units import SECONDS, duration
from markov_core.errors import counted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.observed import Observed
from markov_core.files.table.blocks import ranges
from markov_core.files.times.dates import DAY
from markov_core.numerics import Floats, Ints

LONGEST_HOLIDAY = 7
"""Working days; a weekday series that lacks more in a row has a gap."""
MONTHS = {"month": 1, "quarter": 3, "year": 12}

_ABSENT_STEPS = 100_000
_STEPS_JUDGED = 200_000
_TOLERANCE = 0.13  # Months have 28 to 31 days, and clocks jitter.
_WORKING_WEEKS = ("1111100", "1111001", "1111110")


def steps_of(times: Floats, offsets: Ints) -> Floats:
    """The time from each observation to the next; NaN at the end of a sequence."""
    steps, ends = np.diff(times), offsets[1:-1]
    steps[ends[(ends > 0) & (ends < len(times))] - 1] = np.nan
    return steps


def step_name(length: float, unit: str) -> str:
    """A step's length in words, if its unit is known.

    >>> step_name(300, "second"), step_name(31 * DAY, "second"), step_name(1, "year")
    ('5 minutes', 'month', 'year')
    """
    for name, span in reversed(SECONDS.items()) if unit else ():
        number = length * SECONDS[unit] / span
        slack = 0.085 / max(number, 1) if name in MONTHS else 1e-6
        if (number > 0.9 and abs(number - round(number)) <= slack) or name == "second":
            number = round(number) if number > 0.9 and name != "second" else number
            return name if number == 1 else duration(number, name)
    return ""


def _usual_share_needed(step: float, periodic: bool, observed: Observed) -> float:
    """Visits a minute or a day apart are common in logs too, so they need more evidence."""
    if periodic:
        one, several = 0.35, 0.5
    elif observed.dated and step >= 0.9 * DAY:
        one, several = (0.55, 0.55) if step >= 6 * DAY else (0.51, 0.7)
    else:
        one, several = 0.6, 0.85 if observed.dated else 0.7
    return several if len(observed.offsets) > 2 else one


def mark_gaps(observed: Observed, times: Floats, wanted: bool | str | None, periodic: bool) -> None:
    """Put a missing step in for each period that a regular series lacks."""
    offsets, room = observed.offsets, _ABSENT_STEPS + 3 * len(times)
    steps = steps_of(times[:_STEPS_JUDGED], offsets)
    moving, ties = steps[steps > 0], np.count_nonzero(steps == 0)
    if ties:
        _note_repeats(observed, times)
    if not len(moving):
        return
    step = float(np.quantile(moving, 0.25, method="lower"))
    ratios = moving / step
    even, short = np.mean(abs(ratios - 1) <= _TOLERANCE), np.mean(ratios < 1 - _TOLERANCE)
    needed = _usual_share_needed(step, periodic, observed)
    regular = bool(even >= needed and short <= 0.1 and 4 * ties <= len(moving))
    if wanted == "steps" and not ties and (step > 1 or not observed.dated):
        # Readings on a grid are a series however many are lost. Any clock has a grid of seconds.
        on_grid = abs(ratios - ratios.round().clip(1)).max() <= _TOLERANCE
        regular |= bool(on_grid and (ratios.mean() - 1) * len(times) <= room)
    breaking = regular if wanted in (None, "steps") else bool(wanted)
    observed.found["gaps"] = "steps" if wanted == "steps" else breaking
    observed.uneven = not (regular and (breaking or even == 1))
    observed.step = "" if observed.uneven else step_name(step, observed.unit)
    if breaking:
        _insert_gaps(observed, times, step, room * regular)
    elif wanted is not False and (len(offsets) == 2 or even > 0.3):
        observed.notes.append("The times are uneven, so no period counts as missing.")


def _note_repeats(observed: Observed, times: Floats) -> None:
    twice = (steps_of(times, observed.offsets) == 0) & (np.diff(observed.codes) == 0)
    if twice.any():
        observed.notes.append(
            f"Counted as staying put: {counted(twice.sum(), 'row')} with the time and state of "
            f"the row before, as on line {observed.lines[twice.argmax() + 1]:,}."
        )


def _insert_gaps(observed: Observed, times: Floats, step: float, room: int) -> None:
    """Each absent period is a missing step if there is room for all, and else each gap is one."""
    before = np.flatnonzero(steps_of(times, observed.offsets) > 1.5 * step)
    monthly = observed.dated and observed.step.removesuffix("s").endswith(tuple(MONTHS))
    months = monthly * round(step / SECONDS["month"])
    periods = (times[before + 1] - times[before]) / (months * SECONDS["month"] or step)
    absent = np.clip(periods.round() - 1, 1, 1e12).astype(np.int64)
    daily = observed.dated and len(before) and abs(step / DAY - 1) < _TOLERANCE
    if week := _working_week(days := _days(times), before) if daily else "":
        observed.notes.append("The series skips weekends, so they and holidays are not gaps.")
        observed.step = "working day"
        absent = np.busday_count(days[before] + np.timedelta64(1, "D"), days[before + 1], week)
        before, absent = before[absent > LONGEST_HOLIDAY], absent[absent > LONGEST_HOLIDAY]
    if not len(before):
        return
    what = f"Nothing is counted across {counted(len(before), 'gap')} in the times"
    if observed.found["gaps"] == "steps":
        what = f"The times lack {counted(absent.sum(), 'period')}, each a missing step"
    first = " and ".join(_moment(time, observed.dated) for time in times[before[0] :][:2])
    observed.notes.append(f"{what}, {'the first ' * (len(before) > 1)}between {first}.")
    if 0 < room < absent.sum():
        observed.notes.append("The gaps are so long that each stands as one missing step.")
    spans = np.ones(len(times), np.int64)
    spans[before] += absent if absent.sum() <= room else 1
    rows, later = observed.spread(spans), ranges(np.zeros_like(spans), spans)
    added = np.flatnonzero(later)
    rows, later = rows[added], later[added]
    if week:
        shifts = (np.busday_offset(days[rows], later, "backward", week) - days[rows]).astype(float)
    elif months:
        month = _days(times[rows] + DAY).astype("M8[M]")  # A last day stays the last.
        shifts = ((month + later * months).astype("M8[D]") - month.astype("M8[D]")).astype(float)
    else:
        shifts = (times[rows + 1] - times[rows]) * later / spans[rows] / DAY
    assert observed.times is not None
    observed.times[added] = np.minimum(times[rows] + shifts * DAY, times[rows + 1])
    observed.codes[added], observed.lines[added] = GAP, 0


def _days(times: Floats) -> NDArray[np.datetime64]:
    # A midnight with a time zone may fall late on the day before.
    shift = DAY / 4 if np.median(times[:1000] % DAY) > 0.8 * DAY else 0
    return ((times + shift) // DAY).astype("M8[D]")


def _working_week(days: NDArray[np.datetime64], before: Ints) -> str:
    """The days that a daily series keeps to, from Monday, if its holes fall on the others."""
    seen = np.bincount((days[:_STEPS_JUDGED].astype(np.int64) + 3) % 7, minlength=7)
    for week in _WORKING_WEEKS:
        working, starts, ends = np.array(list(week)) == "1", days[before], days[before + 1]
        spanned = np.busday_count(starts, ends, ~working).any()
        enough = week == _WORKING_WEEKS[0] or seen[working].min() >= 4
        if enough and spanned and 20 * seen[~working].sum() < seen[working].mean():
            return week
    return ""


def _moment(time: float, dated: bool) -> str:
    if not dated or abs(time) > 1e12:
        return f"{time:.12g}"
    return str(np.datetime64(round(time), "s")).replace("T", " ").removesuffix(" 00:00:00")
