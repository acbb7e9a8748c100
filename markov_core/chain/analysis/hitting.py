"""Whether the chain gets to a set of targets, and how long it takes on average."""

from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.transitions import Transitions, names_of, state_mask
from markov_core.errors import MarkovError, listing
from markov_core.linalg.extended_float import TOO_LARGE, extended, scattered, to_floats
from markov_core.linalg.fundamental_matrix import FundamentalMatrix
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    edges,
    from_edges,
    full,
    group_totals,
    indicator,
    is_exact,
    mass_into,
)
from markov_core.numerics import Bools, Floats


class Arrival(NamedTuple):
    """For each state, by the graph alone. Both include the targets."""

    possible: Bools
    certain: Bools


def target_mask(chain: Transitions, targets: object) -> Bools:
    chosen = state_mask(chain, targets)
    if not chosen.any():
        raise MarkovError("The set of targets is empty. Choose at least one state.")
    return chosen


def avoided_mask(chain: Transitions, avoid: object, targets: Bools) -> Bools:
    chosen = state_mask(chain, avoid)
    if both := names_of(chain, chosen & targets):
        raise MarkovError(f"{listing(both)} cannot be both reached and avoided. Choose one.")
    return chosen


def arrival(matrix: Matrix, targets: Bools, avoided: Bools | None = None) -> Arrival:
    possible = reaching(matrix, targets, avoided)
    return Arrival(possible, possible if possible.all() else ~reaching(matrix, ~possible, targets))


def _harmonic(matrix: Matrix, arrives: Arrival) -> Any:
    """h = P h between the certain states and the hopeless ones. It may be extended."""
    uncertain = arrives.possible & ~arrives.certain
    found = FundamentalMatrix.within(matrix, uncertain).solve(
        mass_into(matrix, arrives.certain)[uncertain]
    )
    return scattered(found, uncertain, indicator(arrives.certain, matrix))


def hitting_probabilities(matrix: Matrix, targets: Bools, avoided: Bools | None = None) -> Numbers:
    """The chance of reaching a target, before any avoided state."""
    return np.minimum(to_floats(_harmonic(matrix, arrival(matrix, targets, avoided))), 1)


def doob_transform(matrix: Matrix, targets: Bools) -> Matrix:
    """The chain as seen on the runs that arrive: P(i, j) h(j) / h(i), Doob's transform.

    States that cannot arrive keep their rows, and none of the others leads to them.
    """
    arrives = arrival(matrix, targets)
    uncertain = arrives.possible & ~arrives.certain
    if not uncertain.any():
        return matrix
    harmonic, (tails, heads, moves) = _harmonic(matrix, arrives), edges(matrix)
    moves, tilted = moves.copy(), uncertain[tails]
    moves[tilted] = to_floats(harmonic[heads[tilted]] / harmonic[tails[tilted]] * moves[tilted])
    return from_edges(tails, heads, moves, len(targets), matrix)


def _by_state(values: Any, waiting: Bools, targets: Bools, matrix: Matrix) -> Numbers:
    """The values for the waiting states, with 0 at the targets and infinity elsewhere."""
    answer = full(len(targets), 0, matrix)
    answer[~targets] = np.inf
    answer[waiting] = to_floats(values)
    return answer


def hitting_times(matrix: Matrix, targets: Bools) -> Numbers:
    """t = 1 + P t, on the states that are certain to arrive."""
    waiting = arrival(matrix, targets).certain & ~targets
    times = FundamentalMatrix.within(matrix, waiting).solve(full(waiting.sum(), 1, matrix))
    return _by_state(times, waiting, targets, matrix)


def hitting_moments(
    matrix: Matrix, targets: Bools, continuous: bool = False
) -> tuple[Numbers, Numbers]:
    """The mean time, and its variance from the second moment: 2 N t - t, or 2 N t for rates."""
    waiting = arrival(matrix, targets).certain & ~targets
    visits = FundamentalMatrix.within(matrix, waiting)
    times = visits.solve(full(waiting.sum(), 1, matrix))
    means, halves = _by_state(times, waiting, targets, matrix), visits.solve(times)
    if is_exact(matrix):
        second = 2 * halves if continuous else 2 * halves - times
        return means, _by_state(second - times**2, waiting, targets, matrix)
    # As a share of the squared mean, which may itself be out of range.
    spread = 2 * to_floats(extended(halves) / times / times).clip(max=TOO_LARGE / 2)
    spread -= 1 if continuous else 1 + 1 / to_floats(times)
    variances = to_floats(extended(times) * times * spread.clip(min=0))
    # In continuous time the share is at least 1 over the number of states (Aldous and Shepp).
    if not continuous and (narrow := spread < 1e-2).any():
        # That subtraction has cancelled, so add up what each step contributes to the variance,
        # until the chain comes to a state whose variance is sound.
        inside, sound = scattered(narrow, waiting, waiting.copy()), np.zeros(len(targets))
        sound[waiting] = np.where(narrow, 0, variances.clip(max=TOO_LARGE / 4))
        gained = (_step_variances(matrix, means) + matrix @ sound)[inside]
        variances[narrow] = to_floats(FundamentalMatrix.within(matrix, inside).solve(gained))
    return means, _by_state(variances, waiting, targets, matrix)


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
