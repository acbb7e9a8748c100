"""Reading and printing numbers as people write them: `0.25`, `1/3`, `25%`, `0,25`."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational, Real
from typing import NamedTuple

from markov_core.errors import MarkovError, quoted

MAX_NUMBER_LENGTH = 1_000
MAX_EXPONENT = 400


def number_pattern(decimal: str) -> str:
    """The grammar of a number whose decimal mark is "." or ",". It suits both `re` and Arrow."""
    group = ("," if decimal == "." else ".") + "'’ \u00a0\u202f"
    whole = rf"[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+|[0-9]+"
    space = "[ \t\u00a0\u202f]{0,9}"
    return (
        rf"^(?P<sign>[-+−(]?){space}(?:[$€£¥]{space}(?P<minus>-?))?"
        rf"(?P<digits>(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
        rf"(?:[eE](?P<exponent>[-+]?[0-9]+))?{space}(?P<unit>[%$€£¥]?)\)?$"
    )


_GRAMMARS = {mark: re.compile(number_pattern(mark)) for mark in ".,"}
_TYPOGRAPHY = str.maketrans("−–⁄０１２３４５６７８９．，／％", "--/0123456789.,/%")
_LONGEST_EXACT_DECIMAL = 20
_LONGEST_DENOMINATOR = 10 ** (MAX_NUMBER_LENGTH // 2 - 1)
_MOST_DENOMINATOR_BITS = 10_000
_SHORT_BITS = 900


class Typed(NamedTuple):
    """A number as it was typed."""

    value: Fraction
    rounding: Fraction
    """Half its last digit if it is a non-zero decimal, which printing may have cost; else 0."""


def decimal_marks(text: str) -> str:
    """The decimal marks under which the text is a number, without a fraction bar.

    >>> [decimal_marks(text) for text in ("0,25", "1,234.5", "1,200", "12", "twelve")]
    [',', '.', '.,', '.,', '']
    """
    if len(text) > MAX_NUMBER_LENGTH or text.startswith("(") != text.endswith(")"):
        return ""
    return "".join(mark for mark, grammar in _GRAMMARS.items() if grammar.fullmatch(text))


@lru_cache(maxsize=4096)
def read_typed(text: str, decimal: str = "") -> Typed:
    """Read one number exactly. Empty text is 0.

    Where a mark could group thousands or start the decimals, as in 1,200, it starts the decimals
    unless `decimal` is the other mark.
    """
    if len(text) > MAX_NUMBER_LENGTH:
        raise MarkovError(
            f"{quoted(text)} is longer than {MAX_NUMBER_LENGTH:,} characters. Round it."
        )
    # Compatibility forms spell out ½, but would run 1½ and 10² together.
    spelled = unicodedata.normalize("NFKC", text) if len(text.strip()) == 1 else text
    top, bar, bottom = (spelled.translate(_TYPOGRAPHY).strip() or "0").partition("/")
    value, last_digit, percent = _read_decimal(top.strip(), decimal, text)
    if bar:
        divisor, _, percent_below = _read_decimal(bottom.strip(), decimal, text)
        if percent or divisor < 0:
            raise _not_a_number(text)
        if not divisor:
            raise MarkovError(f"{quoted(text)} divides by zero. Change the denominator.")
        value, percent = value / divisor, percent_below
    if percent:
        value, last_digit = value / 100, last_digit / 100
    _check_range(value, text)
    return Typed(value, last_digit / 2 if value and not bar and last_digit < 1 else Fraction(0))


def _read_decimal(part: str, decimal: str, text: str) -> tuple[Fraction, Fraction, bool]:
    """A decimal's value, the worth of its last digit, and whether it has a percent sign."""
    marks = decimal_marks(part)
    mark = marks if len(marks) < 2 else decimal or ("," if "," in part else ".")
    if not mark or not (found := _GRAMMARS[mark].fullmatch(part)):
        raise _not_a_number(text)
    exponent = int(found["exponent"] or 0)
    if abs(exponent) > MAX_EXPONENT:
        raise _out_of_range(text)
    last_digit = Fraction(10) ** (exponent - len(found["digits"].partition(mark)[2]))
    size = int("".join(filter(str.isdigit, found["digits"]))) * last_digit
    negative = found["minus"] or found["sign"] not in ("", "+")
    return -size if negative else size, last_digit, found["unit"] == "%"


def _not_a_number(text: str) -> MarkovError:
    return MarkovError(f"{quoted(text)} is not a number. Write it like 0.25, 1/3 or 25%.")


def _check_range(number: Fraction, given: object) -> None:
    # Comparing with floats is slow, and a ratio of short integers cannot be out of range.
    long = number.numerator.bit_length() + number.denominator.bit_length() > _SHORT_BITS
    if long and not math.ulp(0.0) <= abs(number) <= 1e300:
        raise _out_of_range(given)


