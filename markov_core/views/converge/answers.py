"""The views of Converge: the flow, the history, the distance to the limit, and powers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis.transient import Trajectory, limit_matrix, total_variation
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted
from markov_core.linalg.matrices import dense
from markov_core.numerics import Floats
from markov_core.plots.chain.convergence import MOST_LINES, distance_figure, history_figure
from markov_core.plots.chain.triangle import triangle_figure
from markov_core.plots.diagram.film import flow_frames
from markov_core.plots.heatmap import heatmap
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Later, Table, Triangle
from markov_core.views.converge.one_step import DIGITS, written_out
from markov_core.views.converge.sentences import fate_of_powers, what_happens, why
from markov_core.views.converge.settings import ConvergeSettings, shares_at, trajectory_of
from markov_core.views.host import remember
from markov_core.views.letters.formulas import power_formulas
from markov_core.views.phrases import numbers_by_state
from markov_core.views.player import flow_player
from markov_core.views.sentences import Heading, Note, Problem, Text

MAX_SPEED_STATES = 500
"""Beyond this, the gap and mixing time would hold up the page; Analyse gives them on request."""
MAX_POWER_STATES = 2_000

_MOST_TRIANGLE_STEPS = 300


def answer(model: ChainModel, settings: ConvergeSettings) -> Answer:
    chain, step = model.chain, settings.step
    reach = settings.reach if settings.view == "flow" else max(step, settings.horizon or 0)
    followed = trajectory_of(model, reach)
    shares = shares_at(model, followed, step)
    common = Answer(
        what_happens(chain, followed, shares, step),
        numbers_by_state("Chance of {} at this step", chain.states, shares)
        | {"Distance to the limit": float(total_variation(shares, followed.limit))},
        why(chain, followed),
    )
    view = {"flow": _flow, "history": _history, "distance": _distance, "powers": _powers}
    # The triangle is for three states, and a link or an edit may leave it chosen for others.
    view["triangle"] = _triangle if len(chain) == 3 else _flow
    return view[settings.view](common, model, settings, followed)


def _last_step(model: ChainModel, settings: ConvergeSettings, followed: Trajectory) -> Later:
    earlier = max(settings.step - 1, 0)
    return Later(
        lambda: written_out(model, shares_at(model, followed, earlier), earlier, settings.into)
    )


def _flow(
    common: Answer, model: ChainModel, settings: ConvergeSettings, followed: Trajectory
) -> Answer:
    def player() -> Blocks:
        last = len(followed.history) - 1
        frames = np.union1d(flow_frames(last, len(model.chain), settings.reach), [settings.step])
        beyond = [shares_at(model, followed, step) for step in frames[frames > last].tolist()]
        history = np.vstack([followed.history[frames[frames <= last]], *beyond])
        mark = "limit" if followed.period == 1 else "average"
        position: dict[str, Any] = {"step": settings.step, "follows": ConvergeSettings}
        return [
            flow_player(model.chain, history, followed.limit, frames=frames, mark=mark, **position)
        ]

    return replace(
        common,
        picture=[Later(player)],
        below=[_last_step(model, settings, followed)],
        python=[f"print(chain.distribution(start, {settings.step}))"],
    )


def _up_to(followed: Trajectory, horizon: int | None) -> Floats:
    return np.asarray(followed.history[: horizon and horizon + 1])


def _history(
    common: Answer, model: ChainModel, settings: ConvergeSettings, followed: Trajectory
) -> Answer:
    chain, step, history = model.chain, settings.step, _up_to(followed, settings.horizon)
    columns = {
        f"Step {step:,}": shares_at(model, followed, step),
        "Limit" if followed.period == 1 else "Average": followed.limit,
    }
    most = f" Only the {MOST_LINES} likeliest states are drawn." * (len(chain) > MOST_LINES)
    figure = Figure(
        lambda height: history_figure(chain.states, history, followed.limit, step, height),
        "The probability of each state, step by step",
        350,
    )
    alt = "The distribution now and in the long run"
    return replace(
        common,
        picture=[figure, Note("Dashed lines mark the stationary values.{}", most)],
        beside=[Table(lambda: pd.DataFrame(columns, chain.index), alt, digits=DIGITS)],
        below=[_last_step(model, settings, followed)],
        python=[f"print(chain.history(start, {len(history) - 1}))"],
    )


def _triangle(
    common: Answer, model: ChainModel, settings: ConvergeSettings, followed: Trajectory
) -> Answer:
    chain, history = model.chain, _up_to(followed, _MOST_TRIANGLE_STEPS)
    shown = (chain.states, history, followed.limit, dense(chain.matrix), settings.step)
    figure = Triangle(
        lambda height: triangle_figure(*shown, height), "The distribution's path in a triangle", 460
    )
    said = [
        Text(
            "Each point is a distribution: the nearer to a corner, the likelier that state. "
            "**Drag anywhere in the triangle** to move the start."
        ),
        Text(
            "One step takes the whole triangle into the shaded one, whose corners are the "
            "{}s of the matrix.",
            model.line,
        ),
    ]
    code = f"print(chain.history(start, {len(history) - 1}))"
    return replace(common, picture=[figure], beside=said, python=[code])


def _distance(
    common: Answer, model: ChainModel, settings: ConvergeSettings, followed: Trajectory
) -> Answer:
    step, away = settings.step, common.numbers["Distance to the limit"]
    distances = total_variation(_up_to(followed, settings.horizon), followed.limit)
    try:
        said, rate, mixing_time = _how_fast(model.discrete, followed)
    except MarkovError as error:
        said, rate, mixing_time = [Problem("{}", error)], None, None
    out_of_place = Text(
        "At step {} the distance to the {} is **{}**: that much probability is out of place.",
        f"{step:,}",
        "limit" if followed.period == 1 else "long-run average",
        "below 1e-14" if 0 < away < 1e-14 else format_number(away),
    )
    figure = Figure(
        lambda height: distance_figure(distances, rate, mixing_time, step, height),
        "The distance to the limit, step by step",
    )
    code = f"print((chain.distribution(start, {step}) - chain.limit(start)).abs().sum() / 2)"
    return replace(common, picture=[figure], beside=[out_of_place, *said], python=[code])


def _how_fast(chain: MarkovChain, followed: Trajectory) -> tuple[Blocks, float | None, int | None]:
    """In words, with the second eigenvalue's modulus and the mixing time if they explain it."""
    if not chain.converges():
        cause = "is periodic" if chain.period() > 1 else "has several closed classes"
        effect = "The distance levels off above 0. " * (followed.period > 1)
        said = "{}The chain {}, so its spectral gap is **0** and it has no mixing time."
        return [Text(said, effect, cause)], None, None
    if len(chain) > MAX_SPEED_STATES:
        said = "For the spectral gap and mixing time of a chain this large, ask on Analyse."
        return [Note(said)], None, None
    gap, mixing_time = chain.spectral_gap(), remember("mixing time", chain, chain.mixing_time)
    mixing = Text(
        "The **mixing time is {}**: by then even the worst start is within 0.25 of the limit.",
        counted(mixing_time, "step"),
    )
    if gap > 1 - 1e-12:
        said = "The **spectral gap is 1**: the start is wholly forgotten within a few steps."
        return [Text(said), mixing], None, mixing_time
    shrinking = Text(
        "The **spectral gap is {}**: in the end the distance shrinks by a factor of {} a step, "
        "the size of the second eigenvalue, or faster from a lucky start.",
        format_number(gap),
        format_number(1 - gap),
    )
    return [shrinking, mixing], 1 - gap, mixing_time


