"""Fitting a model from nothing. Baum-Welch finds the nearest peak, so several starts compete."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from markov_core.chain.simulation.sampler import generator
from markov_core.errors import MarkovError, counted, whole_number
from markov_core.estimation.coercion import as_sequences
from markov_core.hmm import baum_welch
from markov_core.hmm.baum_welch import Climb, Rules, Trio
from markov_core.hmm.inference import new_rows
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import Observations, observe
from markov_core.hmm.parameters import check_model_size
from markov_core.hmm.training import ITERATIONS, TOLERANCE, Training, evidence, unseen_rows
from markov_core.labels import distinct_labels
from markov_core.numerics import Floats, Ints, Progress

RESTARTS = 9
MAX_RESTARTS = 1_000

_HEAT_ITERATIONS = 30
_FINALISTS = 3
_STRETCH = 20


def fit_hmm(
    observed: Any,
    n_states: int = 2,
    seed: int | None = None,
    *,
    restarts: int = RESTARTS,
    iterations: int = ITERATIONS,
    tolerance: float = TOLERANCE,
    pseudocount: float = 0,
    left_to_right: bool = False,
    states: Iterable[object] | None = None,
    symbols: Iterable[object] | None = None,
    progress: Progress | None = None,
) -> Training:
    """The best of several runs of Baum-Welch: each start gets a few iterations, then three go on.

    States are in the order of the mean place of the symbols that they emit, or else left to right.

    >>> round(abs(fit_hmm(["x", "y"] * 10, n_states=2, seed=1).log_likelihood), 6)
    0.0
    """
    rules = Rules.checked(iterations, tolerance, pseudocount, ())
    names = None if states is None else distinct_labels(states)
    if names is not None and len(names) != n_states:
        raise MarkovError(
            f"There are {counted(len(names), 'name')} for n_states={n_states}. Give one a state."
        )
    data = training_data(observed, symbols)
    best, rivals = race(data, n_states, rules, restarts, left_to_right, seed, progress)
    emits = best.tables.emission
    order = np.arange(len(emits)) if left_to_right else _stable_order(emits)
    kept = {iteration: _reordered(tables, order) for iteration, tables in best.kept.items()}
    initial, transition, emission = kept[len(best.logs) - 1]
    model = HiddenMarkovModel(transition, emission, initial[0], names, data.symbols)
    unseen = {name: rows[order] for name, rows in best.unseen.items() if name != "initial"}
    return Training(
        model, np.array(best.logs), best.converged, unseen_rows(unseen, model.states), kept, rivals
    )


def training_data(observed: Any, symbols: Iterable[object] | None = None) -> Observations:
    """Observations for a model that has these symbols, or else those that occur."""
    sequences = as_sequences(observed)
    names = sequences.states if symbols is None else distinct_labels(symbols, "symbol")
    return evidence(observe(sequences, names))


def race(
    data: Observations,
    n_states: int,
    rules: Rules,
    restarts: int,
    left_to_right: bool,
    seed: int | None,
    progress: Progress | None,
) -> tuple[Climb, tuple[Floats, ...]]:
    """The best climb from several random starts, and the log-likelihoods of the others."""
    n_states = whole_number(n_states, "The number of states", least=1)
    restarts = whole_number(restarts, "The number of restarts", 1, MAX_RESTARTS)
    check_model_size(n_states, len(data.symbols))
    random, rows, overall = generator(seed), new_rows(data, n_states), frequencies(data)
    leaders: list[Climb] = []
    beaten: list[Floats] = []
    for number in range(restarts):
        climb = Climb(
            _start(number, data, overall, n_states, left_to_right, random), data, rules, rows
        )
        climb.run(min(_HEAT_ITERATIONS, rules.iterations), part_of(progress, number, 2 * restarts))
        leaders = _ranked([*leaders, climb])
        if len(leaders) > _FINALISTS:
            beaten.append(np.array(leaders.pop().logs))
    for number, climb in enumerate(leaders, len(leaders)):
        climb.run(rules.iterations, part_of(progress, number, 2 * len(leaders)))
    best, *others = _ranked(leaders)
    return best, (*(np.array(other.logs) for other in others), *beaten)


def _ranked(climbs: list[Climb]) -> list[Climb]:
    return sorted(climbs, key=lambda climb: -climb.logs[-1])


def most_iterations(restarts: int, iterations: int) -> int:
    """How many iterations a race can take in all."""
    heat = min(_HEAT_ITERATIONS, iterations)
    return restarts * heat + min(restarts, _FINALISTS) * (iterations - heat)


def part_of(progress: Progress | None, number: int, parts: int) -> Progress | None:
    """The progress of one of several equal parts of a job, counted from 0."""
    return None if progress is None else lambda share: progress((number + share) / parts)


def frequencies(data: Observations) -> Floats:
    """Each symbol's share of the observations."""
    counts = sum(_tally(chunk.codes, len(data.symbols)) for chunk in data.chunks())
    return np.asarray(counts / np.sum(counts))


def _tally(codes: Ints, n_symbols: int) -> Ints:
    return np.bincount(codes[codes >= 0], minlength=n_symbols)


def _start(
    number: int,
    data: Observations,
    overall: Floats,
    n: int,
    left_to_right: bool,
    random: np.random.Generator,
) -> Trio:
    """Three kinds of guess take turns, since each finds structure that the others miss."""
    m = len(overall)
    transition = random.dirichlet(np.ones(n), n)
    emission = overall * random.exponential(size=(n, m))
    if number % 3 == 0:  # Lasting states, each like one stretch of the data.
        transition = 0.9 * np.eye(n) + 0.1 * transition
        for row, first in zip(emission, np.sort(random.integers(len(data), size=n)), strict=True):
            row += _tally(data.lookup[data.values[first : first + _STRETCH]], m) / _STRETCH
    elif number % 3 == 1:  # States with symbols of their own, in any order.
        transition = 1 / n + 0.2 * transition
        dealt = np.arange(max(n, m))
        emission[random.permutation(dealt) % n, dealt % m] += 20 * overall[dealt % m]
    emission += 0.1 * overall
    tables = (np.ones((1, n)), transition, emission)
    start = Trio(*(table / table.sum(axis=1, keepdims=True) for table in tables))
    return baum_welch.left_to_right(start) if left_to_right else start


def _stable_order(emission: Floats) -> Ints:
    """Rounded, so that runs which end near the same peak agree."""
    places = np.arange(emission.shape[1])
    return np.lexsort([np.round(emission @ places**power, 3) for power in (2, 1)])


def _reordered(tables: Trio, order: Ints) -> Trio:
    initial, transition, emission = tables
    return Trio(initial[:, order], transition[np.ix_(order, order)], emission[order])
