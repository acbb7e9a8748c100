"""Reversibility: whether as much flows from each state to another as flows back."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.stationary import stationary_by_class
from markov_core.chain.transitions import Transitions, names_of
from markov_core.errors import MarkovError, listing
from markov_core.linalg.extended_float import ExtendedFloat, to_floats
from markov_core.linalg.matrices import Matrix, edges, from_edges, is_dense, is_exact, submatrix

BALANCE_TOLERANCE = 1e-9
"""The relative difference between two flows that rounded entries may explain."""

_ALWAYS_EXACT_STATES = 12


class Imbalance(NamedTuple):
    """Two states between which the long-run flows differ."""

    source: str
    target: str
    forward: float | Fraction
    backward: float | Fraction


def unbalanced_pair(matrix: Matrix, weights: Any) -> tuple[int, int] | None:
    """The pair with the largest net flow, among those that break detailed balance."""
    if is_dense(matrix) and not isinstance(weights, ExtendedFloat):
        flows = weights[:, None] * matrix
        excess = flows - flows.T
        excess[excess <= (0 if is_exact(matrix) else BALANCE_TOLERANCE) * flows] = 0
        if is_exact(matrix) or np.count_nonzero(flows > 1e-290) == np.count_nonzero(matrix):
            return divmod(int(excess.argmax()), len(matrix)) if excess.any() else None
    tails, heads, chances = edges(matrix)
    returned = np.minimum(
        to_floats(weights[heads] / weights[tails] * matrix[heads, tails]), chances
    )
    broken = np.flatnonzero(returned < chances * (1 - BALANCE_TOLERANCE))
    if not broken.size:
        return None
    worst = broken[np.argmax((to_floats(weights)[tails] * (chances - returned))[broken])]
    return int(tails[worst]), int(heads[worst])


def imbalance(chain: Transitions) -> Imbalance | None:
    """A pair of states that breaks detailed balance, with the two flows; None if there is none.

    The test is exact for an exact chain of up to 12 states with denominators below 1e24, and
    otherwise to a relative 1e-9. Transient states carry no long-run flow.

    >>> from markov_core import MarkovChain
    >>> MarkovChain([[0, 1, 0], [0, 0, 1], [1, 0, 0]]).imbalance()[:2]
    ('0', '1')
    """
    found = _imbalance(chain, False)
    return found or (_imbalance(chain, True) if _is_short(chain) else None)


def _is_short(chain: Transitions) -> bool:
    """Whether the chain is exact, and so small that exact answers cost next to nothing."""
    rows = chain.exact if len(chain) <= _ALWAYS_EXACT_STATES else None
    return rows is not None and all(
        entry.denominator < 10**24 for row in rows for entry in row.values()
    )


def _imbalance(chain: Transitions, exact: bool) -> Imbalance | None:
    members = classes.components(chain).recurrent.nonzero()[0]
    matrix = submatrix(chain.entries(exact), members)
    weights = stationary_by_class(chain, exact)[members]
    if (pair := unbalanced_pair(matrix, weights)) is None:
        return None
    (one, other), shares = pair, to_floats(weights)
    names = chain.states[members[one]], chain.states[members[other]]
    return Imbalance(*names, shares[one] * matrix[one, other], shares[other] * matrix[other, one])


def reversed_matrix(chain: Transitions) -> Matrix:
    """The chain as it looks with time running backwards: π(j) P(j, i) / π(i)."""
    if transient := names_of(chain, ~classes.components(chain).recurrent):
        raise MarkovError(
            "A chain with transient states cannot run backwards. "
            f"Remove {listing(transient)}, or add a way back."
        )
    exact = _is_short(chain)
    matrix, weights = chain.entries(exact), stationary_by_class(chain, exact)
    tails, heads, chances = edges(matrix)
    backwards = to_floats(weights[tails] / weights[heads] * chances)
    return from_edges(heads, tails, backwards, len(chain), matrix)


def flow_pairs(chain: Transitions, stationary: Any, most: int | None = None) -> pd.DataFrame:
    """A row for each linked pair, named the way its flow is greater; the least balanced first."""
    flows = sparse.csr_array(sparse.diags_array(np.asarray(stationary)) @ chain.sparse)
    first, second = sparse.triu(flows + flows.T, 1).coords
    # SciPy answers an empty look-up with a matrix.
    one, other = (flows[first, second], flows[second, first]) if len(first) else np.empty((2, 0))
    forth, back = np.maximum(one, other), np.minimum(one, other)
    net = np.where(forth - back > BALANCE_TOLERANCE * forth, forth - back, 0)
    turned = (other > one) & (net > 0)
    order = np.lexsort([-forth.astype(np.float32), -net.astype(np.float32)])[:most]
    return pd.DataFrame(
        {
            "from": chain.index[np.where(turned, second, first)[order]],
            "to": chain.index[np.where(turned, first, second)[order]],
            "flow": forth[order],
            "flow back": back[order],
            "net flow": net[order],
        }
    )
