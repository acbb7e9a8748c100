"""Choosing a run of states, in which a state may come more than once."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st

from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import MOST_LISTED_STATES, Form

_PLACE = re.compile(r"^[0-9]+: ")


def pattern_control(form: Form[Any], name: str, label: str, pattern: Sequence[str]) -> None:
    """A list to which each choice adds a state. A run can be typed too: `HT`, or `sun rain`."""
    states = workspace().chain.states
    # A multiselect takes each option once, so every option carries its place in the run.
    chosen = [f"{at}: {state}" for at, state in enumerate(pattern, 1)]
    following = [f"{len(pattern) + 1}: {state}" for state in states[:MOST_LISTED_STATES]]
    st.multiselect(
        label,
        chosen + following,
        placeholder="Add states in order, or type a run",
        accept_new_options=True,
        select_all=False,
        **form.bind(name, chosen, _run),
    )


def _run(entries: list[str]) -> tuple[str, ...]:
    chain, run = workspace().chain, []
    for entry in (_PLACE.sub("", entry) for entry in entries):
        words = [entry] if entry in chain.positions else re.findall(r"[^\s,>→]+", entry)
        for word in words:
            is_letters = word not in chain.positions and set(word) <= chain.positions.keys()
            run += chain.positions_of(list(word) if is_letters else [word])
    return tuple(chain.states[at] for at in run)
