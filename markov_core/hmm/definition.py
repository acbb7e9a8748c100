"""What a hidden Markov model is: named states, and three checked tables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np
import pandas as pd

from markov_core.chain.markov_chain import MarkovChain, as_markov_chain
from markov_core.chain.validation import (
    START,
    ExactRows,
    as_table,
    is_unnamed,
    start_row,
    stochastic_rows,
)
from markov_core.errors import MarkovError, counted, quoted
from markov_core.hmm.emissions.base import Emissions
from markov_core.hmm.emissions.categorical import CategoricalEmissions
from markov_core.hmm.emissions.numeric import NumericEmissions
from markov_core.hmm.inference import HmmParameters
from markov_core.hmm.observations import Observations
from markov_core.labels import distinct_labels, label
from markov_core.numerics import Floats

MAX_HIDDEN_STATES = 2_000
MAX_EMISSIONS = 10_000_000
"""The most states times symbols."""


class NamedTable(NamedTuple):
    """One of a model's tables."""

    matrix: Floats
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    exact: ExactRows | None

    def cells(self) -> list[list[Any]]:
        """The entries by row: fractions where they are known exactly, else floats."""
        if self.exact is None:
            return list(self.matrix.tolist())
        return [[row.get(at, Fraction(0)) for at in range(len(self.columns))] for row in self.exact]


