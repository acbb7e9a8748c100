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
    longest = (offsets[first + 1 : stop + 1] - offsets[first:stop]).max() if stop > first else 0
    old_times, old_rows = np.empty(longest), np.empty(longest, np.int32)
    for subject in range(first, stop):
        start, size = offsets[subject], offsets[subject + 1] - offsets[subject]
        for at in range(size):
            old_times[at], old_rows[at] = ordered[start + at], rows[start + at]
        if size > _SHORT_RUN:
            for at, source in enumerate(np.argsort(old_times[:size], kind="mergesort")):
                ordered[start + at], rows[start + at] = old_times[source], old_rows[source]
            continue
        for at in range(size):  # Counting the earlier rows has no branch to mispredict.
            place, time = start, old_times[at]
            for other in range(size):
                place += (old_times[other] < time) | ((old_times[other] == time) & (other < at))
            ordered[place], rows[place] = time, old_rows[at]
