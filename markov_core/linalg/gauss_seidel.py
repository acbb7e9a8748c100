"""Gauss-Seidel sweeps for π P = π (Stewart, Numerical Solution of Markov Chains, chapter 3)."""

from typing import Any

import numpy as np

from markov_core.numerics import Floats, Ints, kernel


@kernel()
def sweep(offsets: Ints, heads: Ints, chances: Floats, held: Any, kept: float) -> Any:
    """State by state, pass on what each holds, apart from a share `kept`, and return the amounts.

    What goes to a later state moves again in the same sweep, so a sweep does the work of about two
    steps. The amounts tend to a multiple of π. Each complex number carries two separate runs.
    """
    passed = np.empty_like(held)
    for state in range(len(held)):
        amount = passed[state] = held[state] * (1 - kept)
        held[state] *= kept
        # Unsigned indices spare Numba a test for negative ones in the innermost loop.
        for entry in range(np.uint64(offsets[state]), np.uint64(offsets[state + 1])):
            chance = chances[entry]
            held[np.uint64(heads[entry])] += complex(amount.real * chance, amount.imag * chance)
    return passed
