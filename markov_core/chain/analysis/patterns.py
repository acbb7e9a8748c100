"""Runs of states: how common one is, how soon it comes, and which of two comes first.

The chain is joined to an automaton that tracks how much of each pattern has just been seen (Aho
and Corasick's), which makes every question here one about hitting.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from markov_core.chain.analysis import hitting
from markov_core.chain.analysis.first_passage import first_arrivals
from markov_core.chain.analysis.stationary import limit, stationary
from markov_core.chain.analysis.transient import MAX_STEPS
from markov_core.chain.transitions import Transitions, start_distribution
from markov_core.errors import MarkovError, whole_number
from markov_core.labels import check_ordered
from markov_core.linalg.matrices import Matrix, Numbers, edges, from_edges, full, with_absorbing
from markov_core.linalg.powers import advance
from markov_core.numerics import Bools, Ints

MAX_PATTERN_LENGTH = 1_000


class _ProductChain(NamedTuple):
    """The joined chain. Its first states are the chain's own, with no pattern under way."""

    matrix: Matrix
    start: Numbers
    complete: list[Bools]
    """For each pattern, the states in which it has just been completed."""


def pattern_positions(chain: Transitions, pattern: object) -> list[int]:
    check_ordered(pattern, "the pattern")
    places = chain.positions_of(pattern)
    if not 0 < len(places) <= MAX_PATTERN_LENGTH:
        raise MarkovError(
            f"The pattern has {len(places):,} states. Give it from 1 to {MAX_PATTERN_LENGTH:,}."
        )
    return places


def likeliest_run(chain: Transitions, length: int) -> list[str]:
    """A run that can happen: from the first state, the likeliest move each time."""
    places = [0]
    while len(places) < length:
        places.append(int(chain.matrix[places[-1] : places[-1] + 1].argmax()))
    return [chain.states[at] for at in places]


def pattern_given_first(chain: Transitions, pattern: object, exact: bool = False) -> Any:
    """The chance that the rest of a pattern follows its first state.

    Args:
        pattern: a list of states.
        exact: answer with a fraction.

    >>> from markov_core import MarkovChain
    >>> coin = MarkovChain([["1/2", "1/2"], ["1/2", "1/2"]], ["H", "T"])
    >>> coin.pattern_given_first(list("HTH"))
    0.25
    """
    return _chance_of_moves(chain.entries(exact), pattern_positions(chain, pattern))


def _chance_of_moves(matrix: Matrix, places: list[int]) -> Any:
    moves = matrix[places[:-1], places[1:]].tolist() if places[1:] else []
    return math.prod(moves, start=full((), 1, matrix).item())


def pattern_probability(
    chain: Transitions, pattern: object, start: object = None, exact: bool = False
) -> Any:
    """The long-run share of windows that show a pattern: π(a) P(a, b) P(b, c) …

    Windows may overlap.

    Args:
        pattern: a list of states.
        start: needed only if there are several closed classes.
        exact: answer with a fraction.

    >>> from markov_core import MarkovChain
    >>> coin = MarkovChain([["1/2", "1/2"], ["1/2", "1/2"]], ["H", "T"])
    >>> coin.pattern_probability(list("HTH"))
    0.125
    """
    places = pattern_positions(chain, pattern)
    share = limit(chain, start, exact).item(places[0])
    return share * _chance_of_moves(chain.entries(exact), places)


def pattern_within(chain: Transitions, pattern: object, length: int, start: object = None) -> float:
    """The chance that a run shows a pattern at least once.

    Args:
        pattern: a list of states.
        length: the number of symbols in the run, the first included.
        start: the first symbol's state or distribution. None is the stationary distribution.

    >>> from markov_core import MarkovChain
    >>> coin = MarkovChain([["1/2", "1/2"], ["1/2", "1/2"]], ["H", "T"])
    >>> coin.pattern_within(list("HH"), 3)
    0.375
    """
    length = whole_number(length, "The length of the run", most=MAX_STEPS)
    matrix, first, (complete,) = _product_chain(chain, [pattern], start, False)
    if not length:
        return 0.0
    shares = advance(with_absorbing(matrix, complete), first, length - 1)
    return min(float(shares[complete].sum()), 1.0)


