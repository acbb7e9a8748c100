"""What a model check hands back: a test, a plain verdict, and the numbers for its figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from markov_core.estimation.intervals import wilson
from markov_core.numerics import Floats, Ints, top_k
from markov_core.probabilities import format_number

LEVEL = 0.05
SHOWN_TRANSITIONS = 9
UNLIKE_SUBJECTS = "the subjects differ from each other, which may be the cause"
"""A mixture of chains looks like one chain with a longer memory."""

_SMALLEST_PRINTED = 1e-4


@dataclass(frozen=True)
class HypothesisTest:
    """A test of a model. Where there was nothing to compare, `df` is 0 and `p` is 1."""

    statistic: float
    df: int
    p: float
    thin: bool
    """Most of the test rests on expected counts below 5, so it could miss a great deal."""
    adjusted: bool
    """`p` allows for small counts, instead of coming straight from chi-square with `df`."""
    subjects: int = 0
    """The number of subjects, if `p` takes them as its unit and not their steps."""
    name: str = "G"
    """The statistic: G for a likelihood ratio, or z for a score."""

    @property
    def rejects(self) -> bool:
        return self.p < LEVEL

    @property
    def significance(self) -> str:
        """As in "p = 0.28"."""
        if self.p < _SMALLEST_PRINTED and math.isfinite(self.statistic):
            return f"p < {_SMALLEST_PRINTED}"
        if 0.99 < self.p < 1:
            return "p > 0.99"
        return f"p = {format_number(self.p, 3 if abs(self.p - LEVEL) < 0.001 else 2)}"

    @property
    def figures(self) -> str:
        """As in "G = 5.08, 4 df, p = 0.28"."""
        if math.isinf(self.statistic):
            return self.significance
        df = f" {self.df:,} df," * (self.name == "G")
        unit = f" over {self.subjects:,} subjects" * bool(self.subjects)
        return f"{self.name} = {self.statistic:,.2f},{df} {self.significance}{unit}"


NOTHING_TO_COMPARE = HypothesisTest(0.0, 0, 1.0, thin=True, adjusted=False)


@dataclass(frozen=True, eq=False)
class Check:
    test: HypothesisTest
    verdict: str
    table: pd.DataFrame = field(repr=False)

    def __str__(self) -> str:
        tested = self.test.df or self.test.rejects
        return f"{self.verdict} ({self.test.figures})." if tested else f"{self.verdict}."


def verdict(
    test: HypothesisTest,
    found: str,
    sought: str,
    untestable: str,
    thin: str = "counts are too thin",
) -> str:
    """Say `found` if the test rejects, and otherwise how far `sought` can be ruled out."""
    if test.rejects:
        return found
    if not test.df:
        return f"There is nothing to test: {untestable}"
    if test.thin and test.subjects:
        return f"The subjects are too few to tell whether there is {sought}"
    if test.thin:
        return f"The {thin} to tell whether there is {sought}"
    return f"No evidence of {sought}"


def most_telling(observed: Floats | Ints, expected: Floats) -> Ints:
    """The few transitions (rows) that stray furthest in any series (columns), in their order."""
    strays = (observed - expected) ** 2 / (expected + 1)
    return top_k(strays.sum(axis=1), SHOWN_TRANSITIONS)


def series_table(
    name: str, sources: Sequence[str], targets: Sequence[str], shares: Floats, trials: Floats | None
) -> pd.DataFrame:
    """One series of probabilities, with intervals; without `trials` they are known exactly."""
    table = pd.DataFrame({"series": name, "from": sources, "to": targets, "probability": shares})
    if trials is None:
        return table.assign(low=shares, high=shares)
    low, high = wilson(shares, trials)
    return table.assign(low=low, high=high)[trials > 0]
