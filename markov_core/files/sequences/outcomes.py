"""Counts of sequences, and the outcomes that end them."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow.compute as pc

from markov_core.errors import MarkovError, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.sequences.observed import Gathered, Observed, identified, recode
from markov_core.files.sequences.plan import Plan, missing_of, names
from markov_core.files.spellings import spellings
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Unreadable, decimal_mark, read_numbers
from markov_core.files.table.columns import Column
from markov_core.numerics import Floats, Ints

MAX_COUNT = 1e15
YES = r"(?i)^(1([.,]0*)?(e\+?0+)?|true|yes|y|t|ja|oui|s[iíì]|sim|wahr|vrai)$"
NO = r"(?i)^(0([.,]0*)?(e\+?0+)?|false|no|n|f|nein|nee|non|n[aã]o|falsch|faux)$"


def is_flag(column: Column) -> bool:
    return all(re.match(YES, cell) or re.match(NO, cell) for cell in column.counts)


def _worded(plan: Plan) -> bool:
    return (
        len(plan.outcomes) == 1
        and plan.outcomes[0].kind == "text"
        and not is_flag(plan.outcomes[0])
    )


def readers(plan: Plan) -> dict[Any, Callable[[Block], Any]]:
    """How to read a block's count, total and outcomes."""
    counts: dict[Any, Column] = {
        role: c for role in ("weight", "total", "lasts") for c in getattr(plan, role)
    }
    if not _worded(plan):
        counts |= {("outcome", column): column for column in plan.outcomes}
    words = {"words": lambda block: block.column(plan.outcomes[0].at)} if _worded(plan) else {}
    return {name: _count_reader(column, plan) for name, column in counts.items()} | words


def _count_reader(column: Column, plan: Plan) -> Callable[[Block], Floats]:
    """Yes and no are 1 and 0, and an empty cell is 0."""
    mark = plan.choices.decimal or decimal_mark(column.counts, plan.table.separator, whole=True)
    worded = column.kind == "text" and is_flag(column)

    def read(block: Block) -> Floats:
        cells = block.column(column.at)
        for words, digit in ((YES, "1"), (NO, "0")) if worded else ():
            cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), words, digit)
        counts = np.nan_to_num(read_numbers(cells, mark, plan.table.missing))
        if (wrong := (counts < 0) | (counts > MAX_COUNT)).any():
            cell = cells[wrong.argmax()].as_py().strip()
            raise Unreadable(cell, "is not a count. Use a number from 0 to 1e15.")
        return counts

    return read


def _words(rows: Gathered, plan: Plan) -> tuple[list[str], Ints]:
    """The outcomes that a column spells out, the rarest first, and each row's among them."""
    texts, codes = identified(rows.chunks("words"), missing_of(plan.choices))
    seen = dict(zip(texts.to_pylist(), np.bincount(codes + 1)[1:].tolist(), strict=False))
    spelling = spellings(seen, plan.choices.merge_case).states
    totals: Counter[str] = Counter()
    for cell, count in seen.items():
        totals[spelling[cell]] += count
    places = {word: at for at, word in enumerate(sorted(totals, key=totals.__getitem__))}
    return list(places), recode(codes, np.array([places[spelling[cell]] for cell in seen], int))


def _set_endings(observed: Observed, outcomes: list[str], endings: Ints) -> None:
    """The opposite of a lone outcome is an outcome too. One that never happens is left out."""
    if not (endings >= 0).any():
        raise MarkovError("No sequence has an outcome. Choose other columns as the outcomes.")
    if len(outcomes) == 1:
        outcomes, endings = [outcomes[0], f"not {outcomes[0]}"], np.where(endings < 0, 1, 0)
    used = np.bincount(endings + 1, minlength=len(outcomes) + 1)[1:] > 0
    observed.outcomes = tuple(name for name, kept in zip(outcomes, used, strict=True) if kept)
    observed.endings = recode(endings, np.cumsum(used) - 1)


def end_journeys(observed: Observed, rows: Gathered, order: Any, plan: Plan) -> None:
    """In a log, a sequence ends in the last outcome that any of its rows has."""
    if not plan.outcomes:
        return
    if _worded(plan):
        outcomes, by_row = _words(rows, plan)
    else:
        outcomes, by_row = list(names(plan.outcomes)), np.full(len(rows.lines), GAP)
        for at, column in enumerate(plan.outcomes):
            by_row[rows.array(("outcome", column)) > 0] = at
    by_row = by_row[order]
    marked = np.where(by_row >= 0, np.arange(len(by_row)), -1)
    lasts = np.maximum.reduceat(marked, observed.offsets[:-1])
    _set_endings(observed, outcomes, np.where(lasts >= 0, by_row[lasts], GAP))


def end_paths(observed: Observed, rows: Gathered, plan: Plan) -> None:
    """Where a row is a sequence, it is repeated for each outcome that it counts."""
    weights = observed.weights = rows.array("weight") if plan.weight else None
    if not plan.outcomes:
        return None
    if _worded(plan):
        if plan.total:
            raise MarkovError("Outcomes in words have no total. Choose that column as the count.")
        return _set_endings(observed, *_words(rows, plan))
    outcomes = list(names(plan.outcomes))
    counts = np.column_stack([rows.array(("outcome", column)) for column in plan.outcomes])
    totals = rows.array("total") if plan.total else None
    if totals is None and counts.max() <= 1 and all(map(is_flag, plan.outcomes)):
        counts = np.column_stack([counts, 1 - counts]) if len(outcomes) == 1 else counts
        counts = counts * (1 if weights is None else weights[:, None])
    elif plan.weight and plan.total:
        raise MarkovError("The paths have both a count and a total. Choose one of them.")
    elif (totals := weights if totals is None else totals) is not None:
        if (over := (lost := totals - counts.sum(axis=1)) < 0).any():
            raise MarkovError(
                f"On line {rows.lines[over.argmax()]:,} the outcomes add up to more than "
                f"{quoted([*plan.total, *plan.weight][0].name)}, so that is not their total."
            )
        counts = np.column_stack([counts, lost])
    outcomes += [f"not {' or '.join(outcomes)}"] * (counts.shape[1] > len(outcomes))
    which, endings = np.nonzero(counts)
    observed.note_left_out(np.flatnonzero(~counts.any(axis=1)), "path", "with no outcome")
    observed.keep(which)
    observed.weights = counts[which, endings]
    return _set_endings(observed, outcomes, endings)
