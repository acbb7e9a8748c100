"""Non-negative numbers of any size, for chains whose answers or workings leave the float range.

Each is a pair (m, e), worth m × 2^(256 e). A complex number is only the pair's container.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from markov_core.linalg.matrices import Numbers, group_totals
from markov_core.numerics import Floats, Ints

TOO_LARGE = sys.float_info.max
"""Stands for an answer that is finite but beyond the largest float, about 1.8e308."""

BITS = 256
ZERO = complex(0, -(2.0**60))


@dataclass(frozen=True)
class ExtendedFloat:
    pairs: Any

    def __getitem__(self, where: Any) -> "ExtendedFloat":
        return ExtendedFloat(self.pairs[where])

    def __mul__(self, other: "ExtendedFloat | Floats") -> "ExtendedFloat":
        left, right = self.pairs, extended(other).pairs
        return ExtendedFloat(left.real * right.real + 1j * (left.imag + right.imag))

    def __truediv__(self, other: "ExtendedFloat | Floats") -> "ExtendedFloat":
        left, right = self.pairs, extended(other).pairs
        return ExtendedFloat(left.real / right.real + 1j * (left.imag - right.imag))


def extended(values: ExtendedFloat | Floats) -> ExtendedFloat:
    if isinstance(values, ExtendedFloat):
        return values
    exponents = (np.frexp(values)[1] + BITS // 2) // BITS
    return ExtendedFloat(
        np.where(values > 0, np.ldexp(values, -BITS * exponents) + 1j * exponents, ZERO)
    )


def to_floats(values: Any) -> Numbers:
    """Floats from extended ones, the tiny ones 0 and the huge ones `TOO_LARGE`. Others pass by."""
    if not isinstance(values, ExtendedFloat):
        return values
    bits = BITS * values.pairs.imag.clip(-16, 16).astype(np.int32)
    with np.errstate(over="ignore", under="ignore"):
        return np.minimum(np.ldexp(values.pairs.real, bits), TOO_LARGE)


def scattered(values: Any, where: Any, background: Numbers) -> Any:
    """The background with these values, extended or not, put in."""
    if not isinstance(values, ExtendedFloat):
        background[where] = values
        return background
    whole = extended(background)
    whole.pairs[where] = values.pairs
    return whole


def normalised_by_group(values: Any, groups: Ints) -> Any:
    """Each value, extended or not, divided by the total of its group."""
    if not isinstance(values, ExtendedFloat):
        return values / group_totals(values, groups)[groups]
    tops = np.full(groups.max() + 1, ZERO.imag)
    np.maximum.at(tops, groups, values.pairs.imag)
    lowered = ExtendedFloat(values.pairs - 1j * tops[groups])
    return lowered / group_totals(to_floats(lowered), groups)[groups]
