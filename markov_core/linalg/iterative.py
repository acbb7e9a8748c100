"""Iterative answers for large, well-connected chains, whose elimination would fill the memory.

On a slow chain a small residual can hide a large error, so each method here establishes the error
itself, and gives None where it cannot.
"""

from typing import Any

import numpy as np
from scipy import sparse

from markov_core.linalg.extended_float import normalised_by_group
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import mass_into, submatrix, without_loops
from markov_core.numerics import Floats, Ints, kernel

ITERATIVE_ERROR = 1e-7
"""The largest proven bound on an entry's relative error that is accepted."""

_AGREEMENT = 1e-12
_STEPS_PER_LOOK = 4
_MOST_LOOKS = 250
_LOOKS_TO_HALVE = 5
_MOST_ROUNDS = 1_000
_MOST_WORK = 1e10
_SMALLEST = 1e-280
_ROUNDING = 4 * np.finfo(float).eps


def iterated_stationary(matrix: Any, of_state: Ints, patient: bool = False) -> Floats | None:
    """Stationary weights, by sweeping two unrelated starts until they agree in every entry.

    Each closed class in `of_state` starts with the same mass. Parts that are barely joined keep
    their different starting masses, and so are never passed. Unless `patient`, it gives up as soon
    as the two stop closing in quickly; if it is, it holds mass back, so that a period does no harm.
    """

    starts = np.random.default_rng(0).random((2, len(of_state))) + 0.5
    one, other = (normalised_by_group(start, of_state) for start in starts)
    held, pace = one + 1j * other, _Halving()
    for _ in range(int(_MOST_WORK / (_STEPS_PER_LOOK * (matrix.nnz + 2 * len(of_state))))):
        *_, last, now = (
            _gauss_seidel(matrix.indptr, matrix.indices, matrix.data, held, patient / 4)
            for _ in range(_STEPS_PER_LOOK)
        )
        gaps, allowed = np.abs(now.imag - now.real), _AGREEMENT * now.real
        if allowed.min() < _AGREEMENT * _SMALLEST:
            break
        if (gaps <= allowed).all() and (np.abs(now.real - last.real) <= allowed).all():
            return np.array(now.real)
        if not pace.is_quick(gaps.sum(), _AGREEMENT) and not patient:
            break
    return None


def _neumann_series(jumps: Any, term: Floats) -> Floats | None:
    """b + J b + J² b + ..., if the terms die out quickly in every entry, however small."""
    total, pace = term.copy(), _Halving()
    while pace.is_quick(term.sum(), _AGREEMENT * total.sum()):
        for _ in range(_STEPS_PER_LOOK):
            term = jumps @ term
            total += term
        if (term <= _ROUNDING * total).all():
            return total if total.min() > _SMALLEST else None
    return None


class _Halving:
    """Watches a quantity that should keep halving until it is negligible."""

    def __init__(self) -> None:
        self.seen = [np.inf] * _LOOKS_TO_HALVE

    def is_quick(self, size: float, negligible: float) -> bool:
        self.seen.append(size)
        bar = max(self.seen[-1 - _LOOKS_TO_HALVE] / 2, negligible)
        return size < bar and len(self.seen) < _MOST_LOOKS


def iterative_solve(moves: Any, leaving: Floats, values: Floats, left: bool) -> Floats | None:
    """N b, or b N if `left`, on the states where it is not 0."""
    moves = without_loops(moves)
    pivots = moves.sum(axis=1) + leaving
    moves = moves.T.tocsr() if left else moves
    live, answer = reaching(moves, values > 0), np.zeros(len(values))
    if not live.any():
        return answer
    jumps = sparse.diags_array(1 / pivots[live]) @ submatrix(moves, np.flatnonzero(live))
    wanted = values[live] / pivots[live]
    if (found := _neumann_series(jumps, wanted)) is None:
        drain = ((leaving + mass_into(moves, ~live)) / pivots)[live]
        found = _by_krylov(_System(jumps, None if left else drain), wanted)
    if found is None:
        return None
    answer[live] = found
    return answer


