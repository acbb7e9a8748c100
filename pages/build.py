"""Build: edit the matrix and see its diagram."""

import streamlit as st

from markov_core.document.lettered_draft import expressions_in
from markov_core.views.build.answers import answer
from markov_core.views.display import DiagramSettings
from pages.parts.build.matrix import show_matrix
from pages.parts.build.rules import rule_help, rules_button, rules_editor
from pages.parts.build.sliders import slider_panel
from pages.parts.build.toolbar import toolbar
from pages.parts.letters import letter_sliders
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note
from pages.parts.widgets.render import show

MOST_STATES_BESIDE = 4
"""At the projector, the diagram of a larger chain takes the whole width."""

work = workspace()
draft = work.model.draft
stacked = work.presenting and len(work.chain) > MOST_STATES_BESIDE
if stacked:
    letter_sliders()
    picture, editing = st.container(), st.container()
else:
    editing, picture = st.columns([1, 2] if work.presenting else [10, 11], gap="medium")

# The picture goes to the browser first, since it is what an edit waits for.
with picture, st.container(key="drawn"):
    show(answer, work.model, work[DiagramSettings])

with editing:
    toolbar()
    if work.model.rules:
        rules_editor(work.model.rules)
    else:
        show_matrix("matrix", beside_drawing=True)
    if not stacked:
        letter_sliders(beside_editor=True)
    if work.model.rules:
        rule_help()
    elif not work.presenting:
        with horizontal():
            if draft and draft.rates:
                note("Type 3, 1/4 or a letter. The diagonal and the mean stay fill themselves.")
            elif draft:
                note("Click a cell and type 0.25, 1/3, 25%, a letter such as p, or “rest”.")
            rules_button()
    if draft and not expressions_in(draft):
        slider_panel(draft)
