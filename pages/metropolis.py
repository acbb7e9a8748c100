"""Metropolis: build a chain to suit a target, and see the balance that makes it work."""

from markov_core.views.metropolis.common import MetropolisSettings
from pages.parts.metropolis import show_gibbs, show_hastings, show_reversal
from pages.parts.widgets.form import Form

form = Form(MetropolisSettings)
form.views({"metropolis": "Metropolis", "gibbs": "Gibbs", "reversal": "Time reversal"})
{"metropolis": show_hastings, "gibbs": show_gibbs, "reversal": show_reversal}[form.settings.view]()
