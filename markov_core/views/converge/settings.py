"""The settings of Converge, for steps and for rates, and the evolution that either asks for."""

from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from markov_core.chain.analysis.transient import MAX_FOLLOWED_STEPS, Trajectory
from markov_core.document.settings import Settings, State
from markov_core.numerics import Floats
from markov_core.plots.chain.convergence import TimeAxis
from markov_core.views.blocks import Blocks

FRAMES = 50
"""The player and the slider divide the time on show into this many parts."""

Step = Annotated[int, Meta(ge=0, le=10**15)]


class ConvergeSettings(Settings, key="converge", viewing=("view", "step", "reach", "into")):
    view: Literal["flow", "history", "triangle", "distance", "powers"] = "flow"
    step: Step = 1
    reach: Step = 0
    """The step that was last typed. The film goes this far, wherever it is then paused."""
    horizon: Annotated[int, Meta(ge=1, le=MAX_FOLLOWED_STEPS)] | None = None
    """How far History and Distance go; by default, until little more changes."""
    into: State | None = None
    """In a larger chain, the state whose sum is written out."""


class TimeSettings(Settings, key="converge.time", viewing=("view", "time", "step")):
    view: Literal["flow", "history", "distance", "powers"] = "flow"
    time: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    """The time that was last typed. By default a tenth of the time on show."""
    step: Annotated[int, Meta(ge=0, le=FRAMES + 1)] | None = None
    """The frame to which the player or the slider was moved after that."""
    horizon: Annotated[float, Meta(ge=1e-15, le=1e15)] | None = None
    """How much time is on show; by default, until little more changes."""


class Evolution(NamedTuple):
    """How the distribution moves from the start. Every view is made from this."""

    trajectory: Trajectory
    horizon: float
    """The step or time at which the trajectory ends."""
    now: float
    """The step or time on show."""
    shares: Floats
    """The distribution then."""
    player: Callable[[], Blocks]
    arithmetic: Callable[[], Blocks]
    """How the shares are changing, written out."""
    axis: TimeAxis | None = None
