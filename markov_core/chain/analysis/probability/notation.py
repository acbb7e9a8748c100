"""Questions as a textbook writes them, such as `P(X3 = a, X5 in {b, c} | X1 = b)`.

The text is matched against a fixed grammar and the chain's own names. It is never evaluated.
"""

import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple, NoReturn

import numpy as np

from markov_core.caching import cached
from markov_core.chain.analysis.probability.events import Step, checked_step
from markov_core.chain.transitions import Transitions, names_of
from markov_core.errors import MarkovError, quoted
from markov_core.labels import label
from markov_core.probabilities import parse_number

MAX_QUESTION_LENGTH = 2_000

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge,
}  # fmt: skip
_RELATIONS = {
    "<=": "≤", ">=": "≥", "!=": "≠", "<>": "≠", "==": "=", "not in": "≠", "∉": "≠", "in": "=",
    "∈": "=", **{sign: sign for sign in "=≠<>≤≥"},
}  # fmt: skip
_NUMBER = r"(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?:/\d+)?"
_STEP = rf"X\s*_?\s*(?:\(({_NUMBER})\)|\[({_NUMBER})\]|\{{({_NUMBER})\}}|({_NUMBER}))"
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_AND = r",|;|&&?|∩|and\b"
_AFTER_NAME = re.compile(r"\s*(?:$|[,;&∩|)\]}=<>≤≥≠!∈])|\s+(?:and|or|given)\b", re.IGNORECASE)
_ANY_NAME = (
    r'"((?:[^"]|"")*)"'
    r"|[“‘'](.*?)[”’']"
    r"|([^,;&|)\]}=<>≤≥]+?)(?=\s*(?:[,;&|)\]}=<>≤≥]|$)| (?:and|or|given) )"
)
_LONGEST_NAME = 200


class At(NamedTuple):
    """The chain is in one of these states at this step or, if not `inside`, in none of them."""

    step: Step
    states: tuple[str, ...]
    inside: bool = True


class Time(NamedTuple):
    """The hitting time T of these states stands in this relation to a step."""

    states: tuple[str, ...]
    relation: str
    step: Step


Term = At | Time


class Question(NamedTuple):
    kind: Literal["probability", "law", "mean"]
    terms: tuple[Term, ...] = ()
    """The event whose probability is asked."""
    given: tuple[Term, ...] = ()
    step: Step = 0
    """The step whose law or mean is asked."""

    def renamed(self, names: Mapping[str, str]) -> "Question":
        terms, given = (
            tuple(term._replace(states=tuple(names[s] for s in term.states)) for term in part)
            for part in (self.terms, self.given)
        )
        return self._replace(terms=terms, given=given)


@cached
def state_numbers(chain: Transitions) -> list[Fraction]:
    """The numbers that name the states. A pair such as 2,5 is not one."""
    numbers = []
    for state in chain.states:
        try:
            numbers.append(parse_number(state.replace(",", "?")))
        except MarkovError:
            raise MarkovError(
                f"Means and comparisons need states that are numbers, and {quoted(state)} is not."
            ) from None
    return numbers


def parse_question(chain: Transitions, text: str, targets: object = ()) -> Question:
    """Read a question about this chain. A bare `T` is the hitting time of `targets`."""
    if len(text) > MAX_QUESTION_LENGTH:
        raise MarkovError(f"The question is over {MAX_QUESTION_LENGTH:,} characters. Shorten it.")
    aim = tuple(chain.states[at] for at in chain.positions_of(targets))
    return _Parser(chain, text, aim).question()


