"""Judging models on text that they have not counted: tuning weights, and comparing orders."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError
from markov_core.numerics import Bools, Progress
from markov_core.text.model.smoothing import SMOOTHINGS, Smoothing, backoff_model, perplexity, score
from markov_core.text.model.trie import NOWHERE, Trie, build_trie
from markov_core.text.tokens.corpus import START_CODE, Coded, Corpus

MOST_COMPARED_TOKENS = 1_000_000
"""A longer text is compared on an even sample of its sentences."""
MOST_TUNING_TOKENS = 50_000
_PARTS = 10
_PASSAGE = 50
_MOST_ROUNDS = 200
_SETTLED = 1e-6


class Comparison(NamedTuple):
    """Perplexities by n."""

    held_out: pd.DataFrame
    """A column for each smoothing."""
    training: pd.Series
    """Of the text that was counted, unsmoothed."""
    unseen: pd.Series
    """The share of the held-out n-grams that were never counted."""
    counted_tokens: int
    held_out_tokens: int
    tuning_tokens: int


def tuned_weights(corpus: Corpus, n: int, progress: Progress | None = None) -> tuple[float, ...]:
    """Count nine sentences in ten, and weigh the orders so as to predict the tenth best."""
    coded = _divisible(corpus)
    if len(coded.offsets) <= 2:
        return (1 / (n + 1),) * (n + 1)
    held = _part(coded, 1)
    trie = build_trie(coded.only(~held), len(corpus.vocabulary), n, progress)
    return best_weights(trie, n, coded.only(held), corpus.reading.plain)


def best_weights(trie: Trie, n: int, held_out: Coded, plain: bool) -> tuple[float, ...]:
    """Expectation-maximisation, in which an order takes no part where its context is unseen."""
    held_out = _sample(held_out, MOST_TUNING_TOKENS)
    predicted = held_out.codes != START_CODE
    chances, present = np.ones((2, n + 1, np.count_nonzero(predicted)))
    for order in range(1, n + 1):
        backoff = backoff_model(trie, order, Smoothing(), plain)
        found, contexts = (values[predicted] for values in score(backoff, held_out))
        present[order] = (contexts >= trie.levels[order - 1]) & (backoff.totals[contexts] > 0)
        chances[order] = found * present[order]
    chances[0] = 1 / (backoff.n_codes - backoff.first_outcome)
    weights = np.full(n + 1, 1 / (n + 1))
    for _ in range(_MOST_ROUNDS):
        # One imagined token for each order keeps its weight above 0.
        credit = weights * (chances @ (1 / (weights @ chances))) + 1
        exposure = present @ (1 / (weights @ present)) + n + 1
        previous, weights = weights, credit / exposure / (credit / exposure).sum()
        if np.abs(weights - previous).max() < _SETTLED:
            break
    return tuple(weights.tolist())


def compare(
    corpus: Corpus, depth: int, settings: Smoothing, progress: Progress | None = None
) -> Comparison:
    """Of every ten sentences, count eight, tune the interpolation on one, and score the last."""
    coded, plain = _sample(_divisible(corpus), MOST_COMPARED_TOKENS), corpus.reading.plain
    if len(coded.offsets) <= 3:
        raise MarkovError(
            "The text has too few sentences to hold some out. Give 3 or more, or read it as plain."
        )
    testing, tuning = _part(coded, 1), _part(coded, 2)
    counted, test = coded.only(~testing & ~tuning), coded.only(testing)
    trie = build_trie(counted, len(corpus.vocabulary), depth)
    orders, tested = pd.RangeIndex(1, depth + 1, name="n"), _size(test)
    rows, training, unseen = [], [], []
    for n in orders:
        if progress:
            progress(n / (depth + 1))
        tuned = replace(settings, weights=best_weights(trie, n, coded.only(tuning), plain))
        backoffs = [backoff_model(trie, n, replace(tuned, kind=kind), plain) for kind in SMOOTHINGS]
        rows.append([perplexity(backoff, test) for backoff in backoffs])
        training.append(perplexity(backoffs[0], counted))
        no_count = score(backoffs[0], test)[0] == 0
        no_context = score(backoffs[1], test)[1] == NOWHERE
        unseen.append(np.count_nonzero(no_count | no_context) / tested)
    return Comparison(
        pd.DataFrame(rows, orders, list(SMOOTHINGS)),
        pd.Series(training, orders),
        pd.Series(unseen, orders),
        _size(counted),
        tested,
        _size(coded.only(tuning)),
    )


def _size(coded: Coded) -> int:
    return int(np.count_nonzero(coded.codes != START_CODE))


def _divisible(corpus: Corpus) -> Coded:
    """The sentences; an unbroken stream is cut into passages."""
    codes, offsets = corpus.coded
    if corpus.reading.plain:
        step = max(len(codes) // _PARTS**2, min(_PASSAGE, len(codes) // 3), 1)
        offsets = np.union1d(offsets, np.arange(0, len(codes), min(step, _PASSAGE**2)))
    return Coded(codes, offsets)


def _part(coded: Coded, place: int) -> Bools:
    """Every tenth sentence, from the one at `place`."""
    return np.asarray(np.arange(len(coded.offsets) - 1) % _PARTS == place)


def _sample(coded: Coded, most_tokens: int) -> Coded:
    """Sentences from all through the text, with about this many tokens at most."""
    step = max(-(-len(coded.codes) // most_tokens), 1)
    return coded.only(np.arange(len(coded.offsets) - 1) % step == 0)
