"""Do two parts of the data follow one chain? Do the data follow a given chain?"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.checks.g_test import goodness_of_fit, homogeneity
from markov_core.estimation.checks.verdicts import Check, most_telling, series_table, verdict
from markov_core.estimation.contexts import count_windows
from markov_core.estimation.counting import Counts, row_keys
from markov_core.estimation.sequences import GAP, Sequences
from markov_core.labels import labels, position
from markov_core.numerics import Ints, top_k

MAX_GROUPS = 1_000
SHOWN_GROUPS = 4


def early_against_late(counts: Counts) -> Check:
    """The steps before the middle of the clock against the rest.

    Without times, the clock is the place in the sequence. It is never the share of a sequence's
    own length, which would put every last step in the late half.
    """
    data = counts.data
    clock = _places(data) if data.times is None else data.times
    leads = np.append((data.codes[:-1] >= 0) & (data.codes[1:] >= 0), False)
    leads[data.offsets[1:] - 1] = False
    starts = clock[leads]
    middle = np.median(starts)
    evener = np.count_nonzero(starts < middle) >= np.count_nonzero(starts > middle)
    late = clock >= middle if evener else clock > middle
    found = "The chain changes between the early and the late steps"
    return _between(counts, late, ("early", "late"), found, "a change between early and late")


def _places(data: Sequences) -> Ints:
    return np.arange(len(data.codes)) - np.repeat(data.offsets[:-1], np.diff(data.offsets))


def between_groups(counts: Counts, by: Any, among: object = None) -> Check:
    """`by` names one of the data's groups, or gives a value a sequence; `among` picks values."""
    data = counts.data
    values = _group_values(data, by)
    names = labels(values.categories)
    known = {name: at for at, name in enumerate(names)}
    chosen = names if among is None else list(dict.fromkeys(labels(among)))
    if not 2 <= len(chosen) <= MAX_GROUPS:
        raise MarkovError(
            f"That makes {counted(len(chosen), 'group')}. Choose from 2 to {MAX_GROUPS:,}."
        )
    lookup = np.full(len(names) + 1, GAP, np.int16)
    lookup[[position(name, known, "group") for name in chosen]] = range(len(chosen))
    part = np.repeat(lookup[values.codes], np.diff(data.offsets))
    found = "The groups follow different chains"
    return _between(counts, part, chosen, found, "a difference between the groups")


def _group_values(data: Sequences, by: Any) -> pd.Categorical:
    if isinstance(by, str):
        if by not in data.groups:
            known = f"Choose from {listing(data.groups, joiner='or')}, or give" * bool(data.groups)
            raise MarkovError(
                f"The sequences have no attribute {quoted(by)}. {known or 'Give'} a value for each."
            )
        return data.groups[by]
    values = pd.Categorical(by)
    if len(values) != len(data):
        raise MarkovError(
            f"There are {counted(len(values), 'group value')} for "
            f"{counted(len(data), 'sequence')}. Give one for each."
        )
    return values


def _between(counts: Counts, part: Any, names: Sequence[str], found: str, sought: str) -> Check:
    """Compare the steps by the `part` of the observation that they start from."""
    data, n_symbols = counts.data, len(counts.data.states)
    tagged = part.astype(np.int32) * n_symbols + data.codes
    tagged[data.codes < 0] = GAP
    symbols, seen = count_windows(
        tagged, n_symbols * len(names), counts.order + 1, data.offsets, data.weights
    )
    if not len(seen):
        raise MarkovError("Those groups hold no step. Choose others.")
    parts, symbols = symbols[:, -2] // n_symbols, symbols % n_symbols
    contexts = row_keys(counts.contexts, n_symbols)
    sources = contexts.searchsorted(row_keys(symbols[:, :-1], n_symbols))
    test = homogeneity(sources, parts, symbols[:, -1], seen)
    table = _largest_differences(counts, sources, symbols[:, -1], parts, seen, names)
    return Check(
        test, verdict(test, found, sought, "the parts share no state with several exits"), table
    )


def _largest_differences(
    counts: Counts, sources: Ints, targets: Ints, parts: Ints, seen: Any, names: Sequence[str]
) -> pd.DataFrame:
    """The transitions on which the biggest parts differ most."""
    states, sizes = counts.data.states, np.bincount(parts, seen, len(names))
    biggest = top_k(sizes, SHOWN_GROUPS)
    keys, transition = np.unique(sources * len(states) + targets, return_inverse=True)
    rows, columns = np.divmod(keys, len(states))
    observed = np.column_stack([np.bincount(transition, seen * (parts == at)) for at in biggest])
    totals = np.column_stack([np.bincount(rows, column)[rows] for column in observed.T])
    pooled = observed.sum(axis=1) / np.maximum(totals.sum(axis=1), 1)
    shown = most_telling(observed, totals * pooled[:, None])
    ends = [counts.names[at] for at in rows[shown]], [states[at] for at in columns[shown]]
    tables = (
        series_table(names[part], *ends, observed[shown, at], totals[shown, at])
        for at, part in enumerate(biggest)
    )
    return pd.concat(tables, ignore_index=True)


def against_chain(counts: Counts, chain: Transitions) -> Check:
    """Could the counted steps have come from `chain`, which was not fitted to them?"""
    unknown = [name for name in counts.names if name not in chain.positions]
    if unknown:
        raise MarkovError(
            f"The chain has no {'state' if len(unknown) == 1 else 'states'} {listing(unknown)}, "
            "which the data show. Give the two the same names."
        )
    places, cells = np.array(chain.positions_of(counts.names)), counts.steps.tocoo()
    steps = sparse.csr_array(
        (cells.data, (places[cells.row], places[cells.col])), chain.sparse.shape
    )
    test, totals = goodness_of_fit(steps, chain.sparse), steps.sum(axis=1)
    either = (steps + sparse.diags_array(totals) @ chain.sparse).sorted_indices().tocoo()
    observed, shares = steps[either.row, either.col], chain.sparse[either.row, either.col]
    shown = most_telling(observed[:, None], (totals[either.row] * shares)[:, None])
    rows, columns = either.row[shown], either.col[shown]
    ends = [chain.states[at] for at in rows], [chain.states[at] for at in columns]
    tables = [
        series_table("observed", *ends, observed[shown], totals[rows]),
        series_table("the chain", *ends, shares[shown], None),
    ]
    found = "The data do not follow the chain"
    said = verdict(test, found, "a departure from the chain", "the chain leaves nothing to chance")
    check = Check(test, said, pd.concat(tables, ignore_index=True))
    if shares.all():
        return check
    at = shares.argmin()
    step = f"{quoted(chain.states[either.row[at]])} to {quoted(chain.states[either.col[at]])}"
    return replace(check, verdict=f"{found}: it rules out {step}, which they show")
