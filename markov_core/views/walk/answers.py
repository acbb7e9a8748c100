"""The views of one walk: played, as a path, as shares of visits, and searched for a pattern."""

from dataclasses import replace

import numpy as np
import pandas as pd

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.patterns import likeliest_run
from markov_core.chain.simulation.standard_errors import count_pattern
from markov_core.chain.walks import explain_step
from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted
from markov_core.plots.chain.convergence import MOST_LINES, leading_states
from markov_core.plots.chain.walk import (
    draw_figure,
    path_figure,
    running_pattern_figure,
    running_shares_figure,
)
from markov_core.plots.diagram.film import walk_frames
from markov_core.probabilities import format_number, format_percent
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Figure, Table
from markov_core.views.phrases import spoken, with_error
from markov_core.views.player import walk_player
from markov_core.views.sentences import Note, Sentence, Text
from markov_core.views.walk import crowd
from markov_core.views.walk.simulated import SimulatedWalk, WalkSettings, compared_shares, simulate

PATH_STEPS = 200
"""How much of the path is drawn at once."""

_STEPS_SPELLED_OUT = 30


def answer(model: ChainModel, settings: WalkSettings) -> Answer:
    if settings.view == "crowd":
        return crowd.answer(model, settings)
    view = {"play": _play, "path": _path, "shares": _shares, "pattern": _pattern}[settings.view]
    stop = ", stop_on_absorption=True" * (settings.stop and bool(model.chain.absorbing_states()))
    python = [
        f"path = chain.walk({settings.steps}, start, seed{stop})",
        "print(path.value_counts() / len(path))",
    ]
    return replace(view(simulate(model, settings), settings), python=python)


def pattern_of(model: ChainModel | SimulatedWalk, settings: WalkSettings) -> list[str]:
    return likeliest_run(model.chain, 3) if settings.pattern is None else list(settings.pattern)


def _how_it_went(walk: SimulatedWalk) -> Answer:
    if walk.long_run is None:
        mean_steps = float(walk.mean_visits.sum())
        sentence = Sentence(
            "This simulated walk was absorbed in **{}** after **{}**. Exactly, walks end there "
            "with probability {}, and take {} steps on average to end.",
            spoken(walk.last),
            counted(walk.steps - 1, "step"),
            format_number(walk.chain.limit(walk.start)[walk.last]),
            format_number(mean_steps),
        )
        return Answer(sentence, {"Simulated steps": walk.steps - 1, "Mean steps": mean_steps})
    state = int(np.argmax(walk.long_run.round(12)))
    share, exact = walk.tally.shares[state], walk.long_run[state]
    sentence = Sentence(
        "In {} the walk spent **{}** of its time in {}; the exact long-run share is **{}**.",
        counted(walk.steps, "simulated step"),
        with_error(share, walk.tally.errors[state]),
        spoken(walk.chain.states[state]),
        format_percent(exact, 4),
    )
    numbers = compared_shares(walk.chain, walk.tally.shares, walk.long_run)
    return Answer(sentence, numbers, [_caveat(walk)])


def _caveat(walk: SimulatedWalk) -> Note:
    caveat = ""
    if not walk.is_recurrent:
        caveat = " The walk is still among transient states, so its long run has not begun."
    elif classes.components(walk.chain).closed.sum() > 1:
        caveat = " Exact values are those of the closed class that this walk ended in."
    return Note(
        "± is one standard error, allowing for each step's dependence on the last.{}", caveat
    )


def _play(walk: SimulatedWalk, settings: WalkSettings) -> Answer:
    codes = walk.codes[:-1] if walk.absorbed and walk.steps > 1 else walk.codes
    step = min(settings.step, len(codes) - 1)
    frames = walk_frames(len(codes) - 1, settings.reach)
    player = walk_player(
        walk.chain,
        codes,
        walk.long_run,
        frames=frames if step in frames else walk_frames(len(codes) - 1, step),
        step=step,
        follows=WalkSettings,
        height=300,
    )
    return replace(_how_it_went(walk), picture=[player], below=_draw(walk, max(step, 1)))


