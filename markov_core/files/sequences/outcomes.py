"""The outcomes that end sequences."""

from collections import Counter
from itertools import compress
from typing import Any

import numpy as np

from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.codes import recode, renamed, tally
from markov_core.files.sequences.gathering import Gathered, is_flag, is_rate
from markov_core.files.sequences.observed import Observed, offsets_of
from markov_core.files.sequences.plan import Plan, names
from markov_core.files.spellings import spellings
from markov_core.numerics import Ints


def end_journeys(observed: Observed, rows: Gathered, order: Any, plan: Plan) -> None:
    """In a log, a sequence ends in the last outcome that any of its rows has."""
    if rows.worded:
        outcomes, by_row = _words(rows, plan)
    else:
        outcomes, by_row = list(names(plan.outcomes)), np.full(len(rows.lines), GAP)
        for at, column in enumerate(plan.outcomes):
            by_row[rows.array(column) > 0] = at
    by_row = by_row[order]
    marked = np.where(by_row >= 0, np.arange(len(by_row)), -1)
    lasts = np.maximum.reduceat(marked, observed.offsets[:-1])
    _set_endings(observed, outcomes, np.where(lasts >= 0, by_row[lasts], GAP))


def end_paths(observed: Observed, rows: Gathered, plan: Plan) -> None:
    """Where a row is a sequence, it is repeated for each outcome that it counts."""
    if plan.total and (rows.worded or plan.weight):
        raise MarkovError("A total goes with outcomes that are counts, and no other count.")
    if rows.worded:
        return _set_endings(observed, *_words(rows, plan))
    counts = np.column_stack([rows.array(column) for column in plan.outcomes])
    totals = rows.array(plan.total[0]) if plan.total else observed.weights
    rates = all(map(is_rate, plan.outcomes))
    if rates and (counts.max() > 1 or plan.outcomes[0].cells[0].endswith("%")):
        counts /= 100
    if rates or (not plan.total and counts.max() <= 1 and all(map(is_flag, plan.outcomes))):
        counts = np.column_stack([counts, 1 - counts]) if len(plan.outcomes) == 1 else counts
        counts = counts * (1 if totals is None else totals[:, None])
    elif totals is not None:
        if (over := (lost := totals - counts.sum(axis=1)) < 0).any():
            raise MarkovError(
                f"On line {rows.lines[over.argmax()]:,} the outcomes add up to more than "
                f"{quoted([*plan.total, *plan.weight][0].name)}, so that is not their total."
            )
        counts = np.column_stack([counts, lost])
    outcomes = [*names(plan.outcomes), f"not {' or '.join(names(plan.outcomes))}"]
    which, endings = np.nonzero(counts)
    observed.note_on(counts.sum(axis=1) == 0, "path", "Left out {} with no outcome")
    observed.keep(which)
    observed.weights = counts[which, endings]
    return _set_endings(observed, outcomes, endings)


def _words(rows: Gathered, plan: Plan) -> tuple[list[str], Ints]:
    """The outcomes that a column spells out, the rarest first, and each row's among them."""
    texts, codes = rows.labels("outcome", plan.outcomes[0])
    spelling = spellings(seen := tally(texts, codes), plan.choices.merge_case).states
    totals: Counter[str] = Counter()
    for cell, count in seen.items():
        totals[spelling[cell]] += count
    order = sorted(totals, key=totals.__getitem__)
    return order, renamed(codes, texts, spelling, order)


def _set_endings(observed: Observed, outcomes: list[str], endings: Ints) -> None:
    """The opposite of a lone outcome is an outcome too. One that never happens is left out."""
    if not (endings >= 0).any():
        raise MarkovError("No sequence has an outcome. Choose other columns as the outcomes.")
    if len(outcomes) == 1:
        outcomes, endings = [outcomes[0], f"not {outcomes[0]}"], np.where(endings < 0, 1, 0)
    used = np.bincount(endings + 1, minlength=len(outcomes) + 1)[1:] > 0
    observed.outcomes = tuple(compress(outcomes, used))
    observed.endings = recode(endings, np.cumsum(used) - 1)


def append_outcomes(observed: Observed, states: tuple[str, ...]) -> None:
    """Each sequence's outcome becomes its last state, at the time of the one before, or its end."""
    if observed.endings is None:
        return
    if clash := [name for name in observed.outcomes if name in states]:
        raise MarkovError(f"{listing(clash)} names a state and an outcome. Recode the state.")
    ended = (observed.endings >= 0) & (observed.sizes > 0)
    ends = observed.offsets[1:][ended]
    places = np.insert(np.arange(len(observed.codes)), ends, ends - 1)
    observed.take(places, observed.offsets + offsets_of(ended.astype(int)))
    added = observed.offsets[1:][ended] - 1
    observed.codes[added], observed.lines[added] = observed.endings[ended] + len(states), 0
    if observed.values is not None:
        observed.values[added] = np.nan
    if observed.times is not None and observed.ends is not None:
        observed.times[added] = np.fmax(observed.times[added], observed.ends[added])
