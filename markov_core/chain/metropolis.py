"""The Metropolis-Hastings chain for a target on finitely many states.

From i it proposes j with probability q(i, j), and accepts with probability
min(1, w(j) q(j, i) / (w(i) q(i, j))). From a state of weight 0 it accepts whatever is proposed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.proposals import line_proposal
from markov_core.chain.sampler import draw_each, generator, sampler_of
from markov_core.chain.stochastic import as_table, by_state
from markov_core.chain.target import MAX_EXACT_STATES, read_weights, unreached
from markov_core.chain.walks import walk
from markov_core.errors import MarkovError, listing, quoted
from markov_core.labels import distinct_labels
from markov_core.numerics import Bools, Floats, Ints


class Run(NamedTuple):
    """Step `k` proposed `proposed[k]` and went from `visited[k]` to `visited[k + 1]`."""

    visited: pd.Categorical
    proposed: pd.Categorical

    @property
    def accepted(self) -> Bools:
        """The steps that moved."""
        return np.diff(self.visited.codes) != 0


@dataclass(frozen=True, eq=False)
class Metropolis:
    chain: MarkovChain
    proposal: MarkovChain
    target: "pd.Series[float]"
    """The weights as shares: the chain's one stationary distribution."""
    _refused: sparse.csr_array
    """The chance of proposing each state and then not moving."""

    @cached_property
    def acceptance_rate(self) -> float:
        """The long-run share of steps that move. A proposal to stay put is no move."""
        moves = self.chain.sparse - sparse.diags_array(self.chain.sparse.diagonal())
        return float(self.target.to_numpy() @ moves.sum(axis=1))

    @property
    def idle_rate(self) -> float:
        """The long-run share of steps that propose to stay put."""
        return float(self.target.to_numpy() @ self.proposal.matrix.diagonal())

    def one_way(self) -> list[tuple[str, str]]:
        """Moves between states with weight that are always rejected: no way back is proposed."""
        arrows = self.proposal.sparse.astype(bool)
        weighty, names = self.target.to_numpy() > 0, self.chain.states
        pairs = zip(*(arrows > arrows.T).nonzero(), strict=True)
        return [(names[i], names[j]) for i, j in pairs if weighty[i] and weighty[j]]

    def run(self, steps: int, start: object = None, seed: int | None = None) -> Run:
        """The chain's walk, with what each step proposed. It starts by default at the mode."""
        visited = walk(self.chain, steps, self.target.idxmax() if start is None else start, seed)
        proposed = visited.codes[1:].copy()
        stays = proposed == visited.codes[:-1]
        # Given that a step stayed put, what it proposed is a draw from that row of refusals.
        uniforms = generator(seed).spawn(1)[0].random(np.count_nonzero(stays))
        rows = proposed[stays].astype(np.int32)
        proposed[stays] = draw_each(sampler_of(self._refused), rows, uniforms)
        return Run(
            visited, pd.Categorical.from_codes(proposed, dtype=visited.dtype, validate=False)
        )


def metropolis(
    target: Any, proposal: Any = None, states: Iterable[object] | None = None
) -> Metropolis:
    """The sampler for `target`: a weight for each state, as a list or by name.

    `proposal` is a chain or a matrix; by default, one place left or right along the states.

    >>> sampler = metropolis({"a": 1, "b": 3}, [[0, 1], [1, 0]])
    >>> sampler.chain.exact[1], sampler.acceptance_rate
    ({0: Fraction(1, 3), 1: Fraction(2, 3)}, 0.5)
    """
    proposal = _as_proposal(proposal, target, states)
    names = proposal.states
    given = as_table([by_state(target, proposal.positions, "target")])[0]
    exact = given.dtype == object and proposal.is_exact and len(names) <= MAX_EXACT_STATES
    weights = read_weights(given, lambda at: f"The weight of {quoted(names[at])}", exact)
    rows, columns, forth, back = _arrows(proposal, exact)
    moves = _accepted(weights[rows], weights[columns], forth, back)
    moves[rows == columns] = 0
    chain = _assembled(names, rows, columns, moves, forth - moves)
    shares = pd.Series((weights / weights.sum()).astype(np.float64), proposal.index)
    _check_reach(chain, proposal, shares.to_numpy())
    refused = proposal.sparse.copy()
    refused.data = (forth - moves).astype(np.float64)
    return Metropolis(chain, proposal, shares, refused)


