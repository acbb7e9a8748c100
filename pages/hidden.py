"""Hidden states: build, decode and train a hidden Markov model."""

import streamlit as st

from pages.parts.hidden.bench import bench
from pages.parts.hidden.decode import decode_view
from pages.parts.hidden.evidence import evidence_form
from pages.parts.hidden.sizes import sizes_view
from pages.parts.hidden.stepping import trellis_view
from pages.parts.hidden.tables import model_view, show_model
from pages.parts.hidden.toolbar import show_refusal, toolbar
from pages.parts.hidden.train import train_view, training_form
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import note, notice, reporting

VIEWS = ("Decode", "Trellis", "Model", "Train", "How many states?")

work = bench().work
with st.container(gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        view = view_switch("View", VIEWS, "hidden_view")
        toolbar()
    show_refusal()
    if work.draft.has_faults and view != "Model":
        notice("A table under Model is unfinished, so this page shows the **last valid model**.")

if view == "Model":
    model_view()
else:
    result, side = st.columns([9, 4], gap="medium")
    evidence = None
    with side, st.container(gap="xsmall"):
        with reporting():
            evidence = evidence_form()
        if view == "Train":
            method, options = training_form()
        elif view != "How many states?":
            show_model(320)
    with result, st.container(gap="xsmall"), reporting():
        if evidence is None:
            note("Give some observations: simulate them, type them or choose a file.")
        elif view == "Decode":
            decode_view(work.model, evidence)
        elif view == "Trellis":
            trellis_view(work.model, evidence)
        elif view == "Train":
            train_view(work.model, evidence, method, options)
        else:
            sizes_view(evidence)
