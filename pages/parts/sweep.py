"""The sweep of whichever answer is on show."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from markov_core.document.document import Document
from markov_core.errors import MarkovError
from markov_core.views.answer import Answer
from markov_core.views.letters.sweep import MOST_NUMBERS, SweepSettings, answer, simple_value
from pages.parts.report import report_button
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import horizontal, menu, note, problem, stack
from pages.parts.widgets.form import Form, button


def sweep_panel(view: Callable[..., Answer], inputs: Sequence[Any], present: Answer) -> None:
    work = workspace()
    with st.container(border=True, key="sweep"):
        picture, side = st.columns([7, 4], gap="medium")
        with side, stack():
            if present.numbers:
                _controls(present)
            buttons = horizontal()
        with picture, st.container(gap="xxsmall"):
            try:
                swept = answer(view, inputs, present, work.model, work[SweepSettings])
            except MarkovError as error:
                problem(error)
                return
            draw_blocks([swept.sentence, *swept.picture], "sweep")
        with buttons:
            if swept.numbers:
                button("Slide there", _slide_to, swept, type="tertiary")
            table = partial(draw_blocks, swept.below, "sweep_table")
            menu("Table", "sweep table", 420, table, type="tertiary")
            report_button(swept, "Sweep")


def _controls(present: Answer) -> None:
    model, form = workspace().model, Form(SweepSettings)
    named, (first, *second) = form.settings.named(model, present), form.settings.letters(model)
    numbers = list(present.numbers)
    form.several("numbers", "Plot", numbers, named.values(), max_selections=MOST_NUMBERS)
    with horizontal("bottom"):
        form.select("letter", "Against", list(model.letters), first)
        if others := [name for name in model.letters if name != first]:
            form.select("second", "And, as a heat map", others, placeholder="None")
    with horizontal("bottom"):
        form.text("formula", "Or a formula", placeholder=f"{first} * {next(iter(named))}")
        form.text("level", "Find the value that gives", placeholder="2/5", disabled=bool(second))
    note("{}", "; ".join(f"{short} is “{name}”" for short, name in named.items()) + ".")


def _slide_to(swept: Answer) -> None:
    letters, found = workspace().model.letters, swept.numbers.items()
    apply(Document.set_letters, {name: letters[name].at(simple_value(x)) for name, x in found})
