"""A lesson's question and figure. A lesson's words are our own, so they may serve as templates."""

import streamlit as st

from markov_core.examples.lessons import LESSONS
from markov_core.examples.lessons.lesson import Lesson
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.display import answer, chart, heading, say


def enlarge_type(key: str) -> None:
    """A lesson, in the container with this key, is read from the back of the room."""
    size = 1.3 if workspace().presenting else 1.15
    st.html(f"<style>.st-key-{key} :is(.plain, .heading, label p) {{font-size: {size}rem}}</style>")


def committed(name: str) -> str | None:
    """The prediction that the visitor has made in this lesson."""
    return _predictions().get(name)


def _predictions() -> dict[str, str | None]:
    predictions: dict[str, str | None] = st.session_state.setdefault("predictions", {})
    return predictions


def ask(name: str, lesson: Lesson) -> None:
    with st.container(border=True):
        heading(lesson.question)
        if (prediction := committed(name)) is None:
            _choices(name, lesson)
        else:
            _verdict(name, lesson, prediction)


def _choices(name: str, lesson: Lesson) -> None:
    key = f"prediction {name}"

    def commit() -> None:
        _predictions()[name], st.session_state[key] = st.session_state[key], None

    choice = st.radio(
        "Your prediction",
        lesson.choices,
        index=None,
        key=key,
        label_visibility="collapsed",
        persist_state="session",
    )
    st.button("Show the answer", type="primary", disabled=choice is None, on_click=commit)


def _verdict(name: str, lesson: Lesson, prediction: str) -> None:
    right = lesson.choices[lesson.right]
    if prediction == right:
        answer("Right: **{}**.", right)
    else:
        answer("The answer: **{}**. You chose “{}”.", right, prediction)
    say(lesson.explanation)
    following = dict(zip(LESSONS, list(LESSONS)[1:], strict=False)).get(name)
    with st.container(horizontal=True):
        if following:
            st.button(
                "Next lesson", on_click=st.session_state.update, args=({"lesson": following},)
            )
        st.button(
            "Ask again", type="tertiary", on_click=lambda: _predictions().update({name: None})
        )


def live_figure(name: str, lesson: Lesson, revealed: bool) -> None:
    label, values, default, spelled = lesson.control
    value = st.select_slider(
        label, values, default, spelled, key=f"lesson {name}", persist_state="session"
    )
    view = remember("lesson", (name, value, revealed), lambda: lesson.view(value, revealed))
    chart(view.figure, f"lesson figure {name} {revealed}", view.caption.replace("**", ""))
    say(view.caption)
