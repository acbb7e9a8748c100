"""A fit in steps: its sections and views, and what to do with it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.errors import MarkovError, Undecided
from markov_core.views.fit import checks
from markov_core.views.fit.answers import answer, offered
from markov_core.views.fit.estimates import files
from markov_core.views.fit.settings import FitView, ViewName
from markov_core.views.fit.study import Study
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit.controls import CONTROLS, next_steps, send
from pages.parts.fit.options import choose, goal_control, options_menu, study_for
from pages.parts.state.workspace import workspace
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import horizontal, menu, note, problem
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form, button, tabs
from pages.parts.widgets.render import Choose, question, show

SEND_HELP = "On Build, Converge, Analyse and Walk. You can undo it there."


def show_fit(loaded: Loaded, side: DeltaGenerator) -> None:
    try:
        study = study_for(loaded)
    except MarkovError as error:
        problem(error)
        with side:
            options_menu(loaded, None)
        return
    view = _views(study)
    with side:
        _send_button(loaded, study)
        with horizontal(gap="xsmall"):
            options_menu(loaded, study)
            if not workspace().presenting:
                menu("Download", "fit_download", 380, partial(_downloads, loaded, study))
        if controls := CONTROLS.get(view.view):
            controls(loaded, study, Form(FitView))
    if view.view == "against":
        show(checks.against, study, workspace().model)
    else:
        widths = (8, 3) if view.view == "shares" else (6, 5)
        tools = partial(next_steps, study, view)
        show(answer, study, view, tools=tools, choose=partial(choose, loaded), widths=widths)


def _views(study: Study) -> FitView:
    """The sections that suit the data, and beside them the views of the one on show."""
    sections: dict[str, dict[ViewName, str]] = {}
    for name, entry in offered(study).items():
        sections.setdefault(entry.section, {})[name] = entry.title
    sections["Checks"]["against"] = "Against Build"
    form = Form(FitView)
    shown = next((name for name, views in sections.items() if form.settings.view in views), None)

    def enter(section: str) -> None:
        form.change(view=next(iter(sections[section])))

    with horizontal():
        tabs("Section", {name: name for name in sections}, shown, enter, "fit.section")
        with st.container(width="content", key="fit_views"):
            form.views(sections[shown or "Chain"])
    return form.settings if shown else replace(form.settings, view="chain")


def _ask_first(loaded: Loaded, asked: Undecided, then: Choose, key: str) -> None:
    question(asked, then, key)
    goal_control(loaded, f"goal of {key}", "Or name a goal, short of which they ended")


def _downloads(loaded: Loaded, study: Study) -> None:
    from markov_core.views.fit.report import fit_report  # Jinja is loaded only for a report.

    if asked := study.fit.question:
        note("The report needs one answer first.")
        _ask_first(loaded, asked, partial(choose, loaded), "fit_report")
    else:
        report = partial(fit_report, study, workspace()[FitView])
        download("Whole report", "report.html", report, type="primary")
        note("One HTML file with the findings, live figures and tables.")
    with horizontal():
        draw_blocks(files(study.fit), "fit_files")


def _send_button(loaded: Loaded, study: Study) -> None:
    """One click makes this the chain on every page; then it leads on to Analyse."""

    def answer_and_send(option: dict[str, Any]) -> None:
        choose(loaded, option)
        send(study_for(loaded))

    look: dict[str, Any] = {"type": "primary", "width": "stretch"}
    if asked := study.fit.question:
        with st.popover("Use this chain", **look), st.container(width=380):
            _ask_first(loaded, asked, answer_and_send, "fit_send")
    elif workspace().chain is not study.fit.chain:
        button("Use this chain", send, study, key="fit_send", help=SEND_HELP, **look)
    elif st.button("In use: analyse it", "fit_analyse", icon=":material/check:", width="stretch"):
        st.switch_page("pages/analyse.py")
