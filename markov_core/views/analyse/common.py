"""What the questions share: fractions beside decimals, lengths of time, and waiting to be asked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from markov_core.caching import cached_property
from markov_core.chain.transitions import Transitions
from markov_core.chain.units import plural
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.probabilities import format_number
from markov_core.views.blocks import Blocks, Later, Table
from markov_core.views.phrases import beside, number
from markov_core.views.sentences import Note

MOST_EXACT_STATES = 20
"""Fractions and equations are shown for chains up to this size."""
MOST_INSTANT_STATES = 500
"""Above this, a question that takes seconds waits to be asked."""


@dataclass(frozen=True)
class _Words:
    """Words for a sentence, worked out when it is shown."""

    make: Callable[[], str]

    def __str__(self) -> str:
        return self.make()


class Solved:
    """An answer in floats and, only once something shows it, in fractions.

    `solve(exact)` gives either. A sweep, which reads only the floats, never pays for fractions.
    """

    def __init__(self, chain: Transitions, solve: Callable[[bool], Any]) -> None:
        self._chain, self._solve = chain, solve
        self.floats = solve(False)

    @cached_property
    def best(self) -> Any:
        """In fractions, if the chain is small and exact and they are not too long to find."""
        try:
            small = len(self._chain) <= MOST_EXACT_STATES and self._chain.is_exact
            return self._solve(True) if small else self.floats
        except MarkovError:
            return self.floats

    def beside(self, pick: Callable[[Any], Any] = lambda whole: whole) -> object:
        """A part's fraction in brackets, or nothing, to follow its decimal in a sentence."""
        return _Words(lambda: beside(pick(self.best)))

    def columns(self, title: str, pick: Callable[[Any], Any] = lambda whole: whole) -> pd.DataFrame:
        """A column of decimals, and one of fractions unless those would read the same."""
        floats, best = pick(self.floats), pick(self.best)
        if self.best is self.floats or list(map(number, best)) == list(map(number, floats)):
            return pd.DataFrame({title: floats})
        return pd.DataFrame({title: floats, "exactly": best})


def side_by_side(*columns: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(columns, axis="columns")


def matrix_table(model: ChainModel, make: Callable[[], pd.DataFrame], alt: str) -> Table:
    """A matrix from each state to each other, the way round that the visitor writes it."""
    return Table(lambda: make().T if model.by_columns else make(), alt, "")


def duration(chain: Transitions, length: float) -> str:
    if length == TOO_LARGE:
        return f"a finite number of {plural(chain.unit)}, too large to compute (over 1e308)"
    return chain.duration(length)


def amount(value: float) -> str:
    """A number with the digits that a comparison needs: cents, or five decimals.

    >>> amount(48762.0912), amount(17.256937), amount(0.00123456789), amount(1200)
    ('48,762.09', '17.25694', '0.00123457', '1,200')
    """
    if 1 <= abs(value) < 1e12:
        whole, _, decimals = f"{value:,.{2 if abs(value) >= 1000 else 5}f}".partition(".")
        decimals = decimals if abs(value) >= 1000 and int(decimals) else decimals.rstrip("0")
        return f"{whole}.{decimals}".rstrip(".")
    return format_number(value, 6) if abs(value) < TOO_LARGE else number(value)


def when_asked(chain: Transitions, what: str, make: Callable[[], Blocks]) -> Later:
    """Blocks that come at once for a small chain, and after a click for a large one."""
    warning = Note("With {} states, {} can take several seconds.", f"{len(chain):,}", what)
    return Later(make, warning if len(chain) > MOST_INSTANT_STATES else None)


def calls(*methods: str) -> list[str]:
    """The lines of Python that print these methods of the chain."""
    return [f"print(chain.{method})" for method in methods]
