"""Work that may be long: a small job runs at once, and a large one when the visitor asks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from markov_core.caching import cached_property
from markov_core.numerics import Progress
from markov_core.views.host import progress

MOST_UNASKED_STEPS = 16_000_000
"""About half a second of work, as `steps_of` counts it."""

_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class Job(Generic[_Result]):
    steps: float
    compute: Callable[[Progress], _Result]

    @cached_property
    def result(self) -> _Result:
        with progress("Training") as report:
            return self.compute(report)

    @property
    def waits(self) -> bool:
        return self.steps > MOST_UNASKED_STEPS and "result" not in vars(self)


def steps_of(observations: int, states: int, iterations: int) -> float:
    """A job's size. An iteration has a fixed cost of several thousand observations."""
    return (observations * (1 + states**2 / 64) + 3_000) * iterations
