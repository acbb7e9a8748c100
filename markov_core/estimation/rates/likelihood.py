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
        spans = self.sources, self.endings, self.lengths, self.weights
        return _evaluate(rates, self.unseen_entry, spans)


@kernel()
def _evaluate(
    rates: Floats, unseen_entry: Floats, spans: tuple[Ints, Ints, Floats, Floats]
) -> tuple[float, Floats]:
    """Tables hold the transposes of U, its powers and squares, so that a column is contiguous."""
    size, leaving = len(rates), rates.sum(axis=1)
    clock = max(leaving.max(), 1e-300)
    tick = (rates * unseen_entry).T.copy() / clock
    # Row j of powers[k] is Uᵏ eⱼ, and row size + j is Uᵏ times the rates into j.
    powers = np.zeros((size + _TERMS, 2 * size, size))
    for state in range(size):
        tick[state, state], powers[0, state, state] = 1 - leaving[state] / clock, 1
        for other in range(size):
            powers[0, size + state, other] = rates[other, state]
    # squares[b] is P(2ᵇ ticks).
    squares = np.zeros((int(math.log2(max(clock * spans[2].max(), 1))) + 2, size, size))
    poisson = np.empty(len(powers))
    _poisson(1.0, size, poisson)
    for term in range(len(powers)):
        if term:
            _add_product(powers[term], powers[term - 1], tick, 1.0)
        _add_product(squares[0], powers[term, :size], powers[0, :size], poisson[term])
    for bit in range(1, len(squares)):
        _add_product(squares[bit], squares[bit - 1], squares[bit - 1], 1.0)

    by_powers, by_squares = np.zeros(powers.shape), np.zeros(squares.shape)
    total = _add_spans(spans, clock, powers, squares, by_powers, by_squares)

    for bit in range(len(squares) - 1, 0, -1):
        _add_product(by_squares[bit - 1], by_squares[bit], squares[bit - 1].T.copy(), 1.0)
        _add_product(by_squares[bit - 1], squares[bit - 1].T.copy(), by_squares[bit], 1.0)
    by_tick, gradient = np.zeros((size, size)), np.empty((size, size))
    for term in range(len(powers) - 1, 0, -1):
        _add_product(by_powers[term, :size], by_squares[0], powers[0, :size], poisson[term])
        _add_product(by_tick, powers[term - 1].T.copy(), by_powers[term], 1 / clock)
        _add_product(by_powers[term - 1], by_powers[term], tick.T.copy(), 1.0)
    for state in range(size):
        for other in range(size):
            moving = by_tick[other, state] * unseen_entry[other] - by_tick[state, state]
            gradient[state, other] = moving + by_powers[0, size + other, state]
    return total, gradient


@kernel()
def _add_product(total: Floats, left: Floats, right: Floats, factor: float) -> None:
    for row in range(len(left)):
        for middle in range(len(right)):
            for column in range(right.shape[1]):
                total[row, column] += factor * left[row, middle] * right[middle, column]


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
