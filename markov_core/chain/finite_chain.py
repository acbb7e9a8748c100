"""The questions that are asked in the same words in discrete and in continuous time."""

from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from markov_core.chain import conversion, derived, lumping
from markov_core.chain.analysis import (
    absorption,
    classes,
    first_passage,
    hitting,
    mean_passage,
    probability,
    questions,
    reversibility,
    stationary,
)
from markov_core.chain.by_state import state_series
from markov_core.chain.transitions import Transitions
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

    @property
    def _clock(self) -> str:
        return "time" if self.is_continuous else "steps"

    def _repr_html_(self) -> str:
        from markov_core.plots.notebook import chain_html

        return chain_html(self)

    to_frame = conversion.to_frame
    to_graph = conversion.to_graph

    # Any probability

    probability = probability.probability
    ask = questions.ask

    # Chains from chains

    lumped = lumping.lumped
    conditioned = derived.conditioned
    absorbed_at = derived.absorbed_at

    # What kind of chain is it?

    def classes(self) -> list[classes.CommunicatingClass]:
        """The communicating classes, in the order of their first states."""
        return classes.classes(self)

    def absorbing_states(self) -> list[str]:
        return classes.absorbing_states(self)

    def is_irreducible(self) -> bool:
        """Whether every state can reach every other."""
        return classes.is_irreducible(self)

    def is_ergodic(self) -> bool:
        """Whether the chain is irreducible and aperiodic."""
        return classes.is_irreducible(self) and classes.period(self) == 1

    def converges(self) -> bool:
        """Whether every start has the same limit: one closed class, which is aperiodic."""
        return classes.converges(self)

    def period(self) -> int:
        """The period of the closed class, or the least common multiple if there are several."""
        return classes.period(self)

    def reachability(self) -> pd.DataFrame:
        """Whether the row's state can reach the column's, in zero or more steps."""
        return classes.reachability(self)

    def canonical_form(self, *, exact: bool = False) -> pd.DataFrame:
        """The matrix with the transient states first and each class together."""
        return classes.canonical_form(self, exact)

    def is_reversible(self) -> bool:
        """Whether detailed balance holds in every closed class."""
        return reversibility.imbalance(self) is None

    def imbalance(self) -> reversibility.Imbalance | None:
        """A pair of states that breaks detailed balance, with the two flows."""
        return reversibility.imbalance(self)

    def reversed(self) -> Self:
        """The stationary chain with time running backwards."""
        return type(self)(reversibility.reversed_matrix(self), self.states, self.unit)

    # Where does it settle?

    def stationary(self, *, exact: bool = False) -> Series:
        """The one distribution that time leaves unchanged. It raises if there are several."""
        return state_series(self, stationary.stationary(self, exact), "stationary")

    def stationary_distributions(self, *, exact: bool = False) -> pd.DataFrame:
        """A row for each closed class, named after its first state."""
        return stationary.stationary_distributions(self, exact)

    def limit(self, start: object = None, *, exact: bool = False) -> Series:
        """The long-run share of time in each state, which is the limit where there is one."""
        return state_series(self, stationary.limit(self, start, exact), "long run")

    # Will it get there, and when?

    def hitting_probabilities(
        self, targets: object, avoid: object = (), *, exact: bool = False
    ) -> Series:
        """The chance of ever reaching a target, before any state in `avoid`; 1 at the targets."""
        goal = hitting.target_mask(self, targets)
        avoided = hitting.avoided_mask(self, avoid, goal)
        return state_series(
            self, hitting.hitting_probabilities(self.entries(exact), goal, avoided), "probability"
        )

    def hitting_times(
        self, targets: object, *, given_arrival: bool = False, exact: bool = False
    ) -> Series:
        """The mean time to a target: 0 at the targets, infinite where arrival is not certain."""
        return state_series(
            self, hitting.hitting_times(*self._aim(targets, given_arrival, exact)), self._clock
        )

    def hitting_variances(
        self, targets: object, *, given_arrival: bool = False, exact: bool = False
    ) -> Series:
        """The variance of the time to a target."""
        _, variances = hitting.hitting_moments(
            *self._aim(targets, given_arrival, exact), self.is_continuous
        )
        return state_series(self, variances, "variance")

    def _aim(self, targets: object, given_arrival: bool, exact: bool) -> tuple[Matrix, Bools]:
        matrix, goal = self.entries(exact), hitting.target_mask(self, targets)
        return hitting.doob_transform(matrix, goal) if given_arrival else matrix, goal

    def fewest_steps(self, targets: object) -> Series:
        """The length of the shortest path to a target."""
        return state_series(self, first_passage.fewest_steps(self, targets), "steps")

    def passage_times(self, *, exact: bool = False) -> pd.DataFrame:
        """The mean time from the row's state to the column's, with return times on the diagonal."""
        return mean_passage.passage_times(self, exact)

    def return_times(self, *, exact: bool = False) -> Series:
        """The mean time from one entry into a state to the next; a step in place counts as one."""
        return state_series(self, mean_passage.return_times(self, exact), self._clock)

    def spell_lengths(self, *, exact: bool = False) -> Series:
        """The mean length of a stay in each state."""
        return state_series(self, mean_passage.spell_lengths(self, exact), self._clock)

    def kemeny_constant(self, *, exact: bool = False) -> Any:
        """The mean time, from any start, to a target drawn from the stationary distribution."""
        return mean_passage.kemeny_constant(self, exact)

    def absorption_probabilities(self, *, exact: bool = False) -> pd.DataFrame:
        """The chance of ending in each closed class, which is named after its first state."""
        return absorption.probabilities(self, exact)

    def absorption_times(self, *, exact: bool = False) -> Series:
        """The mean time until the chain is in a closed class."""
        return state_series(self, absorption.times(self, exact), self._clock)

    def expected_visits(self, *, exact: bool = False) -> pd.DataFrame:
        """The fundamental matrix: the mean time in each transient state, from each."""
        return absorption.expected_visits(self, exact)
