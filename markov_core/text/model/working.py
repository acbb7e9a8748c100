"""The arithmetic of one smoothed probability, as a student would write it."""

from typing import NamedTuple

from markov_core.probabilities import format_number
from markov_core.text.model.smoothing import BackoffModel, Smoothing, context_after, distribution
from markov_core.text.model.trie import NOWHERE, child, node_of
from markov_core.text.tokens.corpus import Corpus


class _Order(NamedTuple):
    """What one context, which the text has, says of a token."""

    length: int
    found: int
    total: int
    followers: int


def working(corpus: Corpus, backoff: BackoffModel, smoothing: Smoothing, ngram: list[str]) -> str:
    """The probability of the last token after the others. Kneser-Ney takes a line an order."""
    codes, size = corpus.encode(ngram), backoff.n_codes - backoff.first_outcome
    orders = _orders(backoff, corpus, ngram)
    top = orders[0]

    def named(length: int) -> str:
        context = corpus.name(ngram[len(ngram) - 1 - length : -1])
        return f"P({corpus.name(ngram[-1:])}{' | ' * bool(context)}{context})"

    asked, unseen = named(len(ngram) - 1), top.length < len(ngram) - 1
    backed_off = f"{asked} = {named(top.length)}" if unseen else asked
    chance = distribution(backoff, context_after(backoff, codes[:-1]))[codes[-1]]
    weights = smoothing.weights if smoothing.kind == "interpolated" else None
    terms = [(weights[o.length + 1], f"{o.found}/{o.total}") for o in orders] if weights else []
    terms += [(weights[0], f"1/{size}")] if weights else []
    if added := backoff.pseudocount:
        found, total = (0, 0) if unseen else (top.found, top.total)
        spread = size if added == 1 else f"{added:g} × {size}"
        steps = f"{asked} = ({found} + {added:g}) / ({total} + {spread})"
    elif discount := backoff.discount:
        lines: list[str] = []
        value = 1 / size
        for length, found, total, followers in reversed(orders):
            own = f"({found} − {discount:g}) / {total}" if found else "0"
            lower = format_number(value) if lines else f"1/{size}"
            value = (max(found - discount, 0) + discount * followers * value) / total
            name = backed_off if length == top.length else named(length)
            passed = f"{discount:g} × {followers}/{total} × {lower}"
            lines.append(f"{name} = {own} + {passed} = {format_number(value)}")
        return "\n".join(lines)
    elif used := sum(weight for weight, _ in terms):
        mean = " + ".join(f"{format_number(weight)} × {term}" for weight, term in terms if weight)
        steps = f"{asked} = {mean if used > 1 - 1e-9 else f'({mean}) / {format_number(used)}'}"
    else:
        steps = f"{backed_off} = {top.found} / {top.total}"
    return f"{steps} = {format_number(chance)}"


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
            orders.append(_Order(len(codes) - 1 - first, found, total, int((row > 0).sum())))
    return orders
