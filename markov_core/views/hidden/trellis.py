"""Trellis: the forward and Viterbi recursions, a column at a time."""

from functools import partial

import numpy as np

from markov_core.errors import counted
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.sequences import sequence_at
from markov_core.hmm.trellis import MAX_TRELLIS_LENGTH, Trellis, trellis
from markov_core.plots.hmm.trellis import trellis_chart
from markov_core.probabilities import format_log
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure
from markov_core.views.hidden.decode import TIED, in_runs, measure_word
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.settings import TrellisSettings
from markov_core.views.sentences import Note, Sentence, Text, Working


def length_of(evidence: Evidence, number: int) -> int:
    return min(int(evidence.observed.lengths[number]), MAX_TRELLIS_LENGTH)


def answer(
    model: HiddenMarkovModel, evidence: Evidence, number: int, settings: TrellisSettings
) -> Answer:
    evidence.check_model(model)
    observed, best = sequence_at(evidence.observed, number), settings.recursion == "viterbi"
    grid = trellis(model, observed, best)
    length = len(grid.logs)
    at = min(settings.position or length, length) - 1
    log = float(grid.logs[at].max() if best else np.logaddexp.reduce(grid.logs[at]))
    rule = f"{'largest' if best else 'sum'} of (cell before × transition)" if at else "initial"
    cells = [
        Text("**{}**:  {}", name, grid.arithmetic(at, i)) for i, name in enumerate(model.states)
    ]
    working = "\n".join(["Position {}, {} {}: **{} × emission**", *["{}"] * len(cells)])
    below: list[Text] = [
        Working(working, at + 1, model.emissions.noun, grid.observed[at], rule, *cells)
    ]
    if len(observed.codes) > length:
        cut = "These are the first {} of {}. Type a short sequence to follow it to the end."
        below.append(Note(cut, length, len(observed.codes)))
    chart = partial(trellis_chart, model, observed, best=best, filled=at + 1)
    return evidence.answer(
        model,
        _sentence(model, grid, at, log),
        f"mc.trellis_chart(hmm, observed, best={best}, filled={at + 1}, sequence={number})",
        numbers={"Log-probability of the best path" if best else "Log-likelihood": log},
        remarks=[TIED] * grid.is_tied(at),
        picture=[Figure(chart, "Trellis of states by position", 160 + 60 * len(model.states))],
        below=below,
    )


def _sentence(model: HiddenMarkovModel, grid: Trellis, at: int, log: float) -> Sentence:
    path, seen, word = grid.paths[at], counted(at + 1, model.emissions.noun), measure_word(model)
    if path is None:
        first = next(place for place, found in enumerate(grid.paths, 1) if found is None)
        return Sentence(
            "No path gets past position {}, where every cell is 0: this is **impossible**.", first
        )
    if not grid.best:
        return Sentence(
            "The {} of the first {} is the column's sum, **{}**.", word, seen, format_log(log)
        )
    states = in_runs(model.states[state] for state in path)
    template = "After {}, the best path is **{}**, with joint {} **{}**."
    return Sentence(template, seen, states, word, format_log(log))
