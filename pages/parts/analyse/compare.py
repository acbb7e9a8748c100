"""The controls of "What if?": the scenarios, the question to compare, and the chain to edit."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import get_args

import streamlit as st

from markov_core.document.document import Document
from markov_core.errors import MarkovError
from markov_core.views.analyse.other_chains import scenarios
from markov_core.views.analyse.other_chains.compare import comparison
from markov_core.views.analyse.other_chains.scenarios import Compared, CompareSettings, Scenario
from markov_core.views.analyse.questions import TITLES
from pages.parts.analyse.controls import CONTROLS
from pages.parts.build.matrix import show_matrix
from pages.parts.state.binder import bind
from pages.parts.state.workspace import apply, workspace
from pages.parts.widgets.display import horizontal, menu, note
from pages.parts.widgets.form import UNLABELLED, Form, button


def compare_controls() -> None:
    form, document = Form(CompareSettings), workspace().document
    kept, question = form.settings.scenarios, form.settings.question_of(document)

    def listed() -> None:
        note("The first is the baseline. All share the start, horizon and discounts.")
        for at, scenario in enumerate(kept):
            _scenario_row(at, scenario)

    with horizontal():
        keep = partial(button, do=partial(apply, scenarios.kept), icon="push_pin")
        if not kept:
            keep("Keep as the baseline", type="primary")
        else:
            keep("Keep as a scenario")
            menu(f"Scenarios ({len(kept)})", "scenarios", 600, listed)
    with horizontal("bottom"):
        titles = {name: TITLES[name] for name in get_args(Compared)}
        form.select("question", "Compare", titles, question)
        with suppress(MarkovError):  # The answer says what is wrong.
            names = list(comparison(document).numbers.index)
            form.select("number", "Number", names, placeholder="What changes")
    if not document.model.rules:
        show_matrix("what if")
    if question in CONTROLS:
        CONTROLS[question]()


def _scenario_row(at: int, scenario: Scenario) -> None:
    def offer(label: str, edit: Callable[..., Document], about: str) -> None:
        button(label, apply, edit, at, key=f"scenario {at} {label}", help=about, type="tertiary")

    with horizontal():
        bound = bind(f"scenario {at}", scenario.name, partial(apply, scenarios.renamed, at))
        st.text_input("Name", width=200, **bound, **UNLABELLED)
        offer("Load", scenarios.restored, "Make its chain and rewards the present ones")
        offer("Update", scenarios.updated, "Replace it with the present chain and rewards")
        offer("Remove", scenarios.changed, "Undo brings it back")
        if not scenario.present_names:
            about = "Take its states to be the present ones of the same names"
            offer("Match by name", scenarios.matched, about)
        elif at:
            offer("Baseline", scenarios.as_baseline, "Compare the others with it")
