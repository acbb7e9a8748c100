"""The grid in which probabilities are typed, with its sums, faults and one-click remedies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.draft import Draft
from markov_core.chain.review import Review
from markov_core.probabilities import format_number
from pages.parts.widgets.display import notice, problem

MOST_FAULTS_SHOWN = 2
_MOST_ROWS_IN_VIEW = 9


@dataclass
class _Grid:
    """What the browser's grid holds. It lays its edits over any data until it gets a new key."""

    draft: Draft
    by_columns: bool
    generation: int = 0


def table_editor(
    draft: Draft,
    key: str,
    on_change: Callable[[Draft], None],
    alt: str,
    *,
    by_columns: bool = False,
    renamable: bool = False,
    corner: str = "from ↓  to →",
) -> None:
    """Draw `draft`, and hand every edit to `on_change`, which must store it for the next run."""
    grid = st.session_state.setdefault(f"{key} grid", _Grid(draft, by_columns))
    if (grid.draft, grid.by_columns) != (draft, by_columns):
        grid.draft, grid.by_columns, grid.generation = draft, by_columns, grid.generation + 1
    grid_key = f"{key}-{grid.generation}"

    def store() -> None:
        edits = st.session_state[grid_key]["edited_rows"]
        shown = grid.draft.transposed() if by_columns else grid.draft
        if any(int(row) >= len(shown.rows) for row in edits):
            grid.generation += 1  # Wipes what was typed over the line of sums.
        shown = _edited(shown, edits)
        grid.draft = shown.transposed() if by_columns else shown
        on_change(grid.draft)

    review = draft.review(by_columns)
    frame = _frame(draft, review, by_columns)
    row_height = 35 if len(frame) <= 7 else 30
    st.data_editor(
        frame,
        key=grid_key,
        on_change=store,
        hide_index=True,
        column_config=_columns(draft, by_columns, renamable, corner),
        row_height=row_height,
        height=36 + row_height * min(len(frame), _MOST_ROWS_IN_VIEW),
        placeholder="",
        alt=alt,
    )
    # One container whatever it holds, so that a fault does not redraw all that follows it.
    with st.container(gap="xsmall"):
        for text in review.notes:
            notice("{}", text)
        _faults(draft, review, key, on_change)


def _edited(shown: Draft, edits: Mapping[Any, Mapping[str, str | None]]) -> Draft:
    names, texts = list(shown.rows), {}
    for row, cells in edits.items():
        for column, text in cells.items() if int(row) < len(names) else ():
            if column == "name":
                names[int(row)] = (text or "").strip()
            else:
                texts[int(row), int(column.removeprefix("c"))] = text or ""
    shown = shown.with_cells(texts)
    return shown if tuple(names) == shown.rows else shown.with_states(names)


def _frame(draft: Draft, review: Review, by_columns: bool) -> pd.DataFrame:
    """Columns go by number, since the grid reserves some names and refuses repeated ones."""
    off = {fault.row for fault in review.faults}
    sums = [
        "?" if total is None else f"{format_number(total)} {'✗' if at in off else '✓'}"
        for at, total in enumerate(review.sums)
    ]
    shown = draft.transposed() if by_columns else draft
    lines = [[name, *cells] for name, cells in zip(shown.rows, shown.cells, strict=True)]
    columns = ["name", *(f"c{at}" for at in range(len(shown.columns)))]
    if by_columns:
        return pd.DataFrame([*lines, ["sum", *sums]], columns=columns, dtype=object)
    summed = [[*line, total] for line, total in zip(lines, sums, strict=True)]
    return pd.DataFrame(summed, columns=[*columns, "sum"], dtype=object)


def _columns(draft: Draft, by_columns: bool, renamable: bool, corner: str) -> dict[str, Any]:
    text = st.column_config.TextColumn
    names = draft.rows if by_columns else draft.columns
    wide = len(names) > 6
    return {
        "name": text("to ↓  from →" if by_columns else corner, disabled=not renamable, pinned=True),
        **{f"c{at}": text(name, width=64 if wide else None) for at, name in enumerate(names)},
        # In a table that scrolls, the sums stay in view beside the names.
        "sum": text("sum", disabled=True, pinned=wide, width=76),
    }


def _faults(draft: Draft, review: Review, key: str, on_change: Callable[[Draft], None]) -> None:
    shown = review.faults[: 1 if review.columns_sum_to_one else MOST_FAULTS_SHOWN]
    if not shown:
        return
    more = len(review.faults) - len(shown)
    problem(" ".join(fault.message for fault in shown) + (f" ({more} more.)" if more else ""))
    off = [fault.row for fault in review.faults if fault.row is not None]
    scalable = [row for row in off if review.sums[row]]
    fillable = [row for row in off if draft.is_square and draft.rest_for_diagonal(row) >= 0]
    remedies: list[tuple[str, object, Callable[[], Draft]]] = [
        ("Transpose", review.columns_sum_to_one, draft.transposed),
        ("Rescale to 1", scalable, lambda: draft.rescaled(scalable)),
        ("Put the rest on the diagonal", fillable, lambda: draft.with_rest_on_diagonal(fillable)),
    ]
    with st.container(horizontal=True):
        for label, applies, remedy in remedies:
            if applies:
                st.button(label, key=f"{key} {label}", on_click=_apply, args=(remedy, on_change))


def _apply(remedy: Callable[[], Draft], on_change: Callable[[Draft], None]) -> None:
    on_change(remedy())
