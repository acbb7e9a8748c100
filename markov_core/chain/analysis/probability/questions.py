"""Answers to questions in the notation of `notation.py`.

A hitting time is an event at one step of a chain that also remembers whether it has arrived, so
the same forward and backward passes answer for it.
"""

from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.analysis.probability import events
from markov_core.chain.analysis.probability.events import Conditional, Event
from markov_core.chain.analysis.probability.notation import (
    At,
    Question,
    Term,
    Time,
    parse_question,
    state_numbers,
)
from markov_core.chain.derived import with_entries
from markov_core.chain.transitions import Transitions, state_mask, state_series
from markov_core.errors import MarkovError
from markov_core.linalg.matrices import Numbers, edges, from_edges, full, group_totals
from markov_core.numerics import Bools, Ints

MAX_TIMES = 3
"""How many different hitting times one question may hold. Each doubles the states."""


class _Augmented(NamedTuple):
    """A chain whose states also say, a bit each, which sets of targets it has reached."""

    chain: Transitions
    start: object
    original: Ints
    reached: dict[frozenset[str], Bools]


def _augmented(chain: Transitions, asked: Question, start: object, exact: bool) -> _Augmented:
    times = [term for term in asked.terms + asked.given if isinstance(term, Time)]
    sets, size = list(dict.fromkeys(frozenset(term.states) for term in times)), len(chain)
    if not sets:
        return _Augmented(chain, start, np.arange(size), {})
    if len(sets) > MAX_TIMES:
        raise MarkovError(f"A question may hold up to {MAX_TIMES} hitting times. Leave one out.")
    known = {term.step: state_mask(chain, term.states) for term in asked.given if fixes_start(term)}
    matrix, (_, shares) = chain.entries(exact), events.initial_law(chain, start, known, 0, exact)
    bits = sum(state_mask(chain, list(states)) << bit for bit, states in enumerate(sets))
    memory, original = np.divmod(np.arange(size << len(sets)), size)
    tails, heads, chances = edges(matrix[original])
    joined = from_edges(
        tails, (memory[tails] | np.take(bits, heads)) * size + heads, chances, len(memory), matrix
    )
    first = full(len(memory), 0, matrix)
    first[bits * size + np.arange(size)] = shares
    reached = {states: memory >> bit & 1 == 1 for bit, states in enumerate(sets)}
    stages = [
        ", ".join(
            f"{'after' if flags >> bit & 1 else 'before'} {' or '.join(sorted(states))}"
            for bit, states in enumerate(sets)
        )
        for flags in range(1 << len(sets))
    ]
    names = [f"{state} ({stage})" for stage in stages for state in chain.states]
    return _Augmented(with_entries(chain, joined, names), first, original, reached)


def fixes_start(term: Term) -> bool:
    """Whether it puts the chain in one state at step 0."""
    return isinstance(term, At) and term.inside and term.step == 0 and len(term.states) == 1


def simplified(chain: Transitions, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """The same event, with each hitting time only at most, or more than, some step."""
    simple: list[Term] = []
    for term in terms:
        if isinstance(term, At) or term.relation in "≤>":
            simple.append(term)
            continue
        # In continuous time, no one moment after 0 has any probability.
        before = term.step if chain.is_continuous and term.step else term.step - 1
        if term.relation == "<":
            simple.append(Time(term.states, "≤", before) if before >= 0 else At(0, ()))
        elif before >= 0:
            simple.append(Time(term.states, ">", before))
        simple += [Time(term.states, "≤", term.step)] * (term.relation == "=")
    return tuple(simple)


def _event(chain: Transitions, joined: _Augmented, terms: tuple[Term, ...]) -> Event:
    event: Event = {}
    for term in simplified(chain, terms):
        if isinstance(term, At):
            allowed = (state_mask(chain, list(term.states)) == term.inside)[joined.original]
        else:
            allowed = joined.reached[frozenset(term.states)] == (term.relation == "≤")
        event = events.intersection(event, {term.step: allowed})
    return event


def event_probability(
    chain: Transitions, asked: Question, start: object, exact: bool
) -> Conditional:
    joined = _augmented(chain, asked, start, exact)
    event, condition = _event(chain, joined, asked.terms), _event(chain, joined, asked.given)
    return events.conditional(joined.chain, event, condition, joined.start, exact)


def step_law(chain: Transitions, asked: Question, start: object, exact: bool) -> Numbers:
    joined = _augmented(chain, asked, start, exact)
    condition = _event(chain, joined, asked.given)
    law = events.smoothed(joined.chain, asked.step, condition, joined.start, exact)
    return group_totals(law, joined.original)


def moments(chain: Transitions, law: Numbers) -> tuple[Any, Any]:
    """The mean and variance of the numbers that name the states."""
    values = np.array(state_numbers(chain), dtype=law.dtype)
    mean = (law * values).sum(keepdims=True).item()
    return mean, (law * (values - mean) ** 2).sum(keepdims=True).item()


def ask(chain: Transitions, question: str, start: object = None, *, exact: bool = False) -> Any:
    """Answer a question written as a textbook would: a number, or a Series for the law of a step.

    | Question | Meaning |
    | --- | --- |
    | `P(X3 = a, X5 in {b, c})` | a probability; also `≠`, `not in`, and `<` or `≥` for numbers |
    | `P(X3)` | the law of step 3 |
    | `E[X3]` | its mean, for states that are numbers |
    | `P(T{a, b} <= 4)` | the chance of having been in a or b by step 4, counting step 0 |

    Any of them may end with a bar and a condition. A name may be put in double quotes.

    Args:
        question: the text.
        start: as for `probability`.
        exact: answer with fractions.

    >>> from markov_core import example
    >>> example("Weather").ask("P(T{snow} <= 2 | X0 = rain)", exact=True)
    Fraction(1, 2)
    """
    asked = parse_question(chain, question)
    if asked.kind == "probability":
        return event_probability(chain, asked, start, exact).value
    law = step_law(chain, asked, start, exact)
    if asked.kind == "mean":
        return moments(chain, law)[0]
    return state_series(chain, law, "probability")
