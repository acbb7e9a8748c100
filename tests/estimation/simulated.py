"""Data from known chains, drawn without the code under test."""

from bisect import bisect

import numpy as np
from hypothesis import strategies as st

DENSE = np.array([[0.5, 0.3, 0.2], [0.2, 0.6, 0.2], [0.3, 0.3, 0.4]])
# A ring of eight on which five steps in every eight are impossible.
RING = sum(share * np.roll(np.eye(8), step, 1) for step, share in ((0, 0.5), (1, 0.4), (-1, 0.1)))
RATINGS = np.array(
    [[0.9, 0.08, 0.02, 0], [0.05, 0.85, 0.08, 0.02], [0, 0.1, 0.75, 0.15], [0, 0, 0, 1]]
)
FUNNEL = np.array([[0.2, 0.4, 0.1, 0.3], [0.2, 0.2, 0.3, 0.3], [0.1, 0.1, 0.2, 0.6], [0, 0, 0, 1]])
SEQUENCES = st.lists(
    st.lists(st.sampled_from(["a", "a", "b", "b", "c", "d", None]), max_size=14),
    min_size=1,
    max_size=4,
)


def walks(rng, matrix, sequences, length, stop_at=None):
    """Lists of states, each starting anywhere but in the last state."""
    cumulative, found = np.cumsum(matrix, axis=1)[:, :-1].tolist(), []
    starts = rng.integers(len(matrix) - 1, size=sequences).tolist()
    for state, uniforms in zip(starts, rng.random((sequences, length - 1)).tolist(), strict=True):
        found.append([state])
        for uniform in uniforms:
            found[-1].append(bisect(cumulative[found[-1][-1]], uniform))
            if found[-1][-1] == stop_at:
                break
    return found
