"""The Text page's views, by name."""

from dataclasses import replace

from markov_core.views.answer import Answer
from markov_core.views.ngram import generate, inside, scores
from markov_core.views.ngram.settings import Choices, TextSettings
from markov_core.views.ngram.study import Study, description
from markov_core.views.text import Text

VIEWS = {
    "generate": ("Generate", generate.answer),
    "next": ("Next token", inside.next_token),
    "counts": ("Counts", inside.counts),
    "chain": ("Chain", inside.chain),
    "score": ("Score", scores.score),
    "perplexity": ("Perplexity", scores.perplexity),
}


def answer(study: Study, settings: TextSettings, choices: Choices) -> Answer:
    found = VIEWS[settings.view][1](study, settings, choices)
    model = study.model
    title = Text("**{}**, by {}, with n = {}.", study.title, model.unit, model.n)
    provenance = [title, *description(model)]
    return replace(found, python=[*study.python, *found.python], provenance=provenance)
