"""How many states the data support, and what comes of having too many."""

from functools import partial
from typing import Any

import pandas as pd

from markov_core.document.chain_model import ChainModel
from markov_core.errors import arguments, counted
from markov_core.hmm.draft import check_editable
from markov_core.hmm.fitting.restarts import most_iterations
from markov_core.hmm.fitting.selection import compare_state_counts, memorising
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.plots.hmm.training import state_count_chart
from markov_core.probabilities import format_log, format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Columns, Diagram, Figure, Table
from markov_core.views.hidden.evidence import Evidence, model_python
from markov_core.views.hidden.jobs import Job, kept_job, steps_of
from markov_core.views.sentences import Note, Sentence, Text

_EFFORT: dict[str, Any] = {"restarts": 6, "iterations": 100}


def job(evidence: Evidence, seed: int, most: int) -> Job[pd.DataFrame]:
    check_editable(most, len(evidence.observed.states))
    evidence.check_size(most)
    steps = steps_of(len(evidence), most, 2 * most * most_iterations(**_EFFORT))
    compare = partial(
        compare_state_counts, evidence.observed, most, seed, emission=evidence.kind, **_EFFORT
    )
    new = Job(steps, lambda report: compare(progress=report))
    return kept_job("hidden comparison", evidence, (seed, most), new)


def scores_answer(model: HiddenMarkovModel, evidence: Evidence, seed: int, most: int) -> Answer:
    scores = job(evidence, seed, most).result
    by_bic, by_held_out = int(scores["BIC"].argmin()) + 1, int(scores["held-out"].argmax()) + 1
    call = arguments("observed", str(most), seed=seed, **_EFFORT, emission=evidence.kind)
    figures = [
        [Figure(partial(state_count_chart, scores, score), f"{score} by number of states", 250)]
        for score in ("BIC", "held-out")
    ]
    said = "BIC prefers **{}**. Observations held out of training are predicted best with **{}**."
    return evidence.answer(
        model if evidence.simulated else None,
        Sentence(said, counted(by_bic, "state"), counted(by_held_out, "state")),
        f"print(mc.compare_state_counts({call}))",
        numbers={"States by BIC": by_bic, "States by held-out score": by_held_out},
        picture=[Columns(figures)],
        below=[Table(scores.copy, "The scores for each number of states", "States", 6)],
        model=None,
    )


def memorising_answer(evidence: Evidence) -> Answer:
    found = memorising(evidence.observed, evidence.kind)
    spell = str if evidence.kind == "categorical" else lambda name: format_number(float(name))
    own, other = (" ".join(map(spell, words)) for words in (found.own, found.other))
    said = (
        "string probability **{}**, and any other of that length probability **{}**"
        if evidence.kind == "categorical"
        else "series likelihood **{}**, and with one number changed **{}**"
    )
    return Answer(
        Sentence(
            "With a state for each position, a model gives its training {}. "
            "It has learned nothing.",
            Text(said, format_log(found.log_own), format_log(found.log_other)),
        ),
        {"Log-likelihood of its own": found.log_own, "Log-likelihood of another": found.log_other},
        [Text("It was trained on **{}**, and tried on **{}**.", own, other)],
        [Diagram(found.model.chain, height=240)],
        below=[
            Note(
                "Each state stands for one position, and fits just what was seen there. No model "
                "fits better, so likelihood alone always asks for more states. Keep them few, "
                "constrain the tables, add pseudocounts, and judge by BIC or by held-out data."
            )
        ],
        python=[*model_python(found.model), f"print(hmm.log_likelihood({found.own!r}))"],
        model=ChainModel.of(found.model.chain, "A state for each position"),
    )
