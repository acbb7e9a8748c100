"""Fit: upload sequences and get a chain."""

import streamlit as st

from markov_core.views.fit.rates.settings import RateSettings
from markov_core.views.fit.settings import FitChoices
from pages.parts.fit.rates import show_rates
from pages.parts.fit.step_question import step_question
from pages.parts.fit.steps import show_fit
from pages.parts.reading import reading_form
from pages.parts.widgets.display import stack

if loaded := reading_form(forget=(FitChoices, RateSettings)):
    result, side = st.columns([17, 4], gap="medium")
    with side:
        controls = stack()
        with stack():
            fits_rates = step_question(loaded)
    with result:
        (show_rates if fits_rates else show_fit)(loaded, controls)
