"""The Train view: Baum-Welch from random starts or from this model, or counting."""

from functools import partial
from typing import Any

import streamlit as st

from markov_core.chain.draft import MAX_EDITED_STATES
from markov_core.errors import MarkovError, counted
from markov_core.files.hmm_file import hmm_to_json
from markov_core.hmm.counting import count_hmm
from markov_core.hmm.draft import check_editable
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.restarts import RESTARTS, fit_hmm, most_iterations
from markov_core.hmm.training import Training
from markov_core.numerics import Progress
from markov_core.plots.hmm.model import table_heatmap
from markov_core.plots.hmm.training import likelihood_curve
from markov_core.probabilities import format_number
from pages.parts.hidden.bench import SOURCE_KEY, bench
from pages.parts.hidden.evidence import Evidence
from pages.parts.hidden.jobs import job_result, steps_of
from pages.parts.hidden.ranges import opening_on
from pages.parts.hidden.toolbar import attempt
from pages.parts.stage.diagram import page_height
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, note, notice, opened
from pages.parts.widgets.download import download
from pages.parts.widgets.start import seed_control

MAX_PAGE_ITERATIONS = 5_000
MAX_PAGE_RESTARTS = 100

_RANDOM, _PRESENT, _COUNTING = "From random starts", "From this model", "Count the known states"
_DEFAULTS: dict[str, Any] = {
    "n_states": 2,
    "restarts": RESTARTS,
    "iterations": 200,
    "pseudocount": 0.0,
    "left_to_right": False,
    "fixed": [],
}
_OPTIONS = {
    _RANDOM: ("n_states", "restarts", "iterations", "pseudocount", "left_to_right"),
    _PRESENT: ("iterations", "pseudocount", "left_to_right", "fixed"),
    _COUNTING: ("pseudocount",),
}


def training_form() -> tuple[str, dict[str, Any]]:
    """The method, and its options as the library takes them."""
    chosen = st.session_state.setdefault("hidden options", dict(_DEFAULTS))

    def tied(name: str) -> dict[str, Any]:
        key = f"hidden_{name}"
        st.session_state[key] = chosen[name]
        return {"key": key, "on_change": lambda: chosen.update({name: st.session_state[key]})}

    method = st.selectbox("Train", list(_OPTIONS), key="hidden_method", persist_state="session")
    if method == _RANDOM:
        st.number_input("Hidden states", 1, MAX_EDITED_STATES, **tied("n_states"))
    if not workspace().presenting and (menu := opened("Constraints and limits", "hidden_rules")):
        with menu, st.container(width=340):
            st.number_input("Pseudocount", 0.0, 1e6, step=0.5, **tied("pseudocount"))
            if method != _COUNTING:
                st.toggle("Left to right: never go back a state", **tied("left_to_right"))
                most = MAX_PAGE_ITERATIONS
                st.number_input("Most iterations", 1, most, **tied("iterations"))
            if method == _PRESENT:
                st.multiselect("Hold fixed", ["initial", "transition", "emission"], **tied("fixed"))
                note("A zero in the model stays zero, so type 0 to rule something out.")
            if method == _RANDOM:
                st.number_input("Starts", 1, MAX_PAGE_RESTARTS, **tied("restarts"))
                if st.session_state[SOURCE_KEY] != "Simulated":
                    seed_control()
    return method, {name: chosen[name] for name in _OPTIONS[method]}


def train_view(
    model: HiddenMarkovModel, evidence: Evidence, method: str, options: dict[str, Any]
) -> None:
    with st.container():
        found = _trained(model, evidence, method, options)
    if found is None:
        return
    training, phrase = found
    _answer(training, phrase)
    iteration = 0
    if training.iterations:
        curve, tables = st.columns([5, 4])
        with curve:
            picture = st.container()
            iteration = _iteration_control(training)
        with picture:
            drawn = likelihood_curve(training, iteration, page_height(330))
            chart(drawn, "hidden_curve", "Log-likelihood at each iteration")
        places = [tables, tables]
    else:
        places = list(st.columns(2))
    shown = training.model_at(iteration)
    for place, name in zip(places, ("transition", "emission"), strict=True):
        with place:
            cells = table_heatmap(shown, name, page_height(min(130 + 28 * len(shown.states), 330)))
            chart(cells, f"hidden_trained_{name}", f"The trained {name} table")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Use this model", type="primary", on_click=attempt, args=(partial(_adopt, shown),)
        )
        if not workspace().presenting:
            download("Save this model", "trained-model.json", lambda: hmm_to_json(shown))
        starts = zip(shown.states[:8], map(format_number, shown.initial.round(3)), strict=False)
        note("Starts in {}", ", ".join(map(": ".join, starts)) + ", …" * (len(shown.states) > 8))


def _trained(
    model: HiddenMarkovModel, evidence: Evidence, method: str, options: dict[str, Any]
) -> tuple[Training, str] | None:
    """The result, and a phrase for the data that it came from."""
    observed, hidden, seed = evidence.observed, evidence.hidden, workspace().model.seed
    n, iterations = len(model.states), options.get("iterations", 1)
    if method == _RANDOM:
        n, iterations = options["n_states"], most_iterations(options["restarts"], iterations)
    elif method == _COUNTING:
        if hidden is None:
            raise MarkovError("Counting needs the hidden states. Give them, or simulate the data.")
        n = len(hidden.states)
    check_editable(n, len(observed.states))
    evidence.check_size(n)

    def train(progress: Progress | None) -> tuple[Training, str]:
        if method == _COUNTING:
            return count_hmm(observed, hidden, **options), evidence.phrase
        if method == _PRESENT:
            return model.train(observed, progress=progress, **options), evidence.phrase
        names = [f"S{number + 1}" for number in range(n)]
        training = fit_hmm(observed, seed=seed, states=names, progress=progress, **options)
        return training, evidence.phrase

    inputs = (evidence, method, options, model if method == _PRESENT else seed)
    return job_result("Train", inputs, steps_of(len(evidence), n, iterations), train)


def _answer(training: Training, phrase: str) -> None:
    first, last = (format_number(training.log_likelihoods[at], 6) for at in (0, -1))
    if not training.iterations:
        answer("Counting {} and their states gives log-likelihood **{}**.", phrase, last)
    else:
        steps = counted(training.iterations, "iteration")
        best = f" (best of {len(training.rivals) + 1} starts)" if training.rivals else ""
        template = "Training on {} took the log-likelihood from {} to **{}** in {}{}."
        answer(template, phrase, first, last, steps, best)
    if not training.converged:
        notice("It had not settled when it stopped. Allow more iterations under Constraints.")
    for sentence in training.notes:
        notice("{}", sentence)


def _iteration_control(training: Training) -> int:
    """A new result opens on its last iteration."""
    options = opening_on(training.iterations, "hidden_iteration", training)
    return int(st.select_slider("Iteration", sorted(training.snapshots), **options))


def _adopt(model: HiddenMarkovModel) -> None:
    bench().load(model, "Trained model", simulator=bench().work.simulator)
    st.session_state["hidden_view"] = "Decode"
