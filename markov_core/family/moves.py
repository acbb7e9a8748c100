"""What cells and rules both come to once their letters have values, and the chain made of it."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.validation import Names
from markov_core.family.arithmetic import as_floats, is_formula
from markov_core.probabilities import format_number

Chain = MarkovChain | ContinuousChain


class Moves(NamedTuple):
    names: Names
    rows: Any
    """Checked entries: for each row a dictionary by column, or else a CSR array of floats."""

    def chain(self, rates: bool, exact: bool = True) -> Chain:
        """With `exact`, it keeps the entries as they are unless one of them is a float."""
        kind = ContinuousChain if rates else MarkovChain
        if not isinstance(self.rows, list):
            return kind.from_checked(self.rows, self.names)
        rows = tuple({to: _entry(row[to]) for to in sorted(row) if row[to]} for row in self.rows)
        matrix = np.zeros((len(rows), len(rows)))
        for floats, row in zip(matrix, rows, strict=True):
            floats[list(row)] = [float(value) for value in row.values()]
            exact = exact and not any(isinstance(value, float) for value in row.values())
            exact = exact and all(floats[list(row)]) and (rates or sum(row.values()) == 1)
        return kind.from_checked(matrix, self.names, rows if exact else None)


def _entry(value: Any) -> Any:
    return Fraction(value) if isinstance(value, int) else value


def shown(value: Any) -> str:
    """A number or a formula, for a message."""
    if is_formula(value):
        return str(value)
    return format_number(as_floats(value), 12 if abs(value - 1) < 1e-3 else 4)


def fault_of(value: Any) -> str:
    """Why this cannot be a probability or a rate, as the end of a sentence; else ""."""
    if not is_formula(value) and not math.isfinite(as_floats(value)):
        return "divides by zero, is too large or has no value"
    return f"is {shown(value)}, which is negative" if value < 0 else ""
