"""How probable a text is, token by token, and the arithmetic of one of those probabilities."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError
from markov_core.probabilities import format_number
from markov_core.text.model.smoothing import BackoffModel, Smoothing, distribution_after, score
from markov_core.text.model.trie import NOWHERE, child, node_of
from markov_core.text.tokens.corpus import FIRST_TOKEN, START_CODE, Coded, Corpus
from markov_core.text.tokens.reader import Texts, read_corpus


class Score(NamedTuple):
    tokens: pd.DataFrame
    """A row for each token and end marker: its context, itself and its probability."""
    n_tokens: int
    log_probability: float
    """Natural logarithm."""
    unknown: list[str]
    """The tokens that the model has never seen."""
    impossible: tuple[str, str] | None
    """The context and token of the first probability of 0."""
    ngrams: list[list[str]]
    """For each row of `tokens`, the tokens of its context and then itself."""

    @property
    def perplexity(self) -> float:
        return float(np.exp(-self.log_probability / self.n_tokens))


def score_text(corpus: Corpus, backoff: BackoffModel, texts: Texts, most_rows: int | None) -> Score:
    read = read_corpus(texts, corpus.reading)
    if not len(read):
        raise MarkovError("There is no text to score. Type or paste some.")
    coded: Coded = corpus.recode(read)
    chances = score(backoff, coded)[0]
    predicted = np.flatnonzero(coded.codes != START_CODE)

    def ngram(at: int) -> list[str]:
        opening = coded.offsets[np.searchsorted(coded.offsets, at, side="right") - 1]
        codes = read.coded.codes[max(opening, at - backoff.n + 1) : at + 1]
        return [read.vocabulary[code] for code in codes]

    def named(at: int) -> tuple[str, str]:
        return read.name(ngram(at)[:-1]), read.name(ngram(at)[-1:])

    shown = predicted[:most_rows].tolist()
    rows = [(*named(at), chances[at]) for at in shown]
    least = int(chances.argmin())
    return Score(
        pd.DataFrame(rows, columns=["context", "token", "probability"]),
        len(predicted),
        float(np.log(chances).sum()) if chances[least] else -np.inf,
        [token for token in read.vocabulary[FIRST_TOKEN:] if token not in corpus.code_of],
        None if chances[least] else named(least),
        [ngram(at) for at in shown],
    )


class _Order(NamedTuple):
    """What one context, which the text has, says of a token."""

    name: str
    """Such as "P(b | a)"."""
    length: int
    found: int
    total: int
    followers: int


def working(corpus: Corpus, backoff: BackoffModel, smoothing: Smoothing, ngram: list[str]) -> str:
    """The probability of the last token after the others, as a student would write it."""
    codes, size = corpus.encode(ngram), backoff.n_codes - backoff.first_outcome
    orders, asked = _orders(backoff, corpus, ngram), _name(corpus, ngram)
    top = orders[0]
    unseen = top.length < len(ngram) - 1
    backed_off = f"{asked} = {top.name}" if unseen else asked
    if backoff.discount:
        return _kneser_ney([top._replace(name=backed_off), *orders[1:]], backoff.discount, size)
    if added := backoff.pseudocount:
        found, total = (0, 0) if unseen else (top.found, top.total)
        spread = size if added == 1 else f"{added:g} × {size}"
        steps = f"{asked} = ({found} + {added:g}) / ({total} + {spread})"
    elif smoothing.kind == "interpolated" and (mean := _mean(orders, smoothing.weights, size)):
        steps = f"{asked} = {mean}"
    else:
        steps = f"{backed_off} = {top.found} / {top.total}"
    return f"{steps} = {format_number(distribution_after(backoff, codes[:-1])[codes[-1]])}"


def _name(corpus: Corpus, ngram: list[str]) -> str:
    context = corpus.name(ngram[:-1])
    return f"P({corpus.name(ngram[-1:])}{' | ' * bool(context)}{context})"


def _kneser_ney(orders: list[_Order], discount: float, size: int) -> str:
    """A line for each order, from the lowest."""
    lines, value, lower = [], 1 / size, f"1/{size}"
    for name, _, found, total, followers in reversed(orders):
        own = f"({found} − {discount:g}) / {total}" if found else "0"
        passed = f"{discount:g} × {followers}/{total} × {lower}"
        value = (max(found - discount, 0) + discount * followers * value) / total
        lower = format_number(value)
        lines.append(f"{name} = {own} + {passed} = {lower}")
    return "\n".join(lines)


def _mean(orders: list[_Order], weights: Any, size: int) -> str:
    """The weighted mean of the orders that were seen; empty if they have no weight."""
    terms = [(weights[order.length + 1], f"{order.found}/{order.total}") for order in orders]
    terms.append((weights[0], f"1/{size}"))
    mean = " + ".join(f"{format_number(weight)} × {term}" for weight, term in terms if weight)
    used = sum(weight for weight, _ in terms)
    return f"({mean}) / {format_number(used)}" if 0 < used <= 1 - 1e-9 else mean


def _orders(backoff: BackoffModel, corpus: Corpus, ngram: list[str]) -> list[_Order]:
    """The endings of the context that something followed, longest first."""
    trie, codes, orders = backoff.trie, corpus.encode(ngram), []
    for first in range(len(codes)):
        node = node_of(trie, codes[first:-1])
        if node != NOWHERE and backoff.totals[node]:
            entry = child(trie, node, int(codes[-1]))
            found = 0 if entry == NOWHERE else int(backoff.counts[entry])
            row = backoff.counts[slice(*trie.children[node : node + 2])]
            total = int(backoff.totals[node])
            name, length = _name(corpus, ngram[first:]), len(codes) - 1 - first
            orders.append(_Order(name, length, found, total, int((row > 0).sum())))
    return orders
