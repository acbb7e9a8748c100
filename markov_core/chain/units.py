"""The unit in which a chain counts time, and lengths of time as words."""

import math
import re
from fractions import Fraction

from markov_core.errors import MarkovError, quoted
from markov_core.labels import label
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

_SHORT = {"s": "second", "sec": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day"}
_LENGTH = re.compile(r"\s*(\d{1,15}\.?\d*(?:e-\d+)?|\.\d+)?\s*([a-z]*)\s*")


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
    >>> [plural(unit) for unit in ("day", "century", "h", "ms", "step of 2 days")]
    ['days', 'centuries', 'h', 'ms', 'steps of 2 days']
    """
    if " of " in unit:
        noun, rest = unit.split(" of ", 1)
        return f"{plural(noun)} of {rest}"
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


def period_name(length: float, unit: str) -> str:
    """The unit of a step that is this long.

    >>> period_name(0.25, "year"), period_name(1, "shift"), period_name(2, "year")
    ('quarter', 'shift', 'step of 2 years')
    """
    if length == 1:
        return unit
    seconds = length * SECONDS.get(unit, math.nan)
    named = (name for name, span in SECONDS.items() if math.isclose(span, seconds))
    return next(named, STEP if unit.startswith(STEP) else f"{STEP} of {duration(length, unit)}")


def unit_named(word: str) -> str:
    singular = word if word in _SHORT else word.removesuffix("s")
    return singular if singular in SECONDS else _SHORT.get(singular, "")


def parse_length(length: object) -> tuple[float, str]:
    """A number and its unit, if it has one.

    >>> parse_length("30min"), parse_length("year"), parse_length(2.5)
    ((30.0, 'minute'), (1.0, 'year'), (2.5, ''))
    """
    if (found := _LENGTH.fullmatch(label(length).lower())) and any(found.groups()):
        number, unit = float(found[1] or 1), unit_named(found[2])
        if number > 0 and (unit or not found[2]):
            return number, unit
    raise MarkovError(
        f"{quoted(length)} is not a length of time. Give one such as “30min”, “2 days”, “month” "
        "or a number above 0."
    )


def parse_time(value: object, name: str = "The time", unit: str = STEP) -> float:
    """A length of time in `unit`, which may not be negative. It may name a unit of its own.

    >>> parse_time("1/4"), parse_time("6 months", unit="year"), parse_time("week", unit="day")
    (0.25, 0.5, 7.0)
    """
    found = _LENGTH.fullmatch(value.lower()) if isinstance(value, str) else None
    if found and (own := unit_named(found[2])):
        if unit not in SECONDS:
            raise MarkovError(
                f"{quoted(value)} cannot be measured in {plural(unit)}. Give a plain number, or "
                "give the chain a unit of time, such as a year."
            )
        return float(found[1] or 1) * SECONDS[own] / SECONDS[unit]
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
