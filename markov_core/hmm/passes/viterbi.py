"""The Viterbi pass, compiled. It works in logarithms, and knows nothing of what is emitted."""

import numpy as np

from markov_core.hmm.passes.forward_backward import Group
from markov_core.numerics import Floats, Ints, kernel


@kernel(fastmath={"nnan", "nsz"})
def viterbi(
    group: Group,
    log_initial: Floats,
    log_moves: Floats,
    places: Ints,
    logs: Floats,
    base: int,
    offsets: Ints,
    totals: Floats,
    scores: Floats,
    sources: Ints,
    path: Ints,
) -> None:
    """Carry `scores`, each state's best path so far, through the observations from `base` on.

    `sources[t, j]` is the state before `j` on the best path to it; of equals, the first. Where a
    sequence ends, its path is traced back, and its log-probability goes to `totals`.
    """
    n, height, width = (2, 2, 2) if len(group) == 2 else (len(log_initial), *log_moves.shape)
    best, origins = np.zeros(width), np.zeros(width, np.int64)
    for sequence in range(len(totals)):
        first, end = offsets[sequence], offsets[sequence + 1]
        for t in range(max(first, 0), min(end, len(places))):
            place, now = np.uintp(places[t]), np.uintp(base + t)
            for number in range(height // len(group)):
                low = number * len(group)
                for j in range(width):
                    top, origin = best[j] if number else -np.inf, origins[j] if number else 0
                    for i in range(len(group)):
                        score = scores[low + i] + log_moves[low + i, j]
                        origin = low + i if score > top else origin
                        top = max(top, score)
                    best[j], origins[j] = top, origin
            for j in range(n):
                scores[j] = (log_initial[j] if t == first else best[j]) + logs[place, j]
                sources[now, j] = origins[j]
        if first < end <= len(places):
            state = scores[:n].argmax()
            totals[sequence] = scores[state]
            for t in range(base + end - 1, base + first - 1, -1):
                path[t] = state
                state = sources[t, state]
