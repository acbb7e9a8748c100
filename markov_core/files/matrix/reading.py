"""Reading a chain from a matrix in a file or in pasted text."""

import re
from collections.abc import Sequence
from fractions import Fraction

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, listing
from markov_core.files.matrix.exported import exported_csv, exported_square
from markov_core.files.matrix.lettered import lettered
from markov_core.files.matrix.lists import list_columns, listed_matrix
from markov_core.files.matrix.literals import dictionary_grid, literal_grid
from markov_core.files.matrix.printouts import (
    in_plain_type,
    unwrapped,
    with_spaced_names,
    without_annotations,
    without_console,
    without_factor,
)
from markov_core.files.matrix.squares import square_matrix, without_empty_columns, without_remarks
from markov_core.files.matrix.typed import Line, TypedMatrix, is_value
from markov_core.files.matrix.values import chain_of
from markov_core.files.source import Source
from markov_core.files.table.body import filled, headings
from markov_core.files.table.decoding import decode
from markov_core.files.table.formats import is_prose
from markov_core.files.table.margins import table_lines
from markov_core.files.table.separators import find_separator, split_rows
from markov_core.files.table.unpacking import unpacked
from markov_core.files.table.words import WHO_OR_WHEN, words
from markov_core.files.table.workbook import is_workbook, read_sheet
from markov_core.probabilities import format_cell, parse_number

MAX_LINES = 1_000_000
_OPENING = 1 << 16
_LONGEST_CODE = 1 << 22
_FOR_FIT = (
    "This looks like observations, such as a log or a panel, rather than a matrix. "
    "Open it on the Fit page, or with read_sequences."
)


def read_matrix(
    file: object, values: str | None = None, sheet: str | None = None, by_columns: bool = False
) -> MarkovChain | ContinuousChain:
    r"""The chain whose matrix is in a file. `chain.notes` lists whatever was changed or assumed.

    Rates give a `ContinuousChain`. They are known by a negative diagonal or a "rate" heading.
    Other values are probabilities if they sum to 1, percent if they sum to 100, and otherwise
    counts if all are whole. If only half or more of the rows sum to 100, `Undecided` asks.

    A row or column of totals is dropped, and so is a state whose row and column are all zeros. A
    state that has a column but no row, or a row with no counts, becomes absorbing. In a list, words
    that differ only in case are one state. A row is rescaled if its sum is off by printed rounding:
    half a last digit for each non-zero decimal cell, and at most 0.02.

    Args:
        file: A path, bytes, an open file or a DataFrame. It may hold a square, a from,to,value
            list, a list of links, code in Python, R, MATLAB or LaTeX, or a saved chain.
        values: "probabilities", "percent", "counts" or "rates".
        sheet: A workbook's sheet; by default the first that holds more than notes.
        by_columns: Take the columns as "from", where neither headings nor sums say which is.

    >>> read_matrix(b"to/from,sun,rain\nsun,9,1\nrain,1,3").matrix
    array([[0.9 , 0.1 ],
           [0.25, 0.75]])
    """
    found = open_matrix(Source.of(file), values, sheet, by_columns)
    if isinstance(found, str):
        from markov_core.document.saved import saved_model  # It lays out a diagram, which is slow.

        model = saved_model(found)
        return model.continuous if model.chain.is_continuous else model.discrete
    return found


def open_matrix(
    source: Source, values: str | None, sheet: str | None, by_columns: bool, rates: bool = False
) -> MarkovChain | ContinuousChain | str:
    """As `read_matrix`, but a saved chain, which holds more than a matrix, is left as text.

    With `rates`, a matrix that has nothing on its diagonal is expected to hold rates.
    """
    if source.frame is not None:
        source = Source.pasted(source.frame.to_csv(index="from" not in source.frame))
    if (source := unpacked(source)).read(4) == b"PAR1":
        raise MarkovError(_FOR_FIT)
    if is_workbook(source):
        rows, _, notes = read_sheet(source, sheet)
        matrix = _typed(rows)
        return chain_of(matrix._replace(notes=(*notes, *matrix.notes)), values, by_columns, rates)
    text, _ = decode(source.read(), source.encoding)
    if (found := exported_csv(text)) is None and len(text) < _LONGEST_CODE:
        text = without_console(text)
    if re.match(r'\s*\[\s*\{\s*"', text):
        raise MarkovError(_FOR_FIT)
    if re.match(r'(?:\s*//.*\n)?\s*\{\s*"', text) and not dictionary_grid(text):
        return text
    if found is None and len(text) < _LONGEST_CODE:
        text, factor = without_factor(in_plain_type(text))
        expected = values == "rates" or (rates and not values)
        if factor == 1 and (family := lettered(text, expected, by_columns)):
            raise family
        found = _of_printout(text, factor)
    found = _of_table(text) if found is None else found
    return chain_of(found, values, by_columns, rates) if isinstance(found, TypedMatrix) else found


