"""From counts to probabilities. Every smoothing is one case of

    P(w | context) = own * (count(context, w) - discount) + passed * P(w | shorter context)

which ends in an even spread over all outcomes. A pseudocount passes straight to that spread.
Interpolated Kneser-Ney follows Chen and Goodman (1999), with one discount for all orders.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from markov_core.errors import MarkovError, check_choice, counted, quoted
from markov_core.labels import labels
from markov_core.numerics import Floats, Ints, kernel
from markov_core.probabilities import parse_probability
from markov_core.text.model.trie import NOWHERE, ROOT, Trie, advance, child, inner_kernel
from markov_core.text.tokens.corpus import END_CODE, START_CODE, Coded

SMOOTHINGS = ("none", "pseudocount", "interpolated", "kneser-ney")
EVEN_SHARE = 0.01
"""What interpolation gives to the even spread, unless it is told or tunes it."""
MAX_PSEUDOCOUNT = 10**6
_LEAST = 1e-12


@dataclass(frozen=True)
class Smoothing:
    kind: str = "none"
    pseudocount: float = 1.0
    discount: float = 0.75
    weights: tuple[float, ...] | None = None
    """For the even spread, then orders 1 to n. None until they are tuned."""


def checked_smoothing(
    kind: str, n: int, pseudocount: object, discount: object, weights: Sequence[object] | None
) -> Smoothing:
    check_choice(kind, SMOOTHINGS, "smoothing")
    return Smoothing(
        kind,
        _positive(pseudocount, "The pseudocount", MAX_PSEUDOCOUNT),
        _positive(discount, "The discount", 1),
        None if weights is None else _mixture(weights, n),
    )


def _positive(value: object, name: str, most: int) -> float:
    number = float(parse_probability(value, name))
    if not _LEAST <= number <= most:
        raise MarkovError(f"{name} must be above 0 and at most {most:,}, not {quoted(value)}.")
    return number


def _mixture(weights: Sequence[object], n: int) -> tuple[float, ...]:
    shares = [
        float(parse_probability(weight, f"Weight {place}"))
        for place, weight in enumerate(labels(weights), 1)
    ]
    if len(shares) not in (n, n + 1):
        raise MarkovError(
            f"There must be a weight for each order from 1 to {n}, not "
            f"{counted(len(shares), 'weight')}. One more, in front, is for the even spread."
        )
    if len(shares) == n:
        shares.insert(0, sum(shares) * EVEN_SHARE / (1 - EVEN_SHARE))
    if not any(shares):
        raise MarkovError("The weights are all 0. Raise one above 0.")
    return tuple(share / sum(shares) for share in shares)


class BackoffModel(NamedTuple):
    """The smoothed probabilities of order `n`, from a trie that deep, as the kernels take them."""

    trie: Trie
    n: int
    counts: Ints
    """Under Kneser-Ney, those of the lower orders say how many different tokens came before."""
    totals: Ints
    """The sum of `counts` over each context's children."""
    kept: Floats
    """For each order, the share that interpolation does not pass down."""
    discount: float
    pseudocount: float
    n_seen: int
    """How many tokens have a count."""
    first_outcome: int
    """The codes from this one on can be predicted."""
    n_codes: int
    smoothed: bool


def backoff_model(trie: Trie, n: int, smoothing: Smoothing, plain: bool) -> BackoffModel:
    n_codes, counts, kept = int(trie.levels[2]) - 1, trie.counts, np.ones(n + 1)
    discount = smoothing.discount if smoothing.kind == "kneser-ney" else 0.0
    if discount:
        counts = _continuation_counts(trie, n)
    if smoothing.kind == "interpolated" and smoothing.weights:
        below = np.cumsum(smoothing.weights)
        np.divide(smoothing.weights, below, out=kept, where=below > 0)
    return BackoffModel(
        trie,
        n,
        counts,
        _totals(trie.children[: trie.levels[n] + 1], counts),
        kept,
        discount,
        smoothing.pseudocount if smoothing.kind == "pseudocount" else 0.0,
        int(np.count_nonzero(counts[1 : 1 + n_codes])),
        1 + (END_CODE if plain else START_CODE),
        n_codes,
        smoothing.kind != "none",
    )


