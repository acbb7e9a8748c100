"""Decode: which states lay behind the observations, and what comes next."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import Any

import pandas as pd

from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import agreement, sequence_at
from markov_core.hmm.trellis import MAX_TRELLIS_LENGTH, MAX_TRELLIS_STATES, trellis
from markov_core.plots.hmm.decoding import decoding_chart
from markov_core.plots.hmm.pooling import pooled_by
from markov_core.probabilities import format_log, format_number, format_percent
from markov_core.views.answer import Answer
from markov_core.views.blocks import MAX_TABLE_ROWS, Block, Blocks, Columns, Figure, Table
from markov_core.views.hidden import blocks
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.settings import DecodeSettings
from markov_core.views.host import remember
from markov_core.views.sentences import Note, Sentence, Text

_OPENING_SYMBOLS = 200
TIED = Note("Another path is just as likely, so a book may give that one.")

_FORECAST_STEPS = 10
_LONGEST_NAMED_PATH = 8


def window_of(evidence: Evidence, number: int, settings: DecodeSettings) -> tuple[int, int]:
    """The first and last positions on show. Symbols open few enough to tell apart."""
    length = int(evidence.observed.lengths[number])
    usual = 1, _OPENING_SYMBOLS if evidence.kind == "categorical" else length
    first, last = sorted(settings.window or usual)
    return first if first <= length else 1, max(min(last, length), 1)


def state_of(model: HiddenMarkovModel, settings: DecodeSettings) -> str:
    return settings.state if settings.state in model.states else model.states[-1]


def answer(
    model: HiddenMarkovModel, evidence: Evidence, number: int, settings: DecodeSettings
) -> Answer:
    """`number` is the sequence that is drawn and continued. The sentence is about them all."""
    evidence.check_model(model)
    observed, one = evidence.observed, sequence_at(evidence.observed, number)
    (path, log_best), log, (states, ahead) = remember(
        "hidden decoding",
        (model, evidence, number),
        lambda: (
            model.viterbi(observed),
            model.log_likelihood(observed),
            model.forecast(one, _FORECAST_STEPS),
        ),
    )
    numbers = {"Log-likelihood": log, "Log-probability of the most likely path": log_best}
    said = Text(
        "Given what was seen, that path has probability {}.", format_log(min(log_best - log, 0))
    )
    if evidence.hidden and (right := agreement(path, evidence.hidden)) is not None:
        numbers["Share of states decoded rightly"] = right
        said = Text("That path has the true state **{}** of the time.", format_percent(right))
    remarks = [Text("{} {}", said, _next(states, ahead, model))]
    if (
        len(path) == len(one.codes) <= MAX_TRELLIS_LENGTH
        and len(model.states) <= MAX_TRELLIS_STATES
    ):
        remarks += [TIED] * trellis(model, one, True).is_tied(len(path) - 1)
    first, last = window_of(evidence, number, settings)
    window = slice(first - 1, last)
    picture: list[Block | Text] = [_figure(model, evidence, number, window, settings)]
    if (size := pooled_by(last - first + 1)) > 1 and model.symbols:
        pooled = "Each column pools {} positions: its commonest label and its mean."
        picture.append(Note(pooled, size))
    below: Blocks = [] if model.symbols else [blocks.regimes_summary(model, evidence)]
    if settings.table == "forecast":
        tables = (states, "The states ahead"), (ahead, "The observations ahead")
        below = [Columns([[Table(frame.copy, alt, "Steps ahead")] for frame, alt in tables])]
    elif settings.table == "numbers":
        below = [_numbers(model, evidence, number, window)]
    return evidence.answer(
        model,
        _sentence(model, evidence, path, log, log_best),
        "print(hmm.log_likelihood(observed), hmm.viterbi(observed).log_probability)",
        "print(hmm.decode(observed))",
        numbers=numbers,
        remarks=remarks,
        picture=picture,
        below=below,
        files=[blocks.results_file(model, evidence)],
    )


def in_runs(path: Iterable[object]) -> str:
    """A path in words.

    >>> in_runs("aabccc")
    'a, a, b, c (3 times)'
    """
    runs = ((str(state), len(list(run))) for state, run in groupby(path))
    return ", ".join(f"{name} ({n} times)" if n > 2 else ", ".join([name] * n) for name, n in runs)


def measure_word(model: HiddenMarkovModel) -> str:
    return "density" if model.emissions.kind == "normal" else "probability"


def _sentence(
    model: HiddenMarkovModel, evidence: Evidence, path: pd.Categorical, log: float, log_best: float
) -> Sentence:
    short = len(path) <= _LONGEST_NAMED_PATH and len(evidence.observed) == 1
    word = measure_word(model)
    return Sentence(
        "The {} of {} is **{}** (log-likelihood {}). The most likely path{} has joint {} **{}**.",
        *(word, evidence.phrase, format_log(log), format_number(log, 6)),
        Text(", **{}**,", in_runs(path)) if short else "",
        *(word, format_log(log_best)),
    )


def _figure(
    model: HiddenMarkovModel,
    evidence: Evidence,
    number: int,
    window: slice,
    settings: DecodeSettings,
) -> Figure:
    if not model.symbols:
        return blocks.regimes_figure(model, evidence, number, window)
    shown: dict[str, Any] = {
        "sequence": number,
        "window": window,
        "state": state_of(model, settings),
    }
    hidden = evidence.hidden and sequence_at(evidence.hidden, number)
    chart = partial(decoding_chart, model, evidence.observed, hidden=hidden, **shown)
    return Figure(chart, "Symbols, decoded path and state probabilities by position", 360)


def _next(states: pd.DataFrame, ahead: pd.DataFrame, model: HiddenMarkovModel) -> Text:
    def likeliest(table: pd.DataFrame) -> Text:
        return Text("**{}** ({})", table.iloc[0].idxmax(), format_percent(table.iloc[0].max()))

    if model.symbols:
        emitted = Text("the likeliest symbol {}", likeliest(ahead))
    else:
        mean, deviation = (format_number(value, 3) for value in ahead.iloc[0])
        emitted = Text(
            "the expected {} **{}** (deviation {})", model.emissions.noun, mean, deviation
        )
    return Text("Next, the likeliest state is {} and {}.", likeliest(states), emitted)


def _numbers(model: HiddenMarkovModel, evidence: Evidence, number: int, window: slice) -> Table:
    def rows() -> pd.DataFrame:
        hidden = evidence.hidden and sequence_at(evidence.hidden, number)
        whole = blocks.results(model, sequence_at(evidence.observed, number), hidden)
        return whole.iloc[window].head(MAX_TABLE_ROWS).copy()

    return Table(rows, "The observation, path and probabilities at each position", None)
