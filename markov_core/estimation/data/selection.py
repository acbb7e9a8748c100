"""Parts of the data: some sequences, a span of time, or one end of each sequence."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import Sequences
from markov_core.labels import labels
from markov_core.numerics import Bools, Floats, Ints
from markov_core.probabilities import parse_number


def owners(data: Sequences) -> Ints:
    """The sequence that each observation belongs to."""
    return np.repeat(np.arange(len(data), dtype=np.int32), data.lengths)


def clock(data: Sequences) -> Floats:
    """Each observation's time or, if there are no times, its place in its sequence."""
    if data.times is not None:
        return data.times
    return (np.arange(len(data.codes)) - np.repeat(data.offsets[:-1], data.lengths)).astype(float)


def weights_of(data: Sequences) -> Floats:
    return np.ones(len(data)) if data.weights is None else data.weights.astype(float)


def extents(data: Sequences) -> tuple[Ints, Ints, Ints]:
    """The sequences that hold an observation, and where the first and last of each stand."""
    firsts, lasts = data.offsets[:-1], data.offsets[1:] - 1
    if data.codes.min(initial=0) < 0:
        observed = np.concatenate([[-1], np.flatnonzero(data.codes >= 0), [len(data.codes)]])
        firsts = observed[observed.searchsorted(firsts)]
        lasts = observed[observed.searchsorted(lasts, "right") - 1]
    kept = np.flatnonzero((firsts <= lasts) & (weights_of(data) > 0))
    return kept, firsts[kept], lasts[kept]


def slices(data: Sequences, sequences: Ints, firsts: Ints, lengths: Ints) -> Sequences:
    """`lengths` observations from `firsts` on, for each of these sequences."""
    offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
    places = np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], lengths)

    def taken(names: tuple[str, ...], at: Ints) -> dict[str, Any]:
        fields = {name: getattr(data, name) for name in names}
        return {name: old.take(at, mode="clip") for name, old in fields.items() if old is not None}

    return replace(
        data,
        offsets=offsets,
        groups={name: values[sequences] for name, values in data.groups.items()},
        subjects=None if data.subjects is None else data.subjects[sequences],
        **taken(("codes", "times", "ends", "lines", "values"), places),
        **taken(("weights",), sequences),
    )


def only(data: Sequences, chosen: Bools) -> Sequences:
    """The chosen sequences, whole."""
    kept = np.flatnonzero(chosen)
    return slices(data, kept, data.offsets[kept], data.lengths[kept])


def between(data: Sequences, start: object, end: object) -> Sequences:
    """The observations from `start` to `end`, both included. None leaves that side open."""
    times, inside = clock(data), np.ones(len(data.codes), bool)
    if start is not None:
        inside &= times >= _moments(data, start)[0]
    if end is not None:
        inside &= times <= _moments(data, end)[1]
    places = np.flatnonzero(inside)
    if not len(places):
        raise MarkovError("Nothing was observed in that span of time. Widen it.")
    bounds = places.searchsorted(data.offsets)
    kept = np.flatnonzero(np.diff(bounds))
    return slices(data, kept, places[bounds[kept]], np.diff(bounds)[kept])


def _moments(data: Sequences, when: object) -> tuple[float, float]:
    """The first and last time that `when` stands for: "2024-03" is the whole of that month."""
    if not data.dated:
        return (float(parse_number(when, "The time")),) * 2
    try:
        period = pd.Period(str(when).replace("/", "?"))  # 1/2/2024 is two different days.
        return period.start_time.timestamp(), (period + 1).start_time.timestamp() - 1e-3
    except (ValueError, AttributeError, TypeError):
        raise MarkovError(f"{quoted(when)} is not a date. Write it like 2024-03-31.") from None


def group_values(data: Sequences, by: Any) -> pd.Categorical:
    """`by` names one of the data's attributes, or gives a value for each sequence."""
    if isinstance(by, str):
        if by not in data.groups:
            known = f"Choose from {listing(data.groups, joiner='or')}, or give" * bool(data.groups)
            raise MarkovError(
                f"The sequences have no attribute {quoted(by)}. {known or 'Give'} a value for each."
            )
        return data.groups[by]
    values = pd.Categorical(by)
    if len(values) != len(data):
        raise MarkovError(
            f"There are {counted(len(values), 'group value')} for "
            f"{counted(len(data), 'sequence')}. Give one for each."
        )
    return values


def group_codes(values: pd.Categorical) -> dict[str, int]:
    return {name: code for code, name in enumerate(labels(values.categories))}
