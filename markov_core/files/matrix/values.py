"""Whether a matrix holds probabilities, percent, counts or rates, by rows or by columns."""

from contextlib import suppress
from typing import NamedTuple

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.editing.review import Review, review, transposed_rows
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, Undecided, listing, quoted
from markov_core.files.matrix.typed import Cells, TypedMatrix
from markov_core.files.table.cells import is_value
from markov_core.files.times.names import ORDINALS
from markov_core.probabilities import (
    decimal_marks,
    exact_sum,
    format_cell,
    parse_number,
    read_typed,
)

VALUE_KINDS = ("probabilities", "percent", "counts", "rates")
MAX_EXACT_CELLS = 50_000
"""With more non-zero cells than this, plain decimals are read as floats."""
MAX_INTERPRETED_CELLS = 1_000_000


class Unfinished(MarkovError):
    """Some rows do not sum to 1. `draft` lets the editor mend them, unless it is too large."""

    draft: Draft | None = None
    by_columns: bool = False


class _Reading(NamedTuple):
    cells: Cells
    review: Review
    by_columns: bool
    notes: tuple[str, ...]
    counted: bool = False


def chain_of(
    matrix: TypedMatrix, values: str | None, by_columns: bool, rates: bool = False
) -> MarkovChain | ContinuousChain:
    """`values` and `by_columns` are as for `read_matrix`. With `rates`, those are expected."""
    if values not in (None, *VALUE_KINDS):
        known = listing(VALUE_KINDS, joiner="or")
        raise MarkovError(f"values must be {known}, not {quoted(values)}.")
    values = values or matrix.kind
    if by_columns := by_columns and not (matrix.directed or matrix.rowless):
        matrix = matrix._replace(cells=transposed_rows(matrix.cells))
    diagonal = [row[at] for at, row in enumerate(matrix.cells) if at in row]
    negative = any(is_value(cell) and parse_number(cell) < 0 for cell in diagonal)
    if values == "rates" or (negative and not values):
        return _rates(matrix)
    if (size := sum(map(len, matrix.cells))) > MAX_EXACT_CELLS:
        with suppress(ValueError):
            rows = [{at: float(text) for at, text in row.items()} for row in matrix.cells]
            return MarkovChain.from_entries(rows, matrix.states, matrix.notes)
    if size > MAX_INTERPRETED_CELLS:
        raise MarkovError(
            f"A matrix of more than {MAX_INTERPRETED_CELLS:,} non-zero cells must be plain "
            "decimals whose rows sum to 1. Save it so, with every digit."
        )
    found = _interpreted(matrix, values, by_columns)
    if not values and not diagonal:
        off = 2 * len(found.review.faults) > len(matrix.states)
        if rates and (off or found.counted):
            return _rates(matrix)
        if rates or off or (found.counted and matrix.struck):
            kinds = ["rates", "counts" if found.counted else "probabilities"]
            raise Undecided(
                "The diagonal is empty. Are the other values {} or {}?".format(*kinds),
                [{"values": kind} for kind in kinds],
                map(str.capitalize, kinds),
            )
    if found.review.entries is not None:
        notes = matrix.notes + found.notes + found.review.notes
        return MarkovChain.from_entries(found.review.entries, matrix.states, notes)
    fault, *others = found.review.faults
    alone = _placed("column" if found.by_columns else "row", matrix.states, fault.row or 0)
    error = Unfinished(fault.message + f" Only {alone} is off." * (not others))
    if len(places := range(len(matrix.states))) <= MAX_EDITED_STATES:
        cells = tuple(tuple(row.get(at, "0") for at in places) for row in found.cells)
        error.draft = Draft(matrix.states, matrix.states, cells)
        error.by_columns = found.by_columns
    raise error


def _placed(way: str, states: tuple[str, ...], at: int) -> str:
    """Unnamed states count from 0, so their place is clearer than their name."""
    ordinal = states[at] == str(at) and at < len(ORDINALS)
    return f"the {ORDINALS[at]} {way}" if ordinal else f"{way} {quoted(states[at])}"


