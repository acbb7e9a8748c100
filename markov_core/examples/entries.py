"""What an entry of the gallery is: a matrix or rules as a visitor would type them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from markov_core.chain.editing.draft import Draft
from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import Letter
from markov_core.document.rule_table import RuleTable
from markov_core.errors import MarkovError, listing, quoted, whole_number
from markov_core.family.chain_family import ChainFamily
from markov_core.family.expressions import letter_value, parse_expression
from markov_core.probabilities import format_cell, parse_number


class Parameter(NamedTuple):
    """A whole number if its default is one."""

    name: str
    label: str
    default: int | float
    least: int | float
    most: int | float
    letter: str = ""
    """What stands for it in the cells or rules. Without one, it is fixed on loading."""

    def read(self, value: object) -> int | Fraction:
        place = f"The parameter {quoted(self.name)}"
        if isinstance(self.default, int):
            return whole_number(value, place, int(self.least), int(self.most))
        number = letter_value(value, place)
        if not parse_number(self.least) <= number <= parse_number(self.most):
            span = f"from {self.least:g} to {self.most:g}"
            raise MarkovError(f"{place} must be {span}, not {quoted(value)}.")
        return number

    def as_letter(self, value: int | Fraction) -> Letter:
        step = "1" if isinstance(self.default, int) else "0.01" if self.most <= 1 else "0.1"
        ends = format_cell(self.least), format_cell(self.most)
        return Letter(format_cell(Fraction(value)), *ends, step, self.label)


@dataclass(frozen=True)
class Entry:
    name: str
    shows: str
    """What it shows, in words that hold for all its parameters."""
    typed: Draft | RuleTable | Callable[..., Draft]
    parameters: tuple[Parameter, ...] = ()
    start: str | dict[str, str] = ""
    """Shares, or an expression for the number of a state. By default it is the first state."""
    places: Sequence[tuple[float, float]] = ()
    unit: str | None = None

    def chain(self, **given: object) -> Any:
        typed, values = self._filled(given)
        family = (
            typed.family
            if isinstance(typed, RuleTable)
            else ChainFamily(typed.cells, typed.rows, rates=typed.rates)
        )
        return family.at(**{each.letter: value for each, value in values.items()}).with_unit(
            self.unit
        )

    def build(self, **given: object) -> ChainModel:
        """With its letters, its natural start and its natural layout."""
        typed, values = self._filled(given)
        letters = {each.letter: each.as_letter(value) for each, value in values.items()}
        model = ChainModel.written(typed, letters, self.name, self.unit)
        if isinstance(self.start, dict):
            model = model.started(self.start)
        elif self.start:
            at = {each.letter: value for each, value in values.items()}
            model = model.started(str(parse_expression(self.start).value(at)))
        places = dict(zip(model.chain.states, self.places, strict=False))
        return replace(model, places=places or model.places)

    def _filled(
        self, given: Mapping[str, object]
    ) -> tuple[Draft | RuleTable, dict[Parameter, int | Fraction]]:
        """The matrix or rules, and the values of their letters."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := [name for name in given if name not in names]:
            remedy = f"Choose from {listing(names, joiner='or')}." if names else "It takes none."
            raise MarkovError(f"{self.name} has no parameter {quoted(unknown[0])}. {remedy}")
        values = {each: each.read(given.get(each.name, each.default)) for each in self.parameters}
        if callable(self.typed):
            return self.typed(*values.values()), {}
        return self.typed, values


def matrix(rows: str, states: Sequence[str] = ()) -> Draft:
    """With `;` between rows. The states are A, B, C and so on, unless named."""
    return _draft([row.split() for row in rows.split(";")], states)


def _draft(cells: Sequence[Sequence[str]], states: Sequence[str] = ()) -> Draft:
    names = tuple(states or ascii_uppercase[: len(cells)])
    return Draft(names, names, tuple(map(tuple, cells)))


def ring_matrix(size: int) -> Draft:
    return _draft(np.roll(np.eye(size, dtype=int), 1, axis=1).astype(str).tolist())


def random_matrix(size: int, arrows: int, seed: int) -> Draft:
    """Whole percentages. Each state leads to the next, so the chain is irreducible."""
    random, count = np.random.default_rng(seed), min(arrows, size)
    cells = [["0"] * size for _ in range(size)]
    for state, row in enumerate(cells):
        hops = [1, *(2 + random.permutation(size - 1)[: count - 1]).tolist()]
        cuts = sorted((1 + random.permutation(99)[: count - 1]).tolist())
        for hop, low, high in zip(hops, [0, *cuts], [*cuts, 100], strict=True):
            row[(state + hop) % size] = format_cell(Fraction(high - low, 100))
    return _draft(cells)
