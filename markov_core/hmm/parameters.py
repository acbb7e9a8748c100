"""A model's numbers, bare: all that inference and training need."""

from typing import NamedTuple

import numpy as np

from markov_core.hmm.emissions.base import Emissions
from markov_core.numerics import Floats, Ints

TABLES = ("initial", "transition", "emission")


class HmmParameters(NamedTuple):
    initial: Floats
    transition: Floats
    emissions: Emissions

    @property
    def matrices(self) -> tuple[Floats, Floats, Floats]:
        """The three `TABLES`. The first has one row."""
        return self.initial[np.newaxis], self.transition, self.emissions.matrix

    def reordered(self, order: Ints) -> "HmmParameters":
        emissions = self.emissions.of(self.emissions.matrix[order], self.emissions.columns)
        return HmmParameters(self.initial[order], self.transition[np.ix_(order, order)], emissions)
