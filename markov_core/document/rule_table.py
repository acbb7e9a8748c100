"""Rules as they are being typed, where their states are drawn, and which state is which."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from markov_core.caching import cached_property
from markov_core.chain.transitions import Transitions
from markov_core.document.letters import CHANCE, RATE, SIZE, Letter
from markov_core.errors import MarkovError
from markov_core.family.chain_family import ChainFamily
from markov_core.family.rules import MAX_RULES

MAX_RULE_STATES = 100_000
"""On a page. The library allows more."""

_LONGEST_LINE = 12
_FOLD = 10


@dataclass(frozen=True)
class RuleTable:
    """Text that may be wrong. Blank rows are passed over."""

    variables: Annotated[tuple[tuple[str, str], ...], Meta(max_length=MAX_RULES)]
    """Each is a name and a range."""
    rules: Annotated[tuple[tuple[str, str, str, str], ...], Meta(max_length=MAX_RULES)]
    """Each is when, go to, chance, and for each."""
    where: str = ""
    weights: bool = False
    rates: bool = False
    shape: Literal["grid", "ring"] = "grid"

    @cached_property
    def family(self) -> ChainFamily:
        variables = [(name.strip(), span) for name, span in self.variables if (name + span).strip()]
        if len(dict(variables)) < len(variables):
            raise MarkovError("Each variable needs a name of its own.")
        # A blank row keeps its number, so that a message names the row that the visitor sees.
        idle = ("false", ",".join("0" * len(variables)), "0")
        return ChainFamily.from_rules(
            dict(variables),
            [rule if "".join(rule).strip() else idle for rule in self.rules],
            where=self.where,
            weights=self.weights,
            rates=self.rates,
            max_states=MAX_RULE_STATES,
        )

    def usual_letters(self) -> dict[str, Letter]:
        """A letter in a range, a move or a condition starts as a whole number."""
        family, free = self.family, RATE if self.rates or self.weights else CHANCE
        return {
            name: SIZE if name in family.structural_letters else free for name in family.letters
        }

    def places(self, chain: Transitions) -> dict[str, tuple[float, float]]:
        """One variable on a line, folded if it is long; two on a grid; three on grids in a row."""
        points = _points(chain)
        if self.shape == "ring":
            radius, turn = max(0.2 * len(points), 0.7), 2 * math.pi / len(points)
            ring = ((math.sin(turn * at), math.cos(turn * at)) for at in range(len(points)))
            return {s: (radius * x, radius * y) for s, (x, y) in zip(points, ring, strict=True)}
        ends = _ends(points)
        return {state: _place(point, ends) for state, point in points.items()}


def _points(chain: Transitions) -> dict[str, tuple[int, ...]]:
    return {state: tuple(map(int, state.split(","))) for state in chain.states}


def _ends(points: Mapping[str, tuple[int, ...]]) -> list[tuple[int, int]]:
    return [(min(values), max(values)) for values in zip(*points.values(), strict=True)]


def _place(point: tuple[int, ...], ends: list[tuple[int, int]]) -> tuple[float, float]:
    x, y, z, *_ = (*(value - least for value, (least, _) in zip(point, ends, strict=True)), 0, 0)
    width = ends[0][1] - ends[0][0] + 1
    if len(point) > 1 or width <= _LONGEST_LINE:
        return x + z * (width + 0.5), y + 0.4 * z
    # As on a board game: rows of ten from the bottom, to the right and back, with 0 beside 1.
    row, column = divmod(x - (ends[0][0] == 0), _FOLD)
    if row < 0:
        return -1.3, 0
    return 1.3 * (_FOLD - 1 - column if row % 2 else column), 0.85 * row


def same_states(before: Transitions, after: Transitions) -> dict[str, str]:
    """Which state of a rule chain is which after a size changes.

    A state keeps its values, except that one at an end of a range stays at that end: the goal of
    a gambler, a full queue, the corner of a board.

    >>> from markov_core import example
    >>> same_states(example("gambler's ruin", goal=3), example("gambler's ruin", goal=5))
    {'0': '0', '1': '1', '2': '2', '3': '5'}
    """
    if before.states == after.states:
        return {state: state for state in before.states}
    old, new = _points(before), _points(after)
    moves = [
        # The lower end comes last, so that it wins where a range had one value.
        {was[1]: now[1], was[0]: now[0]}
        for was, now in zip(_ends(old), _ends(new), strict=False)
    ]
    renaming: dict[str, str] = {}
    for state, point in old.items():
        values = zip(point, moves, strict=False)
        moved = [
            ends.get(value, None if value in ends.values() else value) for value, ends in values
        ]
        if len(moved) == len(point) and (name := ",".join(map(str, moved))) in new:
            renaming.setdefault(name, state)
    return {state: name for name, state in renaming.items()}


def nearest_state(state: str, chain: Transitions) -> str:
    """For a start that a smaller size has left out."""
    point = tuple(map(int, state.split(",")))
    points = _points(chain)
    return min(
        points, key=lambda s: sum(abs(a - b) for a, b in zip(points[s], point, strict=False))
    )
