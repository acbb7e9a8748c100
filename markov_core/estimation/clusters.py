"""The subject as the unit: variances that hold although one subject's steps are alike.

They are sandwich variances with Bell and McCaffrey's correction for few clusters ("Bias reduction
in standard errors for linear regression with multi-stage samples", 2002). Each is turned into a
number of independent trials that would be as precise, for use in Wilson's interval (Korn and
Graubard, "Confidence intervals for proportions with small expected number of positive counts
estimated from survey data", 1998).
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.estimation.counting import Counts
from markov_core.estimation.data.selection import owners, weights_of
from markov_core.estimation.intervals import student_widening
from markov_core.numerics import Bools, Floats, Ints

FEW_SUBJECTS = 10
"""With fewer subjects than this, little can be learnt about how subjects vary."""
BLOCK_CELLS = 4_000_000
"""The most numbers in one dense block of a table by subject."""

_LEAST_DESIGN_EFFECT = 0.8
"""Subjects that happen to agree earn at most a slightly narrower interval than their steps do."""


class Clusters:
    """Whose each counted step is. Sequences that share an id are one subject's."""

    of_sequence: Ints
    weights: Floats
    """How many subjects, all with these same steps, each one stands for."""

    def __init__(self, counts: Counts) -> None:
        self.counts, data = counts, counts.data
        self.of_sequence, self.weights = np.arange(len(data)), weights_of(data)
        if data.subjects is not None and data.weights is None and not data.subjects.is_unique:
            self.of_sequence, ids = pd.factorize(data.subjects, use_na_sentinel=False)
            self.weights = np.ones(len(ids))

    @cached_property
    def of_step(self) -> Ints:
        """The subject of each of `counts.located`."""
        return self.of_sequence[owners(self.counts.data)[self.counts.located.places]]

    @cached_property
    def table(self) -> sparse.csr_array:
        """A row a subject, and a column for each transition seen: how often it took it."""
        return self.table_of(slice(None))

    def table_of(self, steps: Bools | slice) -> sparse.csr_array:
        """Like `table`, for some of the steps."""
        cells, shape = self.counts.located.cells[steps], (len(self.weights), self.counts.steps.nnz)
        return sparse.csr_array((np.ones(len(cells)), (self.of_step[steps], cells)), shape)

    @cached_property
    def sizes(self) -> Floats:
        """Each subject's number of steps."""
        return np.bincount(self.of_step, minlength=len(self.weights)).astype(float)

    @property
    def count(self) -> float:
        """The number of subjects that take a step."""
        return float(self.weights @ (self.sizes > 0))

    @cached_property
    def trials(self) -> tuple[Floats, Floats]:
        """The effective number of trials behind each transition seen, and behind each row."""
        return self.trials_in(self.table)

    def trials_in(self, steps: sparse.csr_array) -> tuple[Floats, Floats]:
        """Like `trials`, for a `table_of` some steps."""
        sources, n_rows, table = self.counts.sources, len(self.counts), steps.tocoo()
        seen, rows = self.weights @ steps, sources[table.col]
        totals = np.bincount(sources, seen, n_rows)
        out_of = np.where(totals, totals, 1)
        shares = seen / out_of[sources]
        # A batch is all of one subject's steps out of one row. Its entries lie side by side.
        opens = np.diff(table.row.astype(np.int64) * n_rows + rows, prepend=-1) > 0
        batch, batch_rows, weights = opens.cumsum() - 1, rows[opens], self.weights[table.row[opens]]
        sizes = np.bincount(batch, table.data)
        factors = weights * _leverage_factors(sizes / out_of[batch_rows])
        own = factors[batch] * table.data * (table.data - 2 * shares[table.col] * sizes[batch])
        variance = np.bincount(table.col, own, len(seen))
        variance = (
            variance + shares**2 * np.bincount(batch_rows, factors * sizes**2, n_rows)[sources]
        )
        spread, variance = shares * (1 - shares), variance / out_of[sources] ** 2
        squares = np.bincount(batch_rows, weights * sizes**2, n_rows)
        kish = totals**2 / np.where(squares, squares, 1)
        row_spread, row_variance = (
            np.bincount(sources, part, n_rows) for part in (spread, variance)
        )
        by_row = effective_trials(row_spread, row_variance, kish, totals)
        by_cell = effective_trials(spread, variance, kish[sources], totals[sources])
        return np.where(seen > 0, by_cell, by_row[sources]), by_row

    def pulls(self, visits: Floats, worth: Floats) -> Floats:
        """How far each subject moves some estimates, a column each, through the rows it adds to.

        A step from i to j moves an estimate by visitsᵢ (worthⱼ - (P worth)ᵢ) / nᵢ.
        """
        counts, totals = self.counts, self.counts.totals.clip(1e-300)[:, None]
        surprise = worth[counts.steps.indices] - (counts.steps @ worth / totals)[counts.sources]
        return np.asarray(self.table @ ((visits / totals)[counts.sources] * surprise))

    def variances(self, influence: Callable[[slice], Floats], size: int, shares: Floats) -> Floats:
        """The variances of `size` estimates, by the delta method.

        `influence(block)` has a row a subject: how far it moves each estimate in the block.
        `shares` is each subject's share of the evidence.
        """
        width = max(BLOCK_CELLS // max(self.table.shape), 1)
        factors = self.weights * _leverage_factors(shares)
        blocks = (slice(first, first + width) for first in range(0, size, width))
        return np.concatenate([[], *(factors @ influence(block) ** 2 for block in blocks)])

    def effective_count(self, shares: Floats) -> float:
        """Kish's effective number of subjects, given each one's share of the evidence."""
        return float(1 / (self.weights @ shares**2))


def _leverage_factors(shares: Floats) -> Floats:
    """A subject pulls the estimate towards itself, which hides this much of its residual."""
    return 1 / np.maximum(1 - shares, 1e-9)


def effective_trials(spread: Any, variance: Any, subjects: Any, steps: Any) -> Floats:
    """How many independent trials estimate a share p as well, where `spread` is p (1 - p).

    That is at least the number of `subjects`, and hardly more than `steps`, the answer if
    subjects are alike. A variance that rests on few subjects is widened as in Student's t.
    """
    widening = student_widening(subjects - 1)
    measured = (variance > 1e-12 * spread / np.maximum(steps, 1)) & (spread > 0)
    trials = np.where(measured, spread / np.where(measured, variance * widening, 1), steps)
    trials = np.where(subjects > 1 + 1e-9, trials, 0).clip(None, steps / _LEAST_DESIGN_EFFECT)
    return np.maximum(trials, np.minimum(subjects, steps))  # type: ignore[no-any-return]
