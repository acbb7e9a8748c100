"""The one bar on which a visitor's jobs report. It floats, so that it moves nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

_SLOT: ContextVar[DeltaGenerator | None] = ContextVar("status", default=None)


def slot() -> DeltaGenerator:
    """The run's first element, whether a callback or the page is the first to ask."""
    _SLOT.set(found := _SLOT.get() or st.empty())
    return found


@contextmanager
def status_bar() -> Iterator[None]:
    slot()
    try:
        yield
    finally:
        _SLOT.set(None)


def show_status(label: str, share: float) -> None:
    """As any Streamlit call does, this ends the run if the visitor has moved on."""
    if label:
        slot().progress(share, label)
    else:
        slot().empty()
