"""N-gram models of text. Each method calls the module that owns its question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, counted, whole_number
from markov_core.labels import label
from markov_core.numerics import Progress, Seed, progress_between
from markov_core.text.generation.writer import Sentence, Writer
from markov_core.text.model.context_chain import Contexts
from markov_core.text.model.held_out import Comparison, best_weights, compare, tuned_weights
from markov_core.text.model.lookup import count_table, follower_table
from markov_core.text.model.scoring import Score, score_text, working
from markov_core.text.model.smoothing import (
    Smoothing,
    backoff_model,
    checked_smoothing,
    distribution_after,
)
from markov_core.text.model.trie import NOWHERE, Trie, build_trie, node_of
from markov_core.text.tokens.corpus import FIRST_TOKEN, START, Corpus, Reading
from markov_core.text.tokens.reader import Texts, read_corpus, read_phrase, read_token

MAX_N = 6
MAX_NGRAMS = 24_000_000
"""The most n-grams, of all lengths up to n, that a text may have room for."""

Phrase = str | Sequence[str]
"""Text to be cut into tokens, or the tokens."""


class NgramModel:
    """The probability of each token, given the n - 1 before it. `fit_text` makes one."""

    def __init__(self, corpus: Corpus, trie: Trie, smoothing: Smoothing) -> None:
        self.corpus, self.trie, self.smoothing = corpus, trie, smoothing
        self.n, self.unit = len(trie.levels) - 2, corpus.reading.unit
        self.backoff = backoff_model(trie, self.n, smoothing, corpus.reading.plain)

    def __repr__(self) -> str:
        return f"<NgramModel with n = {self.n}, from {counted(len(self.corpus), 'token')}>"

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """The distinct tokens, without the markers."""
        return self.corpus.vocabulary[FIRST_TOKEN:]

    @property
    def shortest_copy(self) -> int:
        """A stretch of generated text counts as copied from this many tokens on."""
        return self._writer.shortest_copy

    def tokens(self, phrase: Phrase) -> list[str]:
        """A phrase as the model reads it."""
        return read_phrase(phrase, self.corpus)

    def distinct(self, length: int | None = None) -> int:
        """How many different n-grams were seen, or runs of another length."""
        length = self._length(length)
        return int(np.count_nonzero(self.trie.counts[slice(*self.trie.levels[length:][:2])]))

    def count(self, phrase: Phrase) -> int:
        """How often a run of up to n tokens was seen."""
        codes = self.corpus.encode(self.tokens(phrase))
        self._length(len(codes))
        node = node_of(self.trie, codes)
        return 0 if node == NOWHERE else int(self.trie.counts[node])

    def counts(
        self, search: str = "", length: int | None = None, most: int | None = None
    ) -> pd.DataFrame:
        """The n-grams that hold `search`, commonest first, with their unsmoothed probabilities.

        `length` chooses runs shorter than n, and `most` keeps only so many rows.
        """
        return count_table(self.corpus, self.trie, self._length(length), search, _most(most))

    def context(self, after: Phrase) -> list[str]:
        """The tokens of a phrase that bear on the next: its last sentence's last n - 1."""
        recent = self.tokens(after)[::-1][: self.n - 1]
        return (recent[: recent.index(START) + 1] if START in recent else recent)[::-1]

    def probability(self, token: str, after: Phrase = "") -> float:
        """P(token | after). A context shorter than n - 1 uses the lower order."""
        code = self.corpus.encode([read_token(label(token), self.corpus)])[0]
        context = self.corpus.encode(self.context(after))
        return float(distribution_after(self.backoff, context)[code])

    def working(self, token: str, after: Phrase = "") -> str:
        """The arithmetic of P(token | after), from the counts.

        >>> fit_text(["a b", "a c"], 2, smoothing="pseudocount").working("b", "a")
        'P(b | a) = (1 + 1) / (2 + 5) = 0.2857'
        """
        ngram = [*self.context(after), read_token(label(token), self.corpus)]
        return working(self.corpus, self.backoff, self.smoothing, ngram)

    def next_tokens(self, after: Phrase = "", most: int | None = None) -> pd.DataFrame:
        """The likeliest next tokens: their counts, and probabilities before and after smoothing.

        `after` is a phrase or a list of tokens, and `most` keeps only so many rows.
        """
        context = self.corpus.encode(self.context(after))
        chances = distribution_after(self.backoff, context)
        return follower_table(self.corpus, self.trie, context, chances, _most(most))

    def distribution(self, after: Phrase = "") -> pd.Series:
        """The probability of each token that may come next, largest first."""
        return self.next_tokens(after)["probability"]

    def score(self, text: Texts, most_rows: int | None = None) -> Score:
        """The probability of a text and of each of its tokens, end markers included.

        The result has the `tokens` as a table, cut to `most_rows`, and lists the `unknown` ones.
        """
        return score_text(self.corpus, self.backoff, text, most_rows)

    def perplexity(self, text: Texts) -> float:
        """One over the geometric mean of those probabilities; infinite if one is 0.

        The probabilities are those of `score`. Start markers are given, not predicted.
        """
        return self.score(text, most_rows=0).perplexity

    def compare(self, progress: Progress | None = None) -> Comparison:
        """Held-out perplexity on this model's text, for every n and smoothing.

        Of every ten sentences it counts eight, tunes the interpolation on one and scores one; V is
        that of the whole text. A plain stream is cut into passages, and a text of over a million
        tokens is sampled evenly.
        """
        return compare(self.corpus, MAX_N, self.smoothing, progress)

    def generate(
        self,
        count: int = 1,
        prompt: str = "",
        seed: Seed = None,
        *,
        temperature: float = 1.0,
        length: int | None = None,
        prefer_new: bool = False,
    ) -> list[str]:
        """`count` sentences that go on from the prompt by `length` tokens at most.

        The prompt may stand anywhere in a sentence, unless it begins with ⟨start⟩. Tokens are
        drawn in proportion to p^(1 / `temperature`). `prefer_new` draws up to 20 times as many
        sentences, and keeps first those with no copied stretch over 70% of their length. `seed`
        is a whole number or a NumPy `Generator`.

        A prompt that ends with a stop is followed by a new sentence, and an unknown word in it
        raises `MarkovError`. A temperature of 0 takes the likeliest token. ⟨unknown⟩ is never
        drawn, and no sentence is empty or opens with a sign that opens none in the text. By default
        `length` is 200 words or 1,000 characters, and for a plain stream 30 or 150.

        Each token gets the case and spacing that it mostly had after the same tokens. A quote or
        bracket that is still open is closed at the end, and one that closes nothing is left out.
        """
        return self._writer.write(count, prompt, seed, temperature, length, prefer_new).texts

    def explain(
        self, count: int = 1, prompt: str = "", seed: Seed = None, **options: Any
    ) -> list[Sentence]:
        """The sentences of `generate`, with each token's chance and rivals, and what is copied.

        It takes the arguments of `generate`. A stretch counts as copied if it is a whole sentence
        of the text, or is longer than n and has at least 6 tokens (25 by character).
        """
        return self._writer.explain(self._writer.write(count, prompt, seed, **options))

    @property
    def contexts(self) -> Contexts:
        return Contexts(self.corpus, self.trie, self.n)

    @cached_property
    def chain(self) -> MarkovChain:
        """The unsmoothed model as a chain whose states are its contexts.

        From `the fox` it writes `runs` and moves to `fox runs`. The end is absorbing, and so is the
        last context of a plain stream if nothing ever followed it.
        """
        return self.contexts.chain()

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.corpus, self.backoff)

    def _length(self, length: int | None) -> int:
        return self.n if length is None else whole_number(length, "The number of tokens", 1, self.n)


