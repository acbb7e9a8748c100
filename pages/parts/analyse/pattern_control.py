"""Choosing a run of states, in which a state may come more than once."""

import re
from collections.abc import Sequence

import streamlit as st

from markov_core.chain.analysis.patterns import likeliest_run
from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import MOST_LISTED_STATES

_PLACE = re.compile(r"[0-9]+: ")


def chosen_pattern(key: str, default: Sequence[str] | None = None) -> list[str]:
    """The visitor's pattern while the chain has its states; else the default, or a likely run."""
    chain, pattern = workspace().chain, st.session_state.get(f"{key} states")
    if pattern is not None and all(state in chain.positions for state in pattern):
        return list(pattern)
    return likeliest_run(chain, 3) if default is None else list(default)


def pattern_control(label: str, key: str, default: Sequence[str] | None = None) -> list[str]:
    """A list to which each choice adds a state. Pages that use one key share the pattern."""
    chain, pattern = workspace().chain, chosen_pattern(key, default)

    def store() -> None:
        typed = (
            entry[place.end() :] if (place := _PLACE.match(entry)) else entry
            for entry in st.session_state[key]
        )
        st.session_state[f"{key} states"] = [state for state in typed if state in chain.positions]

    # A multiselect takes each option once, so every option carries its place in the run.
    st.session_state[key] = chosen = [f"{at}: {state}" for at, state in enumerate(pattern, 1)]
    following = [f"{len(pattern) + 1}: {state}" for state in chain.states[:MOST_LISTED_STATES]]
    st.multiselect(
        label,
        chosen + following,
        key=key,
        on_change=store,
        placeholder="Add states in order",
        accept_new_options=len(chain) > MOST_LISTED_STATES,
        select_all=False,
    )
    return pattern
