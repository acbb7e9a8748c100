"""The Trellis view: the forward and Viterbi recursions, a column at a time."""

import numpy as np
import streamlit as st

from markov_core.errors import counted
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import sequence_at
from markov_core.hmm.trellis import Trellis, trellis
from markov_core.plots.hmm.trellis import trellis_figure
from markov_core.probabilities import format_log
from pages.parts.hidden.evidence import Evidence
from pages.parts.hidden.ranges import opening_on, sequence_control
from pages.parts.stage.diagram import page_height
from pages.parts.state.workspace import remember
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import answer, chart, note, problem, working

_KINDS = ("Best path (Viterbi)", "All paths (forward)")
_STEP = "hidden_step"


def trellis_view(model: HiddenMarkovModel, evidence: Evidence) -> None:
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        best = view_switch("Recursion", _KINDS, "hidden_recursion") == _KINDS[0]
        number = sequence_control(evidence)
        observed = sequence_at(evidence.observed, number)
        inputs = (model, evidence, number, best)
        grid = remember("hidden trellis", inputs, lambda: trellis(model, observed, best))
        at = _step_control(len(grid.logs)) - 1
    with top:
        _answer(grid, at)
        height = page_height(160 + 60 * len(model.states))
        chart(trellis_figure(grid, at, height), "hidden_trellis", "Trellis of states by position")
    rule = "initial" if not at else "largest of" if best else "sum of"
    rule += " (cell before × transition)" if at else ""
    working("Position {}, symbol {}: **{} × emission**", at + 1, grid.observed[at], rule)
    cells = [(state, grid.arithmetic(at, row)) for row, state in enumerate(model.states)]
    working("\n".join(["**{}**:  {}"] * len(cells)), *(part for cell in cells for part in cell))
    if len(observed.codes) > len(grid.logs):
        note(
            "The first {} of {} symbols. Type a short sequence to follow it to the end.",
            len(grid.logs),
            f"{len(observed.codes):,}",
        )


def _step_control(length: int) -> int:
    """A position, from 1. A trellis of a new length opens complete."""
    if length == 1:
        return 1
    options = opening_on(length, _STEP, length)
    step = st.session_state[_STEP]
    for label, to, icon in (("Back", step - 1, "arrow_back"), ("Next", step + 1, "arrow_forward")):
        st.button(
            label,
            icon=f":material/{icon}:",
            disabled=not 1 <= to <= length,
            on_click=st.session_state.update,
            args=({_STEP: to},),
        )
    return int(st.slider("Position", 1, length, **options))


def _answer(grid: Trellis, at: int) -> None:
    path, seen = grid.paths[at], counted(at + 1, "symbol")
    if path is None:
        first = next(place for place, found in enumerate(grid.paths, 1) if found is None)
        problem(
            f"No path gets past position {first}: every cell there is 0, so this is impossible."
        )
    elif grid.best:
        states = ", ".join(grid.model.states[state] for state in path)
        best = format_log(grid.logs[at].max())
        answer(
            "After {}, the best path is **{}**, with joint probability **{}**.", seen, states, best
        )
    else:
        total = format_log(np.logaddexp.reduce(grid.logs[at]))
        answer("The probability of the first {} is the column's sum, **{}**.", seen, total)
