"""From cells to states: new values, missing values, case, numbers, and the order of the states."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import GAP
from markov_core.files.choices import Choices
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.sequences.bins import bin_numbers
from markov_core.files.sequences.observed import Observed, recode
from markov_core.files.sequences.plan import Plan, missing_of
from markov_core.files.spellings import spellings
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Texts, decimal_mark, read_numbers
from markov_core.files.table.columns import Column
from markov_core.labels import distinct_labels, label, natural_key, position
from markov_core.numerics import Floats, Ints

MAX_STATES = 20_000
PERHAPS_MISSING = re.compile(r"[-–—?.*%_#~/]{1,3}|-9{2,4}|#[A-Z/0]+[!?]")

_GRADE = re.compile(r"(A{1,3}|B{1,3}|C{1,3}|SD|D|NR)([-+−]?)")
_SCALE = ("AAA", "AA", "A", "BBB", "BB", "B", "CCC", "CC", "C", "SD", "D", "NR")


def _too_many(plan: Plan) -> MarkovError:
    return MarkovError(
        f"{quoted(plan.state[0].name)} has over {MAX_STATES:,} different values, which is too many "
        "for states. Choose another column, or bins if they are numbers."
    )


def coded_states(cells: Any, plan: Plan) -> Any:
    """A block's cells as a dictionary array."""
    coded = cells.dictionary_encode() if cells.type == pa.string() else cells
    if len(coded.dictionary) > 3 * MAX_STATES and not plan.choices.binned:
        raise _too_many(plan)
    return coded


def number_reader(column: Column, plan: Plan) -> Callable[[Block], Floats]:
    mark = plan.choices.decimal or decimal_mark(column.some, plan.table.separator)
    return lambda block: read_numbers(block.column(column.at), mark, plan.table.missing)


def new_values(choices: Choices) -> dict[str, str]:
    given = (choices.recode or {}).items()
    return {label(old).strip(): "" if new is None else label(new).strip() for old, new in given}


def recoded_texts(texts: Texts, choices: Choices) -> Texts:
    if not (new := new_values(choices)):
        return texts
    places = pc.index_in(texts, pa.array(list(new)))
    return pc.coalesce(pa.array(list(new.values())).take(places), texts)


def to_states(observed: Observed, plan: Plan) -> tuple[str, ...]:
    """The states in their order. The observed codes become places among them."""
    texts = recoded_texts(observed.texts, plan.choices)
    states = (_binned if plan.choices.binned else _named)(observed, texts, plan)
    order = _order(observed, states, plan)
    if order is None:
        return states
    recode(observed.codes, np.argsort(order))
    return tuple(states[at] for at in order)


def _binned(observed: Observed, texts: Texts, plan: Plan) -> tuple[str, ...]:
    some = texts[:: len(texts) // 5_000 + 1].to_pylist()
    mark = plan.choices.decimal or decimal_mark(some, plan.table.separator)
    observed.found["decimal"] = mark
    values = read_numbers(texts, mark, missing_of(plan.choices))
    observed.values = np.append(values, np.nan)[observed.codes]
    absent = np.isnan(observed.values)
    _note_missing(
        observed, plan, int(np.count_nonzero(absent & (observed.codes >= 0))), not absent.all()
    )
    states, observed.codes = bin_numbers(observed, plan)
    return states


def _named(observed: Observed, texts: Texts, plan: Plan) -> tuple[str, ...]:
    if len(texts) > 50 * MAX_STATES:
        raise _too_many(plan)
    missing, cells = missing_of(plan.choices), texts.to_pylist()
    counts = np.zeros(len(cells) + 1, np.int64)
    np.add.at(counts, observed.codes, 1)
    seen: dict[str, int] = defaultdict(int)
    for cell, count in zip(cells, counts.tolist(), strict=False):
        if count and cell not in missing:
            seen[unguarded(cell)] += count
    spelling, notes, merged = spellings(seen, plan.choices.merge_case)
    observed.notes += notes
    if merged is not None:
        observed.found["merge_case"] = merged
    states = natural_order(set(spelling.values()))
    if len(states) > MAX_STATES:
        raise _too_many(plan)
    _note_missing(observed, plan, int(counts[:-1].sum()) - sum(seen.values()), bool(states))
    observed.notes += _doubts(states)
    places = {state: at for at, state in enumerate(states)}
    named = (None if cell in missing else spelling.get(unguarded(cell)) for cell in cells)
    recode(observed.codes, np.array([GAP if name is None else places[name] for name in named]))
    return states


def natural_order(states: set[str]) -> tuple[str, ...]:
    """Numbers by size, also inside names, and credit ratings along their scale.

    >>> natural_order({"s10", "s2"}), natural_order({"A+", "AA+", "AAA", "A"})
    (('s2', 's10'), ('AAA', 'AA+', 'A+', 'A'))
    """
    grades = {state: found for state in states if (found := _GRADE.fullmatch(state))}
    if len(grades) < len(states):
        return tuple(sorted(states, key=natural_key))
    notch = {"+": 0, "": 1, "-": 2, "−": 2}
    return tuple(sorted(states, key=lambda s: (_SCALE.index(grades[s][1]), notch[grades[s][2]])))


def _order(observed: Observed, states: Sequence[str], plan: Plan) -> Ints | None:
    """The states' places in the order that was chosen, unless that is the natural one."""
    wanted, codes = plan.choices.state_order, observed.codes
    if observed.ranks is not None:
        means = pd.Series(observed.ranks).groupby(codes).mean().reindex(range(len(states)))
        return np.argsort(means.to_numpy(), kind="stable")
    if isinstance(wanted, str) or wanted is None:
        return pd.unique(codes[codes >= 0]) if wanted == "first" else None
    places = {state: at for at, state in enumerate(states)}
    chosen = [name for name in distinct_labels(wanted) if name not in observed.outcomes]
    return np.array([*dict.fromkeys([*(position(s, places) for s in chosen), *places.values()])])


def _note_missing(observed: Observed, plan: Plan, count: int, any_present: bool) -> None:
    if not any_present:
        raise MarkovError("Every state is missing. Choose another column, or other missing values.")
    if count and plan.choices.gaps == "steps":
        observed.notes.append(f"At {counted(count, 'missing value')}, a step passes unseen.")
    elif count:
        observed.notes.append(f"Nothing is counted across {counted(count, 'missing value')}.")


def _doubts(states: Sequence[str]) -> list[str]:
    """Labels stay as typed, but some look like slips."""
    known, doubts = set(states), []
    if odd := list(filter(PERHAPS_MISSING.fullmatch, states)):
        doubts.append(f"Not taken for missing: {listing(odd)}.")
    if slips := [s for s in states if s.endswith((".", ".0")) and s.rsplit(".", 1)[0] in known]:
        doubts.append(f"Kept apart {listing([slips[0], slips[0].rsplit('.', 1)[0]])}.")
    return doubts
