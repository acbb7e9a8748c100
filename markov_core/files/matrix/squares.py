"""A matrix written as a square, with or without its states' names and From and To headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, zip_longest

from markov_core.chain.editing.review import MOST_ROUNDING, transposed_rows
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.export.spreadsheet import unguarded
from markov_core.files.matrix.typed import FROM, TO, Cells, Grid, TypedMatrix, lateness
from markov_core.files.table.cells import DASHES, ZERO, is_value
from markov_core.files.table.margins import TOTAL, filled, find_margins, names_numbers, written
from markov_core.labels import distinct_labels
from markov_core.probabilities import exact_sum, format_number, parse_number

_NOUN = r"[ _](?:states?|ratings?|grades?|status|class|node)"
_SIDE = rf"((?:{FROM}|{TO}|current|present|today)(?:{_NOUN})?)(?: ?\((?:row|col)\w*\))?"
_HEADING = re.compile(  # A word such as "New" may name a state, so it needs a noun or its pair.
    rf"(?i)\W*(?=(?:from|to|today|tomorrow)\b|\w+{_NOUN}|.*[/\\]){_SIDE}(?:\W+{_SIDE})?\W*"
)


def square_matrix(rows: Grid) -> TypedMatrix:
    """The matrix in these rows, a row for each line of the file."""
    rows, said = _without_headings(rows)
    top, first, end, notes = find_margins(rows := without_empty_columns(rows), None)
    if not (places := written(rows, range(first, end))):
        raise MarkovError("The matrix is empty. Give a row of numbers for each state.")
    body = [rows[at] for at in places]
    for at, row in zip(places, body, strict=True):
        if len(row) != len(body[0]):
            raise MarkovError(
                f"Line {at + 1} has {counted(len(row), 'value')} and line {places[0] + 1} has "
                f"{len(body[0])}. Give every row one value for each state."
            )
    origins, targets, values, left_out = _parts([] if top is None else rows[top], body)
    # A lone heading above the names is the columns'; any other is the rows'.
    by_rows = said and said[1] == (said[2] or said[0] >= (first if top is None else top))
    for names, is_side in ((targets, False), (origins, True)):  # Such as "From A" and "To A".
        prefixes = {re.sub(r"[ _:.].+", "", name.lower()) for name in names}
        if names[1:] and prefixes in ({"from"}, {"to"}) and {*origins}.isdisjoint(targets):
            names[:] = [re.sub(r"^\w+?[ _:.]+", "", name) for name in names]
            by_rows = (prefixes == {"from"}) == is_side
    if len(values) != len(values[0]) and not (targets and 0 < len({*origins}) == len(origins)):
        raise _not_square(values, origins, places)
    return _placed(values, origins, targets, by_rows).noting(*left_out, *notes).without_unused()


def without_empty_columns(rows: Grid) -> Grid:
    """A title fills no column. In a bare square, an empty column holds zeros."""
    table = [row for row in rows if (cells := filled(row))[1:] or any(map(is_value, cells))]
    columns = list(zip_longest(*table, fillvalue=""))
    used = [at for at, column in enumerate(columns) if any(column)]
    if len(used) in (0, len(columns)) or (
        len(table) == len(columns) and all(map(is_value, table[0]))
    ):
        return rows
    return [[row[at] for at in used if at < len(row)] for row in rows]


def _without_headings(rows: Grid) -> tuple[Grid, tuple[int, bool, bool] | None]:
    """Also the last From or To: its line, whether it is From, and whether it opens a pair."""
    seen, width, said = Counter(chain.from_iterable(rows)), len([[], *filter(any, rows)][-1]), None
    words = (cell for cell, count in seen.items() if count == 1 and not cell[-1:].isdigit())
    headings = {c: each for c in words if (each := _HEADING.fullmatch(c))}
    sides = [side for each in headings.values() for side in each.groups("")]
    rows, first = list(rows), min([0, *map(lateness, sides)])  # After "previous", "current" is To.
    for at, row in enumerate(rows if headings else ()):
        rest = [cell for cell in row if cell not in headings and cell not in ("\\", "/")]
        found = [headings[cell] for cell in row if cell in headings]
        worded = 2 * sum(seen[c] == 1 and not is_value(c) for c in rest) >= max(len(rest), 1)
        if found and (not worded or (row[0] in headings and len(row) == width)):
            turned = re.search(r"(?i)(→|\(col).*(↓|\(row)", " ".join(each[0] for each in found))
            said = (
                at,
                (lateness(found[0][1]) <= first) != bool(turned),
                any([found[0][2], *found[1:]]),
            )
            rows[at] = [c * (c in rest) for c in row] if len(row) <= width else rest
    return rows, said


def _parts(header: list[str], body: Grid) -> tuple[list[str], list[str], Grid, list[str]]:
    """The rows' names, the columns' names, the values, and notes of what was left out."""
    if len(header) > len(body[0]):
        sizes = f"{counted(len(header), 'name')} for {counted(len(body[0]), 'column')}"
        raise MarkovError(f"The header has {sizes}. Give one name for each state.")
    on_right = all(is_value(row[0]) and not is_value(row[-1]) for row in body)
    gap = [""] * (len(body[0]) - len(header))  # R prints no corner cell.
    grid = [header + gap if on_right else gap + header] * bool(header) + body
    columns = [list(column) for column in zip(*grid, strict=True)]
    columns = columns[-1:] + columns[:-1] if on_right else columns
    if columns[2:] and all(name in header and not is_value(name) for name in columns[1][1:]):
        del columns[: bool(header)]  # Row numbers, or a heading, stand before the names.
    named = columns[1:] and names_numbers(columns[0], columns[1:])
    origins = [unguarded(name) for name in columns.pop(0)[bool(header) :]] if named else []
    targets, notes = [unguarded(column.pop(0)) for column in columns if header], []
    for at in (-1, -1, 0):
        if targets[2:] and _is_extra(targets[at], columns, at, origins):
            notes += [f"Left out the totals or remarks under {quoted(name := targets.pop(at))}."]
            del columns[at]
            if origins and origins[at] == name:
                for line in (origins, *columns):
                    del line[at]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if columns[2:] and ends_in_totals(rows) and ends_in_totals(columns):  # Whatever their name.
        origins, targets, rows = origins[:-1], targets[:-1], [row[:-1] for row in rows[:-1]]
        notes += ["Left out the last row and the last column, which hold the totals of the others."]
    if "" in origins + targets:
        raise MarkovError("A row or a column of the matrix names no state. Name it or delete it.")
    return origins, targets, rows, notes


def _is_extra(name: str, columns: Grid, at: int, origins: list[str]) -> bool:
    """The column holds totals, remarks, or how many cases each row of shares rests on."""
    rest = list(zip(*(columns[:-1] if at else columns[1:]), strict=True))
    if re.fullmatch(f"{TOTAL}|All", name):
        return name not in origins or sum_to(rest, columns[at])
    if name in origins or len(columns) <= len(rest):
        return False
    least = min(_total([cell]) for cell in columns[at])
    sizes = any(least > whole / 50 and sum_to(rest, [f"{whole}"] * len(rest)) for whole in (1, 100))
    return sizes or not any(map(is_value, filled(columns[at])))


def sum_to(rows: Sequence[Sequence[str]], totals: Sequence[str]) -> bool:
    """Whether each row's numbers add up to its total, but for rounding."""
    pairs = ((_total(row), _total([total])) for row, total in zip(rows, totals, strict=True))
    return all(abs(a - b) <= MOST_ROUNDING * b for a, b in pairs) and bool(_total(totals))


