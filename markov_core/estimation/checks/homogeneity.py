"""Do parts of the data follow one chain: the early and the late steps, or groups of subjects?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.caching import cached
from markov_core.errors import MarkovError, counted
from markov_core.estimation.checks.g_test import homogeneity
from markov_core.estimation.checks.rao_scott import p_over_subjects
from markov_core.estimation.checks.verdicts import (
    Check,
    HypothesisTest,
    most_telling,
    series_table,
    verdict,
)
from markov_core.estimation.clusters import FEW_SUBJECTS
from markov_core.estimation.data.selection import clock, group_codes, group_values, owners
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.parts import MAX_GROUPS
from markov_core.labels import labels, position
from markov_core.numerics import Floats, Ints, top_k

SHOWN_GROUPS = 4

_UNTESTABLE = "the parts share no state with several exits"


def middle_time(fit: Estimate) -> float:
    """The first time, or place in the sequence, that counts as late: about half of the steps."""
    times = clock(fit.data)[fit.counted.located.places]
    late = times[_after_middle(times, np.zeros(len(times), np.int8))]
    return float(late.min() if len(late) else times.max())


def _after_middle(times: Floats, tables: Ints) -> Any:
    """Split each table's steps at their median time. Steps at that time join the smaller half."""
    sides = np.sign(times - pd.Series(times).groupby(tables).transform("median").to_numpy())
    surplus = pd.Series(sides).groupby(tables).transform("sum").to_numpy()
    return np.where(surplus <= 0, sides >= 0, sides > 0)


@cached
def check_time(fit: Estimate) -> Check:
    """Do the early and the late steps follow one chain?

    It is the test of `check_groups`, with the steps split at the median time, or else the median
    place in the sequence. With fewer than ten subjects, each one's steps out of each state are
    split at their own median. Split at a fixed time they would not be fair samples, since how many
    of them come early depends on how they turned out.
    """
    counts, clusters = fit.counted, fit.clusters
    times, tables = clock(fit.data)[counts.located.places], counts.sources[counts.located.cells]
    by_subject = fit.clustered and clusters.count >= FEW_SUBJECTS
    if fit.clustered and not by_subject:
        tables = clusters.of_step * len(counts) + tables
    parts = times >= middle_time(fit) if by_subject else _after_middle(times, tables)
    parts = parts.astype(np.int16)
    test = _test(fit, parts, None if by_subject else tables)
    found = "The chain changes between the early and the late steps"
    sought = "a change between early and late"
    said = verdict(test, found, sought, _UNTESTABLE, "moves are too few")
    return Check(test, said, _largest_differences(fit, parts, ("early", "late")))


def check_groups(fit: Estimate, by: Any, among: object = None) -> Check:
    """Do groups of sequences follow one chain? `by` is an attribute, or a value a sequence.

    `among` picks some of the groups. This is Anderson and Goodman's (1957) test of homogeneity
    at the order of the fit, with the subject as the unit if the fit is `clustered`.
    """
    counts, values = fit.counted, group_values(fit.data, by)
    known = group_codes(values)
    chosen = list(known if among is None else dict.fromkeys(labels(among)))
    if not 2 <= len(chosen) <= MAX_GROUPS:
        raise MarkovError(
            f"That makes {counted(len(chosen), 'group')}. Choose from 2 to {MAX_GROUPS:,}."
        )
    lookup = np.full(len(values.categories) + 1, -1, np.int16)
    lookup[[position(name, known, "group") for name in chosen]] = range(len(chosen))
    parts = lookup[values.codes][owners(fit.data)[counts.located.places]]
    if (parts < 0).all():
        raise MarkovError("Those groups hold no step. Choose others.")
    test = _test(fit, parts, None if fit.clustered else counts.sources[counts.located.cells])
    found, sought = "The groups follow different chains", "a difference between the groups"
    said = verdict(test, found, sought, _UNTESTABLE)
    return Check(test, said, _largest_differences(fit, parts, chosen))


def _by_part(fit: Estimate, parts: Ints) -> sparse.csr_array:
    """The counts, with a row a part and a column a transition. Part -1 is left out."""
    kept, clusters = parts >= 0, fit.clusters
    cells = parts[kept], fit.counted.located.cells[kept]
    shape = parts.max() + 1, fit.counted.steps.nnz
    return sparse.csr_array((clusters.weights[clusters.of_step[kept]], cells), shape)


def _test(fit: Estimate, parts: Ints, tables: Ints | None) -> HypothesisTest:
    """Within the `tables` that the steps fall in or, with none, over whole subjects."""
    counts, clusters = fit.counted, fit.clusters
    if tables is not None and fit.clustered:
        following = counts.steps.indices[counts.located.cells]
        return homogeneity(tables, parts, following, clusters.weights[clusters.of_step])
    seen = _by_part(fit, parts).tocoo()
    test = homogeneity(counts.sources[seen.col], seen.row, seen.col, seen.data)
    if tables is not None or not test.df:
        return test
    p, subjects, second_largest = p_over_subjects(clusters, parts)
    return replace(
        test, p=p, subjects=subjects, thin=2 * second_largest <= FEW_SUBJECTS, adjusted=True
    )


def _largest_differences(fit: Estimate, parts: Ints, names: Sequence[str]) -> pd.DataFrame:
    """The transitions on which the biggest parts differ most."""
    counts, by_part = fit.counted, _by_part(fit, parts)
    sources, biggest = counts.sources, top_k(by_part.sum(axis=1), SHOWN_GROUPS)
    observed = by_part[biggest].toarray().T
    totals = np.column_stack([np.bincount(sources, column)[sources] for column in observed.T])
    pooled = observed.sum(axis=1) / np.maximum(totals.sum(axis=1), 1)
    shown = most_telling(observed, totals * pooled[:, None])
    targets = counts.last[counts.steps.indices[shown]]
    ends = [counts.names[at] for at in sources[shown]], [fit.data.states[at] for at in targets]
    tables = []
    for part, seen, trials in zip(biggest, observed.T, totals.T, strict=True):
        shares = seen / np.where(trials, trials, 1)
        if fit.clustered:
            trials = fit.clusters.trials_in(fit.clusters.table_of(parts == part))[0]
        tables.append(series_table(names[part], *ends, shares[shown], trials[shown]))
    return pd.concat(tables, ignore_index=True)
