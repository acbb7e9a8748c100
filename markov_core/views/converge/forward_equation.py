"""How a distribution changes in continuous time, and P(t) in closed form, typeset."""

import numpy as np

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.files.export.code import latex_number, latex_text
from markov_core.numerics import Floats, top_k
from markov_core.probabilities import format_number
from markov_core.views.blocks import Blocks, Formula
from markov_core.views.text import Heading, Note

MOST_LINES = 4
MAX_FORMULA_STATES = 6

_MOST_TERMS = 4
_SIDE_BY_SIDE = 400
"""Characters of LaTeX in a row of the matrix, beyond which each entry gets its own line."""


def forward_equation(chain: ContinuousChain, shares: Floats, time: float) -> Blocks:
    """Kolmogorov's forward equation for the likeliest states, with this time's numbers in it."""
    leaving, lines = chain.sparse.sum(axis=1), []

    def typeset(value: float) -> str:
        return latex_number(format_number(value))

    for state in top_k(shares, MOST_LINES):
        rates = chain.sparse[:, [state]].toarray().ravel()
        sources, inflow, outflow = (
            np.flatnonzero(rates),
            rates @ shares,
            leaving[state] * shares[state],
        )
        terms = [rf"{typeset(rates[at])} \times {typeset(shares[at])}" for at in sources]
        gain = " + ".join(terms) if 0 < len(terms) <= _MOST_TERMS else typeset(inflow)
        loss = rf" - {typeset(leaving[state])} \times {typeset(shares[state])}" * bool(
            leaving[state]
        )
        change = 0 if np.isclose(inflow, outflow, 1e-11, 0) else inflow - outflow
        lines.append(
            rf"{latex_text(chain.states[state])}\colon\quad & {gain}{loss} = {typeset(change)}"
        )
    return [
        Heading("Change per {} after {}: flow in less flow out", chain.unit, chain.duration(time)),
        Formula(r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"),
    ]


def as_formulas(model: ChainModel) -> Blocks:
    """P(t) for a small chain with exact rates."""
    from markov_core.family.chain_family import ChainFamily
    from markov_core.family.typesetting import as_latex

    chain = model.chain
    if len(chain) > MAX_FORMULA_STATES or not chain.is_exact:
        said = "P(t) is given as a formula for up to {} states whose rates were typed."
        return [Note(said, MAX_FORMULA_STATES)]
    try:
        table = ChainFamily.from_chain(chain).power().map(as_latex)
    except MarkovError as error:
        return [Note("{}", error)]
    rows = [" & ".join(row) for row in (table.T if model.by_columns else table).to_numpy()]
    latex = r"P(t) = \begin{pmatrix}" + r" \\[1ex] ".join(rows) + r"\end{pmatrix}"
    if max(map(len, rows)) > _SIDE_BY_SIDE:
        lines = [
            rf"{latex_text(source)} \to {latex_text(target)}\colon\quad & {entry}"
            for (source, target), entry in table.stack().items()  # type: ignore[misc]
        ]
        latex = r"\begin{aligned}" + r" \\[1ex] ".join(lines) + r"\end{aligned}"
    return [Heading("At any time t"), Formula(latex)]
