"""Where a table begins and ends: titles, comments, the header, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

from markov_core.files.table.cells import Missing, is_number
from markov_core.files.table.columns import (
    NUMERIC,
    Column,
    cell_kind,
    columns_of,
    is_year,
    period_stem,
)
from markov_core.files.table.separators import ARROW
from markov_core.files.table.words import FILLERS, HEADINGS, words
from markov_core.probabilities import read_typed

Row = Sequence[str]

TOTAL = re.compile(
    r"\W*((row|column|col|grand|sub)[ _-]?)?(totals?|sum[sa]?|summe|gesamt|σ)\W*", re.IGNORECASE
)
_FOOTNOTE = re.compile(
    r"\W*((grand |sub)?totals?|average|mean|count|sources?|notes?|quelle|copyright|generated"
    r"|exported|printed|created|end of|\d+ (rows?|records?))\b|[©*]",
    re.IGNORECASE,
)
_RULE = re.compile(r":?[-=_]{3}[-=_+: ]*|")
_OPENINGS = frozenset({"start", "begin", "home", "init", "initial", "new", "entry", "entrance"})
_TOP_LINES = 100
_COLUMNS_JUDGED = 40
_ROWS_JUDGED = 400


class Margins(NamedTuple):
    header: int | None
    """Its place among the rows."""
    first: int
    end: int
    """The data are the rows from `first` up to `end`."""
    guessed: bool = False
    """The only sign of the header is that its words appear nowhere else."""


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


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
    lines = [at for at in written if not _is_comment(firsts[at], rows[at], tags)]
    judged = lines[:_ROWS_JUDGED] + lines[_ROWS_JUDGED:][-_TOP_LINES:]
    seen = Counter(cell for at in judged for cell in rows[at][:_COLUMNS_JUDGED])
    sizes = {at: len(filled(rows[at][:_COLUMNS_JUDGED])) for at in judged}
    full = [at for at in judged if sizes[at] > 1]
    widths = {sizes[at] for at in judged if full[1:] and full[len(full) > 2] <= at <= full[-1]}
    regular = len(widths) == 1 or (numeric and bool(full))
    usual = [firsts[at] for at in (full if regular else judged[len(judged) // 3 : -2])[:50]]
    most_words = max((len(first.split()) for first in usual), default=1) + (not full)

    def numbers(at: int) -> int:
        return sum(is_number(cell.split("/")[0].strip()) for cell in rows[at][:_COLUMNS_JUDGED])

    width = len(rows[max(judged, key=numbers)]) if numeric and judged else 0

    def is_note(at: int, inner: int) -> bool:
        cell = firsts[at]
        if at not in sizes:
            return False
        if numeric and sizes[at] > 1:  # The separator may have split a sentence.
            cells = filled(rows[at][:_COLUMNS_JUDGED])
            worded = 2 * numbers(at) <= len(cells) and any(map(numbers, judged))
            new = all(seen[c] == 1 or is_number(c) for c in cells) and not is_number(cell)
            headed = at < inner and not numbers(inner) and seen[filled(rows[inner])[-1]] > 1
            signed = not numbers(at) and at > inner and bool(_FOOTNOTE.match(cell))
            odd = not 0 <= width - len(rows[at]) <= (at < inner) or headed or signed
            return worded and new and odd
        if sizes[at] > 1 or seen[cell] > 1 or cell_kind(cell) != "text" or numbers(at):
            return False
        if regular and (numeric or (rows[at][0] and _shape(cell) not in map(_shape, usual))):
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
    body = _Body([row[:_COLUMNS_JUDGED] for row in (*early, *middle, *late)], missing)
    end = lines[-1] + 1
    for before, at in reversed([*pairwise(lines[-12:])]):
        if body.is_footer(rows[at][:_COLUMNS_JUDGED]):
            end = before + 1
        elif sum(body.evidence(rows[at])) >= 0:
            break
    end = next((at for at in range(end, len(rows)) if any(rows[at])), len(rows))
    if header == 0:  # What looks like a title is data too.
        written = (at for at, row in enumerate(rows) if any(row) and row[0][:1] != "#")
        return Margins(None, min(next(written, end), lines[0]), end)
    if header:
        return Margins(header - 1, header, end)
    top = lines[:_TOP_LINES]
    found = next((at for at in top if rows[at][:_COLUMNS_JUDGED] == body.header), None)
    above = body.rows_above([rows[at] for at in top[:-1]]) if found is None else 0
    if found is None and not above:
        return Margins(_commented_header(rows, top[0], body), top[0], end)
    if found is None:
        found = max(top[:above], key=lambda at: body.fitness(rows[at], rows[at + 1]))
    below = top[top.index(found) + 1 :]
    units = len([*takewhile(lambda at: body.is_units(rows[at]), below[:-1])])
    guessed = body.width == 1 and not body.header and min(body.evidence(rows[found])) > -2
    return Margins(found, below[units] if below else found + 1, end, guessed)


def _commented_header(rows: Sequence[Row], first: int, body: "_Body") -> int | None:
    """NumPy and many instruments write the header as the last comment."""
    if first and body.width > 1 and "".join(rows[first - 1][:1]).startswith("#"):
        names = uncommented(rows[first - 1])
        if len(filled(names)) == body.width and _headings(names) and not body.is_data(names):
            return first - 1
    return None


def uncommented(row: Row) -> list[str]:
    return [row[0].lstrip("# ") or "#", *row[1:]] if row and row[0][:1] == "#" else list(row)


def _shape(cell: str) -> tuple[str, bool, bool]:
    """What "user 7" shares with "user 12", "Patient A" with "Patient B", and "x" with "y"."""
    opening = re.split(r"[\W\d_]", cell.lower(), maxsplit=1)[0]
    return opening if len(cell) > 1 else "", any(map(str.isdigit, cell)), " " in cell


def _headings(row: Row) -> int:
    return sum(bool(words(c) & HEADINGS) and not re.search(ARROW, c) for c in row[:_COLUMNS_JUDGED])


def _is_plain_heading(cell: str) -> bool:
    plain = words(cell) <= HEADINGS | FILLERS and not any(map(str.isdigit, cell))
    return plain and bool(_headings([cell]))


def _period_shape(cell: str) -> tuple[str | None, str]:
    kind = "year" if is_year(cell) else cell_kind(cell)
    return None if kind in NUMERIC else period_stem(cell), kind


class _Body:
    """Judges whether a row is like the rest of a sample."""

    def __init__(self, rows: list[Row], missing: Missing) -> None:
        sizes = Counter(len(filled(row)) for row in reversed(rows[-200:]))
        self.width, self.missing = max(sizes, key=sizes.__getitem__), missing
        self.header = self._plain_header(rows)
        if self.header:
            rows = [row for row in rows[rows.index(self.header) :] if row != self.header]
        self.rows = rows
        self.columns = columns_of(rows, [""] * max(map(len, rows), default=0), missing)
        self.seen = Counter(chain.from_iterable(rows))
        for cell, count in [(c, n) for c, n in self.seen.items() if len(c) < 300][:300]:
            steps = re.split(ARROW, cell)
            self.seen.update(steps * min(count, 2) if len(steps) > 1 else ())
            self.seen.update({cell.lower(), cell.title(), cell.upper()} - {cell})

    def _plain_header(self, rows: list[Row]) -> Row | None:
        """A row of names such as "date" and "state", if they are not among the data."""
        if len(rows) == 1 and _is_plain_heading(rows[0][0]) and len(set(rows[0])) == len(rows[0]):
            return rows[0]
        for at, row in enumerate(rows[: _TOP_LINES if self.width > 1 else 5]):
            names = list(filter(_is_plain_heading, row))
            if len(names) < min(2, self.width) or len(filled(row)) < self.width - 1:
                continue
            rest = [other for other in rows if other != row] if self.width > 1 else rows[at + 1 :]
            above = set(chain.from_iterable(rows[:at]))
            titled = self.width > 1 or all(" " in cell for cell in above if cell)
            return row if titled and set(names).isdisjoint(chain.from_iterable(rest)) else None
        return None

    def evidence(self, row: Row) -> list[int]:
        """For each cell, how much it is like data (above 0) or like a heading (below 0)."""
        return [self._judge(c, column) for c, column in zip(row, self.columns, strict=False)] or [0]

    def _judge(self, cell: str, column: Column) -> int:
        if cell in self.missing:
            return -1 if column.at == 0 and not cell and column.unique and column.cells else 0
        kind = cell_kind(cell)
        if column.kind not in ("text", "empty"):
            if kind == column.kind or (kind in NUMERIC and column.kind in NUMERIC):
                return 2 if self.seen[cell] > 1 or column.novelty > 0.3 or kind == "date" else 0
            return 1 if column.counts[cell] > max(2, len(self.rows) / 20) else -2
        named = _headings([cell])
        if self.seen[cell] > (max(1, len(self.rows) / 20) if named and self.width > 1 else 1):
            return 1
        others = [other for other in column.some if other != cell]
        if not others or _shape(cell) in map(_shape, others) or re.search(ARROW, cell):
            return 0
        if named or (kind == "text" and "text" not in map(cell_kind, others)):
            return -2
        if cell.lower() in _OPENINGS or len(cell) <= max(map(len, others)) <= 3:
            return 0
        shouting = all(other.isupper() for other in others) and not cell.isupper()
        paths = 2 * sum(bool(re.search(ARROW, other)) for other in others) > len(others)
        return -1 if shouting or paths or column.novelty <= 0.25 else 0

    def is_data(self, row: Row) -> bool:
        """A row of years, dates, waves or a count from 1, unlike the rows below, is not."""
        shapes: Counter[tuple[str | None, str]] = Counter()
        for cell, column in zip(row, self.columns, strict=False):
            shape = _period_shape(cell)
            others = {other for other in column.some[-9:] if other != cell}
            if shape[0] is not None and self.seen[cell] == 1 and others:
                shapes[shape] += shape not in map(_period_shape, others)
        cells = filled(row[:_COLUMNS_JUDGED])
        counting = [int(c) for c in takewhile(lambda c: c.isdecimal() and len(c) < 9, cells[::-1])]
        rising = len(counting) > 3 and all(a - b == 1 for a, b in pairwise(counting))
        numbered = rising and self.seen[cells[-1]] == 1 and len(self.rows) > 2
        return sum(self.evidence(row)) >= 0 and max(shapes.values(), default=0) < 2 and not numbered

    def rows_above(self, rows: list[Row]) -> int:
        """How many rows precede the data. A note such as "Saved, 2024-01-05" looks like data."""
        above = 0
        for at, row in enumerate(rows):
            narrow = all(len(filled(each)) < self.width for each in (*rows[:above], row))
            if self.is_data(row):
                if not narrow:
                    break
            elif above == at or self._heads_table(row, rows[:at]):
                above = at + 1
        return above

    def _heads_table(self, row: Row, earlier: list[Row]) -> bool:
        full = len(filled(row)) >= self.width > max(len(filled(each)) for each in earlier)
        return full or (_headings(row) > 1 and min(self.evidence(row)) < -1)

    def fitness(self, row: Row, below: Row) -> tuple[bool, int, int, bool, bool]:
        """Of the rows above the data, the header is the one for which this is greatest."""
        misfit = abs(len(filled(row[:_COLUMNS_JUDGED])) - self.width)
        wordy = len(filled(row)[0].split()) > 2
        return misfit <= 1, -misfit, 0 if wordy else _headings(row), any(below), not wordy

    def is_units(self, row: Row) -> bool:
        evidence, digits = self.evidence(row), any(cell[:1].isdigit() for cell in row)
        return self.width > 1 and -2 in evidence and max(evidence) <= 0 and not digits

    def is_footer(self, row: Row) -> bool:
        """A footnote of several cells, or totals. A firm named Total has states too."""
        cells = [pair for pair in zip(row, self.columns, strict=False) if pair[0]]
        if not cells or len(self.rows) < 3 or re.search(ARROW, first := cells[0][0]):
            return False
        if not row[0] and self.columns[0].kind == "text":
            return all(_is_total(cell, column) for cell, column in cells)
        states = any(
            c.kind == "text" and self.seen[cell] > row.count(cell) for cell, c in cells[1:]
        )
        if self.seen[first] > 1 or (states and cells[0][1].kind == "text"):
            return False
        if first.isalpha() and first.islower() and self.columns[0].kind == "text":
            return first == "total"  # "source" or "count" may be a state.
        if TOTAL.fullmatch(first) or not (noted := _FOOTNOTE.match(first)):
            return bool(TOTAL.fullmatch(first))
        odd = len(cells) < self.width or self.columns[0].kind != "text"
        return odd or not first[noted.end() :].startswith(" ") or _is_total(*cells[-1])


def _is_total(cell: str, column: Column) -> bool:
    """The number is at least the sum of the others in the sample, and more than any of them."""
    if column.kind not in NUMERIC or cell_kind(cell) not in NUMERIC or column.counts[cell] > 1:
        return False
    others = [other for other in column.cells if other != cell and cell_kind(other) in NUMERIC]
    return len(others) > 1 and any(
        read_typed(cell, mark).value >= 0.99 * sum(read_typed(c, mark).value for c in others)
        for mark in ".,"
    )
