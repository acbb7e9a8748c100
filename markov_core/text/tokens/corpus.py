"""A text as the sequences of token codes that a model counts, with how each token was written."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from markov_core.caching import cached_property
from markov_core.errors import check_choice
from markov_core.numerics import Bools, Ints

UNITS = ("word", "character")
SPLITS = ("auto", "punctuation", "line", "paragraph", "marked", "plain")

MARKERS = START, END, UNKNOWN = "⟨start⟩", "⟨end⟩", "⟨unknown⟩"
"""A bracket is always a token of its own, so no token of a text can look like one of these."""
START_CODE, END_CODE, UNKNOWN_CODE, FIRST_TOKEN = range(4)


@dataclass(frozen=True)
class Reading:
    """How text becomes tokens."""

    unit: str = "word"
    sentences: str = "auto"
    fold_case: bool = True

    def __post_init__(self) -> None:
        check_choice(self.unit, UNITS, "unit")
        check_choice(self.sentences, SPLITS, "way to find sentences")

    @property
    def plain(self) -> bool:
        return self.sentences == "plain"

    @property
    def by_character(self) -> bool:
        return self.unit == "character"

    def tokens(self, spellings: list[str]) -> list[str]:
        """What each spelling is counted as."""
        lines = "\n".join(spellings).replace("’", "'")
        return (lines.lower() if self.fold_case or self.plain else lines).split("\n")


class Coded(NamedTuple):
    """Sentence `i` is `codes[offsets[i]:offsets[i + 1]]`, its markers included."""

    codes: Ints
    offsets: Ints

    def only(self, kept: Bools) -> "Coded":
        """The sentences for which `kept` is true."""
        lengths = np.diff(self.offsets)
        return Coded(self.codes[np.repeat(kept, lengths)], np.append(0, lengths[kept].cumsum()))


class Written(NamedTuple):
    """How the tokens were written. A piece is twice a spelling's place, plus 1 after a space."""

    spellings: list[str]
    traits: Ints
    codes: Ints
    """The token that each spelling is counted as, or -1."""
    pieces: Ints
    """One for each code of a corpus of words. Empty for a corpus of characters."""


@dataclass(frozen=True, eq=False)
class Corpus:
    reading: Reading
    vocabulary: tuple[str, ...]
    """The three markers, then the tokens. A code is a place in this."""
    coded: Coded
    written: Written
    rules: tuple[str, ...]
    """For each text that is not blank, how its sentences were found."""
    words: "Corpus | None" = None
    """For a corpus of characters, the same text by word."""

    def __len__(self) -> int:
        """The number of tokens, markers aside."""
        return len(self.coded.codes) - (0 if self.reading.plain else 2 * self.n_sentences)

    @property
    def n_sentences(self) -> int:
        return len(self.coded.offsets) - 1

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {token: code for code, token in enumerate(self.vocabulary)}

    def encode(self, tokens: Iterable[str]) -> Ints:
        return np.array([self.code_of.get(token, UNKNOWN_CODE) for token in tokens], np.int32)

    def recode(self, other: "Corpus") -> Coded:
        """Another corpus in the codes of this one."""
        return Coded(self.encode(other.vocabulary).take(other.coded.codes), other.coded.offsets)

    def name(self, tokens: Iterable[str]) -> str:
        """A run of tokens as a label, in which a space is seen."""
        if self.reading.by_character:
            return "".join({" ": "␣", "␣": "⟨sign ␣⟩"}.get(token, token) for token in tokens)
        return " ".join(tokens)
