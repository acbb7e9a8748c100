"""An answer as formulas, to stand beside its numbers. They are found only when they are shown."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import values_in_words
from markov_core.errors import MarkovError, listing
from markov_core.family.chain_family import ChainFamily
from markov_core.files.export.latex_names import latex_text
from markov_core.views.blocks import Block, Blocks, Formula, Later
from markov_core.views.host import remember
from markov_core.views.sentences import Heading, Note

MAX_FORMULA_STATES = 40
MAX_POWER_STATES = 8
MOST_LINES = 12
MOST_TERMS = 60
"""In all the long polynomials together."""
LONGEST_LATEX = 4_000

_WIDEST_ROW = 130

Lines = Mapping[str, Any]
"""Each formula, by the LaTeX of what it is a formula for."""


def by_state(symbol: str, values: Any) -> Lines:
    r"""Lines for a Series, such as \pi(\text{sun})."""
    return {f"{symbol}({latex_text(state)})": value for state, value in values.items()}


def at_the_start(model: ChainModel, columns: Mapping[str, Any]) -> Lines:
    """Lines for some Series by state, at each state of the start. 0, 1 and ∞ need no formula.

    If the start leaves none, they are for the other states.
    """

    def lines(states: Iterable[str]) -> Lines:
        return {
            latex_text(f"from {state}, {name}"): values[state]
            for state in states
            for name, values in columns.items()
            if values[state] not in (0, 1, math.inf)
        }

    return lines(model.start_shares) or lines(model.chain.states)


def formulas(model: ChainModel, asked: object, question: Callable[[Any], Lines]) -> Blocks:
    """The blocks for an exact question, or none if the chain has no letters to keep.

    `asked` tells this question from others, so that a moving slider does not ask it again.
    """
    family, given = model.family, model.held_values
    if not family or len(given) == len(family.letters):
        return []

    def lines() -> Lines:
        from markov_core.family.symbolic.members import formula_chain

        if len(model.chain) > MAX_FORMULA_STATES:
            raise MarkovError(f"Formulas are for up to {MAX_FORMULA_STATES} states.")
        return question(formula_chain(family, given)[0])

    return [_kept(model, asked, lambda: _typeset(model, lines(), _where_classes_change))]


def power_formulas(model: ChainModel) -> Blocks:
    """Pⁿ in n, or P(t) in t: the whole matrix if it fits, and the distribution from the start."""
    chain, start = model.chain, model.start
    if len(chain) > MAX_POWER_STATES or not chain.is_exact:
        return [
            Note("Formulas are given for up to {} states with exact entries.", MAX_POWER_STATES)
        ]

    def blocks() -> Blocks:
        import sympy

        from markov_core.family.symbolic.formulas import time_letter
        from markov_core.family.symbolic.typesetting import as_text

        family = model.family or ChainFamily.from_chain(chain)  # type: ignore[arg-type]
        given, time = model.held_values, time_letter(family)
        table, lines = family.power(**given), {}
        shown = (table.T if model.by_columns else table).to_numpy().tolist()
        if max(sum(len(as_text(entry)) for entry in row) for row in shown) <= _WIDEST_ROW:
            power = f"P({time})" if chain.is_continuous else f"P^{{{time}}}"
            lines[power] = sympy.ImmutableMatrix(shown)
        if not isinstance(start, str):
            shares = family.power(start, **given).items()
            lines |= {rf"\Pr(X_{{{time}}} = {latex_text(to)})": share for to, share in shares}
        elif not lines:
            chance = rf"\Pr(X_{{{time}}} = %s \mid X_0 = %s)"
            row = table.loc[start].items()
            lines = {chance % (latex_text(to), latex_text(start)): share for to, share in row}
        return _typeset(model, lines, _where_eigenvalues_meet)

    heading = Heading("At any time" if chain.is_continuous else "After any number of steps")
    return [heading, _kept(model, ("power", str(start), model.by_columns), blocks)]


def _kept(model: ChainModel, asked: object, make: Callable[[], Blocks]) -> Block:
    def attempt() -> Blocks:
        try:
            return make()
        except MarkovError as error:
            return [Note("No formula, only numbers. {}", error)]

    typed = (model.draft, model.rules) if model.family else model.chain
    inputs = typed, model.chain.is_continuous, model.held_values, asked
    return Later(lambda: remember("formulas", inputs, attempt))


def _typeset(model: ChainModel, lines: Lines, caveat: Callable[[ChainModel, Lines], str]) -> Blocks:
    from markov_core.family.symbolic.typesetting import (  # Only formulas wait for SymPy.
        aligned,
        to_sympy,
    )

    if not lines:
        return []
    shown = {name: to_sympy(lines[name]) for name in list(lines)[:MOST_LINES]}
    latex = aligned(shown, MOST_TERMS) or aligned(shown := dict([*shown.items()][:1]), MOST_TERMS)
    if not latex or len(latex) > LONGEST_LATEX:
        raise MarkovError("It would be too long to read.")
    given = list(model.held_values)
    sentences = (
        f"These are the first {len(shown)} of {len(lines)}." * (len(shown) < len(lines)),
        f"For {values_in_words(model.letters, given)}." * bool(given),
        caveat(model, shown),
    )
    return [Formula(latex, copyable=True), Note("{}", " ".join(filter(None, sentences)))]


def _where_classes_change(model: ChainModel, _: Lines) -> str:
    changes = model.family.exceptions(**model.held_values) if model.family else []
    said = _equations(model, changes)
    return said and f"At {said} the classes change, so a formula may not hold."


def _where_eigenvalues_meet(model: ChainModel, shown: Lines) -> str:
    from markov_core.family.symbolic.formulas import poles

    said = _equations(model, poles(shown.values()))
    return "Each term comes from one eigenvalue." + (said and f" It does not hold at {said}.")


def _equations(model: ChainModel, equations: list[Any]) -> str:
    """In words, without any such as p = 4 that is far out of range."""
    from markov_core.family.symbolic.typesetting import as_text

    texts = [
        f"{as_text(left)} = {as_text(right)}".replace("*", "·")
        for left, right in (equation.args for equation in equations)
        if not (letter := model.letters.get(str(left))) or right <= max(1, letter.span[1])
    ]
    return listing(texts, 4, "or", str)
