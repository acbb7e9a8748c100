"""How fast the chain forgets its start: eigenvalues, spectral gap and mixing time."""

import math
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached
from markov_core.chain.analysis import classes
from markov_core.chain.analysis.reversibility import unbalanced_pair
from markov_core.chain.analysis.stationary import stationary, stationary_by_elimination
from markov_core.chain.analysis.transient import step_index, total_variation
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.linalg.matrices import MAX_WORK, Matrix, check_states, dense, submatrix
from markov_core.linalg.powers import first_step, matrix_power, square_work, squares
from markov_core.numerics import Floats, frozen
from markov_core.probabilities import parse_number

MAX_SPECTRUM_STATES = 3_000
MIN_DISTANCE = 1e-12

_ROUNDING = 1e-14
CLEAR_GAP = 1e-6
_SQUARINGS_PER_LOOK = 20


@cached
def eigenvalues(chain: Transitions) -> Any:
    """All the eigenvalues, as complex numbers: 1 first, then by falling modulus.

    They are found class by class, from a symmetric matrix where detailed balance holds, and those
    on the unit circle come from the periods. The others are LAPACK's, and may be inaccurate for a
    matrix far from symmetric.

    >>> from markov_core import example
    >>> example("Weather").eigenvalues().real.round(4).tolist()
    [1.0, 0.25, -0.25]
    """
    check_states(len(chain), MAX_SPECTRUM_STATES, "Finding all eigenvalues")
    matrix, found = chain.entries(), classes.components(chain)
    on_circle, inside = [], []
    for members, closed, period in zip(
        found.members(), found.closed, classes.cycles(chain).periods, strict=True
    ):
        values = _by_modulus(class_eigenvalues(submatrix(matrix, members)))
        if closed:
            on_circle.append(np.exp(2j * np.pi * np.arange(period) / period).round(15) + 0)
        inside.append(values[period if closed else 0 :])
    circle = np.concatenate(on_circle)
    ordered = [circle[np.argsort(-circle.real, kind="stable")], _by_modulus(np.concatenate(inside))]
    return frozen(np.concatenate(ordered))


def _by_modulus(values: Any) -> Any:
    return values[np.lexsort((-values.imag, -values.real, -np.abs(values).round(14)))]


def class_eigenvalues(block: Matrix, added: Floats | None = None) -> Any:
    """Those of a class's block, with `added` added to its diagonal.

    In detailed balance the block is similar to a symmetric one, whose eigenvalues are stable.
    """
    table, size = dense(block), block.shape[0]
    diagonal = 0 if added is None else np.diag(added)
    if size == 1:
        return (table + diagonal)[0]
    if ((table > 0) == (table.T > 0)).all():
        weights = stationary_by_elimination(block, np.zeros(size, dtype=np.intp))
        if unbalanced_pair(block, weights) is None:
            roots = np.sqrt(table)
            return np.linalg.eigvalsh(roots * roots.T + diagonal)
    return np.linalg.eigvals(table + diagonal)


@cached
def spectral_gap(chain: Transitions) -> float:
    """1 less the second largest modulus of an eigenvalue; 0 if the start is never forgotten.

    This is the absolute gap of Levin and Peres, *Markov Chains and Mixing Times*, chapter 12. A gap
    below 1e-6 is measured on a high power of P.

    >>> from markov_core import example
    >>> round(example("Weather").spectral_gap(), 4)
    0.75
    """
    if not classes.converges(chain):
        return 0.0
    gap = 1 - float(np.abs(eigenvalues(chain)[1:]).max(initial=0))
    if gap > CLEAR_GAP:
        return gap
    # Rounding hides a tiny gap, but that of a high power is plain to see.
    matrix = chain.entries()
    for count, power in islice(enumerate(squares(matrix)), 0, 1_060, _SQUARINGS_PER_LOOK):
        if 3 * count * square_work(matrix) > MAX_WORK:
            raise MarkovError(
                f"The spectral gap is too close to 0 to measure with {len(chain):,} states. "
                "Merge some states."
            )
        second = np.sort(np.abs(np.linalg.eigvals(power)))[-2] if count else 1
        if second < 1 - CLEAR_GAP:
            return -math.expm1(math.ldexp(math.log(second), -count))
    return math.ulp(0.0)


def worst_distance(rows: Floats, settled: Floats) -> float:
    return float(total_variation(rows, settled).max())


def worst_distances(chain: Transitions, steps: int, every: int = 1) -> "pd.Series[float]":
    """By step t, the worst start's total variation from π: maxᵢ ½ Σⱼ |Pᵗ(i, j) − π(j)|.

    Args:
        steps: the last step.
        every: the stride between the steps that are given.

    >>> from markov_core import example
    >>> example("Weather").worst_distances(2).round(4).tolist()
    [0.8, 0.2, 0.05]
    """
    steps, every = whole_number(steps, "The number of steps"), whole_number(every, "The stride", 1)
    check_states(len(chain), MAX_SPECTRUM_STATES, "Following every start")
    matrix, count = chain.entries(), steps // every + 1
    if (count + 2 * every.bit_length()) * square_work(matrix) > MAX_WORK:
        raise MarkovError(
            f"Following all {len(chain):,} starts for {steps:,} steps would take too long. "
            "Ask for fewer steps, or for a longer stride."
        )
    settled, leap = stationary(chain), matrix_power(matrix, every)
    rows, distances = np.eye(len(chain)), []
    for _ in range(count):
        distances.append(worst_distance(rows, settled))
        rows = leap @ rows
    return pd.Series(distances, step_index(count, every), name="total variation")


def curve(chain: Transitions, mixed_by: int | None) -> "pd.Series[float]":
    """`worst_distances` to well past this step, at as many points as are quick to find."""
    steps = max(2 * (mixed_by or 2 * classes.period(chain)), 10)
    points = int(np.clip(MAX_WORK / 20 / square_work(chain.entries()), 10, 200))
    return worst_distances(chain, steps, -(-steps // points))


def mixing_distance(chain: Transitions, distance: object) -> float:
    """A caller's distance. It raises if the chain has no mixing time."""
    within = float(parse_number(distance, "The distance"))
    if not MIN_DISTANCE <= within < 1:
        raise MarkovError(
            f"The distance must be at least {MIN_DISTANCE:g} and below 1, not {quoted(distance)}."
        )
    classes.require_one_closed_class(
        chain, "it never forgets its start and has no mixing time. Join them with a transition."
    )
    if (period := classes.period(chain)) > 1:
        raise MarkovError(
            f"The chain has period {period}, so it cycles for ever and has no mixing time. "
            "Give a state some chance of staying put."
        )
    return within


def mixing_time(chain: Transitions, distance: object = 0.25) -> int:
    """The first step at which every start is close to π (Levin and Peres, chapter 4).

    It raises unless the chain converges.

    Args:
        distance: the total variation that counts as close, from 1e-12 to below 1.

    >>> from markov_core import example
    >>> example("Weather").mixing_time(0.001)
    5
    """
    within = mixing_distance(chain, distance)
    check_states(len(chain), MAX_SPECTRUM_STATES, "Finding the mixing time")
    settled = stationary(chain)
    steps = first_step(
        chain.entries(),
        np.eye(len(chain)),
        lambda rows: worst_distance(rows, settled) <= within + _ROUNDING,
    )
    if steps is None:
        raise MarkovError("The mixing time is finite but too large to compute: over 1e307 steps.")
    return steps
