"""The row above the matrix: states, Import, and how the numbers are to be read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.document.document import Document
from markov_core.views.build.answers import BuildSettings
from pages.parts.build.rules import rule_tools
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.chain_controls import steps_button, unit_control
from pages.parts.widgets.display import close, horizontal, menu
from pages.parts.widgets.form import UNLABELLED, Form, button


def toolbar() -> None:
    work, model = workspace(), workspace().model
    with horizontal(gap="xsmall"):
        if not work.presenting:
            if model.draft:
                is_full = len(model.draft.rows) >= MAX_EDITED_STATES
                button("Add state", _edit, Draft.with_state, icon="add", disabled=is_full)
                menu("Rename or remove", "states", 260, partial(_state_form, model.draft))
            if model.rules:
                rule_tools(model.rules)
            menu("Import", "import", 460, _import_form, icon=":material/upload:")
        if not model.rules:
            about = "Write the matrix with a column for each starting state, in place of a row."
            st.toggle("By columns", help=about, **bind("by columns", model.by_columns, _turn))
        st.toggle(
            "Rates",
            help="Continuous time: read the numbers as how often each move is made per unit of "
            "time. To find the rates that give a matrix, use “Make a new chain” on Analyse.",
            disabled=not (model.draft or model.rules),
            **bind("rates", model.has_rates, partial(apply, Document.switch_to)),
        )
        if model.has_rates:
            unit_control("Unit of time", "per {}", placeholder="per…", **UNLABELLED)
        if model.has_rates and model.chain.is_continuous and not work.presenting:
            steps_button("Jump chain", "jump")
            steps_button("Seen every t", "every", 1)


def _import_form() -> None:
    from pages.parts.build.importer import import_form  # It loads the file readers.

    import_form()


def _state_form(draft: Draft) -> None:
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


def _turn(by_columns: bool) -> None:
    work, model = workspace(), workspace().model
    document = work.document.put(replace(model, by_columns=by_columns))
    # Someone who typed it the other way round first means the grid to stay as it is.
    if model.draft and model.evaluated and model.evaluated.numbers.review().columns_sum_to_one:
        document = document.edit(model.draft.transposed())
    work.commit(document)
