"""Target weights and a proposal, and the Metropolis-Hastings chain that they make."""

from dataclasses import field, replace
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from markov_core.chain.editing.draft import Draft
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel, Places
from markov_core.document.settings import Settings
from markov_core.errors import MarkovError, counted, listing
from markov_core.mcmc.metropolis import Metropolis, Run, metropolis
from markov_core.mcmc.proposals import line_proposal, uniform_proposal
from markov_core.probabilities import format_cell, format_number, format_percent
from markov_core.views.answer import Answer
from markov_core.views.host import remember
from markov_core.views.metropolis.common import (
    MAX_WEIGHTS,
    STEPS,
    Step,
    Weights,
    accuracy,
    typed_weights,
)
from markov_core.views.player import walk_player
from markov_core.views.sentences import Notice, Sentence, Working

_USUAL_STATES = 7


class HastingsSettings(Settings, key="metropolis.hastings", viewing=("step",)):
    proposal: Literal["line", "ring", "any", "typed", "present"] = "line"
    weights: Weights | None = None
    """By default 1, 2, 3 and so on."""
    right: Annotated[float, Meta(ge=0, le=1)] = 0.5
    """The chance of proposing a move to the right."""
    drafts: tuple[Draft, ...] = ()
    """The typed proposals: one for each number of states, so that new weights lose no typing."""
    step: Step = 0
    places: Places = field(default_factory=dict)

    def weights_text(self, present: ChainModel | None) -> str:
        size = min(len(present.chain), MAX_WEIGHTS) if present else _USUAL_STATES
        return " ".join(map(str, range(1, size + 1))) if self.weights is None else self.weights

    def draft(self) -> Draft:
        """The typed proposal for as many states as there are weights."""
        states = _numbered(sum(map(len, typed_weights(self.weights_text(None)))))
        typed = (draft for draft in self.drafts if draft.rows == draft.columns == states)
        return next(typed, None) or Draft.of(line_proposal(states).matrix, states, states)


def answer(settings: HastingsSettings, seed: int, present: ChainModel | None = None) -> Answer:
    """`present` is needed only if it is the proposal."""
    weights = [cell for row in typed_weights(settings.weights_text(present)) for cell in row]

    def sample() -> tuple[Metropolis, str, Run]:
        sampler = metropolis(weights, _proposal(settings, _numbered(len(weights)), present))
        start = str(sampler.target.index[sampler.target > 0][0])
        return sampler, start, sampler.run(STEPS, start, seed)

    inputs = weights, replace(settings, step=0, places={}), seed, present and present.chain
    sampler, start, run = remember("metropolis", inputs, sample)
    places = settings.places if settings.places.keys() == {*sampler.chain.states} else None
    player = walk_player(
        sampler.chain,
        run.visited.codes,
        np.asarray(sampler.target),
        proposals=run.proposed.codes,
        step=settings.step,
        follows=HastingsSettings,
        places=places,
        height=280,
    )
    return Answer(
        _verdict(sampler),
        {"Acceptance rate": float(sampler.acceptance_rate)},
        _one_way_moves(sampler),
        [player, _acceptance(sampler, weights, run, settings.step)],
        below=[accuracy(sampler.chain, run.visited.codes, sampler.target)],
        python=["print(chain.stationary())"],
        model=ChainModel.of(sampler.chain, "Metropolis chain", start, places),
    )


def _numbered(size: int) -> tuple[str, ...]:
    return tuple(map(str, range(1, size + 1)))


def _proposal(
    settings: HastingsSettings, states: tuple[str, ...], present: ChainModel | None
) -> MarkovChain:
    if present and len(present.chain) > MAX_WEIGHTS:
        raise MarkovError(
            f"The present chain has {len(present.chain):,} states, and this page takes "
            f"{MAX_WEIGHTS}. Choose another proposal, or use the library's metropolis()."
        )
    if present:
        return present.discrete
    if settings.proposal == "any":
        return uniform_proposal(states)
    if settings.proposal != "typed":
        return line_proposal(states, round(settings.right, 2), settings.proposal == "ring")
    review = settings.draft().review()
    if not review.entries:
        raise MarkovError(f"The proposal is unfinished. {review.faults[0].message}")
    return MarkovChain.from_entries(review.entries, states)


def _verdict(sampler: Metropolis) -> Sentence:
    idle = " Those to stay put or step off an end ({}) count as rejected." * (sampler.idle_rate > 0)
    return Sentence(
        "The long-run shares are exactly the target's, and **{}** of proposals are accepted."
        + idle,
        format_percent(sampler.acceptance_rate),
        format_percent(sampler.idle_rate),
    )


def _one_way_moves(sampler: Metropolis) -> list[Notice]:
    moves = [f"{here} → {there}" for here, there in sampler.one_way()]
    said = "No way back is ever proposed for {}, so this is always rejected: {}."
    return [Notice(said, counted(len(moves), "move"), listing(moves, most=4))] if moves else []


def _acceptance(sampler: Metropolis, weights: list[Fraction], run: Run, step: int) -> Working:
    """The arithmetic of the step at which the player last stopped."""
    if not step:
        return Working(
            "From i, a proposed j is accepted with chance min(1, w(j) q(j→i) / (w(i) q(i→j))), "
            "for weights w and proposal q. Step or pause to see the numbers."
        )
    here, there = run.visited[step - 1], run.proposed[step - 1]
    if here == there:
        return Working("Step {} proposed no move from {}.", step, here)
    i, j = sampler.chain.positions_of([here, there])
    forth, back = (format_number(sampler.proposal.matrix[move]) for move in ((i, j), (j, i)))
    return Working(
        "Step {} proposed {} → {}. Chance to accept: min(1, ({} × {}) / ({} × {})) = {}. **{}.**",
        *(step, here, there, format_cell(weights[j]), back, format_cell(weights[i]), forth),
        format_number(sampler.acceptance(here, there)),
        "Accepted" if run.accepted[step - 1] else "Rejected",
    )
