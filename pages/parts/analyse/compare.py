"""The controls of "What if?": the scenarios, the question to compare, and the chain to edit."""

from collections.abc import Callable
from contextlib import suppress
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
from pages.parts.state.binder import action, bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.form import Form


def _apply(change: Callable[..., Document], *arguments: object) -> Callable[..., None]:
    return action(lambda: workspace().commit(change(workspace().document, *arguments)))


def compare_controls() -> None:
    form, document = Form(CompareSettings), workspace().document
    kept, question = form.settings.scenarios, form.settings.question_of(document)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Keep as a scenario" if kept else "Keep as the baseline",
            type="secondary" if kept else "primary",
            icon=":material/push_pin:",
            on_click=_apply(scenarios.kept),
        )
        if kept and (menu := opened(f"Scenarios ({len(kept)})", "scenarios")):
            with menu, st.container(width=600, gap="xsmall"):
                note("The first is the baseline. All share the start, horizon and discounts.")
                for at, scenario in enumerate(kept):
                    _scenario_row(at, scenario)
    with st.container(horizontal=True):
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
    def rename(name: str) -> None:
        workspace().commit(scenarios.renamed(workspace().document, at, name))

    buttons: list[tuple[str, str, Callable[..., None]]] = [
        ("Load", "Make its chain and rewards the present ones", _apply(scenarios.restored, at)),
        ("Update", "Replace it with the present chain and rewards", _apply(scenarios.updated, at)),
        ("Remove", "Undo brings it back", _apply(scenarios.changed, at, None)),
    ]
    if not scenario.present_names:
        said = "Take its states to be the present ones of the same names"
        buttons.append(("Match by name", said, _apply(scenarios.matched, at)))
    elif at:
        buttons.append(
            ("Baseline", "Compare the others with it", _apply(scenarios.as_baseline, at))
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        bound = bind(f"scenario {at}", scenario.name, rename)
        st.text_input("Name", label_visibility="collapsed", width=200, **bound)
        for label, said, on_click in buttons:
            st.button(label, f"scenario {at} {label}", said, on_click, type="tertiary")
