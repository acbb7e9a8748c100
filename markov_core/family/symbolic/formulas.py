"""Answers as formulas: the exact methods, run on a chain whose entries are rational functions."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import sympy

from markov_core.family.symbolic.members import formula_chain
from markov_core.family.symbolic.powers import HELPERS, power_formulas
from markov_core.family.symbolic.typesetting import factored, to_sympy
from markov_core.linalg.graph import components

if TYPE_CHECKING:
    from markov_core.family.chain_family import ChainFamily

_Values = Mapping[str, object]


def formulas(family: "ChainFamily", question: Callable[[Any], Any], values: _Values) -> Any:
    return to_sympy(question(formula_chain(family, values)[0]))


def time_letter(family: "ChainFamily") -> str:
    names = ("t", "s", "time_") if family.source.rates else ("n", "k", "steps_")
    return next((name for name in names if name not in family.letters), "τ′")


def power(family: "ChainFamily", start: object, values: _Values) -> Any:
    table = power_formulas(*formula_chain(family, values, HELPERS), time_letter(family), start)
    return table if start is None else table.iloc[0].rename("probability")


def exceptions(family: "ChainFamily", values: _Values) -> list[Any]:
    chain, field = formula_chain(family, values)
    vanishing: dict[Any, list[tuple[int, int]]] = {}
    for tail, row in enumerate(chain.exact or ()):
        for head, entry in row.items():
            for factor, _ in factored(field, field.of(entry).top)[1]:
                vanishing.setdefault(factor, []).append((tail, head))
    usual, found = components(chain.entries()), []
    for factor, arrows in vanishing.items():
        matrix = chain.entries().copy()
        matrix[tuple(np.transpose(arrows))] = 0
        changed = not all(map(np.array_equal, components(matrix), usual))
        if changed and can_vanish(factor):
            found.append(equation(factor))
    return sorted(found, key=str)


def poles(found: Iterable[Any]) -> list[Any]:
    """The equations at which these formulas divide by 0."""
    powers = {power for formula in found for power in formula.atoms(sympy.Pow)}
    bases = {power.base for power in powers if power.exp.is_negative and power.base.free_symbols}
    return sorted((equation(base) for base in bases if can_vanish(base)), key=str)


def can_vanish(factor: Any) -> bool:
    """Whether it can be 0 at letters that are not negative, as 1 + p cannot."""
    constant, rest = factor.as_coeff_Add()
    return not constant or min(rest.as_coefficients_dict().values()) < 0


def equation(factor: Any) -> Any:
    """That the factor is 0, as one would say it: p = 1/2, or p + q = 1."""
    constant, rest = factor.as_coeff_Add()
    content, rest = (-rest if constant else rest).as_content_primitive()
    return sympy.Eq(rest, constant / content, evaluate=False)
