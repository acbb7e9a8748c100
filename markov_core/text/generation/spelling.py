"""From token codes back to text that reads naturally: capitals, spaces and balanced quotes.

A token is written as the corpus mostly wrote it after the same one or two tokens.
"""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from markov_core.caching import cached_property
from markov_core.numerics import Bools, Ints, kernel
from markov_core.text.model.smoothing import BackoffModel
from markov_core.text.model.trie import ROOT, Trie, advance
from markov_core.text.tokens.corpus import FIRST_TOKEN, START_CODE, Coded, Corpus
from markov_core.text.tokens.punctuation import (
    BRACKETS,
    CAPITAL,
    CORNER_QUOTES,
    OPENS,
    QUOTES,
    SMALL,
    WORD,
)
from markov_core.text.tokens.scanner import is_unspaced

ADDED = -1
"""Stands for the token of a piece that was added to balance a quote."""
_MOST_CONTEXT = 3
_HIDDEN = -1
_UNPAIRED, _OPENER, _CLOSING_BRACKET, _CLOSING_QUOTE = range(4)
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


class Pairs(NamedTuple):
    """For each code, its part in a pair of quotes or brackets, and its partner."""

    roles: Ints
    partners: Ints

    @property
    def closers(self) -> Bools:
        return self.roles > _OPENER


class Spelled(NamedTuple):
    """Sentence `i` is made of `pieces[offsets[i]:offsets[i + 1]]`."""

    texts: list[str]
    pieces: list[str]
    """In the case that they had before the sentence was given its capitals."""
    places: Ints
    """For each piece, the place of its token among the codes, or `ADDED`."""
    offsets: Ints

    def parts(self, sentence: int) -> list[tuple[str, int]]:
        """The text of each piece of one sentence, with the place of its token."""
        first, end = self.offsets[sentence : sentence + 2]
        bounds = pairwise(accumulate(map(len, self.pieces[first:end]), initial=0))
        texts = [self.texts[sentence][start:stop] for start, stop in bounds]
        return list(zip(texts, self.places[first:end].tolist(), strict=True))


class Speller:
    def __init__(self, corpus: Corpus, backoff: BackoffModel) -> None:
        self.corpus, self.trie = corpus, (trie := backoff.trie)
        self.strays = backoff.smoothed or backoff.n == 1
        """Whether a token may follow one that it never followed in the corpus."""
        self.depth = 1 if corpus.words or corpus.reading.plain else min(backoff.n, _MOST_CONTEXT)
        self.pairs = _pairs(corpus)
        self.usual = _usual_pieces(corpus)
        self.pieces = np.zeros(trie.levels[self.depth + 1], np.int32)
        if self.depth > 1:
            _vote(trie, self.depth, corpus.coded, _quiet(corpus, self.usual), self.pieces)
        self.pieces[1 : 1 + len(corpus.vocabulary)] = self.usual
        self.spellings = corpus.written.spellings
        if corpus.reading.plain:
            self.spellings = [spelling.lower() for spelling in self.spellings]
        self._made = np.empty(2 * len(self.spellings), object)
        self._is_made = np.zeros(len(self._made), bool)

    def spell(self, coded: Coded, capital: bool = True) -> Spelled:
        """With `capital`, each sentence opens with one if those of the corpus do."""
        written = _in_context(self.trie, self.depth, coded, self.pieces, self.pairs)
        if " " in self.corpus.code_of:  # By character, no token is the space between sentences.
            written[1:] |= coded.codes[:-1] == START_CODE
        chosen, places, offsets = _balanced(coded, written, self.usual, self.pairs)
        pieces = self._texts(chosen)
        reading = self.corpus.reading
        folded = reading.fold_case and not reading.plain
        if folded and self.strays and self._opens_with_capitals:
            stops = np.isin(coded.codes, self.corpus.encode(".!?"))
            for at in np.flatnonzero(stops[places - 1] & (places > 0)).tolist():
                pieces[at] = _capitalised(pieces[at])
        texts = ["".join(pieces[first:end]) for first, end in pairwise(offsets.tolist())]
        if folded and reading.by_character:
            texts = [_WORD.sub(self._restored, text) for text in texts]
        if folded and capital and self._opens_with_capitals:
            texts = [text if text[:2].istitle() else _capitalised(text) for text in texts]
        return Spelled(texts, pieces, places, offsets)

    def _texts(self, pieces: Ints) -> list[str]:
        """Each piece's text is made when it is first needed."""
        new = list(set(pieces[~self._is_made[pieces]].tolist()))
        self._made[new] = [" " * (piece & 1) + self.spellings[piece >> 1] for piece in new]
        self._is_made[new] = True
        texts: list[str] = self._made.take(pieces).tolist()
        return texts

    def _restored(self, found: re.Match[str]) -> str:
        """A word that was drawn letter by letter, in the case that the corpus gives it."""
        small = found[0].lower()
        word = self._usual_words.get(small) or (small if self._has_small else found[0])
        return word if len(word) == len(found[0]) else found[0]

    @cached_property
    def _usual_words(self) -> dict[str, str]:
        words = self.corpus.words or self.corpus
        usual = [words.written.spellings[piece >> 1] for piece in _usual_pieces(words).tolist()]
        return {word.lower().rstrip("."): word.rstrip(".") for word in usual[FIRST_TOKEN:][::-1]}

    @cached_property
    def _has_small(self) -> bool:
        return any(map(str.islower, self.spellings))

    @cached_property
    def _opens_with_capitals(self) -> bool:
        words = self.corpus.words or self.corpus
        first = words.written.traits[words.written.pieces[words.coded.offsets[:-1] + 1] >> 1]
        return bool(np.count_nonzero(first & CAPITAL) > np.count_nonzero(first & SMALL))


