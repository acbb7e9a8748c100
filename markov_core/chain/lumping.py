"""Merging states, and whether the result is still a Markov chain."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.stationary import stationary_by_class
from markov_core.chain.derived import Chain, best_entries, with_entries
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, quoted
from markov_core.labels import distinct_labels
from markov_core.linalg.extended_float import normalised_by_group, to_floats
from markov_core.linalg.matrices import Matrix, Numbers, edges, from_edges, full, is_dense, is_exact
from markov_core.numerics import Ints
from markov_core.probabilities import format_cell, format_number

LUMPING_TOLERANCE = 1e-9
"""The relative difference between two rows that floating-point entries may explain."""


def partition(chain: Transitions, groups: object) -> tuple[tuple[str, ...], Ints]:
    """The new names, and each state's place among them.

    The groups take the places of their first states; a state in no group stays as it is.
    """
    if not isinstance(groups, Mapping):
        raise MarkovError('Give the groups as a dictionary, such as {"low": ["0", "1"]}.')
    named, owner = distinct_labels(groups.keys(), "group"), np.full(len(chain), -1)
    for number, (name, states) in enumerate(zip(named, groups.values(), strict=True)):
        places = np.array(chain.positions_of(states), dtype=np.intp)
        if not places.size:
            raise MarkovError(f"The group {quoted(name)} is empty. Give it a state.")
        for at in places[owner[places] >= 0][:1]:
            raise MarkovError(
                f"{quoted(chain.states[at])} is in both {quoted(named[owner[at]])} and "
                f"{quoted(name)}. Put it in one group."
            )
        owner[places] = number
    alone, grouped = np.flatnonzero(owner < 0), np.flatnonzero(owner >= 0)
    slots = np.sort(grouped[np.unique(owner[grouped], return_index=True)[1]])
    leaders, names = np.arange(len(chain)), np.array(chain.states, dtype=object)
    leaders[grouped], names[slots] = slots[owner[grouped]], named
    kept = np.union1d(alone, slots)
    return distinct_labels(names[kept]), np.searchsorted(kept, leaders)


def _summed_rows(matrix: Matrix, of_state: Ints, weights: Numbers) -> Matrix:
    """For each group, the weighted sum of its states' rows."""
    if not is_exact(matrix):
        return sparse.csr_array((weights, (of_state, np.arange(len(of_state))))) @ matrix
    totals = full((of_state.max() + 1, matrix.shape[1]), 0, matrix)
    np.add.at(totals, of_state, weights[:, None] * matrix)
    return totals


def _into_groups(chain: Transitions, of_state: Ints) -> Matrix:
    """Each state's chance of entering each group, or its rate of entering each other group."""
    matrix = best_entries(chain)
    if chain.is_continuous:
        tails, heads, rates = edges(matrix)
        out = of_state[tails] != of_state[heads]
        matrix = from_edges(tails[out], heads[out], rates[out], len(chain), matrix)
    entering = _summed_rows(matrix.T, of_state, full(len(of_state), 1, matrix)).T
    return entering if is_dense(entering) else sparse.csr_array(entering)


def _differences(entering: Matrix, of_state: Ints) -> tuple[Ints, Ints, Ints]:
    """Each group's first state, and the cells in which another of its states differs from it."""
    firsts = np.unique(of_state, return_index=True)[1]
    usual = entering[firsts[of_state]]
    if is_exact(entering):
        return firsts, *edges(entering != usual)[:2]
    return firsts, *edges(abs(entering - usual) > LUMPING_TOLERANCE * (entering + usual))[:2]


def conflict(chain: Transitions, groups: object) -> str | None:
    """Two rows that keep the merged process from being Markov from every start, if any do."""
    names, of_state = partition(chain, groups)
    entering = _into_groups(chain, of_state)
    firsts, rows, columns = _differences(entering, of_state)
    if not rows.size:
        return None
    one, other, group = firsts[of_state[rows[0]]], rows[0], columns[0]
    first, second = (
        format_cell(chance) if is_exact(entering) else format_number(chance, 10)
        for chance in (entering[one, group], entering[other, group])
    )
    measure = "rate" if chain.is_continuous else "probability"
    return (
        f"row {quoted(chain.states[one])} goes to {quoted(names[group])} with {measure} {first}, "
        f"but row {quoted(chain.states[other])} with {second}"
    )


def lumped(chain: Chain, groups: Mapping[Any, object], *, weighted: bool = False) -> Chain:
    """The chain with each group of states merged into one.

    The merged process is Markov from every start exactly when the states of each group have the
    same chance of entering each group (Kemeny and Snell, *Finite Markov Chains*, section 6.3).
    Otherwise it raises, naming two rows that differ.

    Args:
        groups: for each new name, its states. A state in no group stays as it is.
        weighted: where rows differ, average them by the stationary distribution. That keeps the
            long-run shares and one-step flows, but not the answers about several steps.

    >>> from markov_core import example
    >>> example("Weather").lumped({"bad": ["rain", "snow"]}).to_frame().to_numpy().tolist()
    [[0.75, 0.25], [1.0, 0.0]]
    """
    names, of_state = partition(chain, groups)
    entering = _into_groups(chain, of_state)
    firsts, rows, _ = _differences(entering, of_state)
    if not rows.size:
        return with_entries(chain, entering[firsts], names)
    if not weighted:
        raise MarkovError(
            f"The merged states would not form a Markov chain: {conflict(chain, groups)}. "
            "Choose other groups, or pass weighted=True to average the rows."
        )
    weights = full(len(chain), 1, entering)
    for group in np.unique(of_state[rows]):
        members = of_state == group
        weights[members] = _long_run_weights(chain, members, names[group], is_exact(entering))
    shares = normalised_by_group(weights, of_state)
    return with_entries(chain, _summed_rows(entering, of_state, shares), names)


def _long_run_weights(chain: Transitions, members: Any, name: str, exact: bool) -> Numbers:
    found = classes.components(chain)
    closed = np.unique(found.of_state[members & found.recurrent])
    if len(closed) != 1:
        cause = "lie in several closed classes" if len(closed) else "are all transient"
        raise MarkovError(
            f"The rows of {quoted(name)} differ, and its states {cause}, so there are no long-run "
            "shares to average them by. Choose other groups."
        )
    shares = stationary_by_class(chain, exact)[members]
    return to_floats(normalised_by_group(shares, np.zeros(members.sum(), dtype=np.intp)))
