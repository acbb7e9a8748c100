"""An answer as formulas, to stand beside its numbers. They are found only when they are shown."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import values_in_words
from markov_core.errors import MarkovError, listing
from markov_core.family.chain_family import ChainFamily
from markov_core.files.export.code import latex_text
from markov_core.views.blocks import Block, Blocks, Formula, Later
from markov_core.views.host import remember
from markov_core.views.letters.entries import structural_values
from markov_core.views.text import Heading, Note

MAX_FORMULA_STATES = 40
MAX_POWER_STATES = 8
MOST_LINES = 8
LONGEST_FORMULA = 420
"""Characters of LaTeX, beyond which nobody would read it."""

_WIDEST_ROW = 130

Lines = Mapping[str, Any]
"""Each formula, by the LaTeX of what it is a formula for."""


def by_state(symbol: str, values: Any) -> Lines:
    r"""Lines for a Series, such as \pi(\text{sun})."""
    return {f"{symbol}({latex_text(state)})": value for state, value in values.items()}


def from_each_state(model: ChainModel, columns: Mapping[str, Any]) -> Lines:
    """Lines for some Series by state, the start's first. Those that say nothing are left out."""
    lines = {}
    for state in sorted(model.chain.states, key=lambda state: state != model.start):
        for name, values in columns.items():
            if values[state] not in (0, 1, math.inf):
                lines[latex_text(f"from {state}, {name}")] = values[state]
    return lines


def formulas(model: ChainModel, asked: object, question: Callable[[Any], Lines]) -> Blocks:
    """The blocks for an exact question, or none if the chain has no letters to keep.

    `asked` tells this question from others, so that a moving slider does not ask it again.
    """
    family, given = model.family, structural_values(model)
    if not family or len(given) == len(family.letters):
        return []

    def lines() -> Lines:
        from markov_core.family.members import formula_chain

        if len(model.chain) > MAX_FORMULA_STATES:
            raise MarkovError(f"Formulas are for up to {MAX_FORMULA_STATES} states.")
        return question(formula_chain(family, given)[0])

    return [_kept(model, asked, lambda: _typeset(model, lines()))]


def power_formulas(model: ChainModel) -> Blocks:
    """Pⁿ in n, or P(t) in t: the whole matrix if it fits, and the distribution from the start."""
    chain, start = model.chain, model.start
    if len(chain) > MAX_POWER_STATES or not chain.is_exact:
        return [
            Note("Formulas are given for up to {} states with exact entries.", MAX_POWER_STATES)
        ]

    def blocks() -> Blocks:
        import sympy

        from markov_core.family.formulas import time_letter
        from markov_core.family.typesetting import as_text

        family = model.family or ChainFamily.from_chain(chain)  # type: ignore[arg-type]
        given, time = structural_values(model), time_letter(family)
        table, lines = family.power(**given), {}
        shown = (table.T if model.by_columns else table).to_numpy().tolist()
        if max(sum(len(as_text(entry)) for entry in row) for row in shown) <= _WIDEST_ROW:
            lines[f"P({time})" if chain.is_continuous else f"P^{{{time}}}"] = sympy.ImmutableMatrix(
                shown
            )
        if not isinstance(start, str):
            shares = family.power(start, **given).items()
            lines |= {rf"\Pr(X_{{{time}}} = {latex_text(to)})": share for to, share in shares}
        elif not lines:
            chance = rf"\Pr(X_{{{time}}} = %s \mid X_0 = %s)"
            row = table.loc[start].items()
            lines = {chance % (latex_text(to), latex_text(start)): share for to, share in row}
        return _typeset(model, lines, "Each term comes from one eigenvalue. ")

    heading = Heading("At any time" if chain.is_continuous else "After any number of steps")
    return [heading, _kept(model, ("power", str(start), model.by_columns), blocks)]


def _kept(model: ChainModel, asked: object, make: Callable[[], Blocks]) -> Block:
    def attempt() -> Blocks:
        try:
            return make()
        except MarkovError as error:
            return [Note("No formula, only numbers. {}", error)]

    typed = (model.draft, model.rules) if model.family else model.chain
    inputs = typed, model.chain.is_continuous, structural_values(model), asked
    return Later(lambda: remember("formulas", inputs, attempt))


def _typeset(model: ChainModel, lines: Lines, opening: str = "") -> Blocks:
    from markov_core.family.typesetting import as_latex, to_sympy  # Only formulas wait for SymPy.

    if not lines:
        return []
    shown = {name: to_sympy(lines[name]) for name in list(lines)[:MOST_LINES]}
    rows = {f"{name} &= {as_latex(formula)}": formula for name, formula in shown.items()}
    if not (short := [r for r in rows if rows[r].is_Matrix or len(r) <= LONGEST_FORMULA]):
        raise MarkovError("It would be too long to read.")
    latex = "\\begin{aligned}\n" + " \\\\[6pt]\n".join(short) + "\n\\end{aligned}"
    left_out = f"These are {len(short)} of {len(lines)}. " * (len(short) < len(lines))
    return [Formula(latex, copyable=True), Note("{}", opening + left_out + _where(model, shown))]


def _where(model: ChainModel, shown: Lines) -> str:
    """At which sizes the formulas were found, and where they may fail."""
    from markov_core.family.formulas import poles
    from markov_core.family.typesetting import as_text

    def said(equations: list[Any]) -> str:
        texts = [f"{as_text(each.lhs)} = {as_text(each.rhs)}" for each in equations]
        return listing([text.replace("*", "·") for text in texts], 4, "or", str)

    given = structural_values(model)
    if not model.family or not model.letters:
        return ""
    changes = model.family.exceptions(**given)
    undefined = [
        pole for pole in poles(shown.values()) if pole not in changes and _in_range(pole, model)
    ]
    sentences = [
        given and f"For {values_in_words(model.letters, list(given))}.",
        changes and f"At {said(changes)} the classes change, so a formula may not hold.",
        undefined and f"None holds where it divides by 0, as at {said(undefined)}.",
    ]
    return " ".join(str(sentence) for sentence in sentences if sentence)


def _in_range(equation: Any, model: ChainModel) -> bool:
    """False for an equation such as p = 4, which no slider reaches."""
    letter = model.letters.get(str(equation.lhs))
    return letter is None or letter.span[0] <= float(equation.rhs) <= letter.span[1]
