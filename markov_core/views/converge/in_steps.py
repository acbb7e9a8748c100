"""The evolution of a chain in steps, with the sums that lead from one step to the next."""

from dataclasses import replace
from typing import Any

import numpy as np

from markov_core.chain.analysis.transient import inflows, trajectory
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted
from markov_core.files.export.code import latex_number
from markov_core.files.export.latex_names import latex_text
from markov_core.numerics import Floats, top_k
from markov_core.plots.diagram.film import flow_frames
from markov_core.probabilities import format_cell, format_number
from markov_core.views.blocks import Blocks, aligned
from markov_core.views.converge.settings import ConvergeSettings, Evolution
from markov_core.views.host import remember
from markov_core.views.player import flow_player
from markov_core.views.sentences import Heading

MOST_LINES = 4
"""In a larger chain, only the sum for one state is written out."""

_DIGITS = 8
_MOST_TERMS = 8
_MOST_EXACT_STATES = _MOST_EXACT_STEPS = 30
_LONGEST_EXACT = 14


def evolution(model: ChainModel, settings: ConvergeSettings) -> Evolution:
    chain, start, step = model.discrete, model.start, settings.step
    reach = settings.reach if settings.view == "flow" else max(step, settings.horizon or 0)
    whole = remember("trajectory", (chain, start, reach), lambda: trajectory(chain, start, reach))

    def shares_at(at: int) -> Floats:
        if at < len(whole.history):
            return np.asarray(whole.history[at])
        name = f"shares {at % 2}"  # A step and the one before it are both wanted.
        return remember(name, (chain, start, at), lambda: chain.distribution(start, at).to_numpy())

    def player() -> Blocks:
        frames = np.union1d(flow_frames(len(whole.history) - 1, len(chain), settings.reach), [step])
        history = np.array([shares_at(at) for at in frames.tolist()])
        mark = "limit" if whole.period == 1 else "average"
        film = flow_player(chain, history, whole.limit, frames=frames, mark=mark)
        return [replace(film, step=step, follows=ConvergeSettings)]

    def arithmetic() -> Blocks:
        before = max(step - 1, 0)
        return _one_step(model, shares_at(before), before, settings.into)

    shown = whole._replace(history=whole.history[: settings.horizon and settings.horizon + 1])
    return Evolution(shown, len(shown.history) - 1, step, shares_at(step), player, arithmetic)


def _one_step(model: ChainModel, shares: Floats, step: int, into: str | None) -> Blocks:
    """`shares` is the distribution at `step`."""
    chain, exact = model.chain, _exact_shares(model, step)
    targets = range(len(chain))
    if len(chain) > MOST_LINES:
        at = chain.position(into) if into else int(np.argmax(shares @ chain.matrix))
        targets = range(at, at + 1)
    typed = [cell for row in model.draft.cells for cell in row] if model.draft else []
    # Beside 1/3, a half is 1/2 and not 0.5; so it is if it was typed that way.
    fractions = exact is not None and any(
        "/" in text for text in [*typed, *map(format_cell, {*chain.entries(True).flat, *exact})]
    )
    lines = []
    for target in targets:
        chances, held = inflows(chain, shares, target)
        if exact is not None:
            column = chain.entries(True)[:, target]
            chances, held = column[column > 0], exact[column > 0]
        name = latex_text(chain.states[target])
        lines.append(rf"{name}\colon\quad & {_sum_of_products(chances, held, fractions)}")
    return [
        Heading("From step {} to step {}", step, f"{step + 1:,}"),
        aligned(lines),
    ]


def _exact_shares(model: ChainModel, step: int) -> Any:
    """The distribution in fractions, if the chain is exact and they are short."""
    if len(model.chain) > _MOST_EXACT_STATES or step > _MOST_EXACT_STEPS:
        return None
    try:
        shares = model.discrete.distribution(model.start, step, exact=True).to_numpy()
    except MarkovError:
        return None
    short = all(share.denominator < 10 ** (_LONGEST_EXACT // 2 + 2) for share in shares)
    return shares if short else None


def _sum_of_products(chances: Any, held: Any, fractions: bool) -> str:
    flows = chances * held
    shown = top_k(flows.astype(float), _MOST_TERMS)

    def typeset(value: Any) -> str:
        text = str(value) if fractions else ""
        fits = 0 < len(text) <= _LONGEST_EXACT
        return latex_number(text if fits else format_number(value, _DIGITS))

    terms = [rf"{typeset(chances[at])} \times {typeset(held[at])}" for at in shown]
    if len(flows) > len(shown):
        terms.append(latex_text(counted(len(flows) - len(shown), "smaller term")))
    return f"{' + '.join(terms) or latex_text('nothing leads here')} = {typeset(flows.sum())}"
