"""Sliders for one state's row, for a live demonstration."""

from fractions import Fraction

import streamlit as st

from markov_core.chain.draft import Draft
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import pick_state
from pages.parts.widgets.display import note, say

MOST_SLIDERS = 12
_MOST_STATES_IN_VIEW = 3


def slider_panel(draft: Draft) -> None:
    """Open at first only where the sliders fit under the matrix."""
    fits = len(draft.rows) <= _MOST_STATES_IN_VIEW
    panel = st.expander("Sliders", expanded=fits, key=f"sliders {fits}", on_change="rerun")
    if panel.open:
        with panel:
            _row_sliders(draft)


def _row_sliders(draft: Draft) -> None:
    if draft.review().faults or len(draft.rows) == 1:
        note("Sliders need a valid matrix of two states or more.")
        return
    chain = workspace().chain
    with st.container(horizontal=True, vertical_alignment="center"):
        say("**Drag the chances of moving from**")
        state = pick_state("Row for the sliders", "slider row", label_visibility="collapsed")
    row = chain.position(state)
    for column in _columns(row):
        name, slider = st.columns([1, 3], vertical_alignment="center", wrap=False)
        key = f"slider {column}"
        st.session_state[key] = float(chain.matrix[row, column])
        with name:
            say("to {}", chain.states[column])
        slider.slider(
            f"Chance of moving to state {column + 1}",
            0.0,
            1.0,
            step=0.01,
            key=key,
            on_change=_drag,
            args=(row, column, key),
            label_visibility="collapsed",
        )


def _columns(row: int) -> list[int]:
    """Every state of a small chain; of a larger one, those chosen, at first the likeliest."""
    chain = workspace().chain
    if len(chain) <= MOST_SLIDERS:
        return list(range(len(chain)))
    key = f"slider targets {row} {hash(chain.states)}"
    likeliest = [chain.states[at] for at in (-chain.matrix[row]).argsort(kind="stable")[:4]]
    st.session_state.setdefault(key, likeliest)
    return chain.positions_of(
        st.multiselect("To", chain.states, key=key, max_selections=MOST_SLIDERS)
    )


def _drag(row: int, column: int, key: str) -> None:
    work = workspace()
    if work.draft and not work.draft.review().faults:
        share = Fraction(round(st.session_state[key] * 100), 100)
        work.edit(work.draft.with_share(row, column, share))
