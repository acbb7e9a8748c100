"""Build an n-gram model of a text, look inside it, score sentences and generate new ones."""

import streamlit as st

from pages.parts.text import generate, inside, scores
from pages.parts.text.settings import describe, fitted_model, model_controls
from pages.parts.text.source import choose_texts, keep_own_settings
from pages.parts.text.state import STYLE, fill_in_settings
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import reporting, say

VIEWS = {
    "Generate": generate.show,
    "Next token": inside.show_next_token,
    "Counts": inside.show_counts,
    "Chain": inside.show_chain,
    "Score": scores.show_score,
    "Perplexity": scores.show_perplexity,
}

st.html(STYLE)
fill_in_settings()
keep_own_settings()
result, settings = st.columns([3, 1], gap="medium")

with settings:
    texts = choose_texts()
    model_controls()

with result, reporting():
    with st.container():
        view = view_switch("View", list(VIEWS), "text_view")
        model = fitted_model(texts) if texts else None
    if model is None:
        say("There is no text yet. Paste some or upload a file, or go back to a sample.")
    else:
        with settings:
            describe(model)
        VIEWS[view](model)
