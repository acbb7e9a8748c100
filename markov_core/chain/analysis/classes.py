"""What kind of chain it is: its classes, their periods, and which state reaches which."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.caching import cached
from markov_core.chain.conversion import to_frame
from markov_core.chain.transitions import Transitions, names_of
from markov_core.errors import MarkovError, counted, listing
from markov_core.linalg import graph
from markov_core.linalg.matrices import check_table, edges
from markov_core.numerics import Bools


class CommunicatingClass(NamedTuple):
    """States that can all reach one another."""

    states: tuple[str, ...]
    recurrent: bool
    """Whether it is closed: once in, the chain never leaves."""
    period: int | None
    """None for a lone state to which the chain can never return."""

    @property
    def absorbing(self) -> bool:
        return self.recurrent and len(self.states) == 1


@cached
def components(chain: Transitions) -> graph.Components:
    return graph.components(chain.entries())


@cached
def cycles(chain: Transitions) -> graph.Cycles:
    of_state, closed = components(chain)
    if chain.is_continuous:  # A stay may last any time, so nothing cycles.
        return graph.Cycles(np.ones(len(closed), dtype=np.intp), of_state)
    return graph.cycles(chain.entries(), of_state)


def classes(chain: Transitions) -> list[CommunicatingClass]:
    """The communicating classes, in the order of their first states.

    They are the strongly connected components of the graph of positive entries (Norris, *Markov
    Chains*, section 1.2). Each has `states`, `recurrent`, `absorbing` and `period`.

    >>> from markov_core import example
    >>> example("Gambler's ruin").classes()[1]
    CommunicatingClass(states=('1', '2', '3'), recurrent=False, period=2)
    """
    found, names = components(chain), np.array(chain.states, dtype=object)
    rows = zip(found.members(), found.closed.tolist(), cycles(chain).periods.tolist(), strict=True)
    return [
        CommunicatingClass(tuple(names[members]), closed, period or None)
        for members, closed, period in rows
    ]


def closed_names(chain: Transitions) -> list[str]:
    """Each closed class, named after its first state."""
    found = components(chain)
    firsts = np.unique(found.of_state, return_index=True)[1]
    return [chain.states[first] for first in firsts[found.closed]]


def outcome_names(chain: Transitions) -> list[str]:
    """Each closed class in words: an absorbing state, or "the class of" its first state."""
    absorbing = set(absorbing_states(chain))
    return [name if name in absorbing else f"the class of {name}" for name in closed_names(chain)]


def require_one_closed_class(chain: Transitions, consequence: str) -> None:
    if components(chain).closed.sum() > 1:
        names = closed_names(chain)
        raise MarkovError(
            f"The chain has {counted(len(names), 'closed class', 'closed classes')}, those of "
            f"{listing(names)}, so {consequence}"
        )


def period(chain: Transitions) -> int:
    """The period of the closed class, or the least common multiple if there are several.

    A class's period is the greatest common divisor of the lengths of its cycles.

    >>> from markov_core import MarkovChain
    >>> MarkovChain([[0, 1], [1, 0]]).period()
    2
    """
    periods = np.unique(cycles(chain).periods[components(chain).closed])
    return int(np.lcm.reduce(periods.astype(object)))


def is_irreducible(chain: Transitions) -> bool:
    """Whether every state can reach every other.

    >>> from markov_core import example
    >>> example("Weather").is_irreducible()
    True
    """
    return len(components(chain).closed) == 1


def converges(chain: Transitions) -> bool:
    """Whether every start has the same limit: there is one closed class, and it is aperiodic.

    >>> from markov_core import example
    >>> example("Gambler's ruin").converges()
    False
    """
    return bool(components(chain).closed.sum() == 1) and period(chain) == 1


def absorbing_states(chain: Transitions) -> list[str]:
    """The states that are never left.

    >>> from markov_core import example
    >>> example("Gambler's ruin").absorbing_states()
    ['0', '4']
    """
    return names_of(chain, is_absorbing(chain))


def is_absorbing(chain: Transitions) -> Bools:
    """For each state, whether every move from it is a loop."""
    return np.asarray(np.diff(chain.sparse.indptr) == (chain.sparse.diagonal() > 0))


def reachability(chain: Transitions) -> pd.DataFrame:
    """Whether the row's state can reach the column's, in zero or more steps.

    >>> from markov_core import example
    >>> example("Gambler's ruin").reachability().loc["0"].tolist()
    [True, False, False, False, False]
    """
    check_table(len(chain), len(chain), "Ask for the hitting probabilities of one state.")
    of_state = components(chain).of_state
    tails, heads, _ = edges(chain.sparse)
    count = of_state.max() + 1
    onward = sparse.csr_array(
        (np.ones(len(tails)), (of_state[tails], of_state[heads])), (count,) * 2
    )
    reached = np.zeros((count, count), dtype=bool)
    for number, row in enumerate(reached):
        row[sparse.csgraph.breadth_first_order(onward, number, return_predecessors=False)] = True
    return pd.DataFrame(reached[of_state][:, of_state], chain.index, chain.index)


def canonical_form(chain: Transitions, exact: bool = False) -> pd.DataFrame:
    """The matrix with the transient states first and each class together: [[Q, R], [0, closed]].

    See Grinstead and Snell, *Introduction to Probability*, section 11.2.

    Args:
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Gambler's ruin").canonical_form().index.tolist()
    ['1', '2', '3', '0', '4']
    """
    check_table(len(chain), len(chain), "Ask for the classes.")
    found = components(chain)
    order = np.lexsort((found.of_state, found.recurrent))
    return to_frame(chain, exact=exact).iloc[order, order]
