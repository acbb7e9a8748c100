"""Iterative answers for large, well-connected chains, whose elimination would fill the memory.

On a slow chain a small residual can hide a large error, so each method here establishes the error
itself, and gives None where it cannot.
"""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import gcrotmk

from markov_core.chain.graph import reaching
from markov_core.chain.matrices import among, without_loops
from markov_core.chain.wide import shares
from markov_core.numerics import Floats, Ints

ITERATIVE_ERROR = 1e-7
"""The largest proven bound on an entry's relative error that is accepted."""

_AGREEMENT = 1e-12
_STEPS_PER_LOOK = 4
_MOST_LOOKS = 250
_LOOKS_TO_HALVE = 5
_MOST_RESTARTS = 40
_ROUNDING = 4 * np.finfo(float).eps


def settled_shares(matrix: Any, groups: Ints) -> Floats | None:
    """Stationary weights by stepping two unrelated starts until they agree in every entry.

    Each cyclic subclass in `groups` starts with the same mass, so a period does no harm. Parts
    that are barely joined keep their different starting masses, and so are never passed.
    """
    starts = np.random.default_rng(0).random((2, len(groups))) + 0.5
    one, other = (shares(start, groups) for start in starts)
    backward, gaps = matrix.T, [np.inf] * _LOOKS_TO_HALVE
    for _ in range(_MOST_LOOKS):
        for _ in range(_STEPS_PER_LOOK):
            one, other = backward @ one, backward @ other
        if one.min() < 1e-280:
            break
        gaps.append(np.abs(other / one - 1).max())
        if gaps[-1] <= _AGREEMENT:
            return one if np.allclose(backward @ one, one, 10 * _AGREEMENT, 0) else None
        if gaps[-1] > gaps[-1 - _LOOKS_TO_HALVE] / 2:
            break
    return None


def proven_solution(moves: Any, leaving: Floats, values: Floats, left: bool) -> Floats | None:
    """N b, or b N if `left`, by a Krylov method.

    With A = I - Q, any w for which A w ≥ |b - A x| bounds the error of x, because N ≥ 0.
    """
    moves = without_loops(moves)
    pivots = moves.sum(axis=1) + leaving
    moves = moves.T.tocsr() if left else moves
    live = np.flatnonzero(reaching(moves, values > 0))
    answer = np.zeros(len(values))
    if not live.size:
        return answer
    jumps = sparse.diags_array(1 / pivots[live]) @ among(moves, live)
    system, wanted = sparse.eye_array(len(live), format="csr") - jumps, values[live] / pivots[live]
    found, solver = np.zeros(len(live)), _Krylov(system)
    for _ in range(2):
        found += solver.solve(wanted - system @ found, 1e-8)
    if solver.stalled or not (found > 0).all():
        return None
    slack = np.abs(wanted - system @ found) + _ROUNDING * (found + wanted)
    bound = 2 * solver.solve(slack, 1e-8)
    if not ((system @ bound >= slack) & (bound <= ITERATIVE_ERROR * found)).all():
        return None
    answer[live] = found
    return answer


class _Krylov:
    """GCROT, which carries what it has learnt of the slow directions from one solve to the next."""

    def __init__(self, system: Any) -> None:
        self.system, self.stalled = system, False
        self.learnt: list[Any] = []

    def solve(self, values: Floats, tolerance: float) -> Floats:
        scale = np.abs(values).max()
        if self.stalled or not scale:
            return np.zeros(len(values))
        found, failed = gcrotmk(
            self.system, values / scale, rtol=tolerance, maxiter=_MOST_RESTARTS, m=15, k=10,
            CU=self.learnt,
        )  # fmt: skip
        self.stalled = bool(failed)
        return np.asarray(found * scale)
