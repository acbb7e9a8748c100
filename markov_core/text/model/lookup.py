"""Looking inside a model's counts."""

from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import listing, quoted
from markov_core.numerics import Bools, Floats, Ints, top_k
from markov_core.text.model.trie import NOWHERE, Trie, grams_of, node_of, parents_of
from markov_core.text.tokens.corpus import FIRST_TOKEN, UNKNOWN_CODE, Corpus
from markov_core.text.tokens.reader import read_phrase

_MOST_SUGGESTED_FROM = 20_000


def largest(values: Any, most: int | None) -> Ints:
    """The places of the largest values above 0, largest first; of equal ones, the earliest."""
    places = np.flatnonzero(values > 0)
    return places.take(top_k(values[places], most, ranked=True))


def not_in_text(token: str, corpus: Corpus, trie: Trie) -> str:
    """A message that offers the tokens spelt most like this one, or else the commonest."""
    counts = trie.counts[1 + FIRST_TOKEN : trie.levels[2]]
    common = [corpus.vocabulary[FIRST_TOKEN + at] for at in largest(counts, _MOST_SUGGESTED_FROM)]
    near = [known for known in common if known.lower() == token.lower()]
    near = near or get_close_matches(token, common, n=4)
    near = near or [known for known in common if known[0].isalnum()][:4] or common[:4]
    return f"{quoted(token)} is not in the text. Try {listing(near, joiner='or')}."


def follower_table(
    corpus: Corpus, trie: Trie, context: Ints, chances: Floats, most: int | None
) -> pd.DataFrame:
    """The likeliest tokens by `chances`, beside their counts; `attrs["total"]` is the context's."""
    counts, node = np.zeros(len(chances), np.int64), node_of(trie, context)
    if node != NOWHERE:
        row = slice(*trie.children[node : node + 2])
        counts[trie.tokens[row]] = trie.counts[row]
    codes, total = largest(chances, most), int(counts.sum())
    table = pd.DataFrame(
        {
            "count": counts[codes],
            "unsmoothed": counts[codes] / max(total, 1),
            "probability": chances[codes],
        },
        [corpus.vocabulary[code] for code in codes.tolist()],
    )
    table.attrs["total"] = total
    return table


def count_table(
    corpus: Corpus, trie: Trie, length: int, search: str, most: int | None
) -> pd.DataFrame:
    """The commonest n-grams that hold `search`; `attrs["matches"]` says how many there are."""
    first, end = trie.levels[length : length + 2]
    counts = trie.counts[first:end]
    matches = counts * _holding(corpus, trie, length, search) if search else counts
    nodes = first + largest(matches, most)
    grams = np.array(corpus.vocabulary, object)[grams_of(trie, nodes, length)]
    parents, running = parents_of(trie, nodes), np.append(0, counts.cumsum())
    totals = running[trie.children[parents + 1] - first] - running[trie.children[parents] - first]
    table = pd.DataFrame(
        {
            "context": [corpus.name(gram[:-1]) for gram in grams],
            "token": [corpus.name(gram[-1:]) for gram in grams],
            "count": trie.counts[nodes],
            "joint": trie.counts[nodes] / running[-1],
            "conditional": trie.counts[nodes] / totals,
        }
    )
    table.attrs["matches"] = int(np.count_nonzero(matches))
    return table


def _holding(corpus: Corpus, trie: Trie, length: int, search: str) -> Bools:
    """Which n-grams hold the phrase or, if it is an unknown word, a word that starts with it."""
    tokens = read_phrase(search, corpus)
    codes, levels = corpus.encode(tokens), trie.levels
    holds = np.full(levels[length + 1], not tokens)
    if codes.tolist() == [UNKNOWN_CODE]:
        holds[1 : levels[2]] = [known.startswith(tokens[0]) for known in corpus.vocabulary]
    elif 0 < len(codes) <= length and (node := node_of(trie, codes)) != NOWHERE:
        holds[node] = True
    for shorter, first, end in zip(levels[1:length], levels[2:], levels[3:], strict=False):
        branches = np.diff(trie.children[shorter : first + 1])
        holds[first:end] |= holds[shorter:first].repeat(branches) | holds[trie.suffixes[first:end]]
    return holds[levels[length] :]
