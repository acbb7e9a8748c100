"""Sorting an event log by subject and time."""

import numpy as np

from markov_core.files.sequences.observed import offsets_of
from markov_core.numerics import Floats, Ints

LARGE = 100_000
"""From so many rows on, the compiled sort repays the time that it takes to load."""


def sort_by_subject(subjects: Ints, times: Floats) -> tuple[Ints, Floats, Ints]:
    """The rows by subject, then time, with ties in the given order; their times; the offsets.

    A row with a negative subject is left out.

    >>> [part.tolist() for part in sort_by_subject(np.array([1, 0, -1, 1]), np.array([9, 5, 0, 2]))]
    [[1, 3, 0], [5, 2, 9], [0, 1, 3]]
    """
    if len(subjects) >= LARGE:
        from markov_core.files.sequences.counting_sort import counting_sort

        return counting_sort(subjects, times)
    rows = np.lexsort((times, subjects))[np.count_nonzero(subjects < 0) :]
    return rows, times[rows], offsets_of(np.bincount(subjects[rows]))
