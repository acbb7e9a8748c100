"""Where the chain ends up, how soon, and what it visits on the way. A closed class absorbs."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis import classes, hitting
from markov_core.chain.transitions import Transitions, time_series
from markov_core.linalg.extended_float import to_floats
from markov_core.linalg.fundamental_matrix import ALWAYS_ELIMINATED_STATES, FundamentalMatrix
from markov_core.linalg.matrices import check_states, check_table, dense, identity, indicator

MAX_EXACT_VISITS_STATES = 30


def absorption_probabilities(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    """From each state, the chance of ending in each closed class: B = N R.

    A class is named after its first state. See Grinstead and Snell, section 11.2.

    Args:
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Gambler's ruin").absorption_probabilities().loc["1"].round(4).tolist()
    [0.75, 0.25]
    """
    matrix, found = chain.entries(exact), classes.components(chain)
    closed, transient = np.flatnonzero(found.closed), ~found.recurrent
    check_table(len(chain), len(closed), "Ask for the limit from one start.")
    table = indicator(found.of_state[:, None] == closed, matrix)
    if len(closed) == 1:
        table[:] = table.max()
    else:
        entering = dense(matrix @ (sparse.csr_array(table) if chain.is_sparse else table))
        ending = FundamentalMatrix.within(matrix, transient).solve(entering[transient])
        table[transient] = np.minimum(to_floats(ending), 1)
    return pd.DataFrame(table, chain.index, pd.Index(classes.closed_names(chain), name="class of"))


def absorption_times(chain: Transitions, *, exact: bool = False) -> "pd.Series[Any]":
    """From each state, the mean time until the chain is in a closed class: t = N 1.

    >>> from markov_core import example
    >>> example("Gambler's ruin").absorption_times().round(4).tolist()
    [0.0, 3.0, 4.0, 3.0, 0.0]
    """
    recurrent = classes.components(chain).recurrent
    return time_series(chain, hitting.hitting_times(chain.entries(exact), recurrent))


def expected_visits(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    """The fundamental matrix N = (I − Q)⁻¹: the mean time in each transient state, from each.

    Q holds the moves among the transient states, and the start counts as a visit.

    Args:
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Gambler's ruin").expected_visits().loc["1"].round(4).tolist()
    [1.5, 1.0, 0.5]
    """
    matrix, transient = chain.entries(exact), ~classes.components(chain).recurrent
    names = chain.index[transient]
    most = MAX_EXACT_VISITS_STATES if exact else ALWAYS_ELIMINATED_STATES
    check_states(len(names), most, "Finding the visits between all pairs", "Ask for the times.")
    visits = FundamentalMatrix.within(matrix, transient).solve(identity(len(names), matrix))
    return pd.DataFrame(to_floats(visits), names, names)