def _powers(common: Answer, model: ChainModel, settings: ConvergeSettings, _: Trajectory) -> Answer:
    chain, step = model.discrete, settings.step

    def pictures() -> Blocks:
        if len(chain) > MAX_POWER_STATES:
            raise MarkovError(
                f"Powers are shown for up to {MAX_POWER_STATES:,} states, and this chain has "
                f"{len(chain):,}. History follows one start."
            )
        now = f"After {counted(step, 'step')}: P to the power {step:,}"
        far = "In the long run" if chain.period() == 1 else "On average in the long run"
        limits = remember("limit matrix", chain, lambda: limit_matrix(chain))
        power = chain.power(step).to_numpy()
        return [
            Columns([matrix_picture(model, now, power), matrix_picture(model, far, limits)]),
            Note(
                "Each {} is the distribution from its state. {}", model.line, fate_of_powers(chain)
            ),
        ]

    code = f"print(chain.power({step}){'.T' * model.by_columns})"
    return replace(common, picture=[Later(pictures)], below=power_formulas(model), python=[code])


def matrix_picture(model: ChainModel, title: str, matrix: Floats) -> Blocks:
    states = model.chain.states
    digits = 6 if len(states) <= 4 else 3 if len(states) <= 8 else 2
    cells, titles = (matrix.T, ("To", "From")) if model.by_columns else (matrix, ("From", "To"))
    figure = Figure(
        lambda height: heatmap(cells, states, states, height=height, titles=titles, digits=digits),
        f"Transition probabilities: {title}",
        min(350, 110 + 45 * len(states)),
    )
    return [Heading("{}", title), figure]
