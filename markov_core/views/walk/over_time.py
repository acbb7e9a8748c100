"""Walk for a chain of rates: exponential stays, a staircase, and shares of time."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.caching import cached_property
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.simulation.standard_errors import (
    checkpoints,
    running_times,
    time_share_errors,
)
from markov_core.chain.units import plural
from markov_core.chain.walks import explain_step
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.errors import counted
from markov_core.numerics import Floats, Ints
from markov_core.plots.chain.convergence import leading_states
from markov_core.plots.chain.stays import staircase_figure, stay_figure
from markov_core.plots.chain.walk import draw_figure, running_figure
from markov_core.plots.diagram.film import Film, walk_frames
from markov_core.probabilities import format_number, format_percent
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Table
from markov_core.views.host import remember
from markov_core.views.phrases import spoken, with_error
from markov_core.views.player import walk_player
from markov_core.views.sentences import Note, Sentence, Text
from markov_core.views.walk.simulated import MAX_PAGE_STEPS, Step, Walk, compared_shares

PATH_JUMPS = 60
"""How much of the staircase is drawn at once."""


class StaySettings(Settings, key="walk.stays", viewing=("view", "step", "reach", "first")):
    view: Literal["play", "path", "shares"] = "play"
    jumps: Annotated[int, Meta(ge=1, le=MAX_PAGE_STEPS)] = 2_000
    step: Step = 1
    reach: Step = 0
    """The jump that was last typed. The film holds it, wherever it is then paused."""
    first: Step = 0
    """The jump at which Path begins."""


@dataclass(frozen=True, eq=False)
class TimedWalk(Walk):
    chain: ContinuousChain
    times: Floats
    """When each state was entered."""

    @property
    def jumps(self) -> int:
        return len(self.codes) - 1

    @cached_property
    def long_run(self) -> Floats | None:
        """None if the walk was absorbed."""
        if self.last in self.chain.absorbing_states():
            return None
        return self.chain.limit(self.long_run_start).to_numpy()

    @cached_property
    def spent(self) -> Floats:
        return self.spent_by(np.array([self.jumps]), slice(None)).ravel()

    def spent_by(self, jumps: Ints, states: Ints | slice) -> Floats:
        return running_times(self.codes, self.times, len(self.chain), jumps, states)

    def shares_by(self, jumps: Ints, states: Ints) -> Floats:
        return np.asarray(self.spent_by(jumps, states) / self.times[jumps, None].clip(min=1e-300))

    @cached_property
    def errors(self) -> Floats:
        return time_share_errors(self.chain, self.codes, self.times)


def simulate(model: ChainModel, settings: StaySettings) -> TimedWalk:
    chain, start, seed = model.continuous, model.start, model.seed

    def walk() -> TimedWalk:
        path = chain.walk(settings.jumps, start, seed)
        return TimedWalk(chain, start, seed, path.state.cat.codes.to_numpy(), path.time.to_numpy())

    return remember("walk", (chain, start, seed, settings.jumps), walk, size=16 * settings.jumps)


def answer(model: ChainModel, settings: StaySettings) -> Answer:
    walk = simulate(model, settings)
    python = [f"print(chain.walk({settings.jumps}, start, seed))"]
    if not walk.jumps:
        said = "The walk starts in **{}**, which it never leaves. Choose another start."
        return Answer(Sentence(said, spoken(walk.last)), python=python)
    picture, beside = {"play": _play, "path": _path, "shares": _shares}[settings.view](
        walk, settings
    )
    below = _draws(walk, min(max(settings.step, 1), walk.jumps)) if settings.view == "play" else ()
    return replace(_how_it_went(walk), picture=picture, beside=beside, below=below, python=python)


def _how_it_went(walk: TimedWalk) -> Answer:
    chain, total = walk.chain, float(walk.times[-1])
    if walk.long_run is None:
        mean = float(walk.mean_visits.sum())
        sentence = Sentence(
            "This simulated walk was absorbed in **{}** after **{}** and {}. Exactly, walks end "
            "there with probability {}, and take {} on average to end.",
            spoken(walk.last),
            chain.duration(total),
            counted(walk.jumps, "jump"),
            format_number(chain.limit(walk.start)[walk.last]),
            chain.duration(mean),
        )
        return Answer(sentence, {"Simulated time": total, "Mean time": mean})
    state = int(np.argmax(walk.long_run.round(12)))
    share, exact = walk.spent[state] / total, walk.long_run[state]
    sentence = Sentence(
        "In {} over {} the walk spent **{}** of its time in {}; the exact long-run share "
        "is **{}**.",
        counted(walk.jumps, "simulated jump"),
        chain.duration(total),
        with_error(share, walk.errors[state]),
        spoken(chain.states[state]),
        format_percent(exact, 4),
    )
    early = " The walk is still among transient states, so its long run has not begun."
    remark = Note(
        "± is one standard error, allowing for the walk's memory.{}",
        early * (not walk.is_recurrent),
    )
    return Answer(sentence, compared_shares(chain, walk.spent / total, walk.long_run), [remark])


def _play(walk: TimedWalk, settings: StaySettings) -> tuple[Blocks, Blocks]:
    chain, step = walk.chain, min(settings.step, walk.jumps)
    frames = walk_frames(walk.jumps, settings.reach)
    frames = frames if step in frames else walk_frames(walk.jumps, step)
    player = walk_player(
        chain, walk.codes, walk.long_run, frames=frames, step=step, follows=StaySettings, height=270
    )

    def film(drawn: Ints) -> Film:
        """Its bars are shares of time, not of visits."""
        counting, shares = player.make(drawn), walk.shares_by(frames, drawn)
        return counting | {
            "shares": shares.round(5).tolist(),
            "key": counting["key"].replace("visits", "time"),
            "scale": min(max(counting["scale"], 2.5 * float(shares[-1].max())), 1),
            "captions": [
                f"Jump {at:,}, after {chain.duration(walk.times[at])}: "
                + chain.states[walk.codes[at]][:60]
                for at in frames
            ],
        }

    return [replace(player, make=film, digest=[*player.digest, hash(walk)])], ()


def _draws(walk: TimedWalk, jump: int) -> Blocks:
    from markov_core.chain.continuous.walks import explain_stay

    chain, code = walk.chain, int(walk.codes[jump - 1])
    source = chain.states[code]
    stay, draw = (
        explain_stay(chain, source, jump, walk.seed),
        explain_step(chain, source, jump, walk.seed),
    )
    uniform, rate = format_number(stay.uniform, 6), format_number(stay.rate, 6)
    how_long = Text(
        "**How long?** The rate of leaving {} is {}. The uniform number {} gives a stay of "
        "−ln({}) / {} = **{}**.",
        *(spoken(source), rate, uniform, uniform, rate, chain.duration(stay.length)),
    )
    where = Text(
        "**Where to?** Each move takes its rate's share of {}. A second uniform number, {}, falls "
        "on **{}**.",
        *(rate, format_number(draw.uniform, 6), spoken(chain.states[draw.outcomes[draw.chosen]])),
    )
    curve = Figure(
        lambda _: stay_figure(stay, code, chain.unit),
        "The chance of staying longer than each time, and the stay that was drawn",
    )
    bar = Figure(lambda _: draw_figure(chain.states, draw), "The uniform number on the moves")
    return [Columns([[how_long, curve], [where, bar]])]


def _path(walk: TimedWalk, settings: StaySettings) -> tuple[Blocks, Blocks]:
    chain, first = walk.chain, min(settings.first, walk.jumps - 1)
    shown = slice(first, first + PATH_JUMPS + 1)
    codes, times = walk.codes[shown], walk.times[shown]
    if walk.long_run is None and first + PATH_JUMPS >= walk.jumps:  # It stays at its end.
        times = np.append(times, times[-1] + (times[-1] - times[0]) / 6)
    else:
        codes = codes[:-1]
    figure = Figure(
        lambda height: staircase_figure(chain.states, codes, times, chain.unit, height),
        "The simulated state over time, as a staircase",
        340,
    )
    return [figure, Note("Each tread is one stay, and each riser is a jump.")], ()


def _shares(walk: TimedWalk, _: StaySettings) -> tuple[Blocks, Blocks]:
    chain, ends = walk.chain, checkpoints(walk.jumps)
    shown, spent = leading_states(walk.spent), {plural(chain.unit).capitalize(): walk.spent}
    figure = Figure(
        lambda height: running_figure(
            chain.states,
            shown,
            walk.shares_by(ends, np.array(shown)),
            walk.long_run,
            ends,
            "Jumps so far",
            height,
        ),
        "Each state's simulated share of the time so far",
        380,
    )
    if walk.long_run is None:
        columns = spent | {"Exact mean before the end": walk.mean_visits}
    else:
        shares = walk.spent / walk.times[-1]
        columns = spent | {"Simulated share": shares, "±": walk.errors, "Exact": walk.long_run}
    table = Table(
        lambda: pd.DataFrame(columns, chain.index), "Simulated and exact time in each state"
    )
    exact = " Dashed lines mark the exact ones." * (walk.long_run is not None)
    return [figure, Note("These are shares of time, not of visits.{}", exact)], [table]
