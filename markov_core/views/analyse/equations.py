"""A chain's equations, typeset. Names stay text, and an exact chain keeps its fractions."""

from collections.abc import Callable, Iterable
from typing import Any

from markov_core.chain.derived import best_entries, jump_matrix
from markov_core.chain.finite_chain import FiniteChain
from markov_core.files.export.code import latex_number
from markov_core.files.export.latex_names import latex_text
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.matrices import Numbers
from markov_core.probabilities import format_cell, format_number
from markov_core.views.analyse.solution import MOST_EXACT_STATES
from markov_core.views.blocks import Block, aligned
from markov_core.views.phrases import is_short_fraction
from markov_core.views.sentences import Note, Text


def tex(value: Any) -> str:
    r"""A short fraction, or else a decimal.

    >>> from fractions import Fraction
    >>> print(tex(Fraction(-1, 3)), tex(1234.5), tex(float("inf")))
    -\tfrac{1}{3} 1{,}234.5 \infty
    """
    if abs(value) >= TOO_LARGE:
        return r"\infty" if value == float("inf") else latex_text("over 1e308")
    text = str(value) if is_short_fraction(value) else format_number(value, 6)
    return latex_number(text).replace(",", "{,}")


def of(symbol: str, *states: str) -> str:
    return f"{symbol}({', '.join(map(latex_text, states))})"


def written_out(chain: FiniteChain, lines: Callable[["Equations"], Iterable[str]]) -> Block | Text:
    if len(chain) > MOST_EXACT_STATES:
        return Note("The equations are written out for up to {} states.", MOST_EXACT_STATES)
    return aligned(lines(Equations(chain)))


class Equations:
    def __init__(self, chain: FiniteChain) -> None:
        self.chain, self.entries = chain, best_entries(chain)
        self.moves = jump_matrix(chain) if chain.is_continuous else self.entries
        cells = [*self.entries.flat, *self.moves.flat]
        # A half is 1/2, but 0.721 is no clearer as 721/1000.
        self.decimals = (
            chain.is_exact
            and any(cell.denominator > 100 for cell in cells)
            and not any("/" in format_cell(cell) for cell in cells)
        )

    def number(self, value: Any) -> str:
        return latex_number(format_cell(value)) if self.decimals else tex(value)

    def weighted(self, weights: Numbers, symbol: str) -> str:
        terms = (
            ("" if weight == 1 else rf"{self.number(weight)}\,") + of(symbol, state)
            for weight, state in zip(weights, self.chain.states, strict=True)
            if weight
        )
        return " + ".join(terms) or "0"

    def first_step(self, symbol: str, at: int, timed: bool = False) -> str:
        """A state's value as the mean of the next state's, plus the wait for it if `timed`."""
        wait = tex(1 / self.entries[at].sum()) if timed and self.chain.is_continuous else "1"
        following = f"{wait} + " * timed + self.weighted(self.moves[at], symbol)
        return f"{of(symbol, self.chain.states[at])} &= {following}"

    def balance(self, at: int) -> str:
        """What flows out of a state flows into it."""
        leaving = rf"{self.number(self.entries[at].sum())}\," * self.chain.is_continuous
        inflow = self.weighted(self.entries[:, at], r"\pi")
        return leaving + of(r"\pi", self.chain.states[at]) + f" &= {inflow}"
