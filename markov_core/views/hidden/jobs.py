"""Work that may be long: a small job runs at once, and a large one when the visitor asks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from markov_core.caching import cached_property
from markov_core.numerics import Progress
from markov_core.views.host import progress, remember

MOST_UNASKED_STEPS = 16_000_000
"""About half a second of work, as `steps_of` counts it."""

_JOBS_KEPT = 4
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

    @property
    def is_worth_keeping(self) -> bool:
        return self.steps > MOST_UNASKED_STEPS and not self.waits


def kept_job(name: str, evidence: object, options: object, new: Job[_Result]) -> Job[_Result]:
    """The visitor's job with these options. The last few finished on this evidence are kept."""
    jobs: list[tuple[object, Job[_Result]]] = remember(name, evidence, list)
    job = next((job for known, job in jobs if known == options), new)
    others = [pair for pair in jobs if pair[1] is not job and pair[1].is_worth_keeping]
    jobs[:] = [*others[1 - _JOBS_KEPT :], (options, job)]
    return job


def steps_of(observations: int, states: int, iterations: int) -> float:
    """A job's size. An iteration has a fixed cost of several thousand observations."""
    return (observations * (1 + states**2 / 64) + 3_000) * iterations
