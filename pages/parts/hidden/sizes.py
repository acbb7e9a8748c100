"""The view that chooses the number of states, and shows what comes of having too many."""

import pandas as pd
import streamlit as st

from markov_core.errors import counted
from markov_core.hmm.draft import check_editable
from markov_core.hmm.restarts import most_iterations
from markov_core.hmm.selection import compare_state_counts, memorising
from markov_core.plots.hmm.training import score_curve
from markov_core.probabilities import format_log
from pages.parts.hidden.evidence import Evidence
from pages.parts.hidden.jobs import job_result, steps_of
from pages.parts.stage.diagram import page_height, show_diagram
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.controls import view_switch
from pages.parts.widgets.display import answer, chart, note, say, table

MAX_COMPARED_STATES = 12

_WAYS = ("BIC and held-out data", "A state for each position")
_RESTARTS = 6
_ITERATIONS = 100


def sizes_view(evidence: Evidence) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        way = view_switch("Question", _WAYS, "hidden_sizes")
        most = way == _WAYS[0] and st.slider(
            "Most states", 2, MAX_COMPARED_STATES, 4, key="hidden_most", persist_state="session"
        )
    if most:
        _compare(evidence, most)
    else:
        _memorise(evidence)


def _compare(evidence: Evidence, most: int) -> None:
    check_editable(most, len(evidence.observed.states))
    evidence.check_size(most)
    seed = workspace().seed
    steps = steps_of(len(evidence), most, 2 * most * most_iterations(_RESTARTS, _ITERATIONS))
    with st.container():
        scores = job_result(
            "Compare",
            (evidence, most, seed),
            steps,
            lambda report: compare_state_counts(
                evidence.observed,
                most,
                seed,
                restarts=_RESTARTS,
                iterations=_ITERATIONS,
                progress=report,
            ),
        )
    if scores is not None:
        _show_scores(scores)


def _show_scores(scores: pd.DataFrame) -> None:
    bests = int(scores["BIC"].argmin()) + 1, int(scores["held-out"].argmax()) + 1
    template = "BIC prefers **{}**. Symbols held out of training are predicted best with **{}**."
    answer(template, *(counted(best, "state") for best in bests))
    titles = {"BIC": "BIC (lower is better)", "held-out": "Held-out log-likelihood per symbol"}
    for place, best, (name, title) in zip(st.columns(2), bests, titles.items(), strict=True):
        with place:
            curve = score_curve(scores[name], best, title, page_height(260))
            chart(curve, f"hidden_{name}", f"{title} by number of states")
    table(scores.round(4).astype(str), "The scores for each number of states")


def _memorise(evidence: Evidence) -> None:
    found = remember("hidden memorised", evidence, lambda: memorising(evidence.observed))
    answer(
        "With a state for each position, a model gives its training string probability **{}**, "
        "and any other of that length probability **{}**. It has learned nothing.",
        format_log(found.log_own),
        format_log(found.log_other),
    )
    say(
        "It was trained on **{}**, and tried on **{}**.", " ".join(found.own), " ".join(found.other)
    )
    show_diagram("hidden_memorised", found.model.chain, height=240, controls=False)
    note(
        "Each state stands for one position, and emits just the symbol seen there. No model fits "
        "better, so likelihood alone always asks for more states. Keep them few, constrain the "
        "tables, add pseudocounts, and judge by BIC or by data held out of training."
    )
