"""The questions that are asked in the same words in discrete and in continuous time."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from markov_core.chain import conversion, derived, lumping
from markov_core.chain.analysis import (
    absorption,
    first_passage,
    hitting,
    mean_passage,
    reversibility,
    rewards,
)
from markov_core.chain.analysis import classes as structure
from markov_core.chain.analysis import stationary as long_run
from markov_core.chain.analysis.probability import events, questions
from markov_core.chain.transitions import Transitions, state_series, time_series
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.linalg.matrices import Matrix
from markov_core.numerics import Bools

if TYPE_CHECKING:
    Series = pd.Series[Any]
else:
    Series = pd.Series


class FiniteChain(Transitions):
    """What `MarkovChain` and `ContinuousChain` share. Times are in the chain's `unit`.

    A `start` is a state, or one probability a state. With `exact=True`, a chain given as text,
    fractions or counts answers in fractions. A finite time beyond floats is given as `TOO_LARGE`.
    """

    def _repr_html_(self) -> str:
        from markov_core.plots.notebook import chain_html

        return chain_html(self)

    to_frame = conversion.to_frame
    to_graph = conversion.to_graph

    # Any probability

    probability = events.probability
    ask = questions.ask

    # Chains from chains

    lumped = lumping.lumped
    conditioned = derived.conditioned
    absorbed_at = derived.absorbed_at

    # What kind of chain is it?

    classes = structure.classes
    absorbing_states = structure.absorbing_states
    is_irreducible = structure.is_irreducible

    def is_ergodic(self) -> bool:
        """Whether the chain is irreducible and aperiodic, which some books call regular.

        >>> from markov_core import example
        >>> example("Weather").is_ergodic()
        True
        """
        return structure.is_irreducible(self) and structure.period(self) == 1

    converges = structure.converges
    period = structure.period
    reachability = structure.reachability
    canonical_form = structure.canonical_form

    def is_reversible(self) -> bool:
        """Whether detailed balance, π(i) P(i, j) = π(j) P(j, i), holds in every closed class.

        >>> from markov_core import example
        >>> example("Weather").is_reversible()
        True
        """
        return reversibility.imbalance(self) is None

    imbalance = reversibility.imbalance

    def reversed(self) -> Self:
        """The stationary chain with time running backwards: π(j) P(j, i) / π(i).

        Every state must be recurrent (Norris, *Markov Chains*, section 1.9).

        >>> from markov_core import MarkovChain
        >>> MarkovChain([[0, 1, 0], [0, 0, 1], [1, 0, 0]]).reversed().matrix[0].tolist()
        [0.0, 0.0, 1.0]
        """
        return derived.with_entries(self, reversibility.reversed_matrix(self))

    # Where does it settle?

    def stationary(self, *, exact: bool = False) -> Series:
        """The one distribution that time leaves unchanged: π P = π. It raises if there are several.

        It is found by the elimination of Grassmann, Taksar and Heyman (Operations Research, 1985).

        Args:
            exact: answer with fractions.

        >>> from markov_core import example
        >>> example("Weather").stationary().round(4).tolist()
        [0.4, 0.2, 0.4]
        """
        return state_series(self, long_run.stationary(self, exact), "stationary")

    stationary_distributions = long_run.stationary_distributions

    def limit(self, start: object = None, *, exact: bool = False) -> Series:
        """The long-run share of time in each state, which is the limit where there is one.

        Each closed class's stationary distribution is weighted by the chance of ending in it.

        Args:
            start: needed only if there are several closed classes.
            exact: answer with fractions.

        >>> from markov_core import example
        >>> example("Gambler's ruin").limit(1).round(4).tolist()
        [0.75, 0.0, 0.0, 0.0, 0.25]
        """
        return state_series(self, long_run.limit(self, start, exact), "long run")

    spectral_gap: Callable[..., float]

    def relaxation_time(self) -> float:
        """1 over the spectral gap.

        >>> from markov_core import example
        >>> round(example("Weather").relaxation_time(), 4)
        1.3333
        """
        return min(1 / gap, TOO_LARGE) if (gap := self.spectral_gap()) else math.inf

    # Will it get there, and when?

    def hitting_probabilities(
        self, targets: object, avoid: object = (), *, exact: bool = False
    ) -> Series:
        """From each state, the chance of ever reaching a target.

        It is the least solution of h = P h with h = 1 at the targets (Norris, section 1.3).

        Args:
            targets: a state or a list of states.
            avoid: states before which it must arrive.
            exact: answer with fractions.

        >>> from markov_core import example
        >>> example("Weather").hitting_probabilities("snow", avoid="nice").tolist()
        [0.5, 0.0, 1.0]
        """
        goal = hitting.target_mask(self, targets)
        avoided = hitting.avoided_mask(self, avoid, goal)
        chances = hitting.hitting_probabilities(self.entries(exact), goal, avoided)
        return state_series(self, chances, "probability")

    def hitting_times(
        self, targets: object, *, given_arrival: bool = False, exact: bool = False
    ) -> Series:
        """From each state, the mean time to a target; infinite where arrival is not certain.

        It is the least solution of t = 1 + P t with t = 0 at the targets (Norris, section 1.3).

        Args:
            targets: a state or a list of states.
            given_arrival: count only the runs that arrive.
            exact: answer with fractions.

        >>> from markov_core import example
        >>> example("Weather").hitting_times("snow", exact=True)["rain"]
        Fraction(10, 3)
        """
        matrix, goal = self._towards(targets, given_arrival, exact)
        return time_series(self, hitting.hitting_times(matrix, goal))

    def hitting_variances(
        self, targets: object, *, given_arrival: bool = False, exact: bool = False
    ) -> Series:
        """The variance of the time to a target. The arguments are those of `hitting_times`.

        A variance needs one subtraction, and is summed step by step where that would cancel. Given
        arrival, it is that of Doob's transform of the chain, as the mean is.

        >>> from markov_core import example
        >>> example("Gambler's ruin").hitting_variances([0, 4], exact=True)["2"]
        Fraction(8, 1)
        """
        matrix, goal = self._towards(targets, given_arrival, exact)
        _, variances = hitting.hitting_moments(matrix, goal, self.is_continuous)
        return state_series(self, variances, "variance")

    def _towards(self, targets: object, given_arrival: bool, exact: bool) -> tuple[Matrix, Bools]:
        matrix, goal = self.entries(exact), hitting.target_mask(self, targets)
        return hitting.doob_transform(matrix, goal) if given_arrival else matrix, goal

    fewest_steps = first_passage.fewest_steps
    hitting_quantiles = first_passage.hitting_quantiles
    passage_times = mean_passage.passage_times
    return_times = mean_passage.return_times
    spell_lengths = mean_passage.spell_lengths
    kemeny_constant = mean_passage.kemeny_constant
    absorption_probabilities = absorption.absorption_probabilities
    absorption_times = absorption.absorption_times
    expected_visits = absorption.expected_visits

    # What is it worth?

    expected_rewards = rewards.expected_rewards
    long_run_reward = rewards.long_run_reward
