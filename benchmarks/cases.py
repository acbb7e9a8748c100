"""What a benchmark is. Each module in `suites/` registers its cases with `@case`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

CASES: dict[str, Callable[[], Any]] = {}


@dataclass
class Trial:
    """One job, timed beside a peer. Inputs are made before it is returned, outside the timing."""

    ours: Callable[[], Any]
    peer: Callable[[], Any] | None = None
    peer_name: str = ""
    agree: Callable[..., bool] | None = None
    """Given our answer and the peer's, if there is a peer: is it right?"""
    target: float | None = None
    """The least ratio of the peer's time to ours."""
    max_seconds: float | None = None
    max_megabytes: float | None = None
    max_memory_ratio: float | None = None
    """The most that our peak memory may be, as a share of the peer's."""
    tenfold: Callable[[], Callable[[], Any]] | None = None
    """Makes an input ten times the size, and returns our job on it."""


@dataclass
class Reading:
    """A figure that is not a race, such as a frame rate or a percentile."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None


def case(name):
    """Register a function that returns, or yields once and then cleans up, a Trial or Readings.

    The name reads "interface: job, size", as in "library: stationary, 2,000 dense states".
    """

    def register(make):
        CASES[name] = make
        return make

    return register
