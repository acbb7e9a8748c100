"""The ways to give columns the roles of outcome, count and total."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from markov_core.files.plan import headers
from markov_core.files.plan.endings import Candidates, beside_sequences, in_log
from markov_core.files.plan.headers import names_count, names_outcome
from markov_core.files.plan.questions import Option, Question, named, spoken
from markov_core.files.plan.sample import COLUMNS_JUDGED, Sample
from markov_core.files.sequences.gathering import is_flag, is_rate
from markov_core.files.sequences.plan import Columns, without
from markov_core.files.table.columns import NUMERIC, Column

_LABELS = {"outcomes": "Outcome: {}", "weight": "Count: {}", "total": "Out of {}"}


class Way(NamedTuple):
    outcomes: Columns
    weight: Columns = ()
    total: Columns = ()


def tallies(sample: Sample) -> Question | None:
    free = [column for column in without(sample.free, list(sample.where)) if column.cells]
    free = [column for column in free if not sample.open_ended or column.at < sample.state[0].at]
    if not free or sample.layout == "columns" or (sample.layout == "wide" and sample.time):
        return None
    found = (in_log if sample.layout == "long" else beside_sequences)(sample, free)
    sure = {*found.sure, *sample.outcomes, *sample.weight, *sample.total}
    spare = [column for column in found.counts if column not in sure and not is_flag(column)]
    traits = {
        c for c in found.endings if sample.by_observation and sample.fixed(c, *sample.subject)
    }

    def misfits(way: Way) -> int:
        """The sure columns that it leaves out, or puts in a role that their headers deny."""
        ending = [column for column in way.outcomes if column.header and not names_count(column)]
        counting = [column for column in (*way.weight, *way.total) if not names_outcome(column)]
        return len(sure.difference(ending, counting))

    def option(way: Way) -> Option:
        """It is plain if it uses just the sure columns, and no other could fill a role left."""
        ended = way.outcomes or not (spare or set(found.endings) - sure)
        counted = way.weight or way.total or not (spare and all(map(is_flag, way.outcomes[1:])))
        plain = sure and ended and counted and not misfits(way) and sum(map(len, way)) == len(sure)
        roles = way._asdict().items()
        keywords = {role: named(c) for role, c in roles if getattr(sample.choices, role) is None}
        label = ". ".join(_LABELS[role].format(spoken(*c)) for role, c in roles if c)
        return Option(keywords, label or "No column does", bool(plain))

    ways = list(_ways(sample, found))
    ways.sort(key=lambda way: (misfits(way), bool(traits & {*way.outcomes}), -sum(map(len, way))))
    asks = ["how each sequence ended"] * (len({tuple(way.outcomes) for way in ways}) > 1)
    asks += ["how many times each was seen"] * (len({(*w.weight, *w.total) for w in ways}) > 1)
    text = f"Does a column say {', or '.join(asks)}?"
    return Question(text, list(map(option, ways))) if found.endings or found.counts else None


def _outcome_sets(sample: Sample, found: Candidates) -> list[Columns]:
    """One column of endings or, where a row is a sequence, some columns that count them."""

    def wins_first(column: Column) -> tuple[bool, bool, float]:
        lost = column.words & {"non", "not", "no", *headers.LOST} and "of" not in column.words
        return bool(lost), not column.words & headers.WON, np.nansum(sample.numbers(column))

    counts = [] if sample.layout in ("long", "pairs") else sorted(found.counts, key=wins_first)
    sets: list[Columns] = [[column] for column in dict.fromkeys([*found.endings, *counts])]
    sets += combinations(counts[:5], 2)
    sets += [many for many in (list(filter(names_outcome, counts)), counts) if len(many) > 2]
    return sets if sample.total else [*sets, []]


def _ways(sample: Sample, found: Candidates) -> Iterator[Way]:
    """Every reading that keeps the choices made so far."""
    choices, once = sample.choices, sample.share(*sample.state[:COLUMNS_JUDGED]) == 1
    for outcomes in _outcome_sets(sample, found) if choices.outcomes is None else [sample.outcomes]:
        if sample.weight or sample.total:
            yield Way(outcomes, sample.weight, sample.total)
            continue
        rest = without(found.counts, outcomes)
        numeric = not sample.by_observation and all(c.kind in NUMERIC for c in outcomes)
        tallied = numeric and not all(is_flag(c) or is_rate(c) for c in outcomes)
        if not tallied and choices.weight is None:
            # Beside a move that might have been made, 1 and 0 may say whether it was.
            weights = [
                c for c in rest if not is_flag(c) or names_count(c) or sample.layout == "pairs"
            ]
            yield from (Way(outcomes, [column]) for column in weights)
        # Ones and zeros may be small counts, if no path is listed twice.
        if choices.total is None and (tallied or (numeric and outcomes and once)):
            least = sum(np.nan_to_num(sample.numbers(column)) for column in outcomes)
            totals = [column for column in rest if (sample.numbers(column) >= least).all()]
            yield from (Way(outcomes, total=[column]) for column in totals)
        if sample.outcomes or not tallied or len(outcomes) > 1 or names_outcome(outcomes[0]):
            yield Way(outcomes)
