"""From strings to a corpus, by word or by character."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from markov_core.errors import MarkovError, quoted
from markov_core.labels import is_list, labels
from markov_core.numerics import Bools, Ints, Progress, kernel
from markov_core.text.tokens.corpus import (
    END,
    END_CODE,
    FIRST_TOKEN,
    MARKERS,
    START,
    START_CODE,
    Coded,
    Corpus,
    Reading,
    Written,
)
from markov_core.text.tokens.layout import find_rule, unmarked
from markov_core.text.tokens.punctuation import Punctuated, punctuate, sentence_starts
from markov_core.text.tokens.scanner import BETWEEN_TEXTS, NO_GAP, TEXT, is_blank, is_unspaced, scan

MAX_CHARACTERS = 50 * 2**20

_MARKER = re.compile(rf" ?({'|'.join(MARKERS)}) ?")

Texts = str | Iterable[str]


def read_corpus(texts: Texts, reading: Reading, progress: Progress | None = None) -> Corpus:
    """Read one text or several. No sentence runs from one text into the next."""
    parts, given = _checked(texts), reading.sentences
    rules = tuple(find_rule(part) if given == "auto" else given for part in parts)
    if len(set(rules)) == 1:
        reading = replace(reading, sentences=rules[0])
    text = BETWEEN_TEXTS.join(map(unmarked, parts))
    tokens = punctuate(scan(text, letters_only=reading.plain, progress=progress))
    words = _by_word(tokens, replace(reading, unit="word"), rules)
    return _by_character(words, tokens.quotes, reading) if reading.by_character else words


def read_phrase(phrase: str | Sequence[str], corpus: Corpus) -> list[str]:
    """The tokens of a phrase that may begin and end in mid-sentence, or of a list of tokens."""
    if not isinstance(phrase, str):
        return [read_token(token, corpus) for token in labels(phrase)]
    if "<" not in corpus.code_of:
        phrase = phrase.replace("<s>", START).replace("</s>", END)
    if len(parts := _MARKER.split(phrase)) > 1:
        found = ([part] if part in MARKERS else read_phrase(part, corpus) for part in parts)
        return [token for tokens in found for token in tokens]
    read = read_corpus(phrase, corpus.reading)
    tokens = [read.vocabulary[code] for code in read.coded.codes]
    trailing = [" "] if corpus.reading.by_character and phrase[-1:].isspace() else []
    return (tokens if corpus.reading.plain else tokens[1:-1]) + trailing


def read_token(spelling: str, corpus: Corpus) -> str:
    """The one token that is written like this."""
    tokens = [spelling] if spelling in corpus.code_of else read_phrase(spelling, corpus)
    if len(tokens) != 1:
        raise MarkovError(f"{quoted(spelling)} is not one token. Give one {corpus.reading.unit}.")
    return tokens[0]


def extended(phrase: str, token: str, corpus: Corpus) -> str:
    """The phrase with one more token, spaced so that it reads back so. After an end, a start."""
    if token == END:
        return START
    if corpus.reading.by_character or not phrase.strip():
        return phrase + token
    joined, spaced = phrase.rstrip() + token, f"{phrase.rstrip()} {token}"
    word = token[0].isalnum() and not is_unspaced(token) and phrase[-1] not in "“‘(["
    reads_back = read_phrase(joined, corpus) == [*read_phrase(phrase, corpus), token]
    return joined if reads_back and not word and token not in "“‘([" else spaced


def _checked(texts: Texts) -> list[str]:
    parts: list[Any] = list(texts) if is_list(texts) else [texts]
    for part in parts:
        if not isinstance(part, str):
            kind = type(part).__name__
            raise MarkovError(f"Expected text, not {kind}. Give a string or a list of strings.")
        if "\0" in part:
            raise MarkovError("This is binary data, not text. Save it as plain text first.")
    size = sum(map(len, parts))
    if size > MAX_CHARACTERS:
        raise MarkovError(
            f"The text has {size:,} characters, and the limit is {MAX_CHARACTERS:,} (50 MB). "
            "Use a part of it."
        )
    return [part for part in parts if not is_blank(unmarked(part))]


def _by_word(text: Punctuated, reading: Reading, rules: tuple[str, ...]) -> Corpus:
    starts = np.flatnonzero(text.gaps == TEXT) if reading.plain else sentence_starts(text, rules)
    used = np.zeros(len(text.spellings), bool)
    used[text.forms] = True
    vocabulary, codes = _vocabulary(text.spellings, used, text.quotes, reading)
    spaced = text.gaps != NO_GAP
    unspaced = [is_unspaced(text.spellings[form]) for form in text.forms[text.gaps == TEXT]]
    spaced[text.gaps == TEXT] = np.logical_not(unspaced)
    pieces, offsets = text.forms, np.append(starts, len(spaced))
    pieces *= 2
    pieces += spaced
    if not reading.plain:  # Make room for the markers.
        pieces = np.insert(pieces, offsets.repeat(2)[1:-1], 0)
        offsets += 2 * np.arange(len(offsets))
    # Indexed, since `take` would copy the pieces at twice their width.
    coded = Coded(codes.repeat(2)[pieces], offsets)
    if not reading.plain:
        coded.codes[offsets[:-1]], coded.codes[offsets[1:] - 1] = START_CODE, END_CODE
    written = Written(text.spellings, text.traits, codes, pieces)
    return Corpus(reading, vocabulary, coded, written, rules)


def _vocabulary(
    spellings: list[str], used: Bools, quotes: dict[int, str], reading: Reading
) -> tuple[tuple[str, ...], Ints]:
    """The distinct tokens, and the code of each spelling that is used."""
    known = {marker: code for code, marker in enumerate(MARKERS)}
    codes = np.full(len(spellings), -1, np.int32)
    tokens = reading.tokens(spellings)
    for form, token in quotes.items():
        tokens[form] = token
    codes[used] = [known.setdefault(token, len(known)) for token in compress(tokens, used.tolist())]
    return tuple(known), codes


def _by_character(words: Corpus, quotes: dict[int, str], reading: Reading) -> Corpus:
    """Spell out each distinct word once, then put the text together from those spellings."""
    spelled = words.written.spellings
    characters, forms, gaps = scan(" ".join(spelled), by_character=True)
    bounds = np.append(np.flatnonzero(gaps), len(forms))
    own_quotes = {}
    for form, token in quotes.items():
        forms[bounds[form]], own_quotes[len(characters)] = len(characters), token
        characters.append(spelled[form])
    characters.append(" ")
    used = np.zeros(len(characters), bool)
    used[forms[np.repeat(words.written.codes >= 0, np.diff(bounds))]] = used[-1] = True
    vocabulary, codes = _vocabulary(characters, used, own_quotes, reading)
    coded = _spell_out(words.coded, words.written.pieces, codes.take(forms), bounds, codes[-1])
    if coded.codes.max(initial=0) < codes[-1]:  # No sentence has a space.
        vocabulary, codes[-1] = vocabulary[:-1], -1
    written = Written(characters, np.zeros_like(codes), codes, np.empty(0, np.int32))
    return Corpus(reading, vocabulary, coded, written, words.rules, words)


@kernel()
def _spell_out(words: Coded, pieces: Ints, letters: Ints, bounds: Ints, space: int) -> Coded:
    """Put `letters[bounds[i]:bounds[i + 1]]` for each word of spelling `i`."""
    room = 0
    for piece in pieces:
        room += 1 + bounds[piece // 2 + 1] - bounds[piece // 2]
    codes, offsets = np.empty(room, np.int32), np.zeros_like(words.offsets)
    size = 0
    for sentence in range(len(offsets) - 1):
        begun = False
        for at in range(words.offsets[sentence], words.offsets[sentence + 1]):
            if words.codes[at] < FIRST_TOKEN:
                codes[size], size = words.codes[at], size + 1
                continue
            if begun and pieces[at] % 2:
                codes[size], size = space, size + 1
            for letter in range(bounds[pieces[at] // 2], bounds[pieces[at] // 2 + 1]):
                codes[size], size = letters[letter], size + 1
            begun = True
        offsets[sentence + 1] = size
    return Coded(codes[:size], offsets)
