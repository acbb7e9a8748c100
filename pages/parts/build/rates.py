"""The switch between probabilities and rates, and the unit of time."""

from functools import partial

import streamlit as st

from markov_core.document.document import Document
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.chain_controls import unit_control
from pages.parts.widgets.form import UNLABELLED, button


def rates_switch() -> None:
    work = workspace()
    model = work.model
    st.toggle(
        "Rates",
        help="Continuous time: read the numbers as how often each move is made per unit of time. "
        "To find the rates that give a matrix, use “Make a new chain” on Analyse.",
        disabled=not (model.draft or model.rules),
        **bind("rates", model.has_rates, partial(apply, Document.switch_to)),
    )
    if model.has_rates:
        unit_control("Unit of time", "per {}", **UNLABELLED, placeholder="per…")
    if model.has_rates and model.chain.is_continuous and not work.presenting:
        steps_button("Jump chain", "jump")
        steps_button("Seen every t", "every", 1)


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
