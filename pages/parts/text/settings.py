"""The controls that make the model, and the model that they make."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from markov_core.errors import counted
from markov_core.numerics import Progress
from markov_core.plots.text import SMOOTHING_NAMES
from markov_core.probabilities import format_number
from markov_core.text.model.smoothing import MAX_PSEUDOCOUNT, Smoothing, checked_smoothing
from markov_core.text.model.trie import Trie
from markov_core.text.ngram_model import MAX_N, NgramModel, count_ngrams, smoothed
from markov_core.text.tokens.corpus import UNITS, Corpus, Reading
from markov_core.text.tokens.reader import read_corpus
from markov_core.views.host import progress, remember
from pages.parts.state.workspace import workspace
from pages.parts.text.state import about, kept, setting
from pages.parts.widgets.display import note

_SPLITS = {
    "auto": "Found automatically",
    "punctuation": "End at punctuation",
    "line": "One on each line",
    "plain": "Plain: letters only, no markers",
}
_LONG_TEXT = 1_000_000


def model_controls() -> None:
    st.segmented_control("Tokens", UNITS, required=True, width="stretch", **kept("unit"))
    st.segmented_control("n", range(1, MAX_N + 1), required=True, width="stretch", **kept("n"))
    names = SMOOTHING_NAMES
    kind = st.selectbox(
        "Smoothing", list(names), format_func=names.__getitem__, **kept("smoothing")
    )
    if kind == "pseudocount":
        label, most = "Added to every count", float(MAX_PSEUDOCOUNT)
        st.number_input(label, 1e-6, most, step=0.1, format="%g", **kept(kind))
    elif kind == "kneser-ney":
        st.slider("Taken from every count", 0.05, 1.0, step=0.05, **kept("discount"))
    elif kind == "interpolated" and not st.toggle("Tune weights on held-out text", **kept("tune")):
        for order in range(1, setting("n") + 1):
            st.session_state.setdefault(f"text_weight_{order}", 0.5)
            st.slider(f"Weight of order {order}", 0.0, 1.0, step=0.05, **kept(f"weight_{order}"))
    if not workspace().presenting:
        split = st.selectbox(
            "Sentences", list(_SPLITS), format_func=_SPLITS.__getitem__, **kept("sentences")
        )
        st.checkbox("Count “The” as “the”", disabled=split == "plain", **kept("fold_case"))


def fitted_model(texts: tuple[str, ...]) -> NgramModel:
    """Reading, counting and smoothing are each done again only when their own settings change."""
    reading = Reading(setting("unit"), setting("sentences"), setting("fold_case"))
    n, smoothing = setting("n"), _smoothing()

    @contextmanager
    def working(label: str) -> Iterator[Progress | None]:
        remember("text model", None, lambda: None)  # Free the old model first.
        with progress(label) as report:
            yield report if sum(map(len, texts)) > _LONG_TEXT else None

    def read() -> Corpus:
        with working("Reading the text") as report:
            return read_corpus(texts, reading, report)

    def count() -> Trie:
        with working("Counting n-grams") as report:
            return count_ngrams(corpus, n, report)

    def smooth() -> NgramModel:
        with working("Smoothing") as report:
            return smoothed(corpus, trie, smoothing, progress=report)

    corpus = remember("text corpus", (texts, reading), read)
    trie = about(corpus, "counts", n, count)
    return about(corpus, "model", (n, smoothing), smooth)


def _smoothing() -> Smoothing:
    kind, n = setting("smoothing"), setting("n")
    by_hand = kind == "interpolated" and not setting("tune")
    weights = [setting(f"weight_{order}") for order in range(1, n + 1)] if by_hand else None
    return checked_smoothing(kind, n, setting("pseudocount"), setting("discount"), weights)


def describe(model: NgramModel) -> None:
    corpus, weights = model.corpus, model.smoothing.weights
    parts = "" if corpus.reading.plain else f" in {counted(corpus.n_sentences, 'sentence')}"
    note("{}{}; {} different.", counted(len(corpus), "token"), parts, f"{len(model.vocabulary):,}")
    if weights:
        orders = ", ".join(format_number(weight, 2) for weight in weights[1:])
        even = format_number(weights[0], 2)
        note("Weights from order 1 up: {}; spread evenly: {}.", orders, even)
