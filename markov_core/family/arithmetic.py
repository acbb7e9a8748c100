"""What each sign and function of an expression does, to one number or to an array of them.

Numbers are exact until they grow too long or a function such as `exp` makes them floats. An array
of objects is worked entry by entry in the same way, and an array of floats by NumPy. What has no
value, such as 1/0, is NaN: a rule may hold one at a state to which it does not apply.
"""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
import scipy

from markov_core.errors import MarkovError

MAX_EXACT_BITS = 4_000
"""A fraction longer than this goes on as a float, so that no step of a calculation is slow."""

_ROUNDING = 2.0**-50
_WHOLE_FLOATS = 2.0**53
_LARGEST_EXACT_COMB = 1_000


@dataclass(frozen=True)
class Operation:
    exact: Callable[..., Any]
    floats: Callable[..., Any]
    arguments: int = 2

    def __call__(self, *values: Any) -> Any:
        arrays = [value for value in values if isinstance(value, np.ndarray)]
        if not arrays:
            return self._once(*values)
        with np.errstate(all="ignore"):
            if arrays[0].dtype == object:
                return np.frompyfunc(self._once, len(values), 1)(*values)
            return self.floats(*map(as_floats, values))

    def _once(self, *values: Any) -> Any:
        if any(isinstance(value, float) for value in values) and not any(map(is_formula, values)):
            return _in_floats(self.floats, *values)
        try:
            return _shortened(self.exact(*values))
        except MarkovError:
            raise
        except (ArithmeticError, ValueError):
            return math.nan


def as_floats(value: Any) -> Any:
    """A number or an array, with NaN for what is too large."""
    is_array = isinstance(value, np.ndarray)
    try:
        return value.astype(float, copy=False) if is_array else np.float64(value)
    except OverflowError:
        return np.vectorize(as_floats, [float])(value) if is_array else np.float64(math.nan)


def _in_floats(function: Callable[..., Any], *values: Any) -> Any:
    with np.errstate(all="ignore"):
        result = function(*map(as_floats, values))
    if result.dtype == bool:
        return int(result)
    return float(result) if np.isfinite(result) else math.nan


def _bits(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _shortened(value: Any) -> Any:
    if not isinstance(value, int | Fraction):
        return value
    if _bits(value) > MAX_EXACT_BITS:
        return float(value)
    return int(value) if value.denominator == 1 else value


def can_be_added(values: Iterable[Any]) -> bool:
    """Whether the fractions among these have a common denominator short enough to work with."""
    common = 1
    for denominator in {value.denominator for value in values if isinstance(value, Fraction)}:
        if (common := math.lcm(common, denominator)).bit_length() > MAX_EXACT_BITS:
            return False
    return True


def difference(left: Any, right: Any) -> Any:
    """In floats, with 0 where rounding is all that is left: a stray 1e-17 would be an arrow."""
    result = left - right
    return result * (np.abs(result) > _ROUNDING * np.abs(right))


def _divide(top: Any, bottom: Any) -> Any:
    return (Fraction(top) if isinstance(top, int) else top) / bottom


def _power(base: Any, exponent: Any) -> Any:
    if not isinstance(base, int | Fraction):
        return base**exponent
    if exponent.denominator != 1 or (_bits(base) - 1) * abs(exponent) > MAX_EXACT_BITS:
        return _in_floats(np.power, base, exponent)
    return Fraction(base) ** exponent


def _floor(value: Any) -> Any:
    nearest = np.rint(value)
    return np.where(difference(value, nearest) == 0, nearest, np.floor(value))


def _remainder(top: Any, bottom: Any) -> Any:
    return np.where(np.abs(top) < _WHOLE_FLOATS, np.mod(top, bottom), np.nan)


def _comb(total: Any, chosen: Any) -> Any:
    if total.denominator != 1 or chosen.denominator != 1:
        return math.nan
    if not 0 <= chosen <= total:
        return 0
    if total > _LARGEST_EXACT_COMB and min(chosen, total - chosen) > 20:
        return _in_floats(scipy.special.comb, total, chosen)
    return math.comb(int(total), int(chosen))


def _factorial(count: Any) -> Any:
    if count % 1 == 0 and count < _LARGEST_EXACT_COMB:
        return math.factorial(int(count))
    return math.nan


def _float_factorial(count: Any) -> Any:
    return np.where((count >= 0) & (count % 1 == 0), scipy.special.gamma(count + 1), np.nan)


def _xor(left: Any, right: Any) -> Any:
    whole = (left % 1 == 0) & (right % 1 == 0) & (np.abs(left) + np.abs(right) < _WHOLE_FLOATS)
    return np.where(whole, left.astype(np.int64) ^ right.astype(np.int64), np.nan)


def _comparison(test: Callable[[Any, Any], Any]) -> Operation:
    return Operation(test, lambda left, right: test(difference(left, right), 0))


def _irrational(function: Callable[[Any], Any]) -> Operation:
    return Operation(partial(_in_floats, function), function, 1)


ADD = Operation(operator.add, lambda left, right: difference(left, -right))
SUBTRACT = Operation(operator.sub, difference)
MULTIPLY = Operation(operator.mul, np.multiply)
DIVIDE = Operation(_divide, lambda top, bottom: np.where(bottom == 0, np.nan, top / bottom))
POWER = Operation(_power, np.power)
QUOTIENT = Operation(operator.floordiv, lambda top, bottom: _floor(top / bottom))
REMAINDER = Operation(operator.mod, _remainder)
EQUAL, UNEQUAL, LESS, AT_MOST, MORE, AT_LEAST = map(
    _comparison, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
)
BOTH = Operation(lambda left, right: bool(left and right), np.logical_and)
EITHER = Operation(lambda left, right: bool(left or right), np.logical_or)
NOT = Operation(operator.not_, np.logical_not, 1)

FUNCTIONS = {
    "min": Operation(min, np.minimum),
    "max": Operation(max, np.maximum),
    "abs": Operation(abs, np.abs, 1),
    "comb": Operation(_comb, lambda total, chosen: scipy.special.comb(total, chosen)),
    "factorial": Operation(_factorial, _float_factorial, 1),
    "xor": Operation(lambda left, right: int(_in_floats(_xor, left, right)), _xor),
    "floor": Operation(math.floor, _floor, 1),
    "ceil": Operation(math.ceil, lambda value: -_floor(-value), 1),
    "sqrt": _irrational(np.sqrt),
    "exp": _irrational(np.exp),
    "log": _irrational(np.log),
}


def choose(test: Any, chosen: Any, other: Any) -> Any:
    """`chosen` where the test holds. What the other side holds there does not matter."""
    if not isinstance(test, np.ndarray):
        return chosen if test else other
    if test.dtype == object:
        return np.where(test.astype(bool), np.asarray(chosen, object), np.asarray(other, object))
    return np.where(test, as_floats(chosen), as_floats(other))


def within(value: Any, least: Any, most: Any) -> Any:
    return BOTH(AT_LEAST(value, least), AT_MOST(value, most))


def among(value: Any, *members: Any) -> Any:
    return reduce(EITHER, (EQUAL(value, member) for member in members), 0)


def jump(value: Any, *table: Any) -> Any:
    """The value, or what it leads to: the table holds its keys and then where each leads."""
    result, count = value, len(table) // 2
    for key, end in zip(table[:count], table[count:], strict=True):
        result = choose(EQUAL(value, key), end, result)
    return result


def is_formula(value: object) -> bool:
    return not isinstance(value, int | float | Fraction)
