"""The present chain beside its time reversal, with the flow each way."""

from typing import Any

import streamlit as st

from markov_core.chain.analysis.flows import flow_pairs, within
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import counted, listing
from markov_core.plots.diagram.digraph import MAX_DRAWN_EDGES
from markov_core.plots.metropolis import flow_labels
from markov_core.plots.style import state_colour
from pages.parts.metropolis import common
from pages.parts.stage.diagram import show_diagram
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import heading, note, notice, table

_MOST_PAIRS = 200
_MOST_CLASSES = 200
_HEIGHT = 370


def show() -> None:
    work = workspace()
    members = _closed_class(work.chain)
    part = remember("reversal class", (work.chain, members), lambda: within(work.chain, members))
    shares, backwards = remember("reversal", part, lambda: (part.stationary(), part.reversed()))
    common.balance_answer(part, "" if part is work.chain else "Take that class alone. ")
    with st.container(horizontal=True, vertical_alignment="center"):
        labelled = work.chain.sparse.nnz <= MAX_DRAWN_EDGES
        flows = (
            labelled and view_switch("Arrows", ("Flows", "Probabilities"), "reversal") == "Flows"
        )
        note(
            "A flow is a move's long-run share of all steps, π(i) P(i, j). The reversal carries "
            "each flow the other way.{}",
            "" if labelled else " The arrows show probabilities, and the table flows.",
        )
    colours = [state_colour(at) for at in work.chain.positions_of(members)]
    left, right = st.columns(2)
    with left:
        _diagram("Forwards", work.chain, shares if flows else None)
    with right:
        places = None if part is work.chain else work.places
        _diagram("Backwards", backwards, shares if flows else None, colours=colours, places=places)
    common.send_button(backwards, f"{work.title}, reversed", "the reversal", places=work.places)
    if not work.presenting and len(part) > 1:
        pairs = remember("reversal pairs", part, lambda: flow_pairs(part, shares, _MOST_PAIRS))
        heading("The flow each way, least balanced first")
        table(pairs, "The flow each way between linked states", index=False)
        if len(pairs) == _MOST_PAIRS:
            note("The first {} pairs.", _MOST_PAIRS)


def _closed_class(chain: MarkovChain) -> tuple[str, ...]:
    """The class to reverse: the whole chain if it is irreducible, or else the visitor's choice."""
    closed = remember(
        "reversal classes", chain, lambda: [c.states for c in chain.classes() if c.recurrent]
    )
    if len(closed[0]) == len(chain):
        return closed[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        transient = len(chain) - sum(map(len, closed))
        notice(
            "Only a closed class has long-run flow to reverse. This chain has {}{}.",
            counted(len(closed), "closed class", "closed classes"),
            f" and {counted(transient, 'transient state')}" if transient else "",
        )
        return st.selectbox(
            "Closed class",
            sorted(closed, key=len, reverse=True)[:_MOST_CLASSES],
            format_func=lambda states: f"The class of {listing(states, most=2)}",
            key="reversal class",
            persist_state="session",
            label_visibility="collapsed",
            width=320,
        )


def _diagram(title: str, chain: MarkovChain, shares: Any, **options: Any) -> None:
    heading(title)
    labels = None if shares is None else flow_labels(chain, shares)
    show_diagram(title, chain, height=_HEIGHT, controls=False, edge_labels=labels, **options)
