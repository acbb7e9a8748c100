"""The Decode view: which states lay behind the symbols, and what comes next."""

from typing import NamedTuple, cast

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from markov_core.files.export.spreadsheet import to_csv
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import agreement, sequence_at
from markov_core.plots.hmm.decoding import pooled_by, state_strip, strip_chart, symbol_strip
from markov_core.plots.style import state_colour
from markov_core.probabilities import format_log, format_number, format_percent
from markov_core.views.blocks import MAX_TABLE_ROWS
from markov_core.views.host import remember
from pages.parts.hidden.evidence import Evidence
from pages.parts.hidden.ranges import opening_on, sequence_control
from pages.parts.stage.diagram import page_height
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, notice, opened, say, table
from pages.parts.widgets.download import download

MAX_DOWNLOADED_CELLS = 4_000_000
"""The most observations times states in the results file."""

_OPENING_WIDTH = 200
_FORECAST_STEPS = 10


class Decoding(NamedTuple):
    log_likelihood: float
    path: pd.Categorical
    log_best: float
    right: float | None
    """The share of the known states that the path gets right."""


def decode_view(model: HiddenMarkovModel, evidence: Evidence) -> None:
    evidence.check_size(len(model.states))
    if not set(evidence.observed.states) & set(model.symbols) and evidence.observed.states:
        notice("The model has none of these symbols. To fit a model to them, open **Train**.")
    found = remember("hidden decoding", (model, evidence), lambda: _decode(model, evidence))
    _answer(found, evidence)
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state = _state_control(model)
        number = sequence_control(evidence)
        window = _window_control(int(np.diff(evidence.observed.offsets[number : number + 2])[0]))
        if menu := opened("Numbers", "hidden_numbers"):
            with menu, st.container(width=680):
                _numbers(model, evidence, number, window)
    inputs = (model, evidence, state, number, window, workspace().presenting)
    with picture:
        strips = remember(
            "hidden strips", inputs, lambda: _strips(model, evidence, found, state, number, window)
        )
        chart(strips, "hidden_strips", "Symbols, decoded path and state probabilities by position")
        if (size := pooled_by(window[1] - window[0] + 1)) > 1:
            note("Each column pools {} positions: its commonest label and its mean.", f"{size:,}")
    _next(model, evidence, number)


def _decode(model: HiddenMarkovModel, evidence: Evidence) -> Decoding:
    path, log_best = model.viterbi(evidence.observed)
    right = agreement(path, evidence.hidden) if evidence.hidden else None
    return Decoding(model.log_likelihood(evidence.observed), path, log_best, right)


def _answer(found: Decoding, evidence: Evidence) -> None:
    log, path = found.log_likelihood, found.path
    opening = "The probability of {} is **{}** (log-likelihood {}). "
    values = [evidence.phrase, format_log(log), format_number(log, 6)]
    if found.right is not None:
        ending = "Here the most likely path has the true state **{}** of the time."
        values.append(format_percent(found.right))
    elif len(path) <= 8 and len(evidence.observed) == 1:
        ending = "The most likely path is **{}**, with probability {} given the symbols."
        values += [", ".join(path), format_log(found.log_best - log)]
    else:
        ending = "Given them, the most likely path has probability {}."
        values.append(format_log(found.log_best - log))
    answer(opening + ending, *values)


def _state_control(model: HiddenMarkovModel) -> int:
    if st.session_state.get("hidden_state") not in model.states:
        st.session_state["hidden_state"] = model.states[-1]
    state = st.selectbox(
        "Probability of", model.states, key="hidden_state", width=170, persist_state="session"
    )
    return model.states.index(state)


def _window_control(length: int) -> tuple[int, int]:
    if length <= 40:
        return 1, length
    opening = 1, min(length, _OPENING_WIDTH)
    options = opening_on(opening, "hidden_window", length)
    return cast("tuple[int, int]", st.slider("Positions", 1, length, **options))


def _strips(
    model: HiddenMarkovModel,
    evidence: Evidence,
    found: Decoding,
    state: int,
    number: int,
    window: tuple[int, int],
) -> go.Figure:
    """The probabilities are worked out afresh, so that a visitor holds no long table of them."""
    observed, hidden = evidence.observed, evidence.hidden
    within, base = slice(window[0] - 1, window[1]), observed.offsets[number]
    shown = slice(base + within.start, base + within.stop)
    strips = {"Seen": symbol_strip(observed.codes[shown], observed.states)}
    if hidden:
        strips["True state"] = state_strip(hidden.codes[shown], hidden.states, model.states)
    strips["Most likely path"] = state_strip(found.path.codes[shown], model.states, model.states)
    filtered, smoothed = (
        ask(sequence_at(observed, number)).to_numpy()[within, state].copy()
        for ask in (model.filter, model.smooth)
    )
    subject = model.states[state], state_colour(state)
    return strip_chart(strips, filtered, smoothed, subject, window[0], page_height(390))


def _numbers(
    model: HiddenMarkovModel, evidence: Evidence, number: int, window: tuple[int, int]
) -> None:
    def rows() -> pd.DataFrame:
        whole = model.decode(sequence_at(evidence.observed, number))
        return whole.iloc[window[0] - 1 : window[1]].head(MAX_TABLE_ROWS).copy()

    shown = remember("hidden numbers", (model, evidence, number, window), rows)
    table(shown, "The symbol, path and probabilities at each position", index=False)


def _next(model: HiddenMarkovModel, evidence: Evidence, number: int) -> None:
    states, symbols = remember(
        "hidden forecast",
        (model, evidence, number),
        lambda: model.forecast(sequence_at(evidence.observed, number), _FORECAST_STEPS),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        template = "Next, the likeliest state is **{}** ({}) and the likeliest symbol **{}** ({})."
        say(template, *_likeliest(states), *_likeliest(symbols))
        if menu := opened("Forecast", "hidden_forecast"):
            with menu, st.container(width=560):
                for title, frame in (("States", states), ("Symbols", symbols)):
                    heading(title)
                    table(frame, f"{title} by steps after the last symbol", height=180)
        if not workspace().presenting:
            _download(model, evidence)


def _likeliest(forecast: pd.DataFrame) -> tuple[str, str]:
    shares = forecast.to_numpy()[0]
    return forecast.columns[int(shares.argmax())], format_percent(shares.max())


def _download(model: HiddenMarkovModel, evidence: Evidence) -> None:
    if len(evidence) * len(model.states) > MAX_DOWNLOADED_CELLS:
        note("For a results file this large, use the Python library.")
        return
    observed = evidence.observed
    download("Results", "decoded.csv", lambda: to_csv(model.decode(observed)))
