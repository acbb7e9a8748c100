"""Analyse: ask what happens, how likely it is and how soon."""

from functools import partial

from markov_core.views.analyse.other_chains import compare
from markov_core.views.analyse.questions import QUESTIONS, TITLES, AnalyseSettings
from pages.parts.analyse.compare import compare_controls
from pages.parts.analyse.controls import CONTROLS, working_controls
from pages.parts.analyse.menu import question_menu
from pages.parts.analyse.rewards import settle_amounts
from pages.parts.letters import letter_sliders
from pages.parts.state.workspace import workspace
from pages.parts.widgets.render import show

work = workspace()
name = work[AnalyseSettings].question
ask = partial(show, choose=settle_amounts)

work.shown.views.append(TITLES[name])
letter_sliders(sweeps=True)
with question_menu():
    if name == "compare":
        ask(compare.answer, work.document, beside=compare_controls, widths=(1, 1))
    else:
        _, kind, answer = QUESTIONS[name]
        beside = CONTROLS.get(name)
        ask(answer, work.model, work[kind], beside=beside, tools=working_controls, widths=(6, 5))
