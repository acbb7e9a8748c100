"""The settings of Converge, and the trajectory that they ask for."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from markov_core.chain.analysis.transient import MAX_FOLLOWED_STEPS, Trajectory, trajectory
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.numerics import Floats
from markov_core.views.host import remember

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


def trajectory_of(model: ChainModel, at_least: int) -> Trajectory:
    inputs = (model.chain, model.start, at_least)
    return remember("trajectory", inputs, lambda: trajectory(*inputs))


def shares_at(model: ChainModel, followed: Trajectory, step: int) -> Floats:
    if step < len(followed.history):
        return np.asarray(followed.history[step])
    return remember(
        f"shares {step % 2}",  # A step and the one before it are both wanted.
        (model.chain, model.start, step),
        lambda: model.discrete.distribution(model.start, step).to_numpy(),
    )
