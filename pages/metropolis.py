"""Metropolis: build a chain to suit a target, and see the balance that makes it work."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.errors import listing
from markov_core.views.answer import Answer
from markov_core.views.metropolis import gibbs, hastings, reversal
from markov_core.views.metropolis.common import MetropolisSettings
from pages.parts.letters import letter_sliders
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, menu, note
from pages.parts.widgets.form import UNLABELLED, Form
from pages.parts.widgets.render import send_button, show

PROPOSALS = {
    "line": "Left or right on a line",
    "ring": "Left or right on a ring",
    "any": "Any other state",
    "typed": "A matrix that I type",
    "present": "The present chain",
}
SCANS = {"random": "Random: redraw x or y", "sweep": "Fixed sweep: x, then y"}

work, page = workspace(), Form(MetropolisSettings)


def show_sampler(form: Form[Any], field: str, view: Callable[..., Answer], *more: object) -> None:
    """`field` holds the weights, which a question about one such as 1,000 retypes."""

    def retype(option: dict[str, str]) -> None:
        form.change(**{field: option["text"]})

    show(view, form.settings, page.settings.seed, *more, choose=retype, tools=send_button)


def show_hastings() -> None:
    form = Form(hastings.HastingsSettings)
    settings = form.settings
    present = work.model if settings.proposal == "present" else None

    def store(draft: Draft) -> None:
        form.change(
            drafts=(*(old for old in form.settings.drafts if old.rows != draft.rows), draft)
        )

    def editor() -> None:
        table_editor(settings.draft(), "proposal", store, "The chance of proposing each move")

    with horizontal("bottom"):
        form.select("proposal", "Proposal", PROPOSALS, width=220)
        form.text("weights", "Target weights, one a state", settings.weights_text(present))
        if settings.proposal in ("line", "ring"):
            form.slider("right", "Chance of proposing right", 0.05, width=260)
        elif settings.proposal == "typed":
            menu("Edit the proposal", "proposing", 640, editor)
        if not work.presenting:
            page.seed()
    if present:
        letter_sliders()
    show_sampler(form, "weights", hastings.answer, present)


def show_gibbs() -> None:
    form = Form(gibbs.GibbsSettings)
    controls, picture = st.columns([1, 4], gap="medium")
    with controls:
        form.text("table", "Weights: x down, y across", height=110)
        form.select("scan", "Scan", SCANS, widget=st.radio)
        if not work.presenting:
            page.seed()
        note("A variable is redrawn given the other. Nothing is rejected, but it may not change.")
    with picture:
        show_sampler(form, "table", gibbs.answer)


def show_reversal() -> None:
    form, closed = Form(reversal.ReversalSettings), reversal.closed_classes(work.chain)
    letter_sliders()
    with horizontal():
        form.views({"flows": "Flows", "probabilities": "Probabilities"}, "arrows", "Arrows")
        if len(closed) > 1:
            classes = {states[0]: f"The class of {listing(states, most=2)}" for states in closed}
            shown = form.settings.member or closed[0][0]
            form.select("member", "Closed class", classes, shown, width=320, **UNLABELLED)
    show(
        reversal.answer, work.model, form.settings, tools=partial(send_button, what="the reversal")
    )


page.views({"metropolis": "Metropolis", "gibbs": "Gibbs", "reversal": "Time reversal"})
{"metropolis": show_hastings, "gibbs": show_gibbs, "reversal": show_reversal}[page.settings.view]()
