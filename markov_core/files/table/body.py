"""Whether a row is like the body of its table, or like a header, units or totals."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise, takewhile

from markov_core.files.table.cells import Missing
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
FOOTNOTE = re.compile(
    r"\W*((grand |sub)?totals?|average|mean|count|sources?|notes?|quelle|copyright|generated"
    r"|exported|printed|created|end of|\d+ (rows?|records?))\b|[©*]",
    re.IGNORECASE,
)
_OPENINGS = frozenset({"start", "begin", "home", "init", "initial", "new", "entry", "entrance"})
TOP_LINES = 100
COLUMNS_JUDGED = 40


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def cell_shape(cell: str) -> tuple[str, bool, bool]:
    """What "user 7" shares with "user 12", "Patient A" with "Patient B", and "x" with "y"."""
    opening = re.split(r"[\W\d_]", cell.lower(), maxsplit=1)[0]
    return opening if len(cell) > 1 else "", any(map(str.isdigit, cell)), " " in cell


def headings(row: Row) -> int:
    return sum(bool(words(c) & HEADINGS) and not re.search(ARROW, c) for c in row[:COLUMNS_JUDGED])


def _is_plain_heading(cell: str) -> bool:
    plain = words(cell) <= HEADINGS | FILLERS and not any(map(str.isdigit, cell))
    return plain and bool(headings([cell]))


def _period_shape(cell: str) -> tuple[str | None, str]:
    kind = "year" if is_year(cell) else cell_kind(cell)
    return None if kind in NUMERIC else period_stem(cell), kind


class Body:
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
        for at, row in enumerate(rows[: TOP_LINES if self.width > 1 else 5]):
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
        named = headings([cell])
        if self.seen[cell] > (max(1, len(self.rows) / 20) if named and self.width > 1 else 1):
            return 1
        others = [other for other in column.some if other != cell]
        if not others or cell_shape(cell) in map(cell_shape, others) or re.search(ARROW, cell):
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
        cells = filled(row[:COLUMNS_JUDGED])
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
        return full or (headings(row) > 1 and min(self.evidence(row)) < -1)

    def fitness(self, row: Row, below: Row) -> tuple[bool, int, int, bool, bool]:
        """Of the rows above the data, the header is the one for which this is greatest."""
        misfit = abs(len(filled(row[:COLUMNS_JUDGED])) - self.width)
        wordy = len(filled(row)[0].split()) > 2
        return misfit <= 1, -misfit, 0 if wordy else headings(row), any(below), not wordy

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
        if TOTAL.fullmatch(first) or not (noted := FOOTNOTE.match(first)):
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
