"""The whole report of a fit of rates: its findings in brief, and then the answers behind them."""

from dataclasses import replace

from markov_core.errors import MarkovError
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.views.answer import Answer
from markov_core.views.fit.rates.answers import answer_about, group_of
from markov_core.views.fit.rates.settings import VIEWS, RateSettings, Timed
from markov_core.views.report import report_html, section
from markov_core.views.sentences import Sentence, Text


def rate_report(fit: RateFit, timed: Timed, settings: RateSettings) -> str:
    """One self-contained HTML file. The views are as `settings` has set them."""
    answers: dict[str, Answer] = {}
    for view, heading in VIEWS.items():
        if view != "groups" or group_of(timed, settings):
            try:
                answers[heading] = answer_about(fit, timed, replace(settings, view=view))
            except MarkovError as error:
                answers[heading] = Answer(Sentence("This is left out. {}", error))
    brief = [Text("**{}.** {}", heading, found.sentence) for heading, found in answers.items()]
    opening = Answer(Sentence("{}.", timed.data.description or timed.title), below=brief)
    sections = [section(*entry) for entry in {"In brief": opening, **answers}.items()]
    return report_html(f"Findings from {timed.title}", sections)
