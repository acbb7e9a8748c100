"""Carrying rules out for all states at once.

Each variable, and each list that a rule ranges over, is an axis of its own. An expression is
worked out only along the axes that it uses, so `x + 1` on a grid costs a row, not the grid.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from markov_core.chain.validation import ALWAYS_DENSE_STATES
from markov_core.errors import MarkovError, quoted
from markov_core.family import arithmetic as do
from markov_core.family.arithmetic import is_formula
from markov_core.family.expressions import Expression
from markov_core.family.moves import Moves, fault_of, shown
from markov_core.family.rules import Listed, Rules, Span
from markov_core.numerics import Bools, Ints

MAX_EXACT_WORK = 400_000
"""Operations on fractions. Rules that need more, or over 2,000 states, are worked in floats."""
MOVES_A_STATE, WORK_A_STATE = 12, 250
"""The moves and the operations allowed, for each state that is allowed."""

_LARGEST_VALUE = 10**9
_ROUNDING = 1e-13
_Values = Mapping[str, Any]
_Loops = Sequence[Mapping[str, Sequence[Any]]]
"""For each list that a rule ranges over, the values of its names."""


@dataclass(frozen=True)
class GridNames(Sequence[str]):
    """The states' names, such as "2,5", spelled out only when they are asked for."""

    axes: tuple[range, ...]
    kept: Bools

    def __len__(self) -> int:
        return int(np.count_nonzero(self.kept))

    def __iter__(self) -> Iterator[str]:
        names = product(*([str(value) for value in axis] for axis in self.axes))
        return map(",".join, compress(names, self.kept.flat))

    def __getitem__(self, at: Any) -> Any:
        return self.of(np.argwhere(self.kept)[at])

    def of(self, offsets: Sequence[int]) -> str:
        return ",".join(str(axis[at]) for axis, at in zip(self.axes, offsets, strict=False))


class _Columns(NamedTuple):
    """For each point of the grid, a row of moves. A move of chance 0 is none."""

    heads: Ints
    chances: Any


def rule_moves(rules: Rules, letters: _Values) -> Moves:
    axes = tuple(_axis(span, letters) for span in rules.variables)
    size = math.prod(map(len, axes))
    _check(size, rules.max_states, "states")
    _check(size * rules.where.cost, rules.max_states * WORK_A_STATE, "operations")
    lists = [[_loop(loop, rules, axes, letters) for loop in rule.loops] for rule in rules.rules]
    widths = [math.prod(len(next(iter(loop.values()))) for loop in loops) for loops in lists]
    costs = (sum(e.cost for e in (r.when, r.chance, *r.counts)) for r in rules.rules)
    work = size * (rules.where.cost + sum(map(math.prod, zip(widths, costs, strict=True))))
    _check(size * sum(widths), rules.max_states * MOVES_A_STATE, "moves")
    _check(work, rules.max_states * WORK_A_STATE, "operations")
    exact = size <= ALWAYS_DENSE_STATES and work <= MAX_EXACT_WORK
    if not exact and any(map(is_formula, letters.values())):
        raise MarkovError("These rules make too many moves for a formula. Use smaller sizes.")
    grid = _Grid(rules, axes, letters, exact)
    with np.errstate(all="ignore"):
        return grid.joined([grid.columns(number, loops) for number, loops in enumerate(lists, 1)])


def _check(count: int, most: int, what: str) -> None:
    if count > most:
        raise MarkovError(
            f"The rules would take {count:,} {what}, and the limit is {most:,}. Use smaller sizes."
        )


def _whole(value: Any, text: str) -> int:
    if not abs(value) <= _LARGEST_VALUE or value != int(value):
        raise MarkovError(
            f"The range {quoted(text)} needs whole numbers, up to a billion, not {shown(value)}."
        )
    return int(value)


def _axis(span: Span, letters: _Values) -> range:
    least, most = (_whole(end.evaluate(letters), end.text) for end in span[1:])
    if least > most:
        raise MarkovError(
            f"{quoted(span.name)} runs from {least} to {most}, so there are no states."
        )
    return range(least, most + 1)


