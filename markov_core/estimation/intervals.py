"""95% intervals for transition probabilities and for long-run shares."""

from typing import Any

import numpy as np
from scipy import linalg

from markov_core.numerics import Floats

_Z = 1.959963984540054
"""The normal distribution's 97.5th percentile."""


def wilson(count: Any, total: Any) -> tuple[Floats, Floats]:
    """Wilson's score interval for a share. With no data it is the whole of 0 to 1.

    >>> [round(float(end), 6) for end in wilson(3, 6)]
    [0.187616, 0.812384]
    """
    count, total = np.asarray(count, float), np.asarray(total, float)
    spread = count * (total - count) / np.where(total > 0, total, 1)
    centre, reach = count + _Z**2 / 2, _Z * np.sqrt(np.maximum(spread, 0) + _Z**2 / 4)
    low = np.where(count > 0, (centre - reach) / (total + _Z**2), 0.0)
    high = np.where(count < total, (centre + reach) / (total + _Z**2), 1.0)
    return low, high


def long_run_intervals(
    matrix: Floats, stationary: Floats, totals: Floats, members: Floats
) -> tuple[Floats, Floats]:
    """Intervals for the long-run share of each set of states; `members` has a 0/1 column a set.

    By the delta method. With Z = (I - P + 1π)⁻¹, a change dP moves π by π dP Z, and row i of P
    is a multinomial share of `totals[i]` steps. The variance becomes an effective number of
    independent observations, for Wilson's interval. Each row is given one more step, drawn from
    π, so that a row which has shown a single outcome does not pass for certain.
    """
    effects = linalg.solve(np.eye(len(matrix)) - matrix + stationary, members)
    rows = (matrix * totals[:, None] + stationary) / (totals[:, None] + 1)
    by_row = rows @ effects**2 - (rows @ effects) ** 2
    variance = (stationary**2 / np.maximum(totals, 1)) @ by_row
    shares = np.minimum(stationary @ members, 1)
    effective = shares * (1 - shares) / np.maximum(variance, 1e-300)
    low, high = wilson(shares * effective, effective)
    certain = members.all(axis=0) | ~members.any(axis=0)
    return np.where(certain, shares, low), np.where(certain, shares, high)
