"""The controls that make the model, and those that ask about it."""

from functools import partial

import streamlit as st

from markov_core.plots.text import SHOWN_TOKENS, SMOOTHING_NAMES
from markov_core.text.ngram_model import NgramModel
from markov_core.text.tokens.corpus import START, UNKNOWN
from markov_core.text.tokens.reader import extended
from markov_core.views.display import DisplaySettings
from markov_core.views.text.generate import USUAL_LENGTH
from markov_core.views.text.settings import Choices, TextSettings
from markov_core.views.text.study import RULES
from pages.parts.stage.slider import live_slider
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, literal, menu
from pages.parts.widgets.form import UNLABELLED, Form, button

_SPLITS = {
    "auto": "Found automatically",
    **{rule: f"End {ends}" for rule, ends in RULES.items() if rule != "marked"},
    "plain": "Plain: letters only, no markers",
}


def model_controls(form: Form[TextSettings], choices: Form[Choices]) -> None:
    settings = form.settings
    choices.select("unit", "Tokens", widget=st.radio, horizontal=True, **UNLABELLED)
    choices.slider("n", "n", inline=True)
    form.select("smoothing", "Smoothing", SMOOTHING_NAMES)
    if settings.smoothing == "pseudocount":
        form.number("pseudocount", "Added to every count", step=0.1)
    elif settings.smoothing == "kneser-ney":
        form.slider("discount", "Taken from every count", 0.05)
    elif settings.smoothing == "interpolated":
        form.toggle("tune", "Tune weights on held-out text")
        for order, weight in enumerate(settings.weights[: choices.settings.n + 1]):
            if not settings.tune:
                label, key = f"Order {order}" if order else "Even", f"text.weight.{order}"
                live_slider(label, weight, 0.0, 1.0, 0.01, key, partial(_weigh, order), inline=True)
    if not workspace().presenting:
        choices.select("sentences", "Sentences", _SPLITS)
        plain = choices.settings.sentences == "plain"
        choices.toggle("fold_case", "Count “The” as “the”", disabled=plain)


def _weigh(order: int, weight: float, gesture: str) -> None:
    weights = list(workspace()[TextSettings].weights)
    weights[order] = weight
    workspace().change(TextSettings, gesture, weights=tuple(weights))


def question_controls(form: Form[TextSettings], choices: Form[Choices], model: NgramModel) -> None:
    view = form.settings.view

    def options() -> None:
        form.number("count", "Sentences to generate")
        length = form.settings.length or USUAL_LENGTH[model.unit]
        form.number("length", "Most tokens in each", length)
        form.toggle("prefer_new", "Prefer new sentences")

    with horizontal("bottom"):
        if view == "generate":
            choices.text("prompt", "Begin with")
            form.slider("temperature", "Temperature", 0.1, width=190)
            form.seed()
            if not workspace().presenting:
                menu("Options", "text options", 260, options)
        elif view == "counts":
            choices.text("search", "Search for a word or phrase")
        elif view == "score":
            choices.text("scored", "Sentence to score", height=68)
        elif view != "perplexity":
            choices.text("context", "Context")
            if not model.corpus.reading.plain:
                button("Start a sentence", choices.setter(context=START))
    if view == "next" and not workspace()[DisplaySettings].hidden:
        _go_on(choices, model)


def _go_on(choices: Form[Choices], model: NgramModel) -> None:
    phrase = choices.settings.context
    with horizontal(gap="xsmall"):
        st.caption("Go on with", width="content")
        for at, token in enumerate(model.next_tokens(phrase, SHOWN_TOKENS).index):
            if token != UNKNOWN:
                go_on = choices.setter(context=extended(phrase, token, model.corpus))
                button(literal(model.corpus.name([token])), go_on, key=f"text token {at}")
