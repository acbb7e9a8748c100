"""Rates from visits: the maximum of the likelihood, and how sharply the data fix each rate.

The search is over x = √(rate × time in the state), the root of a move's expected count. On that
scale every rate is about equally well known, and a rate of 0 is an ordinary point.
"""

import math
from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.optimize import brentq, minimize

from markov_core.caching import cached
from markov_core.errors import MarkovError
from markov_core.estimation.intervals import Z
from markov_core.estimation.rates.likelihood import VisitLikelihood
from markov_core.estimation.rates.spans import Spans
from markov_core.numerics import Bools, Floats, Progress

MAX_ITERATIONS = 500
WALD_ERROR = 1.0
"""A rate whose logarithm has a larger standard error gets its interval from the profile."""

_FULL_CURVATURE = 4.0
"""That of minus the log-likelihood in x, had every change been seen."""
_FLAT = 1e-3
_STEP = 1e-5
_FASTEST = 1e8
"""Jumps in the longest span: beyond it, rounding would steer the search."""

Objective = Callable[[Floats], tuple[float, Floats]]


class MaximumLikelihoodRates:
    """Like `CountedRates`. Intervals are Wald's on the logarithm, as in R's msm, or profile."""

    def __init__(self, spans: Spans, allowed: Bools, exact: Bools, progress: Progress) -> None:
        self.allowed, self.likelihood = allowed, VisitLikelihood(spans, exact)
        size, lengths, evaluations = len(allowed), spans.lengths, count(1)
        at_risk = spans.times_at_risk(size).clip(min=lengths.mean())
        self.scales = at_risk[np.nonzero(allowed)[0]]
        self.largest = np.sqrt(self.scales * min(1e4 / lengths.min(), _FASTEST / lengths.max()))
        # The number of evaluations is not known beforehand, so the bar slows as it fills.
        self.report: Callable[[], None] = lambda: progress(
            1 - math.exp(-next(evaluations) / (30 + 2 * allowed.sum()))
        )
        self.roots, self.curvature = self._maximum(np.sqrt(spans.counts(size)[allowed] + 0.5))
        self.covariance = _inverse(self.curvature)
        self.log_likelihood = -self._objective(self.roots)[0]
        self.errors = np.sqrt(self.covariance.diagonal())
        self.weak = np.flatnonzero(2 * self.errors > WALD_ERROR * self.roots).tolist()
        self.rates = self._table(self.roots)
        loose = np.zeros(len(self.roots))
        loose[[at for at in self.weak if not self._is_pinned(at)]] = np.nan
        self.rates[allowed] += loose
        self.report = lambda: None
        progress(1)

    def _table(self, roots: Floats) -> Floats:
        table = np.zeros((*roots.shape[:-1], *self.allowed.shape))
        table[..., self.allowed] = roots**2 / self.scales
        return table

    def _objective(self, roots: Floats) -> tuple[float, Floats]:
        """Minus the log-likelihood, and its gradient."""
        self.report()
        within = roots.clip(-self.largest, self.largest)
        value, gradient = self.likelihood(self._table(within))
        return -value, -2 * gradient[self.allowed] * roots / self.scales * (within == roots)

    def _maximum(self, start: Floats) -> tuple[Floats, Floats]:
        """The best roots, and the second derivatives there. It raises unless they are a peak."""
        # Rounding in a long sum hides a slight slope, and the search would hunt for it in vain.
        slope = float(np.clip(1e-8 * self.likelihood.weights.sum(), 1e-5, 1e-2))
        roots = _descend(self._objective, start, np.eye(len(start)) / _FULL_CURVATURE, slope)[1]
        roots = np.minimum(np.abs(roots), self.largest)
        value, gradient = self._objective(roots)
        at_zero = np.where(roots < 1e-2, 0, roots)
        if (at_zero != roots).any() and (tried := self._objective(at_zero))[0] < value + 1e-6:
            roots, gradient = at_zero, tried[1]
        nudged = roots - _STEP * np.eye(len(roots))
        curvature = np.array([gradient - self._objective(one)[1] for one in nudged]) / _STEP
        curvature = (curvature + curvature.T).reshape(len(roots), len(roots)) / 2
        climb = gradient @ _inverse(curvature, _FLAT) @ gradient / 2
        if not climb < _FLAT or np.linalg.eigvalsh(curvature).min(initial=0) < -100 * _FLAT:
            raise MarkovError(
                "The fit has not converged: the likelihood was still rising when the search "
                "stopped, so there are no estimates. Allow fewer moves, or merge some states."
            )
        return roots, curvature

    @cached
    def _drop(self, at: int, root: float) -> float:
        """How far the log-likelihood falls if this root is fixed, and the others do their best."""
        others, moved = np.arange(len(self.roots)) != at, self.roots.clip(min=0.1)
        moved[at] = root

        def objective(free: Floats) -> tuple[float, Floats]:
            moved[others] = free
            value, gradient = self._objective(moved)
            return value, gradient[others]

        guess = _inverse(self.curvature[np.ix_(others, others)], 0.1)
        return _descend(objective, moved[others], guess, 1e-2)[0] + self.log_likelihood

    @cached
    def _profile_end(self, at: int, upper: bool) -> float:
        """The root at which the profile likelihood has fallen by half the χ² quantile."""
        near = self.roots[at]

        def excess(root: float) -> float:
            drop = 0 if root == self.roots[at] else max(self._drop(at, root), 0)
            return float(math.sqrt(2 * drop) - Z)

        far = 0.0
        if upper:
            far = near + 1.2 * Z * min(self.errors[at], 1 + near)
            while excess(far) < 0:
                if far >= self.largest[at]:
                    return math.inf
                near, far = far, 3 * far
        elif excess(far := near / 1e4) < 0:
            return 0.0
        return float(brentq(excess, near, far, xtol=1e-3 * max(near, far)))

    def _is_pinned(self, at: int) -> bool:
        """Not if the data would put up with any larger rate, or with a whole range equally."""
        root = self.roots[at]
        aside = (self._profile_end(at, True) - root) / 5
        tried = [other for other in (root + aside, root - aside) if other > 0]
        return bool(aside < math.inf and all(self._drop(at, other) > _FLAT for other in tried))

    def bounds(self) -> Floats:
        with np.errstate(all="ignore"):
            factors = np.exp(Z * self.errors / self.roots)
            ends = np.array([self.roots / factors, self.roots * factors])
        for at in self.weak:
            ends[:, at] = [self._profile_end(at, upper) for upper in (False, True)]
        return self._table(ends)

    def leaving_bounds(self) -> Floats:
        """By the delta method on the logarithm; where that is too rough, from the rates' bounds."""
        leaving = self.rates.sum(axis=1)
        slopes = (np.arange(len(leaving))[:, None] == np.nonzero(self.allowed)[0]) * (
            2 * self.roots / self.scales
        )
        with np.errstate(all="ignore"):
            errors = np.sqrt(((slopes @ self.covariance) * slopes).sum(axis=1)) / leaving
            factors = np.exp(Z * errors)
            wald = np.array([leaving / factors, leaving * factors])
        return np.where(errors <= WALD_ERROR, wald, self.bounds().sum(axis=2))

    def draws(self, count: int, random: np.random.Generator) -> Floats:
        """The roots are drawn from their normal approximation."""
        normal = random.standard_normal((count, len(self.roots)))
        return self._table(self.roots + normal @ np.linalg.cholesky(self.covariance).T)


def _descend(
    objective: Objective, start: Floats, covariance: Floats, slope: float
) -> tuple[float, Floats]:
    """The least value that BFGS finds, and where."""
    if not len(start):
        return objective(start)[0], start
    options = {"gtol": slope, "maxiter": MAX_ITERATIONS, "hess_inv0": covariance}
    found = minimize(objective, start, jac=True, method="BFGS", options=options)  # type: ignore[call-overload]
    return found.fun, found.x


def _inverse(curvature: Floats, least: float = 1e-8) -> Floats:
    """The inverse, with flat directions given a little curvature."""
    values, vectors = np.linalg.eigh(curvature)
    inverse = (vectors / values.clip(min=least)) @ vectors.T
    return np.asarray((inverse + inverse.T) / 2)
