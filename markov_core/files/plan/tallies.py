"""Which columns count the sequences, which say how they ended, and which group them."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from markov_core.errors import MarkovError
from markov_core.files.plan import headers
from markov_core.files.plan.headers import names_count, names_outcome
from markov_core.files.plan.panels import period_groups
from markov_core.files.plan.sample import COLUMNS_JUDGED, Option, Question, Sample, named, spoken
from markov_core.files.sequences.gathering import NO, is_flag
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.files.table.words import words

MAX_GROUPS = 30
"""An attribute with more values than this does not divide the sequences into groups."""

_LABELS = {"outcomes": "Outcome: {}", "weight": "Count: {}", "total": "Out of {}"}


class Way(NamedTuple):
    outcomes: Columns
    weight: Columns = ()
    total: Columns = ()


def tallies(sample: Sample) -> Question | None:
    if sample.layout == "columns" or (sample.layout == "wide" and sample.time):
        return None
    free = [column for column in without(sample.free, list(sample.where)) if column.cells]
    free = [column for column in free if not sample.open_ended or column.at < sample.state[0].at]
    endings, counts, plain = (_in_log if sample.layout == "long" else _in_rows)(sample, free)
    sure = {*plain, *sample.outcomes, *sample.weight, *sample.total}
    spare = [column for column in counts if column not in sure and not is_flag(column)]

    def misfits(way: Way) -> int:
        """The sure columns that it leaves out, or puts in a role that their headers deny."""
        ending = [column for column in way.outcomes if column.header and not names_count(column)]
        return len(
            sure - {*ending, *(c for c in (*way.weight, *way.total) if not names_outcome(c))}
        )

    def option(way: Way) -> Option:
        """It is plain if it uses just the sure columns, and no other could fill a role left."""
        counted = way.weight or way.total or not all(map(is_flag, way.outcomes[1:]))
        whole = (way.outcomes or not (set(endings) - sure or spare)) and (counted or not spare)
        roles = way._asdict().items()
        return Option(
            {role: named(c) for role, c in roles if getattr(sample.choices, role) is None},
            ". ".join(_LABELS[role].format(spoken(*c)) for role, c in roles if c)
            or "No column does",
            bool(sure and whole) and not misfits(way) and sum(map(len, way)) == len(sure),
        )

    traits = {c for c in endings if sample.layout == "long" and sample.fixed(c, *sample.subject)}
    ways = list(_ways(sample, endings, counts))
    ways.sort(key=lambda way: (misfits(way), bool(traits & {*way.outcomes}), -sum(map(len, way))))
    asks = ["how each sequence ended"] * (len({tuple(way.outcomes) for way in ways}) > 1)
    asks += ["how many times each was seen"] * (len({(*w.weight, *w.total) for w in ways}) > 1)
    text = f"Does a column say {', or '.join(asks)}?"
    return Question(text, [*map(option, ways)]) if endings or counts else None


def _is_count(sample: Sample, column: Column) -> bool:
    if column.kind not in NUMERIC or names_count(column) or names_outcome(column):
        return column.kind in NUMERIC
    numbers, other = sample.numbers(column), column.words & (headers.MEASURE - {"weight"})
    ids = headers.names_subject(column) and (column.at == 0 or "id" in column.words)
    return not (
        ids
        or sample.numbers_rows(column)
        or other
        or headers.is_temporal(column)
        or (numbers < 0).any()
    )


def _is_ending(sample: Sample, column: Column) -> bool:
    few = column.distinct <= 6 and not sample.distinct(column) == sample.size > 2
    worded = column.kind == "text" and few and not headers.names_subject(column)
    return (is_flag(column) or worded) and (sample.distinct(column) > 1 or names_outcome(column))


def _in_rows(sample: Sample, free: Columns) -> tuple[Columns, Columns, Columns]:
    """The columns that may be outcomes, those that may be counts, and those that surely are."""
    paths, pairs = sample.layout == "paths", sample.layout == "pairs"
    counts = [column for column in free if _is_count(sample, column)]
    counts = [
        c for c in counts if c.kind == "integer" or names_count(c) or names_outcome(c)
    ] or counts
    endings = [
        c for c in free if _is_ending(sample, c) and (paths or (names_outcome(c) and not pairs))
    ]
    sure, different = [*filter(names_count, counts)], sample.share(*sample.state[:COLUMNS_JUDGED])
    chances = any(column.words & {"probability", "prob", "p", "rate"} for column in free)
    if pairs and chances and not sure and sample.choices.weight is None:
        raise MarkovError(
            "These pairs have probabilities or rates, so they are a matrix. "
            "Import it on Build, or with read_matrix."
        )
    lone = len(free) == 1 and free[0].kind in NUMERIC and not headers.names_subject(free[0])
    if lone and different == 1 and (pairs or (paths and not endings and not free[0].headed)):
        return [], free, free  # Each is listed once, with a number.
    if paths:
        return endings, counts, [*sure, *filter(names_outcome, [*endings, *counts])]
    # Beside a panel of subjects, most numbers are attributes.
    ids = sample.subject or [c for c in free[:1] if c.unique and c.at < sample.state[0].at]
    listed = pairs or (not ids and (different > 0.8 or not sample.state[0].headed))
    return endings, sure or [c for c in counts if listed or names_outcome(c)], sure


def _in_log(sample: Sample, free: Columns) -> tuple[Columns, Columns, Columns]:
    """An outcome is the same in all of a subject's rows, or stands in its last one alone."""
    who, state, endings, sure = sample.subject, sample.state[0], [], []
    if not free or not (who or sample.choices.idle):
        return [], [], []
    earlier = sample.successive(who, sample.time)[0]
    # What each subject keeps is an attribute, unless the headers are too strange to vouch for it.
    standard = bool(state.words & {"state", "status"})
    strange = not (state.words & headers.STATE_LIKE or any(map(headers.names_subject, who)))
    for column in (c for c in free if c.kind in NUMERIC or _is_ending(sample, c)):
        flag, few = is_flag(column), _is_ending(sample, column)
        usual = {
            cell for cell in set(column.typed) if cell not in column.counts or re.match(NO, cell)
        }
        usual |= {column.typed[at] for at in earlier[:1] if few and not flag and len(earlier) > 2}
        marked = np.array([cell not in usual for cell in column.typed])
        last = marked.any() and not marked[earlier].any() and 4 * len(earlier) > sample.size
        last = last and (few or marked.sum() < sample.size - len(earlier))  # As revenue is.
        won = names_outcome(column) and column.words & headers.WON and (flag or not few)
        fates = [words(c) & (headers.WON | headers.LOST) or c.endswith("ed") for c in column.counts]
        likely = (
            all(fates) if standard else flag or any(fates) or (strange and column.distinct == 2)
        )
        steady = sample.fixed(column, *who)
        if (
            last
            or won
            or (few and steady and (likely or names_outcome(column) or "status" in column.words))
        ):
            endings += [column] * bool(marked.any() or not sample.table.whole)
            sure += endings[-1:] * bool(
                won and (last or steady) and column.name not in state.counts
            )
    variants = not standard and any(column.words & headers.PATH for column in who)
    counts = [
        c for c in free if names_count(c) or c.words == {"weight"} or (variants and c.distinct > 1)
    ]
    return endings, [c for c in counts if _is_count(sample, c) and sample.fixed(c, *who)], sure


