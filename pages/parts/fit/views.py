"""The page below the reading form: sections, their views, and the answer."""

from dataclasses import replace
from functools import partial

import streamlit as st

from markov_core.errors import MarkovError
from markov_core.views.fit import checks
from markov_core.views.fit.answers import answer, offered
from markov_core.views.fit.settings import FitView, ViewName
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit import toolbar
from pages.parts.fit.controls import CONTROLS, next_steps
from pages.parts.fit.options import choose, options_menu, study_for
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import problem
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import show


def show_fit(loaded: Loaded) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    try:
        study = study_for(loaded)
    except MarkovError as error:
        with bar:
            st.space("stretch")
            options_menu(loaded, None)
        problem(error)
        return
    views = {name: (entry.section, entry.title) for name, entry in offered(study).items()}
    views["against"] = "Checks", "Against Build"
    form = Form(FitView)
    view = form.settings if form.settings.view in views else replace(form.settings, view="chain")
    section = views[view.view][0]
    with bar:
        _sections(views, section)
        st.space("stretch")
        options_menu(loaded, study)
        toolbar.download_menu(loaded, study)
        toolbar.send_button(loaded, study)
    with st.container(horizontal=True, vertical_alignment="bottom", key="fit_views"):
        form.views({name: title for name, (where, title) in views.items() if where == section})
        st.space("stretch")
        if controls := CONTROLS.get(view.view):
            controls(loaded, study, form)
    if view.view == "against":
        show(checks.against, study, workspace().model)
    else:
        widths = (8, 3) if view.view == "shares" else (6, 5)
        tools = partial(next_steps, study, view)
        show(answer, study, view, tools=tools, choose=partial(choose, loaded), widths=widths)


def _sections(views: dict[ViewName, tuple[str, str]], shown: str) -> None:
    """Each opens on its first view."""
    firsts = {section: name for name, (section, _) in reversed(views.items())}
    workspace().shown.views.append(shown)
    bound = bind("fit.section", shown, lambda to: workspace().change(FitView, view=firsts[to]))
    sections = list(dict.fromkeys(section for section, _ in views.values()))
    st.segmented_control("Section", sections, required=True, label_visibility="collapsed", **bound)
