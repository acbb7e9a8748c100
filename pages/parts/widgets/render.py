"""The one renderer: any view's `Answer`, drawn on a page."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

import streamlit as st

from markov_core.errors import MarkovError, Undecided
from markov_core.views.answer import Answer
from markov_core.views.blocks import Diagram, Later
from markov_core.views.display import DisplaySettings
from markov_core.views.host import remember
from markov_core.views.sentences import Sentence
from pages.parts.report import report_button
from pages.parts.state.workspace import workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import horizontal, literal, notice, problem, stack
from pages.parts.widgets.form import Form, button

Controls = Callable[[], object]
Choose = Callable[[dict[str, Any]], object]


def show(
    view: Callable[..., Answer],
    *inputs: object,
    beside: Controls | None = None,
    below: Controls | None = None,
    tools: Callable[[Answer], object] | None = None,
    choose: Choose | None = None,
    widths: tuple[int, int] = (7, 4),
) -> None:
    """Draw the page's main answer, `view(*inputs)`. It is worked out only when the inputs change.

    The controls `beside` and `below` the picture are drawn even if the view raises, and are never
    moved by it. `tools` adds buttons to the row under an answer. If the view raises `Undecided`,
    `choose` is given the option that the visitor clicks.
    """
    work, key = workspace(), view.__module__.removeprefix("markov_core.views.").replace(".", "_")
    work.shown.with_chain = any(each is work.model or each is work.document for each in inputs)
    with st.container(gap="xxsmall", key="sentence"):
        answer = work.shown.answer = _attempt(view, inputs, choose, key)
        shown = answer or Answer(Sentence(""))
        if answer and work[DisplaySettings].hidden:
            answer, shown = None, _covered()
        if answer:
            draw_blocks([answer.sentence, *answer.remarks], key)
        if answer and work.shown.with_chain and work.shown.sweeping:
            from pages.parts.sweep import sweep_panel  # Only a sweep needs it.

            sweep_panel(view, inputs, answer)
    picture: Any = nullcontext()
    if beside or shown.beside:
        picture, side = st.columns(widths, gap="medium")
    with picture, stack():
        draw_blocks(shown.picture, f"{key}_picture")
    if beside or shown.beside:
        with side, stack():
            if beside:
                beside()
            draw_blocks(shown.beside, f"{key}_beside")
    with stack():
        if below:
            below()
        draw_blocks(shown.below, f"{key}_below")
        if answer:
            _tools(answer, tools, key)


def _attempt(
    view: Callable[..., Answer], inputs: tuple[object, ...], choose: Choose | None, key: str
) -> Answer | None:
    try:
        return remember("answer", (view, inputs), lambda: view(*inputs))
    except MarkovError as error:
        if choose and isinstance(error, Undecided):
            question(error, choose, key)
        else:
            problem(error)
        return None


def _covered() -> Answer:
    """In the answer's place: a button that uncovers it, and the chain that it is about."""
    button("Show the answer", Form(DisplaySettings).setter(hidden=False), type="primary")
    model = workspace().model_on_show
    own = model.places if model and model is not workspace().model else None
    return Answer(Sentence(""), picture=[Diagram(model.chain, own, controls=True)] if model else [])


def _tools(answer: Answer, more: Callable[[Answer], object] | None, key: str) -> None:
    display = Form(DisplaySettings)
    with horizontal(gap="medium", key="tools"):
        if more:
            more(answer)
        if answer.working:
            display.toggle("working", "Show the working")
        hide = display.setter(hidden=True)
        button("Hide the answer", hide, icon="visibility_off", type="tertiary")
        if not workspace().presenting:
            report_button(answer)
            draw_blocks(answer.files, f"{key}_files")
    if (working := answer.working) and display.settings.working:
        draw_blocks([remember("working", answer, lambda: Later(working))], f"{key}_working")


def send_button(answer: Answer, what: str = "this chain") -> None:
    """For `tools`: make the answer's own chain, if it has one, the present one."""
    if answer.model:
        send = partial(workspace().load, answer.model, page="build")
        button(f"Use {what} on the other pages", send, icon="arrow_forward")


def question(error: Undecided, choose: Choose, key: str) -> None:
    """A question, with a button for each way of answering it."""
    notice("{}", error.question)
    with horizontal():
        for at, (label, option) in enumerate(zip(error.labels, error.options, strict=True)):
            button(literal(label), choose, option, key=f"{key} option {at}")
