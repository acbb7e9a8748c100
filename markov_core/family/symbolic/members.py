"""A family's general member, whose entries are formulas, and many members made from it at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from markov_core.chain.transitions import MAX_EXACT_STATES
from markov_core.errors import MarkovError
from markov_core.family.moves import Chain, Moves
from markov_core.family.rules import Rules
from markov_core.family.symbolic.rational_functions import Field, Polynomial
from markov_core.linalg.matrices import check_states, edges, from_edges
from markov_core.numerics import Floats

if TYPE_CHECKING:
    from markov_core.family.chain_family import ChainFamily

_MOST_CANCELLATION = 1_000


def formula_chain(
    family: "ChainFamily", values: Mapping[str, object], helpers: Sequence[str] = ()
) -> tuple[Chain, Field]:
    """The chain in the letters that have no value, for exact questions only."""
    numbers = family.read_values(values, family.structural_letters)
    free = sorted(set(family.letters) - set(numbers))
    field = Field([*helpers, *free])
    names, rows = family.moves(numbers | {name: field.letter(name) for name in free})
    check_states(len(names), MAX_EXACT_STATES, "A formula", "Use fewer states.")
    if not isinstance(rows, list):
        raise MarkovError("These rules make too many moves for a formula. Use smaller sizes.")
    rows = [{to: field.of(value) for to, value in row.items()} for row in rows]
    return Moves(names, rows).chain(family.source.rates), field


def letters_of(general: Chain) -> dict[str, Any]:
    """The letters of a chain from `formula_chain`, as formulas that combine with its entries."""
    entries: Any = (entry for row in general.exact or () for entry in row.values())
    if (entry := next(entries, None)) is None:
        raise MarkovError("The chain has no moves.")
    return {name: entry.field.letter(name) for name in entry.field.letters}


def quick_members(
    family: "ChainFamily", letter: str, points: Sequence[Any], others: Mapping[str, object]
) -> Iterator[Chain | None]:
    """The chain at each float, each entry being worked out for all of them at once.

    It gives None wherever an entry is not plainly positive, for the exact way to settle.
    """
    # Dividing by the total hides a weight that is 0 or negative.
    weighted = isinstance(family.source, Rules) and family.source.weights
    try:
        if weighted or not all(isinstance(point, float) for point in points):
            raise MarkovError
        general, field = formula_chain(family, {k: v for k, v in others.items() if k != letter})
        tails, heads, formulas = edges(general.entries(exact=True))
        xs, entries = np.array(points), map(field.of, formulas)
        with np.errstate(all="ignore"):
            table = np.array([_values(e.top, xs) / _values(e.bottom, xs) for e in entries])
    except (MarkovError, OverflowError):
        yield from (None for _ in points)
        return
    for column in table.reshape(len(tails), len(points)).T:
        matrix = from_edges(tails, heads, column, len(general), column)
        yield general.from_checked(matrix, general.states) if (column > 0).all() else None


def _values(polynomial: Polynomial, xs: Floats) -> Any:
    """NaN where the terms cancel so far that digits are lost."""
    coefficients = np.zeros(polynomial.total_degree() + 1)
    for (power,), value in polynomial.terms():
        coefficients[power] = int(value)
    found, size = polyval(xs, coefficients), polyval(np.abs(xs), np.abs(coefficients))
    return np.where(size < _MOST_CANCELLATION * np.abs(found), found, np.nan)