def _most(rows: int | None) -> int | None:
    return None if rows is None else whole_number(rows, "The number of rows", 1)


def fit_text(
    text: Texts,
    n: int = 3,
    unit: str = "word",
    smoothing: str = "none",
    *,
    sentences: str = "auto",
    fold_case: bool = True,
    pseudocount: float = 1,
    discount: float = 0.75,
    weights: Sequence[float] | None = None,
    held_out: Texts | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """Count the n-grams of one text or several, by "word" or by "character".

    `smoothing` is "none", "pseudocount", "interpolated" or "kneser-ney". Interpolation takes
    `weights` for the orders 1 to n, or tunes them on `held_out`, or else on a tenth of the text.
    Kneser-Ney is the interpolated form of Chen and Goodman (1999), with one `discount`.
    `sentences` end at "punctuation", with each "line", at either ("paragraph") or at </s>
    ("marked"); "auto" chooses for each text. "plain" is lower-case letters in one stream with no
    markers. Unless `fold_case` is false, "The" is counted as "the".

    Signs are tokens, and an opening quote differs from a closing one. `it's`, `well-known`, `3.14`,
    `Mr.` and `U.S.` are one token each; the known abbreviations are mostly English, and a word is
    cut after 100 characters. With `unit="character"`, a token is a letter with its accents, or a
    whole emoji, and a run of blanks is one space. Accents are composed (NFC). Chinese, Japanese,
    Thai, Lao, Khmer and Burmese have a token for each character, even by word.

    Interpolation rescales its `weights`, and keeps 1% for 1 / V; one more weight in front sets that
    share, which may be 0. The tuning is expectation-maximisation. An order whose context was never
    seen drops out, and the other weights are rescaled. Under Kneser-Ney the lower orders count the
    different tokens that came before, but an n-gram that opens a sentence keeps its count. There,
    and with no smoothing, an unseen context uses its longest seen ending.

    >>> model = fit_text("The fox runs home. The owl runs away.", n=3)
    >>> model.probability("home", after="runs"), model.generate(prompt="the owl")
    (0.5, ['The owl runs away.'])
    """
    n = whole_number(n, "n", 1, MAX_N)
    settings = checked_smoothing(smoothing, n, pseudocount, discount, weights)
    reading = Reading(unit, sentences, fold_case)
    corpus = read_corpus(text, reading, progress_between(progress, 0, 0.5))
    trie = count_ngrams(corpus, n, progress_between(progress, 0.5, 0.75))
    return smoothed(corpus, trie, settings, held_out, progress_between(progress, 0.75, 1))


def count_ngrams(corpus: Corpus, n: int, progress: Progress | None = None) -> Trie:
    if not len(corpus):
        raise MarkovError("The text is empty, or has no words. Paste or upload some text.")
    size = int(np.diff(corpus.coded.offsets).max()) if corpus.reading.plain else len(corpus)
    if size < n:
        raise MarkovError(
            f"The text has only {counted(size, 'token')}, fewer than n = {n}. "
            "Lower n, or use a longer text."
        )
    room = np.cumsum([min(len(corpus), len(corpus.vocabulary) ** k) for k in range(1, n + 1)])
    if room[-1] > MAX_NGRAMS:
        raise MarkovError(
            f"At n = {n}, {counted(len(corpus), 'token')} could make more than {MAX_NGRAMS:,} "
            f"n-grams, which would take too much memory. Lower n to {sum(room <= MAX_NGRAMS)}, or "
            "use a part of the text."
        )
    return build_trie(corpus.coded, len(corpus.vocabulary), n, progress)


def smoothed(
    corpus: Corpus,
    trie: Trie,
    settings: Smoothing,
    held_out: Texts | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """The model of these counts. Interpolation with no weights has them tuned."""
    n = len(trie.levels) - 2
    if settings.kind == "interpolated" and settings.weights is None:
        if held_out is None:
            weights = tuned_weights(corpus, n, progress)
        else:
            coded = corpus.recode(read_corpus(held_out, corpus.reading))
            if not len(coded.codes):
                raise MarkovError("The held-out text is empty. Give some, or leave it out.")
            weights = best_weights(trie, n, coded, corpus.reading.plain)
        settings = replace(settings, weights=weights)
    return NgramModel(corpus, trie, settings)
