"""How probable a text is, token by token."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError
from markov_core.text.model.smoothing import BackoffModel, score
from markov_core.text.tokens.corpus import FIRST_TOKEN, START_CODE, Coded, Corpus
from markov_core.text.tokens.reader import Texts, read_corpus


class Score(NamedTuple):
    tokens: pd.DataFrame
    """A row for each token and end marker: its context, itself and its probability."""
    n_tokens: int
    log_probability: float
    """Natural logarithm."""
    unknown: list[str]
    """The tokens that the model has never seen."""
    impossible: tuple[str, str] | None
    """The context and token of the first probability of 0."""
    ngrams: list[list[str]]
    """For each row of `tokens`, the tokens of its context and then itself."""

    @property
    def perplexity(self) -> float:
        return float(np.exp(-self.log_probability / self.n_tokens))


def score_text(corpus: Corpus, backoff: BackoffModel, texts: Texts, most_rows: int | None) -> Score:
    read = read_corpus(texts, corpus.reading)
    if not len(read):
        raise MarkovError("There is no text to score. Type or paste some.")
    coded: Coded = corpus.recode(read)
    chances = score(backoff, coded)[0]
    predicted = np.flatnonzero(coded.codes != START_CODE)

    def ngram(at: int) -> list[str]:
        opening = coded.offsets[np.searchsorted(coded.offsets, at, side="right") - 1]
        codes = read.coded.codes[max(opening, at - backoff.n + 1) : at + 1]
        return [read.vocabulary[code] for code in codes]

    def named(at: int) -> tuple[str, str]:
        return read.name(ngram(at)[:-1]), read.name(ngram(at)[-1:])

    shown = predicted[:most_rows].tolist()
    rows = [(*named(at), chances[at]) for at in shown]
    least = int(chances.argmin())
    return Score(
        pd.DataFrame(rows, columns=["context", "token", "probability"]),
        len(predicted),
        float(np.log(chances).sum()) if chances[least] else -np.inf,
        [token for token in read.vocabulary[FIRST_TOKEN:] if token not in corpus.code_of],
        None if chances[least] else named(least),
        [ngram(at) for at in shown],
    )
