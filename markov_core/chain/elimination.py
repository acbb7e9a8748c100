"""The elimination of Grassmann, Taksar and Heyman, in blocks, for floats and for fractions.

Let Q hold the moves among some states, all of which are left in the end, and N = (I - Q)⁻¹ the
expected visits. Stationary distributions, hitting chances, waits and values are all N b or b N.
Gaussian elimination finds them by taking out one state at a time and rerouting the paths through
it. Its pivot, 1 - Q[k, k], is the one subtraction; here it is the sum of the row's other entries.
With only sums, products and quotients of non-negative numbers, every entry keeps its digits.
"""

import numpy as np

from markov_core.chain.matrices import Numbers, filled, indicator, is_exact

_ONE_AT_A_TIME = 32
_BLOCK = 128
_EXACT_BLOCK = 1


class BlockElimination:
    """Factors of I - Q, given Q, whose diagonal is ignored, and each state's chance of leaving."""

    def __init__(self, moves: Numbers, leaving: Numbers) -> None:
        size = len(moves)
        width = _EXACT_BLOCK if is_exact(moves) else _BLOCK if size > _BLOCK else _ONE_AT_A_TIME
        self.blocks = [slice(first, min(first + width, size)) for first in range(0, size, width)]
        # A block on the diagonal ends as its own expected visits. To its right is where it exits
        # to, the last column being for leaving; below it is how later states enter it.
        table = self.table = np.empty((size, size + 1), moves.dtype)
        table[:, :size], table[:, size] = moves, leaving
        for block in self.blocks:
            first, end = block.start, block.stop
            if first:
                table[block, first:] += table[block, :first] @ table[:first, first:]
                table[end:, block] += table[end:, :first] @ table[:first, block]
            table[block, block] = _visits(table[block, block], table[block, end:].sum(axis=1))
            table[block, end:] = table[block, block] @ table[block, end:]

    def right(self, values: Numbers) -> Numbers:
        """N b, for a vector or for each column of a table."""
        table, answer = self.table[:, :-1], values.copy()
        for block in self.blocks:
            earlier = table[block, : block.start] @ answer[: block.start]
            answer[block] = table[block, block] @ (answer[block] + earlier)
        for block in self.blocks[-2::-1]:
            answer[block] += table[block, block.stop :] @ answer[block.stop :]
        return answer

    def left(self, values: Numbers) -> Numbers:
        """b N, for a vector."""
        table, answer = self.table[:, :-1], values.copy()
        for block in self.blocks[:-1]:
            answer[block.stop :] += answer[block] @ table[block, block.stop :]
        for block in self.blocks[::-1]:
            answer[block] = answer[block] @ table[block, block]
            answer[: block.start] += answer[block] @ table[block, : block.start]
        return answer


def _visits(moves: Numbers, leaving: Numbers) -> Numbers:
    """N for one block: by smaller blocks, or by taking each state out of all the other rows."""
    size = len(moves)
    identity = indicator(np.eye(size, dtype=bool), moves)
    if size > _ONE_AT_A_TIME:
        return BlockElimination(moves, leaving).right(identity)
    table = np.concatenate([moves, leaving[:, None], identity], axis=1)
    zero = filled((), 0, moves)[()]
    for state, row in enumerate(table):
        row[: state + 1] = zero
        row /= row[: size + 1].sum()
        table += table[:, state, None] * row
    return table[:, size + 1 :]
