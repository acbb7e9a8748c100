"""Pasting or uploading a whole matrix."""

from dataclasses import replace

import streamlit as st

from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.files.matrix.reading import VALUE_KINDS, open_matrix
from markov_core.files.source import Source
from markov_core.files.table.grid import sheet_names
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import problem

_WORKED_OUT = "work it out"


def import_form() -> None:
    st.text_area(
        "Paste a matrix",
        key="import text",
        placeholder="Spreadsheet cells, or Python, MATLAB or R:\n[[0.9, 0.1], [0.5, 0.5]]",
        persist_state="session",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("The values are", [_WORKED_OUT, *VALUE_KINDS], key="import values")
        st.button("Load pasted matrix", type="primary", on_click=_load_text)
    upload = st.file_uploader(
        "Or upload a CSV file, a workbook or a saved chain", key="import file", on_change=_load_file
    )
    if sheets := upload and st.session_state.get("import sheets"):
        st.selectbox("Sheet", sheets, index=None, key="import sheet", on_change=_load_sheet)
    if message := st.session_state.pop("import problem", None):
        problem(message)


def _load_text() -> None:
    _load(Source.pasted(st.session_state["import text"], "Pasted matrix"))


def _load_file() -> None:
    if upload := st.session_state["import file"]:
        _load(Source(upload.name, upload.getvalue()))


def _load_sheet() -> None:
    upload = st.session_state["import file"]
    _load(Source(upload.name, upload.getvalue()), st.session_state["import sheet"])


def _load(source: Source, sheet: str | None = None) -> None:
    work, values = workspace(), st.session_state["import values"]
    try:
        sheets = sheet_names(source)
        st.session_state["import sheets"] = sheets if len(sheets) > 1 else None
        found = open_matrix(
            source, None if values == _WORKED_OUT else values, sheet, work.model.by_columns
        )
        if isinstance(found, ChainModel):
            work.commit(work.document.follow(found, {}))
        elif found.review.faults and (draft := found.draft()):
            work.change(ChainModel, draft=replace(draft, origins=(None,)))
        else:
            work.load(ChainModel.of(found.chain(), source.name))
    except MarkovError as error:
        st.session_state["import problem"] = str(error)
    else:
        st.session_state["import"] = len(sheets) > 1  # The form stays open to offer other sheets.
