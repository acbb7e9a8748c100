"""Sliders for one state's row, for a live demonstration."""

from fractions import Fraction
from functools import partial

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.chain.units import round_time
from markov_core.numerics import top_k
from markov_core.views.build.answers import BuildSettings
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note, say
from pages.parts.widgets.form import UNLABELLED, Form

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
    with horizontal():
        say("**Drag the rates from**" if draft.rates else "**Drag the chances of moving from**")
        form = Form(BuildSettings)
        state = form.settings.slider_row or chain.states[0]
        form.state("slider_row", "Row for the sliders", state, **UNLABELLED)
        row, most = chain.position(state), 1.0
        if draft.rates:
            fastest, most = chain.matrix[row].max(), form.settings.slider_most or 0
            most = most if most and most >= fastest else round_time(2 * fastest) or 1.0
            say("**up to**")
            form.number("slider_most", "Up to", most, width=130, **UNLABELLED)
    for column in _columns(row):
        if column != row or not draft.rates:
            name, value = f"to {chain.states[column]}", float(chain.matrix[row, column])
            drag = partial(_drag, row, column, most)
            live_slider(name, value, 0.0, most, most / 100, f"slider {column}", drag, inline=True)


def _columns(row: int) -> list[int]:
    """Every state of a small chain; of a larger one, those chosen, at first the likeliest."""
    chain = workspace().chain
    if len(chain) <= MOST_SLIDERS:
        return list(range(len(chain)))
    likeliest = [chain.states[at] for at in top_k(chain.matrix[row], 4)]
    form = Form(BuildSettings)
    chosen = form.settings.slider_columns or likeliest
    form.states("slider_columns", "To", chosen, max_selections=MOST_SLIDERS)
    return chain.positions_of(list(chosen))


def _drag(row: int, column: int, most: float, value: float, gesture: str) -> None:
    """From the row as it was before the drag, so that its proportions survive a visit to 1."""
    work = workspace()
    before = work.history.before(gesture)
    if before.model.draft and not before.model.is_unfinished:
        share = Fraction(value).limit_denominator(round(10**6 / min(most, 1)))
        work.commit(before.edit(before.model.draft.with_share(row, column, share)), gesture)
        if before.model.draft.rates:
            work.change(BuildSettings, gesture, slider_most=most)
