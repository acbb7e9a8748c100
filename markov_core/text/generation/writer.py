"""Generated sentences, and an account of how each token came to be there."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from markov_core.caching import cached_property
from markov_core.chain.simulation.sampler import generator
from markov_core.errors import MarkovError, whole_number
from markov_core.numerics import Bools, Floats, Seed
from markov_core.probabilities import parse_probability
from markov_core.text.generation.copies import copied_stretches
from markov_core.text.generation.sampling import Request, allowed_chances, draw_sentences
from markov_core.text.generation.spelling import Speller
from markov_core.text.model.lookup import largest, not_in_text
from markov_core.text.model.smoothing import BackoffModel, score
from markov_core.text.model.trie import NOWHERE, ROOT, advance, child
from markov_core.text.tokens.corpus import (
    END_CODE,
    FIRST_TOKEN,
    START_CODE,
    UNKNOWN_CODE,
    Coded,
    Corpus,
)
from markov_core.text.tokens.punctuation import STOPS, UNSPACED_STOPS
from markov_core.text.tokens.reader import read_phrase

MAX_LENGTH = 100_000
MAX_DRAWN_TOKENS = 100_000_000
"""The most for the number of sentences times their length."""
SHORTEST_COPY = {"word": 6, "character": 25}
_SENTENCE_LENGTH = {"word": 200, "character": 1_000}
_STREAM_LENGTH = {"word": 30, "character": 150}
_TRIES = 20
_NEW_ENOUGH = 0.7
"""A sentence is new if no one copied stretch is a greater share of it."""
_ALTERNATIVES = 5


class Piece(NamedTuple):
    """A token of a generated sentence, or a closing quote that was added for balance."""

    text: str
    """As it is written, with any space before it."""
    token: str | None
    probability: float | None
    """Its chance of being drawn; None if it is of the prompt or was added."""
    alternatives: list[tuple[str, float]]
    """The likeliest tokens at this point."""
    stretch: int | None
    """Which of the sentence's copied stretches it is in."""


class Sentence(NamedTuple):
    text: str
    pieces: list[Piece]
    is_copy: bool
    """All of it stands in the corpus."""
    is_complete: bool
    """It reached an end marker before the length ran out."""


class Drawn(NamedTuple):
    request: Request
    coded: Coded
    parts: list[list[str]]
    """For each sentence, the text of each of its codes."""

    @property
    def texts(self) -> list[str]:
        return ["".join(parts) for parts in self.parts]


