"""Which columns count the sequences, and which say how they ended."""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError
from markov_core.files.choices import Choices
from markov_core.files.plan import headers
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.outcomes import NO, is_flag
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words

_ROLES = ("outcomes", "weight", "total")
_MOST_OUTCOMES = 6


def _names_outcome(column: Column) -> bool:
    return bool(column.words & (headers.WON | headers.LOST | {"outcome", "result"}))


def _names_count(column: Column) -> bool:
    allowed = headers.COUNT | headers.PATH | {"of", "number", "num", "transition", "unique"}
    return bool(column.words & headers.COUNT) and column.words <= allowed


def tallies(sample: Sample, choices: Choices) -> Question | None:
    if choices.layout == "columns" or (choices.layout == "wide" and choices.time):
        return None
    state = sample.pick(choices, "state")
    free = [
        column
        for column in without(
            sample.free(choices), list(sample.table.pick(list(choices.where or ())) or ())
        )
        if column.cells and (choices.layout != "wide" or len(state) > 1 or column.at < state[0].at)
    ][:COLUMNS_JUDGED]
    find = (
        _in_log
        if choices.layout == "long"
        else _in_paths
        if choices.layout == "paths"
        else _in_rows
    )
    endings, counts, sure = find(sample, choices, free)
    if not endings and not counts:
        return None
    ways = list(_ways(sample, choices, endings, counts))
    sure = [*sure, *(column for role in _ROLES for column in sample.pick(choices, role))]
    subject = sample.pick(choices, "subject") if choices.layout == "long" else []
    traits = {c for c in endings if subject and is_flag(c) and sample.fixed(c, subject)}
    ways.sort(key=lambda way: (-_fit(way, sure), bool(traits & {*way[0]}), -sum(map(len, way))))
    options = [_option(choices, way, _is_plain(way, sure, endings, counts)) for way in ways]
    asks = ["how each sequence ended"] * (len({tuple(way[0]) for way in ways}) > 1)
    asks += ["how many times each was seen"] * (len({(*way[1], *way[2]) for way in ways}) > 1)
    return Question(f"Does a column say {', or '.join(asks)}?", options)


Candidates = tuple[Columns, Columns, Columns]
"""The columns that may be outcomes, those that may be counts, and those that are surely one."""
Way = tuple[Columns, Columns, Columns]
"""The outcomes, the count and the total."""


def _is_count(sample: Sample, column: Column) -> bool:
    if column.kind not in NUMERIC:
        return False
    if _names_count(column) or (_names_outcome(column) and not column.words & headers.MEASURE):
        return True
    numbers = sample.numbers([column])
    ids = sample.numbers_rows(column) or (headers.names_subject(column) and column.at == 0)
    ids = ids or (headers.names_identifier(column) and not re.match(r"(?i)no", column.header))
    other = column.words & (headers.MEASURE - {"weight"}) or headers.names_time(column)
    return not ids and not other and not ((numbers % 1 > 0) | (numbers < 0)).any()


def _shares(sample: Sample, free: Columns) -> list[Column]:
    """Where nothing counts the rows, fractions such as percentages or areas may weigh them."""
    decimals = [c for c in free if c.kind == "decimal" and not c.words & headers.MEASURE]
    return [column for column in decimals if not (sample.numbers([column]) < 0).any()]


def _is_ending(sample: Sample, column: Column) -> bool:
    few = column.distinct <= _MOST_OUTCOMES and not sample.distinct(column) == sample.size > 2
    worded = column.kind == "text" and few and not headers.names_subject(column)
    return (is_flag(column) or worded) and (sample.distinct(column) > 1 or _names_outcome(column))


def _in_paths(sample: Sample, choices: Choices, free: Columns) -> Candidates:
    endings = [column for column in free if _is_ending(sample, column)]
    counts = [column for column in free if _is_count(sample, column)] or _shares(sample, free)
    sure = [c for c in [*endings, *counts] if _names_outcome(c) or _names_count(c)]
    tallied = sample.share(*sample.pick(choices, "state")) == 1
    if tallied and len(free) == 1 == len(counts) and not endings and not free[0].headed:
        sure = counts
    return endings, counts, sure


