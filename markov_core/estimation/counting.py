"""Counted steps between contexts: the runs of `order` states that the data show."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.errors import MarkovError
from markov_core.estimation.contexts import Windows, count_windows
from markov_core.estimation.data.coercion import MAX_STATES
from markov_core.estimation.data.sequences import Sequences
from markov_core.numerics import Bools, Floats, Ints

MAX_ORDER = 20
THIN_ROW = 20
"""A row with fewer steps than this is flagged: a share of one half could be 0.3 or 0.7."""

_TRIAL = 2 * MAX_STATES
"""Observations to try first, so that far too high an order is refused at little cost."""


def windows(data: Sequences, length: int) -> Windows:
    return count_windows(data.codes, len(data.states), length, data.offsets, data.weights)


def has_step(data: Sequences, order: int) -> bool:
    return len(windows(data, order + 1).counts) > 0


def _contexts_seen(data: Sequences, order: int) -> Windows:
    seen = windows(data, order)
    if len(seen.counts) > MAX_STATES:
        raise MarkovError(
            f"Order {order} gives more contexts than the limit of {MAX_STATES:,}. "
            "Lower the order, or merge some states."
        )
    return seen


def plain_count(count: Any) -> Any:
    """A count, or an array of them, as integers unless the weights were fractions."""
    if np.ndim(count):
        return count if (count % 1).any() else count.astype(np.int64)
    return float(count) if count % 1 else int(count)


def row_keys(symbols: Ints, n_symbols: int) -> Any:
    """A value for each row of symbols, which sorts and compares as the row does."""
    width = symbols.shape[1]
    if n_symbols**width < 2**63:
        return symbols @ n_symbols ** np.arange(width - 1, -1, -1, dtype=np.int64)
    return np.ascontiguousarray(symbols, ">u4").view(f"S{4 * width}")[:, 0]


def context_part(state: str) -> str:
    """A state inside a context's name, in quotes where it could be taken for two.

    >>> " > ".join(map(context_part, ["a > b", "c"]))
    '"a > b" > c'
    """
    return json.dumps(state, ensure_ascii=False) if ">" in state or state[0] == '"' else state


class Located(NamedTuple):
    """Every counted step, in the order of the data."""

    places: Ints
    """Where the state that it leaves stands among the observations."""
    cells: Ints
    """Its transition, as a place in `Counts.steps.data`."""


class Counts:
    """How often each context was followed by each other."""

    contexts: Ints
    """A row a context, in lexicographic order: its places in `data.states`, oldest first."""
    steps: sparse.csr_array
    totals: Floats
    """The steps counted out of each context."""
    sources: Ints
    """The row of each entry of `steps`."""

    def __init__(self, data: Sequences, order: int, ends: Sequence[int] = ()) -> None:
        """Each of the states `ends` gets a context, even if no sequence is long enough for one."""
        self.data, self.order, self._ends, n_symbols = data, order, ends, len(data.states)
        if n_symbols**order > MAX_STATES and len(data.codes) > _TRIAL:
            opening = replace(data, codes=data.codes[:_TRIAL], offsets=data.offsets.clip(0, _TRIAL))
            _contexts_seen(opening, order)
        symbols, counts = windows(data, order + 1)
        if not len(counts):
            raise MarkovError(
                f"Order {order} needs {order + 1} states in a row with no gap, and no sequence "
                f"has them. {'Lower the order.' if order > 1 else 'Give a longer sequence.'}"
            )
        if order == 1 and np.bincount(symbols.ravel(), minlength=n_symbols).all():
            self.contexts = np.arange(n_symbols)[:, None]
            sources, targets = symbols.T
        else:
            self.contexts = self._seen.symbols
            keys = row_keys(self.contexts, n_symbols)
            sources = keys.searchsorted(row_keys(symbols[:, :-1], n_symbols))
            targets = keys.searchsorted(row_keys(symbols[:, 1:], n_symbols))
        size = len(self.contexts)
        starts = np.searchsorted(sources, np.arange(size + 1))
        self.steps = sparse.csr_array((counts.astype(float), targets.copy(), starts), (size, size))
        self.totals = np.bincount(sources, counts, size).astype(float)
        self.sources = sources.astype(np.intp)

    def __len__(self) -> int:
        return len(self.contexts)

    @cached_property
    def _seen(self) -> Windows:
        seen = _contexts_seen(self.data, self.order)
        if not (missing := np.setdiff1d(self._ends, seen.symbols[:, -1])).size:
            return seen
        symbols = np.vstack([seen.symbols, missing[:, None].repeat(self.order, axis=1)])
        ranked = row_keys(symbols, len(self.data.states)).argsort()
        return Windows(symbols[ranked], np.append(seen.counts, np.ones(len(missing)))[ranked])

    @cached_property
    def located(self) -> Located:
        data, order, n_symbols = self.data, self.order, len(self.data.states)
        usable = data.codes >= 0
        if data.weights is not None:
            usable &= np.repeat(data.weights > 0, data.lengths)
        links = usable[:-1] & usable[1:]
        links[data.offsets[(data.offsets > 0) & (data.offsets < len(usable))] - 1] = False
        runs = np.lib.stride_tricks.sliding_window_view
        firsts = np.flatnonzero(runs(links, order).all(axis=1))
        known = np.column_stack([self.contexts[self.sources], self.last[self.steps.indices]])
        keys = row_keys(runs(data.codes, order + 1)[firsts], n_symbols)
        return Located(firsts + order - 1, row_keys(known, n_symbols).searchsorted(keys))

    @property
    def shares(self) -> Floats:
        """Each entry of `steps` over its row's total."""
        return np.asarray(self.steps.data / self.totals[self.sources])

    @property
    def visits(self) -> Floats:
        """How often each context was seen, whether or not anything followed."""
        return self._seen.counts.astype(float)  # type: ignore[no-any-return]

    @property
    def runs_out(self) -> Bools:
        """The contexts that were at least once followed by a gap or an end."""
        return self.visits > self.totals * (1 + 1e-12)

    @property
    def last(self) -> Ints:
        """The newest state of each context."""
        return self.contexts[:, -1]

    @cached_property
    def names(self) -> tuple[str, ...]:
        if self.order == 1:
            return tuple(self.data.states[code] for code in self.last.tolist())
        parts = np.array([context_part(state) for state in self.data.states], object)
        return tuple(map(" > ".join, parts[self.contexts].tolist()))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names)}
