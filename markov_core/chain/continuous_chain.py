"""`ContinuousChain`. Most methods are functions of the module that owns the question."""

from typing import Any

import pandas as pd

from markov_core.chain import derived, units
from markov_core.chain.analysis.probability import events
from markov_core.chain.continuous import mixing, transient
from markov_core.chain.finite_chain import FiniteChain, Series
from markov_core.chain.markov_chain import MarkovChain, seen_every
from markov_core.numerics import Seed


class ContinuousChain(FiniteChain):
    """A finite Markov chain in continuous time, given by its rates.

    The chain stays in a state for an exponential time, whose rate is the total of that state's
    row, and then jumps to another in proportion to the row's rates (Norris, Markov Chains, ch. 2).

    Args:
        matrix: The rate from the row's state to the column's. The diagonal may be blank, 0, or
            minus the total of its row.
        states: The names of the states; by default 0, 1, 2 and so on.
        unit: The unit of time, such as "year". Rates are per unit, and answers are in it.

    >>> queue = ContinuousChain([[-3, 3, 0], [4, -7, 3], [0, 4, -4]], unit="hour")
    >>> queue.stationary(exact=True).tolist()
    [Fraction(16, 37), Fraction(12, 37), Fraction(9, 37)]
    >>> queue.duration(queue.hitting_times(2)["0"])
    '1.111 hours'
    """

    is_continuous = True

    # What happens next?

    def distribution(
        self, start: object, time: object, *, given: Any = None, exact: bool = False
    ) -> Series:
        """The chance of each state at a time: the start times P(t).

        Args:
            start: a state, or one probability a state.
            time: any number of the chain's units.
            given: the states at other times, as for `probability`.
            exact: refused, since P(t) is no fraction.

        >>> ContinuousChain([[-1, 1], [4, -4]]).distribution(0, 0.5).round(6).tolist()
        [0.816417, 0.183583]
        """
        transient.refuse_fractions(exact)
        return events.distribution(self, start, time, given=given)

    history = transient.history
    power = transient.power

    occupation_times = transient.occupation_times

    def walk(
        self,
        jumps: int | None = None,
        start: object = None,
        seed: Seed = None,
        *,
        until: object = None,
    ) -> pd.DataFrame:
        """A simulated run: a row for each state entered, with the `time` and the `state`.

        It ends after `jumps` jumps, in an absorbing state, or at the time `until`, whichever comes
        first. At `until` a last row repeats the state, so that the unfinished stay is on record.
        The method is Gillespie's (1977).

        >>> ContinuousChain([[0, 2], [0, 0]]).walk(until=100, seed=1).state.tolist()
        ['0', '1']
        """
        from markov_core.chain.continuous.walks import walk  # Only those who walk wait for Numba.

        return walk(self, jumps, start, seed, until)

    # How fast?

    eigenvalues = mixing.eigenvalues
    spectral_gap = mixing.spectral_gap

    worst_distances = mixing.worst_distances
    mixing_time = mixing.mixing_time

    # When will it get there?

    hitting_distribution = transient.hitting_distribution

    # Chains in discrete time

    def every(self, time: object) -> MarkovChain:
        """The chain as seen once in each such length of time: its matrix is P(t).

        >>> ContinuousChain([[-1, 1], [4, -4]], unit="year").every(0.25).unit
        'quarter'
        """
        length = units.parse_time(time, unit=self.unit)
        return seen_every(self, length, self.power(length))

    def jump_chain(self) -> MarkovChain:
        """The states that the chain visits, a step for each jump. An absorbing state stays put."""
        return MarkovChain(derived.jump_matrix(self), self.states, "jump")