class Writer:
    """Writes from one model."""

    def __init__(self, corpus: Corpus, backoff: BackoffModel) -> None:
        self.corpus, self.backoff, self.speller = corpus, backoff, Speller(corpus, backoff)
        self.shortest_copy = max(SHORTEST_COPY[corpus.reading.unit], backoff.n + 1)
        self._cumulative: dict[float, Floats] = {}

    def write(
        self,
        count: int,
        prompt: str | None,
        seed: Seed,
        temperature: float = 1.0,
        length: int | None = None,
        prefer_new: bool = False,
    ) -> Drawn:
        prompt = "" if prompt is None else str(prompt)
        request = self._request(prompt, length, temperature)
        most = MAX_DRAWN_TOKENS // (len(request.prompt) + request.length)
        count = whole_number(count, "The number of sentences", 1, most)
        tries = min(count * _TRIES, count + _TRIES**3, most) if prefer_new else count
        coded = draw_sentences(self.backoff, request, tries, generator(seed))
        coded = self._newest(coded, count) if prefer_new else coded
        return Drawn(request, coded, self._spell(coded, prompt))

    def _request(self, prompt: str, length: int | None, temperature: object) -> Request:
        corpus, trie = self.corpus, self.backoff.trie
        usual_length = _STREAM_LENGTH if corpus.reading.plain else _SENTENCE_LENGTH
        length = usual_length[corpus.reading.unit] if length is None else length
        opening = [] if corpus.reading.plain else [START_CODE]
        codes = self._known_codes(prompt)
        begins = codes[:1] == [START_CODE]
        if opening and self._ends_sentence(codes):
            codes = [*self._known_codes(prompt.rstrip()), END_CODE]
        codes = codes[begins:] + opening * (codes[-1:] == [END_CODE])
        # Unless it says that it begins one, a prompt may stand anywhere in a sentence.
        history = opening + codes if begins or not codes else codes
        node, held = ROOT, 0
        for code in history:
            node = advance(trie, node, code, self.backoff.n)
            held = 1 if code == START_CODE else held + 1
        heat = float(parse_probability(temperature, "The temperature"))
        rows = self._cumulative.get(heat)
        rows = np.zeros(len(trie.tokens)) if rows is None else rows
        self._cumulative = {heat: rows}
        given = np.array(opening + codes, np.int32)
        length = whole_number(length, "The length", 1, MAX_LENGTH)
        return Request(given, node, held, length, heat, self._no_opening, rows)

    def _spell(self, coded: Coded, prompt: str) -> list[list[str]]:
        """A prompt from mid-sentence gets a capital only if it was typed with one."""
        first = coded.codes[min(1, len(coded.codes) - 1)]
        opens = self.backoff.n == 1 or child(self.backoff.trie, 1 + START_CODE, first) != NOWHERE
        return self.speller.spell(coded, opens or not prompt.lstrip()[:1].islower())

    def explain(self, drawn: Drawn) -> list[Sentence]:
        request, coded, parts = drawn
        copies = copied_stretches(coded, self.corpus.coded, self.shortest_copy)
        options = cache(lambda context, opening: self._options(request, context, opening))
        sentences = []
        for number, (first, end) in enumerate(pairwise(coded.offsets.tolist())):
            drawn_from = first + len(request.prompt)
            seen = coded.codes[drawn_from - request.held : end]
            contexts = score(self.backoff, Coded(seen, np.array([0, len(seen)])))[1][request.held :]
            stretch_at = {at: which for which, run in enumerate(copies[number]) for at in run}
            pieces = []
            for at, text in enumerate(parts[number], first):
                is_token = coded.codes[at] >= FIRST_TOKEN
                token = self.corpus.vocabulary[coded.codes[at]] if is_token else None
                chance: float | None = None
                likeliest: list[tuple[str, float]] = []
                if token and at >= drawn_from:
                    opening = at == first or coded.codes[at - 1] == START_CODE
                    chances, likeliest = options(int(contexts[at - drawn_from]), bool(opening))
                    chance = float(chances[coded.codes[at]])
                if text:
                    pieces.append(Piece(text, token, chance, likeliest, stretch_at.get(at)))
            is_copy = _copied_share(coded, number, copies[number]) == 1
            complete = bool(coded.codes[end - 1] == END_CODE)
            sentences.append(Sentence("".join(parts[number]), pieces, is_copy, complete))
        return sentences

    def _options(
        self, request: Request, context: int, opening: bool
    ) -> tuple[Floats, list[tuple[str, float]]]:
        chances = allowed_chances(self.backoff, context, request, opening)
        likeliest = largest(chances, _ALTERNATIVES).tolist()
        return chances, [(self.corpus.vocabulary[code], float(chances[code])) for code in likeliest]

    def _newest(self, coded: Coded, count: int) -> Coded:
        """The first sentences that are new and differ; failing those, the least copied."""
        copies = copied_stretches(coded, self.corpus.coded, self.shortest_copy)
        repeats: Counter[bytes] = Counter()
        ranks = []
        for number, (first, end) in enumerate(pairwise(coded.offsets.tolist())):
            share = max(_copied_share(coded, number, copies[number]), _NEW_ENOUGH)
            sentence = coded.codes[first:end].tobytes()
            ranks.append((repeats[sentence], share, number))
            repeats[sentence] += 1
        kept = np.zeros(len(ranks), bool)
        kept[[number for *_, number in sorted(ranks)[:count]]] = True
        return coded.only(kept)

    def _known_codes(self, prompt: str) -> list[int]:
        tokens = read_phrase(prompt if prompt.strip() else "", self.corpus)
        codes: list[int] = self.corpus.encode(tokens).tolist()
        if UNKNOWN_CODE in codes:
            unknown = tokens[codes.index(UNKNOWN_CODE)]
            raise MarkovError(not_in_text(unknown, self.corpus, self.backoff.trie))
        return codes

    def _ends_sentence(self, codes: list[int]) -> bool:
        """Whether the prompt ends with a stop, and so asks for the next sentence."""
        closers = self.speller.openers
        last = "".join(self.corpus.vocabulary[code][0] for code in codes if code not in closers)
        return last.rstrip().endswith(tuple(STOPS + UNSPACED_STOPS))

    @cached_property
    def _no_opening(self) -> Bools:
        """The markers, and the signs that open no sentence of the corpus."""
        codes, offsets = self.corpus.coded
        banned = ~self.speller.is_word
        banned[codes[offsets[:-1] + (not self.corpus.reading.plain)]] = False
        return banned


def _copied_share(coded: Coded, sentence: int, stretches: Sequence[range]) -> float:
    """The share of a sentence's tokens that lie in its longest copied stretch."""

    def tokens_in(first: int, end: int) -> int:
        return int(np.count_nonzero(coded.codes[first:end] >= FIRST_TOKEN))

    longest = max((tokens_in(run.start, run.stop) for run in stretches), default=0)
    return longest / tokens_in(*coded.offsets[sentence : sentence + 2])
