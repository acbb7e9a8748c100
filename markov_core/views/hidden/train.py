"""Train: Baum-Welch from random starts or from the present model, or counting."""

from functools import partial
from typing import Any

from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, arguments, counted
from markov_core.files.hmm_file import hmm_to_json
from markov_core.hmm.draft import check_editable
from markov_core.hmm.fitting.counting import count_hmm
from markov_core.hmm.fitting.restarts import fit_hmm, most_iterations
from markov_core.hmm.fitting.training import Training
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.numerics import Progress
from markov_core.plots.hmm.model import table_heatmap
from markov_core.plots.hmm.training import training_chart
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, File
from markov_core.views.hidden import blocks
from markov_core.views.hidden.evidence import Evidence
from markov_core.views.hidden.jobs import Job, kept_job, steps_of
from markov_core.views.hidden.settings import TrainSettings
from markov_core.views.phrases import numbers_by_state, shares_in
from markov_core.views.sentences import Note, Notice, Sentence

Trained = Training[HiddenMarkovModel]

_OPTIONS = {
    "random": ("n_states", "restarts", "iterations", "pseudocount", "left_to_right"),
    "present": ("iterations", "pseudocount", "left_to_right", "fixed"),
    "counting": ("pseudocount",),
}
_CALLS = {
    "random": "mc.fit_hmm(observed",
    "present": "hmm.train(observed",
    "counting": "mc.count_hmm(observed, hidden",
}


def job(
    model: HiddenMarkovModel, evidence: Evidence, seed: int, settings: TrainSettings
) -> Job[Trained]:
    method, options = settings.method, _options(evidence, seed, settings)
    n, iterations = settings.n_states, most_iterations(settings.restarts, settings.iterations)
    if method == "present":
        evidence.check_model(model)
        n, iterations = len(model.states), settings.iterations
    elif method == "counting":
        if evidence.hidden is None:
            raise MarkovError("Counting needs the hidden states. Give them, or simulate the data.")
        n, iterations = len(evidence.hidden.states), 1
    check_editable(n, len(evidence.observed.states))
    evidence.check_size(n)

    def train(progress: Progress) -> Trained:
        if method == "counting":
            return count_hmm(evidence.observed, evidence.hidden, **options)
        if method == "present":
            return model.train(evidence.observed, progress=progress, **options)
        return fit_hmm(evidence.observed, progress=progress, **options)

    inputs = (method, options, method == "present" and model)
    steps = steps_of(len(evidence), n, iterations)
    return kept_job("hidden training", evidence, inputs, Job(steps, train))


def iteration_of(training: Trained, settings: TrainSettings) -> int:
    """The iteration on show: of those that were kept, the last one up to the one asked for."""
    wanted = training.iterations if settings.iteration is None else settings.iteration
    return max(kept for kept in training.snapshots if kept <= wanted)


def answer(
    model: HiddenMarkovModel, evidence: Evidence, number: int, seed: int, settings: TrainSettings
) -> Answer:
    training = job(model, evidence, seed, settings).result
    iteration = iteration_of(training, settings)
    shown = training.model_at(iteration)
    remarks = [Notice("{}", sentence) for sentence in training.notes]
    if not training.converged:
        remarks.append(Notice("It had not settled when it stopped. Allow more iterations."))
    numbers = {"Log-likelihood": float(training.log_likelihoods[iteration])}
    numbers |= numbers_by_state("Mean stay in {}", shown.states, shown.mean_stays)
    alt = "Log-likelihood at each iteration"
    curve = [Figure(partial(training_chart, training, iteration), alt, 340)] * (
        training.iterations > 0
    )
    moves = [_heatmap(shown, "transition")]
    start = Note("It starts with {}.", shares_in(shown.states, shown.initial.round(4)))
    files = [File("Save the trained model", "trained-model.json", partial(hmm_to_json, shown))]
    picture: Blocks
    if shown.symbols:
        emits = [_heatmap(shown, "emission")]
        picture = [Columns([curve, moves + emits] if curve else [moves, emits])]
        below: Blocks = [start]
    else:
        numbers |= numbers_by_state("Mean in {}", shown.states, shown.means)
        numbers |= numbers_by_state("Deviation in {}", shown.states, shown.deviations)
        picture = [blocks.regimes_figure(shown, evidence, number, slice(None))]
        below = [blocks.regimes_summary(shown, evidence), Columns([[*moves, start], curve])]
    call = arguments(_CALLS[settings.method], **_options(evidence, seed, settings))
    return evidence.answer(
        model if evidence.simulated or settings.method == "present" else None,
        _sentence(training, evidence, iteration),
        f"result = {call})",
        f"trained = result.model_at({iteration})",
        "print(trained.log_likelihood(observed), trained.transition, trained.emission)",
        numbers=numbers,
        remarks=remarks,
        picture=picture,
        below=below,
        model=ChainModel.of(shown.chain, "The trained hidden states"),
        files=[blocks.results_file(shown, evidence), *files],
    )


def _options(evidence: Evidence, seed: int, settings: TrainSettings) -> dict[str, Any]:
    """The library's keywords."""
    options = {name: getattr(settings, name) for name in _OPTIONS[settings.method]}
    if settings.method == "random":
        options |= {"seed": seed, "states": [f"S{at + 1}" for at in range(settings.n_states)]}
    return options if settings.method == "present" else options | {"emission": evidence.kind}


def _heatmap(model: HiddenMarkovModel, table: str) -> Figure:
    height = min(110 + 28 * len(model.states), 330)
    return Figure(partial(table_heatmap, model, table), f"The trained {table} table", height)


def _sentence(training: Trained, evidence: Evidence, iteration: int) -> Sentence:
    first, last = (format_number(training.log_likelihoods[at], 6) for at in (0, iteration))
    if not training.iterations:
        template = "Counting {} and their states gives log-likelihood **{}**."
        return Sentence(template, evidence.phrase, last)
    steps = counted(training.iterations, "iteration")
    return Sentence(
        "Training on {} took the log-likelihood from {} to **{}** in {}{}.",
        *(evidence.phrase, first, last),
        steps if iteration == training.iterations else f"{iteration:,} of its {steps}",
        f" (best of {len(training.rivals) + 1} starts)" if training.rivals else "",
    )
