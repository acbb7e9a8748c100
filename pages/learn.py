"""Learn: a short lesson, a figure to play with, and a prediction to make."""

import streamlit as st

from markov_core.examples.lessons import LESSONS
from markov_core.views.learn.answers import LearnSettings, answer, verdict
from pages.parts.shell import PAGES
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import heading, horizontal, say
from pages.parts.widgets.form import UNLABELLED, Form, button
from pages.parts.widgets.render import show

form = Form(LearnSettings)
settings = form.settings
name, lesson = settings.name, settings.lesson


def ask() -> None:
    st.radio(
        "Your prediction",
        range(len(lesson.choices)),
        format_func=lesson.choices.__getitem__,
        index=None,
        **UNLABELLED,
        **form.bind_entry("choices", name, settings.prediction),
    )
    reveal = form.setter(revealed=(*settings.revealed, name))
    button("Show the answer", reveal, type="primary", disabled=settings.prediction is None)


def tell() -> None:
    draw_blocks(verdict(settings), "verdict")
    with horizontal("bottom"):
        if following := dict(zip(LESSONS, list(LESSONS)[1:], strict=False)).get(name):
            button("Next lesson", form.setter(view=following))
        again = form.setter(
            revealed=tuple(other for other in settings.revealed if other != name),
            choices={other: at for other, at in settings.choices.items() if other != name},
        )
        button("Ask again", again, type="tertiary")


def slide(position: float, gesture: str) -> None:
    positions = workspace()[LearnSettings].positions | {name: int(position)}
    workspace().change(LearnSettings, gesture, positions=positions)


def example_button(_: object) -> None:
    from markov_core.views.learn.lesson_examples import DESTINATIONS  # It loads most other pages.

    def open_example() -> None:
        apply(DESTINATIONS[name].open)
        workspace().destination = DESTINATIONS[name].page

    if name in DESTINATIONS:
        label = f"Open this example on {PAGES[DESTINATIONS[name].page]}"
        button(label, open_example, icon="arrow_forward")


form.views({title: title for title in LESSONS}, label="Lesson")
words, picture = st.container(key="lesson").columns([6, 5], gap="large")

with words:
    for paragraph in lesson.text:
        say(paragraph)
    with st.container(border=True):
        heading(lesson.question)
        tell() if settings.is_revealed else ask()

with picture:
    label, values, _, spelled = lesson.control
    names = [spelled(value) for value in values]
    live_slider(label, settings.position, 0, len(names) - 1, 1, f"learn {name}", slide, names=names)
    show(answer, settings, tools=example_button)
