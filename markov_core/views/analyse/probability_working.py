"""The working behind any probability: the chain rule, and Bayes' rule for the law of a step."""

import math
from typing import Any

import pandas as pd

from markov_core.chain.analysis.probability import questions
from markov_core.chain.analysis.probability.events import Conditional, Step
from markov_core.chain.analysis.probability.notation import At, Question, Term, Time, state_numbers
from markov_core.document.chain_model import ChainModel, Start
from markov_core.files.export.latex_names import latex_text
from markov_core.labels import label
from markov_core.linalg.matrices import is_exact
from markov_core.views.analyse.equations import of, tex
from markov_core.views.analyse.solution import MOST_EXACT_STATES, Solution, matrix_table
from markov_core.views.blocks import Block, Blocks, Columns, Formula, Table, aligned
from markov_core.views.sentences import Heading, Note, Text

_SIGNS = {"≤": r"\le", "≥": r"\ge"}
_MOST_LISTED = 6
_MOST_SUMMED = 12


def _term(term: Term) -> str:
    names = [*map(latex_text, term.states[:_MOST_LISTED]), r"\dots"][: len(term.states)]
    listed, step = ", ".join(names), label(term.step)
    if isinstance(term, Time):
        return f"T_{{{listed}}} {_SIGNS.get(term.relation, term.relation)} {step}"
    if len(names) == 1:
        return f"X_{{{step}}} " + ("=" if term.inside else r"\ne") + f" {listed}"
    return f"X_{{{step}}} " + (r"\in" if term.inside else r"\notin") + rf" \{{{listed}\}}"


def _chance(event: Any, given: Any = ()) -> str:
    sides = (", ".join(dict.fromkeys(map(_term, terms))) for terms in (event, given))
    return "P(" + r" \mid ".join(filter(None, sides)) + ")"


def _pinned(terms: list[Term]) -> str | None:
    """The one state that these terms allow, if they name it."""
    pins = [one.states for one in terms if isinstance(one, At) and one.inside]
    alone = len(pins) == len(terms) and len(set(pins)) == 1 and len(pins[0]) == 1
    return pins[0][0] if alone else None


def _product(model: ChainModel, terms: tuple[Term, ...], factors: dict[Step, Any]) -> list[str]:
    """A line for each step's chance given the earlier ones, and one for their product."""
    simple, lines = questions.simplified(model.chain, terms), []
    known: list[Term] = []
    for step, factor in factors.items():
        now, power = [term for term in simple if term.step == step], ""
        if (source := _pinned(known)) and (target := _pinned(now)):
            gap = label(step - known[0].step)
            symbol = f"P_{{{gap}}}" if model.chain.is_continuous else f"P^{{{gap}}}"
            power = of("P" if symbol == "P^{1}" else symbol, source, target) + " = "
        lines.append(f"{_chance(now, known)} &= {power}{tex(factor)}")
        # By the Markov property, a known state makes the earlier steps irrelevant.
        timed = any(isinstance(term, Time) for term in simple)
        known = now if _pinned(now) and not timed else known + now
    if len(factors) > 1:
        product = r" \times ".join(map(tex, factors.values()))
        lines.append(rf"\text{{product}} &= {product} = {tex(math.prod(factors.values()))}")
    return lines


def _by_first_arrivals(model: ChainModel, time: Time, start: Start | None) -> Blocks:
    """The events T = 0, T = 1 and so on are disjoint, so their chances add up."""

    chain, firsts = model.chain, [Time(time.states, "=", step) for step in range(time.step + 1)]
    events = (Question("probability", (term,)) for term in firsts)
    values = [
        Solution(chain, questions.event_probability, chain, one, start).best.value for one in events
    ]
    lines = [
        f"{_chance([term])} &= {tex(value)}" for term, value in zip(firsts, values, strict=True)
    ]
    total = f"{_chance([time._replace(relation='≤')])} &= {' + '.join(map(tex, values))}"
    return [
        Heading("By the step of first arrival"),
        aligned([*lines, f"{total} = {tex(sum(values))}"]),
    ]


