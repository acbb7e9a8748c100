"""The workspace's matrix: editable up to the limit, read-only beyond it."""

from functools import partial

import pandas as pd

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.document.document import Document
from markov_core.document.lettered_draft import complement, substituted
from markov_core.linalg.matrices import dense
from markov_core.views.blocks import Table
from markov_core.views.host import remember
from pages.parts.stage.drawing import preview_of
from pages.parts.stage.grid import table_editor
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.blocks import draw
from pages.parts.widgets.display import literal, note, notice
from pages.parts.widgets.form import button

_PREVIEW_STATES = 60


def show_matrix(key: str, beside_drawing: bool = False) -> None:
    work = workspace()
    model = work.model
    if model.draft and model.evaluated:
        numbers, review = model.evaluated
        table_editor(
            model.draft,
            key,
            partial(apply, Document.edit),
            "The rates" if model.draft.rates else "The transition matrix",
            review=review,
            numbers=numbers,
            by_columns=model.by_columns,
            renamable=True,
            preview=partial(preview_of, work.document) if beside_drawing else None,
        )
        if tie := complement(model.draft):
            label = "Write {} as {}".format(*map(literal, tie))
            about = "The row then sums to 1 at every value, so sliders and formulas work."
            button(label, apply, Document.edit, substituted(model.draft, *tie), help=about)
    else:
        inputs = (work.chain, model.by_columns)
        draw(remember("matrix corner", inputs, lambda: Table(_corner, "The matrix", "")), key)
    if not model.draft and not model.rules:
        note(
            "Read-only: the editor holds {} states. This shows the first {}; Share has them all.",
            MAX_EDITED_STATES,
            min(len(work.chain), _PREVIEW_STATES),
        )
    for text in () if model.is_unfinished else work.chain.notes:
        notice("{}", text)


def _corner() -> pd.DataFrame:
    work = workspace()
    states = list(work.chain.states[:_PREVIEW_STATES])
    corner = dense(work.chain.matrix[:_PREVIEW_STATES, :_PREVIEW_STATES])
    return pd.DataFrame(corner.T if work.model.by_columns else corner, states, states)
