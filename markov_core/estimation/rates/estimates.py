"""Rates from a log of changes."""

import numpy as np
from scipy.special import gammaincinv, xlogy

from markov_core.estimation.rates.spans import Spans
from markov_core.numerics import Bools, Floats


class CountedRates:
    """Each rate is its count of changes over the time at risk (Albert, 1962).

    Tables have a row and a column a state, and NaN where the data cannot pin a rate down. The 95%
    bounds are stacked as lower, then upper.
    """

    def __init__(self, spans: Spans, allowed: Bools) -> None:
        self.allowed, self.counts = allowed, spans.counts(len(allowed))
        self.at_risk = spans.times_at_risk(len(allowed))[:, None]
        with np.errstate(all="ignore"):
            self.rates = np.where(allowed, self.counts / self.at_risk, 0)
        self.rates[np.isinf(self.rates)] = np.nan
        self.log_likelihood = float(np.nansum(xlogy(self.counts, self.rates)) - self.counts.sum())

    def bounds(self) -> Floats:
        return np.where(self.allowed, poisson_bounds(self.counts, self.at_risk), 0)

    def leaving_bounds(self) -> Floats:
        """For the total of each row."""
        bounds = poisson_bounds(self.counts.sum(axis=1), self.at_risk[:, 0])
        return np.where(self.allowed.any(axis=1), bounds, 0)

    def draws(self, count: int, random: np.random.Generator) -> Floats:
        """From the posterior under Jeffreys' prior, for the moves that were seen."""
        shapes = np.where(self.counts > 0, self.counts + 0.5, 0)
        counts = random.gamma(shapes, size=(count, *shapes.shape))
        return np.asarray(counts / self.at_risk.clip(min=1e-300))


def poisson_bounds(counts: Floats, exposures: Floats) -> Floats:
    """Garwood's exact 95% interval for a Poisson rate (Biometrika, 1936).

    >>> poisson_bounds(np.array([10.0]), np.array([1.0])).round(3).ravel()
    array([ 4.795, 18.39 ])
    """
    distinct, places = np.unique(counts, return_inverse=True)
    ends = np.nan_to_num([gammaincinv(distinct, 0.025), gammaincinv(distinct + 1, 0.975)])
    lower, upper = ends[:, places]
    with np.errstate(all="ignore"):
        return np.array([np.where(exposures > 0, lower / exposures, 0), upper / exposures])
