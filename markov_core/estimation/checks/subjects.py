"""Do the subjects share one chain?"""

import math

import numpy as np
import pandas as pd
import scipy  # Its `special` is slow to import, and is loaded on first use.

from markov_core.caching import cached
from markov_core.estimation.checks.g_test import check_whole
from markov_core.estimation.checks.verdicts import (
    NOTHING_TO_COMPARE,
    Check,
    HypothesisTest,
    verdict,
)
from markov_core.estimation.clusters import Clusters
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.intervals import Z
from markov_core.numerics import Floats, Ints

_AMPLE_PAIRS = 100
"""With fewer pairs of steps out of one state by one subject, the test could miss a great deal."""


@cached
def check_subjects(fit: Estimate) -> Check:
    """Do the subjects share one chain? If so, one's earlier steps do not foretell its next.

    This is the score test against rows that vary between subjects as a Dirichlet distribution
    does (Potthoff and Whittinghill, "Testing for homogeneity", 1966). The score is summed step by
    step as a martingale, so it holds however short the sequences are and wherever they stop.
    The table has each subject's own share of the transition on which they differ most.
    """
    clusters = fit.clusters
    counts, subjects = clusters.counts, clusters.of_step
    check_whole(clusters.weights)
    cells, weights = counts.located.cells, clusters.weights[subjects]
    rows, shares = counts.sources[cells], counts.shares
    alike, _ = _earlier_and_later(subjects.astype(np.int64) * len(shares) + cells)
    earlier, later = _earlier_and_later(subjects.astype(np.int64) * len(counts) + rows)
    pairs = np.bincount(rows, weights * earlier, len(counts))
    others = np.diff(counts.steps.indptr).clip(1) - 1
    # Estimating the shares lowers the score's mean, and explains part of its variance.
    bias = others @ (pairs / (counts.totals - 1).clip(1))
    score = weights @ (alike / shares[cells] - earlier) + bias
    information = weights @ (later * (2 * alike + 1) / shares[cells] - earlier**2)
    drift = np.bincount(cells, weights * later) - shares * pairs[counts.sources]
    information -= (drift**2 / counts.steps.data).sum()
    test = NOTHING_TO_COMPARE
    if np.count_nonzero(clusters.sizes) > 1 and information > 1e-6 * (others @ pairs) > 0:
        z, thin = float(score / math.sqrt(information)), bool(pairs @ (others > 0) < _AMPLE_PAIRS)
        test = HypothesisTest(z, 1, float(scipy.special.ndtr(-z)), thin, False, name="z")
    untestable = "it needs several subjects that each leave some state more than once"
    found, sought = "The subjects do not share one chain", "a difference between the subjects"
    said = verdict(test, found, sought, untestable, "repeated steps are too few")
    return Check(test, said, _own_shares(clusters, shares))


def subjects_differ(fit: Estimate) -> bool:
    return len(fit.data) > 1 and check_subjects(fit).test.rejects


def _earlier_and_later(keys: Ints) -> tuple[Ints, Ints]:
    """For each key, how many equal ones stand before it, and how many after."""
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(firsts, append=len(keys))
    before, after = np.empty((2, len(keys)), np.int64)
    before[order] = ranks = np.arange(len(keys)) - np.repeat(firsts, sizes)
    after[order] = np.repeat(sizes, sizes) - 1 - ranks
    return before, after


def _own_shares(clusters: Clusters, shares: Floats) -> pd.DataFrame:
    """Subjects by their steps out of a state and their share of one move, with its 95% limits."""
    counts = clusters.counts
    excess = counts.totals[counts.sources] / clusters.trials[0]
    cell = int((shares * (1 - shares) * counts.steps.data * (excess - 0.5)).argmax())
    row, share = counts.sources[cell], shares[cell]
    steps = clusters.table @ (counts.sources == row)
    moves = clusters.table @ (np.arange(len(shares)) == cell)
    each = pd.DataFrame({"steps": steps, "probability": moves / steps.clip(1)})
    table: pd.DataFrame = (
        each.assign(subjects=clusters.weights)[steps > 0].groupby(list(each)).sum().reset_index()
    )
    reach = Z * np.sqrt(share * (1 - share) / table["steps"])
    target = counts.data.states[counts.last[counts.steps.indices[cell]]]
    limits = {"low": (share - reach).clip(0, 1), "high": (share + reach).clip(0, 1)}
    return table.assign(pooled=share, **limits, **{"from": counts.names[row], "to": target})
