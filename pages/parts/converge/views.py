"""The pictures of Converge: the flow, the history, the distance to the limit, and powers."""

import numpy as np
import pandas as pd
import streamlit as st

from markov_core.chain.analysis.convergence import Trajectory, limit_matrix, total_variation
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, counted
from markov_core.numerics import Floats
from markov_core.plots.convergence import MOST_LINES, distance_figure, history_figure
from markov_core.plots.diagram.film import flow_frames
from markov_core.plots.heatmap import heatmap
from markov_core.probabilities import format_number
from pages.parts.converge.sentences import DIGITS
from pages.parts.share import offer_code
from pages.parts.stage.diagram import page_height
from pages.parts.stage.player import StepControl, play_flow
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.display import MAX_TABLE_ROWS, chart, heading, note, reporting, say, table

MAX_SPEED_STATES = 500
"""Beyond this, the gap and mixing time would hold up the page; Analyse gives them on request."""
MAX_POWER_STATES = 2_000

_HEIGHT = 390


def shares_at(chain: MarkovChain, start: object, course: Trajectory, step: int) -> Floats:
    if step < len(course.history):
        return np.asarray(course.history[step])
    name = f"converge shares {step % 2}"  # A step and the one before it are both wanted.
    return remember(name, (chain, start, step), lambda: chain.distribution(start, step).to_numpy())


def flow(
    chain: MarkovChain, start: object, course: Trajectory, control: StepControl, reach: int
) -> None:
    frames = flow_frames(len(course.history) - 1, len(chain), reach)
    followed = course.history[frames[frames < len(course.history)]]
    beyond = [shares_at(chain, start, course, step) for step in frames[len(followed) :].tolist()]
    play_flow(
        "converge_player",
        chain,
        np.vstack([followed, *beyond]),
        course.limit,
        frames=frames,
        mark="limit" if course.period == 1 else "average",
        step=control.step,
        on_pause=control.follow,
    )
    offer_code("converge", f"print(chain.distribution(start, {control.step}))")


def history(chain: MarkovChain, course: Trajectory, shares: Floats, step: int) -> None:
    picture, numbers = st.columns([7, 3])
    limit = "Limit" if course.period == 1 else "Average"
    with picture:
        height = page_height(_HEIGHT - 30)
        figure = history_figure(chain.states, course.history, course.limit, step, height)
        chart(figure, "converge_history", "The probability of each state, step by step")
        most = f" Only the {MOST_LINES} likeliest states are drawn." * (len(chain) > MOST_LINES)
        note("Dashed lines mark the stationary values.{}", most)
    with numbers:
        listed = np.sort(np.argsort(-shares, kind="stable")[:MAX_TABLE_ROWS])
        columns = {f"Step {step:,}": shares, limit: course.limit}
        texts = {
            name: [format_number(x, DIGITS) for x in xs[listed]] for name, xs in columns.items()
        }
        table(pd.DataFrame(texts, chain.index[listed]), "The distribution now and in the long run")
    offer_code("converge", f"print(chain.history(start, {len(course.history) - 1}))")


def distance(chain: MarkovChain, course: Trajectory, shares: Floats, step: int) -> None:
    picture, words = st.columns([7, 3])
    rate = mixing_time = None
    with words:
        goal = "limit" if course.period == 1 else "long-run average"
        away = float(total_variation(shares, course.limit))
        say(
            "At step {} the distance to the {} is **{}**: that much probability is out of place.",
            f"{step:,}",
            goal,
            "below 1e-14" if 0 < away < 1e-14 else format_number(away),
        )
        with reporting():
            rate, mixing_time = _say_how_fast(chain, course)
    with picture:
        figure = distance_figure(course.distances(), rate, mixing_time, step, page_height(_HEIGHT))
        chart(figure, "converge_distance", "The distance to the limit, step by step")
    code = f"print((chain.distribution(start, {step}) - chain.limit(start)).abs().sum() / 2)"
    offer_code("converge", code)


def _say_how_fast(chain: MarkovChain, course: Trajectory) -> tuple[float | None, int | None]:
    """Returns the second eigenvalue's modulus and the mixing time, where they explain the curve."""
    if not chain.converges():
        cause = "is periodic" if chain.period() > 1 else "has several closed classes"
        effect = "The distance levels off above 0. " * (course.period > 1)
        say(
            "{}The chain {}, so its spectral gap is **0** and it has no mixing time.", effect, cause
        )
        return None, None
    if len(chain) > MAX_SPEED_STATES:
        note("For the spectral gap and mixing time of a chain this large, ask on Analyse.")
        return None, None
    gap = chain.spectral_gap()
    if gap > 1 - 1e-12:
        say("The **spectral gap is 1**: the start is wholly forgotten within a few steps.")
    else:
        say(
            "The **spectral gap is {}**: in the end the distance shrinks by a factor of {} a step, "
            "the size of the second eigenvalue, or faster from a lucky start.",
            format_number(gap),
            format_number(1 - gap),
        )
    mixing_time = remember("converge mixing", chain, chain.mixing_time)
    say(
        "The **mixing time is {}**: by then even the worst start is within 0.25 of the limit.",
        counted(mixing_time, "step"),
    )
    return (1 - gap if gap < 1 - 1e-12 else None), mixing_time


def powers(chain: MarkovChain, step: int) -> None:
    if len(chain) > MAX_POWER_STATES:
        raise MarkovError(
            f"Powers are shown for up to {MAX_POWER_STATES:,} states, and this chain has "
            f"{len(chain):,}. History follows one start."
        )
    power = remember("converge power", (chain, step), lambda: chain.power(step).to_numpy())
    by_columns = workspace().by_columns
    far = "In the long run" if chain.period() == 1 else "On average in the long run"
    shown = {
        f"After {counted(step, 'step')}: P to the power {step:,}": power,
        far: remember("converge limits", chain, lambda: limit_matrix(chain)),
    }
    for column, (title, matrix) in zip(st.columns(2), shown.items(), strict=True):
        with column:
            heading("{}", title)
            digits = 6 if len(chain) <= 4 else 3 if len(chain) <= 8 else 2
            height = page_height(_HEIGHT - 30)
            cells, titles = (matrix.T, ("To", "From")) if by_columns else (matrix, ("From", "To"))
            states = chain.states
            figure = heatmap(cells, states, states, height=height, titles=titles, digits=digits)
            chart(figure, f"converge_power_{matrix is power}", f"Transition probabilities: {title}")
    note("Each {} is the distribution from its state. {}", workspace().line, _fate(chain))
    offer_code("converge", f"print(chain.power({step}){'.T' * by_columns})")


def _fate(chain: MarkovChain) -> str:
    if chain.converges():
        return "They grow alike as the chain forgets its start."
    if chain.period() > 1:
        return f"The powers never settle: they end up repeating every {chain.period():,} steps."
    return "They settle, but stay different: the start is never forgotten."