def of_event(model: ChainModel, asked: Question, start: Start | None, found: Conditional) -> Blocks:
    blocks, (term, *others) = _by_chain_rule(model, asked, found), asked.terms + asked.given
    if others:
        return blocks
    if isinstance(term, At):
        return [*blocks[:2], *of_law(model, Question("law", step=term.step), start, None)]
    listed = not model.chain.is_continuous and term.step <= _MOST_SUMMED
    if not listed:
        return blocks
    return [*_by_first_arrivals(model, term, start), *(blocks if term.relation != "≤" else ())]


def _by_chain_rule(model: ChainModel, asked: Question, found: Conditional) -> Blocks:
    joint: Blocks = [
        Heading("The event and the condition together" if asked.given else "By the chain rule"),
        aligned(_product(model, asked.terms + asked.given, found.joint)),
    ]
    note = Note(
        "Each line follows the distribution to its step, keeps the states that are allowed there, "
        "and rescales them to sum to 1."
    )
    if not asked.given:
        return [*joint, note]
    condition: Blocks = [
        Heading("The condition"),
        aligned(_product(model, asked.given, found.condition)),
    ]
    top, bottom = (tex(math.prod(part.values())) for part in (found.joint, found.condition))
    quotient = rf"{_chance(asked.terms, asked.given)} = {top} \div {bottom} = {tex(found.value)}"
    return [Columns([joint, condition]), Formula(quotient), note]


def of_law(model: ChainModel, asked: Question, start: Start | None, law: Any) -> Blocks:
    chain, step = model.chain, label(asked.step)
    given = questions.simplified(chain, asked.given)
    blocks: list[Block | Text] = []
    if any(term.step > asked.step for term in given):
        blocks += _by_bayes(model, asked._replace(given=given), start, law)
    elif given:
        said = "Follow the distribution to each step of the condition, keep the states allowed "
        blocks.append(Text(said + "there, rescale them to sum to 1, and go on to step {}.", step))
    else:
        matrix = f"P_{{{step}}}" if chain.is_continuous else f"P^{{{step}}}"
        blocks.append(Formula(rf"P(X_{{{step}}} = j) = \sum_i P(X_0 = i)\, {matrix}(i, j)"))
        if len(chain) <= MOST_EXACT_STATES and not chain.is_continuous:
            power = Solution(chain, model.discrete.power, asked.step)
            table = matrix_table(model, lambda: power.best, "A power of the matrix")
            blocks += [Heading("P to the power {}", step), table]
    if asked.kind == "mean" and len(chain) <= MOST_EXACT_STATES:
        pairs = zip(state_numbers(chain), law, strict=True)
        terms = " + ".join(rf"{tex(value)} \times {tex(share)}" for value, share in pairs if share)
        mean = questions.moments(chain, law.to_numpy())[0]
        blocks.append(Formula(f"E[X_{{{step}}}] = {terms} = {tex(mean)}"))
    return blocks


def _by_bayes(model: ChainModel, asked: Question, start: Start | None, law: Any) -> Blocks:
    chain, exact = model.chain, is_exact(law.to_numpy())
    earlier = tuple(term for term in asked.given if term.step <= asked.step)
    later = tuple(term for term in asked.given if term.step > asked.step)
    forward = questions.step_law(chain, asked._replace(given=earlier), start, exact)
    evidence = Question("probability", later, earlier)
    joint = law * questions.event_probability(chain, evidence, start, exact).value
    possible = forward > 0
    columns = {
        "Given the earlier steps": forward[possible],
        "× chance of the later steps": joint[possible] / forward[possible],
        "= product": joint[possible],
        "÷ the products' sum": law[possible],
    }
    return [Heading("By Bayes' rule"), Table(lambda: pd.DataFrame(columns), "Bayes' rule by state")]
