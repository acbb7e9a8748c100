"""How far back does the next state depend on the past?"""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from markov_core.caching import cached
from markov_core.errors import MarkovError, counted, whole_number
from markov_core.estimation.checks.g_test import homogeneity
from markov_core.estimation.checks.subjects import subjects_differ
from markov_core.estimation.checks.verdicts import (
    UNLIKE_SUBJECTS,
    Check,
    most_telling,
    series_table,
    verdict,
)
from markov_core.estimation.clusters import Clusters
from markov_core.estimation.contexts import Windows
from markov_core.estimation.counting import MAX_ORDER, Counts, row_keys, windows
from markov_core.estimation.estimate import Estimate

USUAL_MAX_ORDER = 3

_LEAST_SHARE_KEPT = 0.25


@cached
def check_independence(fit: Estimate) -> Check:
    """Does the next state depend on the present one at all?

    Like the other checks, it gives a `verdict`, the `table` behind its figure, and a `test`
    with `statistic`, `df`, `p`, `rejects` (at 5%), `thin` and `adjusted`. The statistic is the
    likelihood ratio G = 2 Σ n ln(n / expected) of Anderson and Goodman (1957). A row or column
    that the counts never show costs no degree of freedom.

    With every expected count at 5 or more, p comes from the chi-square distribution, unless
    there are so many tables that its small bias adds up. Otherwise the test is `adjusted`: p
    comes from a gamma distribution with G's exact mean, given the margins, and its approximate
    variance. A `thin` test could have missed a great deal, and its verdict says so.
    """
    first = fit.first_order
    cells = first.steps.tocoo()
    test = homogeneity(np.zeros(cells.nnz), cells.row, cells.col, cells.data)
    overall = first.steps.sum(axis=0) / first.totals.sum()
    expected = first.totals[cells.row] * overall[cells.col]
    shown = most_telling(cells.data[:, None], expected[:, None])
    rows, columns = cells.row[shown], cells.col[shown]
    ends = [first.names[at] for at in rows], [first.names[at] for at in columns]
    shares, trials = cells.data[shown] / first.totals[rows], first.totals[rows]
    if fit.clustered:
        trials = (fit.clusters if fit.order == 1 else Clusters(first)).trials[0][shown]
    tables = [
        series_table("observed", *ends, shares, trials),
        series_table("with no memory", *ends, overall[columns], None),
    ]
    found = "There is memory: the next state depends on the present one"
    said = verdict(test, found, "memory", "only one state starts or ends a step")
    return Check(test, said, pd.concat(tables, ignore_index=True))


@dataclass(frozen=True, eq=False)
class Orders:
    """Orders from 0 up, each predicting the same observations."""

    table: pd.DataFrame = field(repr=False)
    """By order: log-likelihood, parameters, AIC, BIC, and the test against the order below."""
    observations: int
    by_aic: int
    by_bic: int
    by_tests: int
    """The first order that the next one does not beat at the 5% level."""
    thin_from: int | None
    """The lowest order for whose test the counts are too thin."""
    unlike_subjects: bool
    """A longer memory is found, but the subjects differ, which would look the same."""

    @property
    def verdict(self) -> str:
        return self._choices + f"; {UNLIKE_SUBJECTS}" * self.unlike_subjects

    @property
    def _choices(self) -> str:
        if self.thin_from == 1 and not self.by_tests:
            return "The counts are too thin to choose an order"
        if self.by_aic == self.by_bic == self.by_tests:
            return f"BIC, AIC and the likelihood-ratio tests all choose order {self.by_bic}"
        return (
            f"BIC chooses order {self.by_bic}, AIC order {self.by_aic} "
            f"and the likelihood-ratio tests order {self.by_tests}"
        )

    def __str__(self) -> str:
        return f"{self.verdict} (on the same {counted(self.observations, 'observation')})."


def check_order(fit: Estimate, max_order: int | None = None) -> Orders:
    """Which order do BIC, AIC and likelihood-ratio tests choose, on the same observations?

    The result has `by_bic`, `by_aic`, `by_tests` and a `table` of scores. Each order from 0 to
    `max_order` is tested against the one below, and predicts only the states that have the
    highest order's history behind them. By default the highest is 3, or one above the fit's,
    lowered until a quarter of the transitions remain. An order's parameters are those of the
    order below plus the degrees of freedom between them, which is the usual nᵏ(n − 1) when
    everything has been seen (Tong, 1975; Katz, 1981).
    """
    counts = fit.counted
    symbols, seen = _longest_windows(counts, max_order)
    n_symbols, total = len(counts.data.states), float(seen.sum())
    following = symbols[:, -1]
    tests = [
        homogeneity(
            row_keys(symbols[:, -order:-1], n_symbols), symbols[:, -order - 1], following, seen
        )
        for order in range(1, symbols.shape[1])
    ]
    overall = np.bincount(following, seen)
    overall = overall[overall > 0]
    # Each order gains half its G in log-likelihood, and its degrees of freedom in parameters.
    fitness = np.cumsum([overall @ np.log(overall / total), *(t.statistic / 2 for t in tests)])
    parameters = np.cumsum([len(overall) - 1, *(test.df for test in tests)])
    aic, bic = (penalty * parameters - 2 * fitness for penalty in (2, math.log(total)))
    columns = {"log-likelihood": fitness, "parameters": parameters, "AIC": aic, "BIC": bic}
    table = pd.DataFrame(columns).rename_axis("order")
    table[["G", "df", "p"]] = [[math.nan] * 3, *([t.statistic, t.df, t.p] for t in tests)]
    table["df"] = table["df"].astype("Int64")
    by_tests = next((order for order, test in enumerate(tests) if not test.rejects), len(tests))
    thin_from = next((order for order, test in enumerate(tests, 1) if test.thin and test.df), None)
    chosen = int(aic.argmin()), int(bic.argmin()), by_tests
    return Orders(table, int(total), *chosen, thin_from, max(chosen) > 1 and subjects_differ(fit))


def _longest_windows(counts: Counts, max_order: int | None) -> Windows:
    data = counts.data
    if max_order is not None:
        found = windows(data, whole_number(max_order, "The highest order", 1, MAX_ORDER) + 1)
        if not len(found.counts):
            raise MarkovError(f"No sequence is long enough for order {max_order}. Lower it.")
        return found
    for order in range(min(max(USUAL_MAX_ORDER, counts.order + 1), MAX_ORDER), counts.order, -1):
        found = windows(data, order + 1)
        if found.counts.sum() >= _LEAST_SHARE_KEPT * counts.totals.sum():
            return found
    return windows(data, counts.order + 1)
