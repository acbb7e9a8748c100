"""Where the chain settles: stationary distributions, and the long-run average from any start."""

import math
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import entr

from markov_core.caching import cached
from markov_core.chain.analysis import classes
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import placed, plain, shares
from markov_core.linalg.fundamental_matrix import ALWAYS_ELIMINATED_STATES, Visits
from markov_core.linalg.iterative import settled_shares
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    among,
    check_table,
    filled,
    group_totals,
    indicator,
    into,
    is_dense,
    is_exact,
    without_rows,
)
from markov_core.numerics import Ints


def balanced_shares(matrix: Matrix, of_state: Ints) -> Any:
    """Each state's stationary share of its class, where every class is closed. It may be wide.

    The shares are in proportion to the visits between two visits to one state of the class. A
    state that is often entered keeps the numbers small; the last such keeps the rest in one piece.
    """
    others = np.ones(len(of_state), dtype=bool)
    order = np.lexsort((into(matrix.T, others).astype(float).clip(max=0.5), of_state))
    others[order[np.bincount(of_state).cumsum() - 1]] = False
    visits = Visits.within(matrix, others).left(into(matrix.T, ~others)[others])
    return shares(placed(visits, others, filled(len(others), 1, matrix)), of_state)


@cached
def class_shares(chain: Transitions, exact: bool) -> Any:
    """Each state's stationary share of its closed class, or 0 if transient. It may be wide."""
    found = classes.components(chain)
    members = found.recurrent.nonzero()[0]
    matrix = among(chain.entries(exact), members)
    of_state = (np.cumsum(found.closed) - 1)[found.of_state[members]]
    if is_dense(matrix) or len(members) <= ALWAYS_ELIMINATED_STATES:
        answer = balanced_shares(matrix, of_state)
    else:
        answer = _large_shares(matrix, of_state, classes.cycles(chain).groups[members])
    return placed(answer, members, filled(len(chain), 0, matrix))


def _large_shares(matrix: Matrix, of_state: Ints, groups: Ints) -> Any:
    """Stepping is the quickest way for a chain that mixes fast, and the last resort for others."""
    if (weights := settled_shares(matrix, groups)) is None:
        try:
            return balanced_shares(matrix, of_state)
        except MarkovError:
            if (weights := settled_shares(matrix, groups, patient=True)) is None:
                raise
    return shares(weights, of_state)


def stationary(chain: Transitions, exact: bool = False) -> Numbers:
    classes.require_one_closed_class(
        chain, "it has several stationary distributions. Give a start, or ask for them all."
    )
    return plain(class_shares(chain, exact))


def stationary_distributions(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    found = classes.components(chain)
    closed = np.flatnonzero(found.closed)
    check_table(len(closed), len(chain), "Ask for the limit from one start.")
    inside = indicator(found.of_state == closed[:, None], chain.entries(exact))
    names = pd.Index(classes.closed_names(chain), name="class of")
    return pd.DataFrame(inside * plain(class_shares(chain, exact)), names, chain.index)


def eigenvector(stationary_shares: Numbers) -> Numbers:
    """The shares as one finds them by hand: the least whole numbers, or with the largest as 1."""
    if not is_exact(stationary_shares):
        return stationary_shares / stationary_shares.max()
    return stationary_shares * math.lcm(*(share.denominator for share in stationary_shares))


def limit(chain: Transitions, start: object = None, exact: bool = False) -> Numbers:
    """The long-run share of steps in each state: the limit itself, where there is one."""
    if start is None:
        return stationary(chain, exact)
    matrix, found = chain.entries(exact), classes.components(chain)
    entered, recurrent = chain.start_entries(start, exact), found.recurrent
    if found.closed.sum() == 1:
        return stationary(chain, exact)
    if entered[~recurrent].any():
        # If the chain stops on entering a closed class, visits there are chances of entering.
        stopped = Visits(without_rows(matrix, recurrent), indicator(recurrent, matrix))
        entered = plain(stopped.left(entered)) * indicator(recurrent, matrix)
    return plain(class_shares(chain, exact)) * group_totals(entered, found.of_state)[found.of_state]


def entropy_rate(chain: Transitions, start: object = None) -> float:
    """The long-run surprise of a step, in bits."""
    graph = chain.sparse
    surprise = np.add.reduceat(entr(graph.data), graph.indptr[:-1]) / np.log(2)
    return float(limit(chain, start) @ surprise)
