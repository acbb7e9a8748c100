"""The settings of Walk, and the walk on show with the exact values that it is compared with."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.caching import cached_property
from markov_core.chain.analysis import classes
from markov_core.chain.analysis.patterns import likeliest_run
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.crowd import MAX_CROWD_STEPS, MAX_WALKERS
from markov_core.chain.simulation.standard_errors import (
    count_visits,
    running_times,
    running_visits,
    time_share_errors,
)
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

    def pattern_of(self, model: ChainModel) -> list[str]:
        return likeliest_run(model.chain, 3) if self.pattern is None else list(self.pattern)


class StaySettings(Settings, key="walk.stays", viewing=("view", "step", "reach", "first")):
    """For a chain of rates. Its steps are jumps."""

    view: Literal["play", "path", "shares"] = "play"
    jumps: Annotated[int, Meta(ge=1, le=MAX_PAGE_STEPS)] = 2_000
    step: Step = 1
    reach: Step = 0
    first: Step = 0


@dataclass(frozen=True, eq=False)
class Walk:
    """In steps or in time. Each comparison is made when a view first wants it."""

    chain: MarkovChain | ContinuousChain
    start: Start
    seed: int
    path: pd.Categorical
    """As the library gives it: a walk in steps names its end twice, to show that it stays there."""
    times: Floats | None
    """For a chain of rates, when each state was entered."""
    absorbed: bool
    """The walk was stopped by absorption, so it has no long run."""

    @cached_property
    def codes(self) -> Ints:
        """The position of each state that it visits."""
        codes = self.path.codes
        return codes[:-1] if self.absorbed and codes[-2:].tolist() == [codes[-1]] * 2 else codes

    @property
    def steps(self) -> int:
        return len(self.codes) - 1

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
    def long_run(self) -> Floats | None:
        return None if self.absorbed else self.chain.limit(self.long_run_start).to_numpy()

    @property
    def stationary(self) -> Floats | None:
        return self.long_run if self.is_recurrent else None

    @cached_property
    def tally(self) -> tuple[Any, Floats, Floats]:
        """The visits to each state or the time in it, its share, and that share's error."""
        if self.times is None:
            return count_visits(self.chain, self.codes, self.stationary)
        spent = np.bincount(self.codes[:-1], np.diff(self.times), len(self.chain))
        return spent, spent / self.times[-1], time_share_errors(self.chain, self.codes, self.times)

    def shares_by(self, ends: Ints, states: Ints) -> Floats:
        """A row for each of `ends`: the shares after so many visits, or jumps."""
        if self.times is None:
            return running_visits(self.codes, len(self.chain), ends, states) / ends[:, None]
        spent = running_times(self.codes, self.times, len(self.chain), ends, states)
        return np.asarray(spent / self.times[ends, None].clip(min=1e-300))


def simulate(model: ChainModel, settings: WalkSettings | StaySettings) -> Walk:
    chain, start, seed = model.either, model.start, model.seed
    if isinstance(settings, StaySettings):
        length, stop = settings.jumps, True
    else:
        length, stop = settings.steps, settings.stop

    def walk() -> Walk:
        if chain.is_continuous:
            stays = model.continuous.walk(length, start, seed)
            path, times = pd.Categorical(stays.state), stays.time.to_numpy()
        else:
            path, times = model.discrete.walk(length, start, seed, stop), None
        return Walk(chain, start, seed, path, times, stop and path[-1] in chain.absorbing_states())

    return remember("walk", (chain, start, seed, length, stop), walk, size=16 * length)


def compared_shares(chain: FiniteChain, simulated: Floats, exact: Floats) -> dict[str, float]:
    """Named for their states, so that a sweep follows one state and not whichever leads."""
    numbers = numbers_by_state("Simulated share of {}", chain.states, simulated)
    return numbers | numbers_by_state("Exact share of {}", chain.states, exact)
