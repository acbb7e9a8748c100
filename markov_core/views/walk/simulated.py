"""The settings of Walk, and the walk on show with the exact values that it is compared with."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.caching import cached_property
from markov_core.chain.analysis import classes
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.crowd import MAX_CROWD_STEPS, MAX_WALKERS
from markov_core.chain.simulation.standard_errors import VisitCounts, count_visits, mean_visits
from markov_core.document.chain_model import ChainModel, Start
from markov_core.document.settings import Settings, State
from markov_core.numerics import Floats, Ints
from markov_core.views.host import remember
from markov_core.views.phrases import numbers_by_state

MAX_PAGE_STEPS = 10_000_000

Step = Annotated[int, Meta(ge=0, le=MAX_PAGE_STEPS)]


class WalkSettings(Settings, key="walk", viewing=("view", "step", "reach", "first", "crowd_step")):
    view: Literal["play", "crowd", "path", "shares", "pattern"] = "play"
    steps: Annotated[int, Meta(ge=1, le=MAX_PAGE_STEPS)] = 2_000
    stop: bool = True
    """On absorption."""
    step: Step = 1
    reach: Step = 0
    """The step that was last typed. The film holds it, wherever it is then paused."""
    first: Step = 0
    """Where Path begins."""
    pattern: tuple[State, ...] | None = None
    """By default a likely run."""
    walkers: Annotated[int, Meta(ge=1, le=MAX_WALKERS)] = 1_000
    crowd_steps: Annotated[int, Meta(ge=1, le=MAX_CROWD_STEPS)] | None = None
    """By default, until the crowd has nearly settled."""
    crowd_step: Step | None = None
    """Where the crowd is paused. Until it is, the answer speaks of the last step."""


@dataclass(frozen=True, eq=False)
class Walk:
    """What walks in steps and in time share. Each comparison is made when a view first wants it."""

    chain: FiniteChain
    start: Start
    seed: int
    codes: Ints

    @property
    def last(self) -> str:
        return self.chain.states[int(self.codes[-1])]

    @cached_property
    def is_recurrent(self) -> bool:
        """Whether the walk has reached a closed class."""
        return bool(classes.components(self.chain).recurrent[self.codes[-1]])

    @property
    def long_run_start(self) -> Start:
        """Until a closed class is reached, where the walk happens to stand must not matter."""
        return self.last if self.is_recurrent else self.start

    @cached_property
    def mean_visits(self) -> Floats:
        return mean_visits(self.chain, self.start)


@dataclass(frozen=True, eq=False)
class SimulatedWalk(Walk):
    chain: MarkovChain
    path: pd.Categorical
    absorbed: bool
    """The walk was stopped by absorption, so it has no long run."""

    @property
    def steps(self) -> int:
        return len(self.codes) - 1

    @cached_property
    def long_run(self) -> Floats | None:
        return None if self.absorbed else self.chain.limit(self.long_run_start).to_numpy()

    @property
    def stationary(self) -> Floats | None:
        return self.long_run if self.is_recurrent else None

    @cached_property
    def tally(self) -> VisitCounts:
        return count_visits(self.chain, self.codes, self.stationary)

    @cached_property
    def visits_to_absorption(self) -> Ints:
        """The path names its end twice, to show that it stays there; that is one visit."""
        return np.bincount(self.codes[:-1], minlength=len(self.chain))


def compared_shares(chain: FiniteChain, simulated: Floats, exact: Floats) -> dict[str, float]:
    """Named for their states, so that a sweep follows one state and not whichever leads."""
    return numbers_by_state("Simulated share of {}", chain.states, simulated) | numbers_by_state(
        "Exact share of {}", chain.states, exact
    )


def simulate(model: ChainModel, settings: WalkSettings) -> SimulatedWalk:
    chain, start, seed = model.discrete, model.start, model.seed

    def walk() -> SimulatedWalk:
        path = chain.walk(settings.steps, start, seed, settings.stop)
        absorbed = settings.stop and path[-1] == path[-2] in chain.absorbing_states()
        return SimulatedWalk(chain, start, seed, path.codes, path, absorbed)

    inputs = (chain, start, seed, settings.steps, settings.stop)
    return remember("walk", inputs, walk, size=8 * settings.steps)
