"""Pasting or uploading a whole matrix."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from markov_core.errors import MarkovError, Undecided
from markov_core.files.matrix.values import VALUE_KINDS
from markov_core.files.source import Source
from markov_core.files.table.formats.workbook import sheet_names
from markov_core.views.build.importing import ImportSettings, imported
from markov_core.views.host import in_turn, remember
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import close, horizontal, problem
from pages.parts.widgets.form import Form, button, select
from pages.parts.widgets.render import question
from pages.parts.widgets.upload import sources_of, uploader

_LONGEST_KEPT_TEXT = 1_000  # Once loaded, more would only burden the page's link.
form = Form(ImportSettings)


def import_form() -> None:
    settings = form.settings
    hint = "Spreadsheet cells, a list of links, or code:\n[[0.9, 0.1], [0.5, 0.5]]"
    form.text("text", "Paste a matrix", height=110, placeholder=hint)
    with horizontal("bottom"):
        form.select("values", "The values are", {"": "work it out"} | {k: k for k in VALUE_KINDS})
        button("Load pasted matrix", _take, [], type="primary")
    outcome = st.container()
    label = "Or upload a CSV file, a workbook or a saved chain"
    uploader(label, "import file", _take, labelled=True)
    if not (source := _source()):
        return
    sheets, error = remember("import", settings, lambda: _examine(source))
    if len(sheets) > 1:
        select("Sheet", sheets, settings.sheet, _choose_sheet, "import sheet")
    with outcome:
        if isinstance(error, Undecided):
            question(error, _load, "import")
        elif error:
            problem(str(error))


def _source() -> Source | None:
    if upload := form.settings.upload:
        return next(iter(sources_of([upload]) or ()), None)
    return Source.pasted(form.settings.text, "Pasted matrix")


def _examine(source: Source) -> tuple[list[str], MarkovError | None]:
    sheets: list[str] = []
    try:
        sheets = sheet_names(source)
        if form.settings.failed:
            imported(workspace().document, source)
    except MarkovError as error:
        return sheets, error
    return sheets, None


def _take(sources: list[Source]) -> None:
    if len(sources) > 1:
        raise MarkovError("A chain has one matrix. Upload one file at a time.")
    upload = workspace().keep(sources[0]) if sources else None
    form.change(upload=upload, sheet=None)
    _load({})


def _choose_sheet(sheet: str) -> None:
    form.change(sheet=sheet)
    _load({})


def _load(option: dict[str, Any]) -> None:
    work, settings = workspace(), form.settings
    source = work.uploads.get(settings.upload) if settings.upload else _source()
    if source is None:
        return
    try:
        document = in_turn(partial(imported, work.document, source, **option))
    except MarkovError:
        form.change(failed=True)
        return
    several = len(sheet_names(source)) > 1
    text = settings.text if len(settings.text) <= _LONGEST_KEPT_TEXT else ""
    rest = replace(settings, text=text, failed=False)
    work.commit(document.put(rest if several else replace(rest, upload=None, sheet=None)))
    close("import", unless=several)  # The form stays open to offer the other sheets.
