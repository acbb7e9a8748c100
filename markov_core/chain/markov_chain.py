"""`MarkovChain`: each method is a line that calls the module which owns the question."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from markov_core.chain import conversion, derived, units
from markov_core.chain.analysis import (
    first_passage,
    mixing,
    patterns,
    probability,
    rewards,
    stationary,
    transient,
)
from markov_core.chain.continuous import embedding
from markov_core.chain.finite_chain import FiniteChain, Series
from markov_core.chain.transitions import normalised_counts
from markov_core.errors import MarkovError
from markov_core.numerics import Seed

if TYPE_CHECKING:
    from markov_core.chain.continuous_chain import ContinuousChain


class MarkovChain(FiniteChain):
    """A finite Markov chain in discrete time.

    A `start` is a state, or one probability a state. With `exact=True`, a chain given as text,
    fractions or counts answers in fractions. A finite time beyond floats is given as `TOO_LARGE`.

    >>> chain = MarkovChain([["0.95", "5%"], ["3/100", "0.97"]], ["city", "suburbs"])
    >>> chain.stationary(exact=True).to_dict()
    {'city': Fraction(3, 8), 'suburbs': Fraction(5, 8)}
    """

    @classmethod
    def from_counts(cls, counts: Any, states: Iterable[object] | None = None) -> Self:
        """Divide each row of numbers by its total. Whole counts are kept as exact entries."""
        return cls._of(normalised_counts(counts, states))

    @classmethod
    def from_graph(
        cls, graph: Any, weight: str | None = "weight", dead_ends: conversion.DeadEnds | None = None
    ) -> Self:
        """The random walk on a NetworkX graph: each node's weights are divided by their total.

        Args:
            graph: directed or not. Parallel edges are added up.
            weight: the edge attribute that holds the weight. An edge without it weighs 1.
            dead_ends: from a node that no edge leaves, the chain may "stay" or jump "anywhere".
                If there is such a node and no choice, it raises `Undecided`.

        >>> import networkx as nx
        >>> MarkovChain.from_graph(nx.path_graph(3)).stationary().tolist()
        [0.25, 0.5, 0.25]
        """
        return cls.from_counts(*conversion.graph_weights(graph, weight, dead_ends))

    # Chains from chains

    def jump_chain(self) -> Self:
        """The chain watched only when it moves: P(i, j) / (1 − P(i, i)), for j other than i.

        An absorbing state stays absorbing.

        >>> MarkovChain([[0.5, 0.25, 0.25], [1, 0, 0], [0, 0, 1]]).jump_chain().matrix[0].tolist()
        [0.0, 0.5, 0.5]
        """
        return type(self)(derived.jump_matrix(self), self.states, "jump")

    lazy = derived.lazy
    damped = derived.damped

    # What happens next?

    distribution = probability.distribution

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

    def entropy_rate(self, start: object = None) -> float:
        """Bits a step in the long run."""
        return stationary.entropy_rate(self, start)

    # Another time step

    def generator(self) -> "ContinuousChain":
        """The rates, per step, that give this matrix over one step: its logarithm.

        Negative rates are set to 0, and the result's `notes` then say how far its step is from
        this one. Where the matrix has no real principal logarithm it raises, and says why.

        >>> MarkovChain([[0.5, 0.5], [0, 1]], unit="year").generator().matrix.round(4)
        array([[-0.6931,  0.6931],
               [ 0.    ,  0.    ]])
        """
        from markov_core.chain.continuous_chain import ContinuousChain

        near = embedding.embedding(self)
        return ContinuousChain(near.rates, self.states, self.unit).with_notes(
            filter(None, [near.note])
        )

    def every(self, steps: object) -> "MarkovChain":
        """The chain for another period: 0.25 makes a yearly matrix quarterly, and 5 five-yearly.

        If no matrix of probabilities is that power, it is made from `generator`, with its note.

        >>> MarkovChain([[0.25, 0.75], [0, 1]]).every(0.5).matrix.round(4)
        array([[0.5, 0.5],
               [0. , 1. ]])
        """
        length = units.parse_time(steps, "The number of steps")
        if not length.is_integer():
            matrix, note = embedding.fractional_power(self, length)
            return seen_every(self.with_notes(filter(None, [note])), length, matrix)
        if self.is_exact:
            with suppress(MarkovError):  # The fractions would be too long.
                return seen_every(self.with_notes(()), length, self.power(int(length), exact=True))
        return seen_every(self.with_notes(()), length, self.power(int(length)))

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

    expected_rewards = rewards.expected_rewards
    long_run_reward = rewards.long_run_reward


def seen_every(chain: FiniteChain, length: float, matrix: Any) -> MarkovChain:
    """The chain with this matrix, whose step is `length` of the other's units."""
    seen = MarkovChain(matrix, chain.states, units.period_name(length, chain.unit))
    return seen.with_notes([f"One step is {chain.duration(length)}.", *chain.notes])
