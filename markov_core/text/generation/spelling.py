"""From token codes back to text that reads naturally: capitals, spaces and balanced quotes.

A token is written as the corpus mostly wrote it after the same one or two tokens.
"""

import re
from itertools import accumulate, groupby, pairwise
from operator import itemgetter

import numpy as np

from markov_core.numerics import Ints, kernel
from markov_core.text.model.smoothing import BackoffModel
from markov_core.text.model.trie import ROOT, Trie, advance
from markov_core.text.tokens.corpus import FIRST_TOKEN, START_CODE, Coded, Corpus
from markov_core.text.tokens.punctuation import CAPITAL, OPENS, PAIRS, SMALL, WORD
from markov_core.text.tokens.scanner import is_unspaced

_MOST_CONTEXT = 3
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


class Speller:
    def __init__(self, corpus: Corpus, backoff: BackoffModel) -> None:
        self.corpus, self.trie, reading = corpus, backoff.trie, corpus.reading
        self.depth = 1 if corpus.words or reading.plain else min(backoff.n, _MOST_CONTEXT)
        codes = corpus.code_of
        self.openers = {codes[b]: codes[a] for a, b in PAIRS if a in codes and b in codes}
        """For each closing quote or bracket, the one that it closes."""
        self.pieces = np.zeros(self.trie.levels[self.depth + 1], np.int32)
        if self.depth > 1:
            _vote(self.trie, self.depth, corpus.coded.codes, corpus.written.pieces, self.pieces)
        self.pieces[1 : 1 + len(codes)] = _usual_pieces(corpus)
        spellings = [word.lower() if reading.plain else word for word in corpus.written.spellings]
        self.texts = np.array([gap + word for word in spellings for gap in ("", " ")], object)
        """For each piece."""
        self.is_word = np.array([token[0].isalnum() for token in corpus.vocabulary])
        words, folded = corpus.words or corpus, reading.fold_case and not reading.plain
        first = words.written.traits[words.written.pieces[words.coded.offsets[:-1] + folded] >> 1]
        self.capitals = folded and (first & CAPITAL > 0).sum() > (first & SMALL > 0).sum()
        # Only then may a token follow a stop that it never followed in the corpus.
        self.stops = corpus.encode(".!?" if backoff.smoothed or backoff.n == 1 else "")
        self.words: dict[str, str] = {}
        """For a model of characters, how each word is written, unless all are in capitals."""
        if folded and corpus.words and any(map(str.islower, spellings)):
            usual = (words.written.spellings[at] for at in _usual_pieces(words)[FIRST_TOKEN:] >> 1)
            self.words = {word.lower().rstrip("."): word.rstrip(".") for word in usual}

    def spell(self, coded: Coded, capital: bool) -> list[list[str]]:
        """The text of each code, by sentence. With `capital`, each opens as the corpus's do."""
        codes, offsets = coded
        nodes = _nodes(self.trie, self.depth, codes)
        pieces, before = self.pieces[nodes], np.roll(codes, 1)
        # Quotes may be straight or curly, but are all alike.
        paired = np.isin(codes, [*self.openers, *self.openers.values()])
        pieces = np.where(paired, self.pieces[1 + codes] & ~1 | pieces & 1, pieces)
        pieces[(nodes < self.trie.levels[2]) & np.isin(before, [*self.openers.values()])] &= ~1
        pieces |= (before == START_CODE) & (" " in self.corpus.code_of)
        pieces[offsets[:-1] + (codes[0] == START_CODE)] &= ~1
        parts: list[str] = np.where(codes < FIRST_TOKEN, "", self.texts[pieces]).tolist()
        self._balance(parts, coded, np.flatnonzero(paired))
        spans = list(pairwise(offsets.tolist()))
        for first, end in spans if self.words else ():
            text = _WORD.sub(self._restored, "".join(parts[first:end]))
            bounds = pairwise(accumulate(map(len, parts[first:end]), initial=0))
            parts[first:end] = [text[a:b] for a, b in bounds]
        words = np.flatnonzero(self.is_word[codes])
        if self.capitals:
            starts = np.append(
                np.flatnonzero(np.isin(before, self.stops)), offsets[: -1 if capital else 0]
            )
            firsts = words.searchsorted(starts)
            for at in words[firsts[firsts < len(words)]].tolist():
                parts[at] = _capitalised(parts[at])
        return [parts[first:end] for first, end in spans]

    def _balance(self, parts: list[str], coded: Coded, places: Ints) -> None:
        """Close at a sentence's end what is still open, and leave out what cannot be paired."""
        closers = {opener: closer for closer, opener in self.openers.items()}
        starts = set(coded.offsets.tolist())
        ends = coded.offsets[coded.offsets.searchsorted(places, "right")]
        signs = zip(ends.tolist(), places.tolist(), coded.codes[places].tolist(), strict=True)
        for end, sentence in groupby(signs, itemgetter(0)):
            opened: list[int] = []
            for _, at, code in sentence:
                first, last = at - 1 in starts, at + 1 == end or not parts[at + 1]
                if opened and self.openers.get(code) == opened[-1]:
                    opened.pop()
                elif code in closers and code not in opened and (first or not last):
                    opened.append(code)
                elif not first:
                    parts[at] = ""
                    if code in closers and not last:
                        parts[at + 1] = self.texts[self.pieces[1 + coded.codes[at + 1]]]
            for code in reversed(opened):
                parts[end - 1] += self.texts[self.pieces[1 + closers[code]]]

    def _restored(self, found: re.Match[str]) -> str:
        word = self.words.get(found[0].lower(), found[0].lower())
        return word if len(word) == len(found[0]) else found[0]


