"""Learn: a short lesson, a figure to play with, and a prediction to make."""

import streamlit as st

from markov_core.examples.lessons import LESSONS
from pages.parts.learn.examples import example_button
from pages.parts.learn.screen import ask, committed, enlarge_type, live_figure
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import say

enlarge_type("lesson_screen")
name = view_switch("Lesson", list(LESSONS), "lesson")
lesson = LESSONS[name]()
words, picture = st.container(key="lesson_screen").columns([6, 5], gap="large")

with words:
    for paragraph in lesson.text:
        say(paragraph)
    ask(name, lesson)

with picture:
    live_figure(name, lesson, revealed=committed(name) is not None)
    example_button(name)
