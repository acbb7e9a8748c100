"""Asking any view again at other values of the letters."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.settings import Renaming, Settings
from markov_core.errors import MarkovError
from markov_core.views.answer import Answer
from markov_core.views.host import hosted_by, progress, remember

PATIENCE = 2.0
"""Seconds of processor time. The points are doubled only while they can be expected to fit."""

_POINTS = {1: (5, 9, 17, 33, 65), 2: (3, 5, 9, 17)}
"""Along each axis, by the number of letters."""

Point = tuple[float, ...]


@dataclass(eq=False)
class SweptView:
    """A view's named numbers as a function of one or two letters. It keeps what it has found."""

    view: Callable[..., Answer]
    inputs: Sequence[Any]
    model: ChainModel
    names: Sequence[str]
    found: dict[Point, Mapping[str, Any]] = field(default_factory=dict)
    refusal: str = ""
    """Why the first point that had no answer had none."""

    def __post_init__(self) -> None:
        # A default, such as the likeliest run, must not change from one point to the next.
        self.inputs = [
            x.explicit(self.model) if isinstance(x, Settings) else x for x in self.inputs
        ]
        self.axes = self._axes()

    def _axes(self) -> list[list[float]]:
        spans, begun = [self.model.letters[name].span for name in self.names], time.thread_time()
        counts = _POINTS[len(spans)]
        with progress("Sweeping") as report:
            for count in counts:
                axes = [_axis(least, most, count) for least, most, _ in spans]
                for point in product(*axes):
                    self.numbers(point)
                    report(len(self.found) / counts[-1] ** len(spans))
                if (time.thread_time() - begun) * 2 ** len(spans) > PATIENCE:
                    break
        return axes

    def numbers(self, point: Point) -> Mapping[str, Any]:
        """Empty where there is no chain, or the question cannot be put to it."""
        if point not in self.found:
            try:
                # With no host, so that the results on show are not pushed out.
                with hosted_by(None):
                    self.found[point] = self._asked(point)
            except MarkovError as error:
                self.found[point], self.refusal = {}, self.refusal or str(error)
        return self.found[point]

    def _asked(self, point: Point) -> Mapping[str, Any]:
        was = self.model
        moved = {name: was.letters[name].at(x) for name, x in zip(self.names, point, strict=True)}
        model, renaming = was.with_letters(was.letters | moved)
        if renaming is None or not all(state in renaming for state in was.start_shares):
            return {}
        inputs = []
        for given in self.inputs:
            if isinstance(given, Document):
                given = given.follow(model, renaming)
            elif isinstance(given, Settings):
                if not given.is_within(renaming):
                    return {}  # A state that it asks about is gone.
                given = given.followed(renaming)
            inputs.append(model if given is was else given)
        return _under_old_names(self.view(*inputs).numbers, renaming)


def swept_view(
    view: Callable[..., Answer], inputs: Sequence[Any], model: ChainModel, names: Sequence[str]
) -> SweptView:
    """The visitor's last one, if no more has changed than the values of these letters."""
    letters = {n: each.span if n in names else each.number for n, each in model.letters.items()}
    chain = model.chain.states, model.chain.is_continuous, model.chain.unit
    rest = replace(model, chain=chain, letters=letters, places={}, title="")  # type: ignore[arg-type]
    others = [
        {key: part for key, part in given.settings.items() if key != "chain.sweep"}
        if isinstance(given, Document)
        else given
        for given in inputs
        if given is not model
    ]
    make = partial(SweptView, view, inputs, model, names)
    return remember("sweep", (view, rest, others, names), make)


def _axis(least: float, most: float, count: int) -> list[float]:
    values = np.linspace(least, most, count).tolist()
    return sorted({round(x) if isinstance(least, int) else float(f"{x:.12g}") for x in values})


def _under_old_names(numbers: Mapping[str, Any], renaming: Renaming) -> Mapping[str, Any]:
    """As the goal grows from 4 to 9, "Chance of ending in 4" is read from "… in 9"."""
    olds = renamed(list(numbers), {now: was for was, now in renaming.items()})
    moved = {old: numbers[name] for name, old in zip(numbers, olds, strict=True) if old != name}
    return {**numbers, **moved}


def renamed(names: Sequence[str], renaming: Renaming) -> list[str]:
    """The names of numbers, such as "Chance of sun", once the states in them are renamed."""
    if not (moved := [re.escape(was) for was, now in renaming.items() if was != now]):
        return list(names)
    state = re.compile(rf"(?:(?<= of )|(?<= in ))(?:{'|'.join(moved)})(?!\S)")
    return [state.sub(lambda found: renaming[found[0]], name) for name in names]
