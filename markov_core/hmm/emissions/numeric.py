"""What the emissions of numbers share."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, quoted
from markov_core.hmm.emissions.base import STRETCH, Emissions, LogLikelihoods
from markov_core.hmm.observations import MAX_NUMBER, Observations, observe_numbers
from markov_core.labels import is_list
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import parse_number

_SAMPLE = 10_000


class NumericEmissions(Emissions):
    """Each state has a mean and a standard deviation."""

    means: Floats
    deviations: Floats

    @classmethod
    @abstractmethod
    def like(cls, groups: list[Floats], data: Observations) -> Self:
        """A state for each group of observations."""

    @abstractmethod
    def log_densities(self, values: Floats) -> Floats:
        """A row an observation and a column a state; zeros for a missing observation."""

    @classmethod
    def of(cls, matrix: Any, columns: tuple[str, ...]) -> Self:
        return cls(*np.asarray(matrix).T)

    @classmethod
    def observe(cls, data: Any, columns: tuple[str, ...] | None = None) -> Observations:
        return observe_numbers(data)

    @classmethod
    def alike(cls, data: Observations, n_states: int) -> Self:
        return cls.like([sample_of(data)] * n_states, data)

    @classmethod
    def guess(
        cls, data: Observations, n_states: int, style: int, random: np.random.Generator
    ) -> Self:
        """The states are stretches of time, or bands of level, or bands of spread."""
        if style == 0:
            firsts = np.sort(random.integers(max(len(data.seen) - STRETCH, 1), size=n_states))
            return cls.like([data.seen[first : first + STRETCH] for first in firsts], data)
        sample = sample_of(data)
        ranked = sample[np.argsort(sample if style == 1 else np.abs(sample - np.median(sample)))]
        cuts = (np.cumsum([0, *random.dirichlet(np.full(n_states, 3))]) * len(sample)).astype(int)
        firsts = np.minimum(cuts[:-1], len(sample) - 1)
        bands = zip(firsts, np.maximum(cuts[1:], firsts + 1), strict=True)
        return cls.like([ranked[first:end] for first, end in bands], data)

    def log_likelihoods(self, values: Floats) -> tuple[LogLikelihoods, Ints]:
        return LogLikelihoods(self.log_densities(values)), np.arange(len(values), dtype=np.int32)

    def predicted(self, shares: Floats) -> pd.DataFrame:
        means = shares @ self.means
        squares = self.deviations**2 + (self.means - means[:, np.newaxis]) ** 2
        return pd.DataFrame({"mean": means, "deviation": np.sqrt((shares * squares).sum(axis=1))})

    def order(self) -> Ints:
        """By mean; but from calm to wild where the states differ more in their spread."""
        by_spread = np.ptp(self.deviations) > np.ptp(self.means)
        return np.argsort(self.deviations if by_spread else self.means, kind="stable")


def sample_of(data: Observations) -> Floats:
    """At most some thousands of the observations, evenly spaced."""
    return np.asarray(data.seen[:: len(data.seen) // _SAMPLE + 1])


def checked_numbers(values: Any, name: str) -> Floats:
    """One parameter of each state, from numbers or text."""
    if not (isinstance(values, np.ndarray) and values.dtype == np.float64 and values.ndim == 1):
        if not is_list(values):
            raise MarkovError(f"Give a list with a {name} for each state, not {quoted(values)}.")
        values = [
            float(parse_number(x, f"The {name} of state {at}")) for at, x in enumerate(values, 1)
        ]
    numbers = np.array(values, np.float64)
    if not (np.abs(numbers) <= 10 * MAX_NUMBER).all():
        raise MarkovError(f"A {name} is missing or beyond 1e100. Give a smaller number.")
    return numbers
