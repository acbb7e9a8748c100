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
    if (stops := leaving == 0).any():
        codes = walk_codes(sampler, start, jumps, generator(seed), stops)
        codes = codes[: np.argmax(stops[codes]) + 1] if stops[codes[-1]] else codes
        times = _log_uniforms(seed, len(codes) - 1)
    else:  # The length is known, so the stays are drawn while the states are.
        with ThreadPoolExecutor(1) as pool:
            drawing = pool.submit(_log_uniforms, seed, jumps)
            codes, times = walk_codes(sampler, start, jumps, generator(seed)), drawing.result()
    _add_up(times[1:], codes, 1 / np.where(stops, 1, leaving))
    return codes, times


def _log_uniforms(seed: int, jumps: int) -> Floats:
    """0, and then ln(u) for each stay, in pieces that fit the cache."""
    logs, random = np.zeros(jumps + 1), _stay_numbers(seed, 1)
    for piece in np.split(logs[1:], range(_CHUNK, jumps, _CHUNK)):
        np.log(np.subtract(1, random.random(out=piece), out=piece), out=piece)
    return logs


def _stay_numbers(seed: int, jump: int) -> np.random.Generator:
    """The second stream, from the number for the stay before this jump."""
    return np.random.Generator(np.random.PCG64(seed).jumped().advance(jump - 1))


@kernel()
def _add_up(logs: Floats, codes: Ints, means: Floats) -> None:
    """Turn the logarithms into the times of the jumps, in place."""
    now = 0.0
    for at in range(len(logs)):
        logs[at] = now = now - logs[at] * means[np.uint32(codes[at])]


def explain_stay(chain: Transitions, state: object, jump: int, seed: int) -> Stay:
    """How the walk with this seed drew its stay in `state` before jump number `jump` (from 1)."""
    numbers = _stay_numbers(whole_number(seed, "The seed"), whole_number(jump, "The jump", least=1))
    uniform = 1 - numbers.random()
    rate = float(chain.sparse[[chain.position(state)]].sum())
    return Stay(uniform, rate, float(-np.log(uniform) / rate) if rate else np.inf)
