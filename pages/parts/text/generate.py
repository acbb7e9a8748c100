"""Generated text, each token of which shows what else might have been drawn."""

import html
from typing import Any

import streamlit as st

from markov_core.errors import counted
from markov_core.probabilities import format_percent
from markov_core.text.generation.writer import Piece, Sentence
from markov_core.text.ngram_model import NgramModel
from markov_core.text.tokens.corpus import Corpus
from pages.parts.state.workspace import workspace
from pages.parts.text.state import about, kept, setting
from pages.parts.widgets.display import answer, note, notice, opened
from pages.parts.widgets.download import download
from pages.parts.widgets.start import seed_control

MAX_SENTENCES = 20
MAX_LENGTH = 300
_BAR = 10


def show(model: NgramModel) -> None:
    length_key = f"length_{model.unit}"
    st.session_state.setdefault(f"text_{length_key}", 40 if model.unit == "word" else 120)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        prompt = st.text_input("Begin with", max_chars=MAX_LENGTH, **kept("prompt"))
        st.slider("Temperature", 0.0, 2.0, step=0.1, width=170, **kept("temperature"))
        seed = seed_control()
        if not workspace().presenting and (menu := opened("Options", "text_options")):
            menu.slider("Sentences to generate", 1, MAX_SENTENCES, **kept("count"))
            menu.slider("Most tokens in each", 1, MAX_LENGTH, **kept(length_key))
            menu.toggle("Prefer new sentences", **kept("prefer_new"))
    options = {name: setting(name) for name in ("count", "temperature", "prefer_new")}
    options |= {"prompt": prompt, "seed": seed, "length": setting(length_key)}
    sentences, markup = about(model, "sentences", options, lambda: _written(model, options))
    _verdict(model, sentences)
    st.html(markup)
    note(
        "Point at a token, tap it or reach it with Tab to see what else might have come. Shading "
        "marks a whole sentence, or {} or more, copied from the text.",
        counted(model.shortest_copy, "token"),
    )
    if not workspace().presenting:
        text = "".join(f"{sentence.text}\n" for sentence in sentences)
        download("Download", "generated.txt", lambda: text)


def _verdict(model: NgramModel, sentences: list[Sentence]) -> None:
    pieces = [piece for sentence in sentences for piece in sentence.pieces if piece.token]
    copied = sum(piece.stretch is not None for piece in pieces) / len(pieces)
    answer(
        "Drawn at random, **{} of {}** {} new; {} of the tokens lie in copied stretches.",
        new := sum(not sentence.is_copy for sentence in sentences),
        counted(len(sentences), "passage" if model.corpus.reading.plain else "sentence"),
        "is" if new == 1 else "are",
        format_percent(copied, 2),
    )
    if not new:
        drawn = [piece.probability for piece in pieces if piece.probability is not None]
        notice(
            "These are all copies: with n = {}, {} of the draws had only one token to choose. For "
            "new text, lower n, add text, smooth, or prefer new sentences under Options.",
            model.n,
            format_percent(drawn.count(1) / len(drawn) if drawn else 1, 2),
        )


def _written(model: NgramModel, options: dict[str, Any]) -> tuple[list[Sentence], str]:
    with st.spinner("Writing"):
        sentences = model.explain(**options)
    lines = [
        "".join(_token(piece, model.corpus) for piece in sentence.pieces)
        + ("" if sentence.is_complete else " …")
        for sentence in sentences
    ]
    paragraphs = "".join(f"<p dir='auto'>{line}</p>" for line in lines)
    return sentences, f"<div class='generated'>{paragraphs}</div>"


def _token(piece: Piece, corpus: Corpus) -> str:
    """The piece as escaped HTML. The style sheet shows `data-odds` on hover and on focus."""
    shade = "" if piece.stretch is None else f"copied-{piece.stretch % 2}"
    text = html.escape(piece.text)
    if piece.token is None or piece.probability is None:
        return f"<span class='{shade} {'given' if piece.token else ''}'>{text}</span>"
    rows = dict(piece.alternatives) | {piece.token: piece.probability}
    odds = "&#10;".join(
        html.escape(
            f"{'█' * round(_BAR * chance):░<{_BAR}} {format_percent(chance, 2):>6}  "
            f"{corpus.name([token])}{'  ← drawn' if token == piece.token else ''}"
        )
        for token, chance in rows.items()
    )
    return f"<span class='token {shade}' tabindex='0' data-odds='{odds}'>{text}</span>"
