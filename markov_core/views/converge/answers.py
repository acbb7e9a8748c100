"""The views of Converge: the flow, the history, the distance to the limit, and powers."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from markov_core.chain.analysis.classes import components
from markov_core.chain.analysis.transient import Trajectory, limit_matrix, total_variation
from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted
from markov_core.linalg.matrices import dense
from markov_core.numerics import Floats
from markov_core.plots.chain.convergence import MOST_LINES, distance_figure, history_figure
from markov_core.plots.chain.triangle import triangle_figure
from markov_core.plots.heatmap import heatmap
from markov_core.probabilities import format_number
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Later, Table, Triangle
from markov_core.views.converge import in_steps, in_time
from markov_core.views.converge.settings import ConvergeSettings, Evolution, TimeSettings
from markov_core.views.host import remember
from markov_core.views.letters.formulas import power_formulas
from markov_core.views.phrases import numbers_by_state, shares_in
from markov_core.views.sentences import Heading, Note, Problem, Sentence, Text

MAX_SPEED_STATES = {"steps": 500, "rates": 200}
"""Beyond this, the gap and mixing time would hold up the page; Analyse gives them on request."""
MAX_POWER_STATES = {"steps": 2_000, "rates": 500}

_MOST_TRIANGLE_STEPS = 300
_DIGITS = 4


def answer(model: ChainModel, settings: ConvergeSettings | TimeSettings) -> Answer:
    chain = model.chain
    if isinstance(settings, TimeSettings):
        found, moment = in_time.evolution(model, settings), "time"
    else:
        found, moment = in_steps.evolution(model, settings), "step"
    flow = Answer(
        _what_happens(chain, found),
        numbers_by_state(f"Chance of {{}} at this {moment}", chain.states, found.shares)
        | {"Distance to the limit": float(total_variation(found.shares, found.trajectory.limit))},
        _why(chain, found.trajectory),
        picture=[Later(found.player)],
        below=[Later(found.arithmetic)],
        python=[f"print(chain.distribution(start, {found.now!r}))"],
    )
    views = {"history": _history, "distance": _distance, "powers": _powers}
    if len(chain) == 3:  # A link or an edit may leave it chosen for other chains.
        views["triangle"] = _triangle
    return views[settings.view](flow, model, found) if settings.view in views else flow


def _what_happens(chain: FiniteChain, found: Evolution) -> Sentence:
    history, limit, period = found.trajectory
    if period > 1:
        fate = Text("It **never settles**: it ends up repeating every **{} steps**.", period)
    elif total_variation(history[0], limit) < 1e-13:
        fate = Text("This start is **stationary**, so it never changes.")
    else:
        fate = Text("It settles at {}.", shares_in(chain.states, limit, _DIGITS))
    now = shares_in(chain.states, found.shares, _DIGITS)
    return Sentence("After {} the probability is {}. {}", chain.duration(found.now, 15), now, fate)


def _why(chain: FiniteChain, followed: Trajectory) -> list[Note]:
    classes, notes = components(chain), []
    closed, transient = int(classes.closed.sum()), int((~classes.recurrent).sum())
    if followed.period > 1:
        average = shares_in(chain.states, followed.limit, _DIGITS)
        notes.append(Note("The chain is periodic. Only its average settles, at {}.", average))
    elif chain.period() > 1:
        notes.append(Note("The chain is periodic: this start settles, but others cycle for ever."))
    if closed > 1:
        said = "The chain has {} closed classes, so where it ends up depends on the start."
        notes.append(Note(said, closed))
    elif transient:
        drained = counted(transient, "transient state")
        notes.append(Note("Probability drains for good out of {}.", drained))
    return notes


def _history(flow: Answer, model: ChainModel, found: Evolution) -> Answer:
    chain, (history, limit, period) = model.chain, found.trajectory

    def table() -> pd.DataFrame:
        now = chain.duration(found.now) if chain.is_continuous else f"Step {found.now:,}"
        columns: dict[str, Any] = {now: found.shares, "Limit" if period == 1 else "Average": limit}
        if chain.is_continuous:
            columns["Time so far"] = model.continuous.occupation_times(model.start, found.now)
        return pd.DataFrame(columns, chain.index)

    lines = partial(history_figure, chain.states, history, limit, found.now, times=found.axis)
    most = f" Only the {MOST_LINES} likeliest states are drawn." * (len(chain) > MOST_LINES)
    return replace(
        flow,
        picture=[
            Figure(lines, "The probability of each state over time", 350),
            Note("Dashed lines mark the stationary values.{}", most),
        ],
        beside=[Table(table, "Now and in the long run", digits=6 if found.axis else 8)],
        python=[f"print(chain.history(start, {found.horizon!r}))"],
    )


def _triangle(flow: Answer, model: ChainModel, found: Evolution) -> Answer:
    chain, path = model.chain, found.trajectory.history[: _MOST_TRIANGLE_STEPS + 1]
    shown = chain.states, path, found.trajectory.limit, dense(chain.matrix), int(found.now)
    figure = Triangle(
        partial(triangle_figure, *shown), "The distribution's path in a triangle", 460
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
    code = f"print(chain.history(start, {len(path) - 1}))"
    return replace(flow, picture=[figure], beside=said, below=(), python=[code])


def _distance(flow: Answer, model: ChainModel, found: Evolution) -> Answer:
    (history, limit, period), away = found.trajectory, flow.numbers["Distance to the limit"]
    try:
        said, factor, mixing_time = _how_fast(model, found)
    except MarkovError as error:
        said, factor, mixing_time = [Problem("{}", error)], None, None
    out_of_place = Text(
        "After {} the distance to the {} is **{}**: that much probability is out of place.",
        model.chain.duration(found.now, 15),
        "limit" if period == 1 else "long-run average",
        "below 1e-14" if 0 < away < 1e-14 else format_number(away),
    )
    distances = total_variation(history, limit)
    curve = partial(distance_figure, distances, factor, mixing_time, found.now, times=found.axis)
    code = f"print((chain.distribution(start, {found.now!r}) - chain.limit(start)).abs().sum() / 2)"
    figure = Figure(curve, "The distance to the limit over time")
    return replace(flow, picture=[figure], beside=[out_of_place, *said], below=(), python=[code])


def _how_fast(model: ChainModel, found: Evolution) -> tuple[Blocks, float | None, float | None]:
    """In words, with the factor by which the distance shrinks a row, and the mixing time."""
    chain = model.either
    if not chain.converges():
        cause = "is periodic" if chain.period() > 1 else "has several closed classes"
        effect = "The distance levels off above 0. " * (found.trajectory.period > 1)
        said = "{}The chain {}, so its spectral gap is **0** and it has no mixing time."
        return [Text(said, effect, cause)], None, None
    if len(chain) > MAX_SPEED_STATES["rates" if found.axis else "steps"]:
        said = "For the spectral gap and mixing time of a chain this large, ask on Analyse."
        return [Note(said)], None, None
    gap, mixing_time = chain.spectral_gap(), remember("mixing time", chain, chain.mixing_time)
    factor = float(np.exp(-gap * found.axis.stride)) if found.axis else 1 - gap
    if factor < 1e-12:
        fate = Text("the start is soon wholly forgotten")
    elif found.axis:
        halving = chain.duration(np.log(2) / gap)
        fate = Text("in the end the distance halves every {}, or sooner", halving)
    else:
        fate = Text(
            "in the end the distance shrinks by a factor of {} a step, the size of the second "
            "eigenvalue, or faster from a lucky start",
            format_number(factor),
        )
    mixing = "The **mixing time is {}**: by then even the worst start is within 0.25 of the limit."
    both = [
        Text("The **spectral gap is {}**: {}.", format_number(gap), fate),
        Text(mixing, chain.duration(mixing_time, 4 if found.axis else 15)),
    ]
    return both, factor if factor >= 1e-12 else None, mixing_time


def _powers(flow: Answer, model: ChainModel, found: Evolution) -> Answer:
    chain: Any = model.chain  # Both kinds have powers.

    def pictures() -> Blocks:
        if len(chain) > (most := MAX_POWER_STATES["rates" if found.axis else "steps"]):
            raise MarkovError(
                f"This is shown for up to {most:,} states, and the chain has {len(chain):,}. "
                "History follows one start."
            )
        power = "P(t)" if found.axis else f"P to the power {found.now:,}"
        now = f"After {chain.duration(found.now, 15)}: {power}"
        far, fate = "In the long run", "They grow alike as the chain forgets its start."
        if chain.period() > 1:
            far = "On average in the long run"
            fate = f"The powers never settle: they end up repeating every {chain.period():,} steps."
        elif not chain.converges():
            fate = "They settle, but stay different: the start is never forgotten."
        limits = remember("limit matrix", chain, lambda: limit_matrix(chain))
        matrices = (now, chain.power(found.now).to_numpy()), (far, limits)
        return [
            Columns([_matrix_picture(model, *each) for each in matrices]),
            Note("Each {} is the distribution from its state. {}", model.line, fate),
        ]

    code = f"print(chain.power({found.now!r}){'.T' * model.by_columns})"
    return replace(flow, picture=[Later(pictures)], below=power_formulas(model), python=[code])


def _matrix_picture(model: ChainModel, title: str, matrix: Floats) -> Blocks:
    states = model.chain.states
    digits = 6 if len(states) <= 4 else 3 if len(states) <= 8 else 2
    cells, titles = (matrix.T, ("To", "From")) if model.by_columns else (matrix, ("From", "To"))
    draw = partial(heatmap, cells, states, states, titles=titles, digits=digits)
    height = min(350, 110 + 45 * len(states))
    return [Heading("{}", title), Figure(draw, f"Transition probabilities: {title}", height)]
