"""Sorting an event log in time proportional to its rows."""

import numpy as np

from markov_core.numerics import Floats, Ints, kernel

_SHORT_RUN = 48


@kernel()
def sort_by_subject(
    subjects: Ints, n_subjects: int, times: Floats, codes: Ints
) -> tuple[Ints, Floats, Ints]:
    """Codes and times by subject, then time, with ties in the given order; and the offsets.

    A row with a negative subject is left out. One with no time stays behind its subject's last.
    """
    offsets = np.zeros(n_subjects + 1, np.int64)
    for subject in subjects:
        if subject >= 0:
            offsets[subject + 1] += 1
    offsets = np.cumsum(offsets)
    free = offsets[:-1].copy()
    sorted_codes, sorted_times = np.empty(offsets[-1], codes.dtype), np.empty(offsets[-1])
    for row, subject in enumerate(subjects):
        if subject >= 0:
            sorted_codes[free[subject]], sorted_times[free[subject]] = codes[row], times[row]
            free[subject] += 1
    for subject in range(n_subjects):
        start, stop = offsets[subject], offsets[subject + 1]
        _sort_run(sorted_times[start:stop], sorted_codes[start:stop])
    return sorted_codes, sorted_times, offsets


@kernel()
def _sort_run(times: Floats, codes: Ints) -> None:
    ordered, last = True, -np.inf
    for at in range(len(times)):
        if np.isnan(times[at]):
            times[at] = last
        ordered, last = ordered and times[at] >= last, times[at]
    if not ordered and len(times) > _SHORT_RUN:
        order = np.argsort(times, kind="mergesort")
        unsorted_times, unsorted_codes = times.copy(), codes.copy()
        for at, source in enumerate(order):
            times[at], codes[at] = unsorted_times[source], unsorted_codes[source]
    elif not ordered:
        for at in range(1, len(times)):
            time, code, place = times[at], codes[at], at
            while place and times[place - 1] > time:
                times[place], codes[place] = times[place - 1], codes[place - 1]
                place -= 1
            times[place], codes[place] = time, code
    for at in range(len(times) - 1, -1, -1):
        if times[at] == -np.inf:
            times[at] = times[at + 1] if at + 1 < len(times) else 0.0
