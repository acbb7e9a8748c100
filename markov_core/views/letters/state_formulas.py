"""A formula of the state, such as `2x + y`, in place of a typed cell for each state."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from markov_core.chain.analysis.probability.notation import state_numbers
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, listing, quoted
from markov_core.family.arithmetic import is_formula
from markov_core.family.expressions import parse_expression


def variables_of(model: ChainModel) -> dict[str, list[Any]]:
    """Each variable's value in each state: those of the rules, or else x for numbered states."""
    if model.rules and not model.fault:
        names = [name.strip() for name, _ in model.rules.variables if name.strip()]
        points = zip(*(map(int, state.split(",")) for state in model.chain.states), strict=True)
        return dict(zip(names, map(list, points), strict=True))
    try:
        return {} if "x" in model.letters else {"x": state_numbers(model.chain)}
    except MarkovError:
        return {}


def in_each_state(
    model: ChainModel, text: str, place: str, letters: Mapping[str, Any], states: list[str]
) -> dict[str, Any]:
    """The formula's value in each of these states, at these values of the letters."""
    variables = variables_of(model)
    known = [*variables, *letters]
    expression = parse_expression(text, place, known)
    if unknown := [name for name in expression.letters if name not in known]:
        usable = f"It can use {listing(known, 12, spell=str)}." if known else "Give a number."
        raise MarkovError(f"{place} cannot use {quoted(unknown[0])}. {usable}")
    rows = model.chain.positions_of(states)
    arrays = {name: np.array(values, object)[rows] for name, values in variables.items()}
    values = np.broadcast_to(
        np.array(expression.evaluate({**letters, **arrays}), object), len(rows)
    )
    for state, value in zip(states, values, strict=True):
        if not is_formula(value) and value != value:
            raise MarkovError(f"{place}, {quoted(text)}, has no value in {quoted(state)}.")
    return {s: v if is_formula(v) else v + 0 for s, v in zip(states, values, strict=True)}