def _capitalised(text: str) -> str:
    found = _WORD.search(text)
    if not found or not found[0].islower() or len(capital := found[0][0].title()) > 1:
        return text
    return text[: found.start()] + capital + text[found.start() + 1 :]


def _pairs(corpus: Corpus) -> Pairs:
    roles, partners = np.zeros((2, len(corpus.vocabulary)), np.int32)
    for pair in (*QUOTES, *CORNER_QUOTES, *BRACKETS):
        if all(sign in corpus.code_of for sign in pair):
            codes = corpus.encode(pair)
            roles[codes] = _OPENER, _CLOSING_BRACKET if pair in BRACKETS else _CLOSING_QUOTE
            partners[codes] = codes[::-1]
    return Pairs(roles, partners)


def _usual_pieces(corpus: Corpus) -> Ints:
    """How each code is written with no context to go by: as it mostly is in mid-sentence."""
    spellings, traits, codes, pieces = corpus.written
    votes = _mid_sentence_votes(corpus.coded.codes, pieces, traits)
    used = np.flatnonzero(codes >= 0)
    ranked = used[np.lexsort((-used, votes[used].sum(axis=1)))]
    forms = np.zeros(len(corpus.vocabulary), np.int32)
    forms[codes[ranked]] = ranked  # The last to be assigned has the most votes.
    spaced = votes[forms, 1] > votes[forms, 0]
    words = np.flatnonzero((traits[forms] & (WORD | OPENS) > 0) & ~spaced)
    spaced[words] = [not is_unspaced(spellings[form]) for form in forms[words].tolist()]
    return np.asarray(2 * forms + spaced, np.int32)


def _quiet(corpus: Corpus, usual: Ints) -> Ints:
    """The corpus's pieces, with headings in capitals given their usual case. A lone `US` stays."""
    spellings, _, _, pieces = corpus.written
    capitals = np.array([len(word) > 1 and word.isupper() for word in spellings])
    loud = capitals.repeat(2)[pieces] & (corpus.coded.codes >= FIRST_TOKEN)
    headings = np.flatnonzero(loud & (np.roll(loud, 1) | np.roll(loud, -1)))
    quiet = pieces.copy()
    quiet[headings] = usual[corpus.coded.codes[headings]] & ~1 | pieces[headings] & 1
    return quiet


@kernel()
def _mid_sentence_votes(codes: Ints, pieces: Ints, traits: Ints) -> Ints:
    """For each spelling, how often it came without a space and with one."""
    votes = np.zeros((len(traits), 2), np.int32)
    opening = True
    for at, piece in enumerate(pieces):
        if codes[at] >= FIRST_TOKEN and not opening:
            votes[piece >> 1, piece & 1] += 1
        opening = codes[at] == START_CODE or traits[piece >> 1] & OPENS != 0
    return votes


