"""From cells to states: missing values, case, and columns that cannot be states."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.sequences import GAP
from markov_core.files.choices import Choices, Undecided
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.reading import vocabulary
from markov_core.files.reading.observed import Observed
from markov_core.files.spellings import spellings
from markov_core.files.table.cells import Missing
from markov_core.files.table.columns import NUMERIC, Column
from markov_core.labels import natural_key
from markov_core.numerics import Ints

MAX_STATES = 20_000

_PERHAPS_MISSING = (
    "?",
    "-",
    "--",
    ".",
    "..",
    "*",
    "-99",
    "-999",
    "-9999",
    "#DIV/0!",
    "#VALUE!",
    "#REF!",
)


def is_binned(choices: Choices) -> bool:
    return choices.bins is not None and not (
        isinstance(choices.bins, str) and choices.bins == "none"
    )


def refuse_measurements(columns: Sequence[Column], choices: Choices) -> None:
    """Stop at once, on the sample, if the states would be prices, ids or times."""
    column = columns[0]
    cells = [cell for each in columns[:50] for cell in each.cells]
    distinct = len(set(cells))
    fractions = column.kind == "decimal" and distinct > min(12, len(cells) / 2)
    named = not column.header or len(columns) > 1 or column.words & vocabulary.STATE_LIKE
    amounts = column.kind == "integer" and distinct > 30 and not named
    if choices.bins is None and (
        fractions or amounts or (len(cells) >= 50 and distinct > 0.8 * len(cells))
    ):
        raise _not_states(column, f"{distinct:,} different values in {len(cells):,} cells")


def _not_states(column: Column, size: str) -> Undecided:
    opening = f"{quoted(column.name)} has {size}, so they are"
    if column.kind in NUMERIC:
        remedy = "Choose bins (by edges, quantiles or direction of change), or another column."
        return Undecided(f"{opening} numbers rather than states. {remedy}")
    return Undecided(f"{opening} ids or text rather than states. Choose another column.")


def coded_states(cells: Any, column: Column, choices: Choices) -> Any:
    """A block's cells as a dictionary array."""
    coded = cells.dictionary_encode() if cells.type == pa.string() else cells
    if len(coded.dictionary) > 3 * MAX_STATES and not is_binned(choices):
        raise _not_states(column, f"over {MAX_STATES:,} different values")
    return coded


def name_states(
    observed: Observed, column: Column, missing: Missing, merge_case: bool | None
) -> tuple[tuple[str, ...], Ints]:
    """The states in natural order, and the place among them of each of the observed values."""
    if len(observed.values) > 50 * MAX_STATES:
        raise _not_states(column, f"over {MAX_STATES:,} different values")
    counts = np.zeros(len(observed.values) + 1, np.int64)
    np.add.at(counts, observed.codes, 1)
    cells = observed.values.to_pylist()
    seen: dict[str, int] = defaultdict(int)
    for cell, count in zip(cells, counts.tolist(), strict=False):
        if count and cell not in missing:
            seen[unguarded(cell)] += count
    spelling, notes, merged = spellings(seen, merge_case)
    observed.notes += notes
    if merged is not None:
        observed.found["merge_case"] = merged
    states = tuple(sorted(set(spelling.values()), key=natural_key))
    if len(states) > MAX_STATES:
        raise _not_states(column, f"over {MAX_STATES:,} different values")
    note_missing(observed, int(counts[:-1].sum()) - sum(seen.values()), bool(states))
    observed.notes += _doubts(states)
    places = {state: at for at, state in enumerate(states)}
    named = (None if cell in missing else spelling.get(unguarded(cell)) for cell in cells)
    return states, np.array([GAP if name is None else places[name] for name in named], np.int32)


def note_missing(observed: Observed, count: int, any_present: bool) -> None:
    if not any_present:
        raise MarkovError("Every state is missing. Choose another column, or other missing values.")
    if count:
        observed.notes.append(f"Nothing is counted across {counted(count, 'missing value')}.")


def _doubts(states: Sequence[str]) -> list[str]:
    """Labels stay as typed, but some look like slips."""
    known, doubts = set(states), []
    if odd := [state for state in _PERHAPS_MISSING if state in known]:
        doubts.append(f"Not taken for missing: {listing(odd)}.")
    if slips := [s for s in states if s.endswith((".", ".0")) and s.rsplit(".", 1)[0] in known]:
        doubts.append(f"Kept apart {listing([slips[0], slips[0].rsplit('.', 1)[0]])}.")
    return doubts