class HmmDefinition:
    """The immutable data of a model. The modules that answer questions take one of these."""

    states: tuple[str, ...]
    symbols: tuple[str, ...]
    """Empty if the model emits numbers."""
    initial: Floats
    transition: Floats
    emission: Floats
    """A row a state, and a column for each symbol or for each parameter of a distribution."""
    emissions: Emissions
    parameters: HmmParameters
    chain: MarkovChain
    """The hidden states as an ordinary chain."""
    tables: dict[str, NamedTable]
    """The initial, transition and emission tables by name, with any exact entries."""

    def __init__(
        self,
        transition: Any,
        emission: Any,
        initial: Any = None,
        states: Iterable[object] | None = None,
        symbols: Iterable[object] | None = None,
    ) -> None:
        emissions: Emissions
        with _naming("Transition"):
            chain = as_markov_chain(transition, states)
            check_model_size(len(chain), 1)
        with _naming("Emission"):
            if isinstance(emission, NumericEmissions):
                emits, emissions = _numeric_table(emission, chain.states, symbols), emission
            else:
                emits = _emission_table(emission, chain.states, symbols)
                emissions = CategoricalEmissions(emits.matrix, emits.columns)
        with _naming("Initial"):
            starts = _initial_table(initial, chain)
        moves = NamedTable(chain.matrix, chain.states, chain.states, chain.exact)
        vars(self).update(
            states=chain.states,
            symbols=() if emissions is emission else emits.columns,
            initial=starts.matrix[0],
            transition=moves.matrix,
            emission=emits.matrix,
            emissions=emissions,
            parameters=HmmParameters(starts.matrix[0], moves.matrix, emissions),
            chain=chain,
            tables={"initial": starts, "transition": moves, "emission": emits},
        )

    @classmethod
    def of(cls, parameters: HmmParameters, states: Iterable[object] | None = None) -> Self:
        initial, transition, emissions = parameters
        if isinstance(emissions, NumericEmissions):
            return cls(transition, emissions, initial, states)
        return cls(transition, emissions.matrix, initial, states, emissions.columns)

    def with_parameters(self, parameters: HmmParameters) -> Self:
        """A model with the same names. A table that has not changed keeps its exact entries."""
        initial, transition, emission = (
            old.cells() if old.exact and np.array_equal(old.matrix, new) else new
            for old, new in zip(self.tables.values(), parameters.matrices, strict=True)
        )
        emits = emission if self.symbols else parameters.emissions
        return type(self)(transition, emits, initial[0], self.states, self.symbols or None)

    @property
    def means(self) -> "pd.Series[float]":
        """The mean of the numbers that each state emits."""
        return pd.Series(self._numeric().means, self.chain.index, name="mean")

    @property
    def deviations(self) -> "pd.Series[float]":
        """The standard deviation of the numbers that each state emits."""
        return pd.Series(self._numeric().deviations, self.chain.index, name="deviation")

    @property
    def mean_stays(self) -> "pd.Series[float]":
        """The mean number of steps that a visit to each state lasts: 1 / P(leaving it)."""
        return self.chain.spell_lengths().rename("mean stay")

    def observe(self, observed: Any) -> Observations:
        """A caller's data, in the form that the passes take."""
        return self.emissions.observe(observed, self.emissions.columns)

    def _numeric(self) -> NumericEmissions:
        if not isinstance(self.emissions, NumericEmissions):
            raise MarkovError(
                "This model emits symbols, which have no mean. Fit one with emission='normal'."
            )
        return self.emissions

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is built afresh, so that its tables are read-only too."""
        initial, _, emission = (t.cells() if t.exact else t.matrix for t in self.tables.values())
        emits = emission if self.symbols else self.emissions
        return type(self), (self.chain, emits, initial[0], None, self.symbols or None)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A model is immutable; make a new one.")

    def __repr__(self) -> str:
        kind = self.emissions.kind
        emits = counted(len(self.symbols), "symbol") if self.symbols else f"{kind} emissions"
        return f"<{type(self).__name__} with {counted(len(self.states), 'state')} and {emits}>"

    def _repr_html_(self) -> str:
        from markov_core.plots.notebook import summary_html

        tables = {
            name.capitalize(): pd.DataFrame(matrix, pd.Index(rows), pd.Index(columns))
            for name, (matrix, rows, columns, _) in self.tables.items()
        }
        return summary_html(repr(self).strip("<>"), tables, self.chain)


def check_model_size(states: int, symbols: int) -> None:
    if states > MAX_HIDDEN_STATES:
        raise MarkovError(
            f"There are {states:,} states, and the limit is {MAX_HIDDEN_STATES:,}. Use fewer."
        )
    if states * symbols > MAX_EMISSIONS:
        raise MarkovError(
            f"{counted(states, 'state')} times {counted(symbols, 'symbol')} is past the limit "
            f"of {MAX_EMISSIONS:,}. Use fewer states, or merge the rare symbols."
        )


@contextmanager
def _naming(table: str) -> Iterator[None]:
    try:
        yield
    except MarkovError as error:
        raise MarkovError(f"{table} table: {error}") from None


def _numeric_table(
    emissions: NumericEmissions, states: tuple[str, ...], symbols: object
) -> NamedTable:
    if symbols is not None:
        raise MarkovError("A model that emits numbers has no symbols. Leave them out.")
    if len(emissions.means) != len(states):
        sizes = counted(len(emissions.means), "mean"), counted(len(states), "state")
        raise MarkovError("It has {} for {}. Give one for each state.".format(*sizes))
    return NamedTable(emissions.matrix, states, emissions.columns, None)


def _emission_table(
    emission: Any, states: tuple[str, ...], symbols: Iterable[object] | None
) -> NamedTable:
    names = None if symbols is None else distinct_labels(symbols, "symbol")
    if isinstance(emission, pd.DataFrame):
        names = names or distinct_labels(emission.columns, "symbol")
        emission = emission.iloc[_order(emission.index, states), _order(emission.columns, names)]
    if hasattr(emission, "toarray"):
        check_model_size(emission.shape[0], emission.shape[-1])
        emission = emission.toarray()
    table = as_table(emission)
    names = tuple(map(str, range(table.shape[1]))) if names is None else names
    matrix, exact = stochastic_rows(table, states, names)
    return NamedTable(matrix, states, names, exact)


def _order(index: pd.Index, names: tuple[str, ...]) -> list[int]:
    """The places of these names along one side of a frame, which may instead be unnamed."""
    places = {label(name): at for at, name in enumerate(index)}
    if len(index) == len(names) and places.keys() == set(names):
        return [places[name] for name in names]
    if is_unnamed(index) or places.keys() == set(names):
        return list(range(len(index)))
    odd = quoted(min(places.keys() ^ set(names)))
    raise MarkovError(f"{odd} is in only one of the table and the model. Use the same names.")


def _initial_table(initial: Any, chain: MarkovChain) -> NamedTable:
    if initial is None:
        initial = [f"1/{len(chain)}"] * len(chain)
    matrix, exact = start_row(initial, chain.positions)
    return NamedTable(matrix, (START,), chain.states, exact)
