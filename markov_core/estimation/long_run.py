"""Where a fitted chain is heading, and how far that can be trusted."""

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
from markov_core.numerics import Floats

MAX_INTERVAL_STATES = 3_000
"""The most recurrent states for which the long run gets intervals."""
MAX_FORECAST_STEPS = 1_000

_RESAMPLES = 200
_MOST_FORECAST_WORK = 2 * 10**9


def limit(fit: Estimate) -> "pd.Series[float]":
    """The long-run share of each of the data's states, from `usual_start`.

    Above order 1 it is from `start`, since a context has already taken some steps.
    It raises `Undecided` if that depends on what it means when a sequence stops.
    """
    fit.check_decided()
    start = fit.usual_start if fit.order == 1 else fit.start
    return pd.Series(fit.chain.limit(start).to_numpy() @ fit.newest, fit.next_states)


def stationary_intervals(fit: Estimate, by_context: bool = False) -> pd.DataFrame:
    """The long-run share of each of the data's states, or `by_context`, with 95% limits.

    By the delta method: with Z = (I - P + 1π)⁻¹, a change dP moves π by π dP Z. Each row of P is a
    multinomial share of its steps, or with several subjects the sum of their pulls. The variance
    becomes an effective sample size for Wilson's interval, and nothing is simulated. The chain
    needs one closed class, and the limits are approximate where rows are thin.
    """
    if fit.absorbing:
        fit.check_decided()
    recurrent = np.flatnonzero(components(fit.chain).recurrent)
    remedy = "Lower the order, or merge some states."
    check_states(len(recurrent), MAX_INTERVAL_STATES, "Finding intervals for the long run", remedy)
    whole = fit.chain.stationary().to_numpy(float)
    sets = sparse.eye_array(len(whole), format="csr") if by_context else fit.newest
    shares = np.minimum(whole @ sets, 1)
    reached = np.flatnonzero(shares)
    members, stationary = sets[recurrent][:, reached].toarray(), whole[recurrent]
    matrix = fit.chain.sparse[recurrent][:, recurrent].toarray()
    totals = fit.counted.totals[recurrent]
    effects = scipy.linalg.solve(np.eye(len(matrix)) - matrix + stationary, members)
    # One more step, drawn from π, so that a row with a single outcome does not pass for certain.
    rows = (matrix * totals[:, None] + stationary) / (totals[:, None] + 1)
    variance = (stationary**2 / totals.clip(1)) @ (rows @ effects**2 - (rows @ effects) ** 2)
    spread = shares[reached] * (1 - shares[reached])
    # The variance is itself an estimate, which in a sticky series rests on very few moves.
    moves = fit.total - fit.counted.steps.trace()
    trials = spread / np.maximum(variance * student_widening(moves), 1e-300)
    if fit.clustered:
        worth, evidence = np.zeros((len(whole), len(reached))), fit.clusters.sizes / fit.total
        worth[recurrent] = effects
        variance = fit.clusters.variances(
            lambda block: fit.clusters.pulls(whole[:, None], worth[:, block]),
            len(reached),
            evidence,
        )
        trials = effective_trials(spread, variance, fit.clusters.effective_count(evidence), trials)
    ends = np.zeros((2, len(shares)))
    ends[:, reached] = np.where(members.all(axis=0), 1, wilson(shares[reached], trials))
    index = pd.Index(fit.states if by_context else fit.next_states, name="state")
    return pd.DataFrame({"share": shares, "low": ends[0], "high": ends[1]}, index)


def forecast(fit: Estimate, steps: int, start: object = None) -> pd.DataFrame:
    """The expected share of each state at each step ahead, with a 95% band, at first order.

    `start` is a state or a distribution. By default it is where the sequences were last seen. The
    band is the spread of chains refitted to the subjects, or to the steps, with random weights
    (Rubin's Bayesian bootstrap, 1981). It is the same on every run.

    >>> from markov_core import fit
    >>> fit("aababbab").forecast(2).loc[1, "share"].round(3).to_dict()
    {'a': 0.667, 'b': 0.333}
    """
    fit.check_decided()
    fit = fit.at_order_1
    today = fit.chain.start_vector(fit.latest_shares if start is None else start)
    counts, matrix, random = fit.counted, fit.chain.sparse, np.random.default_rng(0)
    most = min(MAX_FORECAST_STEPS, max(_MOST_FORECAST_WORK // (_RESAMPLES * matrix.nnz), 1))
    steps = whole_number(steps, "The number of steps", 1, most)
    table, weights = sparse.eye_array(counts.steps.nnz, format="csr"), counts.steps.data
    if fit.clustered:
        table, weights = fit.clusters.table, fit.clusters.weights
    expected = fit.chain.history(today, steps).to_numpy(float)
    squares, fitted = np.zeros_like(expected), counts.shares
    for _ in range(_RESAMPLES):
        drawn: Floats = table.T @ random.gamma(weights).clip(1e-300)
        change = counts.steps.copy()
        change.data = drawn / np.bincount(counts.sources, drawn)[counts.sources] - fitted
        forward, shares = (matrix + change).T, today
        for step in range(1, steps + 1):
            shares = forward @ shares
            squares[step] += (shares - expected[step]) ** 2
    spread, variance = expected * (1 - expected), squares / _RESAMPLES
    trials = spread / variance.clip(1e-300)
    if fit.clustered:
        count = fit.clusters.effective_count(fit.clusters.sizes / fit.total)
        # The bootstrap understates the variance of a mean of n by (n - 1) / (n + 1).
        unbiased = variance * (count + 1) / max(count - 1, 1e-9)
        trials = effective_trials(spread, unbiased, count, trials)
    low, high = np.where(variance > 1e-24, wilson(expected, trials), expected)
    index = pd.MultiIndex.from_product([range(steps + 1), fit.states], names=["step", "state"])
    columns = {"share": expected.ravel(), "low": low.ravel(), "high": high.ravel()}
    return pd.DataFrame(columns, index)
