"""The switch between probabilities and rates, and the unit of time."""

import streamlit as st

from markov_core.chain.units import SECONDS
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace


def rates_switch() -> None:
    work = workspace()
    model = work.model
    st.toggle(
        "Rates",
        help="Continuous time: read the numbers as how often each move is made per unit of time. "
        "To convert a matrix to rates that give it, ask for another time step on Analyse.",
        disabled=not (model.draft or model.rules),
        **bind("rates", model.has_rates, lambda on: work.commit(work.document.switch_to(on))),
    )
    if model.has_rates:
        unit_control("Unit of time", "per {}", label_visibility="collapsed", placeholder="per…")


def unit_control(label: str, wording: str = "{}", **options: object) -> None:
    """It names the unit, and changes no number."""
    work = workspace()
    unit = work.chain.named_unit
    st.selectbox(  # type: ignore[call-overload]
        label,
        list(dict.fromkeys([*SECONDS, unit or "year"])),
        index=None,
        format_func=wording.format,
        accept_new_options=True,
        width=150,
        **bind("unit", unit, lambda name: work.commit(work.document.with_unit(name or ""))),
        **options,
    )