def _of_printout(text: str, factor: Fraction) -> TypedMatrix:
    if rows := literal_grid(text):
        matrix = (rows[1:] and exported_square(rows)) or _typed(unwrapped(rows))
    else:
        text, notes = without_annotations(text)
        matrix = _of_table(text)
        matrix = matrix._replace(notes=(*notes, *matrix.notes))
    if factor == 1:
        return matrix
    cells = [
        {at: format_cell(factor * parse_number(c)) for at, c in r.items()} for r in matrix.cells
    ]
    return matrix._replace(cells=cells)


def _of_table(text: str) -> TypedMatrix:
    if is_prose(text):
        raise MarkovError("This looks like prose rather than a matrix. Open it on the Text page.")
    end = re.compile(r"[\r\n]|\Z").search(text, _OPENING)
    opening = text[: end.start()] if end else text
    numeric = re.findall(r"(?m)^sep=.*|^.*[0-9]\W{0,9}$", opening)  # A title may have other marks.
    separator = find_separator(_closed_up("\n".join(numeric) if numeric[1:] else opening))
    if len(opening) < len(text):
        height = max(text.count("\n"), text.count("\r"))
        lines = _lines(split_rows(opening + '"' * (opening.count('"') % 2), separator))
        if height > MAX_LINES or (not list_columns(lines) and _is_observations(lines, height)):
            raise MarkovError(_FOR_FIT)
    if separator == " ":
        return _typed(with_spaced_names(unwrapped(split_rows(_closed_up(text), separator))))
    rows = split_rows(text, separator)
    if not separator:  # Identical rows can pass for one repeated label.
        rows = [r[0].split() if r and is_value(r[0].rpartition(" ")[2]) else r for r in rows]
    return _typed(rows)


def _closed_up(text: str) -> str:
    """Without the spaces inside numbers such as 1 / 4 and 25 %."""
    return re.sub(r"(?<=\d) (?:(/) (?=\d)|(%)(?= *(?:[\d.\r\n]|$)))", r"\1\2", text)


def _lines(rows: Sequence[list[str]]) -> list[Line]:
    if not (places := table_lines(rows, numeric=True)):
        raise MarkovError("The matrix is empty. Give a row of numbers for each state.")
    return without_empty_columns([Line(at + 1, rows[at]) for at in places])


def _typed(rows: Sequence[list[str]]) -> TypedMatrix:
    lines = _lines(rows)
    if columns := list_columns(lines):
        return listed_matrix(lines, columns)
    if _is_observations(lines := without_remarks(lines), len(lines)):
        raise MarkovError(_FOR_FIT)
    return _without_unused(square_matrix(lines, rows[: lines[0].number - 1]))


def _is_observations(lines: Sequence[Line], height: int) -> bool:
    """It has words or dates where the numbers belong, or far more rows than a square."""
    rows = [filled(cells[:50]) for _, cells in lines[2:30]]
    worded = sum(sum(not is_value(cell) for cell in row) > 1 for row in rows)
    width, top = max(len(cells) for _, cells in lines), lines[0].cells
    if height > width + 1 and headings(top) > 1 and any(words(c) & WHO_OR_WHEN for c in top[:2]):
        return True
    if 2 * worded > max(len(rows), 3) or height > 3 * width + 5:
        return True
    return height > 2 and not any(is_value(cell) for row in rows for cell in row)


def _without_unused(matrix: TypedMatrix) -> TypedMatrix:
    """A scale's grade that nobody held has a row and a column of zeros."""
    used: set[int] = set()
    for at, row in enumerate(matrix.cells):
        for column, text in row.items():
            if not (at in used and column in used) and (not is_value(text) or parse_number(text)):
                used |= {at, column}
    if len(used) in (0, len(matrix.states)):
        return matrix
    places = {old: new for new, old in enumerate(sorted(used))}
    unused = listing([name for at, name in enumerate(matrix.states) if at not in used], 30)
    return matrix._replace(
        states=tuple(matrix.states[at] for at in places),
        cells=[
            {places[to]: c for to, c in matrix.cells[at].items() if to in used} for at in places
        ],
        rowless=tuple(places[at] for at in matrix.rowless if at in used),
        notes=(*matrix.notes, f"Left out {unused}: nothing enters or leaves."),
    )