def _ways(sample: Sample, endings: Columns, counts: Columns) -> Iterator[Way]:
    """Every reading that keeps the choices made so far."""

    def likeliest_win(column: Column) -> tuple[bool, bool, float]:
        lost = column.words & {"non", "not", "no", *headers.LOST} and "of" not in column.words
        return bool(lost), not column.words & headers.WON, np.nansum(sample.numbers(column))

    ranked = [] if sample.layout in ("long", "pairs") else sorted(counts, key=likeliest_win)
    sets: list[Columns] = [[column] for column in dict.fromkeys([*endings, *ranked])]
    sets += combinations(ranked[:5], 2)
    sets += [many for many in ([*filter(names_outcome, ranked)], ranked) if len(many) > 2]
    sets += [[]] * (not sample.total)
    once = sample.share(*sample.state[:COLUMNS_JUDGED]) == 1
    for outcomes in sets if sample.choices.outcomes is None else [sample.outcomes]:
        if sample.weight or sample.total:
            yield Way(outcomes, sample.weight, sample.total)
            continue
        rest, numeric = (
            without(counts, outcomes),
            ranked and all(c.kind in NUMERIC for c in outcomes),
        )
        tallied = numeric and not all(map(is_flag, outcomes))
        if not tallied and sample.choices.weight is None:
            yield from (Way(outcomes, [c]) for c in rest if not is_flag(c) or names_count(c))
        # Ones and zeros may be small counts, if no path is listed twice.
        if sample.choices.total is None and (tallied or (numeric and outcomes and once)):
            least = sum(np.nan_to_num(sample.numbers(column)) for column in outcomes)
            yield from (
                Way(outcomes, total=[c]) for c in rest if (sample.numbers(c) >= least).all()
            )
        if sample.outcomes or not tallied or len(outcomes) > 1 or names_outcome(outcomes[0]):
            yield Way(outcomes)


def groups(sample: Sample) -> Columns:
    """The attributes that have a few values, and one for nearly each sequence."""
    free, who = (
        [c for c in sample.unused[:COLUMNS_JUDGED] if not headers.is_index(c)],
        sample.subject,
    )
    free = without(free, *period_groups(free)) if sample.layout == "wide" else free
    found = [c for c in (*free, *who[:2]) if 1 < c.distinct <= MAX_GROUPS and c.kind != "decimal"]
    found = [
        c for c in found if 2 * len(c.cells) > sample.size and (c.distinct == 2 or not c.unique)
    ]
    if sample.by_observation or (sample.layout == "wide" and sample.time):
        subjects = sample.distinct(*who)
        changes = {column: sample.distinct(*who, column) - subjects for column in found}
        found = [c for c in found if who and 50 * changes[c] < sample.size - subjects - 1]
    return found[:12]
