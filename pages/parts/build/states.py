"""Adding, renaming and removing states."""

import streamlit as st

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from pages.parts.state.workspace import workspace


def add_button(draft: Draft) -> None:
    st.button(
        "Add state",
        icon=":material/add:",
        disabled=len(draft.rows) >= MAX_EDITED_STATES,
        on_click=_add,
    )


def state_form(draft: Draft) -> None:
    at = st.selectbox("State", range(len(draft.rows)), format_func=draft.rows.__getitem__)
    st.session_state["state name"] = draft.rows[at]
    st.text_input("Name", key="state name", on_change=_rename, args=(at,), required=True)
    st.button("Remove this state", disabled=len(draft.rows) == 1, on_click=_remove, args=(at,))


def _add() -> None:
    work = workspace()
    if work.draft and len(work.draft.rows) < MAX_EDITED_STATES:
        work.edit(work.draft.with_state())


def _rename(at: int) -> None:
    work = workspace()
    if work.draft:
        names = list(work.draft.rows)
        names[at] = st.session_state["state name"].strip()
        work.edit(work.draft.with_states(names))


def _remove(at: int) -> None:
    work = workspace()
    if work.draft and at < len(work.draft.rows) > 1:
        work.edit(work.draft.without_state(at))
        st.session_state["states"] = False
