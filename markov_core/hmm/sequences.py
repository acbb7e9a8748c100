"""Observed sequences with their ids and dates: picking one out, changes, and rows of results."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, check_choice, whole_number
from markov_core.estimation.data.coercion import as_sequences, recoded
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.hmm.observations import Observations, SymbolObservations, observe_numbers
from markov_core.numerics import Floats, Ints

MEASURES = ("values", "changes", "log returns")


def number_sequences(observed: Any, name: str = "value") -> Sequences:
    """Numbers in the form that `read_sequences(file, bins="raw")` gives."""
    data = observe_numbers(observed)
    if isinstance(observed, Sequences):
        name = name if observed.values is None else observed.states[0]
        return replace(observed, states=(name,), codes=_codes(data.values), values=data.values)
    numbers = Sequences((name,), _codes(data.values), data.offsets, values=data.values)
    if isinstance(observed, pd.Series) and isinstance(observed.index, pd.DatetimeIndex):
        seconds = (observed.index.tz_localize(None) - pd.Timestamp(0)).total_seconds()
        return replace(numbers, times=seconds.to_numpy(), dated=True)
    return numbers


def measured(observed: Any, measure: str) -> Sequences:
    """A series as its "values", its "changes", or its "log returns" in percent.

    A change is x[t] − x[t − 1], and a log return is 100 ln(x[t] / x[t − 1]). Each has the date of
    `t`, so a sequence loses its first observation. One that needs a missing value is missing.

    >>> measured([100, 110, None, 99], "log returns").values.round(2).tolist()
    [9.53, nan, nan]
    """
    check_choice(measure, MEASURES, "measure")
    series = number_sequences(observed)
    if measure == "values":
        return series
    data = observe_numbers(series)
    levels = data.values
    if measure == "log returns":
        for at in np.flatnonzero(levels <= 0)[:1]:
            raise MarkovError(f"{data.describe(at)} is not above 0, so it has no log return.")
        levels = 100 * np.log(levels)
    steps = np.diff(levels, prepend=np.nan)
    name = f"{series.states[0]}: {'change' if measure == 'changes' else 'log return (%)'}"
    return without_firsts(replace(series, states=(name,), codes=_codes(steps), values=steps))


def without_firsts(observed: Any) -> Sequences:
    """Each sequence from its second observation on, such as the known states behind changes."""
    data = as_sequences(observed)
    later = np.delete(np.arange(len(data.codes)), data.offsets[:-1][np.diff(data.offsets) > 0])
    return replace(_rows(data, later), offsets=later.searchsorted(data.offsets))


def sequence_at(data: Sequences, number: int) -> Sequences:
    """One of the sequences, counted from 0."""
    number = whole_number(number, "The sequence", 0, len(data) - 1)
    first, end = data.offsets[number : number + 2]
    if first == end:
        raise MarkovError(f"Sequence {number + 1:,} is empty. Choose another.")
    subjects = None if data.subjects is None else data.subjects[number : number + 1]
    alone: Any = {"weights": None, "groups": {}, "subjects": subjects}
    return replace(_rows(data, slice(first, end)), offsets=np.array([0, end - first]), **alone)


def labelled_rows(observed: Any, data: Observations, noun: str) -> dict[Any, Any]:
    """The columns that say which observation a row of results is about."""
    columns: dict[Any, Any] = dict((data.index().to_frame(index=False) + 1).items())
    if isinstance(observed, pd.Series) and not isinstance(observed.index, pd.RangeIndex):
        dated = isinstance(observed.index, pd.DatetimeIndex)
        columns["date" if dated else "index"] = observed.index.to_flat_index()
    if isinstance(observed, Sequences):
        if observed.subjects is not None:
            columns = {"id": observed.subjects.repeat(np.diff(data.offsets))} | columns
        if observed.times is not None and observed.dated:
            columns["date"] = observed.dates
        elif observed.times is not None:
            columns["time"] = _plain(observed.times)
    if isinstance(data, SymbolObservations):
        return columns | {noun: pd.Categorical.from_codes(data.read(), pd.Index(data.symbols))}
    return columns | {noun: _plain(data.values) if noun == "count" else data.values.copy()}


def agreement(path: pd.Categorical, known: Sequences) -> float | None:
    """The share of the known states that the path has right; None if their names are not its."""
    if not known.states or not set(known.states) <= set(path.categories):
        return None
    true = recoded(known.codes, known.states, list(path.categories))
    return float((path.codes == true).sum() / (true >= 0).sum())


def _plain(numbers: Floats) -> Any:
    """Years and counts as whole numbers, which is how they join back to their file."""
    whole = not ((numbers % 1 > 0) | (abs(numbers) > 2**53)).any()
    return pd.Series(numbers).astype("Int64").array if whole else numbers


def _codes(values: Floats) -> Ints:
    return np.where(np.isnan(values), np.int8(GAP), np.int8(0))


def _rows(data: Sequences, chosen: Ints | slice) -> Sequences:
    parts = {name: getattr(data, name) for name in ("codes", "times", "ends", "lines", "values")}
    return replace(data, **{name: part[chosen] for name, part in parts.items() if part is not None})
