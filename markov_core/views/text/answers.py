"""The Text page's views, by name."""

from dataclasses import replace

from markov_core.views.answer import Answer
from markov_core.views.sentences import Text
from markov_core.views.text import generate, inside, scores
from markov_core.views.text.settings import Choices, TextSettings
from markov_core.views.text.study import Study, description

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
