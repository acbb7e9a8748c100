"""Any probability: an event at several steps, the law or mean of a step, or a hitting time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from msgspec import Meta
from scipy import sparse

from markov_core.chain.analysis.probability import questions
from markov_core.chain.analysis.probability.notation import (
    MAX_QUESTION_LENGTH,
    At,
    Question,
    Time,
    parse_question,
    spell_question,
    spell_term,
)
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.document.chain_model import ChainModel, Start
from markov_core.document.settings import Renaming, Settings
from markov_core.errors import MarkovError
from markov_core.labels import label
from markov_core.numerics import top_k
from markov_core.plots.chain.analysis import state_bars, step_curve
from markov_core.views.analyse import probability_working as working
from markov_core.views.analyse.solution import Solution, when_asked
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, Table
from markov_core.views.letters.formulas import Lines, by_state, formulas
from markov_core.views.phrases import number, numbers_by_state, spoken, start_words
from markov_core.views.sentences import Note, Sentence, Text, joined

_ORDERED = re.compile(r"[Xx][^\s=<>≤≥]*\s*(?!<>)[<>≤≥]|[<≤]=?\s*[Xx]")
_WHOLE = re.compile(r"-?\d+")
_DIGITS = 6
_MOST_NAMED = 4
_CURVE_POINTS = 25
_precisely = partial(number, digits=_DIGITS)


class ProbabilitySettings(Settings, key="analyse.probability"):
    text: Annotated[str, Meta(max_length=MAX_QUESTION_LENGTH)] = ""
    """By default, the chance of the last state at step 3."""
    steady: bool = False
    """Step 0 has the stationary distribution, and not the chain's start."""

    def text_of(self, model: ChainModel) -> str:
        usual = Question("probability", (At(3, model.chain.states[-1:]),))
        return self.text.strip() or spell_question(usual)

    def question(self, model: ChainModel) -> Question:
        """A bare T waits for the absorbing states, or else for the last."""
        chain = model.chain
        targets = list(chain.absorbing_states() or chain.states[-1:])
        return parse_question(chain, self.text_of(model), targets)

    def explicit(self, model: ChainModel) -> Self:
        if _ORDERED.search(self.text):
            return self  # Spelling it out would list only this chain's states.
        return replace(self, text=spell_question(self.question(model)))

    def followed(self, renaming: Renaming) -> Self:
        """The names in the text follow too."""
        followed = self if renaming else type(self)()
        # "X3 > 2" is about numbers, and must take in the states that a larger size adds.
        by_order = _ORDERED.search(self.text) and all(map(_WHOLE.fullmatch, renaming.values()))
        if self.text and not by_order and any(old != new for old, new in renaming.items()):
            with suppress(MarkovError):  # It cannot be read, and stays as it was typed.
                names = ContinuousChain(sparse.csr_array((len(renaming),) * 2), renaming)
                asked = parse_question(names, self.text, next(iter(renaming)))
                if (renamed := asked.renamed(renaming)) != asked:
                    return replace(followed, text=spell_question(renamed)[:MAX_QUESTION_LENGTH])
        return followed


def answer(model: ChainModel, settings: ProbabilitySettings) -> Answer:
    asked, start = settings.question(model), None if settings.steady else model.start
    origin = "In the steady state, " if start is None else f"From {start_words(start)}, "
    if any(questions.fixes_start(term) for term in asked.given):
        start, origin = None, ""
    view = _probability if asked.kind == "probability" else _law
    code = f"print(chain.ask({spell_question(asked)!r}{', start' * bool(start)}))"
    in_letters = formulas(model, (asked, start), lambda general: _in_letters(general, asked, start))
    # Spelled out, X3 > 2 would be a long list of states.
    spelled = settings.text.strip() if _ORDERED.search(settings.text) else spell_question(asked)
    shown = view(model, asked, start, origin, spelled)
    return replace(shown, python=[code], beside=() if model.chain.is_continuous else in_letters)