def _along(values: Sequence[Any], axis: int, count: int, kind: type) -> Any:
    if isinstance(values, range):
        array: Any = np.arange(values.start, values.stop).astype(kind)
    else:
        array = np.array(values if kind is object else list(map(do.as_floats, values)), kind)
    return array.reshape([-1 if at == axis else 1 for at in range(count)])


def _loop(
    loop: Span | Listed, rules: Rules, axes: Sequence[range], letters: _Values
) -> dict[str, Sequence[Any]]:
    """The values of its names. A range that depends on the state is taken at its widest."""
    scope = dict(letters)
    if isinstance(loop, Span):
        for at, span in enumerate(rules.variables):
            scope[span.name] = _along(axes[at], at, len(axes), float)
        for end in loop[1:]:
            _check(math.prod(map(len, axes)) * end.cost, rules.max_states * 10, "operations")
        least, most = (do.as_floats(_in_scope(end, scope)) for end in loop[1:])
        text = loop.least.text
        return {loop.name: range(_whole(least.min(), text), _whole(most.max(), text) + 1)}
    return {name: [_in_scope(e, scope) for e in column] for name, column in loop.columns.items()}


def _in_scope(expression: Expression, scope: _Values) -> Any:
    if unknown := [name for name in expression.letters if name not in scope]:
        raise MarkovError(f"The list {quoted(expression.text)} cannot use {quoted(unknown[0])}.")
    return expression.evaluate(scope)


