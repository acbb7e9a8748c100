"""Mean times between all pairs of states, returns, spells and Kemeny's constant."""

from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis import classes, hitting
from markov_core.chain.analysis.stationary import stationary, stationary_by_class
from markov_core.chain.transitions import Transitions, time_series
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import TOO_LARGE, extended, to_floats
from markov_core.linalg.fundamental_matrix import FLOAT_SPAN, FundamentalMatrix
from markov_core.linalg.gth import BlockElimination
from markov_core.linalg.matrices import (
    Numbers,
    check_states,
    dense,
    full,
    identity,
    is_exact,
    without_loops,
)
from markov_core.numerics import Bools

MAX_PASSAGE_STATES = 3_000
MAX_PASSAGE_STATES_SINGLY = 500
"""For a chain that is reducible or has times beyond 1e300, which is solved target by target."""
MAX_EXACT_PASSAGE_STATES = 20

_SIDE_BY_SIDE = 20


def _reciprocals(values: Any, positive: Bools, like: Numbers) -> Numbers:
    """1 over each value, which may be extended; infinite where it is not `positive`."""
    answer, ones = np.full(len(positive), np.inf, like.dtype), full(positive.sum(), 1, like)
    answer[positive] = to_floats((ones if is_exact(like) else extended(ones)) / values[positive])
    return answer


def return_times(chain: Transitions, *, exact: bool = False) -> "pd.Series[Any]":
    """The mean time from one entry into a state to the next: 1 / π, by Kac's theorem.

    A step in place counts as an entry. A transient state's time is infinite.

    >>> from markov_core import example
    >>> example("Weather").return_times().round(4).tolist()
    [2.5, 5.0, 2.5]
    """
    recurrent, entering = classes.components(chain).recurrent, stationary_by_class(chain, exact)
    if chain.is_continuous:  # It is entered at the rate π q, unless it is never left.
        leaving = chain.entries(exact).sum(axis=1)
        entering, recurrent = entering * leaving, recurrent & (leaving > 0)
    return time_series(chain, _reciprocals(entering, recurrent, chain.entries(exact)))


def spell_lengths(chain: Transitions, *, exact: bool = False) -> "pd.Series[Any]":
    """The mean length of a stay in each state: 1 over the chance, or the rate, of leaving.

    >>> from markov_core import example
    >>> example("Weather").spell_lengths().tolist()
    [2.0, 1.0, 2.0]
    """
    leaving = without_loops(chain.entries(exact)).sum(axis=1)
    return time_series(chain, _reciprocals(leaving, leaving > 0, leaving))


def passage_times(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    """The mean time from the row's state to the column's, with return times on the diagonal.

    See Grinstead and Snell, *Introduction to Probability*, section 11.5.

    Each half of the states is taken out in turn, so nothing is subtracted.

    Args:
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Weather").passage_times().loc["rain"].round(4).tolist()
    [2.5, 4.0, 3.3333]
    """
    size, matrix, table = len(chain), chain.entries(exact), None
    question, remedy = "Finding the times between all pairs", "Ask for one target at a time."
    check_states(size, MAX_EXACT_PASSAGE_STATES if exact else MAX_PASSAGE_STATES, question, remedy)
    returns = return_times(chain, exact=exact).to_numpy()
    if returns.max() < FLOAT_SPAN and classes.is_irreducible(chain):
        with np.errstate(all="ignore"):
            table = _by_halves(dense(matrix), full(size, 1, matrix))
    if table is None or not table.max() < FLOAT_SPAN:
        check_states(size, MAX_PASSAGE_STATES_SINGLY, question, remedy)
        table = np.column_stack(
            [hitting.hitting_times(matrix, one) for one in np.eye(size, dtype=bool)]
        )
    np.fill_diagonal(table, returns)
    return pd.DataFrame(table, chain.index, chain.index, copy=False)


def _by_halves(moves: Numbers, durations: Numbers) -> Numbers:
    """Passage times when a move from each state takes this long on average.

    Taking out half of the states leaves a chain on the rest with longer moves and the same passage
    times. Doing so for each half in turn costs a few eliminations in all, and never subtracts.
    """
    size = len(moves)
    if size <= (2 if is_exact(moves) else _SIDE_BY_SIDE):
        return _side_by_side(moves, durations)
    table, halves = full((size, size), 0, moves), (slice(size // 2), slice(size // 2, None))
    for out, rest in (halves, halves[::-1]):
        taken = BlockElimination(moves[out, out], moves[out, rest].sum(axis=1))
        exits = taken.solve(np.column_stack([moves[out, rest], durations[out]]))
        detours = moves[rest, out] @ exits
        inner = _by_halves(moves[rest, rest] + detours[:, :-1], durations[rest] + detours[:, -1])
        table[rest, rest], table[out, rest] = inner, exits[:, -1:] + exits[:, :-1] @ inner
    return table


def _side_by_side(moves: Numbers, durations: Numbers) -> Numbers:
    """`_by_halves` for a few states: each target has a copy, from which the rest are taken out."""
    size, zero = len(moves), full((), 0, moves).item()
    copies = np.column_stack([moves, durations])[:, :, None].repeat(size, axis=2)
    for state, row in enumerate(copies):
        row[state] = zero
        pivots = row[:size].sum(axis=0)
        row[:, state], pivots[state] = zero, 1  # In its own copy it is the target, and stays.
        row /= pivots
        copies += copies[:, state, None] * row
        copies[:, state, :state] = copies[:, state, state + 1 :] = zero
    return copies[:, size]


def kemeny_constant(chain: Transitions, exact: bool = False) -> Any:
    """The mean time to a target drawn from π, which is the same from every start.

    It counts 0 if the chain is already there; some books add 1. It is found as trace(N) − π N 1,
    where N counts visits before the most probable state, which keeps the two terms well apart.

    Args:
        exact: answer with a fraction.

    >>> from markov_core import example
    >>> example("Weather").kemeny_constant(exact=True)
    Fraction(32, 15)
    """
    if not classes.is_irreducible(chain):
        raise MarkovError(
            "Kemeny's constant needs every state to reach every other. Analyse one closed class."
        )
    check_states(len(chain), MAX_PASSAGE_STATES, "Finding Kemeny's constant")
    matrix, shares = chain.entries(exact), stationary(chain, exact)
    others = np.arange(len(chain)) != shares.argmax()
    visits = FundamentalMatrix.within(matrix, others)
    own = to_floats(visits.solve(identity(len(chain) - 1, matrix))).diagonal()
    if not exact and own.max(initial=0) > TOO_LARGE / len(chain) ** 2:
        return TOO_LARGE
    times = to_floats(visits.solve(full(len(own), 1, matrix)))
    return full((), 0, matrix).item() + own.sum() - shares[others] @ times
