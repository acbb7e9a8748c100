"""The visitor's hidden Markov model and typed observations. Every change can be undone."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, cast

import streamlit as st

from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.draft import ModelDraft
from markov_core.hmm.model import HiddenMarkovModel
from pages.parts.state.history import History

SAMPLE_KEY = "hidden_sample"
"""Another page can put a sample's title under this key, and this page will open on it."""
SOURCE_KEY = "hidden_source"

_OPENING_SAMPLE = "Dishonest casino"
_KEPT_KIND = "hidden-state page"
_KEPT_TEXTS = ("title", "typed", "typed_states", "story")


@dataclass(frozen=True)
class Work:
    title: str
    draft: ModelDraft
    model: HiddenMarkovModel
    """The last valid one."""
    simulator: HiddenMarkovModel
    """What simulations draw from. Adopting a trained model leaves it, and so leaves the data."""
    typed: str
    typed_states: str = ""
    story: str = ""


@dataclass
class Bench:
    work: Work
    history: History[Work] = field(default_factory=History)

    def change(self, **parts: Any) -> None:
        changed = replace(self.work, **parts)
        if changed != self.work:
            self.history.record(self.work)
            self.work = changed

    def edit(self, draft: ModelDraft) -> None:
        """Keep what was typed. The model follows it whenever it is valid."""
        if draft != self.work.draft:
            title, model = self.work.title.removesuffix(", edited") + ", edited", draft.model()
            models = {"model": model, "simulator": model} if model else {}
            self.change(draft=draft, title=title, story="", **models)

    def load(self, model: HiddenMarkovModel, title: str, **parts: Any) -> None:
        fresh = {"model": model, "simulator": model, "title": title, "story": ""}
        self.change(draft=ModelDraft.of(model), **fresh | parts)

    def load_sample(self, title: str) -> None:
        self.change(**vars(_sample(title)))

    def travel(self, back: bool) -> None:
        self.work = self.history.travel(self.work, back)


def bench() -> Bench:
    state = st.session_state
    if "hidden bench" not in state:
        state["hidden bench"] = Bench(_sample(state.get(SAMPLE_KEY, _OPENING_SAMPLE)))
    if SAMPLE_KEY in state:
        state["hidden bench"].load_sample(state.pop(SAMPLE_KEY))
        state[SOURCE_KEY], state["hidden_view"] = "Typed", "Decode"
    return cast("Bench", state["hidden bench"])


@cache
def _sample(title: str) -> Work:
    story, model, observed = hidden_samples()[title]
    return Work(title, ModelDraft.of(model), model, model, " ".join(observed), story=story)
