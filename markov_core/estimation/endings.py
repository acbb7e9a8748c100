"""Where the data show a real end, and where they merely ran out."""

from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from markov_core.errors import MarkovError, quoted
from markov_core.estimation.counting import Counts, has_step, windows
from markov_core.estimation.data.selection import extents
from markov_core.estimation.data.sequences import Sequences
from markov_core.labels import labels, position
from markov_core.linalg.graph import components
from markov_core.numerics import Bools, Floats, Ints

SETTLED_STEPS = 5
"""So many steps a state inside a closed set show that it holds, even in a single series."""


class Endings(NamedTuple):
    """Each field has a value for each of the data's states."""

    no_exit: Bools
    """Never followed by another state."""
    absorbing: Bools
    ran_out: Bools
    """The data stop here, and would make a trap of it."""
    settled: Bools
    """In a small closed set that is left as it was counted."""


class Classes(NamedTuple):
    """The communicating classes of a graph of counts. `member` is by state, the rest by class."""

    member: Ints
    sizes: Ints
    steps: Floats
    closed: Bools
    entered: Bools

    @property
    def minor(self) -> Bools:
        """Closed, with less than half of the data."""
        return self.closed & (self.steps < float(self.steps.sum()) / 2)

    def traps(self, settled_steps: int) -> Bools:
        """Those that would take the long run from the rest on little evidence."""
        return self.minor & self.entered & (self.steps < settled_steps * self.sizes)


def classes_of(graph: sparse.csr_array, totals: Floats) -> Classes:
    # Dense, a small chain of one class needs no graph library, which is slow to import.
    member, closed = components(graph.toarray() if graph.shape[0] <= 50 else graph)
    sources, targets = np.repeat(member, np.diff(graph.indptr)), member[graph.indices]
    entered = np.bincount(targets[sources != targets], minlength=len(closed)) > 0
    steps = np.bincount(member, totals).astype(float)
    return Classes(member, np.bincount(member), steps, closed, entered)


def endings_of(first: Counts, absorbing: object = None) -> Endings:
    """By the rules of `Fit.absorbing` and `Fit.ran_out`, unless `absorbing` names the real ends."""
    data, classes = first.data, classes_of(first.steps, first.totals)
    alone = classes.closed & (classes.sizes == 1)
    doubtful = classes.steps == 0
    # Data that never come back to a state have no long run for a trap to take.
    if classes.sizes.max() > 1 and not data.pairs and not _is_stopped_walk(data):
        doubtful |= classes.traps(SETTLED_STEPS)
    if doubtful.any() and not data.pairs:
        doubtful &= ~_real_ends(first, classes)

    def by_state(by_class: Bools) -> Bools:
        flags = np.zeros(len(data.states), bool)
        flags[first.last] = by_class[classes.member]
        return flags

    no_exit, ran_out = by_state(alone), by_state(doubtful)
    if absorbing is not None:
        ran_out = (ran_out | no_exit) & ~_chosen(data, absorbing, no_exit)
    ran_out[[data.states.index(outcome) for outcome in data.outcomes]] = False
    return Endings(no_exit, no_exit & ~ran_out, ran_out, by_state(classes.minor) & ~ran_out)


def absorbing_states(data: Sequences, absorbing: object) -> list[str]:
    """The states that a fit of these data would take as real ends."""
    if not has_step(data, 1):
        return [*data.outcomes, *(() if absorbing is None else labels(absorbing))]
    return list(compress(data.states, endings_of(Counts(data, 1), absorbing).absorbing))


def present(data: Sequences, states: Iterable[str]) -> list[str]:
    """Those of `states` that the data show."""
    seen = {data.states[code] for code in windows(data, 1).symbols[:, 0].tolist()}
    return [state for state in states if state in seen]


def _is_stopped_walk(data: Sequences) -> bool:
    """A saved walk is numbered from step 0, and says it was absorbed by one last step in place."""
    last, times = len(data.codes) - 1, data.times
    numbered = len(data) == 1 and times is not None and times[0] == 0 and times[-1] == last
    return bool(numbered and (data.codes == data.codes[-1]).argmax() == last - 1)


def _real_ends(first: Counts, classes: Classes) -> Bools:
    """Classes where several sequences stop, and not just because the clock did."""
    data, count = first.data, len(classes.sizes)
    sequences, _, places = extents(data)
    where = classes.member[np.searchsorted(first.last, data.codes[places])]
    weights = None if data.weights is None else data.weights[sequences]
    several: Bools = np.bincount(where, weights, count) >= 2
    if data.times is None:
        return several
    times = data.times[places]
    early = np.bincount(where[times < times.max()], minlength=count) > 0
    # A panel repeats a final state up to its last wave, where everyone stops.
    return several & (early | (classes.steps >= 2))


def _chosen(data: Sequences, names: object, no_exit: Bools) -> Bools:
    positions, chosen = data.positions, np.zeros(len(data.states), bool)
    for name in labels(names):
        if not no_exit[position(name, positions)]:
            raise MarkovError(
                f"{quoted(name)} cannot be absorbing, since the data leave it. "
                "Choose only states with no exit."
            )
        chosen[positions[name]] = True
    return chosen
