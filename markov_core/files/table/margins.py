"""Where a table's data begin and end: titles, comments, the header, units and footers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from markov_core.files.reading import vocabulary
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

Row = Sequence[str]

FOOTER_LINES = 12
_TOP_LINES = 100
_COLUMNS_JUDGED = 40
_FOOTER = re.compile(
    r"\W*((grand |sub)?totals?|sum(me)?|gesamt|average|mean|count|sources?|notes?|quelle|copyright"
    r"|generated|exported|printed|created|end of|\d+ (rows?|records?))\b|[©*]|[-=_]{3}",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=+:_ ]{3,}")
_OPENINGS = frozenset({"start", "begin", "home", "init", "initial", "new", "entry", "entrance"})


class Top(NamedTuple):
    header: int | None
    """Its place among the rows."""
    data: int
    guessed: bool = False
    """The only sign of the header is that its words appear nowhere else."""


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _shape(cell: str) -> tuple[str, bool, bool]:
    """What "user 7" shares with "user 12", "Patient A" with "Patient B", and "x" with "y"."""
    opening = re.split(r"[\W\d_]", cell.lower(), maxsplit=1)[0]
    return opening if len(cell) > 1 else "", any(map(str.isdigit, cell)), " " in cell


def _is_heading(cell: str) -> bool:
    words = vocabulary.words(cell)
    plain = words <= vocabulary.HEADER | vocabulary.FILLER and not any(map(str.isdigit, cell))
    return plain and bool(words & vocabulary.HEADER) and not re.search(ARROW, cell)


def _period_shape(cell: str) -> tuple[str | None, str]:
    kind = "year" if is_year(cell) else cell_kind(cell)
    return None if kind in NUMERIC else period_stem(cell), kind


class Body:
    """Judges whether a row is like the rest of a sample."""

    def __init__(self, sample: Sequence[Row], missing: Missing) -> None:
        rows = [row[:_COLUMNS_JUDGED] for row in sample if any(row)]
        self.missing = missing
        self.hashed = sum(
            bool(re.fullmatch(r"#\S+", filled(row)[0])) for row in rows[-30:] if any(row)
        )
        rows = [row for row in rows if any(row) and not self.is_comment(row)]
        sizes = Counter(len(filled(row)) for row in reversed(rows[-200:]))
        self.width = max(sizes, key=sizes.__getitem__, default=0)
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
        if len(rows) == 1 and _is_heading(rows[0][0]) and len(set(rows[0])) == len(rows[0]):
            return rows[0]
        for at, row in enumerate(rows[: _TOP_LINES if self.width > 1 else 5]):
            names = list(filter(_is_heading, row))
            if len(names) < min(2, self.width) or len(filled(row)) < self.width - 1:
                continue
            rest = [other for other in rows if other != row] if self.width > 1 else rows[at + 1 :]
            above = set(chain.from_iterable(rows[:at]))
            titled = self.width > 1 or all(" " in cell for cell in above if cell)
            return row if titled and set(names).isdisjoint(chain.from_iterable(rest)) else None
        return None

    def is_comment(self, row: Row) -> bool:
        first = next(filter(None, row), "")
        if first.startswith(("# ", "##", "// ", "% ", "```")) or (first in ("%", "//") and row[1:]):
            return True
        return (
            first.startswith("#")
            and first not in self.missing
            and (self.hashed < 4 or " " in first)
        )

    def evidence(self, row: Row) -> list[int]:
        """For each cell, how much it is like data (above 0) or like a heading (below 0)."""
        return [self._judge(cell, column) for cell, column in zip(row, self.columns, strict=False)]

    def _judge(self, cell: str, column: Column) -> int:
        if cell in self.missing:
            return -1 if column.at == 0 and not cell and column.unique and column.cells else 0
        kind = cell_kind(cell)
        if column.kind not in ("text", "empty"):
            if kind == column.kind or (kind in NUMERIC and column.kind in NUMERIC):
                return 2 if self.seen[cell] > 1 or column.novelty > 0.3 or kind == "date" else 0
            return 1 if column.counts[cell] > max(2, len(self.rows) / 20) else -2
        named = bool(vocabulary.words(cell) & vocabulary.HEADER) and not re.search(ARROW, cell)
        if self.seen[cell] > (max(1, len(self.rows) / 20) if named and self.width > 1 else 1):
            return 1
        return self._judge_new(cell, column, named)

    def _judge_new(self, cell: str, column: Column, named: bool) -> int:
        others = [other for other in column.some if other != cell]
        if not others or _shape(cell) in map(_shape, others) or re.search(ARROW, cell):
            return 0
        kinds = set(map(cell_kind, others))
        if named or (cell_kind(cell) == "text" and "text" not in kinds):
            return -2
        if cell.lower() in _OPENINGS or len(cell) <= max(map(len, others)) <= 3:
            return 0
        shouting = all(other.isupper() for other in others) and not cell.isupper()
        paths = 2 * sum(bool(re.search(ARROW, other)) for other in others) > len(others)
        return -1 if shouting or paths or column.novelty <= 0.25 else 0

    def names_periods(self, row: Row) -> bool:
        """The row has years, dates, waves or a count from 1, unlike the rows below."""
        shapes: Counter[tuple[str | None, str]] = Counter()
        for cell, column in zip(row, self.columns, strict=False):
            shape = _period_shape(cell)
            others = {other for other in column.some[-9:] if other != cell}
            if shape[0] is not None and self.seen[cell] == 1 and others:
                shapes[shape] += shape not in map(_period_shape, others)
        if max(shapes.values(), default=0) > 1:
            return True
        cells = filled(row[:_COLUMNS_JUDGED])
        counting = [int(c) for c in takewhile(lambda c: c.isdecimal() and len(c) < 9, cells[::-1])]
        rising = len(counting) > 3 and all(a - b == 1 for a, b in pairwise(counting))
        return rising and self.seen[cells[-1]] == 1 and len(self.rows) > 2

    def is_sentence(self, cell: str) -> bool:
        """It has more words than the data's first cells have."""
        firsts = [filled(row)[0] for row in self.rows[len(self.rows) // 3 : -2][:50]]
        usual = max((len(first.split()) for first in firsts), default=1)
        worded = cell_kind(cell) == "text" and not re.search(ARROW, cell)
        return worded and len(cell.split()) > usual + (self.width == 1)

    def is_data(self, row: Row) -> bool:
        cells, evidence = filled(row), self.evidence(row)
        if len(cells) == 1 and self.is_sentence(cells[0]) and max(evidence, default=0) <= 0:
            return False
        if all(map(_RULE.fullmatch, cells)) and max(evidence, default=0) <= 0:
            return False
        return sum(evidence) >= 0 and not self.names_periods(row)


def _roles(row: Row) -> int:
    return sum(bool(vocabulary.words(c) & vocabulary.HEADER) for c in row[:_COLUMNS_JUDGED])


def find_top(rows: Sequence[Row], body: Body) -> Top:
    """The header, if any, and the first row of data."""
    written = (at for at, row in enumerate(rows) if any(row) and not body.is_comment(row))
    used = list(islice(written, _TOP_LINES))
    plain = [at for at in used if rows[at][:_COLUMNS_JUDGED] == body.header]
    if plain:
        return Top(plain[0], _after_units(rows, [at for at in used if at >= plain[0]], body))
    if len(used) < 2:
        return Top(None, used[0] if used else len(rows))
    above = _rows_above(rows, used[:-1], body)

    def fitness(at: int) -> tuple[bool, int, int, bool, bool]:
        misfit = abs(len(filled(rows[at][:_COLUMNS_JUDGED])) - body.width)
        wordy = len(filled(rows[at])[0].split()) > 2
        return misfit <= 1, -misfit, 0 if wordy else _roles(rows[at]), any(rows[at + 1]), not wordy

    header = max(above, key=fitness, default=None)
    if header is None or _is_title(rows[header], body):
        return _commented_header(rows, used[len(above)], body)
    sure = min(body.evidence(rows[header])) < -1 or body.width > 1
    return Top(header, _after_units(rows, used[used.index(header) :], body), not sure)


def _after_units(rows: Sequence[Row], used: list[int], body: Body) -> int:
    """Below the header, which is the first of `used`, may come units or a rule."""
    return [used[0], *takewhile(lambda at: _is_units(rows[at], body), used[1:-1])][-1] + 1


def _rows_above(rows: Sequence[Row], used: list[int], body: Body) -> list[int]:
    """The rows before the data. A note such as "Exported, 2024-01-05" may look like data."""
    above: list[int] = []
    for place, at in enumerate(used):
        if not body.is_data(rows[at]):
            if len(above) == place or (_roles(rows[at]) > 1 and min(body.evidence(rows[at])) < -1):
                above = used[: place + 1]
        elif len(filled(rows[at][:_COLUMNS_JUDGED])) >= body.width or any(
            len(filled(rows[earlier])) >= body.width for earlier in above
        ):
            break
    return above


def _is_title(row: Row, body: Body) -> bool:
    cells = filled(row)
    return len(cells) == 1 and body.is_sentence(cells[0])


def _is_units(row: Row, body: Body) -> bool:
    evidence = body.evidence(row)
    if all(map(_RULE.fullmatch, filled(row))):
        return True
    digits = any(cell[:1].isdigit() for cell in row)
    return body.width > 1 and -2 in evidence and max(evidence) <= 0 and not digits


def _commented_header(rows: Sequence[Row], data: int, body: Body) -> Top:
    """NumPy and many instruments write the header as the last comment."""
    if data and body.width > 1 and body.is_comment(rows[data - 1]):
        names = uncommented(rows[data - 1])
        if len(filled(names)) == body.width and _roles(names) and not body.is_data(names):
            return Top(data - 1, data)
    return Top(None, data)


def uncommented(row: Row) -> list[str]:
    if not row or not row[0].startswith("#"):
        return list(row)
    return [row[0].lstrip("# ") or "#", *row[1:]]


def count_footer(tail: Sequence[Row], body: Body) -> int:
    """How many of the last rows are totals or notes."""
    footer = 0
    for size, row in enumerate(reversed(tail[-FOOTER_LINES:]), 1):
        cells = filled(row[:_COLUMNS_JUDGED])
        if not cells:
            continue
        if body.is_comment(row) or (body.seen[cells[0]] <= 1 and _is_footnote(cells, body)):
            footer = size
        elif sum(body.evidence(row)) >= 0:
            break
    return footer


def _is_footnote(cells: list[str], body: Body) -> bool:
    if re.search(ARROW, cells[0]) or len(body.rows) < 3:
        return False
    if cells[0].isalpha() and cells[0].islower() and body.columns[0].kind == "text":
        return cells[0] == "total"  # "source" or "count" may be a state.
    return bool(_FOOTER.match(cells[0])) or (len(cells) == 1 and body.is_sentence(cells[0]))
