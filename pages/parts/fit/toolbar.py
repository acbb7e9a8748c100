"""What to do with a fit: hand it in, or carry it to the other pages."""

from functools import partial
from typing import Any

import streamlit as st

from markov_core.views.fit.estimates import files
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import Study
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit.options import choose, goal_control, study_for
from pages.parts.state.binder import action
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened
from pages.parts.widgets.download import download
from pages.parts.widgets.render import draw_blocks, question

_OR_GOAL = "Or name a goal, short of which they ended"
_SEND_HELP = "On Build, Converge, Analyse and Walk. You can undo it there."


def download_menu(loaded: Loaded, study: Study) -> None:
    if workspace().presenting or not (menu := opened("Download", "fit_download")):
        return
    with menu, st.container(width=380, gap="xsmall"):
        if asked := study.fit.question:
            note("The report needs one answer first.")
            question(asked, partial(choose, loaded), "fit_report")
            goal_control(loaded, "goal of report", _OR_GOAL)
        else:
            download("Whole report", "report.html", partial(_report, study), type="primary")
            note("One HTML file with the findings, live figures and tables.")
        with st.container(horizontal=True, gap="xsmall"):
            draw_blocks(files(study.fit), "fit_files")


def _report(study: Study) -> str:
    from markov_core.views.fit.report import fit_report  # Jinja is loaded only for a report.

    return fit_report(study, workspace()[FitView])


def send_button(loaded: Loaded, study: Study) -> None:
    """One click makes this the chain on every page; then it leads on to Analyse."""

    def answer_and_send(option: dict[str, Any]) -> None:
        choose(loaded, option)
        send(study_for(loaded))

    if asked := study.fit.question:
        with st.popover("Use this chain", type="primary"), st.container(width=380):
            question(asked, answer_and_send, "fit_send")
            goal_control(loaded, "goal to send", _OR_GOAL)
    elif workspace().chain is not study.fit.chain:
        send_it = action(partial(send, study))
        st.button("Use this chain", "fit_send", _SEND_HELP, send_it, type="primary")
    elif st.button("In use: analyse it", key="fit_analyse", icon=":material/check:"):
        st.switch_page("pages/analyse.py")


def send(study: Study, page: str = "") -> None:
    study.fit.check_decided()
    if study.model:
        workspace().load(study.model, page=page)
