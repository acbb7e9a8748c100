"""What both ways of estimating give, and the estimates from a log of changes."""

from typing import Protocol

import numpy as np
from scipy.special import gammaincinv, xlogy

from markov_core.estimation.rates.spans import Spans
from markov_core.numerics import Bools, Floats


class Estimates(Protocol):
    """Tables have a row and a column a state; bounds are stacked as lower, then upper."""

    rates: Floats
    """NaN where the data cannot pin a rate down."""
    log_likelihood: float

    def bounds(self, level: float) -> Floats: ...

    def leaving_bounds(self, level: float) -> Floats:
        """For the total of each row."""

    def draws(self, count: int, random: np.random.Generator) -> Floats:
        """Tables of rates, spread as the estimates' uncertainty is."""


class CountedRates:
    """Each rate is its count of changes over the time at risk (Albert, 1962)."""

    def __init__(self, spans: Spans, allowed: Bools) -> None:
        self.allowed, self.counts = allowed, spans.counts(len(allowed))
        self.at_risk = spans.times_at_risk(len(allowed))[:, None]
        with np.errstate(all="ignore"):
            self.rates = np.where(allowed, self.counts / self.at_risk, 0)
        self.rates[np.isinf(self.rates)] = np.nan
        self.log_likelihood = float(np.nansum(xlogy(self.counts, self.rates)) - self.counts.sum())

    def bounds(self, level: float) -> Floats:
        return np.where(self.allowed, poisson_bounds(self.counts, self.at_risk, level), 0)

    def leaving_bounds(self, level: float) -> Floats:
        bounds = poisson_bounds(self.counts.sum(axis=1), self.at_risk[:, 0], level)
        return np.where(self.allowed.any(axis=1), bounds, 0)

    def draws(self, count: int, random: np.random.Generator) -> Floats:
        """From the posterior under Jeffreys' prior, for the moves that were seen."""
        shapes = np.where(self.counts > 0, self.counts + 0.5, 0)
        counts = random.gamma(shapes, size=(count, *shapes.shape))
        return np.asarray(counts / self.at_risk.clip(min=1e-300))


def poisson_bounds(counts: Floats, exposures: Floats, level: float) -> Floats:
    """Garwood's exact interval for a Poisson rate (Biometrika, 1936).

    >>> poisson_bounds(np.array([10.0]), np.array([1.0]), 0.95).round(3).ravel()
    array([ 4.795, 18.39 ])
    """
    tail, (distinct, places) = (1 - level) / 2, np.unique(counts, return_inverse=True)
    ends = np.nan_to_num([gammaincinv(distinct, tail), gammaincinv(distinct + 1, 1 - tail)])
    lower, upper = ends[:, places]
    with np.errstate(all="ignore"):
        return np.array([np.where(exposures > 0, lower / exposures, 0), upper / exposures])
