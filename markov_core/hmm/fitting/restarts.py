"""Fitting a model from nothing. Baum-Welch finds the nearest peak, so several starts compete."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from markov_core.chain.simulation.sampler import generator
from markov_core.errors import MarkovError, whole_number
from markov_core.hmm.definition import check_model_size
from markov_core.hmm.emissions.base import Emissions
from markov_core.hmm.emissions.kinds import emission_kind
from markov_core.hmm.fitting import baum_welch
from markov_core.hmm.fitting.baum_welch import EmOptions, EmRun
from markov_core.hmm.fitting.training import ITERATIONS, TOLERANCE, Training, unseen_rows, usable
from markov_core.hmm.inference import HmmParameters, new_rows
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations, SymbolObservations
from markov_core.labels import check_one_each, distinct_labels
from markov_core.numerics import Floats, Progress, Seed, progress_between

RESTARTS = 9
MAX_RESTARTS = 1_000

_TRIAL_ITERATIONS = 30
_FINALISTS = 3


def fit_hmm(
    observed: Any,
    n_states: int = 2,
    seed: Seed = None,
    *,
    emission: str = "categorical",
    restarts: int = RESTARTS,
    iterations: int = ITERATIONS,
    tolerance: float = TOLERANCE,
    pseudocount: float = 0,
    left_to_right: bool = False,
    states: Iterable[object] | None = None,
    symbols: Iterable[object] | None = None,
    progress: Progress | None = None,
) -> Training[HiddenMarkovModel]:
    """The likeliest model that Baum-Welch (Baum and others, 1970) finds from random starts.

    Each start gets 30 iterations, and the best three go on. The states are then sorted by what
    they emit, so runs that reach the same peak give the same order.

    Args:
        observed: One sequence or several. None and NaN are missing.
        n_states: The number of hidden states.
        seed: A whole number, or a NumPy Generator.
        emission: "categorical" for symbols, "normal" for numbers or "poisson" for counts.
        restarts: The number of random starts.
        iterations: The most iterations from one start.
        tolerance: A run stops when an iteration gains less log-likelihood than this.
        pseudocount: Added to each expected count of a start, a move or a symbol.
        left_to_right: Start in the first state, and never move to an earlier one.
        states: Names for the states.
        symbols: All the symbols, if some may not have been seen.
        progress: Called with the share done. It may raise to end the job.

    >>> round(abs(fit_hmm(["x", "y"] * 10, n_states=2, seed=1).log_likelihood), 6)
    0.0
    >>> counts = [1, 0, 2, 1, 19, 21, 20, 20]
    >>> fit_hmm(counts, emission="poisson", seed=1).model.means.round(2).tolist()
    [1.0, 20.0]
    """
    options = EmOptions.checked(iterations, tolerance, pseudocount)
    names = None if states is None else distinct_labels(states)
    if names is not None:
        check_one_each(names, whole_number(n_states, "The number of states", 1), "state")
    kind = emission_kind(emission)
    data = training_data(observed, kind, symbols)
    best, rivals = best_of_restarts(
        data, kind, n_states, options, restarts, seed, progress, left_to_right
    )
    order = np.arange(int(n_states)) if left_to_right else best.parameters.emissions.order()
    model = HiddenMarkovModel.of(best.parameters.reordered(order), names)
    return Training(
        model,
        np.array(best.log_likelihoods),
        best.converged,
        unseen_rows({name: rows[order] for name, rows in best.unseen.items()}, model.states),
        {iteration: found.reordered(order) for iteration, found in best.snapshots.items()},
        rivals,
        model.emissions.collapsed(data),
    )


def training_data(
    observed: Any, kind: type[Emissions], symbols: Iterable[object] | None = None
) -> Observations:
    """Observations for a model that has these symbols, or else those that occur."""
    data = kind.observe(observed)
    if symbols is None:
        return usable(data)
    if not isinstance(data, SymbolObservations):
        raise MarkovError("A model that emits numbers has no symbols. Leave them out.")
    return usable(data.among(distinct_labels(symbols, "symbol")))


def check_fit_size(data: Observations, n_states: int) -> None:
    check_model_size(n_states, len(data.symbols) if isinstance(data, SymbolObservations) else 1)


def best_of_restarts(
    data: Observations,
    kind: type[Emissions],
    n_states: int,
    options: EmOptions,
    restarts: int,
    seed: Seed,
    progress: Progress | None,
    left_to_right: bool = False,
) -> tuple[EmRun, tuple[Floats, ...]]:
    """The best run from several random starts, and the log-likelihoods of the others."""
    n_states = whole_number(n_states, "The number of states", least=1)
    restarts = whole_number(restarts, "The number of restarts", 1, MAX_RESTARTS)
    check_fit_size(data, n_states)
    random, rows = generator(seed), new_rows(data, n_states)
    leaders: list[EmRun] = []
    beaten: list[Floats] = []
    for number in range(restarts):
        start = _random_start(data, kind, n_states, number % 3, random)
        start = baum_welch.left_to_right(start) if left_to_right else start
        run = EmRun(start, data, options, rows)
        part = progress_between(progress, number / (2 * restarts), (number + 1) / (2 * restarts))
        run.run(min(_TRIAL_ITERATIONS, options.iterations), part)
        leaders = _ranked([*leaders, run])
        if len(leaders) > _FINALISTS:
            beaten.append(np.array(leaders.pop().log_likelihoods))
    marks = np.linspace(0.5, 1, len(leaders) + 1).tolist()
    for number, run in enumerate(leaders):
        run.run(options.iterations, progress_between(progress, marks[number], marks[number + 1]))
    best, *others = _ranked(leaders)
    return best, (*(np.array(other.log_likelihoods) for other in others), *beaten)


def most_iterations(restarts: int, iterations: int) -> int:
    """How many iterations all the restarts can take together."""
    trial = min(_TRIAL_ITERATIONS, iterations)
    return restarts * trial + min(restarts, _FINALISTS) * (iterations - trial)


def _ranked(runs: list[EmRun]) -> list[EmRun]:
    return sorted(runs, key=lambda run: -run.log_likelihoods[-1])


def _random_start(
    data: Observations, kind: type[Emissions], n: int, style: int, random: np.random.Generator
) -> HmmParameters:
    """Three styles take turns, since each finds structure that the others miss."""
    moves = random.dirichlet(np.ones(n), n)
    transition = (0.9 * np.eye(n) + 0.1 * moves, (1 / n + 0.2 * moves) / 1.2, moves)[style]
    return HmmParameters(np.full(n, 1 / n), transition, kind.guess(data, n, style, random))
