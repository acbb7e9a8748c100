"""The reading in plain sight: a role over each column, the first sequences, and any question."""

import html
from functools import partial

import streamlit as st

from markov_core.errors import Undecided
from markov_core.views.reading.attempt import first_sequences
from markov_core.views.reading.roles import ShownColumn, shown_columns, with_role
from pages.parts.reading.controls import Controls, choose
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import literal, note, notice
from pages.parts.widgets.form import Form

_OPTIONS_AT_FIRST = 4


def _lines(lines: list[str], kind: str) -> None:
    rows = "".join(f"<span>{html.escape(line) or '&nbsp;'}</span>" for line in lines)
    st.html(f"<div class='reading-{kind}'>{rows}</div>")


def roles(controls: Controls, narrow: bool) -> None:
    data, columns = controls.result.sequences, shown_columns(controls.result)
    if not columns:
        return
    with st.container(border=True, gap="xsmall", key=f"{controls.key}_reading_panel"):
        left, right = (st.container(),) * 2 if narrow or not data else st.columns((3, 2))
        with (
            left,
            st.container(horizontal=True, gap="xxsmall", key=f"{controls.key}_reading_roles"),
        ):
            for at, column in enumerate(columns):
                _column(controls, at, column)
        if data:
            with right:
                _lines(["The first sequences, as they were read", *first_sequences(data)], "cells")
            if not narrow:
                note("**{}.** {}", data.description, " ".join(data.notes))


def _column(controls: Controls, at: int, column: ShownColumn) -> None:
    def store(role: str) -> None:
        choose(controls.kind, **with_role(controls.result, column.name, role))

    used = "used" if column.role else "unused"
    with st.container(gap=None, width=124, key=f"{controls.key}_column_{at}_{used}"):
        st.selectbox(
            f"Role of column {at + 1}",
            list(column.labels),
            format_func=column.labels.__getitem__,
            label_visibility="collapsed",
            **bind(f"{controls.kind.key}.role.{at}", column.role, store),
        )
        _lines([column.name, *column.cells], "cells")
    if column.skipped:
        with st.container(width=64):
            note("{} more", f"{column.skipped:,}")


def ask(controls: Controls, question: Undecided) -> None:
    """Each option is one click, and shows the first sequences that it gives."""
    notice("**{}**", question.question)
    count = len(question.options)
    shown = count if workspace()[controls.kind].all_options or count < 7 else _OPTIONS_AT_FIRST
    with st.container(horizontal=True, gap="xsmall", key=f"{controls.key}_reading_options"):
        for at, (label, option) in enumerate(
            zip(question.labels, question.options[:shown], strict=False)
        ):
            with st.container(border=True, gap="xxsmall"):
                click = action(partial(choose, controls.kind, **option))
                st.button(
                    literal(label), f"{controls.key} option {at}", on_click=click, width="stretch"
                )
                _lines(controls.result.preview(at), "preview")
    if shown < count:
        more = Form(controls.kind).setter(all_options=True)
        st.button(
            f"Show {count - shown} more", f"{controls.key} more", on_click=more, type="tertiary"
        )
