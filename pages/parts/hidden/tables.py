"""The Model view: the three tables to type in, and the picture."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.hmm.draft import ModelDraft
from markov_core.views.hidden import blocks, editing, model
from markov_core.views.hidden.settings import TypedModel
from markov_core.views.host import remember
from pages.parts.stage.grid import table_editor, text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import heading, horizontal, note, problem, stack
from pages.parts.widgets.form import UNLABELLED, button, select
from pages.parts.widgets.render import show

_KINDS = {"categorical": "Symbols", "normal": "Numbers (normal)", "poisson": "Counts (Poisson)"}


def model_view() -> None:
    typed = workspace()[TypedModel]
    tables, picture = st.columns(2, gap="medium")
    with tables, stack():
        _tables(typed.draft)
        if not workspace().presenting:
            _name_tools(typed.draft)
    with picture, stack():
        show(model.answer, typed)


def model_picture() -> None:
    typed = workspace()[TypedModel]
    picture = remember(
        "hidden picture", typed, lambda: blocks.model_picture(typed.model, typed.story, 300)
    )
    draw_blocks(picture, "hidden_picture")


def _tables(draft: ModelDraft) -> None:
    def editor(name: str, alt: str, corner: str) -> None:
        table, store = getattr(draft, name), partial(_store, name)
        table_editor(
            table, f"hidden_{name}", store, alt, corner=corner, renamable=name != "initial"
        )

    heading(title := "Initial: where it starts")
    editor("initial", title, " ")
    heading(title := "Transition: how the hidden state moves")
    editor("transition", title, "from ↓  to →")
    with horizontal():
        heading(title := "Emission: what each state shows")
        field = draft.emits, partial(apply, editing.emitting), "hidden.model.emits"
        select("It emits", _KINDS, *field, width=190, **UNLABELLED)
    if draft.symbols:
        editor("emission", title, "state")
        return

    def store(sheet: Sheet) -> None:
        _store("emission", Draft(sheet.rows or (), sheet.columns, sheet.cells))

    sheet = Sheet(draft.states, draft.emission.columns, draft.emission.cells)
    text_grid(sheet, "hidden_parameters", store, title, renamable=["row"], corner="state")
    with st.container():
        if fault := draft.number_fault():
            problem(fault)


def _store(name: str, table: Draft) -> None:
    _edit(ModelDraft.with_table, name, table)


def _edit(edit: Callable[..., ModelDraft], *arguments: object) -> None:
    apply(editing.edited, edit(workspace()[TypedModel].draft, *arguments))


def _name_tools(draft: ModelDraft) -> None:
    with horizontal("bottom", gap="xsmall"):
        _add_or_remove("state", draft.states, ModelDraft.with_state, ModelDraft.without_state)
        if draft.symbols:
            _add_or_remove(
                "symbol", draft.symbols, ModelDraft.with_symbol, ModelDraft.without_symbol
            )
    note("To rename one, type over its name in a table.")


def _add_or_remove(
    noun: str,
    names: Sequence[str],
    add: Callable[..., ModelDraft],
    remove: Callable[..., ModelDraft],
) -> None:
    """The list acts on the name that is picked, so it holds no choice that could go stale."""
    button(f"Add {noun}", _edit, add, icon="add")

    def remove_named(name: str | None) -> None:
        # A slow connection can deliver a pick twice, or after the model has changed.
        present = getattr(workspace()[TypedModel].draft, f"{noun}s")
        if name in present:
            _edit(remove, present.index(name))

    label, key = f"Remove {noun}", f"hidden remove {noun}"
    select(label, names, None, remove_named, key, placeholder=label, width=160, **UNLABELLED)
