"""The list of questions: down the side of the page, or in one box where there is no room."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.views.analyse.questions import GROUPS, TITLES, AnalyseSettings
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal
from pages.parts.widgets.form import UNLABELLED, Form, select

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def question_menu() -> DeltaGenerator:
    """Draw the menu, and give the container for the answer."""
    form, presenting = Form(AnalyseSettings), workspace().presenting

    def choose(name: str) -> None:
        form.change(question=name)

    st.html(f"<style>{_STYLE}</style>")
    with horizontal("top", gap="medium", key="analyse"):
        if not presenting:
            with st.container(width=205, gap="small", key="question_list"):
                for group, terms in GROUPS.items():
                    titles = {name: TITLES[name] for name in terms}
                    field = form.settings.question, choose, f"analyse.question.{group}"
                    select(group, titles, *field, st.radio, captions=list(terms.values()))
        page = st.container(key="question_page")
    terms = {name: term for group in GROUPS.values() for name, term in group.items()}
    with page, st.container(key="question_box_shown" if presenting else "question_box"):
        labels = {name: f"{TITLES[name]} ({term})" for name, term in terms.items()}
        form.select("question", "Question", labels, **UNLABELLED, width=460)
    return page
