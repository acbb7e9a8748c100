"""The one renderer: any view's `Answer`, drawn on a page."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

import streamlit as st

from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.errors import MarkovError, Undecided
from markov_core.views.answer import Answer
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
from markov_core.views.display import DisplaySettings
from markov_core.views.host import in_turn, remember
from markov_core.views.player import Player
from markov_core.views.sentences import Text
from pages.parts.stage.diagram import show_diagram
from pages.parts.stage.drawing import show_drawing
from pages.parts.stage.player import show_player
from pages.parts.stage.triangle import show_triangle
from pages.parts.state.binder import action
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import chart, literal, note, notice, problem, reporting
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form

Controls = Callable[[], object]

MAX_REPORT_SECTIONS = 40

_MOST_ROWS_IN_VIEW = 10
_ROW = 29


def show(
    view: Callable[..., Answer],
    *inputs: object,
    beside: Controls | None = None,
    below: Controls | None = None,
    tools: Callable[[Answer], object] | None = None,
    choose: Callable[[dict[str, Any]], object] | None = None,
    widths: tuple[int, int] = (7, 4),
) -> Answer | None:
    """Draw `view(*inputs)`, which is worked out again only when the inputs change.

    The controls `beside` and `below` the picture are drawn even if the view raises, and are never
    moved by it. `tools` adds buttons to the row under an answer. If the view raises `Undecided`,
    `choose` is given the option that the visitor clicks. Only the page's main answer
    is drawn so; `draw_blocks` draws anything else.
    """
    work, key = workspace(), view.__module__.removeprefix("markov_core.views.").replace(".", "_")
    with_chain = any(given is work.model or isinstance(given, Document) for given in inputs)
    with st.container(gap="xxsmall", key="sentence"):
        try:
            answer: Answer | None = remember("answer", (view, inputs), lambda: view(*inputs))
        except MarkovError as error:
            if choose and isinstance(error, Undecided):
                question(error, choose, key)
            else:
                problem(error)
            answer = None
        work.shown.answer, work.shown.with_chain = answer, with_chain
        shown = _covered(answer, with_chain) if answer and work[DisplaySettings].hidden else answer
        if shown and shown is answer:
            draw_blocks([shown.sentence, *shown.remarks], key)
    with st.container():
        if answer and shown is answer and with_chain and work.shown.sweeping:
            from pages.parts.sweep import sweep_panel  # Only a sweep needs it.

            sweep_panel(view, inputs, answer, draw_blocks, _report_button)
    if beside or (shown and shown.beside):
        picture, side = st.columns(widths, gap="medium")
    else:
        picture = side = st.container()
    with picture, st.container(gap="xsmall"):
        draw_blocks(shown.picture if shown else (), f"{key}_picture")
    if side is not picture:
        with side, st.container(gap="xsmall"):
            if beside:
                beside()
            draw_blocks(shown.beside if shown else (), f"{key}_beside")
    with st.container(gap="xsmall"):
        if below:
            below()
        draw_blocks(shown.below if shown else (), f"{key}_below")
        if shown and shown is answer:
            _tools(shown, tools, key)
    return answer


def _covered(answer: Answer, with_chain: bool) -> Answer:
    """In the answer's place: a button that uncovers it, and the chain that it is about."""
    st.button(
        "Show the answer", type="primary", on_click=Form(DisplaySettings).setter(hidden=False)
    )
    model = answer.model or (workspace().model if with_chain else None)
    picture = [Diagram(model.chain, model.places if answer.model else None, 390)] if model else []
    return Answer(answer.sentence, picture=picture)


def _tools(answer: Answer, more: Callable[[Answer], object] | None, key: str) -> None:
    display = Form(DisplaySettings)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="tools"):
        if more:
            more(answer)
        if answer.working:
            display.toggle("working", "Show the working")
        st.button(
            "Hide the answer",
            type="tertiary",
            icon=":material/visibility_off:",
            on_click=display.setter(hidden=True),
        )
        _report_button("", answer)
    if answer.working and display.settings.working:
        working = answer.working
        draw_blocks([remember("working", answer, lambda: Later(working))], f"{key}_working")


def _report_button(part: str, answer: Answer) -> None:
    """`part` names an answer other than the page's main one."""
    work = workspace()
    if not work.presenting:
        model = answer.model or (work.model if work.shown.with_chain else None)
        entry = (": ".join(filter(None, [*work.shown.views[-2:], part])), answer, model)
        look: dict[str, Any] = {"type": "tertiary", "icon": ":material/note_add:"}
        st.button("Add to report", f"report {part}", on_click=_report, args=entry, **look)


@action
def _report(heading: str, answer: Answer, model: ChainModel | None) -> None:
    from markov_core.views.report import section  # Jinja is loaded only for a report.

    sections = workspace().report
    if len(sections) >= MAX_REPORT_SECTIONS:
        raise MarkovError(f"A report holds {MAX_REPORT_SECTIONS} answers. Remove one under Report.")
    sections.append(in_turn(lambda: section(heading, answer, model)))


def send_button(answer: Answer, what: str = "this chain") -> None:
    """For `tools`: make the answer's own chain the present one."""
    send = action(lambda model: workspace().load(model, page="build"))
    label = f"Use {what} on the other pages"
    st.button(label, icon=":material/arrow_forward:", on_click=send, args=(answer.model,))


def question(error: Undecided, choose: Callable[[dict[str, Any]], object], key: str) -> None:
    """A question, with a button for each way of answering it."""
    notice("{}", error.question)
    with st.container(horizontal=True):
        for at, (label, option) in enumerate(zip(error.labels, error.options, strict=True)):
            st.button(literal(label), f"{key} option {at}", on_click=action(choose), args=(option,))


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


@draw.register
def _figure(block: Figure, key: str) -> None:
    chart(block.at(block.height), key, block.alt)


@draw.register
def _diagram(block: Diagram, key: str) -> None:
    layout = {"places": block.places, "height": block.height, "controls": block.controls}
    show_diagram(key, block.chain, **layout, **block.options)  # type: ignore[arg-type]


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
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if shown.shape != whole.shape:
            sizes = (f"{size:,}" for size in (*shown.shape, *whole.shape))
            note("The first {} rows and {} columns of {} by {}.", *sizes)
        if not workspace().presenting:
            download("CSV", "table.csv", block.csv, key, type="tertiary", size="small")


@draw.register
def _columns(block: Columns, key: str) -> None:
    columns = st.columns(block.widths or len(block.parts), gap="medium")
    for at, (column, blocks) in enumerate(zip(columns, block.parts, strict=True)):
        with column, st.container(gap="xsmall"):
            draw_blocks(blocks, f"{key}_{at}")


@draw.register
def _later(block: Later, key: str) -> None:
    if block.waits and not st.session_state.get(key):
        draw(block.warning, key)
        st.button("Work it out", key=key)
    else:
        draw_blocks(block.blocks, key)


@draw.register
def _file(block: File, key: str) -> None:
    download(block.label, block.name, block.make, key)
