"""The unit of time of the present chain."""

from typing import Any

import streamlit as st

from markov_core.chain.units import SECONDS
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace


def unit_control(label: str, wording: str = "{}", **options: Any) -> None:
    """It names the unit, and changes no number."""
    work = workspace()
    unit = work.chain.named_unit
    st.selectbox(
        label,
        list(dict.fromkeys([*SECONDS, unit or "year"])),
        index=None,
        format_func=wording.format,
        accept_new_options=True,
        width=150,
        **bind("unit", unit, lambda name: work.commit(work.document.with_unit(name or ""))),
        **options,
    )
