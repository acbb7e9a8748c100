"""Controls that several pages share."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from markov_core.document.snapshot import MAX_SEED, Start
from markov_core.probabilities import format_cell
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note

MOST_LISTED_STATES = 5_000
"""A list offers this many states; the rest can be typed in."""
_MIXTURE = ""  # No state has a blank name.


def view_switch(label: str, views: Sequence[str], key: str) -> str:
    """A row of our own names for what the page can show. Only the chosen view is computed."""
    return (
        st.segmented_control(
            label,
            views,
            default=None if key in st.session_state else views[0],
            required=True,
            key=key,
            label_visibility="collapsed",
            persist_state="session",
        )
        or views[0]
    )


def opened(label: str, key: str, **options: Any) -> DeltaGenerator | None:
    """A popover, returned only while it is open, so that a closed one costs nothing."""
    menu = st.popover(label, key=key, on_change="rerun", **options)
    return menu if menu.open else None


def bound(attribute: str) -> dict[str, Any]:
    """Options that tie a widget to an attribute of the workspace, in both directions."""
    work = workspace()
    st.session_state[attribute] = getattr(work, attribute)
    return {
        "key": attribute,
        "on_change": lambda: setattr(work, attribute, st.session_state[attribute]),
    }


def seed_control() -> int:
    """The seed of whatever the page simulates. It is the same on every page and in links."""
    st.number_input("Seed", 0, MAX_SEED, width=130, **bound("seed"))
    return workspace().seed


def _state_options(chosen: Sequence[str]) -> dict[str, Any]:
    states = workspace().chain.states
    listed = list(dict.fromkeys([*states[:MOST_LISTED_STATES], *chosen]))
    return {"options": listed, "accept_new_options": len(states) > MOST_LISTED_STATES}


def pick_state(label: str, key: str, default: str | None = None, **options: Any) -> str:
    """One state of the present chain. The choice holds for as long as the chain has that state."""
    chain = workspace().chain
    if st.session_state.get(key) not in chain.positions:
        st.session_state[key] = default or chain.states[0]
    choices = _state_options([st.session_state[key]])
    return str(st.selectbox(label, key=key, persist_state="session", **choices, **options))


def pick_states(label: str, key: str, default: Sequence[str] = (), **options: Any) -> list[str]:
    """Any states of the present chain; back to `default` when a chosen state is gone."""
    chain, chosen = workspace().chain, st.session_state.get(key)
    if chosen is None or not all(state in chain.positions for state in chosen):
        st.session_state[key] = list(default)
    choices = _state_options(st.session_state[key])
    return list(st.multiselect(label, key=key, persist_state="session", **choices, **options))


def start_control(**options: Any) -> Start:
    """Where the chain starts, on every page: one state, or a mixture typed in a row of cells."""
    work = workspace()
    mixed = not isinstance(work.start, str)

    def choose() -> None:
        chosen = st.session_state["start"]
        if chosen == _MIXTURE:
            work.start = dict.fromkeys(work.chain.states, f"1/{len(work.chain)}")
        elif chosen in work.chain.positions:
            work.start = chosen

    st.session_state["start"] = _MIXTURE if mixed else work.start
    choices = _state_options([work.start] if isinstance(work.start, str) else [])
    choices["options"].insert(0, _MIXTURE)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", **options):
        st.selectbox(
            "Start",
            format_func=lambda state: state or "a mixture",
            key="start",
            on_change=choose,
            **choices,
        )
        if mixed and (menu := opened("Shares", "start shares")):
            with menu, st.container(width=520):
                _mixture_editor()
    return work.start


def _mixture_editor() -> None:
    work = workspace()
    # Shares that do not yet sum to 1 are kept beside the last valid ones.
    belongs_to, draft = st.session_state.get("start typed", (None, None))
    if belongs_to != (work.chain.states, work.start):
        shares = work.start if isinstance(work.start, dict) else {}
        states = work.chain.states if len(work.chain) <= MAX_EDITED_STATES else tuple(shares)
        draft = Draft(("start",), states, (tuple(shares.get(state, "0") for state in states),))

    def store(edited: Draft) -> None:
        if entries := edited.review().entries:
            work.start = {edited.columns[at]: format_cell(part) for at, part in entries[0].items()}
        st.session_state["start typed"] = ((work.chain.states, work.start), edited)

    if len(draft.columns) <= MAX_EDITED_STATES:
        table_editor(draft, "start", store, "The share that starts in each state", corner=" ")
    else:
        note("A mixture of more than {} states cannot be edited here.", MAX_EDITED_STATES)
