"""The views of one walk: played, as a path, as shares of its time, and searched for a pattern."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from markov_core.chain.analysis import classes
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import checkpoints, count_pattern, mean_visits
from markov_core.chain.units import plural
from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted
from markov_core.files.export.walk_file import walk_csv
from markov_core.numerics import Ints
from markov_core.plots.chain.convergence import MOST_LINES, leading_states
from markov_core.plots.chain.stays import staircase_figure
from markov_core.plots.chain.walk import path_figure, running_figure, running_pattern_figure
from markov_core.plots.diagram.film import Film, walk_frames
from markov_core.probabilities import format_number, format_percent
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, File, Table
from markov_core.views.phrases import spoken, with_error
from markov_core.views.player import Player, walk_player
from markov_core.views.sentences import Note, Sentence, Text, joined
from markov_core.views.walk import crowd
from markov_core.views.walk.draws import how_it_drew
from markov_core.views.walk.simulated import (
    StaySettings,
    Walk,
    WalkSettings,
    compared_shares,
    simulate,
)

PATH_STEPS, PATH_JUMPS = 200, 60
"""How much of the path is drawn at once."""

_STEPS_SPELLED_OUT = 30


def answer(model: ChainModel, settings: WalkSettings | StaySettings) -> Answer:
    if isinstance(settings, StaySettings):
        python = [f"print(chain.walk({settings.jumps}, start, seed))"]
    elif settings.view == "crowd":
        return crowd.answer(model, settings)
    else:
        stop = ", stop_on_absorption=True" * bool(settings.stop and model.chain.absorbing_states())
        python = [
            f"path = chain.walk({settings.steps}, start, seed{stop})",
            "print(path.value_counts() / len(path))",
        ]
    walk = simulate(model, settings)
    if not walk.steps:
        said = "The walk starts in **{}**, which it never leaves. Choose another start."
        return Answer(Sentence(said, spoken(walk.last)), python=python)
    if isinstance(settings, WalkSettings) and settings.view == "pattern":
        found = _pattern(walk, model.discrete, settings.pattern_of(model))
    elif settings.view == "play":
        step = min(settings.step, walk.steps)
        player = replace(_player(walk, step, settings.reach), follows=type(settings))
        found = replace(_how_it_went(walk), picture=[player], below=how_it_drew(walk, step or 1))
    elif settings.view == "path":
        found = replace(_how_it_went(walk), picture=_path(walk, settings.first))
    else:
        table = Table(partial(_compared, walk), "Simulated and exact time in each state")
        found = replace(_how_it_went(walk), picture=_running_shares(walk), beside=[table])
    file = File("Walk as CSV", "walk.csv", partial(walk_csv, walk.path, walk.times))
    return replace(found, python=python, files=[file])


def _how_it_went(walk: Walk) -> Answer:
    chain, noun = walk.chain, "step" if walk.times is None else "jump"
    time = walk.steps if walk.times is None else float(walk.times[-1])
    over = "" if walk.times is None else f" over {chain.duration(time)}"
    if walk.long_run is None:
        mean = float(mean_visits(chain, walk.start).sum())
        sentence = Sentence(
            "This simulated walk was absorbed in **{}** after **{}{}**. Exactly, walks end there "
            "with probability {}, and take {} on average to end.",
            spoken(walk.last),
            counted(walk.steps, noun),
            over,
            format_number(chain.limit(walk.start)[walk.last]),
            chain.duration(mean),
        )
        measure = "time" if over else "steps"
        return Answer(sentence, {f"Simulated {measure}": time, f"Mean {measure}": mean})
    state, (_, shares, errors) = int(np.argmax(walk.long_run.round(12))), walk.tally
    sentence = Sentence(
        "In {}{} the walk spent **{}** of its time in {}; the exact long-run share is **{}**.",
        counted(walk.steps, f"simulated {noun}"),
        over,
        with_error(shares[state], errors[state]),
        spoken(chain.states[state]),
        format_percent(walk.long_run[state], 4),
    )
    return Answer(sentence, compared_shares(chain, shares, walk.long_run), [_caveat(walk)])


def _caveat(walk: Walk) -> Note:
    caveat = ""
    if not walk.is_recurrent:
        caveat = " The walk is still among transient states, so its long run has not begun."
    elif classes.components(walk.chain).closed.sum() > 1:
        caveat = " Exact values are those of the closed class that this walk ended in."
    return Note("± is one standard error, allowing for the walk's memory.{}", caveat)


def _player(walk: Walk, step: int, reach: int) -> Player:
    chain, times, frames = walk.chain, walk.times, walk_frames(walk.steps, reach)
    frames = frames if step in frames else walk_frames(walk.steps, step)
    player = walk_player(chain, walk.codes, walk.long_run, frames=frames, step=step, height=300)
    if times is None:
        return player

    def film(drawn: Ints) -> Film:
        """Its bars are shares of time, not of visits."""
        counting, shares = player.make(drawn), walk.shares_by(frames, drawn)
        return counting | {
            "shares": shares.round(5).tolist(),
            "key": counting["key"].replace("visits", "time"),
            "scale": min(max(counting["scale"], 2.5 * float(shares[-1].max())), 1),
            "captions": [
                f"Jump {at:,}, after {chain.duration(times[at])}: {walk.path[at][:60]}"
                for at in frames
            ],
        }

    return replace(player, make=film, digest=[*player.digest, hash(walk)], height=270)


def _path(walk: Walk, first: int) -> Blocks:
    states, first = walk.chain.states, min(first, walk.steps - 1)
    if walk.times is None:
        codes = walk.codes[first : first + PATH_STEPS + 1]
        names = [states[code][:60] for code in codes[: _STEPS_SPELLED_OUT + 1]]
        line = partial(path_figure, states, codes, first)
        spelled = joined(names + ["…"] * (len(codes) > len(names)), " → ")
        return [Figure(line, "The simulated state at each step", 340), spelled]
    shown = slice(first, first + PATH_JUMPS + 1)
    codes, times = walk.codes[shown], walk.times[shown]
    if walk.absorbed and first + PATH_JUMPS >= walk.steps:  # It stays at its end.
        times = np.append(times, times[-1] + (times[-1] - times[0]) / 6)
    stairs = partial(staircase_figure, states, codes[: len(times) - 1], times, walk.chain.unit)
    return [
        Figure(stairs, "The simulated state over time, as a staircase", 340),
        Note("Each tread is one stay, and each riser is a jump."),
    ]


def _running_shares(walk: Walk) -> Blocks:
    states, shown = walk.chain.states, leading_states(walk.tally[1])
    ends, title = checkpoints(walk.steps + 1), "Visits so far"
    if walk.times is not None:
        ends, title = checkpoints(walk.steps), "Jumps so far"

    def lines(height: int) -> go.Figure:
        shares = walk.shares_by(ends, np.array(shown))
        return running_figure(states, shown, shares, walk.long_run, ends, title, height)

    remark = Note(
        "{}{}{}",
        "The start counts as a visit." if walk.times is None else "These are shares of time.",
        " Dashed lines mark the exact shares." * (not walk.absorbed),
        f" Only the {MOST_LINES} most visited are drawn." * (len(states) > MOST_LINES),
    )
    return [Figure(lines, "Each state's simulated share so far", 380), remark]


def _compared(walk: Walk) -> pd.DataFrame:
    chain, (spent, shares, errors) = walk.chain, walk.tally
    columns = {"Visits" if walk.times is None else plural(chain.unit).capitalize(): spent}
    if walk.absorbed:
        columns["Exact mean before the end"] = mean_visits(chain, walk.start)
    else:
        columns |= {"Simulated share": shares, "±": errors, "Exact": walk.long_run}
    return pd.DataFrame(columns, chain.index)


def _pattern(walk: Walk, chain: MarkovChain, pattern: list[str]) -> Answer:
    if not pattern:
        return Answer(Sentence("Add states in order, to see how often the walk shows that run."))
    if walk.absorbed and len(pattern) > len(walk.codes):
        said = "The simulated walk was absorbed **too soon** to show a pattern this long."
        return Answer(Sentence(said))
    matches = count_pattern(chain, walk.codes, chain.positions_of(pattern), walk.stationary)
    run, windows = " → ".join(pattern), counted(matches.windows, "window")
    seen = Text("The run {} fills {} of the simulated walk's {}", run, matches.found, windows)
    if walk.absorbed:
        said = "An absorbed walk has no long run to compare. Analyse gives the chance of seeing it."
        return Answer(Sentence("{}.", seen), {"Windows found": matches.found}, [Note(said)])
    exact = float(chain.pattern_probability(pattern, walk.long_run_start))
    figure = Figure(
        partial(running_pattern_figure, matches, exact),
        "The pattern's simulated share of the windows so far",
        330,
    )
    return Answer(
        Sentence(
            "{}: **{}**. The exact long-run share of windows is **{}**.",
            seen,
            with_error(matches.share, matches.error),
            format_percent(exact, 5),
        ),
        {"Simulated share": matches.share, "Exact share": exact},
        [_caveat(walk)],
        [figure],
    )
