"""What the questions share: fractions beside decimals, and waiting to be asked."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from markov_core.caching import cached_property
from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.views.blocks import Blocks, Later, Table
from markov_core.views.phrases import beside, duration, number
from markov_core.views.sentences import Note, Text

MOST_EXACT_STATES = 20
"""Fractions and equations are shown for chains up to this size."""
MOST_INSTANT_STATES = 500
"""Above this, a question that takes seconds waits to be asked."""


class Solution:
    """`solve(*arguments, exact=...)` in floats and, only once something shows it, in fractions.

    A sweep, which reads only the floats, never pays for fractions.

    >>> from markov_core import example
    >>> chain = example("City and suburbs")
    >>> str(Solution(chain, chain.stationary)["city"].bold(number))
    '0.375 (3/8)'
    """

    def __init__(self, chain: Transitions, solve: Callable[..., Any], *arguments: object) -> None:
        self._chain, self._solve = chain, partial(solve, *arguments)

    @cached_property
    def floats(self) -> Any:
        return self._solve(exact=False)

    @cached_property
    def best(self) -> Any:
        """In fractions, if the chain is small and exact and they are not too long to find."""
        with suppress(MarkovError):
            if len(self._chain) <= MOST_EXACT_STATES and self._chain.is_exact:
                return self._solve(exact=True)
        return self.floats

    def map(self, derive: Callable[[Any], Any]) -> "Solution":
        return Solution(self._chain, lambda exact: derive(self.best if exact else self.floats))

    def __getitem__(self, key: object) -> "Solution":
        return self.map(lambda whole: whole[key])

    def __str__(self) -> str:
        """In a sentence, it is its fraction in brackets, or nothing."""
        return beside(self.best)

    def bold(self, spell: Callable[[Any], str] | None = None) -> Text:
        """A number as `spell` writes it, by default as a length of time, and then its fraction."""
        said = spell(self.floats) if spell else duration(self._chain, self.floats)
        return Text("**{}**{}", said, self)

    def columns(self, title: str) -> pd.DataFrame:
        """A column of decimals, and one of fractions unless those would read the same."""
        floats, best = self.floats, self.best
        if best is floats or list(map(number, best)) == list(map(number, floats)):
            return pd.DataFrame({title: floats})
        return pd.DataFrame({title: floats, "exactly": best})


def side_by_side(columns: Mapping[str, Solution]) -> pd.DataFrame:
    return pd.concat([each.columns(title) for title, each in columns.items()], axis="columns")


def matrix_table(model: ChainModel, make: Callable[[], pd.DataFrame], alt: str) -> Table:
    """A matrix from each state to each other, the way round that the visitor writes it."""
    return Table(lambda: make().T if model.by_columns else make(), alt, "")


def when_asked(chain: Transitions, what: str, make: Callable[[], Blocks]) -> Later:
    """Blocks that come at once for a small chain, and after a click for a large one."""
    warning = Note("With {} states, {} can take several seconds.", len(chain), what)
    return Later(make, warning if len(chain) > MOST_INSTANT_STATES else None)


def calls(*methods: str) -> list[str]:
    """The lines of Python that print these methods of the chain."""
    return [f"print(chain.{method})" for method in methods]
