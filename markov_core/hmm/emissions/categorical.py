"""Each state emits one of a finite set of symbols."""

from typing import Any, Self, cast

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.chain.simulation.sampler import draw_each, sampler_of
from markov_core.hmm.emissions.base import (
    STRETCH,
    Emissions,
    LogLikelihoods,
    log_product,
    row_shares,
)
from markov_core.hmm.observations import Observations, SymbolObservations, observe_symbols
from markov_core.numerics import Bools, Floats, Ints, kernel


class CategoricalEmissions(Emissions):
    """`matrix` has a column for each symbol, and each of its rows sums to 1."""

    kind, noun = "categorical", "symbol"

    def __init__(self, matrix: Floats, symbols: tuple[str, ...]) -> None:
        self.matrix, self.columns = matrix, symbols

    @classmethod
    def of(cls, matrix: Any, columns: tuple[str, ...]) -> Self:
        return cls(matrix, columns)

    @classmethod
    def observe(cls, data: Any, columns: tuple[str, ...] | None = None) -> Observations:
        return observe_symbols(data, columns)

    @classmethod
    def alike(cls, data: Observations, n_states: int) -> Self:
        symbols = cast("SymbolObservations", data).symbols
        return cls(np.full((n_states, len(symbols)), 1 / len(symbols)), symbols)

    @classmethod
    def guess(
        cls, data: Observations, n_states: int, style: int, random: np.random.Generator
    ) -> Self:
        symbols = cast("SymbolObservations", data).symbols
        n, m = n_states, len(symbols)
        # A zero would stay zero, pseudocount or not, so a symbol that was not seen counts once.
        counts = np.maximum(np.bincount(data.seen, minlength=m), 1)
        overall = counts / counts.sum()
        table = overall * (0.1 + random.exponential(size=(n, m)))
        if style == 0:  # Each state is like one stretch of the data.
            firsts = np.sort(random.integers(len(data.seen), size=n))
            for row, first in zip(table, firsts, strict=True):
                row += np.bincount(data.seen[first : first + STRETCH], minlength=m) / STRETCH
        elif style == 1:  # Each state has symbols of its own.
            dealt = np.arange(max(n, m))
            table[random.permutation(dealt) % n, dealt % m] += 20 * overall[dealt % m]
        return cls(table / table.sum(axis=1, keepdims=True), symbols)

    @cached_property
    def _table(self) -> LogLikelihoods:
        logs = self.no_statistics()
        with np.errstate(divide="ignore"):
            np.log(self.matrix.T, out=logs[1:])
        return LogLikelihoods(logs)

    def log_likelihoods(self, values: Ints) -> tuple[LogLikelihoods, Ints]:
        return self._table, values + 1  # The first row is for a missing symbol.

    def add_statistics(self, totals: Floats, values: Ints, weights: Floats) -> None:
        _tally(totals, values, weights)

    def reestimated(
        self, totals: Floats, data: Observations, pseudocount: float
    ) -> tuple[Self, Bools]:
        table, unseen = row_shares(self.matrix, totals[1:].T, pseudocount)
        return self.of(table, self.columns), unseen

    def draw(self, path: Ints, random: np.random.Generator) -> Any:
        codes = draw_each(sampler_of(self.matrix), path, random.random(len(path)))
        return pd.Categorical.from_codes(codes, pd.Index(self.columns), validate=False)

    def predicted(self, shares: Floats) -> pd.DataFrame:
        return pd.DataFrame(shares @ self.matrix, columns=pd.Index(self.columns))

    def order(self) -> Ints:
        """By the mean place of the symbols emitted."""
        places = np.arange(len(self.columns))
        return np.lexsort([np.round(self.matrix @ places**power, 3) for power in (2, 1)])

    def free_parameters(self) -> int:
        return self.matrix.size - len(self.matrix)

    def log_prior(self) -> float:
        return log_product(self.matrix)


@kernel()
def _tally(totals: Floats, codes: Ints, weights: Floats) -> None:
    for t in range(len(codes)):
        row = np.uintp(codes[t] + 1)
        for j in range(weights.shape[1]):
            totals[row, j] += weights[t, j]
