"""Where the chain settles: stationary distributions, and the long-run average from any start."""

import math
from typing import Any

import numpy as np
import pandas as pd
import scipy

from markov_core.caching import cached
from markov_core.chain.analysis import classes
from markov_core.chain.transitions import Transitions, start_distribution
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import normalised_by_group, scattered, to_floats
from markov_core.linalg.fundamental_matrix import ALWAYS_ELIMINATED_STATES, FundamentalMatrix
from markov_core.linalg.iterative import iterated_stationary
from markov_core.linalg.matrices import (
    Matrix,
    Numbers,
    check_table,
    full,
    group_totals,
    indicator,
    is_dense,
    is_exact,
    mass_into,
    submatrix,
    to_csr,
    without_rows,
)
from markov_core.linalg.uniformisation import Uniformised
from markov_core.numerics import Ints


def stationary_by_elimination(matrix: Matrix, of_state: Ints) -> Any:
    """Each state's stationary share of its class, where every class is closed. It may be extended.

    The shares are in proportion to the visits between two visits to one state of the class. A
    state that is often entered keeps the numbers small; the last such keeps the rest in one piece.
    """
    others = np.ones(len(of_state), dtype=bool)
    order = np.lexsort((mass_into(matrix.T, others).astype(float).clip(max=0.5), of_state))
    others[order[np.bincount(of_state).cumsum() - 1]] = False
    entering = mass_into(matrix.T, ~others)[others]
    visits = FundamentalMatrix.within(matrix, others).solve_left(entering)
    return normalised_by_group(scattered(visits, others, full(len(others), 1, matrix)), of_state)


@cached
def stationary_by_class(chain: Transitions, exact: bool) -> Any:
    """Each state's stationary share of its closed class, or 0 if transient. It may be extended."""
    found = classes.components(chain)
    members = found.recurrent.nonzero()[0]
    matrix = submatrix(chain.entries(exact), members)
    of_state = (np.cumsum(found.closed) - 1)[found.of_state[members]]
    if is_dense(matrix) or len(members) <= ALWAYS_ELIMINATED_STATES:
        answer = stationary_by_elimination(matrix, of_state)
    else:
        moves = Uniformised(matrix).moves if chain.is_continuous else matrix
        answer = _large_stationary(to_csr(moves), of_state)
    return scattered(answer, members, full(len(chain), 0, matrix))


def _large_stationary(matrix: Matrix, of_state: Ints) -> Any:
    """Iteration is the quickest way for a chain that mixes fast, and the last resort for others."""
    if (weights := iterated_stationary(matrix, of_state)) is None:
        try:
            return stationary_by_elimination(matrix, of_state)
        except MarkovError:
            if (weights := iterated_stationary(matrix, of_state, patient=True)) is None:
                raise
    return normalised_by_group(weights, of_state)


def stationary(chain: Transitions, exact: bool = False) -> Numbers:
    classes.require_one_closed_class(
        chain, "it has several stationary distributions. Give a start, or ask for them all."
    )
    return to_floats(stationary_by_class(chain, exact))


def stationary_distributions(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    """A stationary distribution for each closed class, which is named after its first state.

    Every stationary distribution is a mixture of these rows.

    Args:
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Gambler's ruin").stationary_distributions().index.tolist()
    ['0', '4']
    """
    found = classes.components(chain)
    closed = np.flatnonzero(found.closed)
    check_table(len(closed), len(chain), "Ask for the limit from one start.")
    inside = indicator(found.of_state == closed[:, None], chain.entries(exact))
    names = pd.Index(classes.closed_names(chain), name="class of")
    return pd.DataFrame(inside * to_floats(stationary_by_class(chain, exact)), names, chain.index)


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
    entered, recurrent = start_distribution(chain, start, exact), found.recurrent
    if found.closed.sum() == 1:
        return stationary(chain, exact)
    if entered[~recurrent].any():
        # If the chain stops on entering a closed class, visits there are chances of entering.
        stopped = FundamentalMatrix(without_rows(matrix, recurrent), indicator(recurrent, matrix))
        entered = to_floats(stopped.solve_left(entered)) * indicator(recurrent, matrix)
    weights = group_totals(entered, found.of_state)[found.of_state]
    return weights * to_floats(stationary_by_class(chain, exact))


def entropy_rate(chain: Transitions, start: object = None) -> float:
    """The long-run surprise of a step, in bits: −Σ π(i) P(i, j) log₂ P(i, j).

    See Cover and Thomas, *Elements of Information Theory*, chapter 4.

    Args:
        start: needed only if there are several closed classes.

    >>> from markov_core import example
    >>> round(example("Weather").entropy_rate(), 4)
    1.4
    """
    graph = chain.sparse
    surprise = np.add.reduceat(scipy.special.entr(graph.data), graph.indptr[:-1]) / np.log(2)
    return float(limit(chain, start) @ surprise)