class _Parser:
    def __init__(self, chain: Transitions, text: str, targets: tuple[str, ...]) -> None:
        self.chain, self.text, self.targets, self.at = chain, text.strip(), targets, 0
        self.signs = self.text.translate(_SUBSCRIPTS)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(rf"\s*(?:{pattern})\s*", re.IGNORECASE).match(self.signs, self.at)
        self.at = found.end() if found else self.at
        return found

    def expected(self, what: str) -> NoReturn:
        rest = self.text[self.at :]
        place = f"at {quoted(rest)}" if rest else "at the end"
        raise MarkovError(f"The question needs {what} {place}. Write it like P(X3 = a | X1 = b).")

    def question(self) -> Question:
        if self.take(r"Var\s*[(\[{]"):
            raise MarkovError(
                "Ask for the mean, as in E[X3]. On Analyse the variance comes with it."
            )
        head = self.take(r"(P|Pr|ℙ|E|𝔼)\s*[(\[{]")
        mean, begun = bool(head and head[1] in "Ee𝔼"), self.at
        step = self.step()
        if step is not None and self.take(r"(?=[|)\]}]|given\b|$)"):
            asked = Question("mean" if mean else "law", step=step)
        elif mean:
            raise MarkovError(
                "E takes one step, as in E[X3]. For a mean hitting time, ask “Will it get there?”."
            )
        else:
            self.at = begun
            asked = Question("probability", self.terms())
        given = self.terms() if self.take(r"\||given\b") else ()
        if head and not self.take(r"[)\]}]"):
            self.expected("a comma, a bar or a closing bracket")
        if not self.take(r"\??$"):
            self.expected("nothing more")
        return asked._replace(given=given)

    def step(self) -> Step | None:
        found = self.take(_STEP)
        return None if found is None else self.checked(found[found.lastindex or 0])

    def checked(self, digits: str) -> Step:
        return checked_step(self.chain, parse_number(digits))

    def terms(self) -> tuple[Term, ...]:
        terms = self.term()
        while self.take(_AND):
            terms += self.term()
        return terms

    def relation(self) -> str:
        found = self.take("|".join(_RELATIONS)) or self.expected("=, ≠, in, <, ≤, > or ≥")
        return _RELATIONS[found[0].strip().lower()]

    def term(self) -> tuple[Term, ...]:
        if self.take(r"T_?"):
            return (self.time(),)
        if lower := self.take(rf"([-+−]?{_NUMBER})\s*(<=|<|≤)"):  # 1 < X3, and perhaps ≤ 4
            begun, step = self.at, self.step()
            step = self.expected("a step such as X3") if step is None else step
            above = At(step, self.beyond(">" if lower[2] == "<" else "≥", lower[1]))
            if not self.take("(?=[<≤])"):
                return (above,)
            self.at = begun
            return (above, *self.term())
        step = self.step()
        steps = [self.expected("a step such as X3, or T,") if step is None else step]
        relation = self.relation()
        while relation == "=" and not self.known() and (step := self.step()) is not None:
            steps.append(step)  # X1 = X2 = a
            if not self.take("==?"):
                self.expected("= and a state, since steps cannot be compared with each other,")
        states = self.compared(relation) if relation in COMPARISONS else self.states()
        return tuple(At(step, states, relation != "≠") for step in steps)

    def time(self) -> Time:
        bare = self.take(r"(?=[=<>≤≥])")
        states = self.targets if bare else self.states()
        if bare and not states:
            raise MarkovError("Say which states T waits for, as in T{a, b} ≤ 4.")
        relation = self.relation()
        if relation == "≠":
            self.expected("=, <, ≤, > or ≥ after T,")
        if self.take("T|∞|inf"):
            raise MarkovError(
                "For the chance of arriving ever, or first, ask “Will it get there?”."
            )
        step = self.take(_NUMBER) or self.expected("a number")
        return Time(states, relation, self.checked(step[0]))

    def compared(self, relation: str) -> tuple[str, ...]:
        state_numbers(self.chain)  # Named states are refused for that, before any missing number.
        bound = self.take(f"[-+−]?{_NUMBER}") or self.expected("a number")
        return self.beyond(relation, bound[0].strip())

    def beyond(self, relation: str, bound: str) -> tuple[str, ...]:
        chosen = COMPARISONS[relation](np.array(state_numbers(self.chain)), parse_number(bound))
        return tuple(names_of(self.chain, chosen))

    def states(self) -> tuple[str, ...]:
        if self.known() or not self.take(r"[{(\[]"):
            states = [self.state()]
            while self.take(r"or\b"):
                if not self.known() and self.step() is not None:
                    raise MarkovError(
                        "“or” joins states of one step, as in X2 = a or b. Between steps, ask for "
                        "the opposite, as in P(X2 ≠ a, X3 ≠ a), or use T, as in P(T{a} ≤ 3)."
                    )
                states.append(self.state())
            return tuple(states)
        if self.take("}"):
            return ()
        states = [self.state()]
        while self.take(r",|;|or\b"):
            states.append(self.state())
        if not self.take(r"[})\]]"):
            self.expected("a comma or }")
        return tuple(states)

    def known(self) -> str | None:
        """The longest name of a state that stands next, which may hold spaces and commas."""
        for end in range(min(len(self.text), self.at + _LONGEST_NAME), self.at, -1):
            if self.text[self.at : end] in self.chain.positions and _AFTER_NAME.match(
                self.text, end
            ):
                return self.text[self.at : end]
        return None

    def state(self) -> str:
        if name := self.known():
            self.at += len(name)
            return name
        found = self.take(_ANY_NAME) or self.expected("a state")
        name = self.text[slice(*found.span(found.lastindex or 0))].replace('""', '"')
        if name in self.chain.positions:
            return name
        alike = [state for state in self.chain.states if state.casefold() == name.casefold()]
        return alike[0] if len(alike) == 1 else self.chain.states[self.chain.position(name)]


def _name(state: str) -> str:
    return state if re.fullmatch(r"[\w.+-]+", state) else '"{}"'.format(state.replace('"', '""'))


def spell_term(term: Term) -> str:
    names, step = ", ".join(map(_name, term.states)), label(term.step)
    if isinstance(term, Time):
        return f"T{{{names}}} {term.relation} {step}"
    if len(term.states) == 1:
        return f"X{step} {'=' if term.inside else '≠'} {names}"
    return f"X{step} {'in' if term.inside else 'not in'} {{{names}}}"


def spell_question(question: Question) -> str:
    """Text that reads back as this question."""
    event = ", ".join(map(spell_term, question.terms)) or f"X{label(question.step)}"
    inside = " | ".join(filter(None, [event, ", ".join(map(spell_term, question.given))]))
    return f"E[{inside}]" if question.kind == "mean" else f"P({inside})"
