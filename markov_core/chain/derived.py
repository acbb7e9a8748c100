"""Chains made from a chain. The result is exact if the chain is, and has up to 100 states."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from markov_core.chain.analysis import hitting
from markov_core.chain.transitions import (
    MAX_EXACT_STATES,
    Transitions,
    entries_of,
    names_of,
    start_distribution,
    state_mask,
)
from markov_core.errors import MarkovError, quoted
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import (
    Matrix,
    check_table,
    dense,
    divided_rows,
    from_edges,
    full,
    indicator,
    is_exact,
    mass_into,
    submatrix,
    with_absorbing,
    without_loops,
)
from markov_core.probabilities import parse_number

Chain = TypeVar("Chain", bound=Transitions)


def best_entries(chain: Transitions) -> Matrix:
    """The matrix in fractions where that is possible, else in floats."""
    return chain.entries(chain.is_exact and len(chain) <= MAX_EXACT_STATES)


def normalised_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its total. A row of zeros stays put."""
    totals = matrix.sum(axis=1)
    empty = totals == 0
    totals[empty] = 1
    return with_absorbing(divided_rows(matrix, totals), empty)


def with_entries(chain: Chain, matrix: Matrix, states: Sequence[str] | None = None) -> Chain:
    """A chain of the same kind and unit with these entries. Among rates the diagonal is ignored."""
    entries = without_loops(matrix) if chain.is_continuous else matrix
    return of_entries(type(chain), entries, states or chain.states, chain.unit)


def of_entries(kind: type[Chain], entries: Any, states: Sequence[str], unit: str | None) -> Chain:
    """Like `kind(...)`, but the entries may be formulas, which a valid chain gave."""
    if not (is_exact(entries) and any(getattr(e, "is_formula", False) for e in entries.flat)):
        return kind(entries, states, unit)
    rows = tuple({to: entry for to, entry in enumerate(row) if entry} for row in entries)
    return kind.from_checked(entries.astype(float), tuple(states), rows).with_unit(unit)


def _share(value: object, name: str, like: Matrix) -> Any:
    share = parse_number(value, name)
    if not 0 <= share <= 1:
        raise MarkovError(f"{name} must be from 0 to 1, not {quoted(value)}.")
    return share if is_exact(like) else float(share)


def absorbed_at(chain: Chain, states: object) -> Chain:
    """The stopped chain: it stays for ever in the first of these states that it reaches.

    Args:
        states: a state or a list of states, whose rows become rows of the identity.

    >>> from markov_core import example
    >>> example("Weather").absorbed_at("snow").absorbing_states()
    ['snow']
    """
    matrix = with_absorbing(best_entries(chain), hitting.target_mask(chain, states))
    return with_entries(chain, matrix)


def jump_matrix(chain: Transitions) -> Matrix:
    """Where each state goes when it is left. An absorbing state stays put."""
    return normalised_rows(without_loops(best_entries(chain)))


def conditioned(chain: Chain, targets: object) -> Chain:
    """The chain as seen on the runs that reach a target: P(i, j) h(j) / h(i).

    Here h is the chance of reaching a target (Doob's transform; Levin and Peres, *Markov Chains
    and Mixing Times*, section 17.6). States that cannot reach one are dropped, and the runs stop
    at a target from which they could leave the targets.

    Args:
        targets: a state or a list of states.

    >>> from markov_core import MarkovChain
    >>> game = MarkovChain([[1, 0, 0], ["1/4", "1/2", "1/4"], [0, 0, 1]], ["lost", "on", "won"])
    >>> game.conditioned("won").to_frame().loc["on"].to_dict()
    {'on': 0.5, 'won': 0.5}
    """
    goal, matrix = hitting.target_mask(chain, targets), best_entries(chain)
    stops = goal & (mass_into(matrix, ~goal) > 0)
    try:
        tilted = hitting.doob_transform(with_absorbing(matrix, stops), goal)
    except MarkovError:  # The fractions are too long.
        tilted = hitting.doob_transform(with_absorbing(chain.entries(), stops), goal)
    kept = reaching(matrix, goal)
    tilted, names = submatrix(tilted, np.flatnonzero(kept)), names_of(chain, kept)
    return with_entries(chain, tilted if chain.is_continuous else normalised_rows(tilted), names)


def lazy(chain: Chain, stay: object = Fraction(1, 2)) -> Chain:
    """The chain that first tosses a coin to stay put: stay × I + (1 − stay) × P.

    It has the same stationary distributions and no period (Levin and Peres, section 1.3).

    Args:
        stay: the chance of sitting a step out.

    >>> from markov_core import MarkovChain
    >>> MarkovChain([[0, 1], [1, 0]]).lazy().period()
    1
    """
    matrix, everywhere = best_entries(chain), np.arange(len(chain))
    share = _share(stay, "The chance of staying put", matrix)
    stays = from_edges(everywhere, everywhere, full(len(chain), 1, matrix), len(chain), matrix)
    return with_entries(chain, share * stays + (1 - share) * matrix)


def damped(
    chain: Chain,
    damping: object = 0.85,
    restart: object = None,
    dead_ends: object = (),
) -> Chain:
    """The random surfer's chain, whose stationary distribution is PageRank: d P + (1 − d) 1 v.

    See Brin and Page, "The anatomy of a large-scale hypertextual Web search engine" (1998).

    Args:
        damping: the chance d of following P.
        restart: the distribution v of its other jumps, given like a start. None is uniform.
        dead_ends: states from which it always jumps, as PageRank does from a page with no links.

    >>> from markov_core import MarkovChain
    >>> MarkovChain([[0, 1], [0, 1]]).damped(0.8).stationary().round(4).tolist()
    [0.1, 0.9]
    """
    check_table(len(chain), len(chain), "Damping joins every pair of states, so merge some.")
    matrix = dense(best_entries(chain))
    follows = indicator(~state_mask(chain, dead_ends), matrix)[:, None]
    follows = follows * _share(damping, "The damping", matrix)
    if restart is None:
        landing = full(len(chain), 1, matrix) / len(chain)
    else:
        landing = start_distribution(chain, restart, is_exact(matrix))
    return with_entries(chain, follows * matrix + (1 - follows) * landing)


def within(chain: Chain, closed_class: Sequence[str]) -> Chain:
    """A closed class as a chain of its own: the only place where there is long-run flow."""
    if len(closed_class) == len(chain):
        return chain
    new = {old: at for at, old in enumerate(chain.positions_of(closed_class))}
    entries = entries_of(chain)
    rows = [{new[old]: entry for old, entry in entries[row].items()} for row in new]
    return type(chain).from_entries(rows, closed_class, unit=chain.unit)
