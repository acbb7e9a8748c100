"""How far back does the next state depend on the past?"""

import math
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, counted, whole_number
from markov_core.estimation.checks.g_test import homogeneity
from markov_core.estimation.checks.verdicts import (
    UNLIKE_SUBJECTS,
    Check,
    HypothesisTest,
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


def independence(fit: Estimate) -> Check:
    """Independent draws against a first-order chain."""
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
    table = pd.concat(
        [
            series_table("observed", *ends, shares, trials),
            series_table("with no memory", *ends, overall[columns], None),
        ],
        ignore_index=True,
    )
    found = "There is memory: the next state depends on the present one"
    return Check(
        test, verdict(test, found, "memory", "only one state starts or ends a step"), table
    )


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
    unlike_subjects: bool = False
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


def compare_orders(counts: Counts, max_order: int | None = None) -> Orders:
    """By default up to order 3, or one above that of `counts`, as far as the sequences allow.

    Every order predicts only the states that have the highest order's history behind them, and the
    highest is lowered until a quarter of the transitions remain. An order's parameters are those
    of the order below plus the degrees of freedom between them (Tong, 1975; Katz, 1981).
    """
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
    table = pd.DataFrame(columns | _test_columns(tests)).rename_axis("order")
    by_tests = next((order for order, test in enumerate(tests) if not test.rejects), len(tests))
    thin_from = next((order for order, test in enumerate(tests, 1) if test.thin and test.df), None)
    return Orders(table, int(total), int(aic.argmin()), int(bic.argmin()), by_tests, thin_from)


def _test_columns(tests: list[HypothesisTest]) -> dict[str, object]:
    return {
        "G": [math.nan, *(test.statistic for test in tests)],
        "df": pd.array([None, *(test.df for test in tests)], "Int64"),
        "p": [math.nan, *(test.p for test in tests)],
    }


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
