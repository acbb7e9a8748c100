"""How a distribution changes in continuous time, typeset."""

import numpy as np

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.files.export.code import latex_number, latex_text
from markov_core.numerics import Floats, top_k
from markov_core.probabilities import format_number
from markov_core.views.blocks import Blocks, Formula
from markov_core.views.sentences import Heading

MOST_LINES = 4

_MOST_TERMS = 4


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
