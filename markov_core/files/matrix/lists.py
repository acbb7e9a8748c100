"""A matrix written as a list: from, to and perhaps a value on each line."""

import re
from collections import Counter
from collections.abc import Sequence

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.typed import Line, TypedMatrix, ascending, is_value
from markov_core.files.spellings import spellings
from markov_core.files.table.body import TOTAL
from markov_core.files.table.words import WHO_OR_WHEN, words
from markov_core.labels import distinct_labels
from markov_core.probabilities import parse_probability

Columns = tuple[int, int, int | None, bool]
"""The from, to and value columns, and whether there is a header."""

_FROM = re.compile(
    r"(from|source|src|origin|current)([ _.-]?(state|node|page|id))?|state[ _.]?from"
)
_TO = re.compile(
    r"(to|target|dst|dest|destination|next)([ _.-]?(state|node|page|id))?|state[ _.]?to"
)
_VALUE_HEADINGS = {
    r"prob.*|p|values?|percent.*": None,
    r"(transition[ _.]?)?(rates?|intensit(y|ies)|hazard)([ _(/].*)?|q|lambda": "rates",
    r"counts?|n|freq.*|weights?": "counts",
}


def list_columns(lines: Sequence[Line]) -> Columns | None:
    """None unless the lines are a list."""
    header, below = [cell.casefold() for cell in lines[0].cells], [c for _, c in lines[1:]]
    if below and {cells[0].casefold() for cells in below} <= set(header[1:]):
        return None  # The header names the rows' states, so this is a square.
    origin, target = (
        next((at for at, name in enumerate(header) if way.fullmatch(name)), None)
        for way in (_FROM, _TO)
    )
    if origin is not None and target is not None:
        others = [at for at, name in enumerate(header) if name and at not in (origin, target)]
        named = [at for way in _VALUE_HEADINGS for at in others if re.fullmatch(way, header[at])]
        if below and not (below[0][0] or others):
            return None  # From and To stand above a square.
        others = [at for at in others if not words(lines[0].cells[at]) & WHO_OR_WHEN]
        if len(others) > 1 and not named:
            raise MarkovError(
                f"Which of {listing([lines[0].cells[at] for at in others], joiner='or')} holds the "
                "values? Name that column “probability”, “count” or “rate”."
            )
        return origin, target, next(iter(named + others), None), True
    if len(header) not in (2, 3) or any(len(cells) != len(header) for cells in below):
        return None
    headed = len(header) == 3 and not is_value(header[2])
    body = below if headed else [lines[0].cells, *below]
    origins, targets = ({cells[at] for cells in body} for at in (0, 1))
    logged = headed and any(words(name) & WHO_OR_WHEN for name in lines[0].cells[:2])
    if (
        logged
        or {"", "*"} & (origins | targets)
        or not all(is_value(c) for row in body for c in row[2:])
    ):
        return None
    if not any(map(is_value, targets)):
        listed = (len(header) == 3 and 0 < len(body) < 4) or not origins.isdisjoint(targets)
    else:
        whole = all(map(str.isdecimal, origins | targets)) and not origins.isdisjoint(targets)
        # Two columns of three lines may be numbered states above counts.
        small = len(body) == 3 > len(header) and whole and max(map(int, origins | targets)) < 5
        repeated = len(origins) < len(body) and not ascending(header)
        valued = headed and any(re.fullmatch(way, header[2]) for way in _VALUE_HEADINGS)
        listed = whole and (small or valued or (len(body) > 3 and (repeated or len(header) == 2)))
    return (0, 1, 2 if header[2:] else None, headed) if listed else None


def listed_matrix(lines: Sequence[Line], columns: Columns, verbatim: bool = False) -> TypedMatrix:
    """Unless `verbatim`, words that differ only in case name one state."""
    origin, target, value, headed = columns
    body = list(lines[headed:])
    if body and "" in body[-1].cells and TOTAL.fullmatch(body[-1].cells[0]):
        body.pop()
    if not body:
        raise MarkovError("The list has a header and no rows. Add a line for each transition.")
    for number, cells in body:
        if len(cells) <= max(origin, target, value or 0) or not (cells[origin] and cells[target]):
            raise MarkovError(f"Line {number} lacks a state or a value. Give from, to and value.")
        if any(cells[len(lines[0].cells) :]):
            raise MarkovError(f"Line {number} has more cells than the header. Name every column.")
    seen = Counter(cells[at] for at in (origin, target) for _, cells in body)
    spelling, notes = ({name: name for name in seen}, []) if verbatim else spellings(seen)[:2]
    places = {name: at for at, name in enumerate(dict.fromkeys(map(spelling.get, seen)))}
    heading = lines[0].cells[value].casefold() if headed and value is not None else ""
    kinds = (kind for way, kind in _VALUE_HEADINGS.items() if re.fullmatch(way, heading))
    kind = "counts" if value is None else next(kinds, None)
    rows: list[dict[int, str]] = [{} for _ in places]
    for number, cells in body:
        row, column = rows[places[spelling[cells[origin]]]], places[spelling[cells[target]]]
        text = "1" if value is None else cells[value]
        if not verbatim and cells[origin] != cells[target]:
            parse_probability(text, f"Line {number}")
        if column in row and (kind == "rates" or not (text + row[column]).isdecimal()):
            raise MarkovError(
                f"Line {number} repeats {quoted(cells[origin])} to {quoted(cells[target])}. "
                "Keep one line for each pair."
            )
        row[column] = str(int(text) + int(row[column])) if column in row else text
    notes += ["Read each line as a link from one state to another."] * (value is None)
    rowless = tuple(at for at, row in enumerate(rows) if not row)
    states = distinct_labels(unguarded(str(name)) for name in places)
    return TypedMatrix(states, rows, rowless, True, kind, tuple(notes))
