"""Any probability: the typed question, and menus that read and write the same text."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from markov_core.chain.analysis.probability.events import checked_step
from markov_core.chain.analysis.probability.notation import At, Question, Term, Time, spell_question
from markov_core.errors import MarkovError
from markov_core.views.analyse.probability import ProbabilitySettings
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.chain_controls import start_control
from pages.parts.widgets.display import horizontal, note
from pages.parts.widgets.form import UNLABELLED, Form, button, choose_states, select

_KINDS = {"probability": "The chance that", "law": "The law at", "mean": "The mean at"}
_RELATIONS = {
    "in": "is in",
    "out": "is not in",
    "≤": "has reached",
    ">": "has not reached",
    "=": "first reaches",
}
_HELP = (
    "For example `P(X3 = a, X5 in {b, c} | X1 = b)`, `P(X3 | X1 = a, X5 = c)`, `E[X3]`, "
    "`P(X2 >= 3)`, or `P(T{a} <= 4)` for the first time in a."
)


def probability_controls() -> None:
    form, model = Form(ProbabilitySettings), workspace().model
    text = form.settings.text_of(model)
    with horizontal("bottom"):
        if not form.settings.steady:
            start_control()
        form.toggle("steady", "In the steady state")
    form.text("text", "Type the question", text, help=_HELP)
    with suppress(MarkovError):  # The answer says what is wrong with the text.
        _menus(form.settings.question(model))


def _store(asked: Question) -> None:
    workspace().change(ProbabilitySettings, text=spell_question(asked))


def _menus(asked: Question) -> None:
    def change_kind(kind: Any) -> None:
        step = max((term.step for term in asked.terms), default=asked.step)
        terms = (At(step, workspace().chain.states[-1:]),) if kind == "probability" else ()
        _store(Question(kind, terms, asked.given, step))

    note("Or put it together:")
    with horizontal(gap="xsmall"):
        field = asked.kind, change_kind, "probability kind"
        select("What to find", _KINDS, *field, width=190, **UNLABELLED)
        if asked.kind != "probability":
            _step("probability step", asked.step, lambda step: _store(asked._replace(step=step)))
    for part in ("terms", "given"):
        if part == "given" and asked.given:
            note("given that")
        for at in range(len(getattr(asked, part))):
            _term_row(asked, part, at)
    with horizontal("bottom"):
        if asked.kind == "probability":
            _add_button("And", asked, "terms")
        _add_button("Given", asked, "given")


def _step(key: str, step: float, store: Callable[[Any], None]) -> None:
    chain = workspace().chain
    bound = bind(key, float(step), lambda value: store(checked_step(chain, value or 0)))
    st.html("Time" if chain.is_continuous else "Step", width="content")
    st.number_input("At step", 0.0, step=1.0, format="%.16g", width=62, **bound, **UNLABELLED)


def _term_row(asked: Question, part: str, at: int) -> None:
    terms: tuple[Term, ...] = getattr(asked, part)
    term, key = terms[at], f"probability {part} {at}"

    def put(*new: Term) -> None:
        changed: Any = {part: (*terms[:at], *new, *terms[at + 1 :])}
        _store(asked._replace(**changed))

    def relate(relation: str) -> None:
        if relation in ("in", "out"):
            put(At(term.step, term.states, relation == "in"))
        else:
            put(Time(term.states, relation, term.step))

    def move(states: tuple[str, ...]) -> None:
        put(term._replace(states=states))

    relation = term.relation if isinstance(term, Time) else "in" if term.inside else "out"
    relations = {relation: f"has T {relation} this, for"} | _RELATIONS
    with horizontal(gap="xxsmall"):
        _step(f"{key} step", term.step, lambda step: put(term._replace(step=step)))
        select("It", relations, relation, relate, f"{key} relation", width=150, **UNLABELLED)
        choose_states("These states", term.states, move, f"{key} states", **UNLABELLED)
        last, about = part == "terms" and len(terms) == 1, "Remove this line"
        button("✕", put, key=f"{key} remove", help=about, type="tertiary", disabled=last)


def _add_button(label: str, asked: Question, part: str) -> None:
    terms: tuple[Term, ...] = getattr(asked, part)
    step = max((term.step for term in terms), default=0) + 1
    added: Any = {part: (*terms, At(step, workspace().chain.states[:1]))}
    button(label, _store, asked._replace(**added), icon="add", type="tertiary")
