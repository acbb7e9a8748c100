"""`HiddenMarkovModel`: each method is a line that calls the module which owns the question."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from markov_core.hmm import inference, simulation, training
from markov_core.hmm.baum_welch import Rules
from markov_core.hmm.observations import observe
from markov_core.hmm.parameters import Parameters
from markov_core.numerics import Progress


class HiddenMarkovModel(Parameters):
    """A chain of hidden states, each of which emits one of a finite set of symbols.

    `observed` is one sequence of symbols or several, in which None is a missing symbol.
    Logarithms are natural. Without `initial`, the states are equally likely at the start.

    >>> hmm = HiddenMarkovModel(
    ...     [["9/10", "1/10"], ["1/5", "4/5"]], [["3/4", "1/4"], ["1/4", "3/4"]],
    ...     states=["calm", "wild"], symbols=["x", "y"],
    ... )
    >>> list(hmm.viterbi(["y", None, "y"]).path)
    ['wild', 'wild', 'wild']
    """

    def log_likelihood(self, observed: Any) -> float:
        """The logarithm of the probability of the observations: -inf if they are impossible."""
        return inference.log_likelihood(self, observe(observed, self.symbols))

    def filter(self, observed: Any) -> pd.DataFrame:
        """At each position, the probability of each state given the symbols up to there."""
        return inference.filtered(self, observe(observed, self.symbols))

    def smooth(self, observed: Any) -> pd.DataFrame:
        """At each position, the probability of each state given the whole sequence."""
        return inference.smoothed(self, observe(observed, self.symbols))

    def viterbi(self, observed: Any) -> inference.Decoded:
        """The most likely path, and the log-probability of it and the symbols together."""
        return inference.viterbi(self, observe(observed, self.symbols))

    def forecast(self, observed: Any, steps: int = 1) -> inference.Forecast:
        """The probabilities of the `.states` and `.symbols` that come after the observations."""
        return inference.forecast(self, observe(observed, self.symbols), steps)

    def simulate(self, length: int, seed: int | None = None) -> simulation.Simulated:
        """A random `.hidden` path and its `.observed` symbols."""
        return simulation.simulate(self, length, seed)

    def train(
        self,
        observed: Any,
        iterations: int = training.ITERATIONS,
        tolerance: float = training.TOLERANCE,
        *,
        pseudocount: float = 0,
        fixed: str | Collection[str] = (),
        left_to_right: bool = False,
        progress: Progress | None = None,
    ) -> training.Training:
        """Baum-Welch from this model, until the log-likelihood gains less than `tolerance`.

        Zeros stay zero. `fixed` names tables to hold: "initial", "transition" or "emission".
        """
        rules = Rules.checked(iterations, tolerance, pseudocount, fixed)
        return training.train(self, observe(observed, self.symbols), rules, left_to_right, progress)
