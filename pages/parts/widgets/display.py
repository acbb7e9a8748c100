"""How every page says things. Users' text goes through here, and so stays text.

Streamlit reads Markdown in labels, captions, alerts, metrics, radios, pills and `st.table`, so
those get our own words only. Select boxes and data frames are literal.

The sentence functions take our own `template`, in which `**` marks bold and each `{}` is filled
with one of `values`, escaped. Never build the template from users' text.
"""

import html
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from markov_core.errors import MarkovError
from markov_core.numerics import Progress

MAX_TABLE_ROWS = 2_000
MAX_TABLE_COLUMNS = 100

_SECONDS_BETWEEN_REPORTS = 0.1
_BOLD = re.compile(r"\*\*(.+?)\*\*")


def spoken(state: object) -> str:
    """A name for use beside numbers: "30% in 2" reads badly."""
    return f"state {state}" if str(state)[0].isdigit() else str(state)


def _paragraph(opening: str, template: str, values: tuple[object, ...]) -> None:
    markup = _BOLD.sub(r"<b>\1</b>", html.escape(template))
    text = markup.format(*(html.escape(str(value)) for value in values))
    st.html(f"<{opening}>{text}</{opening.split()[0]}>")


def answer(template: str, *values: object) -> None:
    """The page's answer: one plain sentence, its number in bold."""
    _paragraph("p class='answer'", template, values)


def say(template: str, *values: object) -> None:
    """Running text."""
    _paragraph("p class='plain'", template, values)


def note(template: str, *values: object) -> None:
    """Small print under a figure or table."""
    _paragraph("p class='note'", template, values)


def heading(template: str, *values: object) -> None:
    _paragraph("h2 class='heading'", template, values)


def working(template: str, *values: object) -> None:
    """Arithmetic written out; line breaks are kept."""
    _paragraph("p class='working'", template, values)


def notice(template: str, *values: object) -> None:
    """Something the visitor should know before trusting the result."""
    _paragraph("p class='notice' role='status'", template, values)


def problem(message: object) -> None:
    """Bad input: a `MarkovError` or a sentence like one."""
    _paragraph("p class='problem' role='alert'", "{}", (message,))


@contextmanager
def reporting() -> Iterator[None]:
    """Show a `MarkovError` in place of the rest of the block; the page goes on after it."""
    try:
        yield
    except MarkovError as error:
        problem(error)


@contextmanager
def progress(label: str) -> Iterator[Progress]:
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
    st.plotly_chart(figure, key=key, alt=alt, config={"displayModeBar": False})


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


def download(label: str, file_name: str, make: Callable[[], bytes | str]) -> None:
    """A download button. `make` runs on the click, on a thread with no session state."""
    st.download_button(label, make, file_name, on_click="ignore", icon=":material/download:")
