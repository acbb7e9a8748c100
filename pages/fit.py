"""Fit: upload sequences and get a chain."""

from markov_core.views.fit.rates.settings import RateSettings
from markov_core.views.fit.settings import FitChoices
from pages.parts.fit.rates import show_rates, step_question
from pages.parts.fit.views import show_fit
from pages.parts.reading import reading_form

if loaded := reading_form(forget=(FitChoices, RateSettings)):
    if step_question(loaded):
        show_rates(loaded)
    else:
        show_fit(loaded)
