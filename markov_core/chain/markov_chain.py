"""`MarkovChain`. Most methods are functions of the module that owns the question."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from markov_core.chain import conversion, derived, units
from markov_core.chain.analysis import first_passage, mixing, patterns, stationary, transient
from markov_core.chain.analysis.probability import events
from markov_core.chain.continuous import embedding
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.validation import counted_rows, square_table
from markov_core.errors import MarkovError
from markov_core.labels import distinct_labels
from markov_core.numerics import Seed

if TYPE_CHECKING:
    from markov_core.chain.continuous_chain import ContinuousChain


class MarkovChain(FiniteChain):
    """A finite Markov chain in discrete time.

    A `start` is a state, or one probability a state. With `exact=True`, a chain given as text,
    fractions or counts answers in fractions. A finite time beyond floats is given as `TOO_LARGE`.

    Args:
        matrix: A list of rows, an array, a DataFrame or a SciPy sparse matrix. Rows are "from", and
            must sum to 1 within 1e-10, or within their own rounding if they are float32.
        states: The names of the states; by default 0, 1, 2 and so on. They reorder a DataFrame if
            they are its own names, and otherwise rename its rows.
        unit: How long a step is, such as "year".

    >>> chain = MarkovChain([["0.95", "5%"], ["3/100", "0.97"]], ["city", "suburbs"])
    >>> chain.stationary(exact=True).to_dict()
    {'city': Fraction(3, 8), 'suburbs': Fraction(5, 8)}
    """

    @classmethod
    def from_counts(cls, counts: Any, states: Iterable[object] | None = None) -> Self:
        """Divide each row of numbers by its total. Whole counts are kept as exact entries.

        `counts` and `states` take the forms that the constructor takes.
        """
        table, names = square_table(counts, states)
        shares, whole = counted_rows(table, names)
        return cls.from_checked(shares, names, counts=whole)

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
        return derived.of_entries(type(self), derived.jump_matrix(self), self.states, "jump")

    lazy = derived.lazy
    damped = derived.damped

    # What happens next?

    distribution = events.distribution
    history = transient.history
    power = transient.power

    def walk(
        self,
        steps: int,
        start: object = None,
        seed: Seed = None,
        stop_on_absorption: bool = False,
    ) -> pd.Categorical:
        """A simulated run of `steps` + 1 states.

        A walk that stops on absorption takes that last step in place so that a fit sees the row.

        Args:
            steps: the number of moves.
            start: a state, or one probability a state. None is the first state.
            seed: a whole number or a NumPy Generator. None is a new run each time.
            stop_on_absorption: end one step after entering an absorbing state.

        >>> list(MarkovChain([[0, 1], [1, 0]], ["a", "b"]).walk(3, seed=1))
        ['a', 'b', 'a', 'b']
        """
        from markov_core.chain.walks import walk  # Only those who walk wait for Numba.

        return walk(self, steps, start, seed, stop_on_absorption)

    entropy_rate = stationary.entropy_rate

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
        """The chain for another period: 0.25, or "quarter", makes a yearly matrix quarterly.

        If no matrix of probabilities is that power, it is made from `generator`, with its note.

        >>> MarkovChain([[0.25, 0.75], [0, 1]]).every(0.5).matrix.round(4)
        array([[0.5, 0.5],
               [0. , 1. ]])
        """
        length = units.parse_time(steps, "The number of steps", self.unit)
        if not length.is_integer():
            matrix, note = embedding.fractional_power(self, length)
            return seen_every(self.with_notes(filter(None, [note])), length, matrix)
        if self.is_exact:
            with suppress(MarkovError):  # The fractions would be too long.
                return seen_every(self.with_notes(()), length, self.power(int(length), exact=True))
        return seen_every(self.with_notes(()), length, self.power(int(length)))

    # How fast?

    eigenvalues = mixing.eigenvalues
    spectral_gap = mixing.spectral_gap
    worst_distances = mixing.worst_distances
    mixing_time = mixing.mixing_time

    # Will it get there, and when?

    hitting_distribution = first_passage.hitting_distribution

    # How likely is this run?

    pattern_probability = patterns.pattern_probability
    pattern_given_first = patterns.pattern_given_first
    pattern_within = patterns.pattern_within
    pattern_waiting_time = patterns.pattern_waiting_time
    pattern_race = patterns.pattern_race


def seen_every(chain: FiniteChain, length: float, matrix: Any) -> MarkovChain:
    """The chain with this matrix, whose step is `length` of the other's units."""
    unit = units.period_name(length, chain.unit)
    seen = derived.of_entries(MarkovChain, np.asarray(matrix), chain.states, unit)
    said = f"One step is {chain.duration(length)} of the chain that this was made from."
    return seen.with_notes([said] * (not seen.named_unit) + list(chain.notes))


def as_markov_chain(given: Any, states: Iterable[object] | None) -> MarkovChain:
    """For an argument that may be a chain or its matrix."""
    if not isinstance(given, FiniteChain):
        return MarkovChain(given, states)
    if not isinstance(given, MarkovChain):
        raise MarkovError(
            "This chain has rates, and steps are needed. Give chain.every(t), or its jump chain."
        )
    if states is not None and distinct_labels(states) != given.states:
        raise MarkovError("The chain already has other names for its states. Leave out `states`.")
    return given
