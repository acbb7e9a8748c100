"""Judging the model: the probability of a sentence, and perplexity on held-out text."""

from functools import partial

from markov_core.errors import counted, listing, quoted
from markov_core.plots.text import SMOOTHING_NAMES, perplexity_chart, score_chart
from markov_core.probabilities import format_log, format_number, format_percent
from markov_core.text.model.held_out import Comparison
from markov_core.views.answer import Answer
from markov_core.views.blocks import Figure
from markov_core.views.host import progress, remember
from markov_core.views.sentences import Note, Notice, Sentence, Text, Working
from markov_core.views.text.inside import working
from markov_core.views.text.settings import Choices, TextSettings
from markov_core.views.text.study import Study

_SHOWN_TOKENS = 40


def score(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    model, text = study.model, choices.scored
    remarks: list[Text] = []
    if not text.strip():
        remarks.append(Note("Type a sentence. Until then, here is one that the model drew."))
        text = model.generate(seed=1, length=30)[0]
    found = model.score(text, _SHOWN_TOKENS)
    unknown = f"The text never has {listing(found.unknown, joiner='or')}." if found.unknown else ""
    if found.impossible:
        context, token = map(quoted, found.impossible)
        why = unknown or f"In the text, {token} never follows {context}."
        remarks.append(Notice("{} One 0 makes the product 0; smoothing gives it a chance.", why))
    elif unknown:
        remarks.append(Note("{} Smoothing keeps a small share for an unknown token.", unknown))
    product = format_log(found.log_probability)
    factors = [format_number(chance, 3) for chance in found.tokens["probability"]]
    factors += ["…"] * (found.n_tokens > len(factors))
    return Answer(
        Sentence(
            "Its probability is **{}**, and its perplexity over {} is **{}**.",
            product,
            counted(found.n_tokens, "token"),
            format_number(found.perplexity),
        ),
        {"Log probability": found.log_probability, "Perplexity": found.perplexity},
        remarks,
        [Figure(partial(score_chart, found), "Probability of each token", 270)],
        below=[
            Working("{} = {}", " × ".join(factors), product),
            Note(
                "Perplexity is the number of equally likely tokens that are as hard to guess among."
            ),
        ],
        working=lambda: working(model, found.ngrams),
        python=[f"score = model.score({text!r})", "print(score.tokens, score.perplexity)"],
    )


def perplexity(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    def compare() -> Comparison:
        with progress("Scoring every n and smoothing") as report:
            return study.model.compare(report)

    inputs = (study.model.corpus, settings.pseudocount, settings.discount)
    found = remember("text comparison", inputs, compare)
    kind, longest = str(found.held_out.min().idxmin()), found.training.index[-1]
    best = found.held_out[kind]
    parts = (found.counted_tokens, found.held_out_tokens, found.tuning_tokens)
    alt = "Held-out perplexity by n, a line for each smoothing"
    overfitting = Text(
        "At n = {} the counted text itself scores {}, yet {} of the held-out n-grams were never "
        "counted: that gap is overfitting. With pseudocounts, perplexity is lowest at n = {}.",
        longest,
        format_number(found.training[longest], 3),
        format_percent(found.unseen[longest], 2),
        found.held_out["pseudocount"].idxmin(),
    )
    split = Note(
        "Counted: {}. Held out: {}. Used to tune the weights: {}. With no smoothing, one unseen "
        "n-gram makes the perplexity infinite.",
        *(f"{counted(part, 'token')} ({format_percent(part / sum(parts), 2)})" for part in parts),
    )
    return Answer(
        Sentence(
            "On held-out text the lowest perplexity is **{}**, at **n = {}** with {}.",
            format_number(best.min(), 3),
            best.idxmin(),
            "no smoothing" if kind == "none" else SMOOTHING_NAMES[kind],
        ),
        {"Lowest perplexity": best.min(), "Best n": best.idxmin()},
        picture=[Figure(partial(perplexity_chart, found), alt)],
        below=[overfitting, split],
        python=["print(model.compare().held_out)"],
    )
