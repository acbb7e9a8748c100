"""The Metropolis-Hastings chain for a target on finitely many states."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.chain.markov_chain import MarkovChain, as_markov_chain
from markov_core.chain.simulation.sampler import Sampler, draw_each, generator, sampler_of
from markov_core.chain.transitions import Transitions, names_of
from markov_core.chain.validation import ExactRows, as_table, by_state
from markov_core.chain.walks import walk
from markov_core.errors import MarkovError, listing, quoted
from markov_core.labels import distinct_labels
from markov_core.linalg.graph import reaching
from markov_core.linalg.matrices import without_loops
from markov_core.mcmc.proposals import line_proposal
from markov_core.mcmc.target import MAX_EXACT_STATES, read_weights
from markov_core.numerics import Bools, Floats, Seed


class Run(NamedTuple):
    """Step `k` proposed `proposed[k]` and went from `visited[k]` to `visited[k + 1]`."""

    visited: pd.Categorical
    proposed: pd.Categorical

    @property
    def accepted(self) -> Bools:
        """The steps that moved."""
        return np.diff(self.visited.codes).astype(bool)


@dataclass(frozen=True, eq=False)
class Metropolis:
    chain: MarkovChain
    """The sampler's transition matrix, rejections included."""
    proposal: MarkovChain
    target: "pd.Series[float]"
    """The weights as shares: the chain's one stationary distribution."""

    @cached_property
    def _moves(self) -> Any:
        return without_loops(self.chain.sparse)

    @cached_property
    def _refusals(self) -> Sampler:
        """Draws what a step proposed, given that it stayed put."""
        return sampler_of((self.proposal.sparse - self._moves).maximum(0))

    @property
    def acceptance_rate(self) -> float:
        """The long-run share of steps that move. A proposal to stay put is no move."""
        return float(self.target.to_numpy() @ self._moves.sum(axis=1))

    @property
    def idle_rate(self) -> float:
        """The long-run share of steps that propose to stay put."""
        return float(self.target.to_numpy() @ self.proposal.matrix.diagonal())

    def acceptance(self, state: object, proposed: object) -> float:
        """The chance that a move which the proposal can make is accepted."""
        move = self.chain.position(state), self.chain.position(proposed)
        if move[0] == move[1] or not self.proposal.matrix[move]:
            raise MarkovError(
                f"No move from {quoted(state)} to {quoted(proposed)} is proposed. Choose another."
            )
        return float(self.chain.matrix[move] / self.proposal.matrix[move])

    def one_way(self) -> list[tuple[str, str]]:
        """Moves between states with weight that are always rejected: no way back is proposed."""
        arrows = self.proposal.sparse.astype(bool)
        weighty, names = self.target.to_numpy() > 0, self.chain.states
        pairs = zip(*(arrows > arrows.T).nonzero(), strict=True)
        return [(names[i], names[j]) for i, j in pairs if weighty[i] and weighty[j]]

    def run(self, steps: int, start: object = None, seed: Seed = None) -> Run:
        """The chain's walk, with what each step proposed. It starts by default at the mode."""
        visited = walk(self.chain, steps, self.target.idxmax() if start is None else start, seed)
        proposed = visited.codes[1:].copy()
        stays = proposed == visited.codes[:-1]
        uniforms = generator(seed).spawn(1)[0].random(np.count_nonzero(stays))
        rows = proposed[stays].astype(np.int32)
        proposed[stays] = draw_each(self._refusals, rows, uniforms)
        return Run(visited, pd.Categorical.from_codes(proposed, dtype=visited.dtype))


