"""`ContinuousChain`: each method is a line that calls the module which owns the question."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from markov_core.chain import derived, units
from markov_core.chain.analysis.probability import events
from markov_core.chain.continuous import first_passage, mixing, transient
from markov_core.chain.finite_chain import FiniteChain, Series
from markov_core.chain.markov_chain import MarkovChain, seen_every
from markov_core.chain.transitions import state_series
from markov_core.errors import MarkovError
from markov_core.linalg.extended_float import TOO_LARGE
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
        _refuse_fractions(exact)
        if given or start is None:
            return events.distribution(self, start, time, given=given)
        return state_series(self, transient.distribution(self, start, time), "probability")

    def history(self, start: object, time: object, points: int = 101) -> pd.DataFrame:
        """The distribution at `points` even times from 0 to `time`, or at each time in a list.

        >>> ContinuousChain([[-1, 1], [4, -4]]).history(0, [0, 0.5])["0"].round(4).tolist()
        [1.0, 0.8164]
        """
        return transient.history(self, start, time, points)

    def power(self, time: object, *, exact: bool = False) -> pd.DataFrame:
        """P(t) = exp(Q t): the chance of being in the column's state this long after the row's.

        It is found by uniformisation (Jensen, 1953) and squaring, so no entry loses its digits.

        Each entry is right to a relative 1e-9, even when the rates are a million apart. On a large
        sparse chain, probabilities below about 1e-280 may come out as 0.

        >>> float(ContinuousChain([[0, 2], [0, 0]]).power(100).iloc[0, 0])
        1.383896526...e-87
        """
        _refuse_fractions(exact)
        return pd.DataFrame(transient.transition_matrix(self, time), self.index, self.index)

    def occupation_times(self, start: object, time: object) -> Series:
        """The mean time spent in each state between 0 and `time`: the integral of p P(s).

        >>> ContinuousChain([[0, 2], [0, 0]]).occupation_times(0, 30).round(6).tolist()
        [0.5, 29.5]
        """
        return state_series(self, transient.occupation_times(self, start, time), "time")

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

    def eigenvalues(self) -> Any:
        """Those of Q, as a complex array: 0 first, then by falling real part."""
        return mixing.eigenvalues(self)

    def spectral_gap(self) -> float:
        """Minus the real part of the second eigenvalue: the slowest rate of decay.

        >>> round(ContinuousChain([[-1, 1], [4, -4]]).spectral_gap(), 9)
        5.0
        """
        return mixing.spectral_gap(self)

    def relaxation_time(self) -> float:
        """1 over the spectral gap."""
        return min(1 / gap, TOO_LARGE) if (gap := self.spectral_gap()) else math.inf

    def worst_distances(self, time: object, points: int = 101) -> Series:
        """The worst start's total variation from the stationary law, timed as `history`."""
        return mixing.worst_distances(self, time, points)

    def mixing_time(self, distance: object = 0.25) -> float:
        """The time at which the worst start comes within this total variation.

        It is the least t at which every row of P(t) is within `distance` of the stationary law.
        """
        return mixing.mixing_time(self, distance)

    # When will it get there?

    def hitting_distribution(
        self, targets: object, start: object, time: object, points: int = 101
    ) -> Series:
        """The chance of first arriving since the time before, at the times of `history`."""
        return first_passage.time_distribution(self, targets, start, time, points)

    def hitting_quantiles(
        self,
        targets: object,
        start: object,
        levels: float | Sequence[float] = (0.25, 0.5, 0.75),
        *,
        given_arrival: bool = False,
    ) -> Series:
        """The time by which it has arrived with each probability; infinite if never.

        `levels` are the probabilities, and the other arguments are those of `MarkovChain`'s method.

        >>> ContinuousChain([[0, 1], [0, 0]]).hitting_quantiles(1, 0, 0.5).round(6).tolist()
        [0.693147]
        """
        return first_passage.quantiles(self, targets, start, levels, given_arrival)

    # Chains in discrete time

    def every(self, time: object) -> MarkovChain:
        """The chain as seen once in each such length of time: its matrix is P(t).

        >>> ContinuousChain([[-1, 1], [4, -4]], unit="year").every(0.25).unit
        'quarter'
        """
        length = units.parse_time(time, unit=self.unit)
        return seen_every(self, length, transient.transition_matrix(self, length))

    def jump_chain(self) -> MarkovChain:
        """The states that the chain visits, a step for each jump. An absorbing state stays put."""
        return MarkovChain(derived.jump_matrix(self), self.states, "jump")


def _refuse_fractions(exact: bool) -> None:
    if exact:
        raise MarkovError(
            "With rates, the chances at a time are no fractions. Ask for decimals, or for the "
            "formula with ChainFamily.from_chain(chain).power()."
        )