def _by_krylov(system: "_System", wanted: Floats) -> Floats | None:
    """Any w for which A w ≥ |b - A x| bounds the error of x, because A's inverse is positive."""
    found = np.zeros(len(wanted) + 1)
    for _ in range(2):
        found += system.solve(wanted - system.times(found))
    slack = np.abs(wanted - system.times(found)) + system.rounding(found)
    bound = 2 * system.solve(slack + slack.mean() / 100)
    answer: Floats = found[:-1] + found[-1]
    errors = bound[:-1] + bound[-1] + _ROUNDING * abs(found[-1])
    proven = system.times(bound) - system.rounding(bound) >= slack
    if not proven.all():
        return None
    if (small := ~(errors < ITERATIVE_ERROR * answer)).any():
        # Entries far below the rest, such as those beside a rare target, follow from the others.
        fed = (wanted + system.jumps @ np.where(small, 0, answer))[small]
        rest = _neumann_series(submatrix(system.jumps, np.flatnonzero(small)), fed)
        if rest is None:
            return None
        answer[small] = rest
    return answer


class _System:
    """A = I - jumps, on vectors kept as offsets followed by a common level.

    A rare target makes all times huge and nearly equal. If A 1 is known, as `drain`, the level
    takes up that part without cancelling, and what is left is well conditioned.
    """

    def __init__(self, jumps: Any, drain: Floats | None) -> None:
        self.jumps, self.stalled = jumps, False
        self.drain = np.zeros(jumps.shape[0]) if drain is None else drain
        self.gain = 0 if drain is None else 1 / drain.sum()

    def times(self, vector: Floats) -> Any:
        return vector[:-1] - self.jumps @ vector[:-1] + vector[-1] * self.drain

    def rounding(self, vector: Floats) -> Any:
        sizes = np.abs(vector)
        return _ROUNDING * (sizes[:-1] + self.jumps @ sizes[:-1] + sizes[-1] * self.drain)

    def _levelled(self, offsets: Floats) -> Floats:
        return np.append(offsets, self.gain * offsets.sum())

    def solve(self, values: Floats) -> Floats:
        scale = np.abs(values).max()
        if self.stalled or not 0 < scale < np.inf:
            return np.zeros(len(values) + 1)
        operator = sparse.linalg.LinearOperator(
            self.jumps.shape, lambda y: self.times(self._levelled(y)), dtype=float
        )
        # A rough guess keeps BiCGSTAB from breaking down when the values are mostly zeros.
        guess = np.random.default_rng(0).random(len(values)) / len(values)
        found, failed = sparse.linalg.bicgstab(
            operator, values / scale, guess, rtol=1e-8, maxiter=_MOST_ROUNDS
        )
        self.stalled = bool(failed)
        return self._levelled(found * scale)


@kernel(lazy=True)
def _gauss_seidel(offsets: Ints, heads: Ints, chances: Floats, held: Any, kept: float) -> Any:
    """State by state, pass on what each holds, apart from a share `kept`, and return the amounts.

    What goes to a later state moves again in the same sweep, so a sweep does the work of about two
    steps. The amounts tend to a multiple of π. Each complex number carries two separate runs.
    See Stewart, *Numerical Solution of Markov Chains*, chapter 3.
    """
    passed = np.empty_like(held)
    for state in range(len(held)):
        amount = passed[state] = held[state] * (1 - kept)
        held[state] *= kept
        # Unsigned indices spare Numba a test for negative ones in the innermost loop.
        for entry in range(np.uint64(offsets[state]), np.uint64(offsets[state + 1])):
            chance = chances[entry]
            held[np.uint64(heads[entry])] += complex(amount.real * chance, amount.imag * chance)
    return passed
