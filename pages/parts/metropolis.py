"""The controls of the Metropolis page's three views."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.errors import MarkovError, listing
from markov_core.views.metropolis import gibbs, hastings, reversal
from markov_core.views.metropolis.common import MAX_CHARACTERS, MetropolisSettings
from pages.parts.letters import letter_sliders
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import send_button, show

PROPOSALS = {
    "line": "Left or right on a line",
    "ring": "Left or right on a ring",
    "any": "Any other state",
    "typed": "A matrix that I type",
    "present": "The present chain",
}
SCANS = {"random": "Random: redraw x or y", "sweep": "Fixed sweep: x, then y"}

_MOST_CLASSES = 200


def _seed() -> int:
    form = Form(MetropolisSettings)
    if not workspace().presenting:
        form.number("seed", "Seed", width=130)
    return form.settings.seed


def _retyped(form: Form[Any], name: str, option: dict[str, str]) -> None:
    workspace().change(form.kind, **{name: option["text"]})


def show_hastings() -> None:
    form = Form(hastings.HastingsSettings)
    settings = form.settings
    present = workspace().model if settings.proposal == "present" else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        form.select("proposal", "Proposal", PROPOSALS, width=220)
        text = settings.weights_text(present)
        form.text("weights", "Target weights, one a state", text, max_chars=MAX_CHARACTERS)
        if settings.proposal in ("line", "ring"):
            form.slider("right", "Chance of proposing right", 0.05, width=260)
        elif settings.proposal == "typed" and (menu := opened("Edit the proposal", "proposing")):
            with menu, st.container(width=640), suppress(MarkovError):  # The answer names it.
                alt = "The chance of proposing each move"
                table_editor(settings.draft(), "proposal", _store_proposal, alt)
        seed = _seed()
    if present:
        letter_sliders()
    choose = partial(_retyped, form, "weights")
    show(hastings.answer, settings, seed, present, choose=choose, tools=send_button)


def _store_proposal(draft: Draft) -> None:
    work = workspace()
    others = (old for old in work[hastings.HastingsSettings].drafts if old.rows != draft.rows)
    work.change(hastings.HastingsSettings, drafts=(*others, draft))


def show_gibbs() -> None:
    form = Form(gibbs.GibbsSettings)
    controls, picture = st.columns([1, 4], gap="medium")
    with controls:
        form.text("table", "Weights: x down, y across", height=110, max_chars=MAX_CHARACTERS)
        st.radio("Scan", SCANS, format_func=SCANS.__getitem__, **form.bind("scan"))
        seed = _seed()
        note("A variable is redrawn given the other. Nothing is rejected, but it may not change.")
    with picture:
        choose = partial(_retyped, form, "table")
        show(gibbs.answer, form.settings, seed, choose=choose, tools=send_button)


def show_reversal() -> None:
    form, model = Form(reversal.ReversalSettings), workspace().model
    letter_sliders()
    closed = reversal.closed_classes(model.chain)[:_MOST_CLASSES]
    with st.container(horizontal=True, vertical_alignment="center"):
        form.views({"flows": "Flows", "probabilities": "Probabilities"}, "arrows", "Arrows")
        if len(closed) > 1:
            classes = {states[0]: f"The class of {listing(states, most=2)}" for states in closed}
            shown = form.settings.member or closed[0][0]
            options = {"label_visibility": "collapsed", "width": 320}
            form.select("member", "Closed class", classes, shown, **options)
    show(reversal.answer, model, form.settings, tools=partial(send_button, what="the reversal"))
