"""What a model check hands back: a test, a plain verdict, and the numbers for its figure."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from markov_core.estimation.checks.g_test import GTest
from markov_core.estimation.intervals import wilson
from markov_core.numerics import Floats, Ints, top_k

SHOWN_TRANSITIONS = 9


@dataclass(frozen=True, eq=False)
class Check:
    test: GTest
    verdict: str
    table: pd.DataFrame = field(repr=False)

    def __str__(self) -> str:
        tested = self.test.df or self.test.rejects
        return f"{self.verdict} ({self.test.figures})." if tested else f"{self.verdict}."


def verdict(test: GTest, found: str, sought: str, untestable: str) -> str:
    """Say `found` if the test rejects, and otherwise how far `sought` can be ruled out."""
    if test.rejects:
        return found
    if not test.df:
        return f"There is nothing to test: {untestable}"
    if test.thin:
        return f"The counts are too thin to tell whether there is {sought}"
    return f"No evidence of {sought.removeprefix('a ')}"


def most_telling(observed: Floats | Ints, expected: Floats) -> Ints:
    """The few transitions (rows) that stray furthest in any series (columns), in their order."""
    strays = (observed - expected) ** 2 / (expected + 1)
    return top_k(strays.sum(axis=1), SHOWN_TRANSITIONS)


def series_table(
    name: str, sources: Sequence[str], targets: Sequence[str], counts: Floats, totals: Floats | None
) -> pd.DataFrame:
    """One series of probabilities, with intervals; without `totals`, `counts` are known shares."""
    table = pd.DataFrame({"series": name, "from": sources, "to": targets})
    if totals is None:
        return table.assign(probability=counts, low=counts, high=counts)
    low, high = wilson(counts, totals)
    shares = counts / np.where(totals > 0, totals, 1)
    return table.assign(probability=shares, low=low, high=high)[totals > 0]
