"""`HiddenMarkovModel`: each method is a few lines that call the module which owns the question."""

from collections.abc import Collection
from typing import Any, NamedTuple, Self

import pandas as pd

from markov_core.chain.simulation.sampler import generator, sampler_of
from markov_core.chain.walks import MAX_STEPS, walk_codes
from markov_core.errors import whole_number
from markov_core.hmm import inference
from markov_core.hmm.definition import HmmDefinition
from markov_core.hmm.fitting import training
from markov_core.hmm.fitting.baum_welch import EmOptions
from markov_core.hmm.sequences import labelled_rows
from markov_core.numerics import Ints, Progress, Seed

MAX_FORECAST_STEPS = 10_000


class Decoded(NamedTuple):
    path: pd.Categorical
    log_probability: float
    """Of the path and the observations together."""


class Forecast(NamedTuple):
    """A row for each number of steps after the last observation."""

    states: pd.DataFrame
    symbols: pd.DataFrame
    """The probability of each symbol; for a model of numbers, their mean and deviation."""


class Simulated(NamedTuple):
    hidden: pd.Categorical
    observed: Any
    """A Categorical of symbols, or an array of numbers."""


class HiddenMarkovModel(HmmDefinition):
    """A chain of hidden states, each of which emits a symbol or a number.

    The methods solve the three problems of Rabiner, "A tutorial on hidden Markov models and
    selected applications in speech recognition" (1989). In each, `observed` is one sequence or
    several, in which None or NaN is a missing observation. Logarithms are natural. For normal
    emissions, the "probability" of observations is a density.

    Args:
        transition: A table with rows "from" and columns "to", or a `MarkovChain`.
        emission: A table with a row a state and a column a symbol; or `NormalEmissions` or
            `PoissonEmissions`.
        initial: A state, or a probability for each. Without it they are equally likely.
        states: Names for the states.
        symbols: Names for the symbols.

    >>> hmm = HiddenMarkovModel(
    ...     [["9/10", "1/10"], ["1/5", "4/5"]], [["3/4", "1/4"], ["1/4", "3/4"]],
    ...     states=["calm", "wild"], symbols=["x", "y"],
    ... )
    >>> list(hmm.viterbi(["y", None, "y"]).path)
    ['wild', 'wild', 'wild']
    """

    def log_likelihood(self, observed: Any) -> float:
        """The logarithm of the probability of the observations: -inf if they are impossible.

        It is ln Σ α(T, j), by the forward recursion α(t, j) = Σ α(t − 1, i) P(i, j) b(j, x(t)),
        where b is the emission. Several sequences are independent, so their log-likelihoods add,
        each by its weight if it has one. Arrays of small whole numbers and Categoricals are the
        fastest forms. A bare string is one symbol here, though the fitting functions take it as a
        run of letters.
        """
        return inference.forward(self.parameters, self.observe(observed)).log_probability

    def filter(self, observed: Any) -> pd.DataFrame:
        """At each position, the probability of each state given the observations up to there.

        It is the forward weight α(t, j), divided by its total over the states.
        """
        data = self.observe(observed)
        rows = inference.filtered(self.parameters, data)
        return pd.DataFrame(rows, data.index(), self.chain.index, copy=False)

    def smooth(self, observed: Any) -> pd.DataFrame:
        """At each position, the probability of each state given the whole sequence.

        It is in proportion to α(t, j) β(t, j), from the forward and backward passes. It uses
        hindsight, so it is never a test of prediction.
        """
        data = self.observe(observed)
        rows = inference.smoothed(self.parameters, data)
        return pd.DataFrame(rows, data.index(), self.chain.index, copy=False)

    def viterbi(self, observed: Any) -> Decoded:
        """The most likely path, and the log-probability of it and the observations together.

        This is the forward recursion with a maximum in place of the sum (Viterbi, 1967), in
        logarithms. The paths of several sequences are joined end to end.
        """
        data = self.observe(observed)
        path, result = inference.best_paths(self.parameters, data)
        if result.impossible is not None:
            raise inference.impossible_at(result.impossible, data)
        return Decoded(self._named(path), result.log_probability)

    def decode(self, observed: Any) -> pd.DataFrame:
        """A row for each observation, with its path's state and its filtered and smoothed row.

        The ids and dates of a file, or the index of a Series, come along, so that the table can
        be joined back. Sequences and positions count from 1.
        """
        columns = labelled_rows(observed, self.observe(observed), self.emissions.noun)
        columns["most likely path"] = self.viterbi(observed).path
        for given, ask in (("the past", self.filter), ("all", self.smooth)):
            for state, shares in zip(self.states, ask(observed).to_numpy().T, strict=True):
                columns[f"P({state} given {given})"] = shares.clip(max=1)  # Rounding can pass 1.
        return pd.DataFrame(columns, copy=False)

    def forecast(self, observed: Any, steps: int = 1) -> Forecast:
        """The `.states` and `.symbols` that come after the observations, for so many steps.

        The last filtered row is multiplied by powers of the transition matrix. For a model of
        numbers, `.symbols` holds the mean and deviation of what comes next.
        """
        steps = whole_number(steps, "The number of steps", 1, MAX_FORECAST_STEPS)
        shares = inference.predicted_states(self.parameters, self.observe(observed), steps)
        index = pd.RangeIndex(1, steps + 1, name="steps ahead")
        states = pd.DataFrame(shares, index, self.chain.index)
        return Forecast(states, self.emissions.predicted(shares).set_axis(index))

    def simulate(self, length: int, seed: Seed = None) -> Simulated:
        """A random `.hidden` path and what is `.observed` along it.

        With the same seed, a longer run continues a shorter one.
        """
        length = whole_number(length, "The length", 1, MAX_STEPS)
        moving, emitting = generator(seed).spawn(2)
        path = walk_codes(sampler_of(self.transition), self.initial, length - 1, moving)
        return Simulated(self._named(path), self.emissions.draw(path, emitting))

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
    ) -> training.Training[Self]:
        """Baum-Welch from this model, until the log-likelihood gains less than `tolerance`.

        Zeros stay zero. `fixed` names tables to hold: "initial", "transition" or "emission".
        The other options are those of `fit_hmm`.

        A row for which the data hold no evidence keeps its values, and is listed in the result's
        `no_evidence` and `notes`. With a pseudocount, training raises the posterior, so the
        likelihood may fall. With `tolerance=0`, all the iterations run.
        """
        options = EmOptions.checked(iterations, tolerance, pseudocount, fixed)
        return training.train(self, self.observe(observed), options, left_to_right, progress)

    def _named(self, path: Ints) -> pd.Categorical:
        return pd.Categorical.from_codes(path, self.chain.index, validate=False)
