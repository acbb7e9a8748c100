"""Random walks, and the number behind each of their steps.

Step `k` uses number `k` of `numpy.random.default_rng(seed).random()`, counting from 0, and goes to
the first state whose cumulative probability exceeds it. Number 0 draws the start.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from markov_core.chain.analysis.classes import is_absorbing
from markov_core.chain.simulation.sampler import Sampler, generator, pick, sampler_of
from markov_core.chain.transitions import Transitions
from markov_core.errors import whole_number
from markov_core.numerics import Bools, Floats, Ints, Seed, kernel

MAX_STEPS = 100_000_000

_CHUNK = 1 << 15
_BATCH = 1 << 21  # With less to do, the second thread is often left on the same core.
_LANES = 16
_GUIDE_ENTRIES = 1 << 15


class Draw(NamedTuple):
    """How one step was drawn: `uniform` fell below `cumulative[chosen]`, and none before it."""

    uniform: float
    outcomes: Ints
    """The positions of the states that could come next."""
    cumulative: Floats
    chosen: int


def walk(
    chain: Transitions,
    steps: int,
    start: object = None,
    seed: Seed = None,
    stop_on_absorption: bool = False,
) -> pd.Categorical:
    """The `steps + 1` states of a walk from a state or mixture. See `MarkovChain.walk`."""
    steps = whole_number(steps, "The number of steps", most=MAX_STEPS)
    shares = chain.start_vector(chain.states[0] if start is None else start)
    stops = is_absorbing(chain) if stop_on_absorption else None
    codes = walk_codes(sampler_of(chain.sparse), shares, steps, generator(seed), stops)
    return cast("pd.Categorical", pd.Categorical.from_codes(codes, chain.index, validate=False))


def walk_codes(
    sampler: Sampler,
    start: Floats,
    steps: int,
    random: np.random.Generator,
    stops: Bools | None = None,
) -> Ints:
    """`steps + 1` positions, the first drawn from `start`, in the narrowest signed integer type.

    `stops` marks absorbing states at which the walk ends, after one step in place.
    """
    codes = np.empty(steps + 2, np.min_scalar_type(-len(start) - 2))
    running = np.cumsum(start)
    codes[0] = np.searchsorted(running / running[-1], random.random(), side="right")
    guide = _guide(sampler, _buckets(sampler, steps))
    path, done, guessing = np.empty(min(steps, _CHUNK) + 1, np.int32), 0, True
    for drawn in _uniforms(random, steps):
        if stops is not None and stops[codes[done]]:
            break
        size, path[0] = len(drawn), codes[done]
        stretch = _guess_path(sampler, guide, drawn, path) if guessing else 0
        # In a periodic or large sparse chain walks seldom meet, and guessing is wasted work.
        guessing = _mend_path(sampler, guide, drawn, path, stretch) < size / 2
        codes[done + 1 : done + size + 1] = path[1 : size + 1]
        done += size
    if stops is None or not stops[codes[done]]:
        return codes[: steps + 1]
    arrival = int(np.argmax(codes[: done + 1] == codes[done]))
    codes[arrival + 1] = codes[arrival]
    return codes[: arrival + 2].copy()


def _uniforms(random: np.random.Generator, count: int) -> Iterator[Floats]:
    """The numbers, a chunk at a time. Drawing is half the work, so a thread keeps a batch ahead."""
    batch = random.random(min(count, _BATCH))
    with ThreadPoolExecutor(1) as pool:
        while len(batch):
            count -= len(batch)
            ahead = pool.submit(random.random, min(count, _BATCH)) if count else None
            yield from (batch[at : at + _CHUNK] for at in range(0, len(batch), _CHUNK))
            batch = ahead.result() if ahead else batch[:0]


def explain_step(chain: Transitions, state: object, step: int, seed: int) -> Draw:
    """How the walk with this seed, standing in `state`, drew step number `step` (from 1)."""
    stream = np.random.PCG64(whole_number(seed, "The seed"))
    stream.advance(whole_number(step, "The step", least=1))
    uniform = np.random.Generator(stream).random()
    _, outcomes, cumulative = sampler_of(chain.sparse[[chain.position(state)]])
    return Draw(uniform, outcomes, cumulative, int(np.searchsorted(cumulative, uniform, "right")))


def _buckets(sampler: Sampler, steps: int) -> int:
    """A power of two: enough for most buckets to hold one outcome, if the walk repays the table."""
    rows = len(sampler.offsets) - 1
    entries = min(max(len(sampler.outcomes), _GUIDE_ENTRIES), steps)
    return 1 << (entries // rows).bit_length()


@kernel()
def _guide(sampler: Sampler, buckets: int) -> Ints:
    """Chen and Asau's guide table: for each row, the entry in which each `k / buckets` falls."""
    offsets, _, cumulative = sampler
    guide = np.empty((len(offsets) - 1, buckets + 1), np.int32)
    for row in range(len(guide)):
        entry = offsets[row]
        for bucket in range(buckets + 1):
            while entry < offsets[row + 1] - 1 and cumulative[entry] * buckets <= bucket:
                entry += 1
            guide[row, bucket] = entry
    return guide


@kernel()
def _guess_path(sampler: Sampler, guide: Ints, uniforms: Floats, path: Ints) -> int:
    """Walk `_LANES` stretches side by side, all from `path[0]`, and return their length.

    One walk would wait on memory at each step; these wait together. Unsigned indices spare Numba's
    test for negative ones.
    """
    _, outcomes, cumulative = sampler
    stretch = max(len(uniforms) // _LANES - 9, 0)  # Not a power of two, or lanes share cache sets.
    states, entries = np.full(_LANES, path[0]), np.empty(_LANES, np.uint64)
    buckets = guide.shape[1] - 1
    for offset in range(stretch):
        for lane in range(_LANES):
            uniform = uniforms[np.uint32(lane * stretch + offset)]
            first = np.uint64(guide[np.uint32(states[lane]), np.uint32(uniform * buckets)])
            entries[lane] = first + np.uint64(cumulative[first] <= uniform)
        for lane in range(_LANES):
            at = np.uint32(lane * stretch + offset)
            entry, uniform = entries[lane], uniforms[at]
            if cumulative[entry] <= uniform:  # The bucket holds more than two entries.
                last = guide[states[lane], int(uniform * buckets) + 1]
                entry = np.uint64(pick(cumulative, int(np.int64(entry)) + 1, last + 1, uniform))
            states[lane] = path[at + np.uint32(1)] = outcomes[entry]
    return stretch


@kernel()
def _mend_path(sampler: Sampler, guide: Ints, uniforms: Floats, path: Ints, stretch: int) -> int:
    """Walk each guessed stretch again from its true start, until the two walks meet.

    On the same numbers they then stay together, so the path is exactly that of a plain loop.
    Returns how many steps it had to take.
    """
    _, outcomes, cumulative = sampler
    step, taken = stretch, 0
    while step < len(uniforms):
        row, bucket = path[step], int(uniforms[step] * (guide.shape[1] - 1))
        first, last = int(guide[row, bucket]), int(guide[row, bucket + 1])
        state = outcomes[pick(cumulative, first, last + 1, uniforms[step])]
        if step < stretch * _LANES and state == path[step + 1]:
            step += stretch - step % stretch
        else:
            step, taken = step + 1, taken + 1
            path[step] = state
    return taken
