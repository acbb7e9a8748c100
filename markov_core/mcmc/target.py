"""The weights of a target, for the Metropolis and Gibbs samplers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from markov_core.amounts import parse_amount
from markov_core.errors import MarkovError
from markov_core.probabilities import parse_probability

MAX_EXACT_STATES = 200
"""A sampler with more states than this is worked out in floating point."""


def read_weights(given: Any, place: Callable[[int], str], exact: bool) -> Any:
    """A flat array of checked weights: fractions if `exact`, else floats of at most 1."""
    if given.dtype == object:
        amounts = (parse_amount(cell, place(at)) for at, cell in enumerate(given))
        given = np.array([parse_probability(each, place(at)) for at, each in enumerate(amounts)])
    else:
        for at in np.flatnonzero(~(np.isfinite(given) & (given >= 0)))[:1]:
            parse_probability(float(given[at]), place(at))
    if not given.any():
        raise MarkovError("Every weight is 0. Give at least one a positive value.")
    return given if exact else (given / given.max()).astype(np.float64)
