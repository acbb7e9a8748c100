"""How every page says things. Users' text goes through here, and so stays text.

Streamlit reads Markdown in labels, captions, alerts, metrics, radios, pills and `st.table`, so
those get our own words only. Select boxes and data frames are literal.

The sentence functions take the templates of `markov_core.views.sentences`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.errors import MarkovError
from markov_core.views.sentences import Heading, Note, Notice, Problem, Text
from pages.parts.state.binder import set_control


def literal(text: str) -> str:
    """Users' text as a button's label: in a code span, which the style sheet makes plain."""
    return "` " + " ".join(text.replace("`", "ˋ").split()) + " `"


def say(template: str, *values: object) -> None:
    """Running text."""
    st.html(Text(template, *values).element)


def note(template: str, *values: object) -> None:
    """Small print under a figure or table."""
    st.html(Note(template, *values).element)


def heading(template: str, *values: object) -> None:
    st.html(Heading(template, *values).element)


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


def horizontal(align: Any = "center", **options: Any) -> DeltaGenerator:
    """Controls side by side, wrapping on a phone. Align those with labels at the "bottom"."""
    return st.container(horizontal=True, vertical_alignment=align, **options)


def stack(**options: Any) -> DeltaGenerator:
    """Things close under one another. What follows it is not redrawn when they come and go."""
    return st.container(gap="xsmall", **options)


def opened(label: str, key: str, width: int = 0, **options: Any) -> DeltaGenerator | None:
    """The inside of a menu, only while it is open, so that a closed one costs nothing."""
    popover = st.popover(label, key=key, on_change="rerun", **options)
    return popover.container(width=width or "stretch") if popover.open else None


def menu(label: str, key: str, width: int, fill: Callable[[], object], **options: Any) -> None:
    if inside := opened(label, key, width, **options):
        with inside, reporting():
            fill()


def close(key: str, *, unless: bool = False) -> None:
    """For a callback: shut a menu."""
    set_control(key, unless)
