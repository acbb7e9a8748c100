"""Metropolis: build a chain to suit a target, and see the balance that makes it work."""

from pages.parts.metropolis import gibbs, hastings, reversal
from pages.parts.widgets.controls import view_switch

VIEWS = {"Metropolis": hastings.show, "Gibbs": gibbs.show, "Time reversal": reversal.show}

VIEWS[view_switch("View", list(VIEWS), "metropolis view")]()