class _Grid:
    def __init__(
        self, rules: Rules, axes: tuple[range, ...], letters: _Values, exact: bool
    ) -> None:
        self.rules, self.axes, self.letters, self.exact = rules, axes, letters, exact
        self.kind, self.shape = object if exact else float, tuple(map(len, axes))
        self.size = math.prod(self.shape)
        self.kept = np.broadcast_to(self._holds(rules.where, self._scope([])), self.shape)
        self.whole, self.names = bool(self.kept.all()), GridNames(axes, self.kept)
        if not self.kept.any():
            raise MarkovError(f"No state meets {quoted(rules.where.text)}.")

    def _scope(self, loops: _Loops) -> dict[str, Any]:
        own = [{span.name: self.axes[at]} for at, span in enumerate(self.rules.variables)]
        return dict(self.letters) | {
            name: _along(values, at, len(own) + len(loops), self.kind)
            for at, names in enumerate([*own, *loops])
            for name, values in names.items()
        }

    def _holds(self, condition: Expression, scope: _Values) -> Any:
        value = do.as_floats(condition.evaluate(scope))
        return (value != 0) & ~np.isnan(value)

    def columns(self, number: int, loops: _Loops) -> _Columns:
        """The moves that the rule of this number makes."""
        rule, scope = self.rules.rules[number - 1], self._scope(loops)
        live = self._holds(rule.when, scope)
        shape = (*self.shape, *(len(next(iter(loop.values()))) for loop in loops))
        if not self.whole:
            live = live & self.kept.reshape(self.shape + (1,) * len(loops))
        for name, least, most in (loop for loop in rule.loops if isinstance(loop, Span)):
            inside = do.within(scope[name], least.evaluate(scope), most.evaluate(scope))
            live = live & inside.astype(bool)

        def refuse(bad: Any, *values: Any) -> tuple[str, list[Any]]:
            at = np.unravel_index(np.broadcast_to(bad, shape).argmax(), shape)
            opening = f"From state {quoted(self.names.of(list(map(int, at))))}, rule {number}"
            return opening, [np.broadcast_to(value, shape)[at] for value in values]

        chance = rule.chance.evaluate(scope)
        floats = do.as_floats(chance)
        if (bad := live & ~((floats >= 0) & (floats < np.inf))).any():
            opening, (value,) = refuse(bad, floats)
            noun = "rate" if self.rules.rates else "weight" if self.rules.weights else "chance"
            raise MarkovError(f"{opening} has a {noun} that {fault_of(float(value))}.")
        live = live & (chance != 0)
        ends = [do.as_floats(end.evaluate(scope)) for end in rule.go_to]
        heads, whole, inside = self._positions(ends)
        if (bad := live & ~(whole if self.rules.weights else inside)).any():
            opening, values = refuse(bad, *ends)
            state = quoted(",".join(f"{value + 0:.12g}" for value in values))
            raise MarkovError(
                f"{opening} goes to {state}, which is not a state. "
                "Change when the rule applies, or widen the range."
            )
        chances = np.where(live & inside, np.asarray(chance, object) if self.exact else floats, 0)
        heads, chances = (
            np.broadcast_to(a, shape).reshape(self.size, -1) for a in (heads, chances)
        )
        return _Columns(heads, chances)

    def _positions(self, ends: Sequence[Any]) -> tuple[Ints, Any, Any]:
        """Where these values stand in the grid, whether they are whole, and whether a state."""
        heads: Any = np.int32(0)
        whole: Any = np.True_
        inside: Any = np.True_
        for end, axis in zip(ends, self.axes, strict=True):
            nearest = np.rint(end)
            is_whole = np.abs(end - nearest) < 1e-9
            fits = is_whole & (nearest >= axis.start) & (nearest < axis.stop)
            heads = heads * len(axis) + np.where(fits, nearest - axis.start, 0).astype(np.int32)
            whole, inside = whole & is_whole, inside & fits
        return heads, whole, inside if self.whole else inside & self.kept.ravel()[heads]

    def joined(self, parts: list[_Columns]) -> Moves:
        """All the rules' moves, with what they leave over staying put."""
        if self.exact and not do.can_be_added(c for p in parts for c in p.chances.flat):
            parts = [_Columns(heads, do.MULTIPLY(chances, 1.0)) for heads, chances in parts]
        stay: Any = np.zeros(self.size, self.kind)
        totals: Any = sum((part.chances.sum(axis=1) for part in parts), stay.copy())
        if self.rules.weights and not self.rules.rates:
            stay[totals == 0] = 1
            divisors = (totals + stay)[:, None]
            parts = [_Columns(heads, do.DIVIDE(chances, divisors)) for heads, chances in parts]
        elif not self.rules.rates:
            stay = self._left_over(totals, parts)
        own = np.arange(self.size, dtype=np.int32)[:, None]
        parts = [part for part in (*parts, _Columns(own, stay[:, None])) if part.heads.size]
        # In this order most rows come out sorted, which spares sorting them.
        middle = np.ravel_multi_index([n // 2 for n in self.shape], self.shape)
        parts.sort(key=lambda part: int(part.heads[middle, 0]))
        heads, chances = (np.concatenate(columns, axis=1) for columns in zip(*parts, strict=True))
        if self.rules.rates:
            chances[heads == own] = 0
        if not self.whole:
            kept = self.kept.ravel()
            heads, chances = (np.cumsum(kept, dtype=np.int32) - 1)[heads[kept]], chances[kept]
        rows = (_rows if self.exact else _matrix)(heads.clip(min=0), chances)
        numbered = self.whole and self.axes == (range(self.size),)
        return Moves(self.axes[0] if numbered else self.names, rows)

    def _left_over(self, totals: Any, parts: Sequence[_Columns]) -> Any:
        stay = 1 - totals
        if not self.exact:
            stay[np.abs(stay) < _ROUNDING] = 0
        else:
            stay[[isinstance(left, float) and abs(left) < _ROUNDING for left in stay]] = 0
        if (over := stay < 0).any():
            at = int(over.argmax())
            used = [str(number) for number, part in enumerate(parts, 1) if part.chances[at].any()]
            state = self.names.of(list(map(int, np.unravel_index(at, self.shape))))
            raise MarkovError(
                f"From state {quoted(state)}, the chances of rule {' and rule '.join(used)} "
                f"sum to {shown(totals[at])}, which is more than 1."
            )
        return stay


def _rows(heads: Ints, chances: Any) -> list[dict[int, Any]]:
    rows: list[dict[int, Any]] = [{} for _ in heads]
    for row, ends, values in zip(rows, heads.tolist(), chances, strict=True):
        for end, value in zip(ends, values, strict=True):
            if value:
                row[end] = row[end] + value if end in row else value
    return rows


def _matrix(heads: Ints, chances: Any) -> sparse.csr_array:
    size, width = heads.shape
    offsets = np.arange(0, size * width + 1, width, dtype=np.int32)
    matrix = sparse.csr_array((chances.ravel(), heads.ravel(), offsets), (size, size))
    matrix.eliminate_zeros()
    matrix.sum_duplicates()
    return matrix
