"""`ChainFamily`: a chain written with letters, as a matrix or as rules."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, listing, quoted
from markov_core.family import sweeps
from markov_core.family.cells import Cells
from markov_core.family.expressions import letter_value
from markov_core.family.moves import Chain, Moves
from markov_core.family.rule_moves import rule_moves
from markov_core.family.rules import MAX_STATES, Rules
from markov_core.labels import is_list
from markov_core.probabilities import format_number

Question = Callable[[Any], Any]
"""Given a chain, it gives a number or a pandas object."""

_SEARCH_POINTS = 101


class ChainFamily:
    """A chain for each choice of values for its letters.

    Answers as formulas are factored SymPy expressions in the letters that are given no value. They
    hold while no arrow vanishes; `exceptions` says where one that does changes the classes.

    Args:
        matrix: Rows of numbers or expressions, such as "1-p" or "λ/(λ+μ)". One cell of a row may
            be "rest".
        states: The names of the states; by default 0, 1, 2 and so on.
        rates: Whether the cells are rates. The diagonal may then be blank.

    >>> family = ChainFamily([["rest", "p"], ["q", "1-q"]], states=["off", "on"])
    >>> family.stationary()["on"]
    p/(p + q)
    >>> family.at(p="1/4", q="1/2").stationary(exact=True)["on"]
    Fraction(1, 3)
    """

    source: Cells | Rules

    def __init__(
        self, matrix: Any, states: Iterable[object] | None = None, *, rates: bool = False
    ) -> None:
        self.source = Cells.read(matrix, states, rates)

    @classmethod
    def from_rules(
        cls,
        variables: Mapping[str, object],
        rules: Sequence[Sequence[object]],
        *,
        where: str = "",
        weights: bool = False,
        rates: bool = False,
        max_states: int = MAX_STATES,
    ) -> Self:
        """A family whose states are the values of one to three whole-number variables.

        Args:
            variables: The range of each, such as `{"x": "0..N"}`. With two, a state is "2,5".
            rules: Each is (when, go to, chance). Every rule that applies adds its move, and what
                is left over stays put. A fourth part, such as "d in 1..6", repeats a rule for
                each value.
            where: A condition that the states meet, such as "x + y <= N".
            weights: Drop the moves that leave the range, and divide each row by its total.
            rates: Whether the third part is a rate.
            max_states: Larger members are refused.

        >>> throw = ("", "(x + d) % N", "1/6", "d in 1..6")
        >>> dice = ChainFamily.from_rules({"x": "0..N-1"}, [throw])
        >>> dice.at(N=13).distribution(0, 5, exact=True)["0"]
        Fraction(245, 3888)
        """
        family = cls.__new__(cls)
        family.source = Rules.read(variables, rules, where, weights, rates, max_states)
        return family

    @classmethod
    def from_chain(cls, chain: Chain) -> Self:
        """A small exact chain as a family with no letters, for `power`."""
        return cls(chain.entries(exact=True), chain.states, rates=chain.is_continuous)

    def __repr__(self) -> str:
        return f"<ChainFamily in {listing(self.letters, spell=str) or 'no letters'}>"

    @cached_property
    def letters(self) -> tuple[str, ...]:
        """In the order in which they first appear."""
        return tuple(dict.fromkeys(name for name, _ in self.source.letters_of()))

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """The letters of a range or of where a rule goes, which take whole numbers."""
        return tuple(dict.fromkeys(n for n, part in self.source.letters_of() if part == "size"))

    @cached_property
    def structural_letters(self) -> tuple[str, ...]:
        """Those that need values before there can be a formula: sizes, and any in a condition."""
        return tuple(dict.fromkeys(n for n, part in self.source.letters_of() if part != "chance"))

    def at(self, /, **values: object) -> Any:
        """The `MarkovChain`, or for rates a `ContinuousChain`; exact unless given a float.

        Give a value for each letter as a keyword: a number, or text such as "2/5". A cell that uses
        `exp`, `log` or a root gives floats too.
        """
        numbers = self.read_values(values, self.letters)
        exact = not any(isinstance(v, float) and not v.is_integer() for v in values.values())
        return self.moves(numbers).chain(self.source.rates, exact)

    def read_values(self, values: Mapping[str, object], needed: Sequence[str]) -> dict[str, Any]:
        """The values as fractions, refused if one is for no letter or a needed one is missing."""
        if unknown := [name for name in values if name not in self.letters]:
            known = f"Its letters are {listing(self.letters)}." if self.letters else "It has none."
            raise MarkovError(f"The chain has no letter {quoted(unknown[0])}. {known}")
        if missing := [name for name in needed if name not in values]:
            raise MarkovError(f"Give a value for {listing(missing)}.")
        return {name: letter_value(value, f"The letter {name}") for name, value in values.items()}

    def moves(self, values: Mapping[str, Any]) -> Moves:
        """The checked entries where each letter is a fraction or a formula."""
        try:
            if isinstance(self.source, Rules):
                return rule_moves(self.source, values)
            return self.source.moves(values)
        except MarkovError as error:
            numbers = {name: v for name, v in values.items() if isinstance(v, Fraction)}
            if type(error) is not MarkovError or not numbers:
                raise
            raise MarkovError(f"At {described(numbers)}: {error}") from None

    # Formulas

    def formulas(self, question: Question, /, **values: object) -> Any:
        """The answer to any exact question, as formulas.

        >>> coin = ChainFamily([["p", "rest"], ["p", "rest"]], states=["H", "T"])
        >>> coin.formulas(lambda chain: chain.pattern_waiting_time(["H", "H"], exact=True))
        (p + 1)/p**2
        """
        from markov_core.family.symbolic.formulas import formulas  # Only formulas wait for SymPy.

        return formulas(self, question, values)

    def stationary(self, /, **values: object) -> Any:
        """The stationary distribution.

        It comes from the elimination of Grassmann, Taksar and Heyman (1985), run on ratios of
        polynomials. Here and in the other formulas, keywords give `values` to some letters, and the
        rest stay as symbols.
        """
        return self.formulas(lambda chain: chain.stationary(exact=True), **values)

    def hitting_probabilities(
        self, targets: object, /, avoid: object = (), **values: object
    ) -> Any:
        """The chance of ever reaching a target, before any state in `avoid`."""
        return self.formulas(
            lambda c: c.hitting_probabilities(targets, avoid, exact=True), **values
        )

    def hitting_times(self, targets: object, /, **values: object) -> Any:
        """The mean time to a target; infinite where arrival is not certain."""
        return self.formulas(lambda chain: chain.hitting_times(targets, exact=True), **values)

    def return_times(self, /, **values: object) -> Any:
        """The mean time until the chain is next in the same state."""
        return self.formulas(lambda chain: chain.return_times(exact=True), **values)

    def absorption_probabilities(self, /, **values: object) -> Any:
        """The chance of ending in each closed class."""
        return self.formulas(lambda chain: chain.absorption_probabilities(exact=True), **values)

    def absorption_times(self, /, **values: object) -> Any:
        """The mean time until the chain is in a closed class."""
        return self.formulas(lambda chain: chain.absorption_times(exact=True), **values)

    def power(self, start: object = None, /, **values: object) -> Any:
        """Pⁿ as formulas in n, or for rates P(t) in t; from a start, the distribution.

        The eigenvalues must be rational, or roots of quadratics. If the chain has a letter n or t
        of its own, the time is k or s.

        >>> ChainFamily([[0, 1], [4, 0]], rates=True).power().iloc[0, 0]
        4/5 + exp(-5*t)/5
        """
        from markov_core.family.symbolic.formulas import power

        return power(self, start, values)

    def exceptions(self, /, **values: object) -> list[Any]:
        """The equations at which arrows vanish and the classes change, so a formula may fail.

        >>> ChainFamily([["1-p", "p"], ["q", "1-q"]]).exceptions()
        [Eq(p, 0), Eq(q, 0)]
        """
        from markov_core.family.symbolic.formulas import exceptions

        return exceptions(self, values)

    # Sweeps

    def sweep(self, letter: Any, values: Any, question: Question, /, **others: object) -> Any:
        """The answer at each value of a letter: a Series, or a table if each answer is a Series.

        With two letters and two lists of values, a table with a row for each value of the first.

        `question` is a function of the chain, and `others` are the values of the other letters.

        >>> family = ChainFamily([["1-p", "p"], ["q", "1-q"]], states=["off", "on"])
        >>> family.sweep("p", [0.25, 0.5], lambda chain: chain.stationary()["on"], q=0.25).round(3)
        p
        0.25    0.500
        0.50    0.667
        dtype: float64
        """
        if is_list(letter):
            (first, second), (rows, columns) = letter, map(list, values)
            lines = [self.sweep(second, columns, question, **others | {first: at}) for at in rows]
            return pd.DataFrame(lines, pd.Index(rows, name=first))
        points = values.tolist() if isinstance(values, np.ndarray) else list(values)
        answers = [question(chain) for chain in self._members(letter, points, others)]
        kind = pd.DataFrame if answers and isinstance(answers[0], pd.Series) else pd.Series
        return kind(answers, pd.Index(points, name=letter))

    def _members(
        self, letter: str, points: Sequence[object], others: Mapping[str, object]
    ) -> Iterator[Chain]:
        from markov_core.family.symbolic.members import quick_members

        self.read_values({**others, letter: 0}, self.letters)
        for point, chain in zip(points, quick_members(self, letter, points, others), strict=True):
            yield self.at(**{**others, letter: point}) if chain is None else chain

    def peak(
        self, letter: str, between: tuple[float, float], question: Question, /, **others: object
    ) -> sweeps.Peak:
        """The value of the letter at which the answer is highest, and that answer.

        `between` is the range (low, high), and the other arguments are those of `sweep`. The best
        of a grid of points is refined by Brent's method, so a narrow peak may need a narrower
        range.
        """
        return sweeps.peak(*self._curve(letter, between, question, others))

    def solve(
        self, letter: str, between: tuple[float, float], question: Question, level: float, /,
        **others: object,
    ) -> list[float]:  # fmt: skip
        """The values of the letter that make the answer equal to `level`.

        The other arguments are those of `peak`. The first few crossings are found by Brent's
        method.
        """
        return sweeps.crossings(*self._curve(letter, between, question, others), float(level))

    def _curve(
        self, letter: str, between: tuple[float, float], question: Question, others: Any
    ) -> tuple[sweeps.Curve | None, list[float], list[float]]:
        def curve(value: float) -> float:
            try:
                return float(question(self.at(**{**others, letter: value})))
            except MarkovError:
                return math.nan

        self.read_values({**others, letter: 0}, self.letters)
        (low, high), whole = between, letter in self.sizes
        xs = np.arange(low, high + 1) if whole else np.linspace(low, high, _SEARCH_POINTS)
        return None if whole else curve, xs.tolist(), [curve(x) for x in xs.tolist()]


def described(values: Mapping[str, Any]) -> str:
    """Values in words, such as "N = 5, p = 0.4"."""
    return ", ".join(f"{name} = {format_number(value, 6)}" for name, value in values.items())
