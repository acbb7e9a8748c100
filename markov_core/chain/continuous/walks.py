"""Walks in continuous time: the jump chain's walk, with an exponential stay in each state.

The states are those of `jump_chain().walk` with the same seed. Stay `k` lasts -ln(u) / q, where q
is the rate of leaving and 1 - u is number `k` of a second stream (Gillespie, 1977).
"""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.simulation.sampler import Sampler, generator, sampler_of
from markov_core.chain.transitions import Transitions
from markov_core.chain.units import parse_time
from markov_core.chain.walks import MAX_STEPS, walk_codes
from markov_core.errors import MarkovError, whole_number
from markov_core.numerics import Floats, Ints, Seed, kernel

_CHUNK = 1 << 15
_BATCH = 1 << 19


class Stay(NamedTuple):
    """How one stay was drawn: the chance of staying longer than `length` is `uniform`."""

    uniform: float
    rate: float
    length: float


def walk(
    chain: Transitions, jumps: int | None, start: object, seed: Seed, until: object
) -> pd.DataFrame:
    if jumps is None and until is None:
        raise MarkovError("Say how long to walk: a number of jumps, or a time as until=.")
    most = MAX_STEPS if jumps is None else whole_number(jumps, "The number of jumps", 0, MAX_STEPS)
    end = np.inf if until is None else parse_time(until, unit=chain.unit)
    shares = chain.start_vector(chain.states[0] if start is None else start)
    number = seed if isinstance(seed, int | np.integer) else generator(seed).integers(2**63)
    leaving = chain.sparse.sum(axis=1)
    sampler = sampler_of(chain.sparse + sparse.diags_array(1.0 * (leaving == 0)))
    count = most if until is None else min(most, 1_000)
    while True:  # A longer walk on the same seed begins with the shorter one.
        codes, times = _path(sampler, leaving, shares, count, int(number))
        if times[-1] > end or not leaving[codes[-1]] or count == jumps:
            break
        wanted = count * end / times[-1]
        if jumps is None and (count == most or (count > 1e6 and wanted > 2 * most)):
            raise MarkovError(f"That would take over {most:,} jumps. Walk for a shorter time.")
        count = int(min(most, 1.1 * min(wanted, 100 * count) + count))
    if times[-1] > end:
        kept = int(np.searchsorted(times, end, side="right"))
        codes, times = np.append(codes[:kept], codes[kept - 1]), np.append(times[:kept], end)
    states = pd.Categorical.from_codes(codes, chain.index, validate=False)
    return pd.DataFrame({"time": times, "state": states}, copy=False)


def _path(
    sampler: Sampler, leaving: Floats, start: Floats, jumps: int, seed: int
) -> tuple[Ints, Floats]:
    """The states, and the time at which each is entered. An absorbing state ends the path."""
    stops = leaving == 0
    codes = walk_codes(sampler, start, jumps, generator(seed), stops if stops.any() else None)
    if stops[codes[-1]]:
        codes = codes[: np.argmax(stops[codes]) + 1]
    times, means = np.zeros(len(codes)), 1 / np.where(stops, 1, leaving)

    def fill(first: int) -> float:
        """The times of a batch of jumps, counted from the one before it."""
        random, now = _stay_numbers(seed, first), 0.0
        for at in range(first, min(first + _BATCH, len(times)), _CHUNK):
            piece = times[at : at + _CHUNK]
            np.log(np.subtract(1, random.random(out=piece), out=piece), out=piece)
            now = _add_up(piece, codes[at - 1 :], means, now)
        return now

    firsts, before = range(1, len(times), _BATCH), 0.0
    with ThreadPoolExecutor(2) as pool:
        for first, length in zip(firsts, pool.map(fill, firsts), strict=True):
            times[first : first + _BATCH] += before
            before += length
    return codes, times


def _stay_numbers(seed: int, jump: int) -> np.random.Generator:
    """The second stream, from the number for the stay before this jump."""
    return np.random.Generator(np.random.PCG64(seed).jumped().advance(jump - 1))


@kernel()
def _add_up(logs: Floats, codes: Ints, means: Floats, now: float) -> float:
    """Turn the logarithms into the times of the jumps, in place."""
    for at in range(len(logs)):
        now -= logs[at] * means[np.uint32(codes[at])]
        logs[at] = now
    return now


def explain_stay(chain: Transitions, state: object, jump: int, seed: int) -> Stay:
    """How the walk with this seed drew its stay in `state` before jump number `jump` (from 1)."""
    numbers = _stay_numbers(whole_number(seed, "The seed"), whole_number(jump, "The jump", least=1))
    uniform = 1 - numbers.random()
    rate = float(chain.sparse[[chain.position(state)]].sum())
    return Stay(uniform, rate, float(-np.log(uniform) / rate) if rate else np.inf)
