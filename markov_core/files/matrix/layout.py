"""Finding the states and the numbers in a grid of cells: a matrix or a from,to,value list."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from markov_core.chain.review import MOST_ROUNDING
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.spellings import spellings
from markov_core.labels import distinct_labels
from markov_core.probabilities import exact_sum, format_number, parse_number, parse_probability

ROWS_ARE_FROM = "from \\ to"
"""The corner cell of our own CSV, which is by rows whatever the visitor's habit."""
OUR_LIST_HEADER = ["from state", "to state", "probability"]
"""In our own list, names that differ only in case are meant to."""

_FROM = re.compile(r"(from|source|src|origin|current)([ _.-]?(state|node))?|state[ _.]?from")
_TO = re.compile(r"(to|target|dst|dest|destination|next)([ _.-]?(state|node))?|state[ _.]?to")
_VALUE_NAMES = ("prob.*|p", "values?", "percent.*", "counts?|n|freq.*|weights?")
_TOTAL = re.compile(r"((row|column|col|grand)[ _]?)?(totals?|sums?)|all|σ")
_RULE = re.compile(r"(:?-{3,}:?)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.])\d{3}(?:\1\d{3})+|(?:[ \u00a0\u202f']\d{3})+)")
_MOST_PROSE_LINES = 100
_ZERO = frozenset(["", "0", "0.0", "-", "–", "—"])


class Line(NamedTuple):
    number: int
    cells: list[str]


class TypedMatrix(NamedTuple):
    states: tuple[str, ...]
    cells: list[dict[int, str]]
    """For each state, the text of its non-zero cells by column."""
    rowless: tuple[int, ...] = ()
    """States that the file names only as destinations."""
    says_by_rows: bool = False
    notes: tuple[str, ...] = ()


def typed_matrix(grid: Sequence[Sequence[str]]) -> TypedMatrix:
    lines = _table_lines(grid)
    if columns := _list_columns(lines):
        return _from_list(lines, *columns)
    return _from_square(_without_totals(lines))


def _is_number(text: str) -> bool:
    try:
        return text in _ZERO or parse_number(text) is not None
    except MarkovError:
        return False


def _filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _table_lines(grid: Sequence[Sequence[str]]) -> list[Line]:
    """The grid without its empty rows and columns, rules, titles and footnotes."""
    if all(len(row) <= 1 for row in grid):  # Identical rows can pass for one repeated label.
        grid = [
            row[0].split() if row and _is_number(row[0].rpartition(" ")[2]) else row for row in grid
        ]
    lines = [
        Line(number, [_ungrouped(cell) if len(cell) > 4 else cell for cell in row])
        for number, row in enumerate(grid, 1)
        if any(row) and not all(map(_RULE.fullmatch, row))
    ]
    if not lines:
        raise MarkovError("The matrix is empty. Give a row of numbers for each state.")
    for end in [0, -1] * _MOST_PROSE_LINES:
        if len(lines) < 2 or not (_is_prose(lines[0], lines) or _is_prose(lines[-1], lines)):
            break
        if _is_prose(lines[end], lines):
            del lines[end]
    width = max(len(line.cells) for line in lines)
    used = [at for at in range(width) if any(any(cells[at : at + 1]) for _, cells in lines)]
    if len(used) < len(lines) == width and all(_is_number(cell) for cell in lines[0].cells):
        used = list(range(width))  # A bare square, in which an empty column is a column of zeros.
    return [Line(number, [cells[at] for at in used if at < len(cells)]) for number, cells in lines]


def _ungrouped(cell: str) -> str:
    """A count without those thousands separators that cannot be a decimal mark."""
    return re.sub(r"\D", "", cell) if _GROUPED.fullmatch(cell) else cell


def _is_prose(line: Line, lines: Sequence[Line]) -> bool:
    """A comment, a lone phrase, or a row of group names above the header."""
    words = [cell for cell in line.cells if cell]
    if words[0].startswith("# ") or (words[0].startswith("#") and len(words) == 1):
        return True
    if any(map(_is_number, words)) or any(
        not set(words).isdisjoint(other.cells) for other in lines if other is not line
    ):
        return False
    if len(words) == 1:
        return max(_filled(other.cells) for other in lines[:50]) > 1
    above_header = line is lines[0] and not any(_is_number(cell) for cell in lines[1].cells if cell)
    return above_header and (not lines[1].cells[0] or _filled(lines[1].cells) > len(words))