def _draw(walk: SimulatedWalk, step: int) -> Blocks:
    states = walk.chain.states
    source = states[walk.codes[step - 1]]
    draw = explain_step(walk.chain, source, step, walk.seed)
    said = Text(
        "Step {} drew the uniform number **{}**. On the cumulative sums of row {} it falls between "
        "{} and {}, which means **{}**.",
        f"{step:,}",
        format_number(draw.uniform, 6),
        source,
        format_number(draw.cumulative[draw.chosen - 1] if draw.chosen else 0, 6),
        format_number(draw.cumulative[draw.chosen], 6),
        states[draw.outcomes[draw.chosen]],
    )
    alt = "The uniform number on the row's cumulative sums"
    return [said, Figure(lambda _: draw_figure(states, draw), alt)]


def _path(walk: SimulatedWalk, settings: WalkSettings) -> Answer:
    states, last = walk.chain.states, walk.steps - walk.absorbed
    first = min(settings.first, last)
    codes = walk.codes[first : min(first + PATH_STEPS, last) + 1]
    names = [states[code][:60] for code in codes[: _STEPS_SPELLED_OUT + 1]]
    spelled = Text("{}", " → ".join(names + ["…"] * (first + _STEPS_SPELLED_OUT < last)))
    figure = Figure(
        lambda height: path_figure(states, codes, first, height),
        "The simulated state at each step",
        340,
    )
    return replace(_how_it_went(walk), picture=[figure, spelled])


def _shares(walk: SimulatedWalk, _: WalkSettings) -> Answer:
    states, codes = walk.chain.states, walk.codes[:-1] if walk.absorbed else walk.codes
    shown = leading_states(walk.tally.shares)
    figure = Figure(
        lambda height: running_shares_figure(states, codes, shown, walk.long_run, height),
        "Each state's simulated share of the visits so far",
        380,
    )
    remark = Note(
        "The start counts as a visit.{}{}",
        " Dashed lines mark the exact shares." * (not walk.absorbed),
        f" Only the {MOST_LINES} most visited are drawn." * (len(states) > MOST_LINES),
    )
    table = Table(lambda: _visits(walk), "Simulated and exact visits")
    return replace(_how_it_went(walk), picture=[figure, remark], beside=[table])


def _visits(walk: SimulatedWalk) -> pd.DataFrame:
    if walk.long_run is None:
        columns = {
            "Visits": walk.visits_to_absorption,
            "Exact mean before the end": walk.mean_visits,
        }
        return pd.DataFrame(columns, walk.chain.index)
    counts, shares, errors = walk.tally
    compared = {"Visits": counts, "Simulated share": shares, "±": errors, "Exact": walk.long_run}
    return pd.DataFrame(compared, walk.chain.index)


def _pattern(walk: SimulatedWalk, settings: WalkSettings) -> Answer:
    pattern = pattern_of(walk, settings)
    if not pattern:
        return Answer(Sentence("Add states in order, to see how often the walk shows that run."))
    if walk.absorbed and len(pattern) > len(walk.path):
        said = "The simulated walk was absorbed **too soon** to show a pattern this long."
        return Answer(Sentence(said))
    positions = walk.chain.positions_of(pattern)
    matches = count_pattern(walk.chain, walk.codes, positions, walk.stationary)
    seen = Text(
        "The run {} fills {} of the simulated walk's {}",
        " → ".join(pattern),
        f"{matches.found:,}",
        counted(matches.windows, "window"),
    )
    if walk.absorbed:
        said = "An absorbed walk has no long run to compare. Analyse gives the chance of seeing it."
        return Answer(Sentence("{}.", seen), {"Windows found": matches.found}, [Note(said)])
    exact = float(walk.chain.pattern_probability(pattern, walk.long_run_start))
    figure = Figure(
        lambda height: running_pattern_figure(matches, exact, height),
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
