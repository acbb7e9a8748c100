"""A matrix written as a list: from, to and perhaps a value on each line."""

import re
from collections import Counter
from collections.abc import Mapping

from markov_core.errors import MarkovError, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.typed import Cells, TypedMatrix, lateness
from markov_core.files.spellings import spellings
from markov_core.files.table.cells import is_value
from markov_core.files.table.margins import Row, filled, names_numbers
from markov_core.files.table.words import WHO_OR_WHEN, words
from markov_core.labels import distinct_labels
from markov_core.probabilities import parse_number, parse_probability

_OF = r"([ _.-]?(state|node|page|id))?"
_FROM = rf"(from|source|src|origin|current){_OF}|state[ _.]?from"
_TO = rf"(to|target|dst|dest|destination|next){_OF}|state[ _.]?to"
_KINDS = {
    r"prob.*|p|values?|percent.*": None,
    r"(transition[ _.]?)?(rates?|intensit(y|ies)|hazard)([ _(/].*)?|q|lambda": "rates",
    r"counts?|n|freq.*|weights?": "counts",
}


def list_columns(top: Row, *below: Row) -> tuple[list[int], bool] | None:
    """The from, to and value columns, and whether there is a header; None unless it is a list."""
    header, named = [cell.casefold() for cell in top], {row[0].casefold() for row in below}
    if below and named <= {*header[1:]} and not is_value(top[-1]):
        return None  # The header names the rows' states, so this is a square.

    def headed(*ways: str) -> list[int]:
        return [at for way in ways for at, name in enumerate(header) if re.fullmatch(way, name)]

    ends = headed(_FROM)[:1] + headed(_TO)[:1]
    if ends[1:] and len(filled(top)) <= max(map(len, below), default=9):
        others = [at for at in headed(".+") if at not in ends and not words(top[at]) & WHO_OR_WHEN]
        if others[1:] and not headed(*_KINDS):
            raise MarkovError(
                f"Which of {listing([top[at] for at in others], joiner='or')} holds the values? "
                "Name that column “probability”, “count” or “rate”."
            )
        above_square = "" in named and not others
        return None if above_square else (ends + (headed(*_KINDS) + others)[:1], True)
    if {len(row) for row in (top, *below)} not in ({2}, {3}):
        return None
    has_header = not all(map(is_value, top[2:]))
    body = below if has_header else (top, *below)
    origins, targets = ({row[at] for row in body} for at in (0, 1))
    logged = has_header and any(words(name) & WHO_OR_WHEN for name in top[:2])
    if logged or {"", "*"} & (origins | targets) or not all(is_value(r[-1]) for r in body if r[2:]):
        return None
    linked = not origins.isdisjoint(targets)
    if any(map(is_value, targets)):  # Numbered states, unless the numbers could be a square.
        small = len(body) <= len(top) and not (has_header and headed(*_KINDS))
        few = not top[2:] and origins | targets <= set("01234")
        square = len(below) == len(top) and names_numbers(top, below) and not (few or has_header)
        linked &= all(map(str.isdecimal, origins | targets)) and not (small or square)
    elif top[2:] and 0 < len(body) < 4:
        linked = True
    turned = has_header and lateness(top[0]) > lateness(top[1])
    return ([int(turned), int(not turned), 2][: len(top)], has_header) if linked else None


def listed_matrix(
    lines: Mapping[int, Row], columns: list[int], headed: bool, verbatim: bool = False
) -> TypedMatrix:
    """`lines` are by their numbers. Unless `verbatim`, words that differ in case are one state."""
    top, body = next(iter(lines.values())), list(lines.items())[headed:]
    if not body:
        raise MarkovError("The list has a header and no rows. Add a line for each transition.")
    for number, row in body:
        if len(row) <= max(columns) or not all(row[at] for at in columns[:2]):
            raise MarkovError(f"Line {number} lacks a state or a value. Give from, to and value.")
        if any(row[len(top) :]):
            raise MarkovError(f"Line {number} has more cells than the header. Name every column.")
    seen = Counter(row[at] for at in columns[:2] for _, row in body)
    spelling, notes = ({name: name for name in seen}, []) if verbatim else spellings(seen)[:2]
    places = {name: at for at, name in enumerate(dict.fromkeys(spelling[name] for name in seen))}
    heading = top[columns[2]].casefold() if columns[2:] else "count"
    kind = next((kind for way, kind in _KINDS.items() if re.fullmatch(way, heading)), None)
    cells: Cells = [{} for _ in places]
    for number, row in body:
        origin, target, text = [*(row[at] for at in columns), "1"][:3]
        moves, to = cells[places[spelling[origin]]], places[spelling[target]]
        if not verbatim and origin != target:
            parse_probability(text, f"Line {number}")
        if to in moves and (kind == "rates" or not (text + moves[to]).isdecimal()):
            pair = f"{quoted(origin)} to {quoted(target)}"
            raise MarkovError(f"Line {number} repeats {pair}. Keep one line for each pair.")
        moves[to] = str(int(text) + int(moves[to])) if to in moves else text
    stays = [moves[at] for at, moves in enumerate(cells) if is_value(moves.get(at, "none"))]
    if kind == "rates" and any(parse_number(cell) > 0 for cell in stays):
        kind = "probabilities"  # Rating agencies call these transition rates.
    notes += ["Read each line as a link from one state to another."] * (not columns[2:])
    if headed and lateness(top[columns[0]]) >= 0:
        notes += [
            f"Took {quoted(top[columns[0]])} as “from” and {quoted(top[columns[1]])} as “to”."
        ]
    rowless = tuple(at for at, moves in enumerate(cells) if not moves)
    return TypedMatrix(
        distinct_labels(map(unguarded, places)), cells, rowless, True, kind, (*notes,)
    )
