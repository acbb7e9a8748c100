"""Where the chain starts, and the seed. Both are the same on every page."""

from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.document.chain_model import ChainModel, Start
from pages.parts.stage.grid import table_editor
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.form import Form, state_options

_MIXTURE = ""  # No state has a blank name.


def seed_control() -> int:
    Form(ChainModel).number("seed", "Seed", width=130)
    return workspace().model.seed


def start_control(**options: Any) -> Start:
    """One state, or a mixture typed in a row of cells."""
    model = workspace().model
    state = model.start if isinstance(model.start, str) and not model.typed_start else _MIXTURE
    choices = state_options([state] if state else [])
    choices["options"].insert(0, _MIXTURE)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", **options):
        st.selectbox(
            "Start",
            format_func=lambda state: state or "a mixture",
            **bind("start", state, _choose),
            **choices,
        )
        if state == _MIXTURE and (menu := opened("Edit", "start shares")):
            with menu, st.container(width=520):
                _mixture_editor(model)
    return model.start


def _choose(state: str) -> None:
    work = workspace()
    even = state or dict.fromkeys(work.chain.states, f"1/{len(work.chain)}")
    work.put(work.model.started(even))


def _mixture_editor(model: ChainModel) -> None:
    small = len(model.chain) <= MAX_EDITED_STATES
    states = model.chain.states if small else tuple(model.typed_start or model.start)
    if len(states) > MAX_EDITED_STATES:
        note("A mixture of more than {} states cannot be edited here.", MAX_EDITED_STATES)
        return
    alt = "The share that starts in each state"
    table_editor(model.start_draft(states), "start_shares_grid", _store, alt, corner=" ")


def _store(row: Draft) -> None:
    work = workspace()
    work.put(work.model.started(dict(zip(row.columns, row.cells[0], strict=True))))
