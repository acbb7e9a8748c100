"""`MarkovChain`: each method is a line that calls the module which owns the question."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from markov_core.chain.analysis import (
    absorption,
    classes,
    first_passage,
    hitting,
    mean_passage,
    mixing,
    patterns,
    reversibility,
    stationary,
    transient,
)
from markov_core.chain.analysis.rewards import expected_rewards, long_run_reward
from markov_core.chain.by_state import state_series
from markov_core.chain.transitions import Transitions
from markov_core.linalg.matrices import Matrix
from markov_core.numerics import Bools, Seed

if TYPE_CHECKING:
    Series = pd.Series[Any]
else:
    Series = pd.Series


class MarkovChain(Transitions):
    """A finite Markov chain in discrete time.

    A `start` is a state, or one probability a state. With `exact=True`, a chain given as text,
    fractions or counts answers in fractions. A finite time beyond floats is given as `TOO_LARGE`.

    >>> chain = MarkovChain([["0.95", "5%"], ["3/100", "0.97"]], ["city", "suburbs"])
    >>> chain.stationary(exact=True).to_dict()
    {'city': Fraction(3, 8), 'suburbs': Fraction(5, 8)}
    """

    # What happens next?

    def distribution(self, start: object, steps: int, *, exact: bool = False) -> Series:
        """The chance of each state after exactly this many steps."""
        return state_series(self, transient.distribution(self, start, steps, exact), "probability")

    def history(self, start: object, steps: int) -> pd.DataFrame:
        """The distribution at every step from 0 to `steps`, a row each."""
        return transient.history(self, start, steps)

    def power(self, steps: int, *, exact: bool = False) -> pd.DataFrame:
        """The chance of going from the row's state to the column's in exactly this many steps."""
        return transient.power(self, steps, exact)

    def walk(
        self,
        steps: int,
        start: object = None,
        seed: Seed = None,
        stop_on_absorption: bool = False,
    ) -> pd.Categorical:
        """A simulated run of `steps` + 1 states."""
        from markov_core.chain.walks import walk  # Only those who walk wait for Numba.

        return walk(self, steps, start, seed, stop_on_absorption)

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
        return type(self)(reversibility.reversed_matrix(self), self.states)

    def entropy_rate(self, start: object = None) -> float:
        """Bits a step in the long run."""
        return stationary.entropy_rate(self, start)

    # Where does it settle?

    def stationary(self, *, exact: bool = False) -> Series:
        """The one distribution that a step leaves unchanged. It raises if there are several."""
        return state_series(self, stationary.stationary(self, exact), "stationary")

    def stationary_distributions(self, *, exact: bool = False) -> pd.DataFrame:
        """A row for each closed class, named after its first state."""
        return stationary.stationary_distributions(self, exact)

    def limit(self, start: object = None, *, exact: bool = False) -> Series:
        """The long-run share of steps in each state, which is the limit where there is one."""
        return state_series(self, stationary.limit(self, start, exact), "long run")

    # How fast?

    def eigenvalues(self) -> Any:
        """A complex array: 1 first, then by falling modulus."""
        return mixing.eigenvalues(self)

    def spectral_gap(self) -> float:
        """1 less the second largest modulus of an eigenvalue."""
        return mixing.spectral_gap(self)

    def relaxation_time(self) -> float:
        """1 over the spectral gap."""
        return mixing.relaxation_time(self)

    def worst_distances(self, steps: int, every: int = 1) -> Series:
        """By step, the worst start's total variation from the stationary distribution."""
        return mixing.worst_distances(self, steps, every)

    def mixing_time(self, distance: object = 0.25) -> int:
        """The first step at which the worst start is within this total variation."""
        return mixing.mixing_time(self, distance)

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
        """Mean steps to a target: 0 at the targets, infinite where arrival is not certain."""
        return state_series(
            self, hitting.hitting_times(*self._aim(targets, given_arrival, exact)), "steps"
        )

    def hitting_variances(
        self, targets: object, *, given_arrival: bool = False, exact: bool = False
    ) -> Series:
        """The variance of the steps to a target."""
        _, variances = hitting.hitting_moments(*self._aim(targets, given_arrival, exact))
        return state_series(self, variances, "variance")

    def _aim(self, targets: object, given_arrival: bool, exact: bool) -> tuple[Matrix, Bools]:
        matrix, goal = self.entries(exact), hitting.target_mask(self, targets)
        return hitting.doob_transform(matrix, goal) if given_arrival else matrix, goal

    def hitting_distribution(
        self, targets: object, start: object, steps: int, every: int = 1
    ) -> Series:
        """The chance of first arriving at each step, or in the `every` steps that end with it."""
        return first_passage.time_distribution(self, targets, start, steps, every)

    def hitting_quantiles(
        self,
        targets: object,
        start: object,
        levels: float | Sequence[float] = (0.25, 0.5, 0.75),
        *,
        given_arrival: bool = False,
    ) -> Series:
        """The first step by which it has arrived with each probability; infinite if never."""
        return first_passage.quantiles(self, targets, start, levels, given_arrival)

    def fewest_steps(self, targets: object) -> Series:
        """The length of the shortest path to a target."""
        return state_series(self, first_passage.fewest_steps(self, targets), "steps")

    def passage_times(self, *, exact: bool = False) -> pd.DataFrame:
        """Mean steps from the row's state to the column's, with return times on the diagonal."""
        return mean_passage.passage_times(self, exact)

    def return_times(self, *, exact: bool = False) -> Series:
        """Mean steps until the chain is next in the same state."""
        return state_series(self, mean_passage.return_times(self, exact), "steps")

    def spell_lengths(self, *, exact: bool = False) -> Series:
        """Mean steps in a row spent in a state."""
        return state_series(self, mean_passage.spell_lengths(self, exact), "steps")

    def kemeny_constant(self, *, exact: bool = False) -> Any:
        """Mean steps, from any start, to a target drawn from the stationary distribution."""
        return mean_passage.kemeny_constant(self, exact)

    def absorption_probabilities(self, *, exact: bool = False) -> pd.DataFrame:
        """The chance of ending in each closed class, which is named after its first state."""
        return absorption.probabilities(self, exact)

    def absorption_times(self, *, exact: bool = False) -> Series:
        """Mean steps until the chain is in a closed class."""
        return state_series(self, absorption.times(self, exact), "steps")

    def expected_visits(self, *, exact: bool = False) -> pd.DataFrame:
        """The fundamental matrix: mean visits to each transient state, the start included."""
        return absorption.expected_visits(self, exact)

    # How likely is this run?

    def pattern_probability(
        self, pattern: object, start: object = None, *, exact: bool = False
    ) -> Any:
        """The long-run share of windows that show the pattern. Windows may overlap."""
        return patterns.share_of_windows(self, pattern, start, exact)

    def pattern_given_first(self, pattern: object, *, exact: bool = False) -> Any:
        """The chance that the rest of the pattern follows its first state."""
        return patterns.chance_given_first(self, pattern, exact)

    def pattern_within(self, pattern: object, length: int, start: object = None) -> float:
        """The chance that a run of this many symbols shows the pattern at least once."""
        return patterns.chance_within(self, pattern, length, start)

    def pattern_waiting_time(
        self, pattern: object, start: object = None, *, exact: bool = False
    ) -> Any:
        """Mean symbols until the pattern is complete; the first is `start`, or else stationary."""
        return patterns.waiting_time(self, pattern, start, exact)

    def pattern_race(
        self, pattern: object, rival: object, start: object = None, *, exact: bool = False
    ) -> Series:
        """The chances of what is completed first: "pattern", "rival", "together" or "neither"."""
        return patterns.race(self, pattern, rival, start, exact)

    # What is it worth?

    def expected_rewards(
        self, rewards: object, horizon: int | None = None, discount: object = 1
    ) -> Series:
        """From each start, the discounted total over `horizon` steps (None: for ever)."""
        return state_series(self, expected_rewards(self, rewards, horizon, discount), "value")

    def long_run_reward(self, rewards: object, start: object = None, *, exact: bool = False) -> Any:
        """The mean reward a step in the long run."""
        return long_run_reward(self, rewards, start, exact)
