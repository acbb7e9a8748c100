"""Analyse: ask what happens, how likely it is and how soon."""

from markov_core.views.analyse.other_chains import compare
from markov_core.views.analyse.questions import QUESTIONS, AnalyseSettings
from pages.parts.analyse.compare import compare_controls
from pages.parts.analyse.controls import CONTROLS, working_controls
from pages.parts.analyse.menu import question_menu
from pages.parts.analyse.rewards import settle_amounts
from pages.parts.state.workspace import workspace
from pages.parts.widgets.render import show

work = workspace()
name = work[AnalyseSettings].question

with question_menu():
    if name == "compare":
        show(
            compare.answer,
            work.document,
            beside=compare_controls,
            choose=settle_amounts,
            widths=(1, 1),
        )
    else:
        view = QUESTIONS[name]
        show(
            view.answer,
            work.model,
            work[view.settings],
            beside=CONTROLS.get(name),
            tools=working_controls,
            choose=settle_amounts,
            widths=(6, 5),
        )
