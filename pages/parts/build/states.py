"""Adding, renaming and removing states."""

from collections.abc import Callable

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.views.build.answers import BuildSettings
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close
from pages.parts.widgets.form import Form


def add_button(draft: Draft) -> None:
    st.button(
        "Add state",
        icon=":material/add:",
        disabled=len(draft.rows) >= MAX_EDITED_STATES,
        on_click=action(_edit),
        args=(Draft.with_state,),
    )


def state_form(draft: Draft) -> None:
    form = Form(BuildSettings)
    # By position, since the name is what is being changed, and may for now be blank or repeated.
    at = min(form.settings.renamed, len(draft.rows) - 1)
    form.select("renamed", "State", dict(enumerate(draft.rows)), at)

    def rename(name: str) -> None:
        _edit(lambda now: now.with_states([*now.rows[:at], name.strip(), *now.rows[at + 1 :]]))

    def remove() -> None:
        _edit(lambda now: now.without_state(at))
        close("states")

    st.text_input("Name", required=True, **bind("state name", draft.rows[at], rename))
    st.button("Remove this state", disabled=len(draft.rows) == 1, on_click=action(remove))


def _edit(change: Callable[[Draft], Draft]) -> None:
    work = workspace()
    if work.model.draft:
        work.edit(change(work.model.draft))
