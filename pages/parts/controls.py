"""Controls that several pages share."""

from collections.abc import Sequence

import streamlit as st

from pages.parts.workspace import workspace

MAX_SEED = 2**32 - 1


def view_switch(label: str, views: Sequence[str], key: str) -> str:
    """A row of our own names for what the page can show. Only the chosen view is computed."""
    return st.segmented_control(
        label,
        views,
        default=views[0],
        required=True,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )


def seed_control() -> int:
    """The seed of whatever the page simulates. It is the same on every page and in links."""
    work = workspace()

    def keep() -> None:
        work.seed = st.session_state["seed"]

    st.session_state["seed"] = work.seed
    st.number_input("Seed", 0, MAX_SEED, key="seed", on_change=keep, required=True, width=130)
    return work.seed