def _in_letters(chain: Any, asked: Question, start: Start | None) -> Lines:
    if start is None and any(isinstance(term, Time) for term in asked.terms + asked.given):
        return {}  # That would take a start that is itself a formula.
    if asked.kind == "probability":
        return {r"\text{probability}": questions.event_probability(chain, asked, start, True).value}
    law = questions.step_law(chain, asked, start, True)
    if asked.kind == "mean":
        return {r"\text{mean}": questions.moments(chain, law)[0]}
    return by_state("P", pd.Series(law, chain.index))


def _probability(
    model: ChainModel, asked: Question, start: Start | None, origin: str, spelled: str
) -> Answer:
    chain = model.chain
    found = Solution(chain, questions.event_probability, chain, asked, start)
    last = max(asked.terms, key=lambda term: term.step)

    def picture() -> Blocks:
        if isinstance(last, Time):
            return _arrivals(model, asked, last, start)
        law = Question("law", (), asked.given, last.step)
        return _bars(model, law, questions.step_law(chain, law, start, False))

    value = found.map(attrgetter("value"))
    return Answer(
        Sentence("{}{} = {}.", origin, spelled, value.bold(_precisely)),
        {"Probability": float(value.floats)},
        picture=[when_asked(chain, "the picture", picture)],
        working=lambda: working.of_event(model, asked, start, found.best),
    )


def _law(
    model: ChainModel, asked: Question, start: Start | None, origin: str, spelled: str
) -> Answer:
    chain = model.chain
    shares = Solution(chain, questions.step_law, chain, asked, start)
    law = shares.map(lambda values: pd.Series(values, chain.index))
    if asked.kind == "mean":
        moments = shares.map(partial(questions.moments, chain))
        numbers = dict(zip(("Mean", "Variance"), moments.floats, strict=True))
        mean, variance = (moments[at].bold(_precisely) for at in (0, 1))
        sentence = Sentence("{}{} = {}, and the variance is {}.", origin, spelled, mean, variance)
    else:
        numbers = numbers_by_state("Chance of {}", chain.states, shares.floats)
        sentence = Sentence("{}{}.", origin, _law_in_words(chain.states, asked, shares))
    table = Table(lambda: law.columns("Probability"), "The law of the step", digits=_DIGITS)
    return Answer(
        sentence,
        numbers,
        picture=[*_bars(model, asked, shares.floats, 290), table],
        working=lambda: working.of_law(model, asked, start, law.best),
    )


def _law_in_words(states: Sequence[str], asked: Question, shares: Solution) -> Text:
    likeliest = [at for at in top_k(shares.floats, _MOST_NAMED) if shares.floats[at]]
    parts = [Text("{} with {}", spoken(states[at]), shares[at].bold(number)) for at in likeliest]
    rest = ", and otherwise elsewhere" * (int(np.count_nonzero(shares.floats)) > len(parts))
    given = f", given {', '.join(map(spell_term, asked.given))}," * bool(asked.given)
    return Text("X{}{} is {}{}", label(asked.step), given, joined(parts), rest)


def _bars(model: ChainModel, asked: Question, shares: Any, height: int = 370) -> Blocks:
    title = f"Law of X{label(asked.step)}{', given the condition' * bool(asked.given)}"
    alt = "The chance of each state at that step"
    return [Figure(partial(state_bars, model.chain.states, shares, title), alt, height)]


def _arrivals(model: ChainModel, asked: Question, time: Time, start: Start | None) -> Blocks:
    chain = model.chain
    if chain.is_continuous:
        steps = np.linspace(0, float(2 * time.step) or 1, _CURVE_POINTS).tolist()
    else:
        steps = sorted(set(map(round, np.linspace(0, max(2 * time.step, 10), _CURVE_POINTS))))
    events = (asked._replace(terms=(Time(time.states, "≤", step),)) for step in steps)
    chances = [questions.event_probability(chain, event, start, False).value for event in events]
    curve = pd.Series(chances, pd.Index(steps, name="time" if chain.is_continuous else "step"))
    title = f"Chance of having arrived{', given the condition' * bool(asked.given)}"
    figure = Figure(
        lambda height: step_curve(curve, title, height, {label(time.step): time.step}),
        "The chance of having arrived by each step",
        350,
    )
    return [figure, Note("T is the first time in those states, and is 0 if it starts there.")]