def _out_of_range(text: object) -> MarkovError:
    return MarkovError(f"{quoted(text)} is out of range. Use a size from 1e-323 to 1e300, or 0.")


def parse_number(value: object, place: str = "") -> Fraction:
    """Text or a Python number as a fraction; a float counts as the decimal that it prints as.

    `place` opens the error message, as in "Row 2, column 3".

    >>> [str(parse_number(cell)) for cell in ("0,25", "1/3", "25%", "", 0.1)]
    ['1/4', '1/3', '1/4', '0', '1/10']
    """
    try:
        if isinstance(value, Rational):
            number = Fraction(int(value.numerator), int(value.denominator))
            _check_range(number, value)
            return number
        return read_typed(repr(float(value)) if isinstance(value, Real) else str(value)).value
    except MarkovError as error:
        raise MarkovError(f"{place}: {error}" if place else str(error)) from None


def parse_probability(value: object, place: str = "") -> Fraction:
    """Like `parse_number`, for a probability, weight or count: it may not be negative."""
    number = parse_number(value, place)
    if number < 0:
        opening = f"{place}: " if place else ""
        raise MarkovError(f"{opening}{quoted(value)} is negative. Use 0 or more.")
    return number


def exact_sum(numbers: Iterable[Fraction]) -> Fraction:
    """Their sum, refused where the common denominator would be too long to work with."""
    numerators: defaultdict[int, int] = defaultdict(int)
    for number in numbers:
        numerators[number.denominator] += number.numerator
    total = Fraction(0)
    for denominator, numerator in numerators.items():
        total += Fraction(numerator, denominator)
        if total.denominator.bit_length() > _MOST_DENOMINATOR_BITS:
            raise MarkovError("The fractions are too long to add up. Write them as decimals.")
    return total


def format_cell(value: Fraction | float) -> str:
    """An entry as text that reads back as the same number; the nearest float if it is too long."""
    if isinstance(value, Fraction) and value.denominator < _LONGEST_DENOMINATOR:
        return format_exact(value)
    return repr(float(value)).removesuffix(".0")


def format_exact(value: Fraction) -> str:
    """Text that reads back as exactly this number: a decimal if one ends soon, else a fraction.

    >>> format_exact(Fraction(19, 20)), format_exact(Fraction(1, 3))
    ('0.95', '1/3')
    """
    scaled, remainder = divmod(value.numerator * 10**_LONGEST_EXACT_DECIMAL, value.denominator)
    if remainder or value.denominator == 1:
        return str(value)
    return f"{Decimal(f'{scaled}e-{_LONGEST_EXACT_DECIMAL}'):f}".rstrip("0")


def format_number(value: float | Fraction, digits: int = 4) -> str:
    """A number for reading, to `digits` significant digits. Nothing short of 1 prints as 1.

    >>> [format_number(x) for x in (0.375, 2 / 3, 12345.6, 6.6236e27, 0.99999, math.inf)]
    ['0.375', '0.6667', '12,346', '6.624e27', '0.99999', '∞']
    """
    number = float(value) + 0.0  # Adding 0 turns -0.0 into 0.0.
    if math.isinf(number):
        return "∞" if number > 0 else "-∞"
    if 10**digits - 0.5 <= abs(number) < 1e12:
        return f"{number:,.0f}"
    if 1e-12 < 1 - number < 10**-digits:
        digits = math.ceil(-math.log10(1 - number) - 1e-6)
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{number:,.{digits}g}")


def format_percent(value: float | Fraction, digits: int = 3) -> str:
    """A share as a percentage. Nothing short of certain prints as 100%.

    >>> format_percent(0.375), format_percent(0.014671350, digits=5), format_percent(0.99999)
    ('37.5%', '1.4671%', '99.999%')
    """
    share = float(value)
    if 1e-12 < 1 - share < 10**-digits:
        digits = math.ceil(-math.log10(1 - share) - 1e-6)
    return f"{format_number(100 * share, digits)}%"


def format_log(log: float, digits: int = 4) -> str:
    """The number that has this natural logarithm, however small or large.

    >>> format_log(math.log(0.25)), format_log(-1000), format_log(-math.inf)
    ('0.25', '5.076e-435', '0')
    >>> format_log(-435 * math.log(10) - 1e-9)
    '1e-435'
    """
    if not 700 < abs(log) < math.inf:
        return format_number(math.exp(log), digits)
    exponent, rest = divmod(log / math.log(10), 1)
    mantissa, _, carry = f"{10**rest:.{digits - 1}e}".partition("e")
    return f"{float(mantissa):g}e{int(exponent) + int(carry)}"
