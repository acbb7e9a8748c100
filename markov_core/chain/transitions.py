"""What a chain is: named states and checked transition probabilities."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property, wraps
from itertools import pairwise
from typing import Any, NoReturn, Self, TypeVar, cast

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.matrices import Matrix, Numbers, compressed
from markov_core.chain.stochastic import (
    ExactRows,
    as_table,
    by_state,
    check_entries,
    check_rows,
    start_distribution,
    stochastic_rows,
)
from markov_core.errors import MarkovError, counted, quoted
from markov_core.labels import distinct_labels, labels, position
from markov_core.numerics import Bools, Floats, frozen
from markov_core.probabilities import parse_probability

ALWAYS_DENSE_STATES = 2_000
"""A sparse matrix with more states than this stays sparse."""
MAX_EXACT_STATES = 100

_SPARSE_PAYS_FROM = 300
_Question = TypeVar("_Question", bound=Callable[..., Any])


class Transitions:
    """The immutable data of a chain. The modules that answer questions take one of these."""

    states: tuple[str, ...]
    matrix: Any
    """float64, rows "from" and columns "to": an array, or a CSR array if large and sparse."""
    notes: tuple[str, ...] = ()
    """What reading it from a file changed, as plain sentences."""

    def __init__(self, matrix: Any, states: Iterable[object] | None = None) -> None:
        table, names = _square_table(matrix, states)
        exact = None
        if isinstance(table, sparse.csr_array):
            check_rows(table, names, names)
            frozen(table.data)
        else:
            table, exact = stochastic_rows(table, names, names)
        vars(self).update(states=names, matrix=table, _exact=exact, _counts=None)

    @classmethod
    def from_counts(cls, counts: Any, states: Iterable[object] | None = None) -> Self:
        """Divide each row of numbers by its total. Whole counts are kept as exact entries."""
        table, names = _square_table(counts, states)
        weights = sparse.csr_array(table.astype(np.float64))
        check_entries(weights, names, names)
        totals = weights.sum(axis=1)
        if not totals.all():
            empty = quoted(names[int(np.argmin(totals))])
            raise MarkovError(f"Row {empty} has no counts. Add one, on the diagonal to stay put.")
        shares = weights.copy()
        shares.data /= np.repeat(totals, np.diff(shares.indptr))
        chain = cls(shares, names)
        if not (weights.data % 1).any():
            vars(chain)["_counts"] = weights
        return chain

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A chain is immutable; make a new one.")

    def __len__(self) -> int:
        return len(self.states)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {counted(len(self), 'state')}>"

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @cached_property
    def sparse(self) -> sparse.csr_array:
        """The positive entries, with sorted columns: the chain's graph."""
        return compressed(self.matrix)

    @property
    def is_exact(self) -> bool:
        return vars(self)["_exact"] is not None or vars(self)["_counts"] is not None

    @cached_property
    def exact(self) -> ExactRows | None:
        """The entries as fractions, for a chain given as text, fractions or counts."""
        counts = vars(self)["_counts"]
        if counts is None:
            given: ExactRows | None = vars(self)["_exact"]
            return given
        columns, values = counts.indices.tolist(), [int(count) for count in counts.data]
        rows = []
        for first, end in pairwise(counts.indptr.tolist()):
            total = sum(values[first:end])
            rows.append({columns[at]: Fraction(values[at], total) for at in range(first, end)})
        return tuple(rows)

    def entries(self, exact: bool = False) -> Matrix:
        """The matrix to compute with: fractions, or floats stored in whichever way is quicker."""
        return self._fractions if exact else self._floats

    @cached_property
    def _floats(self) -> Matrix:
        size = len(self)
        if self.is_sparse or size < _SPARSE_PAYS_FROM:
            return self.matrix
        sample = self.matrix[:: size // 50]
        return self.sparse if np.count_nonzero(sample) < sample.size / 20 else self.matrix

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
                "as fractions or as counts, with rows that sum to exactly 1."
            )
        table = np.full((len(self), len(self)), Fraction(0))
        for row, entries in zip(table, self.exact, strict=True):
            row[list(entries)] = list(entries.values())
        return frozen(table)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {state: at for at, state in enumerate(self.states)}

    @cached_property
    def index(self) -> pd.Index:
        """The states, as the index of an answer by state."""
        return pd.Index(self.states)

    def position(self, state: object) -> int:
        return position(state, self.positions)

    def positions_of(self, states: object) -> list[int]:
        """Where one state or several stand."""
        return [self.position(state) for state in labels(states)]

    def start_vector(self, start: object) -> Floats:
        """A state, or one probability a state, as a distribution."""
        return start_distribution(start, self.positions)

    def start_entries(self, start: object, exact: bool) -> Numbers:
        """`start_vector`, as fractions if `exact`."""
        floats = self.start_vector(start)
        if not exact:
            return floats
        several = isinstance(start, Iterable) and not isinstance(start, str)
        given = by_state(start, self.positions, "start") if several else floats
        fractions = np.array([parse_probability(share) for share in given])
        return fractions / fractions.sum()

    def mask(self, states: object) -> Bools:
        """True at one state or several."""
        chosen = np.zeros(len(self), dtype=bool)
        chosen[self.positions_of(states)] = True
        return chosen

    def series(self, values: Any, name: str) -> "pd.Series[Any]":
        """An answer by state."""
        return pd.Series(values, self.index, name=name)


def kept(question: _Question) -> _Question:
    """Work a question out once for each chain and arguments. Callers must not alter the answer."""

    @wraps(question)
    def ask(chain: Transitions, *arguments: object) -> Any:
        answers, key = vars(chain).setdefault("_answers", {}), (question.__name__, *arguments)
        if key not in answers:
            answers[key] = question(chain, *arguments)
        return answers[key]

    return cast("_Question", ask)


def _square_table(matrix: Any, states: Iterable[object] | None) -> tuple[Any, tuple[str, ...]]:
    """A private copy of the matrix, and the names of its states."""
    if isinstance(matrix, pd.DataFrame):
        matrix, frame_states = _aligned(matrix)
        states = frame_states if states is None else states
    table = _sparse_table(matrix) if sparse.issparse(matrix) else as_table(matrix)
    rows, columns = table.shape
    if rows != columns:
        raise MarkovError(
            f"The matrix has {counted(rows, 'row')} and {counted(columns, 'column')}. "
            "Give it one row and one column for each state."
        )
    names = tuple(map(str, range(rows))) if states is None else distinct_labels(states)
    if len(names) != rows:
        raise MarkovError(
            f"There are {counted(len(names), 'name')} for {counted(rows, 'row')}. "
            "Give one name for each state."
        )
    return table, names


def _sparse_table(matrix: Any) -> Any:
    if matrix.ndim != 2 or max(matrix.shape) <= ALWAYS_DENSE_STATES:
        return as_table(matrix.toarray())
    table = sparse.csr_array(matrix, dtype=np.float64, copy=True)
    table.sum_duplicates()
    table.eliminate_zeros()
    return table


def _aligned(frame: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The frame with its columns in the order of its rows, and their names."""
    rows, columns = distinct_labels(frame.index), distinct_labels(frame.columns)
    if set(rows) == set(columns):
        places = {name: at for at, name in enumerate(columns)}
        return frame.iloc[:, [places[name] for name in rows]], rows
    if isinstance(frame.index, pd.RangeIndex):
        return frame, columns
    if isinstance(frame.columns, pd.RangeIndex):
        return frame, rows
    odd = min(set(rows) ^ set(columns))
    raise MarkovError(
        f"{quoted(odd)} names only a row or only a column. Use the same names in both."
    )
