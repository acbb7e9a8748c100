"""Many independent walkers on one chain, all stepping at once."""

from typing import NamedTuple

import numpy as np

from markov_core.chain.analysis.classes import is_absorbing
from markov_core.chain.transitions import Transitions
from markov_core.errors import whole_number
from markov_core.numerics import Ints, Seed

MAX_WALKERS = 10_000
MAX_CROWD_STEPS = 10_000


class Crowd(NamedTuple):
    steps: Ints
    positions: Ints
    """A row for each of `steps`, and a column a walker."""
    absorbed_at: Ints
    """The step at which each walker reached an absorbing state, or -1."""


def crowd(chain: Transitions, walkers: int, steps: Ints, start: object, seed: Seed = None) -> Crowd:
    """Send walkers from a state or a mixture, and note where they are at each of `steps`.

    Args:
        chain: The chain to walk on.
        walkers: How many, up to 10,000.
        steps: In increasing order, up to 10,000.
        start: A state, or shares by state from which each walker's start is drawn.
        seed: A whole number or a NumPy generator.

    >>> import markov_core as mc
    >>> slide = mc.MarkovChain([[0, 1, 0], [0, 0, 1], [0, 0, 1]])
    >>> sent = crowd(slide, 2, np.array([0, 1, 5]), start=0)
    >>> sent.positions.tolist(), sent.absorbed_at.tolist()
    ([[0, 0], [1, 1], [2, 2]], [2, 2])
    """
    from markov_core.chain.simulation.sampler import draw_each, generator, sampler_of

    walkers = whole_number(walkers, "The number of walkers", 1, MAX_WALKERS)
    last = whole_number(int(steps[-1]), "The number of steps", 0, MAX_CROWD_STEPS)
    random, sampler, is_end = generator(seed), sampler_of(chain.sparse), is_absorbing(chain)
    where = random.choice(len(chain), walkers, p=chain.start_vector(start)).astype(np.int32)
    absorbed_at, moving = np.full(walkers, -1), np.arange(walkers)
    noted, positions = set(steps.tolist()), []
    for step in range(last + 1):
        if step:
            where[moving] = draw_each(sampler, where[moving], random.random(len(moving)))
        ended = is_end[where[moving]]
        absorbed_at[moving[ended]], moving = step, moving[~ended]
        if step in noted:
            positions.append(where.copy())
    return Crowd(steps, np.array(positions), absorbed_at)