@kernel()
def _vote(trie: Trie, depth: int, coded: Coded, pieces: Ints, winners: Ints) -> None:
    """For each n-gram, how its last token is mostly written (Boyer and Moore's majority vote)."""
    leads = np.zeros(len(winners), np.int32)
    node = ROOT
    for at, token in enumerate(coded.codes):
        voter = node = advance(trie, node, token, depth)
        while voter >= trie.levels[2]:
            if not leads[voter]:
                winners[voter] = pieces[at]
            leads[voter] += 1 if winners[voter] == pieces[at] else -1
            voter = trie.suffixes[voter]


@kernel()
def _in_context(trie: Trie, depth: int, coded: Coded, pieces: Ints, pairs: Pairs) -> Ints:
    """The piece for each code."""
    written = np.full(len(coded.codes), _HIDDEN, np.int32)
    for sentence in range(len(coded.offsets) - 1):
        node, previous = ROOT, START_CODE
        for at in range(coded.offsets[sentence], coded.offsets[sentence + 1]):
            token = coded.codes[at]
            node = advance(trie, node, token, depth)
            if token >= FIRST_TOKEN:
                written[at] = pieces[node]
                if pairs.roles[token] != _UNPAIRED:  # Straight or curly, but all alike.
                    written[at] = pieces[1 + token] & ~1 | pieces[node] & 1
                if node < trie.levels[2] and pairs.roles[previous] == _OPENER:
                    written[at] &= ~1
            previous = token
    return written


@kernel()
def _balanced(coded: Coded, written: Ints, usual: Ints, pairs: Pairs) -> tuple[Ints, Ints, Ints]:
    """The pieces to show, the place of each one's token, and where each sentence's pieces start.

    A quote that was never opened is opened at the start, one that is never closed is closed at
    the end, and one that can be neither is left out.
    """
    pieces, places = np.empty(2 * len(written), np.int32), np.empty(2 * len(written), np.int32)
    offsets, stack = np.zeros_like(coded.offsets), np.empty(len(usual), np.int32)
    is_open, size = np.zeros(len(usual), np.bool_), 0
    for sentence in range(len(offsets) - 1):
        first, end = coded.offsets[sentence], coded.offsets[sentence + 1]
        depth = space = 0
        for at in range(_first_opener(coded.codes, first, end, pairs) - 1, first - 1, -1):
            opener = pairs.partners[coded.codes[at]]
            role = pairs.roles[coded.codes[at]]
            if (role == _CLOSING_QUOTE or (role and at <= first + 1)) and not is_open[opener]:
                pieces[size], places[size], is_open[opener] = usual[opener] & ~1, ADDED, True
                stack[depth], depth, size = opener, depth + 1, size + 1
        lead = size
        for at in range(first, end + 1):
            token = coded.codes[at] if at < end else START_CODE
            role, partner = pairs.roles[token], pairs.partners[token]
            closes = role > _OPENER and is_open[partner]
            while depth and (at == end or (closes and stack[depth - 1] != partner)):
                depth -= 1
                is_open[stack[depth]] = False
                pieces[size], places[size] = usual[pairs.partners[stack[depth]]], ADDED
                size += 1
            empty = role == _OPENER and size > lead and (at + 1 == end or written[at + 1] < 0)
            if token < FIRST_TOKEN or is_open[token] or empty or (role > _OPENER and not closes):
                space |= written[at] & 1 if role == _OPENER else 0
                continue
            if role == _OPENER:
                stack[depth], is_open[token], depth = token, True, depth + 1
            elif closes:
                is_open[partner], depth = False, depth - 1
            pieces[size] = written[at] | space & usual[token] if size > lead else written[at] & ~1
            places[size], size, space = at, size + 1, 0
        offsets[sentence + 1] = size
    return pieces[:size], places[:size], offsets


@kernel()
def _first_opener(codes: Ints, first: int, end: int, pairs: Pairs) -> int:
    while first < end and pairs.roles[codes[first]] != _OPENER:
        first += 1
    return first
