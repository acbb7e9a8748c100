"""95% intervals for shares and for their differences."""

from typing import Any

import numpy as np
import scipy  # Its `special` is slow to import, and is loaded on first use.

from markov_core.numerics import Floats

Z = 1.959963984540054
"""The normal distribution's 97.5th percentile."""


def wilson(share: Any, trials: Any) -> tuple[Floats, Floats]:
    """Wilson's score interval (1927) for a share of so many trials. With none it is 0 to 1.

    >>> [round(float(end), 6) for end in wilson(0.5, 6)]
    [0.187616, 0.812384]
    """
    share, trials = np.asarray(share, float), np.asarray(trials, float)
    centre = share * trials + Z**2 / 2
    reach = Z * np.sqrt(np.maximum(trials * share * (1 - share), 0) + Z**2 / 4)
    low = np.where(share * trials > 0, (centre - reach) / (trials + Z**2), 0.0)
    high = np.where((1 - share) * trials > 0, (centre + reach) / (trials + Z**2), 1.0)
    return low, high


def student_widening(df: Any) -> Floats:
    """The factor on a variance with so many degrees of freedom that turns z into Student's t."""
    return (scipy.special.stdtrit(np.maximum(df, 0.5), 0.975) / Z) ** 2  # type: ignore[no-any-return]


def newcombe(first: Any, second: Any) -> tuple[Floats, Floats, Floats]:
    """The difference of two independent shares, with its interval (Newcombe, 1998).

    Each argument holds a share and the two ends of its own interval.

    >>> figures = newcombe((56 / 70, *wilson(56 / 70, 70)), (48 / 80, *wilson(48 / 80, 80)))
    >>> [round(float(figure), 4) for figure in figures]
    [0.2, 0.0524, 0.3339]
    """
    (one, low, high), (other, other_low, other_high) = first, second
    gap = one - other
    return (
        gap,
        gap - np.hypot(one - low, other_high - other),
        gap + np.hypot(high - one, other - other_low),
    )
