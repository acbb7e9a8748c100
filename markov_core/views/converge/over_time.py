"""Converge for a chain of rates: the same views, at any time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.chain.analysis.transient import Trajectory, limit_matrix, total_variation
from markov_core.chain.continuous.transient import settling_time
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.units import round_time
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.errors import MarkovError
from markov_core.numerics import Floats
from markov_core.plots.chain.convergence import (
    MOST_LINES,
    TimeAxis,
    distance_figure,
    history_figure,
)
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Later, Table
from markov_core.views.converge.answers import matrix_picture
from markov_core.views.converge.forward_equation import forward_equation
from markov_core.views.converge.sentences import fate_of_powers, what_happens, why
from markov_core.views.host import remember
from markov_core.views.letters.formulas import power_formulas
from markov_core.views.phrases import numbers_by_state
from markov_core.views.player import flow_player
from markov_core.views.sentences import Note, Text

FRAMES = 50
"""The player and the slider divide the time on show into this many parts."""
MAX_SPEED_STATES = 200
MAX_POWER_STATES = 500

_POINTS_PER_FRAME = 4


class TimeSettings(Settings, key="converge.time", viewing=("view", "time", "step")):
    view: Literal["flow", "history", "distance", "powers"] = "flow"
    time: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    """The time that was last typed. By default a tenth of the time on show."""
    step: Annotated[int, Meta(ge=0, le=FRAMES + 1)] | None = None
    """The frame to which the player or the slider was moved after that."""
    horizon: Annotated[float, Meta(ge=1e-15, le=1e15)] | None = None
    """How much time is on show; by default, until little more changes."""


@dataclass(frozen=True, eq=False)
class Timeline:
    """The distribution at even times from 0 to `horizon`, and the frames that can be stopped at."""

    horizon: float
    history: Floats
    limit: Floats
    frames: Floats
    typed: int
    """The frame of the time that was typed."""

    def frame(self, settings: TimeSettings) -> int:
        return self.typed if settings.step is None else min(settings.step, len(self.frames) - 1)

    def nearest(self, time: float) -> int:
        """The frame closest to a time."""
        return int(np.abs(self.frames - time).argmin())


def timeline_of(model: ChainModel, settings: TimeSettings) -> Timeline:
    chain, start = model.continuous, model.start

    def follow() -> Timeline:
        horizon = settings.horizon or max(
            settling_time(chain, start), round_time(settings.time or 0)
        )
        fine = _POINTS_PER_FRAME if len(chain) <= MAX_SPEED_STATES else 1
        history = chain.history(start, horizon, FRAMES * fine + 1).to_numpy()
        even = [float(f"{time:.12g}") for time in np.linspace(0, horizon, FRAMES + 1)]
        time = even[FRAMES // 10] if settings.time is None else settings.time
        frames, limit = np.union1d(even, [time]), chain.limit(start).to_numpy()
        return Timeline(horizon, history, limit, frames, int(np.searchsorted(frames, time)))

    return remember("timeline", (chain, start, settings.time, settings.horizon), follow)


def answer(model: ChainModel, settings: TimeSettings) -> Answer:
    chain, line = model.continuous, timeline_of(model, settings)
    time = float(line.frames[frame := line.frame(settings)])
    shares = chain.distribution(model.start, time).to_numpy()
    distance = float(total_variation(shares, line.limit))
    axis = TimeAxis(chain.unit, line.horizon / (len(line.history) - 1))
    followed = Trajectory(line.history, line.limit, 1)
    views: dict[str, Callable[[], dict[str, Any]]] = {
        "flow": lambda: {"picture": [Later(lambda: _player(model, line, frame))]},
        "history": lambda: _history(model, line, axis, time, shares),
        "distance": lambda: _distance(chain, line, axis, time, distance),
        "powers": lambda: _powers(model, time),
    }
    common = Answer(
        what_happens(chain, followed, shares, time),
        numbers_by_state("Chance of {} at this time", chain.states, shares)
        | {"Distance to the limit": distance},
        why(chain, followed),
        below=[Later(lambda: forward_equation(chain, shares, time))],
        python=[f"print(chain.distribution(start, {time!r}))"],
    )
    return replace(common, **views[settings.view]())


def _player(model: ChainModel, line: Timeline, frame: int) -> Blocks:
    chain = model.continuous
    inputs = (chain, model.start, line)
    history = remember("frames", inputs, lambda: chain.history(model.start, line.frames).to_numpy())
    player = flow_player(chain, history, line.limit, step=frame, follows=TimeSettings)
    captions = {"captions": [chain.duration(time) for time in line.frames]}
    return [replace(player, make=lambda drawn: player.make(drawn) | captions)]


def _history(
    model: ChainModel, line: Timeline, axis: TimeAxis, time: float, shares: Floats
) -> dict[str, Any]:
    chain = model.continuous

    def table() -> pd.DataFrame:
        spent = chain.occupation_times(model.start, time)
        columns = {chain.duration(time): shares, "Limit": line.limit, "Time so far": spent}
        return pd.DataFrame(columns, chain.index)

    figure = Figure(
        lambda height: history_figure(chain.states, line.history, line.limit, time, height, axis),
        "The probability of each state over time",
        350,
    )
    most = f" Only the {MOST_LINES} likeliest states are drawn." * (len(chain) > MOST_LINES)
    return {
        "picture": [figure, Note("Dashed lines mark the limit.{}", most)],
        "beside": [
            Table(table, "The distribution now, its limit, and the mean time spent", digits=7)
        ],
        "python": [f"print(chain.history(start, {line.horizon!r}))"],
    }


def _distance(
    chain: ContinuousChain, line: Timeline, axis: TimeAxis, time: float, distance: float
) -> dict[str, Any]:
    shown = "below 1e-14" if 0 < distance < 1e-14 else format_number(distance)
    now = "After {} the distance to the limit is **{}**: that much probability is out of place."
    said, factor, mixing_time = [Text(now, chain.duration(time), shown)], None, None
    if not chain.converges():
        said.append(Text("The chain has several closed classes, so its spectral gap is **0**."))
    elif len(chain) > MAX_SPEED_STATES:
        said.append(Note("For the spectral gap of a chain this large, ask on Analyse."))
    elif len(chain) > 1:
        gap, mixing_time = chain.spectral_gap(), remember("mixing time", chain, chain.mixing_time)
        factor = float(np.exp(-gap * axis.stride))
        shrinks = "The **spectral gap is {}**: in the end the distance halves every {}, or sooner."
        mixes = "The **mixing time is {}**: by then even the worst start is within 0.25."
        said.append(Text(shrinks, format_number(gap), chain.duration(np.log(2) / gap)))
        said.append(Text(mixes, chain.duration(mixing_time)))
    distances = total_variation(line.history, line.limit)
    figure = Figure(
        lambda height: distance_figure(distances, factor, mixing_time, time, height, axis),
        "The distance to the limit over time",
    )
    code = f"print((chain.distribution(start, {time!r}) - chain.limit(start)).abs().sum() / 2)"
    return {"picture": [figure], "beside": said, "below": (), "python": [code]}


def _powers(model: ChainModel, time: float) -> dict[str, Any]:
    chain = model.continuous

    def pictures() -> Blocks:
        if len(chain) > MAX_POWER_STATES:
            raise MarkovError(
                f"P(t) is shown for up to {MAX_POWER_STATES:,} states, and this chain has "
                f"{len(chain):,}. History follows one start."
            )
        limits = remember("limit matrix", chain, lambda: limit_matrix(chain))
        now = matrix_picture(model, f"P(t) after {chain.duration(time)}", chain.every(time).matrix)
        said = "Each {} is the distribution from its state. {}"
        return [
            Columns([now, matrix_picture(model, "In the long run", limits)]),
            Note(said, model.line, fate_of_powers(chain)),
        ]

    return {
        "picture": [Later(pictures)],
        "below": power_formulas(model),
        "python": [f"print(chain.power({time!r}){'.T' * model.by_columns})"],
    }
