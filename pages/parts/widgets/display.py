"""How every page says things. Users' text goes through here, and so stays text.

Streamlit reads Markdown in labels, captions, alerts, metrics, radios, pills and `st.table`, so
those get our own words only. Select boxes and data frames are literal.

The sentence functions take the templates of `markov_core.views.text`.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.errors import MarkovError
from markov_core.numerics import Progress
from markov_core.views.blocks import MAX_TABLE_COLUMNS, MAX_TABLE_ROWS
from markov_core.views.text import Heading, Note, Notice, Problem, Sentence, Text, Working
from pages.parts.stage.figure import live_figure

_SECONDS_BETWEEN_REPORTS = 0.1


def literal(text: str) -> str:
    """Users' text as a button's label: in a code span, which the style sheet makes plain."""
    return "` " + " ".join(text.replace("`", "ˋ").split()) + " `"


def answer(template: str, *values: object) -> None:
    """The page's answer: one plain sentence, its number in bold."""
    st.html(Sentence(template, *values).element)


def say(template: str, *values: object) -> None:
    """Running text."""
    st.html(Text(template, *values).element)


def note(template: str, *values: object) -> None:
    """Small print under a figure or table."""
    st.html(Note(template, *values).element)


def heading(template: str, *values: object) -> None:
    st.html(Heading(template, *values).element)


def working(template: str, *values: object) -> None:
    """Arithmetic written out; line breaks are kept."""
    st.html(Working(template, *values).element)


def notice(template: str, *values: object) -> None:
    """Something the visitor should know before trusting the result."""
    st.html(Notice(template, *values).element)


def problem(message: object) -> None:
    """Bad input: a `MarkovError` or a sentence like one."""
    st.html(Problem("{}", message).element)


@contextmanager
def reporting() -> Iterator[None]:
    """Show a `MarkovError` in place of the rest of the block; the page goes on after it."""
    try:
        yield
    except MarkovError as error:
        problem(error)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar for a long job. Reporting to it also ends the job if the visitor has moved on."""
    slot, due = st.empty(), time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            slot.progress(min(max(share, 0.0), 1.0), label)

    try:
        yield report
    finally:
        slot.empty()


def chart(figure: go.Figure, key: str, alt: str) -> None:
    """A figure from `markov_core.plots`; `alt` says what it shows, for a screen reader."""
    live_figure(figure, key, alt)


def table(frame: pd.DataFrame, alt: str, index: bool = True, **options: Any) -> None:
    """A read-only table, cut to what a browser can draw. Column names may be users' text."""
    shown = frame.iloc[:MAX_TABLE_ROWS, :MAX_TABLE_COLUMNS]
    # Columns go by number, since the grid reserves some names and refuses repeated ones.
    columns: dict[str, Any] = {
        f"c{at}": st.column_config.NumberColumn(str(name), format="%.4g")
        if dtype.kind == "f"
        else st.column_config.Column(str(name))
        for at, (name, dtype) in enumerate(zip(shown.columns, shown.dtypes, strict=True))
    }
    numbered = shown.set_axis(list(columns), axis="columns")
    st.dataframe(numbered, hide_index=not index, column_config=columns, alt=alt, **options)
    if shown.shape != frame.shape:
        sizes = (f"{size:,}" for size in (*shown.shape, *frame.shape))
        note("The first {} rows and {} columns of {} by {}.", *sizes)


def opened(label: str, key: str, **options: Any) -> DeltaGenerator | None:
    """A popover, returned only while it is open, so that a closed one costs nothing."""
    menu = st.popover(label, key=key, on_change="rerun", **options)
    return menu if menu.open else None


def close(key: str) -> None:
    """For a callback: shut the popover that `opened` made."""
    st.session_state[key] = False
