"""Analyse: ask what happens, how likely it is and how soon."""

from pages.parts.analyse import (
    between,
    ending,
    kind,
    reaching,
    runs,
    settling,
    speed,
    what_if,
    worth,
)
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import view_switch

QUESTIONS = {
    "What kind?": kind.show,
    "Where does it settle?": settling.show,
    "How fast?": speed.show,
    "Will it get there?": reaching.show,
    "Where does it end?": ending.show,
    "How long between?": between.show,
    "How likely is a run?": runs.show,
    "What is it worth?": worth.show,
    "What if?": what_if.show,
}

question = view_switch("Question", list(QUESTIONS), "analyse question")
QUESTIONS[question](workspace().chain)
