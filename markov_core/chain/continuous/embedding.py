"""From a matrix for one period to rates, or to the matrix for another period.

Rates Q give the matrix P if exp(Q) = P, so Q is a logarithm of P. Where the principal logarithm
has negative rates, they are set to 0 and the diagonal is reset, which is the first remedy of
Israel, Rosenthal and Wei (Mathematical Finance, 2001).
"""

from typing import NamedTuple

import numpy as np
import scipy

from markov_core.caching import cached
from markov_core.chain.analysis import classes, mixing
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, counted, quoted
from markov_core.linalg.matrices import check_states, dense, without_loops
from markov_core.linalg.uniformisation import exponential
from markov_core.numerics import Floats
from markov_core.probabilities import format_number

MAX_EMBEDDED_STATES = 1_000

_ROUNDING = 1e-12
_REPEATED_ROOT = 1e-7
"""How far rounding may move an eigenvalue that is a double root."""


class Embedding(NamedTuple):
    rates: Floats
    """Off the diagonal, and none negative."""
    negative: int
    """How many rates of the logarithm were negative, and were set to 0."""
    distance: float
    """The largest difference between an entry of exp(Q) and the same entry of P."""
    note: str
    """Those two figures as a sentence; empty if the rates give the matrix itself."""


@cached
def _logarithm(chain: Transitions) -> Floats:
    check_states(len(chain), MAX_EMBEDDED_STATES, "Finding rates")
    matrix, values = dense(chain.entries()), mixing.eigenvalues(chain)
    remedy = "Only a whole number of its steps can be taken."
    if (period := classes.period(chain)) > 1:
        raise MarkovError(
            f"No rates give this matrix: it cycles with period {period}, and a chain in continuous "
            f"time may stay put for any length of time. {remedy}"
        )
    if np.linalg.matrix_rank(matrix) < len(chain):
        raise MarkovError(
            "No rates give this matrix: it has the eigenvalue 0, so part of the start is wholly "
            f"forgotten in one step, and that takes infinite rates. {remedy}"
        )
    negative = values.real[(values.real < 0) & (np.abs(values.imag) < _REPEATED_ROOT)]
    if negative.size:
        raise MarkovError(
            f"This matrix has the negative eigenvalue {format_number(negative[0])}, so its "
            "principal logarithm is not real and gives no rates: the chain overshoots and swings "
            f"back from one step to the next. {remedy}"
        )
    # A state that cannot be reached has no rate into it, whatever rounding leaves there.
    logarithm: Floats = scipy.linalg.logm(matrix).real * classes.reachability(chain).to_numpy()
    return logarithm


@cached
def embedding(chain: Transitions) -> Embedding:
    """The rates whose P(1) is the chain's matrix, or is near it. It raises if there are none."""
    rates = without_loops(_logarithm(chain))
    rates[np.abs(rates) < _ROUNDING * np.abs(rates).max()] = 0
    negative, rates = int((rates < 0).sum()), rates.clip(min=0)
    given, reached = dense(chain.entries()), exponential(rates, 1)
    gaps = np.abs(reached - given)
    row, column = divmod(int(gaps.argmax()), len(chain))
    note = (
        f"The matrix's logarithm has {counted(negative, 'negative rate')}, set to 0 here. Over "
        f"one {chain.unit} these rates miss the given probabilities by at most "
        f"{format_number(gaps.max(), 2)}: {quoted(chain.states[row])} to "
        f"{quoted(chain.states[column])} is {format_number(reached[row, column])} in place of "
        f"{format_number(given[row, column])}."
    )
    return Embedding(rates, negative, float(gaps.max()), note if negative else "")


def fractional_power(chain: Transitions, periods: float) -> tuple[Floats, str]:
    """The principal power of P if it is a matrix of probabilities, else that of the near rates."""
    near = embedding(chain)
    if near.negative:
        power = scipy.linalg.expm(periods * _logarithm(chain))
        if power.min() > -_ROUNDING:
            power[power < _ROUNDING] = 0
            return power / power.sum(axis=1, keepdims=True), ""
    return exponential(near.rates, periods), near.note
