"""A matrix written as a square, with or without its states' names."""

import math
import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.chain.editing.review import MOST_ROUNDING, transposed_rows
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.directions import without_headings
from markov_core.files.matrix.typed import DASHES, ZERO, Line, TypedMatrix, ascending, is_value
from markov_core.files.table.body import TOTAL, filled
from markov_core.labels import distinct_labels
from markov_core.probabilities import exact_sum, format_number, parse_number


def square_matrix(lines: list[Line], above: Sequence[Sequence[str]]) -> TypedMatrix:
    """`above` are the titles, which may say From or To."""
    lines, by_rows = without_headings(lines, above)
    lines, notes = _without_totals(_tidied(lines))
    header, labelled = _names_given(lines)
    body = lines[header:]
    if not body:
        raise MarkovError("The matrix has a header and no rows. Add a row for each state.")
    values = [cells[labelled:] for _, cells in body]
    width = len(values[0])
    for (number, cells), row in zip(body, values, strict=True):
        if len(row) != width:
            raise MarkovError(
                f"Line {number} has {counted(len(row), 'value')} and line {body[0].number} has "
                f"{width}. Give every row one value for each state."
            )
        if labelled and not cells[0]:
            raise MarkovError(f"Line {number} names no state. Name it or delete it.")
    rows = [unguarded(cells[0]) for _, cells in body] if labelled else []
    columns = [unguarded(cell) for cell in lines[0].cells[-width:]] if header and width else []
    if header and not 0 <= len(lines[0].cells) - width <= labelled:
        raise MarkovError(
            f"The header has {counted(len(lines[0].cells), 'name')} for "
            f"{counted(width, 'column')}. Give one name for each state."
        )
    if (sizes := _column_of_sizes(rows, columns, values)) is not None:
        notes += (f"Left out the column {quoted(columns.pop(sizes))}, which holds no shares.",)
        values, width = [row[:sizes] + row[sizes + 1 :] for row in values], width - 1
    if len(body) != width and not (rows and columns and len(set(rows)) == len(rows)):
        raise _not_square(body, values, rows)
    return _placed(values, rows, columns, by_rows, notes)


def _placed(
    values: list[list[str]],
    rows: list[str],
    columns: list[str],
    by_rows: bool | None,
    notes: tuple[str, ...],
) -> TypedMatrix:
    states, origins, targets = _matched(rows, columns, len(values[0]))
    cells: list[dict[int, str]] = [{} for _ in states]
    for at, row in zip(origins, values, strict=True):
        cells[at] = {
            to: c for to, c in zip(targets, row, strict=True) if c in DASHES or c not in ZERO
        }
    struck = all(cells[at].get(at) in (*DASHES, "*") for at in origins)
    cells = [
        {to: c for to, c in row.items() if c not in DASHES and not (struck and to == at)}
        for at, row in enumerate(cells)
    ]
    if by_rows is False:
        cells, origins, targets = transposed_rows(cells), targets, origins
        notes += ("Transposed, because the headings say that the columns are “from”.",)
    if strays := [states[at] for at in sorted({*origins} - {*targets})]:
        notes += (f"Nothing leads to {listing(strays)} in the file.",)
    rowless = tuple(sorted(set(range(len(states))) - set(origins)))
    return TypedMatrix(states, cells, rowless, by_rows is not None, None, notes, struck)


def _tidied(lines: list[Line]) -> list[Line]:
    """With a line for each row, and any names on the left."""
    if not lines:
        raise MarkovError("The matrix has a header and no rows. Add a row for each state.")
    lines = without_empty_columns(lines)
    if not lines[1:]:
        return _cut_into_rows(lines[0])
    if lines[2:] and _names_an_index(lines[1].cells, lines[0].cells, lines[2].cells):
        return [lines[0], *lines[2:]]
    if all(is_value(c[0]) and not is_value(c[-1].strip("*")) for _, c in lines[1:]):
        width = len(lines[-1].cells)  # The rows' names are on their right.
        return [Line(n, [c[-1], *c[:-1]] if len(c) == width else c) for n, c in lines]
    return lines


def _names_an_index(cells: list[str], header: list[str], below: list[str]) -> bool:
    """pandas prints the name of the rows on a line of its own."""
    alone = cells[0] not in header and not is_value(cells[0]) and not any(cells[1:])
    return alone and below[0] in header[1:]


def _cut_into_rows(line: Line) -> list[Line]:
    """Copied from a PDF file, a matrix of probabilities often comes as one line."""
    number, cells = line
    size = math.isqrt(len(cells))
    rows = [cells[at : at + size] for at in range(0, len(cells), size)]
    whole = size * size == len(cells) and all(map(is_value, cells)) and _sum_to(1, rows)
    return [Line(number, row) for row in rows] if whole else [line]


def _column_of_sizes(rows: list[str], columns: list[str], values: list[list[str]]) -> int | None:
    """A paper may give, first or last, how many cases each row of shares rests on."""
    if len(columns) > len(rows) > 1 and all(is_value(c) for row in values for c in row):
        for at in (len(columns) - 1, 0):
            rest = [row[:at] + row[at + 1 :] for row in values]
            if columns[at] not in rows and any(
                _sum_to(whole, rest) and not any(_sum_to(whole, [row]) for row in values)
                for whole in (1, 100)
            ):
                return at
    return None


def _sum_to(whole: int, rows: Sequence[Sequence[str]]) -> bool:
    return all(abs(_total(row) / whole - 1) <= MOST_ROUNDING for row in rows)


def without_empty_columns(lines: list[Line]) -> list[Line]:
    width = max(len(line.cells) for line in lines)
    used = [at for at in range(width) if any(any(cells[at : at + 1]) for _, cells in lines)]
    if len(used) == width or (len(lines) == width and all(map(is_value, lines[0].cells))):
        return lines  # In a bare square, an empty column is a column of zeros.
    return [Line(number, [cells[at] for at in used if at < len(cells)]) for number, cells in lines]