def _list_columns(lines: list[Line]) -> tuple[int, int, int | None, bool] | None:
    """For a list: its from, to and value columns, and whether it has a header."""
    header = [cell.casefold() for cell in lines[0].cells]
    origins = [at for at, name in enumerate(header) if _FROM.fullmatch(name)]
    targets = [at for at, name in enumerate(header) if _TO.fullmatch(name)]
    if len(lines) > 1 and {cells[0].casefold() for _, cells in lines[1:]} == set(header[1:]):
        return None  # The header names the rows' states, so this is a square.
    if origins and targets:
        others = [at for at in range(len(header)) if at not in (origins[0], targets[0])]
        named = [at for word in _VALUE_NAMES for at in others if re.fullmatch(word, header[at])]
        if len(others) > 1 and not named:
            raise MarkovError(
                f"Which of {listing([lines[0].cells[at] for at in others], joiner='or')} holds the "
                "values? Name that column “probability” or “count”."
            )
        return origins[0], targets[0], next(iter(named + others), None), True
    if any(len(line.cells) != 3 for line in lines):
        return None
    has_header = not _is_number(header[2])
    body = [line.cells for line in lines[has_header:]]
    named_targets = not any(_is_number(cells[1]) for cells in body)
    numbered = len(body) > 3 and all(
        cells[0].isdecimal() and cells[1].isdecimal() for cells in body
    )
    numbered = numbered and len({cells[0] for cells in body}) < len(body) and not _ascending(header)
    return (0, 1, 2, has_header) if body and (named_targets or numbered) else None


def _from_list(
    lines: list[Line], origin: int, target: int, value: int | None, has_header: bool
) -> TypedMatrix:
    body = lines[has_header:]
    if body and "" in body[-1].cells and _TOTAL.fullmatch(body[-1].cells[0].casefold()):
        body.pop()
    if not body:
        raise MarkovError("The list has a header and no rows. Add a line for each transition.")
    for number, cells in body:
        if len(cells) <= max(origin, target, value or 0) or not (cells[origin] and cells[target]):
            raise MarkovError(f"Line {number} lacks a state or a value. Give from, to and value.")
    ours = lines[0].cells == OUR_LIST_HEADER
    seen = Counter(cells[at] for at in (origin, target) for _, cells in body)
    spelling, notes, _ = spellings(seen, False if ours else None)
    states = tuple(dict.fromkeys(spelling[name] for name in seen))
    places = {state: at for at, state in enumerate(states)}
    positions = {name: places[state] for name, state in spelling.items()}
    rows: list[dict[int, str]] = [{} for _ in states]
    for number, cells in body:
        row, column = rows[positions[cells[origin]]], positions[cells[target]]
        text = "1" if value is None else cells[value]
        parse_probability(text, f"Line {number}")
        if column in row and not (text.isdecimal() and row[column].isdecimal()):
            raise MarkovError(
                f"Line {number} repeats {quoted(cells[origin])} to {quoted(cells[target])}. "
                "Keep one line for each pair."
            )
        row[column] = str(int(text) + int(row[column])) if column in row else text
    rowless = tuple(at for at, row in enumerate(rows) if not row)
    return TypedMatrix(
        distinct_labels(map(unguarded, states)), rows, rowless, True, () if ours else tuple(notes)
    )


def _without_totals(lines: list[Line]) -> list[Line]:
    """Drop a last row or column that is named like a total, unless it is plainly a state."""
    header, last = lines[0].cells, lines[-1].cells
    row_total = len(lines) > 2 and bool(_TOTAL.fullmatch(last[0].casefold()))
    column_total = len(header) > 2 and bool(_TOTAL.fullmatch(header[-1].casefold()))
    if row_total and column_total and not _ends_in_its_sum(last[1:]):
        return lines
    if column_total:
        lines = [Line(number, cells[:-1]) for number, cells in lines]
    return lines[:-1] if row_total else lines


def _ends_in_its_sum(cells: Sequence[str]) -> bool:
    if len(cells) < 3 or not all(map(_is_number, cells)):
        return False
    total = _total(cells[-1:])
    return total >= 1 - MOST_ROUNDING and abs(_total(cells[:-1]) / total - 1) <= MOST_ROUNDING


def _ascending(cells: Sequence[str]) -> bool:
    """Could these numbers be the names of states?"""
    whole = all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(low) < int(high) for low, high in pairwise(cells))


def _mostly_words(cells: Sequence[str]) -> bool:
    return 2 * sum(not _is_number(cell) for cell in cells) > _filled(cells)


def _headings(lines: list[Line]) -> tuple[bool, bool]:
    """Is the first row a header, and is the first column the rows' names?"""
    top, side = lines[0].cells, [line.cells[0] for line in lines]
    width = max(len(line.cells) for line in lines)
    if len(lines) > 1 and len(top) == len(lines) - 1 == width - 1 and set(top) == set(side[1:]):
        return True, True  # R and pandas print no corner cell.
    same_names = (
        len(lines) > 1 and sorted(top[1:]) == sorted(side[1:]) and len(set(top[1:])) == len(top) - 1
    )
    if same_names and all(top[1:]) and not (top[0] and _is_number(top[0])):
        return True, True
    if len(lines) == width and top[0] and _is_number(top[0]):
        return False, False
    header, labelled = _mostly_words(top[1:] or top), _mostly_words(side[1:] or side)
    if len(lines) == 1:
        return False, labelled and width > 1
    if not header and len(lines) == width + 1 - labelled:
        header = _ascending(top[labelled:])
    if not labelled and len(lines) - header == width - 1 and _ascending(side[header:]):
        labelled = header or _names_its_rows(lines)
    return header, labelled


