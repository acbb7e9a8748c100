"""Judging the model: the probability of a sentence, and perplexity on held-out text."""

import streamlit as st

from markov_core.errors import counted, listing, quoted
from markov_core.plots.text import SMOOTHING_NAMES, perplexity_lines, token_bars
from markov_core.probabilities import format_log, format_number, format_percent
from markov_core.text.model.held_out import Comparison
from markov_core.text.model.scoring import Score
from markov_core.text.ngram_model import NgramModel
from markov_core.views.host import progress
from pages.parts.stage.diagram import page_height
from pages.parts.text.state import about, kept
from pages.parts.widgets.display import answer, chart, note, notice, say, working

_SHOWN_TOKENS = 40


def show_score(model: NgramModel) -> None:
    text = st.text_area("Sentence to score", height=68, **kept("scored")) or ""
    if not text.strip():
        note("Type a sentence, or paste a passage. Until then, here is one that the model drew.")
        text = about(model, "example", None, lambda: model.generate(seed=1, length=30)[0])
    score = about(model, "score", text, lambda: model.score(text, _SHOWN_TOKENS))
    product = format_log(score.log_probability)
    answer(
        "Its probability is **{}**, and its perplexity over {} is **{}**.",
        product,
        counted(score.n_tokens, "token"),
        format_number(score.perplexity),
    )
    _explain_gaps(score)
    chart(token_bars(score.tokens, page_height(290)), "text_score", "Probability of each token")
    factors = " × ".join(format_number(chance, 3) for chance in score.tokens["probability"])
    working("{}{} = {}", factors, " × …" if score.n_tokens > len(score.tokens) else "", product)
    note("Perplexity is the number of equally likely tokens that would be as hard to guess among.")


def _explain_gaps(score: Score) -> None:
    unknown = f"The text never has {listing(score.unknown, joiner='or')}." if score.unknown else ""
    if score.impossible:
        context, token = map(quoted, score.impossible)
        unseen = f"In the text, {token} never follows {context}."
        notice("{} One 0 makes the product 0; smoothing gives it a chance.", unknown or unseen)
    elif unknown:
        note("{} Smoothing keeps a small share for an unknown token.", unknown)


def show_perplexity(model: NgramModel) -> None:
    def compare() -> Comparison:
        with progress("Scoring every n and smoothing") as report:
            return model.compare(report)

    settings = (model.smoothing.pseudocount, model.smoothing.discount)
    with st.container():
        found = about(model.corpus, "comparison", settings, compare)
        kind = str(found.held_out.min().idxmin())
        best = found.held_out[kind]
        answer(
            "On held-out text the lowest perplexity is **{}**, at **n = {}** with {}.",
            format_number(best.min(), 3),
            best.idxmin(),
            "no smoothing" if kind == "none" else SMOOTHING_NAMES[kind],
        )
    figure = perplexity_lines(found, page_height(420))
    chart(figure, "text_perplexity", "Held-out perplexity by n, a line for each smoothing")
    longest = found.training.index[-1]
    say(
        "At n = {} the counted text itself scores {}, yet {} of the held-out n-grams were never "
        "counted: that gap is overfitting. With pseudocounts, perplexity is lowest at n = {}.",
        longest,
        format_number(found.training[longest], 3),
        format_percent(found.unseen[longest], 2),
        found.held_out["pseudocount"].idxmin(),
    )
    note(
        "Counted: {}. Held out: {}, a tenth of the text; another tenth tuned the weights. With no "
        "smoothing, one unseen n-gram makes the perplexity infinite.",
        counted(found.counted_tokens, "token"),
        counted(found.held_out_tokens, "token"),
    )
