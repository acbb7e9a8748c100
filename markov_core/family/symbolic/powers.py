"""Pⁿ as formulas in n, and P(t) as formulas in t, from the eigenvalues.

The resolvent R(x) = (xI - P)⁻¹ is the fundamental matrix of a chain that is left at rate x - 1, so
the usual elimination gives it. Its poles are the eigenvalues, and Pⁿ is the sum of the residues of
xⁿ R(x). Likewise P(t) is that of exp(xt) (xI - Q)⁻¹ (Higham, Functions of Matrices, section 1.2).
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import sympy

from markov_core.chain.transitions import start_distribution
from markov_core.errors import MarkovError
from markov_core.family.moves import Chain
from markov_core.family.symbolic.rational_functions import Field, RationalFunction, coefficients
from markov_core.family.symbolic.typesetting import factored, to_sympy
from markov_core.linalg.fundamental_matrix import FundamentalMatrix
from markov_core.linalg.matrices import identity

ROOT, POLE = "√", "?"
HELPERS = (ROOT, POLE)
"""The field's first letters, which no user can type: a square root, and the resolvent's x."""


def power_formulas(chain: Chain, field: Field, time: str, start: object = None) -> pd.DataFrame:
    """The matrix in the letter `time`, or its one row for a start."""
    matrix, x = chain.entries(exact=True), field.letter(POLE)
    resolvent = FundamentalMatrix(matrix, np.full(len(chain), x if chain.is_continuous else x - 1))
    starts = identity(len(chain), matrix)
    index = chain.index
    if start is not None:
        starts, index = [start_distribution(chain, start, True)], pd.Index(["start"])
    known: dict[str, Any] = {}

    def formula(entry: RationalFunction) -> Any:
        if (key := f"{entry.top}/{entry.bottom}") not in known:
            known[key] = sympy.Add(*_residues(entry, sympy.Symbol(time), chain.is_continuous))
        return known[key]

    rows = [[formula(field.of(entry)) for entry in resolvent.solve_left(row)] for row in starts]
    return pd.DataFrame(rows, index, chain.index, dtype=object)


def _residues(entry: RationalFunction, time: Any, continuous: bool) -> Iterator[Any]:
    field, x = entry.field, entry.field.letter(POLE)
    for factor, count in entry.bottom.factor()[1]:
        *lower, leading = coefficients(field, factor, HELPERS.index(POLE))
        if len(lower) > 2:
            raise MarkovError(
                f"Some eigenvalues are roots of a polynomial of degree {len(lower)} that does not "
                "factor, so there is no readable formula."
            )
        if len(lower) == 1:
            pole = -lower[0] / leading
            for order, weight in _weights(entry * (x - pole) ** count, pole, count):
                yield to_sympy(weight) * _kernel(to_sympy(pole), order, time, continuous)
        elif lower:
            middle = field.of(-lower[1] / (2 * leading))
            square = middle * middle - lower[0] / leading
            # With the factor written as (x - pole)(x - other), the pole is simple to take out.
            pole, other = middle + field.letter(ROOT), middle - field.letter(ROOT)
            regular = entry * (((x - middle) ** 2 - square) / (x - other)) ** count
            for order, weight in _weights(regular, pole, count):
                yield _pair(*_split(weight, square), middle, square, order, time, continuous)


def _weights(regular: RationalFunction, pole: Any, count: int) -> Iterator[tuple[int, Any]]:
    """The coefficient of 1 / (x - pole)^(order + 1), for each order."""
    for taken in range(count):
        if taken:
            regular = regular.field.of(regular.derivative(POLE))
        weight = regular.substituted(POLE, pole) / math.factorial(taken)
        yield count - 1 - taken, regular.field.of(weight)


def _kernel(pole: Any, order: int, time: Any, continuous: bool) -> Any:
    """The residue of xⁿ, or of exp(xt), over (x - pole)^(order + 1)."""
    if continuous:
        return time**order / math.factorial(order) * sympy.exp(pole * time)
    if pole == 0:
        return sympy.KroneckerDelta(time, order)
    return _choices(time, order) * pole ** (time - order)


def _choices(time: Any, order: int) -> Any:
    return sympy.Mul(*(time - taken for taken in range(order))) / math.factorial(order)


def _split(weight: RationalFunction, square: RationalFunction) -> tuple[Any, Any]:
    """The a and b for which the weight is a + b √square."""
    (a, b), (c, d) = (
        [sum(part * square**at for at, part in enumerate(parts[odd::2])) for odd in (0, 1)]
        for parts in (coefficients(weight.field, p, 0) for p in (weight.top, weight.bottom))
    )
    norm = weight.field.of(c * c - square * d * d)
    return (a * c - square * b * d) / norm, (b * c - a * d) / norm


def _pair(a: Any, b: Any, middle: Any, square: Any, order: int, time: Any, continuous: bool) -> Any:
    """The terms of the eigenvalues middle ± √square, as waves if they are complex numbers."""
    (top, above), (bottom, below) = (factored(square.field, p) for p in (square.top, square.bottom))
    powers = [*above, *((base, -count) for base, count in below)]
    # Either sign of the root will do, since both are used.
    outside = sympy.Mul(*(base ** (count // 2) for base, count in powers))
    inside = sympy.Mul(*(base for base, count in powers if count % 2))
    waves = inside == 1 and top * bottom < 0
    size = sympy.sqrt(sympy.Rational(abs(top), abs(bottom))) * outside
    root = size * sympy.sqrt(inside if top * bottom > 0 else -inside)
    a, b, middle = to_sympy(a), to_sympy(b), to_sympy(middle)
    if waves and continuous:
        angle, envelope = size * time, _kernel(middle, order, time, True)
    elif waves and middle.is_number and size.is_number:
        angle = sympy.atan2(size, middle) * (time - order)
        envelope = _kernel(sympy.sqrt(middle**2 + size**2), order, time, False)
    else:
        roots = (root, -root)
        return sympy.Add(
            *((a + b * r) * _kernel(middle + r, order, time, continuous) for r in roots)
        )
    return envelope * (2 * a * sympy.cos(angle) - 2 * b * size * sympy.sin(angle))
