"""Where a table begins and ends: titles, comments, the header, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from markov_core.files.table.body import (
    COLUMNS_JUDGED,
    FOOTNOTE,
    TOP_LINES,
    Body,
    Row,
    cell_shape,
    filled,
    headings,
)
from markov_core.files.table.cells import Missing, is_number
from markov_core.files.table.columns import (
    cell_kind,
)
from markov_core.files.table.separators import ARROW

_RULE = re.compile(r":?[-=_]{3}[-=_+: ]*|")
_ROWS_JUDGED = 400


class Margins(NamedTuple):
    header: int | None
    """Its place among the rows."""
    first: int
    end: int
    """The data are the rows from `first` up to `end`."""
    guessed: bool = False
    """The only sign of the header is that its words appear nowhere else."""


def table_lines(rows: Sequence[Row], numeric: bool = False) -> list[int]:
    """The places of the rows that are not blank, rules, comments, titles or footnotes.

    A word alone on a line may be a short sequence, unless the table is `numeric` or rectangular.

    >>> table_lines([["Weather"], [], ["# mm"], ["a", "1"], ["b", "2"], ["Source: a diary"]])
    [3, 4]
    """
    firsts = {at: next(filter(None, row)) for at, row in enumerate(rows) if any(row)}
    written = [at for at in firsts if not all(map(_RULE.fullmatch, rows[at]))] or list(firsts)
    # Hashtags and ranks such as #1 are states.
    tags = sum(bool(re.fullmatch(r"#\S+", firsts[at])) for at in written[-30:]) > 3
    # A row of states may open with the padding %, and a comment with % and a space.
    states = {"%"}.union(*(rows[at][:COLUMNS_JUDGED] for at in written[:99] if firsts[at] != "%"))
    padded = {at for at in written if firsts[at] == "%" and states & set(rows[at][1:2])}
    lines = [at for at in written if at in padded or not _is_comment(firsts[at], rows[at], tags)]
    judged = lines[:_ROWS_JUDGED] + lines[_ROWS_JUDGED:][-TOP_LINES:]
    seen = Counter(cell for at in judged for cell in rows[at][:COLUMNS_JUDGED])
    sizes = {at: len(filled(rows[at][:COLUMNS_JUDGED])) for at in judged}
    full = [at for at in judged if sizes[at] > 1]
    widths = {sizes[at] for at in judged if full[1:] and full[len(full) > 2] <= at <= full[-1]}
    regular = len(widths) == 1 or (numeric and bool(full))
    usual = [firsts[at] for at in (full if regular else judged[len(judged) // 3 : -2])[:50]]
    most_words = max((len(first.split()) for first in usual), default=1) + (not full)

    def numbers(at: int) -> int:
        return sum(is_number(cell.split("/")[0].strip()) for cell in rows[at][:COLUMNS_JUDGED])

    width = len(rows[max(judged, key=numbers)]) if numeric and judged else 0

    # Whatever stands above a row of the states' names is a title.
    first = next(
        (at for at in judged if numeric and len(rows[at]) == width and 2 * numbers(at) >= width), 0
    )
    named = max((at for at in judged if at < first), default=0)
    if not (named and rows[named][-1] and seen[rows[named][-1]] > 1 and sizes[named] >= width - 1):
        named = 0

    def is_note(at: int, inner: int) -> bool:
        cell = firsts[at]
        if at not in sizes:
            return False
        if numeric and sizes[at] > 1:  # The separator may have split a sentence.
            cells = filled(rows[at][:COLUMNS_JUDGED])
            worded = 2 * numbers(at) <= len(cells) and any(map(numbers, judged))
            new = all(seen[c] == 1 or is_number(c) for c in cells) and not is_number(cell)
            signed = not numbers(at) and at > inner and bool(FOOTNOTE.match(cell))
            odd = not 0 <= width - len(rows[at]) <= (at < inner) or signed or cells[-1] == "="
            return worded and ((new and odd) or at < inner <= named)
        if sizes[at] > 1 or seen[cell] > 1 or cell_kind(cell) != "text" or numbers(at):
            return False
        if regular and (
            numeric or (rows[at][0] and cell_shape(cell) not in map(cell_shape, usual))
        ):
            return True
        return len(cell.split()) > most_words and not re.search(ARROW, cell) and len(lines) > 2

    while len(lines) > 1 and is_note(lines[0], lines[1]):
        del lines[0]
    while len(lines) > 1 and is_note(lines[-1], lines[-2]):
        del lines[-1]
    return lines


def _is_comment(first: str, row: Row, tags: bool) -> bool:
    if first.startswith(("# ", "##", "// ", "% ", "```")) or (first in ("%", "//") and row[1:]):
        return True
    return first[0] == "#" and first.upper() != "#N/A" and (not tags or " " in first)


def find_margins(rows: Sequence[Row], missing: Missing, header: int | None = None) -> Margins:
    """The margins of a table of observations. `header` is its line, or 0 if there is none."""
    ends = [*rows[:_ROWS_JUDGED], *rows[max(_ROWS_JUDGED, len(rows) - _ROWS_JUDGED) :]]
    hidden = len(rows) - len(ends)
    lines = [at + hidden * (at >= _ROWS_JUDGED) for at in table_lines(ends)]
    lines = [at for at in lines if at >= (header or 0)]
    if not lines:
        return Margins(header - 1 if header else None, len(rows), len(rows))
    middle = filter(any, rows[_ROWS_JUDGED:-_ROWS_JUDGED:10])
    places = ([at for at in lines if (at >= _ROWS_JUDGED) == late] for late in (False, True))
    early, late = ([rows[at] for at in each] for each in places)
    body = Body([row[:COLUMNS_JUDGED] for row in (*early, *middle, *late)], missing)
    end = lines[-1] + 1
    for before, at in reversed([*pairwise(lines[-12:])]):
        if body.is_footer(rows[at][:COLUMNS_JUDGED]):
            end = before + 1
        elif sum(body.evidence(rows[at])) >= 0:
            break
    end = next((at for at in range(end, len(rows)) if any(rows[at])), len(rows))
    if header == 0:  # What looks like a title is data too.
        written = (at for at, row in enumerate(rows) if any(row) and row[0][:1] != "#")
        return Margins(None, min(next(written, end), lines[0]), end)
    if header:
        return Margins(header - 1, header, end)
    top = lines[:TOP_LINES]
    found = next((at for at in top if rows[at][:COLUMNS_JUDGED] == body.header), None)
    above = body.rows_above([rows[at] for at in top[:-1]]) if found is None else 0
    if found is None and not above:
        return Margins(_commented_header(rows, top[0], body), top[0], end)
    if found is None:
        found = max(top[:above], key=lambda at: body.fitness(rows[at], rows[at + 1]))
    below = top[top.index(found) + 1 :]
    units = len([*takewhile(lambda at: body.is_units(rows[at]), below[:-1])])
    guessed = body.width == 1 and not body.header and min(body.evidence(rows[found])) > -2
    return Margins(found, below[units] if below else found + 1, end, guessed)


def _commented_header(rows: Sequence[Row], first: int, body: Body) -> int | None:
    """NumPy and many instruments write the header as the last comment."""
    if first and body.width > 1 and "".join(rows[first - 1][:1]).startswith("#"):
        names = uncommented(rows[first - 1])
        if len(filled(names)) == body.width and headings(names) and not body.is_data(names):
            return first - 1
    return None


def uncommented(row: Row) -> list[str]:
    return [row[0].lstrip("# ") or "#", *row[1:]] if row and row[0][:1] == "#" else list(row)
