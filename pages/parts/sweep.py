"""The sweep of whichever answer is on show."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from markov_core.errors import MarkovError
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks
from markov_core.views.letters.sweep import MOST_NUMBERS, SweepSettings, answer, simple_value
from pages.parts.state.binder import action
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened, problem
from pages.parts.widgets.form import Form


def sweep_panel(
    view: Callable[..., Answer],
    inputs: Sequence[Any],
    present: Answer,
    draw_blocks: Callable[[Blocks, str], None],
    report_button: Callable[[str, Answer], None],
) -> None:
    work = workspace()
    with st.container(border=True, key="sweep"):
        picture, side = st.columns([7, 4], gap="medium")
        with side, st.container(gap="xsmall"):
            if present.numbers:
                _controls(present)
            buttons = st.container(horizontal=True, vertical_alignment="center")
        with picture, st.container(gap="xxsmall"):
            try:
                swept = answer(view, inputs, present, work.model, work[SweepSettings])
            except MarkovError as error:
                problem(error)
                return
            draw_blocks([swept.sentence, *swept.picture], "sweep")
        with buttons:
            if swept.numbers:
                st.button("Slide there", type="tertiary", on_click=_slide_to, args=(swept,))
            if menu := opened("Table", "sweep table", type="tertiary"):
                with menu, st.container(width=420):
                    draw_blocks(swept.below, "sweep_table")
            report_button("Sweep", swept)


def _controls(present: Answer) -> None:
    model, form = workspace().model, Form(SweepSettings)
    named, (first, *second) = form.settings.named(model, present), form.settings.letters(model)
    bound = form.bind("numbers", list(named.values()), tuple)
    st.multiselect("Plot", list(present.numbers), max_selections=MOST_NUMBERS, **bound)
    with st.container(horizontal=True):
        form.select("letter", "Against", list(model.letters), first)
        if others := [name for name in model.letters if name != first]:
            form.select("second", "And, as a heat map", others, index=None, placeholder="None")
    with st.container(horizontal=True):
        form.text("formula", "Or a formula", placeholder=f"{first} * {next(iter(named))}")
        form.text("level", "Find the value that gives", placeholder="2/5", disabled=bool(second))
    note("{}", "; ".join(f"{short} is “{name}”" for short, name in named.items()) + ".")


@action
def _slide_to(swept: Answer) -> None:
    work = workspace()
    values = {name: simple_value(value) for name, value in swept.numbers.items()}
    letters = work.model.letters.items()
    work.commit(work.document.set_letters({n: a.at(values[n]) for n, a in letters if n in values}))
