"""The elimination of Grassmann, Taksar and Heyman, in blocks, for floats and for fractions.

Let Q hold the moves among some states, all of which are left in the end, and N = (I - Q)⁻¹ the
expected visits. Stationary distributions, hitting chances, waits and values are all N b or b N.
Gaussian elimination finds them by taking out one state at a time and rerouting the paths through
it. Its pivot, 1 - Q[k, k], is the one subtraction; here it is the sum of the row's other entries.
With only sums, products and quotients of non-negative numbers, every entry keeps its digits.
"""

import numpy as np
import scipy

from markov_core.linalg.matrices import Numbers, is_exact

_ONE_AT_A_TIME = 48
_BLOCK = 192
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
        for block in self.blocks:
            first, end = block.start, block.stop
            # The moves are added as each block comes up, which spares a copy of them all.
            rows = table[block, :first] @ table[:first, first:]
            rows[:, :-1] += moves[block, first:]
            rows[:, -1] += leaving[block]
            np.matmul(table[end:, :first], table[:first, block], out=table[end:, block])
            table[end:, block] += moves[end:, block]
            own, exits = rows[:, : end - first], rows[:, end - first :]
            table[block, block] = visits = _visits(own, exits.sum(axis=1))
            np.matmul(visits, exits, out=table[block, end:])

    def solve(self, values: Numbers) -> Numbers:
        """N b, for a vector or for each column of a table."""
        table, answer = self.table[:, :-1], values.copy()
        for block in self.blocks:
            earlier = table[block, : block.start] @ answer[: block.start]
            answer[block] = table[block, block] @ (answer[block] + earlier)
        for block in self.blocks[-2::-1]:
            answer[block] += table[block, block.stop :] @ answer[block.stop :]
        return answer

    def solve_left(self, values: Numbers) -> Numbers:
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
    if size == 1:
        return 1 / leaving[:, None]
    if size > _ONE_AT_A_TIME:
        return BlockElimination(moves, leaving).solve(np.eye(size))
    table = np.empty((size, 2 * size + 1))
    table[:, :size], table[:, size], table[:, size + 1 :] = moves, leaving, np.eye(size)
    for state, row in enumerate(table):
        row[: state + 1] = 0
        row /= np.add.reduce(row[: size + 1])
        # Adds column times row in place, in a third of the time that NumPy takes.
        scipy.linalg.blas.dger(1.0, row, table[:, state], a=table.T, overwrite_a=True)
    return table[:, size + 1 :]
