"""The sums that take a distribution from one step to the next, typeset."""

from typing import Any

import numpy as np

from markov_core.chain.analysis.transient import inflows
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted
from markov_core.files.export.code import latex_number, latex_text
from markov_core.numerics import Floats, top_k
from markov_core.probabilities import format_cell, format_number
from markov_core.views.blocks import Blocks, Formula
from markov_core.views.sentences import Heading

MOST_LINES = 4
"""In a larger chain, only the sum for one state is written out."""
DIGITS = 8

_MOST_TERMS = 8
_MOST_EXACT_STATES = _MOST_EXACT_STEPS = 30
_LONGEST_EXACT = 14


def written_out(model: ChainModel, shares: Floats, step: int, into: str | None) -> Blocks:
    """`shares` is the distribution at `step`."""
    chain, exact = model.chain, _exact_shares(model, step)
    targets = range(len(chain))
    if len(chain) > MOST_LINES:
        at = chain.position(into) if into else int(np.argmax(shares @ chain.matrix))
        targets = range(at, at + 1)
    typed = [cell for row in model.draft.cells for cell in row] if model.draft else []
    # Beside 1/3, a half is 1/2 and not 0.5; so it is if it was typed that way.
    fractions = exact is not None and any(
        "/" in text for text in [*typed, *map(format_cell, {*chain.entries(True).flat, *exact})]
    )
    lines = []
    for target in targets:
        chances, held = inflows(chain, shares, target)
        if exact is not None:
            column = chain.entries(True)[:, target]
            chances, held = column[column > 0], exact[column > 0]
        name = latex_text(chain.states[target])
        lines.append(rf"{name}\colon\quad & {_sum_of_products(chances, held, fractions)}")
    return [
        Heading("From step {} to step {}", f"{step:,}", f"{step + 1:,}"),
        Formula(r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"),
    ]


def _exact_shares(model: ChainModel, step: int) -> Any:
    """The distribution in fractions, if the chain is exact and they are short."""
    if len(model.chain) > _MOST_EXACT_STATES or step > _MOST_EXACT_STEPS:
        return None
    try:
        shares = model.discrete.distribution(model.start, step, exact=True).to_numpy()
    except MarkovError:
        return None
    short = all(share.denominator < 10 ** (_LONGEST_EXACT // 2 + 2) for share in shares)
    return shares if short else None


def _sum_of_products(chances: Any, held: Any, fractions: bool) -> str:
    flows = chances * held
    shown = top_k(flows.astype(float), _MOST_TERMS)

    def typeset(value: Any) -> str:
        text = str(value) if fractions else ""
        fits = 0 < len(text) <= _LONGEST_EXACT
        return latex_number(text if fits else format_number(value, DIGITS))

    terms = [rf"{typeset(chances[at])} \times {typeset(held[at])}" for at in shown]
    if len(flows) > len(shown):
        terms.append(latex_text(counted(len(flows) - len(shown), "smaller term")))
    return f"{' + '.join(terms) or latex_text('nothing leads here')} = {typeset(flows.sum())}"
