"""The columns that may say how a sequence ended, or how often it was seen."""

import re
from typing import NamedTuple

import numpy as np

from markov_core.errors import MarkovError
from markov_core.files.plan import headers
from markov_core.files.plan.headers import names_count, names_outcome
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.gathering import NO, is_flag, is_rate
from markov_core.files.sequences.plan import Columns
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words
from markov_core.numerics import Bools


class Candidates(NamedTuple):
    endings: Columns = ()
    counts: Columns = ()
    sure: Columns = ()
    """Those of either kind whose headers leave no doubt."""


def _is_count(sample: Sample, column: Column) -> bool:
    if column.kind not in NUMERIC or names_count(column) or names_outcome(column):
        return column.kind in NUMERIC
    ids = headers.names_subject(column) and (column.at == 0 or "id" in column.words)
    other = column.words & (headers.MEASURE - {"weight"}) or headers.is_temporal(column)
    return not (ids or other or sample.numbers_rows(column) or (sample.numbers(column) < 0).any())


def _is_ending(sample: Sample, column: Column) -> bool:
    few = column.distinct <= 6 and not sample.distinct(column) == sample.size > 2
    worded = column.kind == "text" and few and not headers.names_subject(column)
    return (is_flag(column) or worded) and (sample.distinct(column) > 1 or names_outcome(column))


def beside_sequences(sample: Sample, free: Columns) -> Candidates:
    """Beside paths any column may be one. Beside a panel of subjects, most are attributes."""
    paths, pairs, state = sample.layout == "paths", sample.layout == "pairs", sample.state[0]
    counts = [column for column in free if _is_count(sample, column)]
    whole = [c for c in counts if c.kind == "integer" or names_count(c) or names_outcome(c)]
    counts, sure = whole or counts, list(filter(names_count, counts))
    endings = [c for c in free if _is_ending(sample, c) and (paths or names_outcome(c))]
    endings += [c for c in free if counts and is_rate(c) and c.words & headers.WON]
    chances = any(column.words & {"probability", "prob", "p", "rate"} for column in free)
    if pairs and chances and not sure and sample.choices.weight is None:
        raise MarkovError(
            "These pairs have probabilities or rates, so they are a matrix. "
            "Import it on Build, or with read_matrix."
        )
    ids = sample.subject or [c for c in free[:1] if c.unique and c.at < state.at]
    different = sample.share(*sample.state[:COLUMNS_JUDGED])
    listed = different == 1 and len(free) == 1 and free[0].kind in NUMERIC and not ids
    if listed and (pairs or (paths and not endings and not state.headed)):
        return Candidates([], free, free)  # Each stands once, with a number after it.
    if paths:
        return Candidates(endings, counts, [*sure, *filter(names_outcome, [*endings, *counts])])
    if not pairs and (ids or (different <= 0.8 and state.headed)):
        counts = list(filter(names_outcome, counts))
    # A total beside a panel may be the sum of its row.
    plain = [column for column in sure if pairs or "total" not in column.words]
    return Candidates([] if pairs else endings, sure or counts, plain)


def in_log(sample: Sample, free: Columns) -> Candidates:
    """An outcome is the same in all of a subject's rows, or stands in its last one alone."""
    who, state, endings, sure = sample.subject, sample.state[0], [], []
    if not (who or sample.choices.idle):
        return Candidates()
    for column in (c for c in free if c.kind in NUMERIC or _is_ending(sample, c)):
        marked, last = _marks(sample, column)
        steady, few = sample.fixed(column, *who), _is_ending(sample, column)
        won = names_outcome(column) and column.words & headers.WON and (is_flag(column) or not few)
        possible = marked.any() or not sample.table.whole  # A sample may miss a rare win.
        if possible and (last or won or (few and steady and _may_be_fate(sample, column))):
            endings.append(column)
            if won and (last or steady) and column.name not in state.counts:
                sure.append(column)
    variants = any(map(headers.hints_path, who)) and not headers.is_standard(state)
    counts = [c for c in free if names_count(c) or c.words == {"weight"} or variants]
    counts = [
        c for c in counts if _is_count(sample, c) and sample.fixed(c, *who) and c.distinct > 1
    ]
    return Candidates(endings, counts, sure)


def _marks(sample: Sample, column: Column) -> tuple[Bools, bool]:
    """The rows in which it says something, and whether they are all the last of a subject's."""
    earlier, few = sample.successive(sample.subject, sample.time)[0], _is_ending(sample, column)
    usual = {cell for cell in set(column.typed) if cell not in column.counts or re.match(NO, cell)}
    if few and not is_flag(column) and len(earlier) > 2:
        usual.add(column.typed[earlier[0]])
    marked = np.array([cell not in usual for cell in column.typed])
    last = marked.any() and not marked[earlier].any() and 4 * len(earlier) > sample.size
    return marked, bool(last and (few or marked.sum() < sample.size - len(earlier)))


def _may_be_fate(sample: Sample, column: Column) -> bool:
    """What a subject keeps is an attribute, unless it reads as an outcome or no header is known."""
    state, named = sample.state[0], names_outcome(column) or "status" in column.words
    fates = [words(c) & (headers.WON | headers.LOST) or c.endswith("ed") for c in column.counts]
    if named or headers.is_standard(state):
        return named or all(fates)
    known = headers.hints_state(state) or any(map(headers.names_subject, sample.subject))
    return is_flag(column) or any(fates) or (not known and column.distinct == 2)