@kernel()
def _continuation_counts(trie: Trie, n: int) -> Ints:
    """An n-gram that nothing came before, at the top order or the start, keeps its own count."""
    counts = np.zeros(trie.levels[n + 1], np.int32)
    for node in range(len(counts) - 1, ROOT, -1):
        counts[trie.suffixes[node]] += 1
        counts[node] = counts[node] or trie.counts[node]
    return counts


@kernel()
def _totals(children: Ints, counts: Ints) -> Ints:
    totals = np.zeros(len(children) - 1, np.int32)
    for node in range(len(totals)):
        for entry in range(children[node], children[node + 1]):
            totals[node] += counts[entry]
    return totals


@inner_kernel
def context_at(backoff: BackoffModel, node: int, held: int) -> int:
    """The context after `held` tokens that end in `node`; `NOWHERE` is the even spread."""
    if node >= backoff.trie.levels[backoff.n]:
        return int(backoff.trie.suffixes[node])
    unseen = node < backoff.trie.levels[min(held, backoff.n - 1)]
    return NOWHERE if unseen and backoff.pseudocount else node


@inner_kernel
def shares(backoff: BackoffModel, context: int) -> tuple[float, float, int]:
    """A context's `own` and `passed`, and where it passes to."""
    trie, added = backoff.trie, backoff.pseudocount * (backoff.n_codes - backoff.first_outcome)
    shorter = NOWHERE if context == ROOT or added else int(trie.suffixes[context])
    if not backoff.totals[context]:
        return 0.0, 1.0, shorter
    order = 1
    while context >= trie.levels[order]:
        order += 1
    seen = trie.children[context + 1] - trie.children[context]
    seen = backoff.n_seen if context == ROOT else seen
    own = backoff.kept[order] / (backoff.totals[context] + added)
    return own, 1 - backoff.kept[order] + own * (added + backoff.discount * seen), shorter


@kernel()
def distribution(backoff: BackoffModel, context: int) -> Floats:
    """The probability of each code."""
    chances, left = np.zeros(backoff.n_codes), 1.0
    while context != NOWHERE and left:
        own, passed, shorter = shares(backoff, context)
        for node in range(backoff.trie.children[context], backoff.trie.children[context + 1]):
            count = max(backoff.counts[node] - backoff.discount, 0)
            chances[backoff.trie.tokens[node]] += left * own * count
        left, context = left * passed, shorter
    for code in range(backoff.first_outcome, backoff.n_codes if left else 0):
        chances[code] += left / (backoff.n_codes - backoff.first_outcome)
    return chances


@kernel()
def score(backoff: BackoffModel, coded: Coded) -> tuple[Floats, Ints]:
    """For each code, its probability and the context that gave it. A start marker has 1."""
    chances, contexts = np.zeros(len(coded.codes)), np.zeros(len(coded.codes), np.int32)
    for sentence in range(len(coded.offsets) - 1):
        node, first = ROOT, coded.offsets[sentence]
        for at in range(first, coded.offsets[sentence + 1]):
            token, context, left = coded.codes[at], context_at(backoff, node, at - first), 1.0
            contexts[at] = context
            while context != NOWHERE and left:
                own, passed, shorter = shares(backoff, context)
                found = child(backoff.trie, context, token)
                if found != NOWHERE:
                    chances[at] += left * own * max(backoff.counts[found] - backoff.discount, 0)
                left, context = left * passed, shorter
            chances[at] += left / (backoff.n_codes - backoff.first_outcome)
            if token == START_CODE:
                chances[at] = 1
            node = advance(backoff.trie, node, token, backoff.n)
    return chances, contexts


def distribution_after(backoff: BackoffModel, codes: Ints) -> Floats:
    """The probability of each code after these, which are of one sentence."""
    history = np.append(codes, np.int32(END_CODE))
    _, contexts = score(backoff, Coded(history, np.array([0, len(history)])))
    return distribution(backoff, int(contexts[-1]))


def perplexity(backoff: BackoffModel, coded: Coded) -> float:
    """One over the geometric mean of the probabilities of all but the start markers."""
    chances = score(backoff, coded)[0]
    if not chances.all():
        return np.inf
    predicted = np.count_nonzero(coded.codes != START_CODE)
    return float(np.exp(-np.log(chances, out=chances).sum() / predicted))
