"""How a page draws each kind of block."""

from functools import singledispatch
from typing import Any

import streamlit as st

from markov_core.views.blocks import (
    Blocks,
    Columns,
    Diagram,
    Figure,
    File,
    Formula,
    Later,
    Table,
    Triangle,
)
from markov_core.views.build.answers import Drawing
from markov_core.views.player import Player
from markov_core.views.sentences import Text
from pages.parts.stage.diagram import show_diagram
from pages.parts.stage.drawing import show_drawing
from pages.parts.stage.figure import show_figure, show_triangle
from pages.parts.stage.player import show_player
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note, reporting, stack
from pages.parts.widgets.download import download
from pages.parts.widgets.form import button

_MOST_ROWS_IN_VIEW = 10
_ROW = 29


def draw_blocks(blocks: Blocks, key: str) -> None:
    """Keys count each kind apart, so that a figure keeps its key when a note comes or goes."""
    seen: list[type] = []
    for block in blocks:
        with reporting():
            draw(block, f"{key}_{type(block).__name__.lower()}{seen.count(type(block))}")
        seen.append(type(block))


@singledispatch
def draw(block: Any, key: str) -> None:
    raise TypeError(f"A page cannot draw a {type(block).__name__}.")


@draw.register
def _text(block: Text, key: str) -> None:
    st.html(block.element)


@draw.register
def _formula(block: Formula, key: str) -> None:
    st.latex(block.latex, width="content")
    if block.copyable and not workspace().presenting:
        st.popover("LaTeX", type="tertiary").code(block.latex, "latex")


draw.register(Figure, show_figure)
draw.register(Diagram, show_diagram)
draw.register(Player, show_player)
draw.register(Drawing, show_drawing)
draw.register(Triangle, show_triangle)


@draw.register
def _table(block: Table, key: str) -> None:
    shown, whole = block.printed, block.frame
    # Columns go by number, since the grid reserves some names and refuses repeated ones.
    columns: dict[str, Any] = {
        f"c{at}": st.column_config.Column(str(name), alignment="right" if kind in "fiu" else None)
        for at, (name, kind) in enumerate(zip(shown, (d.kind for d in whole.dtypes), strict=False))
    }
    # The grid measures its columns once, so longer cells need a new one or they are clipped.
    cells = (shown.index, *shown.to_numpy().T)
    lengths = tuple(max(map(len, map(str, column)), default=0) for column in cells)
    st.container(key=f"table {key} {hash(lengths)}").dataframe(
        shown.set_axis(list(columns), axis="columns"),
        hide_index=block.rows is None,
        column_config=columns | {"_index": block.rows or " "},
        height="content" if len(shown) <= _MOST_ROWS_IN_VIEW else _ROW * (_MOST_ROWS_IN_VIEW + 1),
        row_height=_ROW,
        alt=block.alt,
    )
    with horizontal(horizontal_alignment="right"):
        if shown.shape != whole.shape:
            sizes = (f"{size:,}" for size in (*shown.shape, *whole.shape))
            note("The first {} rows and {} columns of {} by {}.", *sizes)
        if not workspace().presenting:
            download("CSV", "table.csv", block.csv, key, type="tertiary", size="small")


@draw.register
def _columns(block: Columns, key: str) -> None:
    columns = st.columns(block.widths or len(block.parts), gap="medium")
    for at, (column, blocks) in enumerate(zip(columns, block.parts, strict=True)):
        with column, stack():
            draw_blocks(blocks, f"{key}_{at}")


@draw.register
def _later(block: Later, key: str) -> None:
    if block.waits:
        draw(block.warning, key)
        button("Work it out", lambda: block.blocks, key=key)
    else:
        draw_blocks(block.blocks, key)


@draw.register
def _file(block: File, key: str) -> None:
    download(block.label, block.name, block.make, key, type="tertiary")
