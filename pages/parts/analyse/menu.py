"""The list of questions: down the side of the page, or in one box where there is no room."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.views.analyse.questions import GROUPS, TITLES, AnalyseSettings
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.form import Form

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def question_menu() -> DeltaGenerator:
    """Draw the menu, and give the container for the answer."""
    form, presenting = Form(AnalyseSettings), workspace().presenting
    st.html(f"<style>{_STYLE}</style>")
    with st.container(horizontal=True, gap="medium", key="analyse"):
        if not presenting:
            with st.container(width=205, gap="small", key="question_list"):
                for group, terms in GROUPS.items():
                    _group(group, terms, form.settings.question)
        page = st.container(key="question_page")
    terms = {name: term for group in GROUPS.values() for name, term in group.items()}
    with page, st.container(key="question_box_shown" if presenting else "question_box"):
        labels = {name: f"{TITLES[name]} ({term})" for name, term in terms.items()}
        form.select("question", "Question", labels, label_visibility="collapsed", width=460)
    return page


def _group(group: str, terms: dict[str, str], present: str) -> None:
    def choose(name: str) -> None:
        workspace().change(AnalyseSettings, question=name)

    st.radio(
        group,
        list(terms),
        None,
        TITLES.__getitem__,
        captions=list(terms.values()),
        **bind(f"analyse.question.{group}", present if present in terms else None, choose),
    )
