"""Whether the chain gets to a set of targets, and how long it takes on average."""

from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, listing
from markov_core.linalg.extended_float import TOO_LARGE, placed, plain, widened
from markov_core.linalg.fundamental_matrix import Visits
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    edges,
    filled,
    from_edges,
    group_totals,
    indicator,
    into,
    is_exact,
)
from markov_core.numerics import Bools, Floats


class Prospects(NamedTuple):
    """For each state, by the graph alone. Both include the targets."""

    possible: Bools
    certain: Bools


def target_mask(chain: Transitions, targets: object) -> Bools:
    chosen = chain.mask(targets)
    if not chosen.any():
        raise MarkovError("The set of targets is empty. Choose at least one state.")
    return chosen


def avoided_mask(chain: Transitions, avoid: object, targets: Bools) -> Bools:
    chosen = chain.mask(avoid)
    if both := [chain.states[at] for at in np.flatnonzero(chosen & targets)]:
        raise MarkovError(f"{listing(both)} cannot be both reached and avoided. Choose one.")
    return chosen


def prospects(matrix: Matrix, targets: Bools, avoided: Bools | None = None) -> Prospects:
    possible = reaching(matrix, targets, avoided)
    return Prospects(
        possible, possible if possible.all() else ~reaching(matrix, ~possible, targets)
    )


def _chances(matrix: Matrix, outlook: Prospects) -> Any:
    """h = P h between the states that are certain and those that have no hope. It may be wide."""
    open_ = outlook.possible & ~outlook.certain
    found = Visits.within(matrix, open_).right(into(matrix, outlook.certain)[open_])
    return placed(found, open_, indicator(outlook.certain, matrix))


def chances(matrix: Matrix, targets: Bools, avoided: Bools | None = None) -> Numbers:
    """The chance of reaching a target, before any avoided state."""
    return np.minimum(plain(_chances(matrix, prospects(matrix, targets, avoided))), 1)


def given_arrival(matrix: Matrix, targets: Bools) -> Matrix:
    """The chain as seen on the runs that arrive: P(i, j) h(j) / h(i), Doob's transform.

    States that cannot arrive keep their rows, and none of the others leads to them.
    """
    outlook = prospects(matrix, targets)
    open_ = outlook.possible & ~outlook.certain
    if not open_.any():
        return matrix
    hope, (tails, heads, moves) = _chances(matrix, outlook), edges(matrix)
    moves, tilted = moves.copy(), open_[tails]
    moves[tilted] = plain(hope[heads[tilted]] / hope[tails[tilted]] * moves[tilted])
    return from_edges(tails, heads, moves, len(targets), matrix)


def _timed(values: Any, waiting: Bools, targets: Bools, matrix: Matrix) -> Numbers:
    """The values for the waiting states, with 0 at the targets and infinity elsewhere."""
    answer = filled(len(targets), 0, matrix)
    answer[~targets] = np.inf
    answer[waiting] = plain(values)
    return answer


def mean_times(matrix: Matrix, targets: Bools) -> Numbers:
    """t = 1 + P t, on the states that are certain to arrive."""
    waiting = prospects(matrix, targets).certain & ~targets
    times = Visits.within(matrix, waiting).right(filled(waiting.sum(), 1, matrix))
    return _timed(times, waiting, targets, matrix)


def moments(matrix: Matrix, targets: Bools) -> tuple[Numbers, Numbers]:
    """The mean of the time, and its variance from the second moment 2 N t - t."""
    waiting = prospects(matrix, targets).certain & ~targets
    visits = Visits.within(matrix, waiting)
    times = visits.right(filled(waiting.sum(), 1, matrix))
    means, halves = _timed(times, waiting, targets, matrix), visits.right(times)
    if is_exact(matrix):
        return means, _timed(2 * halves - times - times**2, waiting, targets, matrix)
    # As a share of the squared mean, which may itself be out of range.
    spread = 2 * plain(widened(halves) / times / times).clip(max=TOO_LARGE / 2)
    spread -= 1 + 1 / plain(times)
    variances = plain(widened(times) * times * spread.clip(min=0))
    if (narrow := spread < 1e-2).any():
        # That subtraction has cancelled, so add up what each step contributes to the variance.
        variances[narrow] = plain(visits.right(_step_variances(matrix, means)[waiting]))[narrow]
    return means, _timed(variances, waiting, targets, matrix)


def _step_variances(matrix: Matrix, means: Floats) -> Floats:
    """For each state, the variance of the mean time that is left after one step."""
    tails, heads, moves = edges(matrix)
    after = means.clip(max=1e150)[heads]
    surprises = after - group_totals(moves * after, tails)[tails]
    return np.asarray(group_totals(moves * surprises**2, tails))


def average(times: Numbers, shares: Numbers) -> Any:
    """The mean of times over a mixture of starts, ignoring the starts that have no share."""
    used = times[shares > 0]
    if (worst := used.max()) in (np.inf, TOO_LARGE):
        return float(worst)
    return (used * shares[shares > 0]).sum(keepdims=True).item()
