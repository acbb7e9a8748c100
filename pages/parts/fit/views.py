"""The views of a fit, by name."""

import streamlit as st

from markov_core.estimation.fitting import Fit
from pages.parts.fit.checks import checks_view
from pages.parts.fit.credit import attribution_view
from pages.parts.fit.estimates import chain_view, counts_view, intervals_view, long_run_view
from pages.parts.widgets.controls import view_switch

VIEWS = {
    "Chain": chain_view,
    "Counts": counts_view,
    "Intervals": intervals_view,
    "Long run": long_run_view,
    "Model checks": checks_view,
    "Attribution": attribution_view,
}


def choose_view(result: Fit) -> str:
    """Attribution is offered where whole paths end in an outcome, or in one of several ways."""
    paths = not result.data.pairs and len(result.absorbing) > (0 if result.data.outcomes else 1)
    offered = [name for name in VIEWS if paths or name != "Attribution"]
    if st.session_state.get("fit_view", offered[0]) not in offered:
        st.session_state["fit_view"] = offered[0]
    return view_switch("View", offered, "fit_view")
