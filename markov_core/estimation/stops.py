"""Sequences that stop. Whether one ended, or only the watching did, is not in the data."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy import sparse

from markov_core.errors import MarkovError, Undecided, counted, listing, quoted
from markov_core.estimation.data.selection import clock, extents, owners, slices, weights_of
from markov_core.estimation.data.sequences import Sequences
from markov_core.labels import position
from markov_core.numerics import Bools

EXIT = "(exit)"
"""The state to which a sequence steps when it ends outside an absorbing state."""
STOPS = {"exit": "They ended there", "unseen": "Watching stopped"}
"""The values of `stops`, with their meanings."""

_ONE_POINT = 0.01


def check_stops(data: Sequences, stops: object, goal: object) -> None:
    if stops not in (None, *STOPS):
        raise MarkovError(f"stops must be {listing(STOPS, joiner='or')}, not {quoted(stops)}.")
    if data.pairs and (stops == "exit" or goal is not None):
        raise MarkovError("These data are single steps from one state to another, with no ends.")


def is_among(data: Sequences, states: Collection[str]) -> Bools:
    """A flag for each of the data's states, and a last one, never set, for gaps."""
    chosen = set(states)
    return np.array([*(state in chosen for state in data.states), False])


def cut_at(data: Sequences, goal: str) -> Sequences:
    """Each sequence as far as its first visit to `goal`, which becomes the first outcome."""
    code = position(goal, data.positions)
    visits = np.append(np.flatnonzero(data.codes == code), len(data.codes))
    firsts = data.offsets[:-1]
    ends = np.minimum(visits[visits.searchsorted(firsts)] + 1, data.offsets[1:])
    cut = slices(data, np.arange(len(data)), firsts, ends - firsts)
    return replace(cut, outcomes=tuple(dict.fromkeys([goal, *data.outcomes])))


def with_exits(data: Sequences, absorbing: Collection[str]) -> Sequences:
    """Each sequence that stops outside `absorbing` takes one more step, to `EXIT`."""
    kept, _, lasts = extents(data)
    leaves = ~is_among(data, [*absorbing, EXIT])[data.codes[lasts]]
    if not leaves.any():
        return data
    lengths, leaving = data.lengths, kept[leaves]
    lengths[leaving] = lasts[leaves] - data.offsets[leaving] + 2
    longer = slices(data, np.arange(len(data)), data.offsets[:-1], lengths)
    states, added = tuple(dict.fromkeys([*data.states, EXIT])), longer.offsets[leaving + 1] - 1
    codes = longer.codes.astype(np.min_scalar_type(-len(states) - 1))
    codes[added] = states.index(EXIT)
    if longer.times is not None:
        longer.times[added] = longer.times[added - 1]
    for column, blank in ((longer.lines, 0), (longer.values, np.nan)):
        if column is not None:
            column[added] = blank
    outcomes = tuple(dict.fromkeys([*data.outcomes, EXIT]))
    return replace(longer, states=states, codes=codes, outcomes=outcomes)


def exits_at_last_time(data: Sequences) -> float:
    """How many sequences exit just as the data end, if they are enough to move a chance a point."""
    if data.times is None:
        return 0
    kept, _, lasts = extents(data)
    weights, times = weights_of(data)[kept], data.times[lasts]
    late = float(weights @ (is_among(data, [EXIT])[data.codes[lasts]] & (times == times.max())))
    return late if late > max(_ONE_POINT * weights.sum(), 1) else 0


def stops_question(data: Sequences, absorbing: Collection[str]) -> Undecided | None:
    """The question to ask, if its answer would move a chance of ending or reaching by a point.

    A sequence that stops short of a state may reach it later if only the watching stopped, and
    never will if it ended. So the share of such sequences is what is at stake. Those that stop
    with the data's clock, as in a panel's last wave, were plainly no longer watched.
    """
    if data.pairs or len(data) < 2:
        return None
    kept, _, lasts = extents(data)
    weights, unfinished = weights_of(data), ~is_among(data, absorbing)[data.codes[lasts]]
    if data.times is not None or not absorbing:
        times = clock(data)[lasts]
        unfinished &= times < times.max()
    stopped, total = weights[kept[unfinished]].sum(), weights[kept].sum()
    at_stake = stopped
    if stopped and not absorbing:
        seen = data.codes >= 0
        cells = owners(data)[seen], data.codes[seen]
        visits = sparse.csr_array((seen[seen], cells), (len(data), len(data.states)))
        reached = np.asarray(weights[kept[unfinished]] @ visits[kept[unfinished]])
        at_stake = stopped - reached[visits.sum(axis=0) > 0].min()
    if at_stake <= _ONE_POINT * total:
        return None
    short = f"short of {listing(absorbing, 3, 'or')}" if absorbing else "before the data do"
    return Undecided(
        f"{stopped:,.12g} of {counted(total, 'sequence')} {'stops' if stopped == 1 else 'stop'} "
        f"{short}. Did they end there, or did watching stop?",
        [{"stops": stops} for stops in STOPS],
        STOPS.values(),
    )
