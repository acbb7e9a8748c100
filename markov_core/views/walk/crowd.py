"""A crowd of walkers, beside the exact distribution that it samples."""

import math

import numpy as np
import pandas as pd

from markov_core.chain.analysis.classes import is_absorbing
from markov_core.chain.analysis.transient import trajectory
from markov_core.chain.simulation.crowd import MAX_CROWD_STEPS, Crowd, crowd
from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted
from markov_core.linalg.powers import readings, stepping
from markov_core.numerics import Floats
from markov_core.plots.diagram.film import crowd_film, crowd_frames, flow_cast
from markov_core.probabilities import format_percent
from markov_core.views.answer import Answer
from markov_core.views.blocks import Table
from markov_core.views.host import remember
from markov_core.views.phrases import spoken, with_error
from markov_core.views.player import Player
from markov_core.views.sentences import Note, Sentence
from markov_core.views.walk.simulated import WalkSettings, compared_shares

_FEWEST_STEPS, _NEARLY_ALL = 20, 0.99


def answer(model: ChainModel, settings: WalkSettings) -> Answer:
    chain, walkers = model.chain, settings.walkers
    inputs = (chain, model.start, model.seed, walkers, settings.crowd_steps)
    sent, exact, ended = remember("crowd", inputs, lambda: _sent(model, settings), 250 * walkers)
    frame = len(sent.steps) - 1
    if settings.crowd_step is not None:
        frame = int(np.searchsorted(sent.steps, settings.crowd_step, "right")) - 1
    step, chances = int(sent.steps[frame]), exact[frame]
    counts = np.bincount(sent.positions[frame], minlength=len(chain))
    errors = np.sqrt(np.clip(chances * (1 - chances), 0, None) / walkers)
    state = int(np.argmax(chances.round(12)))
    sentence = Sentence(
        "After {}, **{}** of {} {} in {}; the exact chance is **{}**.",
        counted(step, "step"),
        with_error(counts[state] / walkers, errors[state]),
        counted(walkers, "simulated walker"),
        "is" if walkers == 1 else "are",
        spoken(chain.states[state]),
        format_percent(chances[state], 4),
    )
    columns = {
        "Walkers": counts,
        "Simulated share": counts / walkers,
        "±": errors,
        "Exact": chances,
    }
    player = Player(
        chain,
        "A crowd of walkers on the diagram",
        flow_cast(exact),
        lambda drawn: crowd_film(drawn, sent, exact, ended),
        [inputs],
        step=settings.crowd_step or 0,
        follows=WalkSettings,
        field="crowd_step",
        height=370,
    )
    return Answer(
        sentence,
        compared_shares(chain, counts / walkers, chances),
        [Note("± is one standard error. The walkers are independent, so it is the binomial one.")],
        [player],
        working=lambda: [
            Table(lambda: pd.DataFrame(columns, chain.index), "Where the walkers are")
        ],
        python=[
            "import numpy as np",
            "from markov_core.chain.simulation.crowd import crowd",
            f"where = crowd(chain, {walkers}, np.array([{step}]), start, seed).positions[0]",
            f"print(np.bincount(where, minlength=len(chain)) / {walkers})",
            f"print(chain.distribution(start, {step}))",
        ],
    )


def _sent(model: ChainModel, settings: WalkSettings) -> tuple[Crowd, Floats, Floats | None]:
    """The crowd, the exact distribution at its frames, and the chance of an end by each step."""
    chain, is_end = model.chain, is_absorbing(model.chain)
    start, matrix = chain.start_vector(model.start), chain.entries()
    steps = settings.crowd_steps or _steps_worth_watching(model)
    frames = crowd_frames(steps, len(chain), min(chain.sparse.nnz, settings.walkers))
    ended = readings(matrix, start, steps, lambda shares: shares[is_end].sum())
    wanted = set(frames.tolist())
    rows = zip(range(steps + 1), stepping(matrix, start), strict=False)
    exact = np.array([shares for step, shares in rows if step in wanted])
    sent = crowd(chain, settings.walkers, frames, model.start, model.seed)
    return sent, exact, ended if ended[-1] > ended[0] else None


def _steps_worth_watching(model: ChainModel) -> int:
    """Until the crowd has nearly settled, and a round number."""
    followed = trajectory(model.chain, model.start, 0)
    apart = np.abs(followed.history - followed.limit).sum(axis=1) / 2
    settled = np.flatnonzero(apart < 1 - _NEARLY_ALL)
    steps = int(settled[0]) if len(settled) else len(apart)
    return min(max(10 * math.ceil(steps / 10), _FEWEST_STEPS), MAX_CROWD_STEPS)
