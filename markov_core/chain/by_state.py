"""Between the names that callers use and the arrays, one entry a state, that are computed with."""

from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.transitions import Transitions
from markov_core.chain.validation import start_row
from markov_core.linalg.matrices import Numbers
from markov_core.numerics import Bools
from markov_core.probabilities import parse_probability


def start_distribution(chain: Transitions, start: object, exact: bool = False) -> Numbers:
    """A state, or one probability a state, as a distribution: in fractions if `exact`."""
    if not exact:
        return chain.start_vector(start)
    (floats,), known = start_row(start, chain.positions)
    given = [known[0].get(at, 0) for at in range(len(chain))] if known else floats
    fractions = np.array([parse_probability(share) for share in given])
    return fractions / fractions.sum()


def state_mask(chain: Transitions, states: object) -> Bools:
    """True at one state or several."""
    chosen = np.zeros(len(chain), dtype=bool)
    chosen[chain.positions_of(states)] = True
    return chosen


def state_series(chain: Transitions, values: Any, name: str) -> "pd.Series[Any]":
    """An answer by state."""
    return pd.Series(values, chain.index, name=name)
