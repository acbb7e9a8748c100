"""A typed matrix on its way between probabilities and rates."""

from dataclasses import replace

import numpy as np

from markov_core.chain.continuous.rate_matrix import checked_rates
from markov_core.chain.editing.draft import Draft
from markov_core.document.lettered_draft import Evaluated, expressions_in
from markov_core.errors import MarkovError
from markov_core.probabilities import format_cell, parse_number


def is_generator(draft: Draft) -> bool:
    """Whether a table of numbers has on its diagonal minus the total of each row, and not all 0."""
    try:
        diagonal = [parse_number(row[at]) for at, row in enumerate(draft.cells)]
        if min(diagonal) >= 0:
            return False
        rates, _ = checked_rates(np.array(draft.cells, dtype=object), draft.rows)
    except MarkovError:
        return False
    return all(given or not row.any() for given, row in zip(diagonal, rates, strict=True))


def switched(draft: Draft, worked: Evaluated) -> Draft:
    """The same cells off the diagonal, read the other way. What a row leaves of 1 stays put."""
    expressions = expressions_in(draft)
    if not draft.rates:
        rests = [cell for cell, expression in expressions.items() if expression is None]
        numbers = {(row, column): worked.numbers.cells[row][column] for row, column in rests}
        return replace(draft.with_cells(numbers), rates=True)
    lettered = {row for row, _ in expressions}
    diagonal = {
        (at, at): "rest" if at in lettered else format_cell(1 - total)
        for at, total in enumerate(worked.review.sums)
        if total is not None and total <= 1
    }
    return replace(draft, rates=False).with_cells(diagonal)
