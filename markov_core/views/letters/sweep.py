"""Any named numbers of any answer, or a formula of them, against one letter or two."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import values_of
from markov_core.document.settings import Renaming, Settings
from markov_core.errors import MarkovError, listing, quoted
from markov_core.family import sweeps
from markov_core.family.expressions import MAX_LENGTH, letter_value, parse_expression
from markov_core.plots.chain.sweeps import curve_figure, map_figure
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, Table
from markov_core.views.letters.swept_view import Point, SweptView, renamed, swept_view
from markov_core.views.sentences import Note, Sentence

MOST_NUMBERS = 6
DIGITS = 6

_Typed = Annotated[str, Meta(max_length=MAX_LENGTH)]
Curve = Callable[[Point], float]


class SweepSettings(Settings, key="chain.sweep", viewing=("on",)):
    on: bool = False
    letter: str | None = None
    second: str | None = None
    """A second letter makes a heat map."""
    numbers: Annotated[tuple[str, ...], Meta(max_length=MOST_NUMBERS)] = ()
    formula: _Typed = ""
    """Of the letters and of the numbers, which it calls y, or y1, y2 and so on."""
    level: _Typed = ""
    """Find the value that gives this."""

    def followed(self, renaming: Renaming) -> Self:
        if not renaming:
            return type(self)()
        return replace(self, numbers=tuple(renamed(self.numbers, renaming)))

    def letters(self, model: ChainModel) -> list[str]:
        sizes = model.family.sizes if model.family else ()
        usual = min(model.letters, key=sizes.__contains__)
        first = self.letter if self.letter and self.letter in model.letters else usual
        return [first, *(name for name in model.letters if name == self.second != first)]

    def named(self, model: ChainModel, present: Answer) -> dict[str, str]:
        """The chosen numbers, by what the formula calls each."""
        chosen = [name for name in self.numbers if name in present.numbers]
        chosen = chosen or list(present.numbers)[:1]
        free = (s for s in ("y", "z", "w") if not any(n.startswith(s) for n in model.letters))
        stem = next(free, "number")
        return {f"{stem}{at if chosen[1:] else ''}": name for at, name in enumerate(chosen, 1)}


class _Finding(NamedTuple):
    sentence: Sentence
    label: str = ""
    points: Sequence[tuple[float, float]] = ()


def answer(
    view: Callable[..., Answer],
    inputs: Sequence[Any],
    present: Answer,
    model: ChainModel,
    settings: SweepSettings,
) -> Answer:
    """`present` is `view(*inputs)`, and `model` is among the inputs."""
    if not present.numbers:
        raise MarkovError("This answer has no number to sweep. Choose another view or question.")
    if model.is_unfinished:
        raise MarkovError("Move the letters to values that give a chain, and the sweep returns.")
    names = settings.letters(model)
    swept = swept_view(view, inputs, model, names)
    now = tuple(float(model.letters[name].number) for name in names)
    swept.found[now] = present.numbers
    curves = _curves(swept, settings.named(model, present), settings.formula)
    if not any(math.isfinite(next(iter(curves.values()))(at)) for at in product(*swept.axes)):
        raise MarkovError(f"{quoted(next(iter(curves)))} has no finite value in this range.")
    return _heat_map(swept, curves, now) if names[1:] else _line(swept, curves, now, settings.level)


def _curves(swept: SweptView, named: Mapping[str, str], formula: str) -> dict[str, Curve]:
    def reader(name: str) -> Curve:
        return lambda point: float(swept.numbers(point).get(name, math.nan))

    if not formula.strip():
        return {name: reader(name) for name in named.values()}
    fixed = {name: float(value) for name, value in values_of(swept.model.letters).items()}
    expression = parse_expression(formula, "The formula", [*fixed, *named])
    if unknown := [name for name in expression.letters if name not in {*fixed, *named}]:
        known = listing([*named, *fixed], 12, spell=str)
        raise MarkovError(f"The formula cannot use {quoted(unknown[0])}. It can use {known}.")

    def curve(point: Point) -> float:
        numbers = {short: reader(name)(point) for short, name in named.items()}
        values = fixed | dict(zip(swept.names, map(float, point), strict=True)) | numbers
        return float(expression.evaluate(values)) if swept.numbers(point) else math.nan

    return {formula.strip(): curve}


def _line(swept: SweptView, curves: Mapping[str, Curve], now: Point, typed_level: str) -> Answer:
    (letter,), (xs,), (name, first) = swept.names, swept.axes, next(iter(curves.items()))
    level = float(letter_value(typed_level, "The value to find")) if typed_level.strip() else None
    whole = isinstance(xs[0], int)

    def curve(x: float) -> float:
        return first((x if whole else float(f"{x:.14g}"),))

    def look(points: Sequence[float]) -> _Finding:
        line = None if whole else curve, points, [curve(x) for x in points]
        return _shape(name, letter, *line) if level is None else _level(name, letter, level, *line)

    found = look(xs)
    # Whole numbers that were passed over are filled in on each side of what was found.
    while whole and (more := _beside(xs, [x for x, _ in found.points])):
        found = look(xs := sorted([*xs, *more]))
    columns = {title: [each((x,)) for x in xs] for title, each in curves.items()}
    marks = {"now": [(now[0], first(now))], found.label: found.points}
    alt = f"{name} against {letter}"
    figure = Figure(partial(curve_figure, xs, columns, letter, marks, level, whole), alt, 330)
    return Answer(
        found.sentence,
        {letter: found.points[0][0]} if found.points else {},
        picture=[figure, *_notes(swept, columns[name])],
        below=[
            Table(lambda: pd.DataFrame(columns, pd.Index(map(_short, xs))), alt, letter, DIGITS)
        ],
    )


def _beside(xs: Sequence[float], found: Sequence[float]) -> list[float]:
    return [(a + b) // 2 for a, b in pairwise(xs) if b - a > 1 and (a in found or b in found)]


def _short(value: float) -> str:
    return format_number(value, DIGITS)


def simple_value(value: float) -> Fraction:
    """The simple fraction that a search has come upon, or else a short decimal."""
    simple = Fraction(value).limit_denominator(1_000)
    return simple if abs(simple - value) <= 1e-11 * abs(value) else Fraction(f"{value:.8g}")


def _with_fraction(value: float) -> str:
    simple = simple_value(value)
    return _short(value) + (f" ({simple})" if 10**30 % simple.denominator else "")


def _level(
    name: str, letter: str, level: float, curve: sweeps.Curve | None, xs: Any, ys: Any
) -> _Finding:
    if not (found := sweeps.crossings(curve, xs, ys, level)):
        ends = _short(xs[0]), _short(xs[-1])
        said = "{} is **never {}** for {} from {} to {}."
        return _Finding(Sentence(said, name, _short(level), letter, *ends))
    values = listing(list(map(_with_fraction, found)), 4, spell=str)
    said = "{} is {} at **{} = {}**." if curve else "{} reaches or passes {} at **{} = {}**."
    points = [(x, level if curve else ys[xs.index(x)]) for x in found]
    return _Finding(Sentence(said, name, _short(level), letter, values), "found", points)


def _shape(name: str, letter: str, curve: sweeps.Curve | None, xs: Any, ys: Any) -> _Finding:
    """A peak or a trough inside the range if there is one, and else how it runs."""
    finite = [(x, y) for x, y in zip(xs, ys, strict=True) if math.isfinite(y)]
    (left, first), (right, last) = finite[0], finite[-1]
    for word, sign in (("highest", 1), ("lowest", -1)):
        turned = partial(_times, sign, curve) if curve else None
        at, top = sweeps.peak(turned, xs, [sign * y for y in ys])
        if top - max(sign * first, sign * last) > 1e-10 * abs(top):
            said = "{} is {}, **{}**, at **{} = {}**."
            sentence = Sentence(said, name, word, _short(sign * top), letter, _short(at))
            return _Finding(sentence, word, [(at, sign * top)])
    if all(math.isclose(y, last, rel_tol=1e-10) for _, y in finite):
        return _Finding(Sentence("{} is **{}**, whatever {} is.", name, _short(last), letter))
    if not curve and math.isclose(finite[len(finite) * 4 // 5 - 1][1], last, rel_tol=1e-5):
        said = "As {} grows to {}, {} levels off at **{}**."
        return _Finding(Sentence(said, letter, _short(right), name, format_number(last, 7)))
    said = "{} {} from **{}** at {} = {} to **{}** at {}."
    verb = "rises" if last > first else "falls"
    ends = _short(first), letter, _short(left), _short(last), _short(right)
    return _Finding(Sentence(said, name, verb, *ends))


def _times(sign: int, curve: sweeps.Curve, x: float) -> float:
    return sign * curve(x)


def _notes(swept: SweptView, values: Any) -> Blocks:
    notes = []
    if not np.isfinite(values).all():
        notes.append("In a gap there is no such chain or state, or the number is infinite.")
        notes += filter(None, [swept.refusal])
    if swept.model.family and {*swept.names} & {*swept.model.family.sizes}:
        notes.append("A state at the end of a range stays at that end as the size changes.")
    return [Note("{}", " ".join(notes))] if notes else []


def _heat_map(swept: SweptView, curves: Mapping[str, Curve], now: Point) -> Answer:
    (name, curve), (xs, ys) = next(iter(curves.items())), swept.axes
    table = np.array([[curve((x, y)) for y in ys] for x in xs])
    row, column = np.unravel_index(
        np.where(np.isfinite(table), table, -np.inf).argmax(), table.shape
    )
    best = dict(zip(swept.names, (xs[row], ys[column]), strict=True))
    marks = {"now": [(now[0], now[1])], "highest": [(xs[row], ys[column])]}
    axes = dict(zip(swept.names, swept.axes, strict=True))
    alt = f"{name} by {listing(best, spell=str)}"
    where = ", ".join(f"{letter} = {_short(value)}" for letter, value in best.items())
    said = "On this grid {} is highest, **{}**, at {}."
    frame = partial(pd.DataFrame, table, list(map(_short, xs)), list(map(_short, ys)))
    return Answer(
        Sentence(said, name, _short(table[row, column]), where),
        best,
        picture=[Figure(partial(map_figure, axes, table, marks), alt, 330), *_notes(swept, table)],
        below=[Table(frame, alt, " \\ ".join(best), DIGITS)],
    )
