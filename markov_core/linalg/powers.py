"""Powers of a matrix of probabilities: a step at a time, or by squaring if that is quicker."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from markov_core.errors import MarkovError
from markov_core.linalg.matrices import MAX_WORK, Matrix, Numbers, dense, is_exact, rescaled
from markov_core.numerics import Floats

MAX_EXACT_STEPS = 1_000


_CALL = 5_000


_KEPT_CELLS = 50_000_000


_FLOAT_DIGITS = 56


def step_work(matrix: Matrix) -> float:
    """The work of one product with a vector."""
    return float(matrix.size + _CALL)


def square_work(matrix: Matrix) -> float:
    """The work of one product of matrices, which run at 20 times the pace."""
    return float(matrix.shape[0] ** 3 / 20 + 3 * _CALL)


def too_many_steps(matrix: Matrix) -> MarkovError:
    most = MAX_WORK / step_work(matrix)
    return MarkovError(
        f"A chain of {matrix.shape[0]:,} states can be followed for about {most:,.0f} steps, and "
        "this needs more. Ask about fewer steps, or about the long run."
    )


def squares(matrix: Matrix) -> Iterator[Floats]:
    """P, P², P⁴ and so on."""
    square = dense(matrix)
    while True:
        yield square
        square = rescaled(square @ square)


def stepping(matrix: Matrix, shares: Numbers) -> Iterator[Numbers]:
    """The distribution at step 0, 1, 2 and so on."""
    backward = matrix.T
    while True:
        yield shares
        shares = backward @ shares


def advance(matrix: Matrix, shares: Numbers, steps: int) -> Numbers:
    """A distribution after this many steps, one at a time or by squaring, whichever is quicker."""
    if is_exact(matrix):
        check_exact_steps(matrix, steps)
    elif squaring_pays(matrix, steps):
        return matrix_power(matrix, steps, shares)
    return rescaled(next(islice(stepping(matrix, shares), steps, None)).copy())


def squaring_pays(matrix: Matrix, steps: int) -> bool:
    """Whether squaring is quicker than single steps. It raises if both take too long."""
    singly, by_squares = works(matrix, steps)
    if min(singly, by_squares) > MAX_WORK:
        raise too_many_steps(matrix)
    return by_squares < singly


def works(matrix: Matrix, steps: int) -> tuple[float, float]:
    """The work of so many steps: one at a time, and by squaring."""
    return steps * step_work(matrix), steps.bit_length() * square_work(matrix)


def matrix_power(matrix: Matrix, steps: int, rows: Floats | None = None) -> Floats:
    """A power of the matrix, or `rows` times it, by squaring."""
    products = steps.bit_length() - 1 + (steps.bit_count() - 1 if rows is None else 0)
    if products * square_work(matrix) > MAX_WORK:
        raise MarkovError(
            f"Power {steps:,} of a matrix of {matrix.shape[0]:,} states would take too long. "
            "Follow one start, step by step."
        )
    for digit, square in zip(reversed(f"{steps:b}"), squares(matrix), strict=False):
        if digit == "1":
            rows = square.copy() if rows is None else rescaled(rows @ square)
    return np.eye(matrix.shape[0]) if rows is None else rows


def check_exact_steps(matrix: Matrix, steps: int) -> None:
    bits = int(
        np.lcm.reduce([entry.denominator for entry in matrix.flat], dtype=object)
    ).bit_length()
    if steps > MAX_EXACT_STEPS or steps * matrix.size * (1 + (steps * bits / 1_000) ** 2) > 1e6:
        raise MarkovError(f"Exact fractions after {steps:,} steps are too long. Ask for decimals.")


def expectation_after(matrix: Matrix, values: Numbers, steps: int) -> Numbers:
    """Pⁿ v: from each state, the mean of these values after this many steps."""
    if is_exact(matrix):
        check_exact_steps(matrix, steps)
    elif squaring_pays(matrix, steps):
        return matrix_power(matrix, steps) @ values
    return next(islice(stepping(matrix.T, values), steps, None))


def readings(
    matrix: Matrix, shares: Floats, steps: int, reading: Callable[[Floats], Numbers]
) -> Floats:
    """A reading of the distribution at each step from 0 to `steps`."""
    if steps * step_work(matrix) > MAX_WORK:
        raise too_many_steps(matrix)
    shape = np.dtype((float, np.shape(reading(shares))))
    return np.fromiter(map(reading, stepping(matrix, shares)), shape, steps + 1)


def first_step(matrix: Matrix, rows: Floats, reached: Callable[[Floats], bool]) -> int | None:
    """The first step at which `reached`, which stays true, holds of these distributions.

    Steps are doubled until it holds, then halved. None means beyond the largest float.
    """
    if reached(rows):
        return 0
    passed: deque[Floats] = deque(maxlen=_FLOAT_DIGITS)
    steps, stride = 0, 1
    for count, square in enumerate(islice(squares(matrix), 1_023)):
        ahead = rows @ square
        if reached(ahead):
            break
        passed.append(square)
        if len(passed) * square.size > _KEPT_CELLS or count * square_work(matrix) > MAX_WORK:
            raise MarkovError(
                f"The answer is over {steps:.3g} steps, too far to follow a chain of "
                f"{len(square):,} states. Merge some states."
            )
        rows, steps, stride = ahead, steps + stride, 2 * stride
    else:
        return None
    for square in reversed(passed):
        ahead, stride = rows @ square, stride // 2
        if not reached(ahead):
            rows, steps = ahead, steps + stride
    return steps + stride
