"""An n-gram model as a first-order chain: a state is a context, and each step writes one token."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, counted, quoted
from markov_core.numerics import Ints
from markov_core.text.model.lookup import largest, not_in_text
from markov_core.text.model.trie import NOWHERE, Trie, grams_of, length_of, node_of, parents_of
from markov_core.text.tokens.corpus import END_CODE, START, START_CODE, UNKNOWN_CODE, Corpus

MAX_CHAIN_STATES = 2_000
_START, _END = 1 + START_CODE, 1 + END_CODE


class Step(NamedTuple):
    source: str
    token: str
    target: str
    probability: float


class Contexts:
    """The states and steps of the unsmoothed model of order `n`. A state is a node of the trie."""

    def __init__(self, corpus: Corpus, trie: Trie, n: int) -> None:
        if n == 1:
            raise MarkovError("With n = 1 there is no context, and so one state. Raise n to 2.")
        self.corpus, self.trie, self.n = corpus, trie, n

    def states(self) -> Ints:
        """The openings of sentences, the full contexts, and one state for the end."""
        trie, parts = self.trie, []
        first, end = _START, _START + 1
        for _ in range(1, self.n - 1):
            parts.append(np.arange(first, end))
            first, end = trie.children[first], trie.children[end]
        nodes: Ints = np.concatenate([*parts, np.arange(*trie.levels[self.n - 1 : self.n + 1])])
        if self.corpus.reading.plain:
            return nodes[trie.counts[nodes] > 0]
        seen = (trie.counts[nodes] > 0) | (nodes == _START)
        return np.append(nodes[seen & (trie.tokens[nodes] != END_CODE)], _END)

    def chain(self) -> MarkovChain:
        """A state that nothing followed, such as the end, is absorbing."""
        states = self.states()
        if len(states) > MAX_CHAIN_STATES:
            raise MarkovError(
                f"The model has {counted(len(states), 'context')}, and a chain of them may have "
                f"{MAX_CHAIN_STATES:,}. Lower n, or use a shorter text."
            )
        places = {node: place for place, node in enumerate(states.tolist())}
        counts = sparse.dok_array((len(states), len(states)))
        for node, place in places.items():
            for gram in self._grams_from(node):
                counts[place, places[self._target(gram)]] = self.trie.counts[gram]
            if not self._grams_from(node):
                counts[place, place] = 1
        return MarkovChain.from_counts(counts.tocsr(), [self.name(node) for node in places])

    def nearest(self, context: list[str]) -> int:
        """The state of these tokens. If they are too few, their commonest sequel is added."""
        trie, plain = self.trie, self.corpus.reading.plain
        codes = self.corpus.encode(context or ([] if plain else [START]))
        if UNKNOWN_CODE in codes:
            unknown = context[codes.tolist().index(UNKNOWN_CODE)]
            raise MarkovError(not_in_text(unknown, self.corpus, trie))
        node = node_of(trie, codes)
        while node != NOWHERE and node < trie.levels[self.n - 1] and START_CODE not in codes:
            sequels = self._commonest(self._grams_from(node), 1)
            node = sequels[0] if sequels else NOWHERE
        if node == NOWHERE:
            raise MarkovError(
                f"The text has no context {quoted(self.corpus.name(context))}, so the chain has "
                "no such state. Try other words."
            )
        return _END if trie.tokens[node] == END_CODE else node

    def steps(self) -> list[Step]:
        """Every step of a small chain."""
        return [self._step(gram) for node in self.states() for gram in self._grams_from(node)]

    def around(self, node: int, most: int) -> list[Step]:
        """The likeliest steps from a state, then some into it and onward, among `most` states."""
        onward = self._commonest(self._grams_from(node), max(most // 2, 1))
        queue = [*onward, *self._commonest(self._grams_into(node), most // 4)]
        states, grams = {node}, []
        for gram in queue:
            ends = {self._source(gram), self._target(gram)}
            if gram not in grams and len(states | ends) <= most:
                states |= ends
                grams.append(gram)
                queue += self._commonest(self._grams_from(self._target(gram)), 2)
        return [self._step(gram) for gram in grams]

    def name(self, node: int) -> str:
        codes = grams_of(self.trie, np.array([node]), length_of(self.trie, node))[0]
        return self.corpus.name(self.corpus.vocabulary[code] for code in codes)

    def _step(self, gram: int) -> Step:
        source, count = self._source(gram), int(self.trie.counts[gram])
        siblings = self._grams_from(source)
        total = int(self.trie.counts[siblings.start : siblings.stop].sum())
        token = self.corpus.name([self.corpus.vocabulary[self.trie.tokens[gram]]])
        return Step(self.name(source), token, self.name(self._target(gram)), count / total)

    def _grams_from(self, node: int) -> range:
        return range(*self.trie.children[node : node + 2])

    def _grams_into(self, node: int) -> Ints:
        first = self.trie.levels[self.n]
        full = first + np.flatnonzero(self.trie.suffixes[first:] == node)
        opening = grams_of(self.trie, np.array([node]), length_of(self.trie, node))[0]
        return np.append(full, node) if len(opening) > 1 and opening[0] == START_CODE else full

    def _commonest(self, grams: range | Ints, most: int) -> list[int]:
        nodes = np.asarray(grams, np.int64)
        chosen: list[int] = nodes[largest(self.trie.counts[nodes], most)].tolist()
        return chosen

    def _source(self, gram: int) -> int:
        return int(parents_of(self.trie, np.array([gram]))[0])

    def _target(self, gram: int) -> int:
        if self.trie.tokens[gram] == END_CODE:
            return _END
        return int(self.trie.suffixes[gram]) if gram >= self.trie.levels[self.n] else gram
