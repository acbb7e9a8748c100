"""Build an n-gram model of a text, look inside it, score sentences and generate new ones."""

import streamlit as st

from markov_core.views.text.answers import VIEWS, answer
from markov_core.views.text.settings import TextSettings, choices_kind
from markov_core.views.text.study import description, study_of
from pages.parts.state.workspace import workspace
from pages.parts.text.controls import model_controls, question_controls
from pages.parts.text.source import choose_texts
from pages.parts.widgets.blocks import draw_blocks
from pages.parts.widgets.display import reporting, say, stack
from pages.parts.widgets.form import Form
from pages.parts.widgets.render import send_button, show

form, choices = Form(TextSettings), Form(choices_kind(workspace().document))
result, side = st.columns([3, 1], gap="medium")

with side, stack():
    with stack():
        sources = choose_texts()
    reading = stack()
    model_controls(form, choices)

with result, stack(), reporting():
    form.views({name: title for name, (title, _) in VIEWS.items()})
    if sources is None:
        say("There is no text yet. Paste some or upload a file, or go back to a sample.")
    else:
        with st.container():
            study = study_of(form.settings, choices.settings, sources)
            question_controls(form, choices, study.model)
        with reading:
            draw_blocks(description(study.model), "reading")
        show(answer, study, form.settings, choices.settings, tools=send_button)
