"""Reading a chain from a matrix in a file or in pasted text."""

import re

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError
from markov_core.files.matrix.exported import exported_csv, exported_square
from markov_core.files.matrix.lettered import lettered
from markov_core.files.matrix.lists import list_columns, listed_matrix
from markov_core.files.matrix.literals import cut_into_rows, literal_grid, refuse_factor
from markov_core.files.matrix.squares import square_matrix, sum_to, without_empty_columns
from markov_core.files.matrix.typed import Grid, TypedMatrix
from markov_core.files.matrix.values import chain_of
from markov_core.files.source import Source
from markov_core.files.table.cells import Missing, is_value
from markov_core.files.table.decoding import decode
from markov_core.files.table.formats.packed import unpacked
from markov_core.files.table.formats.text_forms import is_prose
from markov_core.files.table.formats.workbook import is_workbook, read_sheet
from markov_core.files.table.margins import filled, find_margins, headings, written
from markov_core.files.table.separators import find_separator, split_rows
from markov_core.files.table.words import WHO_OR_WHEN, words

MAX_LINES = 1_000_000
_OPENING, _LONGEST_CODE = 1 << 16, 1 << 22
_SAVED = re.compile(r'(?:\s*//.*\n)?\s*\{\s*"(?![^"]*"\s*:\s*\{\s*"[^"]*"\s*:\s*[\d.])')
"""JSON, other than a dictionary of rows."""
_CONSOLE = r"(?m)^ *1\.0e[-+]\d+ \*|^>+ [\w.$]+(\(.*| ?(<-|=).*)?\r?$"
"""MATLAB's common factor, or a command after its prompt."""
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
    if is_workbook(source := unpacked(source)):
        rows, _, notes = read_sheet(source, sheet)
        return chain_of(_of_rows(rows).noting(*notes), values, by_columns, rates)
    if source.read(4) == b"PAR1" or re.match(rb'\s*\[\s*\{\s*"', source.read(99)):
        raise MarkovError(_FOR_FIT)
    text, _ = decode(source.read(), source.encoding)
    if _SAVED.match(text):
        return text
    if (found := exported_csv(text)) is not None:
        return chain_of(found, values, by_columns, rates) if isinstance(found, tuple) else found
    if re.search(r"(?m)^#[#>] .*\d\s*\Z", text[-999:]):  # R's output in a report.
        text = re.sub(r"(?m)^#[#>] ", "", text)
    code = text if len(text) < _LONGEST_CODE else ""
    if family := lettered(code, values == "rates" or (rates and not values), by_columns):
        refuse_factor(code)
        raise family
    grid = literal_grid(code) or _split(re.sub(_CONSOLE, "", code) or text)
    found = exported_square(grid) if "\\text{" in code and grid and all(grid) else None
    chain = chain_of(found or _of_rows(grid), values, by_columns, rates)
    if chain.is_continuous or not chain.sparse.diagonal().any():  # These may be rates.
        refuse_factor(code)
    return chain


def _split(text: str) -> Grid:
    """A long file that is no matrix is refused from its first lines."""
    if is_prose(text):
        raise MarkovError("This looks like prose rather than a matrix. Open it on the Text page.")
    opening = text[: text.find("\n", _OPENING) + 1 or None]
    numeric = re.findall(r"(?m)^sep=.*|^.*[0-9]\W{0,9}$", opening)  # A title may have other marks.
    mark = find_separator("\n".join(numeric) if numeric[1:] else opening) or " "
    # The mark may be only in a title or a footnote.
    spaced = [line for line in numeric if mark not in line and re.search(r"\d%? +\.?\d", line)]
    mark = " " if len(spaced) > sum(mark in line for line in numeric) else mark
    if len(opening) < len(text):
        rows = [*filter(any, split_rows(opening + '"' * (opening.count('"') % 2), mark))]
        height = text.count("\n")
        if height > MAX_LINES or (rows and _is_log(rows, height) and not list_columns(*rows)):
            raise MarkovError(_FOR_FIT)
    if mark == "|":  # Markdown marks its cells up. Stata draws bars only around the numbers.
        text = re.sub(r"(?m)(?<![^|\n]) *(\*\*|[`$])([^|\n]+?)\1 *(?=\||\r?$)", r"\2", text)
    if mark != " " and not (mark == "|" and re.search(r"\d  +\d|\.\d+ \d*\.\d", opening)):
        return split_rows(text, mark)
    text = text.replace("|", " ") if mark == "|" else text
    return _with_whole_names(
        split_rows(re.sub(r" (?:(/) (?=\d)|(%)(?<=\d %))", r"\1\2", text), " ")
    )


def _with_whole_names(rows: Grid) -> Grid:
    """Names of several words come apart at the spaces, in the header and on the rows alike."""
    body = {at: row for at, row in enumerate(rows) if row[2:] and all(map(is_value, row[-2:]))}
    names = [" ".join(row[: -len(body)]) for row in body.values()]
    spelled = " ".join(names).split()
    headless = not any(rows[: min(body, default=0)]) and not any(map(is_value, spelled))
    headed = [at for at, row in enumerate(rows) if row[-len(spelled) :] == spelled]
    if " " in "".join(names) and (headless or headed):
        rows = [names if at in headed else row for at, row in enumerate(rows)]
        for name, (at, row) in zip(names, body.items(), strict=True):
            rows[at] = [name, *row[-len(body) :]]
    return rows


def _of_rows(rows: Grid) -> TypedMatrix:
    """The rows as a list if they make one, and otherwise as a square."""
    header, first, end, notes = find_margins(rows := without_empty_columns(rows), Missing(()))
    places = written(rows, range(first if header is None else header, end))
    lines = {at + 1: rows[at] for at in places}
    top, *body = lines.values() or [[]]
    numbered = all(len(r) == 4 and r[0].isdecimal() and not is_value(r[2]) for r in body[1:])
    if numbered and body[1:] and not any(top[:-3]):  # As R and pandas print a list.
        lines = {at: row[-3:] for at, row in lines.items() if row[-1] not in ("<int>", "<dbl>")}
    if lines and (columns := list_columns(*lines.values())):
        return listed_matrix(lines, *columns).noting(*notes)
    if lines and _is_log([*lines.values()], len(lines)):
        raise MarkovError(_FOR_FIT)
    if len(lines) == 1 and rows[first:] and len(cut := cut_into_rows(rows[first])) == len(cut[-1]):
        rows = cut if sum_to(cut, "1" * len(cut)) else rows  # A PDF file gives it as one line.
    return square_matrix(rows)


def _is_log(rows: Grid, height: int) -> bool:
    """It has words or dates where the numbers belong, or far more rows than a square."""
    top, some, width = rows[0], [filled(row[:50]) for row in rows[1:30]], max(map(len, rows))
    if height > 2 and not any(re.match(r"[-−.\d]", cell) for row in some for cell in row):
        return True
    worded = sum(sum(not is_value(cell) for cell in row) > 1 for row in some[1:])
    named = headings(top) > 1 and any(words(cell) & WHO_OR_WHEN for cell in top[:2])
    unlike = 2 * worded > max(len(some) - 1, 3) or height > (width + 1 if named else 3 * width + 5)
    return unlike and not {row[0] for row in rows[1:]} <= {*top}