def ends_in_totals(rows: Grid) -> bool:
    return sum_to([row[:-1] for row in rows], [row[-1] for row in rows])


def _total(cells: Sequence[str]) -> Fraction:
    return exact_sum(
        parse_number(cell) for cell in cells if cell not in (*ZERO, "*") and is_value(cell)
    )


def _placed(values: Grid, rows: list[str], columns: list[str], by_rows: bool | None) -> TypedMatrix:
    states, origins, targets = _matched(rows, columns, len(values[0]))
    typed = {
        at: dict(zip(targets, row, strict=True)) for at, row in zip(origins, values, strict=True)
    }
    struck = all(row.get(at) in (*DASHES, "*") for at, row in typed.items())
    cells: Cells = [
        {
            to: c
            for to, c in typed.get(at, {}).items()
            if c not in ZERO and not (struck and to == at)
        }
        for at in range(len(states))
    ]
    notes = []
    if by_rows is False:
        cells, origins, targets = transposed_rows(cells), targets, origins
        notes += ["Transposed, because the headings say that the columns are “from”."]
    if strays := [states[at] for at in sorted({*origins} - {*targets})]:
        notes += [f"Nothing leads to {listing(strays)} in the file."]
    rowless = tuple(sorted({*range(len(states))} - {*origins}))
    return TypedMatrix(states, cells, rowless, by_rows is not None, None, (*notes,), struck)


def _matched(
    rows: list[str], columns: list[str], width: int
) -> tuple[tuple[str, ...], Sequence[int], Sequence[int]]:
    """The states, and which of them each row and each column stands for."""
    keys = {name: unicodedata.normalize("NFC", name).casefold() for name in rows + columns}
    if len({*keys.values()}) < max(len(distinct_labels(each)) for each in (rows, columns)):
        keys = {name: name for name in keys}  # Such as Aa and aa.
    if {*map(keys.get, rows)}.isdisjoint(map(keys.get, columns)) and len(rows) in (0, width):
        numbered = all(map(str.isdecimal, rows)) and columns[:1] not in (["V1"], ["X1"])
        names = (columns if numbered else rows) or rows or list(map(str, range(width)))
        # Columns may be headed by the first letters of the rows' names, in another order.
        full = [at for c in columns for at, row in enumerate(rows) if row.startswith(c.rstrip("."))]
        return tuple(names), range(width), full if sorted(full) == [*range(width)] else range(width)
    names = max(rows, columns, key=len)
    places = {keys[name]: at for at, name in enumerate(names)}
    if odd := next((name for name in keys if keys[name] not in places), None):
        raise MarkovError(
            f"{quoted(odd)} names only a row or only a column. Use the same names in both."
        )
    return tuple(names), [places[keys[n]] for n in rows], [places[keys[n]] for n in columns]


def _not_square(values: Grid, names: list[str], places: list[int]) -> MarkovError:
    """Say what shape the (first) table has, and which of its rows fall short."""
    height = names.index(names[0], 1) if names[1:] and names[0] in names[1:] else len(values)
    shape = f"{counted(height, 'row')} of {counted(len(values[0]), 'value')}"
    message = f"The table has {shape}, but a chain needs one row and one column for each state."
    sums = dict(zip(names or range(1, height + 1), map(_total, values[:height]), strict=False))
    whole = 100 if max(sums.values()) > 2 else 1
    short = {name: total for name, total in sums.items() if total < whole * 0.98}
    if short and max(sums.values()) <= whole * 1.02:
        low, high = (format_number(end(short.values())) for end in (min, max))
        message += f" Rows {listing([*short], 3)} are short: they sum to {low} to {high}."
    message += "".join(f" A second table starts at line {at + 1}." for at in places[height:][:1])
    return MarkovError(f"{message} Keep one square table, or add a header that names each column.")
