"""The likelihood of visits, with its gradient (Kalbfleisch and Lawless, JASA, 1985).

A span of length t from i to j contributes P(t)[i, j]. If j is entered at exactly that time, it
contributes the density Σₗ P(t)[i, l] q(l, j); and since every entry into such a state is on record,
P(t) counts only the paths that enter none.

P(t) is a short uniformised series times repeated squares, so equal or far-apart rates do no harm,
as they would to an eigendecomposition. The gradient runs the same steps backwards, and costs about
as much however many rates there are.
"""

import math

import numpy as np

from markov_core.estimation.rates.spans import Spans
from markov_core.numerics import Bools, Floats, Ints, kernel

_TERMS = 18
"""For at most one tick on average, Poisson weights beyond this are below 1e-16."""
_NEGLIGIBLE = 1e-15


class VisitLikelihood:
    """Equal spans are merged, so visits on a schedule cost next to nothing."""

    def __init__(self, spans: Spans, exact: Bools) -> None:
        size, lengths = len(exact), spans.lengths
        entered = exact[spans.targets] & (spans.sources != spans.targets)
        kinds = spans.sources * 2 * size + spans.targets + size * entered
        order = np.lexsort((lengths, kinds))
        kinds, lengths = kinds[order], lengths[order]
        firsts = np.flatnonzero(np.append(True, (np.diff(kinds) != 0) | (np.diff(lengths) != 0)))
        self.sources, self.endings = np.divmod(kinds[firsts], 2 * size)
        self.lengths, self.weights = lengths[firsts], np.add.reduceat(spans.weights[order], firsts)
        self.unseen_entry = (~exact).astype(np.float64)

    def __call__(self, rates: Floats) -> tuple[float, Floats]:
        """The log-likelihood, and its derivative by each rate off the diagonal."""
        size, leaving = len(rates), rates.sum(axis=1)
        clock = max(leaving.max(), 1e-300)
        # The tables hold transposes, so that a column is contiguous. Row j of powers[k] is Uᵏ eⱼ,
        # row size + j is Uᵏ times the rates into j, and squares[b] is P(2ᵇ ticks).
        tick = (rates * self.unseen_entry).T / clock + np.diag(1 - leaving / clock)
        powers = np.empty((size + _TERMS, 2 * size, size))
        powers[0], poisson = np.vstack([np.eye(size), rates.T]), np.empty(len(powers))
        for term in range(1, len(powers)):
            powers[term] = powers[term - 1] @ tick
        _poisson(1.0, size, poisson)
        squares = np.empty((int(math.log2(max(clock * self.lengths.max(), 1))) + 2, size, size))
        squares[0] = np.tensordot(poisson, powers[:, :size], 1)
        for bit in range(1, len(squares)):
            squares[bit] = squares[bit - 1] @ squares[bit - 1]

        by_powers, by_squares = np.zeros(powers.shape), np.zeros(squares.shape)
        spans = self.sources, self.endings, self.lengths, self.weights
        total = _add_spans(spans, clock, powers, squares, by_powers, by_squares)

        for bit in range(len(squares) - 1, 0, -1):
            below = squares[bit - 1].T
            by_squares[bit - 1] += by_squares[bit] @ below + below @ by_squares[bit]
        by_powers[:, :size] += poisson[:, None, None] * by_squares[0]
        for term in range(len(powers) - 1, 0, -1):
            by_powers[term - 1] += by_powers[term] @ tick.T
        by_tick = np.tensordot(powers[:-1], by_powers[1:], ((0, 1), (0, 1))) / clock
        moving = by_tick.T * self.unseen_entry - by_tick.diagonal()[:, None]
        return total, moving + by_powers[0, size:].T


@kernel(inline="always")
def _poisson(mean: float, size: int, weights: Floats) -> int:
    """Fill in as many weights as keep the digits of a path through every state, and count them."""
    weights[0], beyond = math.exp(-mean), 1.0
    for term in range(1, len(weights)):
        weights[term] = weights[term - 1] * (mean / term)
        if term >= size:
            beyond *= mean / (term - size + 1)
            if beyond < _NEGLIGIBLE:
                weights[term:] = 0
                return term
    return len(weights)


@kernel(fastmath={"reassoc", "contract"})
def _add_spans(
    spans: tuple[Ints, Ints, Floats, Floats],
    clock: float,
    powers: Floats,
    squares: Floats,
    by_powers: Floats,
    by_squares: Floats,
) -> float:
    """The log-likelihood. Its derivatives by the two tables are added to the `by_` tables."""
    (sources, endings, lengths, weights), size, total = spans, powers.shape[2], 0.0
    poisson, bits = np.empty(len(powers)), np.empty(len(squares), np.int64)
    columns, rows = np.empty((2, len(squares) + 1, size))
    for at in range(len(sources)):
        ticks, ending, depth = clock * lengths[at], endings[at], 0
        terms = _poisson(ticks - int(ticks), size, poisson)
        for state in range(size):
            entry = 0.0
            for term in range(terms):
                entry += poisson[term] * powers[term, ending, state]
            columns[0, state] = entry
        for bit in range(len(squares)):
            if int(ticks) >> bit & 1:
                _times(columns, depth, squares, bit)
                bits[depth], depth = bit, depth + 1
        chance = max(columns[depth, sources[at]], 1e-300)
        total += weights[at] * math.log(chance)
        rows[depth] = 0
        rows[depth, sources[at]] = weights[at] / chance
        for level in range(depth - 1, -1, -1):
            _times_backwards(rows, columns, level, squares, by_squares, bits[level])
        for term in range(terms):
            for state in range(size):
                by_powers[term, ending, state] += poisson[term] * rows[0, state]
    return total


@kernel(inline="always")
def _times(columns: Floats, level: int, squares: Floats, bit: int) -> None:
    for state in range(columns.shape[1]):
        entry = 0.0
        for other in range(columns.shape[1]):
            entry += columns[level, other] * squares[bit, other, state]
        columns[level + 1, state] = entry


@kernel(inline="always")
def _times_backwards(
    rows: Floats, columns: Floats, level: int, squares: Floats, by_squares: Floats, bit: int
) -> None:
    for other in range(rows.shape[1]):
        entry = 0.0
        for state in range(rows.shape[1]):
            entry += rows[level + 1, state] * squares[bit, other, state]
            by_squares[bit, other, state] += columns[level, other] * rows[level + 1, state]
        rows[level, other] = entry