def chances_by_length(
    chain: Transitions, pattern: object, length: int, start: object = None
) -> "pd.Series[float]":
    """`pattern_within` at up to some 200 lengths that end with this one, for a curve."""
    matrix, first, (complete,) = _product_chain(chain, [pattern], start, False)
    every = whole_number(length, "The length of the run", 1, MAX_STEPS) // 200 + 1
    leaps, rest = divmod(length - 1, every)
    begun = advance(with_absorbing(matrix, complete), first, rest)
    chances = first_arrivals(matrix, complete, begun, leaps, every).cumsum().clip(max=1)
    return pd.Series(chances, pd.RangeIndex(rest + 1, length + 1, every, name="symbols"))


def pattern_waiting_time(
    chain: Transitions, pattern: object, start: object = None, exact: bool = False
) -> Any:
    """The mean number of symbols, the first included, until a pattern is first complete.

    Args:
        pattern: a list of states.
        start: the first symbol's state or distribution. None is the stationary distribution.
        exact: answer with a fraction.

    >>> from markov_core import MarkovChain
    >>> coin = MarkovChain([["1/2", "1/2"], ["1/2", "1/2"]], ["H", "T"])
    >>> coin.pattern_waiting_time(list("HTH"), exact=True)
    Fraction(10, 1)
    """
    matrix, first, (complete,) = _product_chain(chain, [pattern], start, exact)
    return 1 + hitting.average(hitting.hitting_times(matrix, complete), first)


def pattern_race(
    chain: Transitions, pattern: object, rival: object, start: object = None, exact: bool = False
) -> "pd.Series[Any]":
    """The chances of what is complete first: "pattern", "rival", "together" or "neither".

    With a coin, this is Penney's game.

    Args:
        pattern: a list of states.
        rival: another.
        start: the first symbol's state or distribution. None is the stationary distribution.
        exact: answer with fractions.

    >>> from markov_core import MarkovChain
    >>> coin = MarkovChain([["1/2", "1/2"], ["1/2", "1/2"]], ["H", "T"])
    >>> coin.pattern_race(list("THH"), list("HHT"), exact=True)["pattern"]
    Fraction(3, 4)
    """
    matrix, first, (one, other) = _product_chain(chain, [pattern, rival], start, exact)
    over = one | other
    ends = {
        "pattern": one & ~other,
        "rival": other & ~one,
        "together": one & other,
        "neither": ~hitting.arrival(matrix, over).possible,
    }
    odds = [
        first @ hitting.hitting_probabilities(matrix, end, over & ~end) for end in ends.values()
    ]
    return pd.Series(odds, list(ends), name="comes first")


def _product_chain(
    chain: Transitions, patterns: Sequence[object], start: object, exact: bool
) -> _ProductChain:
    words = [tuple(pattern_positions(chain, pattern)) for pattern in patterns]
    matrix, size = chain.entries(exact), len(chain)
    first = stationary(chain, exact) if start is None else start_distribution(chain, start, exact)
    prefixes = sorted({word[:end] for word in words for end in range(len(word) + 1)}, key=len)
    letters = sorted({letter for word in words for letter in word})
    columns = np.full(size, -1)
    columns[letters] = range(len(letters))
    longest = _longest_prefixes(prefixes, columns)

    def following(progress: Ints | int, symbols: Ints) -> Ints:
        prefix = longest[progress, columns[symbols]]
        return np.where(prefix > 0, size - 1 + prefix, symbols)

    lasts = np.array([*range(size), *(prefix[-1] for prefix in prefixes[1:])])
    tails, symbols, moves = edges(matrix[lasts])
    heads = following(np.maximum(tails - size + 1, 0), symbols)
    entered = full(len(lasts), 0, matrix)
    entered[following(0, np.arange(size))] = first
    complete = [
        np.array([False] * size + [prefix[-len(word) :] == word for prefix in prefixes[1:]])
        for word in words
    ]
    return _ProductChain(from_edges(tails, heads, moves, len(lasts), matrix), entered, complete)


def _longest_prefixes(prefixes: list[tuple[int, ...]], columns: Ints) -> Ints:
    """After each prefix and one more symbol, the longest prefix that the run then ends with.

    Prefixes come shortest first. The last column is for symbols that are in no pattern.
    """
    numbers = {prefix: number for number, prefix in enumerate(prefixes)}
    table = np.zeros((len(prefixes), columns.max() + 2), dtype=np.intp)
    fallbacks = [0] * len(prefixes)
    children: list[list[int]] = [[] for _ in prefixes]
    for number, prefix in enumerate(prefixes[1:], 1):
        children[numbers[prefix[:-1]]].append(number)
    for number, row in enumerate(table):
        row[:] = table[fallbacks[number]]
        for child in children[number]:
            column = columns[prefixes[child][-1]]
            fallbacks[child], row[column] = row[column], child
    return table
