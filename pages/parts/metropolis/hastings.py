"""Target weights and a proposal, and the Metropolis-Hastings chain that they make."""

import numpy as np
import streamlit as st

from markov_core.chain.draft import Draft
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, counted, listing
from markov_core.mcmc.metropolis import Metropolis, Run, metropolis
from markov_core.mcmc.proposals import line_proposal, uniform_proposal
from markov_core.probabilities import format_number, format_percent
from pages.parts.metropolis import common
from pages.parts.stage.grid import table_editor
from pages.parts.stage.player import play_walk
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.controls import opened, seed_control
from pages.parts.widgets.display import answer, notice, working

LINE, RING, ANY, TYPED, PRESENT = PROPOSALS = (
    "Left or right on a line",
    "Left or right on a ring",
    "Any other state",
    "A matrix that I type",
    "The present chain",
)


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.selectbox(
            "Proposal", PROPOSALS, key="metropolis proposal", persist_state="session", width=220
        )
        text = _weights_field(kind)
        slot = st.container(width="content")
        if not workspace().presenting:
            seed_control()
    # The row is whole before a fault can end the page, so an open editor stays where it is.
    weights = [cell for row in common.typed_weights(text) for cell in row]
    with slot:
        proposal = _proposal(kind, len(weights))
    sampler = remember("metropolis", (weights, proposal), lambda: metropolis(weights, proposal))
    _verdict(sampler)
    _play(sampler, weights)
    common.send_button(sampler.chain, "Metropolis chain", start=_start(sampler))


def _weights_field(kind: str) -> str:
    size = len(workspace().chain) if kind == PRESENT else 7
    if size > common.MAX_WEIGHTS:
        raise MarkovError(
            f"The present chain has {size:,} states, and this page takes {common.MAX_WEIGHTS}. "
            "Choose another proposal, or use the library's metropolis()."
        )
    return st.text_input(
        "Target weights, one a state",
        " ".join(map(str, range(1, size + 1))),
        max_chars=common.MAX_CHARACTERS,
        key=f"metropolis weights {size}" if kind == PRESENT else "metropolis weights",
        persist_state="session",
    )


def _proposal(kind: str, size: int) -> MarkovChain:
    states = tuple(map(str, range(1, size + 1)))
    if kind == PRESENT:
        return workspace().chain
    if kind == TYPED:
        return _typed_proposal(states)
    if kind == ANY:
        return remember("metropolis proposed", states, lambda: uniform_proposal(states))
    right = st.slider(
        "Chance of proposing right",
        *(0.0, 1.0, 0.5, 0.05),
        key="metropolis right",
        persist_state="session",
        width=220,
    )
    inputs = (states, round(right, 2), kind == RING)
    return remember("metropolis proposed", inputs, lambda: line_proposal(*inputs))


def _typed_proposal(states: tuple[str, ...]) -> MarkovChain:
    """A draft is kept for each number of states, so that a change of weights loses no typing."""
    drafts: dict[int, Draft] = st.session_state.setdefault("metropolis drafts", {})
    if len(states) not in drafts:
        drafts[len(states)] = Draft.of(line_proposal(states).matrix, states, states)
    draft = drafts[len(states)]
    if menu := opened("Edit the proposal", "metropolis editing"):
        with menu, st.container(width=640):
            table_editor(
                draft,
                "metropolis matrix",
                lambda edited: drafts.update({len(states): edited}),
                "The chance of proposing each move",
            )
    review = draft.review()
    if not (entries := review.entries):
        raise MarkovError(f"The proposal is unfinished. {review.faults[0].message}")
    return remember("metropolis proposed", draft, lambda: MarkovChain.from_entries(entries, states))


def _verdict(sampler: Metropolis) -> None:
    idle = " Those to stay put or step off an end ({}) count as rejected." * (sampler.idle_rate > 0)
    answer(
        "The long-run shares are exactly the target's, and **{}** of proposals are accepted."
        + idle,
        format_percent(sampler.acceptance_rate),
        format_percent(sampler.idle_rate),
    )
    if one_way := sampler.one_way():
        notice(
            "No way back is ever proposed for {}, so this is always rejected: {}.",
            counted(len(one_way), "move"),
            listing([f"{here} → {there}" for here, there in one_way], most=4),
        )


def _start(sampler: Metropolis) -> str:
    return str(sampler.target.index[sampler.target > 0][0])


def _play(sampler: Metropolis, weights: list[str]) -> None:
    seed = workspace().seed
    run = remember(
        "metropolis run", (sampler, seed), lambda: sampler.run(common.STEPS, _start(sampler), seed)
    )
    paused_run, step = st.session_state.get("metropolis paused", (None, 0))
    step = min(step, common.STEPS) if paused_run is run else 0
    play_walk(
        "metropolis_player",
        sampler.chain,
        run.visited.codes,
        np.asarray(sampler.target),
        proposals=run.proposed.codes,
        step=step,
        on_pause=lambda at: st.session_state.update({"metropolis paused": (run, at)}),
        height=290,
    )
    _explain(sampler, weights, run, step)
    if not workspace().presenting:
        common.accuracy_note(sampler.chain, run.visited.codes, sampler.target)


def _explain(sampler: Metropolis, weights: list[str], run: Run, step: int) -> None:
    """The arithmetic of the step at which the player last stopped."""
    if not step:
        working(
            "From i, a proposed j is accepted with chance min(1, w(j) q(j→i) / (w(i) q(i→j))), "
            "for weights w and proposal q. Step or pause to see the numbers."
        )
        return
    here, there = run.visited[step - 1], run.proposed[step - 1]
    if here == there:
        working("Step {} proposed no move from {}.", f"{step:,}", here)
        return
    i, j = sampler.chain.positions_of([here, there])
    forth, back = (format_number(sampler.proposal.matrix[move]) for move in ((i, j), (j, i)))
    working(
        "Step {} proposed {} → {}. Chance to accept: min(1, ({} × {}) / ({} × {})) = {}. **{}.**",
        *(f"{step:,}", here, there, weights[j] or 0, back, weights[i], forth),
        format_number(sampler.acceptance(here, there)),
        "Accepted" if run.accepted[step - 1] else "Rejected",
    )
