"""Sorting a large event log in time proportional to its rows."""

from functools import partial

import numpy as np

from markov_core.files.table.threads import in_shares
from markov_core.numerics import Floats, Ints, kernel

_SHORT_RUN = 48


def counting_sort(subjects: Ints, times: Floats) -> tuple[Ints, Floats, Ints]:
    """Deal the rows out to their subjects, then sort each subject's few rows by time."""
    subjects = subjects.astype(np.int32, copy=False)
    offsets = _offsets(subjects, int(subjects.max(initial=-1)) + 1)
    rows, ordered = np.empty(offsets[-1], np.int32), np.empty(offsets[-1])
    job = partial(_sort_subjects, subjects, times, offsets, ordered, rows)
    in_shares(job, len(offsets) - 1, len(subjects))
    return rows, ordered, offsets


@kernel()
def _offsets(subjects: Ints, n_subjects: int) -> Ints:
    sizes = np.zeros(n_subjects + 1, np.int64)
    for subject in subjects:
        if subject >= 0:
            sizes[subject + 1] += 1
    return np.cumsum(sizes)


@kernel()
def _sort_subjects(
    subjects: Ints, times: Floats, offsets: Ints, ordered: Floats, rows: Ints, first: int, stop: int
) -> None:
    free = offsets[first:stop].copy()
    for row, subject in enumerate(subjects):
        if first <= subject < stop:
            place = free[subject - first]
            ordered[place], rows[place] = times[row], row
            free[subject - first] = place + 1
    for subject in range(first, stop):
        start, end = offsets[subject], offsets[subject + 1]
        _sort_run(ordered[start:end], rows[start:end])


@kernel()
def _sort_run(times: Floats, rows: Ints) -> None:
    if len(times) <= _SHORT_RUN:
        for at in range(1, len(times)):
            time, row, place = times[at], rows[at], at
            while place and times[place - 1] > time:
                times[place], rows[place] = times[place - 1], rows[place - 1]
                place -= 1
            times[place], rows[place] = time, row
    elif (times[1:] < times[:-1]).any():
        unsorted_times, unsorted_rows = times.copy(), rows.copy()
        for at, source in enumerate(np.argsort(times, kind="mergesort")):
            times[at], rows[at] = unsorted_times[source], unsorted_rows[source]
