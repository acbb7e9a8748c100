"""A hidden path, and the symbols that it emits."""

from typing import NamedTuple

import pandas as pd

from markov_core.chain.simulation.sampler import draw_each, generator, sampler_of
from markov_core.chain.walks import MAX_STEPS, walk_codes
from markov_core.errors import whole_number
from markov_core.hmm.parameters import Parameters


class Simulated(NamedTuple):
    hidden: pd.Categorical
    observed: pd.Categorical


def simulate(model: Parameters, length: int, seed: int | None) -> Simulated:
    """With the same seed, a longer run continues a shorter one."""
    length = whole_number(length, "The length", 1, MAX_STEPS)
    moving, emitting = generator(seed).spawn(2)
    path = walk_codes(sampler_of(model.transition), model.initial, length - 1, moving)
    symbols = draw_each(sampler_of(model.emission), path, emitting.random(length))
    names: pd.Index = pd.Index(model.symbols)
    return Simulated(
        pd.Categorical.from_codes(path, model.chain.index, validate=False),
        pd.Categorical.from_codes(symbols, names, validate=False),
    )
