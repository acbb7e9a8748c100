"""From cells to states: new values, missing values, case, numbers, and the order of the states."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.sequences.bins import bin_numbers
from markov_core.files.sequences.codes import identified, recode, renamed, tally
from markov_core.files.sequences.observed import Observed
from markov_core.files.sequences.plan import Plan
from markov_core.files.spellings import spellings
from markov_core.files.table.cells import Texts, decimal_mark, read_numbers
from markov_core.labels import distinct_labels, natural_key, position
from markov_core.numerics import Ints

MAX_STATES = 20_000
PERHAPS_MISSING = re.compile(r"[-–—?.*%_#~/]{1,3}|-9{2,4}|#[A-Z/0]+[!?]|<[A-Z]+>")

_GRADE = re.compile(r"(A{1,3}|B{1,3}|C{1,3}|SD|D|NR)([-+−]?)")
_SCALE = ("AAA", "AA", "A", "BBB", "BB", "B", "CCC", "CC", "C", "SD", "D", "NR")


def _check_size(size: int, most: int, plan: Plan) -> None:
    if size > most and not plan.choices.binned:
        raise MarkovError(
            f"{quoted(plan.state[0].name)} has over {MAX_STATES:,} different values, which is too "
            "many for states. Choose another column, or bins if they are numbers."
        )


def coded_states(cells: Any, plan: Plan) -> Any:
    """A block's cells as a dictionary array."""
    coded = cells.dictionary_encode() if cells.type == pa.string() else cells
    _check_size(len(coded.dictionary), 3 * MAX_STATES, plan)
    return coded


def recoded_texts(texts: Texts, plan: Plan) -> Texts:
    old, new = (pa.array(list(side), pa.string()) for side in (plan.recoded, plan.recoded.values()))
    return pc.coalesce(new.take(pc.index_in(texts, old)), texts) if plan.recoded else texts


def to_states(observed: Observed, plan: Plan) -> tuple[str, ...]:
    """The states in their order. The observed codes become places among them."""
    texts = recoded_texts(observed.texts, plan)
    states = (_binned if plan.choices.binned else _named)(observed, texts, plan)
    if (order := _chosen_order(observed, states, plan)) is None:
        return states
    recode(observed.codes, np.argsort(order))
    return tuple(states[at] for at in order)


def _binned(observed: Observed, texts: Texts, plan: Plan) -> tuple[str, ...]:
    some = texts[:: len(texts) // 5_000 + 1].to_pylist()
    mark = plan.choices.decimal or decimal_mark(some, plan.table.separator)
    observed.found["decimal"] = mark
    observed.values = np.append(read_numbers(texts, mark, plan.missing), np.nan)[observed.codes]
    present = int(np.count_nonzero(~np.isnan(observed.values)))
    _note_missing(observed, plan, int(np.count_nonzero(observed.codes >= 0)), present)
    states, observed.codes = bin_numbers(observed, observed.values, plan)
    return states


def _named(observed: Observed, texts: Texts, plan: Plan) -> tuple[str, ...]:
    written = int(np.count_nonzero(observed.codes >= 0))
    texts, _ = identified(texts, observed.codes, plan.missing)
    _check_size(len(texts), 3 * MAX_STATES, plan)
    seen = {cell: count for cell, count in tally(texts, observed.codes).items() if count}
    _note_missing(observed, plan, written, sum(seen.values()))
    spelling, notes, merged = spellings(seen, plan.choices.merge_case)
    spelling = {cell: unguarded(state) for cell, state in spelling.items()}
    states = natural_order(set(spelling.values()))
    _check_size(len(states), MAX_STATES, plan)
    if odd := list(filter(PERHAPS_MISSING.fullmatch, states)):
        notes.append(f"Not taken for missing: {listing(odd)}.")
    notes += [f"Kept apart {listing(pair)}." for pair in list(slips(set(states)).items())[:1]]
    observed.notes += notes
    observed.found |= {} if merged is None else {"merge_case": merged}
    renamed(observed.codes, texts, spelling, states)
    return states


def slips(cells: Collection[str]) -> dict[str, str]:
    """The labels that are another with a full stop, or with ".0"."""
    stems = {cell: re.sub(r"\.0?$", "", cell) for cell in sorted(cells)}
    return {cell: stem for cell, stem in stems.items() if stem != cell and stem in cells}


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


def _chosen_order(observed: Observed, states: Sequence[str], plan: Plan) -> Ints | None:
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


def _note_missing(observed: Observed, plan: Plan, written: int, present: int) -> None:
    if not present:
        raise MarkovError("Every state is missing. Choose another column, or other missing values.")
    values = counted(written - present, "missing value")
    if present < written and plan.choices.gaps == "steps":
        observed.notes.append(f"At {values}, a step passes unseen.")
    elif present < written:
        observed.notes.append(f"Nothing is counted across {values}.")
