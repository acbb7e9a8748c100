"""The matrix exponential P(t) = exp(Q t) of a table of rates, with no cancellation.

Let a clock tick at a rate λ that no state's rate of leaving exceeds, and let the chain move at each
tick by U = I + Q / λ. Then P(t) = Σ Poisson(k; λ t) Uᵏ, a sum of non-negative terms (Jensen, 1953).
A long time is halved until the sum is short, and the result squared. Every entry, however small,
keeps its digits, and none is negative.

`rates` always holds the rates off the diagonal, and zeros on it.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
import scipy
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.matrices import MAX_WORK, Matrix, dense, is_dense, rescaled, to_csr
from markov_core.linalg.power_series import power_series
from markov_core.numerics import Floats

_TRUNCATION = 1e-14
_PIECES_PER_JUMP = 8
_ALWAYS_SQUARED = 200


class Uniformised:
    """The chain as seen at the ticks of a clock that keeps up with its fastest state."""

    def __init__(self, rates: Matrix) -> None:
        self.rates, self.size = rates, int(rates.shape[0])
        self.leaving = rates @ np.ones(self.size)
        self.rate = float(self.leaving.max()) or 1.0

    @cached_property
    def moves(self) -> Matrix:
        """U, a matrix of probabilities."""
        idle = self.rate - self.leaving
        stays = np.diag(idle) if is_dense(self.rates) else sparse.diags_array(idle)
        return (self.rates + stays) / self.rate

    def series(self, vector: Floats, weights: Floats, left: bool) -> Floats:
        """Σ wₖ Uᵏ v, or Σ wₖ v Uᵏ if `left`."""
        rates = to_csr(self.rates if left else self.rates.T)
        return power_series(rates, self.rate, 1 - self.leaving / self.rate, vector, weights)


def exponential(rates: Matrix, time: float) -> Floats:
    """P(t), as a dense table.

    >>> exponential(np.array([[0.0, 1], [4, 0]]), 0.5).round(7)
    array([[0.816417, 0.183583],
           [0.734332, 0.265668]])
    """
    clock = Uniformised(rates)
    if _squaring_work(clock, time) > 2 * MAX_WORK:
        raise MarkovError(
            f"The chances between all pairs of {rates.shape[0]:,} states would take too long. "
            "Ask for the distribution from one start."
        )
    halvings = _halvings(clock, time)
    table = _short_exponential(clock, time, halvings)
    for _ in range(halvings):
        table = rescaled(table @ table)
    return table


def _halvings(clock: Uniformised, time: float) -> int:
    """Enough that a path through every state, or one of λ t ticks, has few jumps in any piece."""
    if not math.isfinite(jumps := _PIECES_PER_JUMP * (clock.size + clock.rate * time)):
        raise MarkovError("The time, multiplied by the fastest rate, is beyond 1e307. Shorten it.")
    return math.ceil(math.log2(jumps))


def _short_exponential(clock: Uniformised, time: float, halvings: int) -> Floats:
    """P(t / 2ʰ) by Horner's rule, with the terms that the entrywise bound of Xue and Ye needs."""
    terms, error = 1, math.ldexp(1 / (2 * _PIECES_PER_JUMP**2), min(halvings, 60))
    while error > _TRUNCATION:
        terms += 1
        error /= _PIECES_PER_JUMP * (terms + 1)
    ticks, table = math.ldexp(clock.rate * time, -halvings), np.eye(clock.size)
    for term in range(terms, 0, -1):
        table = (clock.moves @ table) * (ticks / term)
        table.flat[:: len(table) + 1] += 1
    return rescaled(table)


def _squaring_work(clock: Uniformised, time: float) -> float:
    return float((_halvings(clock, time) + 10) * clock.size**3 / 20)


def _summing_work(clock: Uniformised, time: float) -> float:
    ticks = clock.rate * time
    return (ticks + 10 * math.sqrt(ticks) + 30) * int(clock.rates.size + 2 * clock.size)