def without_remarks(lines: list[Line]) -> list[Line]:
    """Drop the columns of words that follow a square whose header names its rows."""
    header, body = lines[0].cells, [cells for _, cells in lines[1:]]
    names = {cells[0] for cells in body}
    if not body or not names <= set(header[1:]) or any(len(c) > len(header) for c in body):
        return lines
    end = len(header)
    while header[end - 1] not in names and not any(
        cell and is_value(cell) for cells in body for cell in cells[end - 1 : end]
    ):
        end -= 1
    return [Line(number, cells[:end]) for number, cells in lines]


def _without_totals(lines: list[Line]) -> tuple[list[Line], tuple[str, ...]]:
    """Drop a last row or column that is named like a total, unless it is plainly a state."""
    header, last = lines[0].cells, lines[-1].cells
    row, column = (
        len(many) > 2 and bool(TOTAL.fullmatch(name) or name == "All")
        for many, name in ((lines, last[0]), (header, header[-1]))
    )
    if not (row or column) or (row and column and not ends_in_totals(lines)):
        return lines, ()
    kept = [Line(number, cells[: len(cells) - column]) for number, cells in lines]
    return kept[: len(kept) - row], ("Left out the totals.",)


def ends_in_totals(lines: Sequence[Line]) -> bool:
    """Whether the last value of each row below the header is the sum of its others."""
    rows = [cells[1:] for _, cells in lines[1:] if cells[2:] and all(map(is_value, cells[1:]))]
    sums = [(_total(row[:-1]), _total(row[-1:])) for row in rows]
    agreed = all(abs(found - given) <= MOST_ROUNDING * given for found, given in sums)
    return agreed and any(given >= 1 - MOST_ROUNDING for _, given in sums)


def _mostly_words(cells: Sequence[str]) -> bool:
    return 2 * sum(not is_value(cell) for cell in cells) > len(filled(cells))


def _names_given(lines: list[Line]) -> tuple[bool, bool]:
    """Whether the first row and the first column hold names, which may well be numbers."""
    top, side = lines[0].cells, [line.cells[0] for line in lines]
    width = max(len(line.cells) for line in lines)
    if len(top) == width - 1 or not (top[0] and is_value(top[0])):  # R prints no corner cell.
        names = top[len(top) == width :]
        few, many = sorted([set(names), set(side[1:])], key=len)
        if few and few <= many and all(names) and len(set(names)) == len(names):
            return True, True
    if len(lines) == width and top[0] and is_value(top[0]):
        return False, False
    header, labelled = _mostly_words(top[1:] or top), _mostly_words(side[1:] or side)
    if len(lines) == 1:
        return False, labelled and width > 1
    if not header and len(lines) == width + 1 - labelled:
        header = ascending(top[labelled:])
    if not labelled and len(lines) - header == width - 1 and ascending(side[header:]):
        labelled = header or _names_its_rows(lines)
    return header, labelled


def _names_its_rows(lines: Sequence[Line]) -> bool:
    """A numbered first column holds names if the last row sums to 1 without it."""
    rest = lines[-1].cells[1:]
    return all(map(is_value, rest)) and _sum_to(1, [rest])


def _total(cells: Sequence[str]) -> Fraction:
    return exact_sum(parse_number(cell) for cell in cells if cell not in ZERO)


def _folded(name: object) -> str:
    return unicodedata.normalize("NFC", str(name)).casefold()


def _matched(
    rows: list[str], columns: list[str], width: int
) -> tuple[tuple[str, ...], Sequence[int], Sequence[int]]:
    """The states, and which of them each row and each column stands for."""
    distinct_labels(rows), distinct_labels(columns)
    both = {*rows, *columns}
    exact = len(set(map(_folded, both))) < max(len(rows), len(columns))
    key = str if exact else _folded
    row_keys, column_keys = list(map(key, rows)), list(map(key, columns))
    if not set(row_keys) & set(column_keys) and (len(rows) == width or not rows):
        numbered = all(name.isdecimal() for name in rows) and not all(
            re.fullmatch(r"[VX]\d+", name) for name in columns
        )
        names = (columns if numbered else rows) or rows or columns or list(map(str, range(width)))
        return tuple(names), range(width), _abbreviated(row_keys, column_keys) or range(width)
    names, keys = (rows, row_keys) if len(rows) >= len(columns) else (columns, column_keys)
    places = {name: at for at, name in enumerate(keys)}
    for name in (*rows, *columns):
        if key(name) not in places:
            raise MarkovError(
                f"{quoted(name)} names only a row or only a column. Use the same names in both."
            )
    return tuple(names), [places[name] for name in row_keys], [places[name] for name in column_keys]


def _abbreviated(rows: list[str], columns: list[str]) -> list[int] | None:
    """The row of each column, if the names on one side are the beginnings of the other's."""
    places = [
        at
        for column in columns[:MAX_EDITED_STATES]
        for at, row in enumerate(rows)
        if row.startswith(column.rstrip(".")) or column.startswith(row.rstrip("."))
    ]
    return places if len(places) == len(set(places)) == len(columns) else None


def _not_square(body: list[Line], values: list[list[str]], names: list[str]) -> MarkovError:
    """Say what shape the (first) table has, and which of its rows fall short."""
    repeats = [at for at, name in enumerate(names) if at and name == names[0]]
    first = values[: repeats[0] if repeats else None]
    shape = f"{counted(len(first), 'row')} of {counted(len(first[0]), 'value')}"
    message = f"The table has {shape}, but a chain needs one row and one column for each state."
    if all(is_value(cell) for row in first for cell in row):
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