def _interpreted(matrix: TypedMatrix, values: str | None, by_columns: bool) -> _Reading:
    typed = _best_way(matrix, matrix.cells, by_columns)
    if bad_cells := [fault for fault in typed.review.faults if fault.row is None]:
        raise MarkovError(bad_cells[0].message)
    if not any(typed.review.sums):
        raise MarkovError("Every value in the matrix is 0. Give each row its probabilities.")
    signed = any("%" in text for row in matrix.cells for text in row.values())
    plain = values == "probabilities" or not (values or typed.review.faults)
    if plain or (signed and values != "counts"):
        return typed
    counts, whole = _as_counts(matrix, by_columns)
    if values == "counts":
        return counts
    signs = [{at: f"{text}%" for at, text in row.items()} for row in matrix.cells]
    percent = _best_way(matrix, signs, by_columns, "Read the values as percent.")
    off = [percent.review.sums[fault.row or 0] or 0 for fault in percent.review.faults]
    near = all(0.5 < total < 1.5 for total in off if total) and any(off)
    if values or not off or (not whole and (near or not any(off))):
        return percent
    if whole and near and 2 * len(off) <= len(matrix.states):
        way, at = "column" if percent.by_columns else "row", percent.review.faults[0].row or 0
        raise Undecided(
            f"Are these percent by {way}s, with {_placed(way, matrix.states, at)} off (it sums to "
            f"{format_cell(100 * off[0])}, not 100), or are they counts?",
            [{"values": "percent", "by_columns": percent.by_columns}, {"values": "counts"}],
            [f"Percent by {way}s", "Counts"],
        )
    return counts if whole else typed


def _best_way(matrix: TypedMatrix, cells: Cells, by_columns: bool, *notes: str) -> _Reading:
    """By rows or by columns, whichever has fewer that are off, unless the file says which."""
    states = matrix.states
    if matrix.rowless:
        stay = set(matrix.rowless)
        cells = [{at: "1"} if at in stay else row for at, row in enumerate(cells)]
        names = listing([states[at] for at in matrix.rowless])
        notes += (f"Nothing leaves {names} in the file, so the chain stays there.",)
    found = review(cells, states, states, by_columns)
    if matrix.directed or matrix.rowless or None in found.sums:
        return _Reading(cells, found, by_columns, notes)
    turned = transposed_rows(cells)
    other = review(turned, states, states, not by_columns)
    way, across = ("columns", "rows") if by_columns else ("rows", "columns")
    better = len(other.faults) < len(found.faults) and 2 * len(other.faults) <= len(states)
    if found.columns_sum_to_one or better:
        notes += (f"Transposed, because the {across} sum to 1 and the {way} do not.",)
        return _Reading(turned, other, not by_columns, notes)
    if found.entries and other.entries and found.entries != other.entries:
        notes += (f"The rows and the columns both sum to 1. The {way} were taken as “from”.",)
    return _Reading(cells, found, by_columns, notes)


def _as_counts(matrix: TypedMatrix, by_columns: bool) -> tuple[_Reading, bool]:
    """Each row over its total, and whether all are whole. Beside 35, 1,200 is twelve hundred."""
    texts = {text for row in matrix.cells for text in row.values()}
    shown = "".join({marks for marks in map(decimal_marks, texts) if len(marks) == 1})
    grouped = any(text.isdecimal() and text not in ("0", "1") for text in texts)
    counts = {
        text: read_typed(text, shown[:1] or (".,"["." in text] if grouped else "")).value
        for text in texts
    }
    shares = []
    for row in matrix.cells:
        total = exact_sum(counts[text] for text in row.values())
        shares.append({at: format_cell(counts[c] / total) for at, c in row.items() if counts[c]})
    empty = tuple(at for at, row in enumerate(shares) if not row)
    way = "column" if by_columns else "row"
    note = f"Read the values as counts: each {way} is divided by its total."
    reading = _best_way(matrix._replace(rowless=empty, directed=True), shares, by_columns, note)
    return reading._replace(counted=True), all(count.denominator == 1 for count in counts.values())


def _rates(matrix: TypedMatrix) -> ContinuousChain:
    states, notes = matrix.states, (*matrix.notes, "Read the values as rates.")
    if len(states) ** 2 > MAX_EXACT_CELLS:
        rows = [{at: float(parse_number(c)) for at, c in row.items()} for row in matrix.cells]
        return ContinuousChain.from_entries(rows, states, notes)
    table = [[row.get(at, "0") for at in range(len(states))] for row in matrix.cells]
    try:
        return ContinuousChain(table, states).with_notes(notes)
    except MarkovError:
        if not matrix.directed:
            with suppress(MarkovError):
                turned = ContinuousChain([*map(list, zip(*table, strict=True))], states)
                return turned.with_notes((*notes, "Transposed, as it sums to 0 the other way."))
        raise