def _as_proposal(proposal: Any, target: Any, states: Iterable[object] | None) -> MarkovChain:
    if isinstance(proposal, MarkovChain):
        if states is not None and distinct_labels(states) != proposal.states:
            raise MarkovError("The proposal has other names for its states. Leave `states` out.")
        return proposal
    by_name = isinstance(target, Mapping | pd.Series)
    if states is None and by_name and not isinstance(proposal, pd.DataFrame):
        states = target.keys()
    if proposal is not None:
        return MarkovChain(proposal, states)
    if states is None:
        states = range(as_table([target]).size)
    return line_proposal(distinct_labels(states))


def _arrows(proposal: MarkovChain, exact: bool) -> tuple[Ints, Ints, Any, Any]:
    """Each move that is proposed: from, to, its probability and that of the move back."""
    graph = proposal.sparse
    rows = np.repeat(np.arange(len(proposal), dtype=np.int32), np.diff(graph.indptr))
    columns = graph.indices
    if not exact or proposal.exact is None:
        return rows, columns, graph.data, proposal.matrix[columns, rows]
    pairs = list(zip(rows.tolist(), columns.tolist(), strict=True))
    forth = [proposal.exact[i][j] for i, j in pairs]
    back = [proposal.exact[j].get(i, Fraction(0)) for i, j in pairs]
    return rows, columns, np.array(forth), np.array(back)


def _accepted(here: Any, there: Any, forth: Any, back: Any) -> Any:
    """The chance of proposing and accepting each move."""
    weighty = here > 0
    with np.errstate(over="ignore"):
        balanced = back * there / np.where(weighty, here, 1)
    return np.where(weighty, np.minimum(forth, balanced), forth)


def _assembled(
    states: tuple[str, ...], rows: Ints, columns: Ints, moves: Any, refusals: Any
) -> MarkovChain:
    """Refusals are added up on the diagonal: 1 less the moves would lose a small one."""
    size = len(states)
    stays = np.add.reduceat(refusals, np.searchsorted(rows, np.arange(size, dtype=rows.dtype)))
    if moves.dtype != object and 4 * len(moves) < size * size:
        moving = sparse.csr_array((moves, (rows, columns)), shape=(size, size))
        return MarkovChain(moving + sparse.diags_array(stays), states)
    matrix = np.zeros((size, size), moves.dtype)
    matrix[rows, columns] = moves
    np.fill_diagonal(matrix, stays)
    return MarkovChain(matrix, states)


def _check_reach(chain: MarkovChain, proposal: MarkovChain, shares: Floats) -> None:
    """Refuse a chain that, from some start, would not sample the whole target."""
    names, mode = chain.states, int(np.argmax(shares))
    cut_off = unreached(chain.sparse.T.tocsr(), names, mode)
    if not cut_off:
        return
    missed = [name for name in cut_off if shares[chain.positions[name]]]
    if not missed:
        raise MarkovError(
            f"From {listing(cut_off)}, of weight 0, the proposal never leads to the target. "
            "Add a proposal from there to a state with weight."
        )
    arrows = proposal.sparse.astype(bool)
    if missed[0] in unreached(arrows, names, mode):
        remedy = "The proposal never leads there; add moves there and back."
    elif missed[0] in unreached(arrows.multiply(arrows.T).tocsr(), names, mode):
        remedy = "A move is always rejected unless the move back can be proposed; add those."
    else:
        remedy = "States of no weight bar the way; give them some, or propose jumps over them."
    raise MarkovError(
        f"The sampler cannot reach {listing(missed)} from {quoted(names[mode])}, "
        f"so it would miss part of the target. {remedy}"
    )
