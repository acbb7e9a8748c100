"""Converge: watch a distribution move, step by step."""

import streamlit as st

from markov_core.chain.analysis.convergence import trajectory
from pages.parts.converge import views
from pages.parts.converge.sentences import say_what_happens, write_out_step
from pages.parts.stage.player import StepControl
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.controls import start_control, view_switch

MAX_STEP = 10**15

chain = workspace().chain
control = StepControl("converge_step", MAX_STEP)

with st.container(horizontal=True, vertical_alignment="bottom"):
    view = view_switch("View", ["Flow", "History", "Distance", "Powers"], "converge_view")
    st.space("stretch")
    start = start_control(width=290)
    control.show("Step")

step, reach = control.step, control.anchor((chain, start))
followed = remember(
    "converge course", (chain, start, reach), lambda: trajectory(chain, start, reach)
)
shares = views.shares_at(chain, start, followed, step)
say_what_happens(chain, followed, shares, step)

if view == "Flow":
    views.flow(chain, start, followed, control, reach)
elif view == "History":
    views.history(chain, followed, shares, step)
elif view == "Distance":
    views.distance(chain, followed, shares, step)
else:
    views.powers(chain, step)

if view in ("Flow", "History"):
    earlier = max(step - 1, 0)
    write_out_step(chain, views.shares_at(chain, start, followed, earlier), earlier)