def _names_its_rows(lines: Sequence[Line]) -> bool:
    """A numbered first column holds names if the last row sums to 1 without it."""
    rest = lines[-1].cells[1:]
    return all(map(_is_number, rest)) and abs(_total(rest) - 1) <= MOST_ROUNDING


def _total(cells: Sequence[str]) -> Fraction:
    return exact_sum(parse_number(cell) for cell in cells if cell not in _ZERO)


def _from_square(lines: list[Line]) -> TypedMatrix:
    header, labelled = _headings(lines)
    body = lines[header:]
    if not body:
        raise MarkovError("The matrix has a header and no rows. Add a row for each state.")
    values = [cells[labelled:] for _, cells in body]
    width = max(map(len, values))
    for (number, _), cells in zip(body, values, strict=True):
        if len(cells) != len(values[0]):
            raise MarkovError(
                f"Line {number} has {counted(len(cells), 'value')} and line {body[0].number} has "
                f"{len(values[0])}. Give every row one value for each state."
            )
    rows = [unguarded(cells[0]) for _, cells in body] if labelled else []
    columns = [unguarded(cell) for cell in lines[0].cells[-width:]] if header and width else []
    if "" in rows:
        raise MarkovError(
            f"Line {body[rows.index('')].number} names no state. Name it or delete it."
        )
    if (header and not labelled and len(lines[0].cells) != width) or (
        header and len(columns) != width
    ):
        raise MarkovError(
            f"The header has {counted(len(lines[0].cells), 'name')} for "
            f"{counted(width, 'column')}. Give one name for each state."
        )
    if len(body) != width and not (rows and columns):
        raise _not_square(body, values, rows)
    states, row_places, column_places = _matched(rows, columns, width)
    cells_by_state: list[dict[int, str]] = [{} for _ in states]
    for place, cells in zip(row_places, values, strict=True):
        placed = zip(column_places, cells, strict=True)
        cells_by_state[place] = {at: text for at, text in placed if text not in _ZERO}
    rowless = tuple(sorted(set(range(len(states))) - set(row_places)))
    return TypedMatrix(states, cells_by_state, rowless, lines[0].cells[0] == ROWS_ARE_FROM)


def _matched(
    rows: list[str], columns: list[str], width: int
) -> tuple[tuple[str, ...], Sequence[int], Sequence[int]]:
    """The states, and which of them each row and each column stands for."""
    distinct_labels(rows), distinct_labels(columns)
    both = {*rows, *columns}
    key = (
        str
        if len({name.casefold() for name in both}) < max(len(rows), len(columns))
        else str.casefold
    )
    row_keys, column_keys = list(map(key, rows)), list(map(key, columns))
    if not set(row_keys) & set(column_keys) and (len(rows) == width or not rows):
        numbered = all(name.isdecimal() for name in rows) and not all(
            re.fullmatch(r"[VX]\d+", name) for name in columns
        )
        names = (columns if numbered else rows) or rows or columns or list(map(str, range(width)))
        return tuple(names), range(width), range(width)
    names, keys = (rows, row_keys) if len(rows) >= len(columns) else (columns, column_keys)
    places = {name: at for at, name in enumerate(keys)}
    for name in (*rows, *columns):
        if key(name) not in places:
            raise MarkovError(
                f"{quoted(name)} names only a row or only a column. Use the same names in both."
            )
    return tuple(names), [places[name] for name in row_keys], [places[name] for name in column_keys]


def _not_square(body: list[Line], values: list[list[str]], names: list[str]) -> MarkovError:
    """Say what shape the (first) table has, and which of its rows fall short."""
    repeats = [at for at, name in enumerate(names) if at and name == names[0]]
    first = values[: repeats[0] if repeats else None]
    shape = f"{counted(len(first), 'row')} of {counted(len(first[0]), 'value')}"
    message = f"The table has {shape}, but a chain needs one row and one column for each state."
    if all(_is_number(cell) for row in first for cell in row):
        sums = list(map(_total, first))
        whole = 100 if max(sums) > 2 else 1
        short = {at: total for at, total in enumerate(sums) if total < whole * 0.98}
        if short and max(sums) <= whole * 1.02:
            which = listing([names[at] if names else at + 1 for at in short], most=3)
            low, high = (format_number(end(short.values())) for end in (min, max))
            message += f" Rows {which} are short: they sum to {low} to {high}, not {whole}."
    if repeats:
        message += f" A second table starts at line {body[repeats[0]].number}."
    return MarkovError(f"{message} Keep one square table, or add a header that names each column.")
