"""What inference and training ask of any kind of emission."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.hmm.observations import Observations
from markov_core.hmm.passes.forward_backward import below_peaks
from markov_core.numerics import Bools, Floats, Ints

STRETCH = 20
"""How many neighbouring observations a first guess at a lasting state is made from."""


class LogLikelihoods:
    """A row for each distinct observation and a column for each state. A missing one has zeros."""

    def __init__(self, logs: Floats) -> None:
        self.logs = logs

    @cached_property
    def scaled(self) -> tuple[Floats, Floats, Floats]:
        """Each row less its largest entry; those entries; and the exponential of the first."""
        relative, peaks = below_peaks(self.logs)
        return relative, peaks, np.exp(relative)


class Emissions(ABC):
    """A distribution for each hidden state."""

    kind: ClassVar[str]
    noun: ClassVar[str]
    """What one observation is called."""
    matrix: Floats
    """The parameters, a row a state."""
    columns: tuple[str, ...]

    @classmethod
    @abstractmethod
    def of(cls, matrix: Any, columns: tuple[str, ...]) -> Self:
        """The emissions that have this table of parameters."""

    @classmethod
    @abstractmethod
    def observe(cls, data: Any, columns: tuple[str, ...] | None = None) -> Observations:
        """A caller's data, checked. Without `columns`, there is no model yet."""

    @classmethod
    @abstractmethod
    def alike(cls, data: Observations, n_states: int) -> Self:
        """States that do not differ, and under which all these observations are possible."""

    @classmethod
    @abstractmethod
    def guess(
        cls, data: Observations, n_states: int, style: int, random: np.random.Generator
    ) -> Self:
        """A start for Baum-Welch, in one of three styles. Style 0 is for lasting states."""

    @abstractmethod
    def log_likelihoods(self, values: Any) -> tuple[LogLikelihoods, Ints]:
        """A table for one block of observations, and each observation's row in it."""

    @abstractmethod
    def add_statistics(self, totals: Floats, values: Any, weights: Floats) -> None:
        """Add one block to the sufficient statistics. `weights` has a column a state."""

    @abstractmethod
    def reestimated(
        self, totals: Floats, data: Observations, pseudocount: float
    ) -> tuple[Self, Bools]:
        """The maximisation step, and which states had no evidence and so keep their values."""

    @abstractmethod
    def draw(self, path: Ints, random: np.random.Generator) -> Any:
        """One observation for each state of a path."""

    @abstractmethod
    def predicted(self, shares: Floats) -> pd.DataFrame:
        """What will be observed, for each row of probabilities of the states."""

    @abstractmethod
    def order(self) -> Ints:
        """An order of the states on which runs that end near the same peak agree."""

    def collapsed(self, data: Observations) -> tuple[int, ...]:
        """The states that training on these data has narrowed to a single value."""
        return ()

    def no_statistics(self) -> Floats:
        """Sufficient statistics of zero: a column a state, and one more row than it has numbers."""
        return np.zeros((len(self.columns) + 1, len(self.matrix)))

    def free_parameters(self) -> int:
        return self.matrix.size

    def log_prior(self) -> float:
        """What a pseudocount of 1 adds to the log-posterior."""
        return 0.0


def row_shares(table: Floats, counts: Floats, pseudocount: float) -> tuple[Floats, Bools]:
    """Each row's share of its counts, and which rows had none and so keep their values.

    A zero in `table` is a rule, so it gets no pseudocount.
    """
    unseen = has_no_evidence(counts.sum(axis=1))
    weights = counts + pseudocount * (table > 0) if pseudocount else counts
    totals = weights.sum(axis=1, keepdims=True)
    return np.divide(weights, totals, out=table.copy(), where=~unseen[:, np.newaxis]), unseen


def has_no_evidence(counts: Floats) -> Bools:
    return np.asarray(counts < np.finfo(np.float64).tiny)


def log_product(table: Floats) -> float:
    """The logarithm of the product of the entries that are not 0."""
    return float(np.log(table[table > 0]).sum())
