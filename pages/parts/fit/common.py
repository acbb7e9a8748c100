"""What the views of a fit share."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from markov_core.estimation.fitting import Fit
from markov_core.plots.style import state_colour
from pages.parts.stage.diagram import page_height
from pages.parts.widgets.form import MOST_LISTED_STATES

HEIGHT = 405

_ROW_PIXELS = 33


def height() -> int:
    return page_height(HEIGHT)


def fitting(frame: pd.DataFrame, taken: int = 50) -> dict[str, Any]:
    """Options that keep a long table as tall as a figure, less the pixels that are `taken`."""
    room = height() - taken
    return {"height": room} if _ROW_PIXELS * (len(frame) + 1) > room else {}


def colours(result: Fit, states: Iterable[str]) -> list[str]:
    """As on every page. Above order 1, a plain state has the colour it has at order 1."""
    known = result.chain.positions
    return [
        state_colour(known[state] if state in known else result.next_states.index(state))
        for state in states
    ]


def pick(label: str, options: Sequence[str], key: str, **more: Any) -> str | None:
    """One of the data's own names. The choice holds for as long as the data have it."""
    listed = options[:MOST_LISTED_STATES]
    if st.session_state.get(key) not in listed:
        st.session_state.pop(key, None)
    chosen: str | None = st.selectbox(label, listed, key=key, persist_state="session", **more)
    return chosen
