"""The Report menu: the answers collected so far, and the file that holds them."""

import streamlit as st

from markov_core.views.display import ReportSettings
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, say
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form


def report_menu() -> None:
    from markov_core.views.report import report_html  # Jinja is loaded only for a report.

    form, sections = Form(ReportSettings), workspace().report
    form.text("title", "Title", max_chars=200)
    for at, section in enumerate(sections):
        with st.container(horizontal=True, vertical_alignment="center"):
            say("{}. {}", at + 1, section.heading)
            st.button("Remove", f"unreport {at}", on_click=_remove, args=(at,), type="tertiary")
    title = form.settings.title
    download("Download", "report.html", lambda: report_html(title, sections), type="primary")
    note("One HTML file, which opens with no server. Download it before you close this tab.")


def _remove(at: int) -> None:
    del workspace().report[at : at + 1]