def _in_rows(sample: Sample, choices: Choices, free: Columns) -> Candidates:
    """Beside pairs, a panel or letters, most numbers are attributes."""
    state = sample.pick(choices, "state")
    numbers = [column for column in free if column.kind in NUMERIC]
    sure = [column for column in numbers if _names_count(column)]
    tallied = sample.share(*state[:COLUMNS_JUDGED]) == 1
    if choices.layout == "pairs":
        if (
            choices.weight is None
            and any(c.words & {"probability", "prob", "p", "rate"} for c in numbers)
            and not sure
        ):
            raise MarkovError(
                "These pairs have probabilities or rates, so they are a matrix. "
                "Import it on Build, or with read_matrix."
            )
        sure = sure or (
            numbers if tallied and len(free) == 1 and not headers.names_subject(free[0]) else []
        )
        return [], sure or [c for c in numbers if _is_count(sample, c) and not c.years], sure
    ids = [c for c in free[:1] if (c.unique and c.at < state[0].at) or headers.names_subject(c)]
    unnamed = (sample.share(*state[:COLUMNS_JUDGED]) > 0.8 or not state[0].headed) and not ids
    counts = [
        c
        for c in numbers
        if _is_count(sample, c) and (unnamed or c.words == {"weight"} or _names_outcome(c))
    ]
    endings = [c for c in free if _names_outcome(c) and _is_ending(sample, c)]
    return endings, sure or counts or _shares(sample, free) * unnamed, sure


def _in_log(sample: Sample, choices: Choices, free: Columns) -> Candidates:
    """An outcome is the same in all of a subject's rows, or stands in its last one alone."""
    subject, state = sample.pick(choices, "subject"), sample.pick(choices, "state")[0]
    if not free or not (subject or choices.idle):
        return [], [], []
    earlier = sample.successive(subject, sample.pick(choices, "time"))[0]
    endings, sure, plain = [], [], bool(state.words & {"state", "status"})
    wins = [
        c
        for c in free
        if c.kind in NUMERIC and c.words & headers.WON and not c.words & headers.MEASURE
    ]
    for column in (c for c in free if c.kind in NUMERIC or _is_ending(sample, c)):
        usual = {cell for cell in column.typed if cell not in column.counts or re.match(NO, cell)}
        if column.kind == "text" and not is_flag(column) and len(earlier) > 2:
            usual.add(column.typed[earlier[0]])
        marked = np.array([cell not in usual for cell in column.typed])
        last = marked.any() and not marked[earlier].any() and 4 * len(earlier) > sample.size
        amount = last and marked.sum() < sample.size - len(earlier)  # As revenue is, for some.
        if not (amount or column in wins or _is_ending(sample, column)):
            continue
        steady, flag = sample.fixed(column, subject), column in wins or is_flag(column)
        told = any(words(cell) & (headers.WON | headers.LOST) for cell in column.counts)
        attribute = plain or column.words & {"sex", "male", "female"}
        if (
            last
            or (steady and (told or _tells_fate(column, plain) or (flag and not attribute)))
            or (_names_outcome(column) and (steady or flag))
        ):
            won = flag and column.words & headers.WON and not column.words & headers.MEASURE
            missed = won and not sample.table.whole  # A sample may miss a rare win.
            if marked.any() or not flag or missed:
                endings.append(column)
                sure += [column] * bool(
                    won and (last or steady) and column.name not in state.counts
                )
    tallied = not plain and _lists_variants(sample, choices)
    counts = [
        c
        for c in free
        if _names_count(c) or c.words == {"weight"} or (tallied and c.distinct > 1 and not c.years)
    ]
    return endings, [c for c in counts if _is_count(sample, c) and sample.fixed(c, subject)], sure


def _tells_fate(column: Column, strictly: bool) -> bool:
    """Its cells say what happened, as "declined" does, or it is a second column of states.

    `strictly` takes only two such words, of which neither denies the other, as "untreated" would.
    """
    cells = sorted(map(str.lower, column.counts), key=len)
    happened = [bool(re.fullmatch(r"[a-z]{3,}ed( \w+)?", cell)) for cell in cells]
    if strictly:
        return happened == [True, True] and cells[0] not in cells[1]
    return column.kind == "text" and (any(happened) or column.words - {"final"} == {"status"})


