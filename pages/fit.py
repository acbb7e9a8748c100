"""Fit: upload sequences and get a chain."""

from markov_core.views.fit.settings import FitChoices
from pages.parts.fit.views import show_fit
from pages.parts.reading import reading_form

if loaded := reading_form(forget=(FitChoices,)):
    show_fit(loaded)
