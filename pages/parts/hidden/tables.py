"""The Model view: the three tables to type in, and the picture."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from markov_core.chain.editing.draft import Draft
from markov_core.hmm.draft import ModelDraft
from markov_core.views.hidden import blocks, editing, model
from markov_core.views.hidden.settings import TypedModel
from markov_core.views.host import remember
from pages.parts.hidden.questions import downloads
from pages.parts.hidden.toolbar import change
from pages.parts.stage.grid import table_editor, text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import heading, note, problem
from pages.parts.widgets.render import draw_blocks, show

_KINDS = {"categorical": "Symbols", "normal": "Numbers (normal)", "poisson": "Counts (Poisson)"}


def model_view() -> None:
    typed = workspace()[TypedModel]
    tables, picture = st.columns(2, gap="medium")
    with tables, st.container(gap="xsmall"):
        _tables(typed.draft)
        if not workspace().presenting:
            _name_tools(typed.draft)
    with picture, st.container(gap="xsmall"):
        show(model.answer, typed, tools=downloads)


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
    with st.container(horizontal=True, vertical_alignment="center"):
        heading(title := "Emission: what each state shows")
        bound = bind("hidden.model.emits", draft.emits, partial(change, editing.emitting))
        bound |= {"format_func": _KINDS.__getitem__, "label_visibility": "collapsed", "width": 190}
        st.selectbox("It emits", _KINDS, **bound)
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
    change(editing.edited, edit(workspace()[TypedModel].draft, *arguments))


def _name_tools(draft: ModelDraft) -> None:
    with st.container(horizontal=True, gap="xsmall"):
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
    st.button(f"Add {noun}", icon=":material/add:", on_click=action(_edit), args=(add,))

    def remove_named(name: str | None) -> None:
        if name in names:  # A slow connection can deliver the same pick twice.
            _edit(remove, names.index(name))

    bound = bind(f"hidden remove {noun}", None, remove_named)
    label = f"Remove {noun}"
    st.selectbox(
        label, names, None, placeholder=label, label_visibility="collapsed", width=160, **bound
    )
