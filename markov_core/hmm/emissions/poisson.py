"""Each state emits a count from a Poisson distribution."""

from typing import Any, Self

import numpy as np
from scipy.special import gammaln, xlogy

from markov_core.errors import MarkovError
from markov_core.hmm.emissions.base import has_no_evidence
from markov_core.hmm.emissions.numeric import NumericEmissions, checked_numbers
from markov_core.hmm.observations import Observations, observe_numbers
from markov_core.numerics import Bools, Floats, Ints, frozen

MAX_COUNT = 1e12


class PoissonEmissions(NumericEmissions):
    """State `i` emits the count k with probability λᵏ exp(−λ) / k!, where λ is `means[i]`.

    >>> PoissonEmissions(means=[1, 9]).deviations.tolist()
    [1.0, 3.0]
    """

    kind, noun, columns = "poisson", "count", ("mean",)

    def __init__(self, means: Any) -> None:
        self.means = frozen(checked_numbers(means, "mean"))
        for at in np.flatnonzero((self.means < 0) | (self.means > 2 * MAX_COUNT))[:1]:
            raise MarkovError(f"The mean of state {at + 1} cannot be a count's. Use 0 to 1e12.")
        self.matrix, self.deviations = self.means[:, np.newaxis], frozen(np.sqrt(self.means))

    @classmethod
    def observe(cls, data: Any, columns: tuple[str, ...] | None = None) -> Observations:
        counts = observe_numbers(data)
        for block in counts.blocks(1):
            odd = (block.values < 0) | (block.values > MAX_COUNT) | (block.values % 1 > 0)
            if odd.any():
                raise MarkovError(
                    f"{counts.describe(block.base + int(odd.argmax()))} is not a count. Poisson "
                    "emissions are whole numbers from 0 to 1e12; for others, choose normal ones."
                )
        return counts

    @classmethod
    def like(cls, groups: list[Floats], data: Observations) -> Self:
        # A mean of 0 would stay 0, and states with equal means would stay equal.
        extra = np.linspace(0.1, 0.5, len(groups))
        return cls(np.array([group.mean() for group in groups]) + extra)

    def log_densities(self, values: Floats) -> Floats:
        counts = values[:, np.newaxis]
        logs: Floats = xlogy(counts, self.means) - self.means - gammaln(counts + 1)
        logs[np.isnan(values)] = 0
        return logs

    def add_statistics(self, totals: Floats, values: Floats, weights: Floats) -> None:
        totals += np.array([~np.isnan(values), np.nan_to_num(values)]) @ weights

    def reestimated(
        self, totals: Floats, data: Observations, pseudocount: float
    ) -> tuple[Self, Bools]:
        unseen = has_no_evidence(totals[0])
        means = np.divide(totals[1], totals[0], out=self.means.copy(), where=~unseen)
        return type(self)(means), unseen

    def draw(self, path: Ints, random: np.random.Generator) -> Ints:
        return random.poisson(self.means[path])

    def order(self) -> Ints:
        return np.argsort(self.means, kind="stable")
