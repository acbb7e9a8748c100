"""Controls that several pages have for the present chain: its start, its unit, a run of states."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.units import SECONDS
from markov_core.document.document import Document
from pages.parts.stage.grid import table_editor
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import horizontal, menu, note
from pages.parts.widgets.form import MOST_LISTED_STATES, Form, button, state_options

_MIXTURE = ""  # No state has a blank name.
_PLACE = re.compile(r"^[0-9]+: ")


def start_control(**options: Any) -> None:
    """One state, or a mixture typed in a row of cells."""
    model = workspace().model
    state = model.start if isinstance(model.start, str) and not model.typed_start else _MIXTURE
    choices = state_options([state] if state else [])
    choices["options"].insert(0, _MIXTURE)
    with horizontal("bottom", gap="xsmall", **options):
        bound = bind("start", state, _start_at)
        st.selectbox("Start", format_func=lambda state: state or "a mixture", **bound, **choices)
        if state == _MIXTURE:
            menu("Edit", "start shares", 520, _mixture_editor)


def _start_at(state: str) -> None:
    work = workspace()
    work.put(work.model.started(state or dict.fromkeys(work.chain.states, f"1/{len(work.chain)}")))


def _mixture_editor() -> None:
    work = workspace()

    def store(shares: Draft) -> None:
        work.put(work.model.started(dict(zip(shares.columns, shares.cells[0], strict=True))))

    small = len(work.chain) <= MAX_EDITED_STATES
    states = work.chain.states if small else tuple(work.model.typed_start or work.model.start)
    if len(states) > MAX_EDITED_STATES:
        note("A mixture of more than {} states cannot be edited here.", MAX_EDITED_STATES)
    else:
        alt = "The share that starts in each state"
        table_editor(work.model.start_draft(states), "start_shares_grid", store, alt, corner=" ")


def unit_control(label: str, wording: str = "{}", **options: Any) -> None:
    """It names the unit of time, and changes no number."""
    unit = workspace().chain.named_unit
    st.selectbox(
        label,
        list(dict.fromkeys([*SECONDS, unit or "year"])),
        index=None,
        format_func=wording.format,
        accept_new_options=True,
        width=150,
        **bind("unit", unit, lambda name: apply(Document.with_unit, name or "")),
        **options,
    )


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


def steps_button(label: str, operation: str, length: float | None = None) -> None:
    """Show on Analyse a chain in steps that is made from the rates."""

    def go() -> None:
        from markov_core.views.analyse.other_chains.derivations import DerivedSettings
        from markov_core.views.analyse.questions import AnalyseSettings

        work, steps = workspace(), {} if length is None else {"steps": f"{length:.12g}"}
        work.change(AnalyseSettings, question="derived")
        work.change(DerivedSettings, None, operation=operation, **steps)
        work.destination = "analyse"

    button(label, go, icon="arrow_forward", type="tertiary")