def _lists_variants(sample: Sample, choices: Choices) -> bool:
    """The subjects are paths rather than people, and no two are alike, as in a tally."""
    subject = sample.pick(choices, "subject")
    if not any(column.words & (headers.PATH | {"variant", "pattern"}) for column in subject):
        return False
    walks = pd.Series(sample.key(sample.pick(choices, "state"))).groupby(sample.key(subject))
    return not walks.agg(tuple).duplicated().any()


def _ways(sample: Sample, choices: Choices, endings: Columns, counts: Columns) -> Iterator[Way]:
    """Every reading that keeps the choices made so far."""
    given, weight, total = (sample.pick(choices, role) for role in _ROLES)
    if choices.outcomes is not None:
        sets: list[Columns] = [given]
    else:
        sets = [[column] for column in endings]
        if choices.layout not in ("long", "pairs"):
            ranked = sorted(
                counts,
                key=lambda c: (
                    headers.names_loss(c.words),
                    not c.words & headers.WON,
                    np.nansum(sample.numbers([c])),
                ),
            )
            sets += [[c] for c in without(counts, endings)] + [
                list(p) for p in combinations(ranked[:5], 2)
            ]
            several = [column for column in ranked if _names_outcome(column)]
            sets += [many for many in (several, ranked) if len(many) > 2]
        sets += [[]] * (not total)
    for outcomes in sets:
        rest = without(counts, outcomes)
        tallied = (
            any(c.kind in NUMERIC and not is_flag(c) for c in outcomes) and choices.layout != "long"
        )
        if weight or total:
            yield outcomes, weight, total
            continue
        if not tallied and choices.weight is None:
            yield from ((outcomes, [c], []) for c in rest if not is_flag(c) or _names_count(c))
        once = sample.share(*sample.pick(choices, "state")[:COLUMNS_JUDGED]) == 1
        counting = outcomes and all(
            c.kind in NUMERIC and not c.header.endswith("ed") for c in outcomes
        )
        if choices.total is None and choices.layout != "long" and (tallied or (counting and once)):
            least = sum(np.nan_to_num(sample.numbers([column])) for column in outcomes)
            yield from (
                (outcomes, [], [c]) for c in rest if not (sample.numbers([c]) < least).any()
            )
        if given or not tallied or len(outcomes) > 1 or _names_outcome(outcomes[0]):
            yield outcomes, [], []


def _fit(way: Way, sure: Columns) -> int:
    """How many of its columns have the role that their headers name, less those that have not."""
    fits = [c in sure and not _names_count(c) and bool(c.header) for c in way[0]]
    fits += [c in sure and not _names_outcome(c) for c in (*way[1], *way[2])]
    return sum(
        1 if fit else -(c in sure) for fit, c in zip(fits, (*way[0], *way[1], *way[2]), strict=True)
    )


def _is_plain(way: Way, sure: Columns, endings: Columns, counts: Columns) -> bool:
    """It uses just the named columns, each in its role, and no other could fill a role left."""
    outcomes, weight, total = way
    if not sure or not _fit(way, sure) == len(set(sure)) == sum(map(len, way)):
        return False
    counted = weight or total or (len(outcomes) > 1 and not all(map(is_flag, outcomes)))
    spare = [column for column in without(counts, sure) if not is_flag(column)]
    return bool((outcomes or not (without(endings, sure) or spare)) and (counted or not spare))


def _option(choices: Choices, way: Way, plain: bool) -> Option:
    outcomes, weight, total = way
    parts = [
        f"{spoken(outcomes)} {'are the outcomes' if len(outcomes) > 1 else 'is the outcome'}"
    ] * bool(outcomes)
    parts += [f"{spoken(weight)} is the count"] * bool(weight) + [f"out of {spoken(total)}"] * bool(
        total
    )
    roles = zip(_ROLES, way, strict=True)
    keywords = {role: named(columns) for role, columns in roles if getattr(choices, role) is None}
    return Option(keywords, ", ".join(parts) or "No column does", plain)
