"""Walk: simulate the chain, and compare the walk with the exact answers."""

import streamlit as st

from pages.parts.state.workspace import workspace
from pages.parts.walk import views
from pages.parts.walk.run import MAX_PAGE_STEPS, download_button, simulate
from pages.parts.widgets.controls import seed_control, start_control, view_switch

work = workspace()

with st.container(horizontal=True, vertical_alignment="bottom"):
    view = view_switch("View", ["Play", "Path", "Shares", "Pattern"], "walk_view")
    st.space("stretch")
    stop = bool(work.chain.absorbing_states()) and st.toggle(
        "Stop on absorption", True, key="walk_stop", persist_state="session"
    )
    start = start_control(width=290 if isinstance(work.start, dict) else 170)
    steps = st.number_input(
        "Steps",
        1,
        MAX_PAGE_STEPS,
        2_000,
        1_000,
        key="walk_steps",
        persist_state="session",
        width=160,
    )
    run = simulate(work.chain, steps, start, seed_control(), stop)
    if not work.presenting:
        download_button(run)

{"Play": views.play, "Path": views.path, "Shares": views.shares, "Pattern": views.pattern}[view](
    run
)
