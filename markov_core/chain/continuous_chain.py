"""`ContinuousChain`: each method is a line that calls the module which owns the question."""

from fractions import Fraction

import pandas as pd

from markov_core.chain import units
from markov_core.chain.by_state import state_series
from markov_core.chain.continuous import transient
from markov_core.chain.entries import entries_of
from markov_core.chain.finite_chain import FiniteChain, Series
from markov_core.chain.markov_chain import MarkovChain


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

    def distribution(self, start: object, time: object) -> Series:
        """The chance of each state at this time."""
        return state_series(self, transient.distribution(self, start, time), "probability")

    def history(self, start: object, time: object, points: int = 101) -> pd.DataFrame:
        """The distribution at `points` even times from 0 to `time`, or at each time in a list."""
        return transient.history(self, start, time, points)

    def power(self, time: object) -> pd.DataFrame:
        """P(t) = exp(Q t): the chance of being in the column's state this long after the row's."""
        return pd.DataFrame(transient.transition_matrix(self, time), self.index, self.index)

    def occupation_times(self, start: object, time: object) -> Series:
        """The mean time spent in each state between 0 and `time`."""
        return state_series(self, transient.occupation_times(self, start, time), "time")

    # Chains in discrete time

    def every(self, time: object) -> MarkovChain:
        """The chain as seen once in each such length of time: its matrix is P(t).

        >>> ContinuousChain([[-1, 1], [4, -4]], unit="year").every(0.25).unit
        'quarter'
        """
        length = units.parse_time(time)
        name = units.period_name(length, self.unit)
        seen = MarkovChain(transient.transition_matrix(self, length), self.states, name)
        return seen.with_notes([*self.notes, f"One step is {self.duration(length)}."])

    def jump_chain(self) -> MarkovChain:
        """The states that the chain visits, a step for each jump. An absorbing state stays put."""
        rows = [row or {at: Fraction(1)} for at, row in enumerate(entries_of(self))]
        shares = [
            {to: row[to] / total for to in row} for row in rows if (total := sum(row.values()))
        ]
        return MarkovChain.from_entries(shares, self.states, unit="jump")
