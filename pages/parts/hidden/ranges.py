"""Controls whose range depends on what is on show."""

from typing import Any

import streamlit as st

from pages.parts.hidden.evidence import Evidence


def opening_on(value: object, key: str, subject: object) -> dict[str, Any]:
    """Options for a widget that goes back to `value` whenever `subject` changes."""
    if key not in st.session_state or st.session_state.get(f"{key} subject") != subject:
        st.session_state[key], st.session_state[f"{key} subject"] = value, subject
    return {"key": key, "persist_state": "session"}


def sequence_control(evidence: Evidence) -> int:
    """Which of several sequences to show, counted from 0."""
    count = len(evidence.observed)
    if count == 1:
        return 0
    options = opening_on(1, "hidden_sequence", count)
    return int(st.number_input(f"Sequence, of {count:,}", 1, count, width=150, **options)) - 1
