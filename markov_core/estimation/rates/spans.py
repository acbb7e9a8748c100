"""Timed sequences as spans: the stretches from each observation to the subject's next."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from markov_core.chain.units import SECONDS, TIME_UNIT, unit_name
from markov_core.errors import MarkovError, quoted
from markov_core.estimation.data import selection
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.estimation.rates.pauses import pause_lengths
from markov_core.numerics import Bools, Floats, Ints

_NATURAL_UNITS = ("year", "month", "day", "hour", "minute")


@dataclass(frozen=True, eq=False)
class Spans:
    """An entry a span, in the order of the data."""

    sources: Ints
    targets: Ints
    """The state at the span's end. Where watching just stopped, it is the source."""
    starts: Floats
    """Counted from the subject's first observation, as `stops` are."""
    stops: Floats
    weights: Floats
    sequences: Ints
    rows: Ints
    """The place in the data's codes of the observation that ends the span."""

    def __len__(self) -> int:
        return len(self.sources)

    def __getitem__(self, chosen: Bools | Ints) -> Self:
        return type(self)(*(getattr(self, part.name)[chosen] for part in fields(self)))

    @property
    def lengths(self) -> Floats:
        return self.stops - self.starts

    def counts(self, size: int) -> Floats:
        """How many spans lead from each state to each other one."""
        pairs = np.bincount(self.sources * size + self.targets, self.weights, size * size)
        pairs[:: size + 1] = 0
        return pairs.astype(float).reshape(size, size)

    def times_at_risk(self, size: int) -> Floats:
        """The total length of the spans that begin in each state."""
        return np.bincount(self.sources, self.weights * self.lengths, size).astype(float)


def spans_of(
    data: Sequences,
    changes: bool = False,
    hold_last: bool = False,
    unit: str | None = None,
    pauses: str = "held",
) -> tuple[Spans, str]:
    """The spans, and the unit that they are measured in, by the rules of `fit_rates`."""
    if data.times is None:
        raise MarkovError(
            "Rates need the time of each observation, and these sequences have none. "
            "Read them with read_sequences from a table that has a column of times, or give "
            'a column of lengths as lasts, with every="row".'
        )
    # The reader marks a period with no row as missing, but a state holds until the next row.
    written = np.ones(len(data.codes), dtype=bool) if data.lines is None else data.lines > 0
    rows = np.flatnonzero((data.codes != GAP) | (written & changes))
    owners = selection.owners(data)[rows]
    codes, times = data.codes[rows].astype(np.intp), data.times[rows].astype(float)
    last = np.append(owners[1:] != owners[:-1], True)[: len(rows)]
    if pauses == "unwatched":
        last |= pause_lengths(data)[rows] > 0
    following = np.arange(len(rows)) + ~last
    stops = times[following]
    if changes:
        ends = np.full(len(rows), np.nan) if data.ends is None else data.ends[rows]
        latest = np.fmax(ends, times).max(initial=-np.inf) if hold_last else np.nan
        stops[last] = np.where(np.isnan(ends), latest, ends)[last]
    kept = (codes != GAP) & (~last | (stops > times))
    if not (stops > times)[kept].any():
        raise MarkovError(
            "No subject was seen at two different times, so no rate can be estimated. "
            "Check which columns hold the subject and the time."
        )
    origins, targets = times[np.searchsorted(owners, owners)], codes[following]
    weights, targets = selection.weights_of(data)[owners], np.where(targets == GAP, codes, targets)
    spans = Spans(
        codes, targets, times - origins, stops - origins, weights, owners, rows[following]
    )
    spans = spans[kept & (weights > 0)]
    name, scale = _unit(data, unit, float(spans.lengths.mean()))
    return replace(spans, starts=spans.starts / scale, stops=spans.stops / scale), name


def _unit(data: Sequences, asked: str | None, mean_length: float) -> tuple[str, float]:
    """A unit's name, and how many of the data's own units make one."""
    own = unit_name(data.unit, TIME_UNIT)
    name = unit_name(asked, own)
    if data.dated and not asked:
        name = next((unit for unit in _NATURAL_UNITS if SECONDS[unit] < 4 * mean_length), own)
    if own in SECONDS and name not in SECONDS:
        raise MarkovError(
            f"The times are in {own}s, which cannot be turned into {quoted(name)}. "
            f"Choose from {', '.join(SECONDS)}."
        )
    return name, SECONDS[name] / SECONDS[own] if own in SECONDS else 1.0


def place(data: Sequences, spans: Spans, at: int) -> str:
    """Where the observation that ends a span is, to open a message."""
    row, owner = int(spans.rows[at]), int(spans.sequences[at])
    if data.lines is None or not data.lines[row]:
        return f"Sequence {owner + 1:,}, observation {row - data.offsets[owner] + 1:,}"
    who = "" if data.subjects is None else f" (subject {quoted(data.subjects[owner])})"
    return f"Line {data.lines[row]}{who}"
