"""A table of weights for two variables, and the Gibbs chain that samples it."""

from dataclasses import field
from typing import Literal

import numpy as np

from markov_core.document.chain_model import ChainModel, Places
from markov_core.document.settings import Settings
from markov_core.mcmc.gibbs import gibbs
from markov_core.views.analyse.kind import reversibility
from markov_core.views.answer import Answer
from markov_core.views.host import remember
from markov_core.views.metropolis.common import (
    STEPS,
    Step,
    Weights,
    accuracy,
    typed_weights,
)
from markov_core.views.player import walk_player
from markov_core.views.sentences import Sentence


class GibbsSettings(Settings, key="metropolis.gibbs", viewing=("step",)):
    table: Weights = "4 1\n2 3"
    scan: Literal["random", "sweep"] = "random"
    step: Step = 0
    places: Places = field(default_factory=dict)


def answer(settings: GibbsSettings, seed: int) -> Answer:
    table, scan = typed_weights(settings.table), settings.scan
    rows = [f"x{number}" for number in range(1, len(table) + 1)]
    columns = [f"y{number}" for number in range(1, len(table[0]) + 1)]
    sampler = remember("gibbs", (table, scan), lambda: gibbs(table, scan, rows, columns))
    chain, target = sampler.chain, np.asarray(sampler.target)
    codes = chain.walk(STEPS, seed=seed).codes
    places = {name: (1.9 * y, -1.4 * x) for name, (x, y) in sampler.cells.items()}
    places = settings.places if settings.places.keys() == places.keys() else places
    player = walk_player(
        chain, codes, target, places=places, step=settings.step, follows=GibbsSettings
    )
    cells = [list(map(str, row)) for row in table]
    return Answer(
        Sentence("The long-run shares are exactly the table's. {}", reversibility(chain)),
        picture=[player, accuracy(chain, codes, target)],
        python=[f"print(mc.gibbs({cells!r}, {scan!r}).chain.stationary())"],
        model=ChainModel.of(chain, f"Gibbs chain, {scan} scan", places=places),
    )
