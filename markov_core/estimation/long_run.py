"""How far the long run, and the way there, can be trusted."""

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from markov_core.chain.analysis.classes import components
from markov_core.errors import whole_number
from markov_core.estimation.clusters import effective_trials
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.intervals import student_widening, wilson
from markov_core.linalg.matrices import check_states
from markov_core.numerics import Floats, Ints

MAX_INTERVAL_STATES = 3_000
"""The most recurrent states for which the long run gets intervals."""
MAX_FORECAST_STEPS = 1_000

_RESAMPLES = 200
_MOST_FORECAST_WORK = 2 * 10**9


def stationary_intervals(fit: Estimate, by_context: bool) -> pd.DataFrame:
    """By the delta method: with Z = (I - P + 1π)⁻¹, a change dP moves π by π dP Z.

    Row i of P is a multinomial share of its steps. Each row is given one more step, drawn from π,
    so that a row which has shown a single outcome does not pass for certain. With several
    subjects, the variance is that of each one's pull on the answer.
    """
    recurrent = np.flatnonzero(components(fit.chain).recurrent)
    remedy = "Lower the order, or merge some states."
    check_states(len(recurrent), MAX_INTERVAL_STATES, "Finding intervals for the long run", remedy)
    whole = fit.chain.stationary().to_numpy(float)
    sets = sparse.eye_array(len(whole), format="csr") if by_context else fit.newest
    shares = np.minimum(whole @ sets, 1)
    reached = np.flatnonzero(shares)
    members, stationary = sets[recurrent][:, reached].toarray(), whole[recurrent]
    matrix, totals = (
        fit.chain.sparse[recurrent][:, recurrent].toarray(),
        fit.counted.totals[recurrent],
    )
    effects = scipy.linalg.solve(np.eye(len(matrix)) - matrix + stationary, members)
    rows = (matrix * totals[:, None] + stationary) / (totals[:, None] + 1)
    variance = (stationary**2 / totals.clip(1)) @ (rows @ effects**2 - (rows @ effects) ** 2)
    spread = shares[reached] * (1 - shares[reached])
    # The variance is itself an estimate, which in a sticky series rests on very few moves.
    moves = fit.total - fit.counted.steps.trace()
    trials = spread / np.maximum(variance * student_widening(moves), 1e-300)
    if fit.clustered:
        trials = effective_trials(
            spread, *_between_subjects(fit, whole, recurrent, effects), trials
        )
    ends = np.zeros((2, len(shares)))
    ends[:, reached] = np.where(members.all(axis=0), 1, wilson(shares[reached], trials))
    index = pd.Index(fit.states if by_context else fit.next_states, name="state")
    return pd.DataFrame({"share": shares, "low": ends[0], "high": ends[1]}, index)


def _between_subjects(
    fit: Estimate, stationary: Floats, recurrent: Ints, effects: Floats
) -> tuple[Floats, float]:
    """The variance of each long-run share over subjects, and their effective number."""
    counts, clusters = fit.counted, fit.clusters
    totals = counts.totals.clip(1e-300)[:, None]

    def influence(block: slice) -> Floats:
        worth = np.zeros((len(counts), effects[:, block].shape[1]))
        worth[recurrent] = effects[:, block]
        surprise = worth[counts.steps.indices] - (counts.steps @ worth / totals)[counts.sources]
        pulls: Floats = clusters.table @ ((stationary[:, None] / totals)[counts.sources] * surprise)
        return pulls

    shares = clusters.sizes / fit.total
    return clusters.variances(influence, effects.shape[1], shares), clusters.effective_count(shares)


def forecast(fit: Estimate, steps: int, start: Floats) -> pd.DataFrame:
    """The expected shares at each step from `start`, with a 95% band, for a first-order fit.

    The band is the spread of chains refitted to the subjects, or to the steps, with random
    weights (Rubin's Bayesian bootstrap, 1981). It is the same on every run.
    """
    counts, matrix, random = fit.counted, fit.chain.sparse, np.random.default_rng(0)
    most = min(MAX_FORECAST_STEPS, max(_MOST_FORECAST_WORK // (_RESAMPLES * matrix.nnz), 1))
    steps = whole_number(steps, "The number of steps", 1, most)
    table, weights = sparse.eye_array(counts.steps.nnz, format="csr"), counts.steps.data
    if fit.clustered:
        table, weights = fit.clusters.table, fit.clusters.weights
    expected = fit.chain.history(start, steps).to_numpy(float)
    squares, totals = np.zeros_like(expected), counts.totals[counts.sources]
    for _ in range(_RESAMPLES):
        drawn: Floats = table.T @ random.gamma(weights).clip(1e-300)
        change = counts.steps.copy()
        change.data = (
            drawn / np.bincount(counts.sources, drawn)[counts.sources] - change.data / totals
        )
        forward, shares = (matrix + change).T, start
        for step in range(1, steps + 1):
            shares = forward @ shares
            squares[step] += (shares - expected[step]) ** 2
    spread, variance = expected * (1 - expected), squares / _RESAMPLES
    trials = spread / variance.clip(1e-300)
    if fit.clustered:
        count = fit.clusters.effective_count(fit.clusters.sizes / fit.total)
        # The bootstrap understates the variance of a mean of n by (n - 1) / (n + 1).
        trials = effective_trials(
            spread, variance * (count + 1) / max(count - 1, 1e-9), count, trials
        )
    low, high = np.where(variance > 1e-24, wilson(expected, trials), expected)
    index = pd.MultiIndex.from_product([range(steps + 1), fit.states], names=["step", "state"])
    return pd.DataFrame(
        {"share": expected.ravel(), "low": low.ravel(), "high": high.ravel()}, index
    )
