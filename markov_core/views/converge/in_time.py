"""The evolution of a chain of rates, with Kolmogorov's forward equation written out."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from markov_core.chain.analysis.transient import Trajectory
from markov_core.chain.continuous.transient import settling_time
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.units import round_time
from markov_core.document.chain_model import ChainModel
from markov_core.files.export.code import latex_number
from markov_core.files.export.latex_names import latex_text
from markov_core.numerics import Floats, top_k
from markov_core.plots.chain.convergence import TimeAxis
from markov_core.probabilities import format_number
from markov_core.views.blocks import Blocks, aligned
from markov_core.views.converge.in_steps import MOST_LINES
from markov_core.views.converge.settings import FRAMES, Evolution, TimeSettings
from markov_core.views.host import remember
from markov_core.views.player import flow_player
from markov_core.views.sentences import Heading

_POINTS_PER_FRAME, _MOST_STATES_FINELY = 4, 200
_MOST_TERMS = 4


class Timeline(NamedTuple):
    horizon: float
    frames: Floats
    """The times that can be stopped at: even ones, and the one that was typed."""
    frame: int
    """The one on show."""

    @property
    def now(self) -> float:
        return float(self.frames[self.frame])


def timeline(model: ChainModel, settings: TimeSettings) -> Timeline:
    inputs = model.continuous, model.start
    horizon = settings.horizon or max(
        remember("settling time", inputs, lambda: settling_time(*inputs)),
        round_time(settings.time or 0),
    )
    even = [float(f"{time:.12g}") for time in np.linspace(0, horizon, FRAMES + 1)]
    typed = even[FRAMES // 10] if settings.time is None else settings.time
    frames = np.union1d(even, [typed])
    frame = int(np.searchsorted(frames, typed)) if settings.step is None else settings.step
    return Timeline(horizon, frames, min(frame, len(frames) - 1))


def evolution(model: ChainModel, settings: TimeSettings) -> Evolution:
    chain, start, line = model.continuous, model.start, timeline(model, settings)
    parts = FRAMES * (_POINTS_PER_FRAME if len(chain) <= _MOST_STATES_FINELY else 1)

    def follow() -> Trajectory:
        history = chain.history(start, line.horizon, parts + 1)
        return Trajectory(history.to_numpy(), chain.limit(start).to_numpy(), 1)

    def player() -> Blocks:
        inputs = chain, start, line.frames.tolist()
        history = remember("frames", inputs, lambda: chain.history(start, line.frames).to_numpy())
        film = flow_player(chain, history, followed.limit, step=line.frame, follows=TimeSettings)
        captions = {"captions": [chain.duration(time) for time in line.frames]}
        return [replace(film, make=lambda drawn: film.make(drawn) | captions)]

    followed = remember("trajectory", (chain, start, line.horizon), follow)
    shares = chain.distribution(start, line.now).to_numpy()
    arithmetic = partial(_forward_equation, chain, shares, line.now)
    axis = TimeAxis(chain.unit, line.horizon / parts)
    return Evolution(followed, line.horizon, line.now, shares, player, arithmetic, axis)


def _forward_equation(chain: ContinuousChain, shares: Floats, time: float) -> Blocks:
    """For the likeliest states, with this time's numbers in it."""

    def typeset(*factors: float) -> str:
        return r" \times ".join(latex_number(format_number(factor)) for factor in factors)

    leaving, lines = chain.sparse.sum(axis=1), []
    for state in top_k(shares, MOST_LINES):
        rates = chain.sparse[:, [state]].toarray().ravel()
        inflow, outflow = rates @ shares, leaving[state] * shares[state]
        terms = [typeset(rates[at], shares[at]) for at in np.flatnonzero(rates)]
        gain = " + ".join(terms) if 0 < len(terms) <= _MOST_TERMS else typeset(inflow)
        loss = f" - {typeset(leaving[state], shares[state])}" if leaving[state] else ""
        change = 0 if np.isclose(inflow, outflow, 1e-11, 0) else inflow - outflow
        name = latex_text(chain.states[state])
        lines.append(rf"{name}\colon\quad & {gain}{loss} = {typeset(change)}")
    heading = "Change per {} after {}: flow in less flow out"
    return [Heading(heading, chain.unit, chain.duration(time)), aligned(lines)]