def _capitalised(text: str) -> str:
    """Unless it has a capital already, as iPhone has."""
    word = text.lstrip()
    return text.replace(word, word[0].title() + word[1:]) if word.islower() else text


def _usual_pieces(corpus: Corpus) -> Ints:
    """How each code is written with no context to go by: as it mostly is in mid-sentence."""
    spellings, traits, codes, pieces = corpus.written
    is_token = corpus.coded.codes[: len(pieces)] >= FIRST_TOKEN
    follows = is_token & (traits & OPENS == 0).repeat(2)[pieces]
    inner = pieces[1:][is_token[1:] & follows[:-1]]
    votes = np.bincount(inner, minlength=2 * len(traits)).reshape(-1, 2)
    used = np.flatnonzero(codes >= 0)
    ranked = used[np.lexsort((-used, votes[used].sum(axis=1)))]
    forms = np.zeros(len(corpus.vocabulary), np.int32)
    forms[codes[ranked]] = ranked  # The last to be assigned has the most votes.
    spaced = votes[forms, 1] > votes[forms, 0]
    words = np.flatnonzero((traits[forms] & (WORD | OPENS) > 0) & ~spaced)
    spaced[words] = [not is_unspaced(spellings[form]) for form in forms[words].tolist()]
    return np.asarray(2 * forms + spaced, np.int32)


@kernel()
def _vote(trie: Trie, depth: int, codes: Ints, pieces: Ints, winners: Ints) -> None:
    """For each n-gram, how its last token is mostly written (Boyer and Moore's majority vote)."""
    leads = np.zeros(len(winners), np.int32)
    for at, voter in enumerate(_nodes(trie, depth, codes)):
        while voter >= trie.levels[2]:
            if not leads[voter]:
                winners[voter] = pieces[at]
            leads[voter] += 1 if winners[voter] == pieces[at] else -1
            voter = trie.suffixes[voter]


@kernel()
def _nodes(trie: Trie, depth: int, codes: Ints) -> Ints:
    """For each code, the longest run seen that ends with it."""
    nodes, node = np.empty(len(codes), np.int32), ROOT
    for at, token in enumerate(codes):
        nodes[at] = node = advance(trie, node, token, depth)
    return nodes