def metropolis(
    target: Any, proposal: Any = None, states: Iterable[object] | None = None
) -> Metropolis:
    """The sampler for `target`: a weight for each state, as a list or by name.

    `proposal` is a chain or a matrix; by default, one place left or right along the states.

    From i it proposes j with probability q(i, j), and accepts with probability min(1, w(j) q(j, i)
    / (w(i) q(i, j))) (Metropolis and others, 1953; Hastings, 1970). Under the default proposal, a
    step off an end stays put. `states` names the weights of a list.

    A move whose reverse is never proposed is always rejected. No state with weight moves to one of
    weight 0, from which every proposal is accepted. If some start cannot reach the whole target,
    `MarkovError` names the states and the cause. Text, whole numbers or fractions give an exact
    chain, up to 200 states. Otherwise it is in floats, and a large sparse proposal stays sparse.

    >>> sampler = metropolis({"a": 1, "b": 3}, [[0, 1], [1, 0]])
    >>> sampler.chain.exact[1], sampler.acceptance_rate
    ({0: Fraction(1, 3), 1: Fraction(2, 3)}, 0.5)
    """
    proposal = _as_proposal(proposal, target, states)
    names = proposal.states
    given = as_table([by_state(target, proposal.positions, "target")])[0]
    exact = given.dtype == object and proposal.is_exact and len(names) <= MAX_EXACT_STATES
    weights = read_weights(given, lambda at: f"The weight of {quoted(names[at])}", exact)
    if exact and proposal.exact:
        chain = MarkovChain.from_entries(list(_exact_rows(weights, proposal.exact)), names)
    else:
        build = _sparse_matrix if proposal.is_sparse else _dense_matrix
        chain = MarkovChain(build(weights, proposal.matrix), names)
    shares = pd.Series((weights / weights.sum()).astype(np.float64), proposal.index)
    _check_reach(chain, proposal, shares.to_numpy())
    return Metropolis(chain, proposal, shares)


def _as_proposal(proposal: Any, target: Any, states: Iterable[object] | None) -> MarkovChain:
    has_names = isinstance(proposal, pd.DataFrame | Transitions)
    if states is None and isinstance(target, Mapping | pd.Series) and not has_names:
        states = target.keys()
    if proposal is not None:
        return as_markov_chain(proposal, states)
    return line_proposal(
        distinct_labels(range(as_table([target]).size) if states is None else states)
    )


def _accepted(here: Any, there: Any, forth: Any, back: Any) -> Any:
    """The chance of proposing and accepting each move, from arrays of floats or fractions."""
    moves = np.multiply(back, there, order="C")
    with np.errstate(over="ignore"):
        moves /= np.where(here > 0, here, 1)
    np.copyto(moves, forth, where=here == 0)
    return np.minimum(forth, moves, out=moves)


def _exact_rows(weights: Any, proposal: ExactRows) -> Iterator[dict[int, Fraction]]:
    for here, row in enumerate(proposal):
        others = [there for there in row if there != here]
        forth = np.array([row[there] for there in others], object)
        back = np.array([proposal[there].get(here, 0) for there in others], object)
        moves = _accepted(weights[[here]], weights[others], forth, back)
        yield dict(zip(others, moves, strict=True)) | {here: Fraction(1) - moves.sum()}


def _dense_matrix(weights: Floats, proposal: Floats) -> Any:
    """Refusals are added up on the diagonal: 1 less the moves would lose a small one."""
    matrix = _accepted(weights[:, None], weights, proposal, proposal.T)
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, (proposal - matrix).sum(axis=1))
    return matrix


def _sparse_matrix(weights: Floats, proposal: Any) -> Any:
    rows, columns = proposal.tocoo().coords
    moves = proposal.copy()
    moves.data = _accepted(weights[rows], weights[columns], proposal.data, proposal[columns, rows])
    moves.data[rows == columns] = 0
    return moves + sparse.diags_array((proposal - moves).sum(axis=1))


def _check_reach(chain: MarkovChain, proposal: MarkovChain, shares: Floats) -> None:
    """Refuse a chain that, from some start, would not sample the whole target."""
    mode = np.arange(len(chain)) == shares.argmax()
    if not (cut_off := ~reaching(chain.matrix, mode)).any():
        return
    if not (missed := cut_off & (shares > 0)).any():
        raise MarkovError(
            f"From {listing(names_of(chain, cut_off))}, of weight 0, the proposal never leads to "
            "the target. Add a proposal from there to a state with weight."
        )
    arrows = proposal.sparse.astype(bool)
    if not reaching(arrows.T, mode)[missed.argmax()]:
        remedy = "The proposal never leads there; add moves there and back."
    elif not reaching(arrows.multiply(arrows.T), mode)[missed.argmax()]:
        remedy = "A move is always rejected unless the move back can be proposed; add those."
    else:
        remedy = "States of no weight bar the way; give them some, or propose jumps over them."
    raise MarkovError(
        f"The sampler cannot reach {listing(names_of(chain, missed))} from "
        f"{listing(names_of(chain, mode))}, so it would miss part of the target. {remedy}"
    )