def work(rates: Matrix, time: float) -> float:
    """The work of following one distribution for this long."""
    clock = Uniformised(rates)
    return min(_squaring_work(clock, time), _summing_work(clock, time))


def _squaring_pays(clock: Uniformised, time: float, uses: int = 1) -> bool:
    """Whether the whole table is the quicker way. It raises if both ways take too long."""
    size = clock.size
    squaring = _squaring_work(clock, time) + uses * size**2
    summing = uses * _summing_work(clock, time)
    if min(squaring, summing) > MAX_WORK:
        raise MarkovError(
            f"The fastest of these {size:,} states could jump about {uses * clock.rate * time:.3g} "
            "times by then, too many to follow. Ask about an earlier time, or about the long run."
        )
    return size <= _ALWAYS_SQUARED or squaring < summing


def propagator(rates: Matrix, time: float, uses: int = 1) -> Callable[[Floats], Floats]:
    """The function p ↦ p P(t), in whichever form is quicker for this many uses."""
    clock = Uniformised(rates)
    if _squaring_pays(clock, time, uses):
        return exponential(rates, time).__rmatmul__
    return partial(clock.series, weights=poisson_weights(clock.rate * time), left=True)


def pulled_back(rates: Matrix, values: Floats, time: float) -> Floats:
    """P(t) v: from each state, the mean of non-negative values at time t."""
    clock = Uniformised(rates)
    if _squaring_pays(clock, time):
        return exponential(rates, time) @ values
    return clock.series(values, poisson_weights(clock.rate * time), left=False)


def integral(
    rates: Matrix, values: Floats, time: float, decay: float = 0, *, left: bool = False
) -> Floats:
    """The integral of exp(-decay s) P(s) v from 0 to t, or of v P(s) if `left`. v is not negative.

    >>> integral(np.array([[0.0, 2], [0, 0]]), np.array([1.0, 0]), 1e6)
    array([0.5, 0. ])
    """
    clock = Uniformised(rates)
    if not _squaring_pays(clock, time):
        return clock.series(values, _waits(clock.rate, time, decay), left)
    halvings = _halvings(clock, time * (1 + decay / clock.rate))
    span, table = math.ldexp(time, -halvings), _short_exponential(clock, time, halvings)
    moves, total = dense(clock.moves.T if left else clock.moves), np.zeros(len(values))
    for wait in _waits(clock.rate, span, decay)[20::-1]:
        total = wait * values + moves @ total
    for _ in range(halvings):
        total = total + math.exp(-decay * span) * (total @ table if left else table @ total)
        span, table = 2 * span, rescaled(table @ table)
    return total


def poisson_weights(mean: float) -> Floats:
    """Poisson(k; mean) from k = 0 until it underflows, built out from the mode (Fox and Glynn).

    >>> poisson_weights(2.0)[:3].round(6)
    array([0.135335, 0.270671, 0.270671])
    """
    mode, last = int(mean), int(mean + 39 * math.sqrt(mean) + 200)
    below = np.cumprod(np.arange(mode, 0, -1) / mean)[::-1]
    weights = np.concatenate([below, [1], np.cumprod(mean / np.arange(mode + 1, last))])
    return rescaled(np.trim_zeros(weights, "b"))


def _waits(rate: float, time: float, decay: float) -> Floats:
    """The mean time before `time` that lies between ticks k and k + 1, discounted."""
    ticks, total = np.arange(len(poisson_weights(rate * time))), rate + decay
    return np.asarray(
        (rate / total) ** ticks * scipy.special.gammainc(ticks + 1, total * time) / total
    )


def crossing_time(rising: Callable[[float], float], level: float, rates: Matrix) -> float:
    """The time at which a rising function of P(t) reaches a level, by Brent's method."""
    if rising(0) >= level:
        return 0.0
    early, late = 0.0, 1 / Uniformised(rates).rate
    while rising(late) < level:
        if late >= 1e200:
            return TOO_LARGE
        early, late = late, 4 * late
    time = scipy.optimize.brentq(
        lambda at: rising(at) - level, early, late, xtol=1e-300, rtol=1e-12, maxiter=2_000
    )
    return float(time)
