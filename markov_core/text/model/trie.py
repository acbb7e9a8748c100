"""Every n-gram seen, of each length up to n, as one tree in flat arrays.

Node 0 is the empty context and node 1 + c is the token of code c. Then come the bigrams, the
trigrams and so on, each length in order, so that a node's children lie side by side.
"""

from typing import Any, NamedTuple

import numpy as np

from markov_core.estimation.contexts import count_windows
from markov_core.numerics import Ints, Progress, kernel
from markov_core.text.tokens.corpus import START_CODE, Coded

ROOT = 0
NOWHERE = -1

inner_kernel = kernel(forceinline=True, _nrt=False)
"""For a step that allocates nothing. Counting references to each array would double its cost."""


class Trie(NamedTuple):
    levels: Ints
    """The k-grams are the nodes `levels[k]:levels[k + 1]`."""
    tokens: Ints
    """Each node's last token."""
    counts: Ints
    children: Ints
    """Node `i` goes on to `children[i]:children[i + 1]`. The longest n-grams have no entry."""
    suffixes: Ints
    """Each node without its first token."""


def build_trie(coded: Coded, n_codes: int, depth: int, progress: Progress | None = None) -> Trie:
    levels = [0, 1]
    tokens: list[Any] = [[START_CODE]]
    counts: list[Any] = [[0]]
    children: list[Any] = [[1]]
    shorter: Ints = np.arange(n_codes, dtype=np.int32)[:, None]
    for length in range(1, depth + 1):
        if progress:
            progress((length - 1) / (depth + 1))
        grams, seen = count_windows(coded.codes, n_codes, length, coded.offsets)
        seen = seen.astype(np.int32)  # At once, since memory peaks here.
        if length == 1:
            grams, seen = shorter, np.bincount(grams[:, 0], seen, n_codes).astype(np.int32)
            seen[START_CODE] = 0  # It is given, never predicted.
        else:
            children.append(levels[-1] + _first_children(shorter, grams))
        levels.append(levels[-1] + len(grams))
        shorter = grams
        tokens.append(grams[:, -1].copy())
        counts.append(seen)
    del shorter, grams, seen
    children.append(levels[-1:])
    columns = _end_to_end(tokens), _end_to_end(counts), _end_to_end(children)
    trie = Trie(np.array(levels), *columns, np.zeros(levels[-1], np.int32))
    _link_suffixes(trie)
    return trie


def _end_to_end(parts: list[Any]) -> Ints:
    """One array, the parts being let go."""
    whole = np.concatenate(parts, dtype=np.int32)
    parts.clear()
    return whole


def grams_of(trie: Trie, nodes: Ints, length: int) -> Ints:
    """A row of token codes for each of these nodes, which have one length."""
    grams = np.empty((len(nodes), length), np.int32)
    for place in reversed(range(length)):
        grams[:, place] = trie.tokens[nodes]
        nodes = parents_of(trie, nodes)
    return grams


def parents_of(trie: Trie, nodes: Ints) -> Ints:
    return np.searchsorted(trie.children, nodes.astype(np.int32), side="right") - 1


def length_of(trie: Trie, node: int) -> int:
    return int(np.searchsorted(trie.levels, node, side="right")) - 1


def node_of(trie: Trie, codes: Ints) -> int:
    """The node of a run of tokens no longer than the trie is deep, or `NOWHERE`."""
    node = ROOT
    for code in codes.tolist():
        node = NOWHERE if node == NOWHERE else child(trie, node, code)
    return node


@inner_kernel
def child(trie: Trie, node: int, token: int) -> int:
    """Where `token` leads from `node`, or `NOWHERE`."""
    if node == ROOT:
        return 1 + token
    first, size = trie.children[node], trie.children[node + 1] - trie.children[node]
    while size > 1:  # A binary search with no branch to mispredict.
        half = size >> 1
        first += half * (trie.tokens[np.uint64(first + half)] <= token)
        size -= half
    return int(first) if size and trie.tokens[first] == token else NOWHERE


@inner_kernel
def advance(trie: Trie, node: int, token: int, n: int) -> int:
    """The longest run seen, of at most `n` tokens, that `node` and then `token` end with."""
    if node >= trie.levels[n]:
        node = trie.suffixes[node]
    while True:
        found = child(trie, node, token)
        if found != NOWHERE:
            return found
        node = trie.suffixes[node]


@kernel()
def _first_children(parents: Ints, grams: Ints) -> Ints:
    """For each row of `parents`, the first row of `grams` that is not before it."""
    firsts = np.empty(len(parents), np.int32)
    row = 0
    for parent in range(len(parents)):
        firsts[parent] = row
        place = 0
        while row < len(grams) and grams[row, place] == parents[parent, place]:
            place += 1
            if place == parents.shape[1]:
                row, place = row + 1, 0
    return firsts


@kernel()
def _link_suffixes(trie: Trie) -> None:
    for parent in range(1, len(trie.children) - 1):
        for node in range(trie.children[parent], trie.children[parent + 1]):
            trie.suffixes[node] = child(trie, trie.suffixes[parent], trie.tokens[node])
