"""The unit in which a chain counts time, and lengths of time as words."""

import math
import re
from fractions import Fraction

from markov_core.errors import MarkovError, quoted
from markov_core.probabilities import format_number, parse_number

STEP = "step"
TIME_UNIT = "time unit"
"""The unit of rates for which none was named."""
LONGEST_UNIT = 40

SECONDS = {
    "second": 1.0,
    "minute": 60.0,
    "hour": 3_600.0,
    "day": 86_400.0,
    "week": 7 * 86_400.0,
    "month": 365.25 * 86_400 / 12,
    "quarter": 365.25 * 86_400 / 4,
    "year": 365.25 * 86_400,
}
"""The length of each unit of the clock and the calendar."""


def unit_name(unit: object, default: str) -> str:
    """A unit as it is kept: in the singular, if it is one of `SECONDS`.

    >>> unit_name("Years", STEP), unit_name("shift", STEP), unit_name(None, STEP)
    ('year', 'shift', 'step')
    """
    name = "" if unit is None else str(unit).strip()[:LONGEST_UNIT]
    singular = name.lower().removesuffix("s")
    return singular if singular in SECONDS else name or default


def plural(unit: str) -> str:
    """
    >>> [plural(unit) for unit in ("day", "century", "h", "ms")]
    ['days', 'centuries', 'h', 'ms']
    """
    if len(unit) <= 2 or unit.endswith("s"):
        return unit
    return re.sub(r"(?<=[^aeiou])y$", "ie", unit) + "s"


def duration(length: float | Fraction, unit: str, digits: int = 4) -> str:
    """
    >>> duration(4.2, "year"), duration(1, "year")
    ('4.2 years', '1 year')
    """
    number = format_number(length, digits)
    return f"{number} {unit if number == '1' else plural(unit)}"


def period_name(length: float, unit: str) -> str | None:
    """The unit that is this long, if there is one.

    >>> period_name(0.25, "year"), period_name(1, "shift"), period_name(2, "year")
    ('quarter', 'shift', None)
    """
    if length == 1:
        return unit
    seconds = length * SECONDS.get(unit, math.nan)
    return next((name for name, span in SECONDS.items() if math.isclose(span, seconds)), None)


def parse_time(value: object, name: str = "The time") -> float:
    """A length of time, which may not be negative."""
    time = parse_number(value, name)
    if time < 0:
        raise MarkovError(f"{name} must be 0 or more, not {quoted(value)}.")
    return float(time)


def round_time(time: float) -> float:
    """The least of 1, 2 and 5 times a power of ten that is not below this.

    >>> round_time(0.13), round_time(50), round_time(0)
    (0.2, 50.0, 0.0)
    """
    if not time:
        return 0.0
    power = math.floor(math.log10(time))
    return next(size for lead in (1, 2, 5, 10) if (size := float(f"{lead}e{power}")) >= time)
