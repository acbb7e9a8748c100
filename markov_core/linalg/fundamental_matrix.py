"""Products with N = (I - Q)⁻¹, the expected visits, each by the method that suits the chain."""

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import to_floats
from markov_core.linalg.gth import BlockElimination
from markov_core.linalg.iterative import iterative_solve
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    dense,
    is_dense,
    is_exact,
    mass_into,
    submatrix,
    to_csr,
)
from markov_core.numerics import Bools, Floats, Ints

if TYPE_CHECKING:
    from markov_core.linalg.sparse_gth import SparseElimination

ALWAYS_ELIMINATED_STATES = 5_000
MAX_FILL = 15_000_000
"""The most pairs of states that a sparse elimination may come to join."""
MAX_EXACT_WORK = 1_500_000
"""States cubed, weighted by the length of the fractions: a few seconds."""
FLOAT_SPAN = 1e300
"""Underflow moves an entry by under 1e-314 of the longest wait times the largest entry."""

_QUICK_WHEN_DENSE = 700
_NARROW_BAND = 1e10


class FundamentalMatrix:
    """N for moves among states that are all left in the end. Values may not be negative.

    Answers are floats, fractions, or `ExtendedFloat`s where floats could not be trusted.
    """

    def __init__(self, moves: Matrix, leaving: Numbers) -> None:
        self.moves, self.leaving = moves, leaving
        if is_exact(moves):
            _check_exact_work(moves, leaving)

    @classmethod
    def within(cls, matrix: Matrix, inside: Bools) -> "FundamentalMatrix":
        """Visits until the chain first leaves these states."""
        return cls(submatrix(matrix, inside.nonzero()[0]), mass_into(matrix, ~inside)[inside])

    def solve(self, values: Any) -> Any:
        """N b: from each state, the expected total of b over the visits. b may have columns."""
        return self._product(values, left=False)

    def solve_left(self, values: Any) -> Any:
        """b N: the expected visits to each state, starting from b."""
        return self._product(values, left=True)

    def _product(self, values: Any, left: bool) -> Any:
        size = len(self.leaving)
        if not size:
            return values
        if is_exact(self.moves):
            return self._blocks.solve_left(values) if left else self._blocks.solve(values)
        answer = None
        if self._dense_pays(values):
            answer = self._in_floats(values, left)
        elif size > ALWAYS_ELIMINATED_STATES and self._band[1] > _NARROW_BAND:
            answer = self._by_iteration(values, left)
        return self._sparse.solve(values, left) if answer is None else answer

    def _dense_pays(self, values: Any) -> bool:
        size = len(self.leaving)
        if is_dense(self.moves) or size <= _QUICK_WHEN_DENSE:
            return True
        many_columns = isinstance(values, np.ndarray) and values.size > size**2 / 10
        return size <= ALWAYS_ELIMINATED_STATES and (many_columns or self._band[1] > size**3 / 300)

    @cached_property
    def _blocks(self) -> BlockElimination:
        return BlockElimination(dense(self.moves), self.leaving)

    @cached_property
    def _longest_wait(self) -> float:
        return float(self._blocks.solve(np.ones(len(self.leaving))).max())

    def _in_floats(self, values: Any, left: bool) -> Floats | None:
        """The answer, unless overflow or underflow could have touched it."""
        if not isinstance(values, np.ndarray):
            return None
        with np.errstate(all="ignore"):
            answer: Floats = self._blocks.solve_left(values) if left else self._blocks.solve(values)
            positive = answer > 0
            span = (
                self._longest_wait * answer.max(initial=1) / answer.min(initial=1, where=positive)
            )
        if not span < FLOAT_SPAN:
            return None
        if positive.all():
            return answer
        # A zero is true only if nothing feeds it.
        fed = values + (self.moves.T if left else self.moves) @ positive.astype(float)
        return None if fed[~positive].any() else answer

    def _by_iteration(self, values: Any, left: bool) -> Floats | None:
        given, columns = to_floats(values), []
        for column in given.reshape(len(given), -1).T:
            with np.errstate(all="ignore"):
                found = iterative_solve(self.moves, self.leaving, column, left)
            if found is None:
                return None
            columns.append(found)
        return np.column_stack(columns).reshape(given.shape)

    @cached_property
    def _links(self) -> Any:
        """Which states are joined, one way or the other, each also to itself."""
        graph = to_csr(self.moves).astype(bool)
        return graph + graph.T + sparse.eye_array(len(self.leaving), dtype=bool, format="csr")

    @cached_property
    def _band(self) -> tuple[Ints, float]:
        """An order that keeps the entries near the diagonal, and the work of eliminating in it."""
        links = self._links
        order = sparse.csgraph.reverse_cuthill_mckee(links, symmetric_mode=True)
        turns = np.argsort(order)
        widths = turns - np.minimum.reduceat(turns[links.indices], links.indptr[:-1])
        return order, float(np.square(widths, dtype=float).sum())

    @cached_property
    def _sparse(self) -> "SparseElimination":
        # Imported here, so that ordinary chains never wait for Numba.
        from markov_core.linalg.sparse_gth import SparseElimination, fill_pattern

        size, (order, work) = len(self.leaving), self._band
        links, pattern = self._links, None
        if work <= 1_000 * size or links.nnz > size**2 / 50:
            pattern = fill_pattern(links, order, MAX_FILL)
        # Minimum degree fills least, but takes minutes on a hopeless graph: screen those out.
        elif fill_pattern(links, _superlu_order(links, "COLAMD"), 3 * MAX_FILL) is not None:
            order = _superlu_order(links, "MMD_AT_PLUS_A")
            pattern = fill_pattern(links, order, MAX_FILL)
        if pattern is None:
            raise MarkovError(
                "This chain is too large and interlinked to be solved by elimination, and "
                "iteration could not vouch for an answer. Merge some states."
            )
        return SparseElimination(to_csr(self.moves), self.leaving, order, pattern)


def _superlu_order(links: Any, method: Literal["COLAMD", "MMD_AT_PLUS_A"]) -> Ints:
    """An order that keeps the factors sparse, which SciPy gives only along with a factorisation."""
    size = links.shape[0]
    dominant = sparse.csc_array(links + size * sparse.eye_array(size))
    factors = sparse.linalg.spilu(
        dominant, 1, 1, permc_spec=method, options={"SymmetricMode": True}
    )
    return np.argsort(factors.perm_c)


def _check_exact_work(moves: Numbers, leaving: Numbers) -> None:
    """An answer's denominator can be as long as those of all the rows together."""
    bits = sum(
        math.lcm(last.denominator, *(entry.denominator for entry in row)).bit_length()
        for row, last in zip(moves, leaving, strict=True)
    )
    if len(moves) ** 3 * (1 + (bits / 500) ** 1.6) > MAX_EXACT_WORK or bits > 13_000:
        raise MarkovError(
            f"Exact answers would have up to {bits * 0.301:,.0f} digits and take too long. "
            "Ask for decimals, or use fewer states or shorter fractions."
        )
