"""A test of homogeneity whose unit is the subject.

Pearson's statistic is |Σ u|², where u holds one subject's residuals, contrasted between the parts.
If the parts are alike, the u are independent with mean 0, however the subjects differ. So the
statistic has mean Σ |u|² and variance 2 Σ ⟨u, v⟩² over pairs of subjects, and is referred
to the gamma distribution with those moments: the second-order correction of Rao and Scott ("The
analysis of categorical data from complex sample surveys", 1981).
"""

import math
from collections.abc import Iterator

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
    cells = top_k(varies, min(max(columns // len(tables), 2), np.count_nonzero(varies)))
    rows, row_of = np.unique(sources[cells], return_inverse=True)
    in_row = sparse.eye_array(len(clusters.counts), format="csr")[sources][:, rows]
    residuals = _Residuals(
        [table[:, cells] for table in tables], [table @ in_row for table in tables], row_of, weights
    )
    p = gamma_tail(*residuals.moments())
    return p, int(weights @ present.any(axis=0)), float(np.sort(present @ weights)[-2])


class _Residuals:
    """By part: each subject's `counts` of some transitions, and its `visits` to their rows."""

    def __init__(
        self,
        counts: list[sparse.csr_array],
        visits: list[sparse.csr_array],
        row_of: Ints,
        weights: Floats,
    ) -> None:
        self.counts, self.visits, self.row_of, self.weights = counts, visits, row_of, weights
        self.sizes = np.array([weights @ part for part in visits])[:, None]
        self.totals = self.sizes.sum(axis=0)
        self.shares = sum(weights @ part for part in counts) / self.totals[:, row_of]

    def _contrasted(self, values: Floats, rows: Ints | slice) -> Floats:
        sizes, totals = self.sizes[..., rows], self.totals[:, rows]
        return (values - values.sum(axis=0) * sizes / totals) / np.sqrt(np.where(sizes, sizes, 1))

    def _blocks(self) -> Iterator[tuple[Floats, Floats, Floats]]:
        """For some subjects at a time: weights, then u and visits, by part, subject and column."""
        height = max(BLOCK_CELLS // (len(self.counts) * len(self.row_of)), 1)
        for first in range(0, len(self.weights), height):
            some = slice(first, first + height)
            counts, visits = (
                np.array([part[some].toarray() for part in tables])
                for tables in (self.counts, self.visits)
            )
            residuals = (counts - visits[..., self.row_of] * self.shares) / np.sqrt(self.shares)
            yield self.weights[some], self._contrasted(residuals, self.row_of), visits

    def _dispersions(self) -> Floats:
        """By row, the squared size of the residuals against what lone steps would give."""
        found, expected = np.zeros((2, self.totals.size))
        for weights, u, visits in self._blocks():
            found += np.bincount(self.row_of, weights @ (u**2).sum(axis=0))
            alone = (visits * (1 / np.where(self.sizes, self.sizes, 1) - 1 / self.totals)).sum(
                axis=0
            )
            pooled = (self._contrasted(visits, slice(None)) ** 2).sum(axis=0) / self.totals
            expected += weights @ (alone - pooled)
        return np.where(expected > 1e-9, found / expected.clip(1e-9), 0)

    def moments(self) -> tuple[float, float, float]:
        """Pearson's statistic, with its mean and variance if the parts are alike.

        Estimating the shares takes something from each u, in proportion to its contrasted visits.
        These are put back as further columns, or few subjects would raise false alarms.
        """
        scales = np.sqrt(self._dispersions() / self.totals)
        width = len(self.counts) * (len(self.row_of) + scales.size)
        total, gram = np.zeros((len(self.counts), len(self.row_of))), np.zeros((width, width))
        own = 0.0
        for weights, u, visits in self._blocks():
            total += weights @ u
            whole = np.hstack([*u, *(self._contrasted(visits, slice(None)) * scales)])
            own += weights @ (whole**2).sum(axis=1) ** 2
            whole *= np.sqrt(weights)[:, None]
            gram += whole.T @ whole
        return float((total**2).sum()), float(gram.trace()), 2 * float((gram**2).sum() - own)
