"""The controls of Decode, Trellis and How many states?"""

from typing import Any

import streamlit as st

from markov_core.hmm.model import HiddenMarkovModel
from markov_core.views.hidden import decode, sizes, trellis
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.jobs import Job
from markov_core.views.hidden.settings import (
    DecodeSettings,
    HiddenSettings,
    SizesSettings,
    TrellisSettings,
)
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note
from pages.parts.widgets.form import Form, button
from pages.parts.widgets.render import show

_TABLES = {"summary": "Summary", "numbers": "Numbers", "forecast": "Forecast"}
_RECURSIONS = {"viterbi": "Best path (Viterbi)", "forward": "All paths (forward)"}
_QUESTIONS = {"scores": "BIC and held-out data", "memorising": "A state for each position"}
_SHOWN_WHOLE = 60


def decode_view(model: HiddenMarkovModel, evidence: Evidence, number: int) -> None:
    evidence.check_model(model)
    form = Form(DecodeSettings)

    def controls() -> None:
        with horizontal("bottom"):
            form.views(_TABLES, "table", "Table")
            if model.symbols:
                state = decode.state_of(model, form.settings)
                form.select("state", "Probability of", model.states, state, width=150)
            length = int(evidence.observed.lengths[number])
            if length > _SHOWN_WHOLE or (form.settings.window and length > 1):
                window = decode.window_of(evidence, number, form.settings)
                st.slider("Positions", 1, length, **form.bind("window", window, tuple))

    show(decode.answer, model, evidence, number, form.settings, below=controls)


def trellis_view(model: HiddenMarkovModel, evidence: Evidence, number: int) -> None:
    evidence.check_model(model)
    form, length = Form(TrellisSettings), trellis.length_of(evidence, number)
    at = min(form.settings.position or length, length)

    def controls() -> None:
        with horizontal():
            form.views(_RECURSIONS, "recursion", "Recursion")
            for label, to, way in (("Back", at - 1, "back"), ("Next", at + 1, "forward")):
                go = form.setter(position=None if to == length else to)
                button(label, go, icon=f"arrow_{way}", disabled=not 1 <= to <= length)
            if length > 1:
                form.slider("position", "Position", shown=at, last=length, width=240)

    show(trellis.answer, model, evidence, number, form.settings, below=controls)


def sizes_view(model: HiddenMarkovModel, evidence: Evidence, _: int) -> None:
    form, seed = Form(SizesSettings), workspace()[HiddenSettings].seed
    with horizontal("bottom"):
        form.views(_QUESTIONS, label="Question")
        if form.settings.view == "scores":
            form.number("most", "Most states", width=130)
            if not evidence.simulated:
                Form(HiddenSettings).seed()
    if form.settings.view == "memorising":
        show(sizes.memorising_answer, evidence)
    elif is_done(sizes.job(evidence, seed, form.settings.most), "Compare"):
        show(sizes.scores_answer, model, evidence, seed, form.settings.most)


def is_done(job: Job[Any], verb: str) -> bool:
    """Do a small job at once, and a long one at the press of a button."""
    with st.container():
        slot = st.empty()
        if job.waits:
            if not slot.button(verb, key=f"hidden_{verb}", type="primary"):
                note("This takes a while, and you can stop it. Earlier results are kept.")
                return False
            slot.button("Stop training", icon=":material/stop:")  # Any click ends the run.
        _ = job.result
        slot.empty()
    return True
