"""What a chain is: named states and checked probabilities or rates."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple, NoReturn, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.chain import units
from markov_core.chain.continuous.rate_matrix import checked_rates, with_diagonal
from markov_core.chain.validation import (
    ALWAYS_DENSE_STATES,
    ExactRows,
    Names,
    square_table,
    start_row,
    stochastic_rows,
)
from markov_core.errors import MarkovError, counted
from markov_core.labels import NumberedPositions, label, labels, names_one, position
from markov_core.linalg.matrices import Matrix, Numbers, read_only, to_csr
from markov_core.numerics import Bools, Floats, frozen
from markov_core.probabilities import exact_sum, parse_probability

MAX_EXACT_STATES = 100

Entries = Sequence[Mapping[int, Fraction | float]]
"""For each row, its entries by column. An absent one is 0."""

_SPARSE_PAYS_FROM = 300
_OR_AS_COUNTS = "as fractions or as counts, with rows that sum to exactly 1."


class _Data(NamedTuple):
    """All that a chain is. The rest is worked out on first use."""

    matrix: Any
    """Probabilities, or rates with zeros on the diagonal."""
    names: Names
    """A range if the states were not named: spelling out 100,000 numbers takes a while."""
    exact: ExactRows | None = None
    counts: Any = None
    """Whole numbers from which `exact` follows."""
    notes: tuple[str, ...] = ()
    unit: str | None = None


class Transitions:
    """The immutable data of a chain. The modules that answer questions take one of these."""

    is_continuous: ClassVar[bool] = False
    """Whether the entries are rates, and time any number, as opposed to a count of steps."""
    unit: str
    """What time is counted in, in the singular: "step", "year"."""
    notes: tuple[str, ...]
    """What reading it from a file changed, as plain sentences."""
    _data: _Data

    def __init__(
        self, matrix: Any, states: Iterable[object] | None = None, unit: str | None = None
    ) -> None:
        table, names = square_table(matrix, states)
        entries, exact = (checked_rates if self.is_continuous else stochastic_rows)(table, names)
        self.__setstate__(_Data(entries, names, exact, unit=unit))

    @classmethod
    def from_entries(
        cls,
        entries: Entries,
        states: Sequence[str],
        notes: Sequence[str] = (),
        unit: str | None = None,
    ) -> Self:
        """From each row's entries by column. It is exact if they are fractions.

        Probabilities must also sum to exactly 1 for that. A diagonal among rates is dropped.
        """
        rows: Any = tuple({at: row[at] for at in sorted(row) if row[at]} for row in entries)
        values = [float(value) for row in rows for value in row.values()]
        columns = [at for row in rows for at in row]
        offsets = list(accumulate(map(len, rows), initial=0))
        table = sparse.csr_array((values, columns, offsets), (len(rows),) * 2)
        data = cls(table, states, unit)._data
        if cls.is_continuous:
            rows = tuple({to: row[to] for to in row if to != at} for at, row in enumerate(rows))
        exact = all(isinstance(value, Fraction) for row in rows for value in row.values()) and (
            cls.is_continuous or all(exact_sum(row.values()) == 1 for row in rows)
        )
        return cls._of(data._replace(exact=rows if exact else None, notes=tuple(notes)))

    @classmethod
    def from_checked(
        cls, matrix: Any, names: Names, exact: ExactRows | None = None, counts: Any = None
    ) -> Self:
        """From an array or a tidy CSR array that its maker has checked. It is not copied."""
        small = not isinstance(matrix, np.ndarray) and len(names) <= ALWAYS_DENSE_STATES
        return cls._of(_Data(matrix.toarray() if small else matrix, names, exact, counts))

    @property
    def named_unit(self) -> str | None:
        """The unit, unless none was named."""
        return None if self.unit in (units.STEP, units.TIME_UNIT) else self.unit

    def with_unit(self, unit: str | None) -> Self:
        """The same numbers, with time counted in a unit of this name."""
        return self._of(self._data._replace(unit=unit))

    def with_notes(self, notes: Iterable[str]) -> Self:
        """The same chain with these notes."""
        return self._of(self._data._replace(notes=tuple(notes)))

    def duration(self, length: float | Fraction, digits: int = 4) -> str:
        """A length of time in words, such as "4.2 years" or "1 step"."""
        return units.duration(length, self.unit, digits)

    @classmethod
    def _of(cls, data: _Data) -> Self:
        chain = cls.__new__(cls)
        chain.__setstate__(data)
        return chain

    def __getstate__(self) -> _Data:
        return self._data

    def __setstate__(self, data: _Data) -> None:
        read_only(data.matrix)
        unit = units.unit_name(data.unit, units.TIME_UNIT if self.is_continuous else units.STEP)
        vars(self).update(_data=data, notes=data.notes, unit=unit)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A chain is immutable; make a new one.")

    def __len__(self) -> int:
        return len(self._data.names)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {counted(len(self), 'state')}>"

    @cached_property
    def states(self) -> tuple[str, ...]:
        """The names of the states, in the order of the rows."""
        return tuple(map(str, self._data.names))

    @cached_property
    def matrix(self) -> Any:
        """float64, rows "from" and columns "to": an array, or a CSR array if large and sparse.

        For rates it is the generator Q, whose rows sum to 0.
        """
        entries = self._data.matrix
        return read_only(with_diagonal(entries)) if self.is_continuous else entries

    @property
    def is_sparse(self) -> bool:
        """Whether the matrix is held as a SciPy sparse array."""
        return not isinstance(self._data.matrix, np.ndarray)

    @cached_property
    def sparse(self) -> sparse.csr_array:
        """The positive entries, with sorted columns: the chain's graph."""
        graph: sparse.csr_array = read_only(to_csr(self._data.matrix))
        return graph

    @property
    def is_exact(self) -> bool:
        """Whether the chain can answer with `exact=True`."""
        return self._data.exact is not None or self._data.counts is not None

    @cached_property
    def exact(self) -> ExactRows | None:
        """The positive entries as fractions, for a chain given as text, fractions or counts."""
        if (counts := self._data.counts) is None:
            return self._data.exact
        columns, values = counts.indices.tolist(), [int(count) for count in counts.data]
        rows = []
        for first, end in pairwise(counts.indptr.tolist()):
            total = sum(values[first:end])
            rows.append({columns[at]: Fraction(values[at], total) for at in range(first, end)})
        return tuple(rows)

    def entries(self, exact: bool = False) -> Matrix:
        """The matrix to compute with: fractions, or floats stored in whichever way is quicker.

        No entry is negative: rates have zeros on the diagonal, which the elimination never reads.
        """
        return self._fractions if exact else self._floats

    @cached_property
    def _floats(self) -> Matrix:
        size, matrix = len(self), self._data.matrix
        if self.is_sparse or size < _SPARSE_PAYS_FROM:
            return matrix
        sample = matrix[:: size // 50]
        return self.sparse if np.count_nonzero(sample) < sample.size / 20 else matrix

    @cached_property
    def _fractions(self) -> Matrix:
        if len(self) > MAX_EXACT_STATES:
            raise MarkovError(
                f"Exact answers are for chains of up to {MAX_EXACT_STATES} states, and this has "
                f"{len(self):,}. Ask for decimals."
            )
        if self.exact is None:
            raise MarkovError(
                "Exact answers need exact entries. Give the matrix as text such as 1/3 or 0.25, "
                + ("or as fractions." if self.is_continuous else _OR_AS_COUNTS)
            )
        table = np.full((len(self), len(self)), Fraction(0))
        for row, entries in zip(table, self.exact, strict=True):
            row[list(entries)] = list(entries.values())
        return frozen(table)

    @cached_property
    def positions(self) -> Mapping[str, int]:
        if isinstance(self._data.names, range) and len(self) > ALWAYS_DENSE_STATES:
            return NumberedPositions(len(self))
        return {state: at for at, state in enumerate(self.states)}

    @property
    def index(self) -> pd.Index:
        """The states, as the index of an answer. Each gets its own, since it can be renamed."""
        return self._index.copy()

    @cached_property
    def _index(self) -> pd.Index:
        if isinstance(self._data.names, range) and len(self) > ALWAYS_DENSE_STATES:
            numbers = pa.array(np.arange(len(self))).cast(pa.large_string())
            return pd.Index(pd.array(numbers, dtype="str"))
        return pd.Index(self.states)

    def position(self, state: object) -> int:
        return position(state, self.positions)

    def positions_of(self, states: object) -> list[int]:
        """Where one state or several stand."""
        names = [label(states)] if names_one(states, self.positions) else labels(states)
        return [self.position(state) for state in names]

    def start_vector(self, start: object) -> Floats:
        """A state, or one probability a state, as a distribution."""
        return np.array(start_row(start, self.positions).matrix[0])


def start_distribution(chain: Transitions, start: object, exact: bool = False) -> Numbers:
    """A state, or one probability a state, as a distribution: in fractions if `exact`."""
    if not exact:
        return chain.start_vector(start)
    (floats,), known = start_row(start, chain.positions)
    given = [known[0].get(at, 0) for at in range(len(chain))] if known else floats
    fractions = np.array([parse_probability(share) for share in given])
    return fractions / fractions.sum()


def state_mask(chain: Transitions, states: object) -> Bools:
    """True at one state or several."""
    chosen = np.zeros(len(chain), dtype=bool)
    chosen[chain.positions_of(states)] = True
    return chosen


def state_series(chain: Transitions, values: Any, name: str) -> "pd.Series[Any]":
    """An answer by state."""
    return pd.Series(values, chain.index, name=name)


def entries_of(chain: Transitions) -> Entries:
    if chain.exact:
        return chain.exact
    columns, values = chain.sparse.indices.tolist(), chain.sparse.data.tolist()
    spans = pairwise(chain.sparse.indptr.tolist())
    return [dict(zip(columns[first:end], values[first:end], strict=True)) for first, end in spans]


def time_series(chain: Transitions, times: Numbers) -> "pd.Series[Any]":
    """A length of time by state."""
    return state_series(chain, times, "time" if chain.is_continuous else "steps")


def names_of(chain: Transitions, chosen: Bools) -> list[str]:
    return [chain.states[at] for at in np.flatnonzero(chosen)]
