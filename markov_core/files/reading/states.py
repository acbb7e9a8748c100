"""From cells to states: missing values, case, and columns that cannot be states."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.sequences import GAP
from markov_core.files.choices import Choices, Undecided
from markov_core.files.reading import vocabulary
from markov_core.files.reading.cells import Missing
from markov_core.files.reading.columns import NUMERIC, Column
from markov_core.files.reading.observed import Observed
from markov_core.files.spreadsheet import unguarded
from markov_core.labels import natural_key
from markov_core.numerics import Ints

MAX_STATES = 20_000

_SHORT_WORDS = frozenset({"no", "up", "on", "off", "ok", "in", "go", "ill", "odd", "hi", "ja"})
_LOOKALIKES = {
    **dict.fromkeys(map(ord, "\0\u200b\u2060\ufeff")),
    **dict.fromkeys(map(ord, "\u00a0\u202f"), ord(" ")),
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
}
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
        return Undecided(f"{opening} numbers rather than states. {remedy}", "bins")
    return Undecided(f"{opening} ids or text rather than states. Choose another column.", "state")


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
    twins = {name: names[0] for names in _alike(seen, _appearance) for name in names[1:]}
    for twin, name in twins.items():
        seen[name] += seen.pop(twin)
    spelling = _by_case(seen, merge_case, observed)
    spelling |= {twin: spelling[name] for twin, name in twins.items()}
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


def _appearance(name: str) -> str:
    """The same for labels that look the same, such as é in one character or in two."""
    return unicodedata.normalize("NFC", name).translate(_LOOKALIKES)


def _alike(seen: dict[str, int], key: Callable[[str], str]) -> list[list[str]]:
    """The labels that share a key with others, each group with its commonest first."""
    groups = defaultdict(list)
    for name in sorted(seen, key=lambda name: (-seen[name], name)):
        groups[key(name)].append(name)
    return [names for names in groups.values() if len(names) > 1]


def _by_case(seen: dict[str, int], merge: bool | None, observed: Observed) -> dict[str, str]:
    """Each label's state: itself, or the commonest spelling of its word."""
    clashes = _alike(seen, str.casefold)
    merged = [names for names in clashes if (_is_word(names) if merge is None else merge)]
    apart = [names for names in clashes if not (_is_word(names) if merge is None else merge)]
    for groups, verb in ((merged, "Merged"), (apart, "Kept apart")):
        if groups:
            more = f" (and {len(groups) - 1:,} more such)" if len(groups) > 1 else ""
            observed.notes.append(f"{verb} {listing(groups[0])}, which differ only in case{more}.")
    if bool(merged) != bool(apart):
        observed.found["merge_case"] = bool(merged)
    return {name: name for name in seen} | {name: names[0] for names in merged for name in names}


def _is_word(spellings: list[str]) -> bool:
    """Unlike a code, such as the genotypes Aa and AaBb or the ratings BBB and Baa.

    >>> _is_word(["Sunny", "sunny"]), _is_word(["No", "no"]), _is_word(["AaBb", "aabb"])
    (True, True, False)
    """
    word = spellings[0].casefold()
    letters = set(filter(str.isalpha, word))
    if len(letters) > 3 or word in _SHORT_WORDS:
        return not all(a == b for a, b in zip(word[::2], word[1::2], strict=False))
    plain = all(name in (name.lower(), name.upper(), name.title()) for name in spellings)
    return plain and len(letters) == 3 and word[0] != word[1] and not letters <= set("abc")
