"""Adding, renaming and removing states."""

from collections.abc import Callable

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.document.document import Document
from markov_core.views.build.answers import BuildSettings
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import close
from pages.parts.widgets.form import Form, button


def add_button(draft: Draft) -> None:
    is_full = len(draft.rows) >= MAX_EDITED_STATES
    button("Add state", _edit, Draft.with_state, icon="add", disabled=is_full)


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
    button("Remove this state", remove, disabled=len(draft.rows) == 1)


def _edit(change: Callable[[Draft], Draft]) -> None:
    if draft := workspace().model.draft:
        apply(Document.edit, change(draft))
