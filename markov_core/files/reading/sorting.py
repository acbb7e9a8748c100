"""Sorting an event log in time proportional to its rows."""

from functools import partial

import numpy as np

from markov_core.files.table.threads import in_shares
from markov_core.numerics import Floats, Ints, kernel

_SHORT_RUN = 48


def sort_by_subject(subjects: Ints, times: Floats, codes: Ints) -> tuple[Ints, Floats, Ints]:
    """Codes and times by subject, then time, with ties in the given order; and the offsets.

    A row with a negative subject is left out. One with no time stays behind its subject's last.
    """
    offsets = _offsets(subjects, int(subjects.max(initial=-1)) + 1)
    ordered = np.empty(offsets[-1]), np.empty(offsets[-1], codes.dtype)
    job = partial(_sort_subjects, subjects, times, codes, offsets, *ordered)
    in_shares(job, len(offsets) - 1, len(codes))
    return ordered[1], ordered[0], offsets


@kernel()
def _offsets(subjects: Ints, n_subjects: int) -> Ints:
    sizes = np.zeros(n_subjects + 1, np.int64)
    for subject in subjects:
        if subject >= 0:
            sizes[subject + 1] += 1
    return np.cumsum(sizes)


@kernel()
def _sort_subjects(
    subjects: Ints,
    times: Floats,
    codes: Ints,
    offsets: Ints,
    sorted_times: Floats,
    sorted_codes: Ints,
    first: int,
    stop: int,
) -> None:
    free = offsets[first:stop].copy()
    for row, subject in enumerate(subjects):
        if first <= subject < stop:
            place = free[subject - first]
            sorted_times[place], sorted_codes[place] = times[row], codes[row]
            free[subject - first] = place + 1
    for subject in range(first, stop):
        start, end = offsets[subject], offsets[subject + 1]
        _sort_run(sorted_times[start:end], sorted_codes[start:end])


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
