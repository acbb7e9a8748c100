"""Ratios of polynomials in the letters, which pass through the exact methods in place of fractions.

Sums and products are kept in lowest terms by Henrici's method (Knuth, The Art of Computer
Programming, 4.5.1), on FLINT's polynomials. Every operation is small, because a polynomial that
grows too large ends the job, so other threads never wait long.
"""

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce, total_ordering
from typing import Any

from flint import Ordering, fmpz_mpoly_ctx

from markov_core.errors import MarkovError
from markov_core.family.arithmetic import as_floats

MAX_TERMS = 1_500
MAX_DEGREE = 200
MAX_COEFFICIENT_BITS = 2_000
MAX_LETTERS = 26
MAX_SECONDS = 1.0
"""Of processor time, for one question."""

Polynomial = Any


class FormulaTooLarge(MarkovError):
    def __init__(self) -> None:
        super().__init__("The formula is too large. Give some letters values, or use fewer states.")


class Field:
    """The rational functions of some letters, for the length of one question."""

    def __init__(self, letters: Sequence[str]) -> None:
        if len(letters) > MAX_LETTERS:
            raise FormulaTooLarge
        self.letters = tuple(letters)
        self.ring = fmpz_mpoly_ctx.get(("x", max(len(letters), 1)), Ordering.lex)
        self.one = self.ring.constant(1)
        self.deadline = time.thread_time() + MAX_SECONDS

    def letter(self, name: str) -> "RationalFunction":
        return RationalFunction(self, self.ring.gen(self.letters.index(name)), self.one)

    def of(self, value: Any) -> "RationalFunction":
        if isinstance(value, RationalFunction):
            return value
        if isinstance(value, float):
            raise MarkovError(
                "Formulas need exact entries, such as 1/3 or 0.25, with no exp or log."
            )
        top, bottom = int(value.numerator), int(value.denominator)
        return RationalFunction(self, self.ring.constant(top), self.ring.constant(bottom))

    def check(self, *polynomials: Polynomial) -> None:
        for polynomial in polynomials:
            if (
                len(polynomial) > MAX_TERMS
                or polynomial.total_degree() > MAX_DEGREE
                or polynomial.leading_coefficient().bit_length() > MAX_COEFFICIENT_BITS
            ):
                raise FormulaTooLarge
        if time.thread_time() > self.deadline:
            raise FormulaTooLarge

    def product(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(left) * len(right) > MAX_TERMS * 100:
            raise FormulaTooLarge
        return left * right


@total_ordering
class RationalFunction:
    """`top` over `bottom`, with no common factor.

    The exact methods compare entries only with 0, to find the arrows, and with 1, to cut off
    rounding. So one that depends on a letter counts as a half in `<` and in `float`.
    """

    __slots__ = ("bottom", "field", "top")

    is_formula = True
    denominator = 1
    """For the checks on the length of fractions. A formula is limited by its `Field` instead."""

    def __init__(self, field: Field, top: Polynomial, bottom: Polynomial) -> None:
        field.check(top, bottom)
        if bottom.leading_coefficient() < 0:
            top, bottom = -top, -bottom
        self.field, self.top, self.bottom = field, top, bottom

    def __add__(self, other: Any) -> Any:
        if not other:
            return self
        other, times = self.field.of(other), self.field.product
        shared = self.bottom if self.bottom == other.bottom else self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / shared, other.bottom / shared
        top = times(self.top, theirs) + times(other.top, mine)
        self.field.check(top)
        common = top.gcd(shared)
        return RationalFunction(self.field, top / common, times(mine, other.bottom / common))

    def __mul__(self, other: Any) -> Any:
        if not other:
            return other
        other, times = self.field.of(other), self.field.product
        left, right = self.top.gcd(other.bottom), other.top.gcd(self.bottom)
        top = times(self.top / left, other.top / right)
        return RationalFunction(self.field, top, times(self.bottom / right, other.bottom / left))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "RationalFunction":
        return RationalFunction(self.field, -self.top, self.bottom)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * self.field.of(other).inverse()

    def __rtruediv__(self, other: Any) -> Any:
        return self.inverse() * other

    def inverse(self) -> "RationalFunction":
        if not self:
            raise ZeroDivisionError
        return RationalFunction(self.field, self.bottom, self.top)

    def __pow__(self, exponent: Any) -> Any:
        if exponent != int(exponent):
            raise MarkovError("Formulas need whole exponents.")
        if abs(exponent) > MAX_DEGREE:
            raise FormulaTooLarge
        base, result = self if exponent >= 0 else self.inverse(), self.field.of(1)
        for _ in range(abs(int(exponent))):
            result *= base
        return result

    def derivative(self, letter: str) -> Any:
        at, times = self.field.letters.index(letter), self.field.product
        rise, fall = self.top.derivative(at), self.bottom.derivative(at)
        top = times(rise, self.bottom) - times(self.top, fall)
        bottom = times(self.bottom, self.bottom)
        self.field.check(top, bottom)
        common = top.gcd(bottom)
        return RationalFunction(self.field, top / common, bottom / common)

    def substituted(self, letter: str, value: Any) -> Any:
        """Its value where the letter is this number or formula."""
        at = self.field.letters.index(letter)

        def horner(polynomial: Polynomial) -> Any:
            parts = reversed(coefficients(self.field, polynomial, at))
            return reduce(lambda total, part: part + total * value, parts, self.field.of(0))

        return horner(self.top) / horner(self.bottom)

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return Fraction(int(self.top.leading_coefficient()), int(self.bottom.leading_coefficient()))

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, RationalFunction):
            return bool(self.top == other.top and self.bottom == other.bottom)
        return self.constant is not None and bool(self.constant == other)

    def __float__(self) -> float:
        return 0.5 if (constant := self.constant) is None else float(as_floats(constant))

    def __lt__(self, other: Any) -> bool:
        return float(self) < float(other)

    def __str__(self) -> str:
        from markov_core.family.symbolic.typesetting import as_text, to_sympy

        return as_text(to_sympy(self))


def coefficients(field: Field, polynomial: Polynomial, at: int) -> list[RationalFunction]:
    """Of each power of one letter, from the lowest."""
    parts: list[dict[tuple[int, ...], Any]] = [{} for _ in range(polynomial.degrees()[at] + 1)]
    for powers, value in polynomial.terms():
        parts[powers[at]][(*powers[:at], 0, *powers[at + 1 :])] = value
    return [RationalFunction(field, field.ring.from_dict(part), field.one) for part in parts]
