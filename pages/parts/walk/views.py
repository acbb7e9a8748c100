"""The views of one walk: played, as a path, as shares of visits, and searched for a pattern."""

import numpy as np
import pandas as pd
import streamlit as st

from markov_core.chain.simulation.standard_errors import count_pattern
from markov_core.chain.walks import explain_step
from markov_core.errors import counted
from markov_core.plots.convergence import MOST_LINES, leading_states
from markov_core.plots.diagram.film import walk_frames
from markov_core.plots.walk import (
    draw_figure,
    path_figure,
    running_pattern_figure,
    running_shares_figure,
)
from markov_core.probabilities import format_number, format_percent
from pages.parts.analyse.pattern_control import pattern_control
from pages.parts.stage.diagram import page_height
from pages.parts.stage.player import StepControl, play_walk
from pages.parts.state.workspace import remember
from pages.parts.walk.run import Run, note_on_comparison, say_how_it_went, with_error
from pages.parts.widgets.display import MAX_TABLE_ROWS, answer, chart, note, say, table

PATH_STEPS = 200
"""How much of the path is drawn at once."""

_HEIGHT = 380
_STEPS_SPELLED_OUT = 30


def play(run: Run) -> None:
    say_how_it_went(run)
    control = StepControl("walk_step", run.steps)
    play_walk(
        "walk_player",
        run.chain,
        run.codes,
        run.long_run,
        frames=walk_frames(run.steps, control.anchor(run)),
        step=control.step,
        on_pause=control.follow,
        height=310,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        control.show("How it drew step")
        with st.container(gap="xxsmall"):
            _show_draw(run, max(control.step, 1))


def _show_draw(run: Run, step: int) -> None:
    states = run.chain.states
    source = states[run.codes[step - 1]]
    draw = explain_step(run.chain, source, step, run.seed)
    say(
        "Step {} drew the uniform number **{}**. On the cumulative sums of row {} it falls between "
        "{} and {}, which means **{}**.",
        f"{step:,}",
        format_number(draw.uniform, 6),
        source,
        format_number(draw.cumulative[draw.chosen - 1] if draw.chosen else 0, 6),
        format_number(draw.cumulative[draw.chosen], 6),
        states[draw.outcomes[draw.chosen]],
    )
    chart(draw_figure(states, draw), "walk_draw", "The uniform number on the row's cumulative sums")


def path(run: Run) -> None:
    say_how_it_went(run)
    picture, first = st.container(), 0
    with st.container(horizontal=True, vertical_alignment="center"):
        if run.steps > PATH_STEPS:
            control = StepControl("walk_first", run.steps, default=0)
            control.show("From step", stride=PATH_STEPS)
            first = control.step
        codes = run.codes[first : first + PATH_STEPS + 1]
        names = [run.chain.states[code][:60] for code in codes[: _STEPS_SPELLED_OUT + 1]]
        say("{}", " → ".join(names + ["…"] * (first + _STEPS_SPELLED_OUT < run.steps)))
    with picture:
        figure = path_figure(run.chain.states, codes, first, page_height(_HEIGHT - 40))
        chart(figure, "walk_path", "The simulated state at each step")


def shares(run: Run) -> None:
    say_how_it_went(run)
    picture, numbers = st.columns([6, 4])
    with picture:
        shown = leading_states(run.tally.shares)
        height = page_height(_HEIGHT)
        figure = remember(
            "walk shares",
            (run, height),
            lambda: running_shares_figure(run.chain.states, run.codes, shown, run.long_run, height),
        )
        chart(figure, "walk_shares", "Each state's simulated share of the visits so far")
        remarks = ["Dashed lines mark the exact shares."] * (not run.absorbed)
        remarks += [f"Only the {MOST_LINES} most visited are drawn."] * (
            len(run.chain) > MOST_LINES
        )
        note("{}", " ".join(["The start counts as a visit.", *remarks]))
    with numbers:
        table(remember("walk table", run, lambda: _visits(run)), "Simulated and exact visits")


def _visits(run: Run) -> pd.DataFrame:
    counts, simulated, errors = run.tally
    listed = np.sort(np.argsort(-counts, kind="stable")[:MAX_TABLE_ROWS])
    columns = {"Visits": [f"{counts[at]:,}" for at in listed]}
    if run.long_run is None:
        means = run.mean_visits[listed]
        columns["Exact mean before the end"] = [*map(format_number, means)]
    else:
        columns["Simulated"] = [with_error(simulated[at], errors[at]) for at in listed]
        columns["Exact"] = [format_percent(run.long_run[at], 4) for at in listed]
    return pd.DataFrame(columns, run.chain.index[listed])


def pattern(run: Run) -> None:
    states = pattern_control("Pattern", "pattern")
    if run.absorbed and len(states) > len(run.path):
        answer("The simulated walk was absorbed **too soon** to show a pattern this long.")
        return
    positions = run.chain.positions_of(states)
    matches = remember(
        "walk pattern",
        (run, positions),
        lambda: count_pattern(run.chain, run.codes, positions, run.stationary),
    )
    seen = (" → ".join(states), f"{matches.found:,}", counted(matches.windows, "window"))
    opening = "The run {} fills {} of the simulated walk's {}"
    if run.absorbed:
        answer(f"{opening}.", *seen)
        note("An absorbed walk has no long run to compare. Analyse gives the chance of seeing it.")
        return
    exact = float(run.chain.pattern_probability(states, run.last))
    with st.container(gap="xxsmall"):
        answer(
            f"{opening}: **{{}}**. The exact long-run share of windows is **{{}}**.",
            *seen,
            with_error(matches.share, matches.error),
            format_percent(exact, 5),
        )
        note_on_comparison(run)
    figure = running_pattern_figure(matches, exact, page_height(_HEIGHT - 50))
    chart(figure, "walk_matches", "The pattern's simulated share of the windows so far")
