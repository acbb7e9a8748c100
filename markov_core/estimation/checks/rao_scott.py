"""A test of homogeneity whose unit is the subject.

Pearson's statistic is |Σ u|², where u holds one subject's residuals, contrasted between the parts.
If the parts are alike, the u are independent with mean 0, however the subjects differ. So the
statistic has mean Σ |u|² and variance 2 Σ ⟨u, v⟩² over pairs of subjects, and is referred
to the gamma distribution with those moments: the second-order correction of Rao and Scott ("The
analysis of categorical data from complex sample surveys", 1981).
"""

import math

import numpy as np
from scipy import sparse

from markov_core.estimation.checks.g_test import gamma_tail
from markov_core.estimation.clusters import BLOCK_CELLS, Clusters
from markov_core.numerics import Floats, Ints, top_k

_MOST_PARTS = 32
"""Past this many, the smallest parts are pooled."""
_MOST_COLUMNS = 2_048
_MOST_WORK = 4 * 10**9
"""Past either of these, the test keeps to the commonest transitions."""


def p_over_subjects(clusters: Clusters, parts: Ints) -> tuple[float, int, float]:
    """The p-value, the number of subjects, and that in the second largest part.

    `parts` numbers the part of each step; -1 leaves a step out.
    """
    weights, sources = clusters.weights, clusters.counts.sources
    largest = top_k(np.bincount(parts[parts >= 0]), _MOST_PARTS, ranked=True)
    chosen = [parts == part for part in largest[:-1]]
    chosen.append((parts >= 0) & ~np.isin(parts, largest[:-1]))
    tables = [clusters.table_of(steps) for steps in chosen if steps.any()]
    present = np.array([np.diff(table.indptr) > 0 for table in tables])
    seen = sum(weights @ table for table in tables)
    totals = np.bincount(sources, seen)[sources]
    varies = np.minimum(seen, totals - seen)
    columns = min(_MOST_COLUMNS, math.isqrt(_MOST_WORK // len(weights)))
    cells = top_k(varies, min(max(columns // len(tables), 2), int(np.count_nonzero(varies))))
    rows, row_of = np.unique(sources[cells], return_inverse=True)
    in_row = sparse.eye_array(len(clusters.counts), format="csr")[sources][:, rows]
    counts, visits = [table[:, cells] for table in tables], [table @ in_row for table in tables]
    statistic, mean, variance = _moments(counts, visits, row_of, weights)
    subjects = int(weights @ present.any(axis=0))
    # Centring ties together m subjects that each lie in one part: m (m - 3) products are free.
    free = subjects - 3 * (weights @ (present.sum(axis=0) == 1)) / max(subjects, 1)
    p = gamma_tail(statistic, mean, variance * subjects / free) if free > 0 else 1.0
    return p, subjects, float(np.sort(present @ weights)[-2])


def _moments(
    counts: list[sparse.csr_array], visits: list[sparse.csr_array], row_of: Ints, weights: Floats
) -> tuple[float, float, float]:
    """Pearson's statistic, with its mean and variance if the parts are alike.

    By part, `counts` holds each subject's counts of some transitions, and `visits` its steps out
    of their rows. Estimating the shares takes something from each u, along its contrasted visits.
    That is put back as further columns, or few subjects would raise false alarms.
    """
    sizes = np.array([weights @ part for part in visits])[:, None]
    totals, divisors = sizes.sum(axis=0), np.where(sizes, sizes, 1)
    shares = sum(weights @ part for part in counts) / totals[:, row_of]
    firsts = np.unique(row_of, return_index=True)[1]
    width = len(counts) * (len(row_of) + totals.size)

    def contrasted(values: Floats, rows: Ints | slice) -> Floats:
        pooled = values.sum(axis=0) * (sizes / totals)[..., rows]
        return (values - pooled) / np.sqrt(divisors[..., rows])  # type: ignore[no-any-return]

    total, gram, own = np.zeros((len(counts), len(row_of))), np.zeros((width, width)), 0.0
    height = max(BLOCK_CELLS // width, 1)
    for first in range(0, len(weights), height):
        some = slice(first, first + height)
        # Each array is by part, subject and column.
        seen, left = (
            np.array([part[some].toarray() for part in each]) for each in (counts, visits)
        )
        u = contrasted((seen - left[..., row_of] * shares) / np.sqrt(shares), row_of)
        pull = contrasted(left, slice(None))
        remaining = (left * (totals / divisors - 1) - pull**2).sum(axis=0)
        squares = np.add.reduceat((u**2).sum(axis=0), firsts, axis=1)
        whole = np.hstack([*u, *(pull * np.sqrt(squares / remaining.clip(1e-6)))])
        total += weights[some] @ u
        own += weights[some] @ (whole**2).sum(axis=1) ** 2
        whole *= np.sqrt(weights[some])[:, None]
        gram += whole.T @ whole
    return float((total**2).sum()), float(gram.trace()), 2 * float((gram**2).sum() - own)
