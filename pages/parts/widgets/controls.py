"""Controls of the pages that do not yet use a `Form`."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import state_options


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


def pick_state(label: str, key: str, default: str | None = None, **options: Any) -> str:
    """One state of the present chain. The choice holds for as long as the chain has that state."""
    chain = workspace().chain
    if st.session_state.get(key) not in chain.positions:
        st.session_state[key] = default or chain.states[0]
    choices = state_options([st.session_state[key]])
    return str(st.selectbox(label, key=key, persist_state="session", **choices, **options))


def pick_states(label: str, key: str, default: Sequence[str] = (), **options: Any) -> list[str]:
    """Any states of the present chain; back to `default` when a chosen state is gone."""
    chain, chosen = workspace().chain, st.session_state.get(key)
    if chosen is None or not all(state in chain.positions for state in chosen):
        st.session_state[key] = list(default)
    choices = state_options(st.session_state[key])
    return list(st.multiselect(label, key=key, persist_state="session", **choices, **options))
