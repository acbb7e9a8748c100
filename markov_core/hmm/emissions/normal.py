"""Each state emits a number from a normal distribution."""

import math
from typing import Any, Self

import numpy as np

from markov_core.caching import cached
from markov_core.errors import MarkovError, counted
from markov_core.hmm.emissions.base import has_no_evidence
from markov_core.hmm.emissions.numeric import NumericEmissions, checked_numbers, sample_of
from markov_core.hmm.observations import Observations
from markov_core.numerics import Bools, Floats, Ints, frozen, kernel

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class NormalEmissions(NumericEmissions):
    """State `i` emits a number from N(`means[i]`, `deviations[i]`²).

    In training, a deviation never falls below `least_deviation` of the data, so no state can
    collapse on a repeated value.

    >>> NormalEmissions(means=[0, 5], deviations=[1, "1/2"]).matrix.tolist()
    [[0.0, 1.0], [5.0, 0.5]]
    """

    kind, noun, columns = "normal", "value", ("mean", "deviation")

    def __init__(self, means: Any, deviations: Any) -> None:
        self.means = frozen(checked_numbers(means, "mean"))
        self.deviations = frozen(checked_numbers(deviations, "deviation"))
        if len(self.means) != len(self.deviations):
            sizes = counted(len(self.means), "mean"), counted(len(self.deviations), "deviation")
            raise MarkovError("There are {} and {}. Give one of each a state.".format(*sizes))
        if (self.deviations <= 0).any():
            state = int((self.deviations <= 0).argmax()) + 1
            raise MarkovError(f"The deviation of state {state} is not above 0. Make it positive.")
        self.matrix = frozen(np.column_stack([self.means, self.deviations]))

    @classmethod
    def like(cls, groups: list[Floats], data: Observations) -> Self:
        # A state that starts narrow would cling to the few values that it was made from.
        low, high = np.quantile(sample_of(data), [0.25, 0.75])
        least = max((high - low) / (2 * len(groups)), least_deviation(data))
        means, deviations = np.array([(group.mean(), group.std()) for group in groups]).T
        return cls(means, np.maximum(deviations, least))

    def log_densities(self, values: Floats) -> Floats:
        return _log_densities(values, self.means, self.deviations)

    def add_statistics(self, totals: Floats, values: Floats, weights: Floats) -> None:
        _add_moments(totals, values, weights, self.means, self.deviations)

    def reestimated(
        self, totals: Floats, data: Observations, pseudocount: float
    ) -> tuple[Self, Bools]:
        unseen = has_no_evidence(totals[0])
        shift, square = totals[1:] / np.where(unseen, 1, totals[0])
        ratios = np.where(unseen, 1, np.sqrt(np.maximum(square - shift**2, 0)))
        least = np.minimum(self.deviations, least_deviation(data))
        means = self.means + shift * self.deviations
        return type(self)(means, np.maximum(ratios * self.deviations, least)), unseen

    def collapsed(self, data: Observations) -> tuple[int, ...]:
        narrowest = np.flatnonzero(self.deviations <= least_deviation(data)).tolist()
        near = {i: abs(data.seen - self.means[i]) < 3 * self.deviations[i] for i in narrowest}
        return tuple(i for i in narrowest if len(np.unique(data.seen[near[i]])) == 1)

    def draw(self, path: Ints, random: np.random.Generator) -> Floats:
        return random.normal(self.means[path], self.deviations[path])


@cached
def least_deviation(data: Observations) -> float:
    """The finest spread that these observations can show.

    That is the deviation, width / √12, of a uniform distribution over a short stretch: one that
    spans a hundredth of the distinct values, where they lie densely (the lower quartile of such
    widths). For rounded data it is the error of rounding. It scales with the unit, and an outlier
    does not move it.
    """
    distinct = np.unique(sample_of(data))
    if len(distinct) == 1:
        distinct = np.unique(data.seen)
    if len(distinct) == 1:
        raise MarkovError(
            "All the values are the same, so they have no spread for a normal distribution to "
            "describe. Give values that differ."
        )
    # Subtraction leaves values that differ only in their last bits, and those count as one.
    low, high = np.quantile(distinct, [0.1, 0.9], method="nearest")
    distinct = distinct[np.diff(distinct, prepend=-np.inf) > 1e-9 * (high - low)]
    lag = len(distinct) // 100 + 1
    width = np.quantile(distinct[lag:] - distinct[:-lag], 0.25, method="lower")
    return float(width) / math.sqrt(12)


@kernel()
def _log_densities(values: Floats, means: Floats, deviations: Floats) -> Floats:
    logs = np.empty((len(values), len(means)))
    scales, heights = 1 / deviations, -np.log(deviations) - _LOG_ROOT_TWO_PI
    for t in range(len(values)):
        value = values[t]
        for j in range(len(means)):
            z = (value - means[j]) * scales[j]
            logs[t, j] = 0.0 if math.isnan(value) else heights[j] - z * z / 2
    return logs


@kernel()
def _add_moments(
    totals: Floats, values: Floats, weights: Floats, means: Floats, deviations: Floats
) -> None:
    """Moments of the standard scores, in which neither the unit nor a large mean costs digits."""
    scales = 1 / deviations
    for t in range(len(values)):
        value = values[t]
        if not math.isnan(value):
            for j in range(len(means)):
                weight, z = weights[t, j], (value - means[j]) * scales[j]
                totals[0, j] += weight
                totals[1, j] += weight * z
                totals[2, j] += weight * z * z
