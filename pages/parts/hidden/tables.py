"""The Model view: the three tables, and the diagram."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from markov_core.chain.draft import Draft
from markov_core.errors import counted
from markov_core.hmm.draft import ModelDraft
from markov_core.plots.hmm.model import fits_one_diagram, model_diagram, table_heatmap
from markov_core.views.host import remember
from pages.parts.hidden.bench import bench
from pages.parts.hidden.toolbar import attempt
from pages.parts.stage.diagram import page_height, show_diagram
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, notice, opened

_TABLES = {
    "initial": ("Initial: where it starts", " "),
    "transition": ("Transition: how the hidden state moves", "from ↓  to →"),
    "emission": ("Emission: what each state shows", "state ↓  symbol →"),
}


def model_view() -> None:
    work = bench().work
    editing, picture = st.columns(2, gap="medium")
    with editing, st.container(gap="xsmall"):
        for name, (title, corner) in _TABLES.items():
            heading(title)
            table = getattr(work.draft, name)
            table_editor(table, f"hidden_{name}", partial(_store, name), title, corner=corner)
        if not workspace().presenting:
            _name_tools(work.draft)
    with picture:
        if work.draft.has_faults:
            notice("This is the **last valid model**. It will follow once the tables are mended.")
        else:
            states, symbols = work.model.emission.shape
            sizes = counted(states, "hidden state"), counted(symbols, "symbol")
            answer("The model has **{}** and **{}**.", *sizes)
        show_model(440)


def show_model(height: int) -> None:
    model, height = bench().work.model, page_height(height)
    if fits_one_diagram(model):
        picture = remember("hidden diagram", (model, height), lambda: model_diagram(model, height))
        chart(picture, "hidden_diagram", "Diagram of the hidden states and the symbols they emit")
        note("{} Hidden states are in colour, and symbols in grey.", bench().work.story)
    else:
        show_diagram("hidden_chain", model.chain, height=height - 60, controls=False)
        cells = remember("hidden emits", model, lambda: table_heatmap(model, "emission", 260))
        chart(cells, "hidden_emits", "Heatmap of the emission table")


def _store(name: str, table: Draft) -> None:
    bench().edit(replace(bench().work.draft, **{name: table}))


def _apply(edit: Callable[[], ModelDraft]) -> None:
    attempt(lambda: bench().edit(edit()))


def _name_tools(draft: ModelDraft) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for noun, add in (("state", draft.with_state), ("symbol", draft.with_symbol)):
            st.button(f"Add {noun}", icon=":material/add:", on_click=_apply, args=(add,))
        if menu := opened("Rename or remove", "hidden_names"):
            with menu, st.container(width=460):
                _name_form("state", draft.states, draft.with_states, draft.without_state)
                _name_form("symbol", draft.symbols, draft.with_symbols, draft.without_symbol)


def _name_form(
    noun: str,
    names: Sequence[str],
    rename: Callable[[Sequence[str]], ModelDraft],
    remove: Callable[[int], ModelDraft],
) -> None:
    key = f"hidden_{noun}_name"

    def renamed() -> ModelDraft:
        return rename([*names[:at], st.session_state[key].strip(), *names[at + 1 :]])

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        at = st.selectbox(noun.capitalize(), range(len(names)), format_func=names.__getitem__)
        st.session_state[key] = names[at]
        st.text_input(f"Name of the {noun}", key=key, on_change=_apply, args=(renamed,))
        removal = (partial(remove, at),)
        st.button(f"Remove {noun}", disabled=len(names) == 1, on_click=_apply, args=removal)
