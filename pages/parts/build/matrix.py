"""The workspace's matrix: editable up to the limit, read-only beyond it."""

import pandas as pd
import streamlit as st

from markov_core.chain.draft import MAX_EDITED_STATES
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.display import note, notice, table

_PREVIEW_STATES = 60


def show_matrix(key: str) -> None:
    work = workspace()
    if work.draft:
        alt = "The transition matrix"
        table_editor(work.draft, key, work.edit, alt, by_columns=work.by_columns, renamable=True)
    else:
        table(remember("matrix corner", (work.chain, work.by_columns), _corner), "The matrix")
        note(
            "Read-only: the editor holds {} states. This shows the first {}; Share has them all.",
            MAX_EDITED_STATES,
            min(len(work.chain), _PREVIEW_STATES),
        )
    for text in work.chain.notes:
        notice("{}", text)


def by_columns_switch() -> None:
    st.session_state["by columns"] = workspace().by_columns
    st.toggle(
        "By columns",
        key="by columns",
        on_change=_turn,
        help="Write the matrix with a column for each starting state, so that columns sum to 1.",
    )


def _turn() -> None:
    work = workspace()
    work.by_columns = st.session_state["by columns"]
    # Someone who typed it the other way round first means the grid to stay as it is.
    if work.draft and work.draft.review().columns_sum_to_one:
        work.edit(work.draft.transposed())


def _corner() -> pd.DataFrame:
    work = workspace()
    states = list(work.chain.states[:_PREVIEW_STATES])
    corner = work.chain.sparse[:_PREVIEW_STATES, :_PREVIEW_STATES].toarray()
    return pd.DataFrame(corner.T if work.by_columns else corner, states, states)
