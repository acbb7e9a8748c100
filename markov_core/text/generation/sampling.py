"""Drawing sentences token by token: a random walk on the contexts."""

from typing import NamedTuple

import numpy as np

from markov_core.chain.simulation.sampler import pick, running_shares
from markov_core.numerics import Bools, Floats, Ints, kernel
from markov_core.text.model.smoothing import BackoffModel, context_at, distribution, shares
from markov_core.text.model.trie import NOWHERE, advance, inner_kernel
from markov_core.text.tokens.corpus import END_CODE, START_CODE, UNKNOWN_CODE, Coded


class Request(NamedTuple):
    prompt: Ints
    """What every sentence opens with, a start marker included."""
    node: int
    """The longest run seen that the prompt ends with."""
    held: int
    """How many tokens of the prompt are context; more than `node` has if they were not seen."""
    length: int
    """The most tokens to draw."""
    temperature: float
    no_opening: Bools
    """The codes that may not be the first of a sentence."""
    cumulative: Floats
    """For each node, its running share at this temperature. A row is 0 until it is needed."""


@kernel()
def _temper(weights: Floats, temperature: float) -> Floats:
    """Turn weights into probabilities, in proportion to their power 1 / temperature."""
    top = total = 0.0
    for weight in weights:
        top = max(top, weight)
    for at, weight in enumerate(weights):
        if weight and temperature != 1:
            weights[at] = (weight / top) ** (1 / temperature)
        total += weights[at]
    for at in range(len(weights)):
        weights[at] /= total
    return weights


@kernel()
def draw_sentences(
    backoff: BackoffModel, request: Request, count: int, random: np.random.Generator
) -> Coded:
    """A sentence that reaches `request.length` has no end marker."""
    prompt, trie = request.prompt, backoff.trie
    # Smoothing mixes several rows, and a power of a mixture needs the whole distribution.
    by_rows = request.temperature == 1 or not backoff.smoothed
    at_start = len(prompt) == 0 or prompt[-1] == START_CODE
    codes = np.empty(count * (len(prompt) + request.length), np.int32)
    offsets = np.zeros(count + 1, np.int64)
    for sentence in range(count):
        size, node = offsets[sentence], request.node
        for token in prompt:
            codes[size], size = token, size + 1
        for drawn in range(request.length):
            context = context_at(backoff, node, request.held + drawn)
            opening = at_start and not drawn
            token, entry = UNKNOWN_CODE, NOWHERE
            if by_rows:
                token, entry = _draw_by_rows(backoff, context, request, random)
            if token == UNKNOWN_CODE or (opening and request.no_opening[token]):
                chances = _running(allowed_chances(backoff, context, request, opening))
                token, entry = pick(chances, 0, len(chances), random.random()), NOWHERE
            codes[size], size = token, size + 1
            if token == END_CODE:
                break
            node = advance(trie, node, token, backoff.n) if entry == NOWHERE else entry
        offsets[sentence + 1] = size
    return Coded(codes[: offsets[-1]], offsets)


@inner_kernel
def _draw_by_rows(
    backoff: BackoffModel, context: int, request: Request, random: np.random.Generator
) -> tuple[int, int]:
    """Choose a context by what each passes on, then one of its children.

    Gives the token, and its node if the first context supplied it.
    """
    row, cumulative, temperature = context, request.cumulative, request.temperature
    while row != NOWHERE:
        _, passed, shorter = shares(backoff, row)
        if not passed or random.random() >= passed:
            first, end = backoff.trie.children[row], backoff.trie.children[row + 1]
            if end - first > 1 and not cumulative[end - 1]:
                counts = backoff.counts[first:end]
                _fill(cumulative[first:end], counts, backoff.discount, temperature)
            entry = pick(cumulative, first, end, random.random())
            return backoff.trie.tokens[entry], entry if row == context else NOWHERE
        row = shorter
    outcomes = backoff.n_codes - backoff.first_outcome
    return backoff.first_outcome + int(random.random() * outcomes), NOWHERE


@kernel(forceinline=False, _nrt=True)
def _fill(cumulative: Floats, counts: Ints, discount: float, temperature: float) -> None:
    weights = np.empty(len(counts))
    for at, count in enumerate(counts):
        weights[at] = max(count - discount, 0)
    for at, share in enumerate(_running(_temper(weights, temperature))):
        cumulative[at] = share


@kernel()
def allowed_chances(backoff: BackoffModel, context: int, request: Request, opening: bool) -> Floats:
    """The chance of each code being drawn, given that some never are."""
    chances = distribution(backoff, context)
    chances[UNKNOWN_CODE] = 0
    for code in range(len(chances) if opening else 0):
        if request.no_opening[code]:
            chances[code] = 0
    return _temper(chances, request.temperature)


@kernel()
def _running(weights: Floats) -> Floats:
    return running_shares(np.arange(2) * len(weights), weights)
