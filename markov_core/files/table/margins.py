"""Where a table begins and ends: titles, comments, the header, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from typing import NamedTuple

from markov_core.errors import counted, quoted
from markov_core.files.table.cells import Missing, is_number, is_value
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

COMMENT = r"^(?:##|```|# |(?:%|//) +\D)"
TOTAL = r"(?i)\W*((row|col|column|grand|sub)[ _-]?)?(totals?|sum[sa]?|summe|gesamt|σ)\W*"
_FOOTNOTE = re.compile(
    r"(?i)\W*((grand |sub)?totals?|average|mean|count|sources?|notes?|quelle|copyright|generated"
    r"|exported|printed|created|end of|\d+ (rows?|records?))\b|[©*]"
)
_RULE = re.compile(r":?[-=_]{3}[-=_+: ]*|:-+:?|-+:|")
_OPENINGS = frozenset({"start", "begin", "home", "init", "initial", "new", "entry", "entrance"})
_TOP, _WIDEST = 200, 40  # The lines that may be above the data, and the columns that are judged.


class Margins(NamedTuple):
    """The header's place among the rows, and the data's: from `first` up to `end`."""

    header: int | None
    first: int
    end: int
    notes: Sequence[str] = ()


def find_margins(rows: Sequence[Row], missing: Missing | None, line: int | None = None) -> Margins:
    """The rows at either end that are unlike the body are margins, and one may be the header.

    Args:
        rows: A row for each line.
        missing: What is missing in a table of observations; None for a square of numbers.
        line: The header's line if it is known, or 0 if there is none.

    >>> find_margins([["Weather"], [], ["# mm"], ["", "a"], ["a", "1"], ["By me"]], None)[:3]
    (3, 4, 5)
    """
    header, places = line - 1 if line else None, [*range(line or 0, len(rows))]
    places[400:-400] = places[400:-400:10]  # A tenth of the middle shows what the body is like.
    if not (places := written(rows, places)):
        return Margins(header, len(rows), len(rows))
    judged = [rows[at][: _WIDEST if missing else None] for at in places]
    body = _Observations(judged, missing) if missing else _Square(judged)
    while judged[1:] and body.is_footer(judged[-1]):
        judged.pop()
    first, after = places[0], range(places[len(judged) - 1] + 1, len(rows))
    end = next((at for at in after if any(rows[at])), len(rows))
    if line is None:
        found, above = body.top(judged[:_TOP])
        header, first = None if found is None else places[found], [*places, end][above]
        # NumPy and many instruments write the header as the last comment.
        names = filled([cell.lstrip("# ") for cell in rows[first - 1]] if first else [])
        if not above and 1 < len(names) == body.width and headings(names):
            header = first - 1
    titles = [row for at, row in enumerate(rows[:first]) if at != header]
    notes = [
        f"Skipped {counted(len(some), 'line')} {where} the data, from {quoted(filled(some[0])[0])}."
        for margin, where in ((titles, "above"), (rows[end:], "below"))
        if (some := list(filter(any, margin)))
    ]
    if line is None and header is not None and body.width == 1 and not headings(rows[header]):
        name = quoted(filled(rows[header])[0])
        notes += [f"Took {name} on line {header + 1} as the header, as it never recurs."]
    return Margins(header, first, end, notes)


def written(rows: Sequence[Row], places: Sequence[int]) -> list[int]:
    """Those of the places whose rows are not blank, rules or comments."""
    tags = sum(bool(re.match(r"#\w\S*$", "".join(rows[at][:1]))) for at in places[-30:]) > 3
    states = {"%"}.union(*(rows[at][:9] for at in places[:_TOP] if rows[at][:1] != ["%"]))

    def is_written(row: Row) -> bool:
        text = " ".join(filled(row[:9]))
        if text.startswith("#"):  # Hashtags and ranks such as #1 are states.
            return text.upper().startswith("#N/A") or (tags and not re.match(r"#[#\s]", text))
        padded = row[:1] == ["%"] and not states.isdisjoint(row[1:2])
        return padded or not (re.match(COMMENT, text) or all(map(_RULE.fullmatch, row)))

    return [at for at in places if is_written(rows[at])]


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def headings(row: Row) -> int:
    """How many of the cells have a word that headers have."""
    return sum(bool(words(c) & HEADINGS) and not re.search(ARROW, c) for c in row[:_WIDEST])


def names_numbers(line: Row, rest: Sequence[Row]) -> bool:
    """Whether a square's first row, or its first column, holds names. They may be numbers too."""
    cornered = not (line[0] and is_value(line[0])) or any(len(line) < len(r) for r in rest[:1])
    if not cornered and len(rest) == len(line) - 1:
        return False
    names, others = line[1:] or line, {each[0] for each in rest}
    shared = others <= {*line} or {*names} <= others
    if cornered and rest and shared and len({*filled(names)}) == len(names):
        return True
    counting = any(_counts_up(c) and 1 < len(c) <= len(rest) for c in (line, line[cornered:]))
    return counting or 2 * sum(not _numeric(cell) for cell in names) > len(filled(names))


class _Square:
    """A body of numbers, perhaps with a name on each row."""

    def __init__(self, rows: list[Row]) -> None:
        some = rows[:: -(len(rows) // _WIDEST + 1)]
        self.width = len(max(some, key=lambda row: sum(map(_numeric, filled(row[:_WIDEST])))))
        self.seen = Counter(chain.from_iterable(rows))

    def _is_data(self, row: Row) -> bool:
        """A sentence may have been split into cells, one of them a number."""
        first, *cells = filled(row)
        full, named = len(row) == self.width, self.seen[first] > 1
        if is_value(first) or (full and named and row[0] and row[-1]):
            return True
        least = 0 if full else max(len(cells) - 1, 0 if named else self.width)
        return 2 * sum(map(_numeric, cells)) > least

    def top(self, rows: list[Row]) -> tuple[int | None, int]:
        """The header is the last row that could be one, and whatever stands above is a title."""
        found, first = None, next((at for at, row in enumerate(rows) if self._is_data(row)), 0)
        for at, row in enumerate(rows[: first + 2]):
            names_states = self.seen[row[-1]] > row.count(row[-1]) and not is_value(row[-1])
            fits = 0 <= self.width - len(row) <= 1 and not row[-1].endswith((":", "="))
            if filled(row[1:]) and (names_states or (fits and at < first + (found is None))):
                found = at if names_numbers(row, rows[max(at + 1, first) :]) else found
        return found, first if found is None else max(first, found + 1)

    def is_footer(self, row: Row) -> bool:
        first = filled(row)[0]
        noted = _FOOTNOTE.match(first) or re.fullmatch(f"{TOTAL}|All", first)
        unlike = len(row) != self.width or not row[1:] or not any(map(_numeric, filled(row)))
        return self.seen[first] == 1 and not is_value(first) and bool(noted or unlike)


def _numeric(cell: str) -> bool:
    """It is a value, or one with something attached, as in "0.9**" and "18 (90%)"."""
    return is_value(cell) or bool(re.match(r"[\d.]+(?:[*·]| \()", cell))


def _counts_up(cells: Row) -> bool:
    return any([*cells] == [str(at + start) for at in range(len(cells))] for start in (0, 1))


def _shape(cell: str) -> tuple[str, bool, bool]:
    """What "user 7" shares with "user 12", "Patient A" with "Patient B", and "x" with "y"."""
    opening = re.split(r"[\W\d_]", cell[:99].lower())[0]
    return opening if len(cell) > 1 else "", bool(re.search(r"\d", cell[:99])), " " in cell


def _period(cell: str) -> tuple[str | None, str]:
    kind = "year" if is_year(cell) else cell_kind(cell)
    return None if kind in NUMERIC else period_stem(cell), kind


class _Observations:
    """A body whose columns each hold one kind of thing, or states that recur."""

    def __init__(self, rows: list[Row], missing: Missing) -> None:
        self.width = Counter(len(filled(row)) for row in rows[::-1][:200]).most_common(1)[0][0]
        plain = [row for at, row in enumerate(rows[:_TOP]) if self._is_plain_header(at, rows)]
        self.header = min(plain, key=lambda row: abs(len(filled(row)) - self.width), default=None)
        if self.header:
            rows = [row for row in rows[rows.index(self.header) :] if row != self.header]
        self.columns = columns_of(rows, [""] * max(map(len, rows), default=0), missing)
        self.height, self.seen = len(rows), Counter(map(str.lower, chain.from_iterable(rows)))
        self.states = Counter(cell for row in rows for cell in row[1:] if cell)
        for steps in [re.split(ARROW, cell[:300]) for cell in islice(self.seen, 300)]:
            self.seen.update(steps if steps[1:] else ())

    def _is_plain_header(self, at: int, rows: list[Row]) -> bool:
        """It has names such as "date" and "state", which only other headers share."""
        row = rows[at]
        names = {cell for cell in row if cell[:1] and not re.search(r"\d", cell[:80])}
        names = {cell for cell in names if words(cell) <= HEADINGS | FILLERS and headings([cell])}
        alone = len(rows) == 1 and row[0] in names and len({*row}) == len(row)
        if not alone and (len(names) < 2 or len(filled(row)) < self.width - 1):
            return False
        below = all(names.isdisjoint(other) for other in rows[at:] if other != row)
        return below and all(len(names.intersection(other)) != 1 for other in rows[:at])

    def _evidence(self, row: Row) -> list[int]:
        """For each cell, how much it is like data (above 0) or like a heading (below 0)."""
        return [self._judge(c, column) for c, column in zip(row, self.columns, strict=False)] or [0]

    def _judge(self, cell: str, column: Column) -> int:
        if cell in column.missing:
            return -1 if column.at == 0 and not cell and column.unique and column.cells else 0
        kind, seen, named = cell_kind(cell), self.seen[cell.lower()], headings([cell])
        if column.kind not in ("text", "empty"):
            if kind == column.kind or (kind in NUMERIC and column.kind in NUMERIC):
                return 2 if seen > 1 or column.novelty > 0.3 or kind == "date" else 0
            return 1 if column.counts[cell] > max(2, self.height / 20) else -2
        if seen > (max(1, self.height / 20) if named and self.width > 1 else 1):
            return 1
        others = [other for other in column.some if other != cell]
        if not (others or named) or _shape(cell) in map(_shape, others) or re.search(ARROW, cell):
            return 0
        if named or (kind == "text" and "text" not in map(cell_kind, others)):
            return -2
        if cell.lower() in _OPENINGS or len(cell) <= max(map(len, others)) <= 3:
            return 0
        marked = sum(other.isupper() > cell.isupper() or ">" in other for other in others)
        return -1 if 2 * marked > len(others) or column.novelty <= 0.25 else 0

    def _is_data(self, row: Row) -> bool:
        """Labels of periods are not: years, waves, a count, or new words above a few states."""
        periods = Counter(
            _period(cell)
            for cell, column in zip(row, self.columns, strict=False)
            if self.seen[cell.lower()] == 1 and column.distinct > 1 and _period(cell)[0] is not None
            if _period(cell) not in (_period(c) for c in column.some[-9:] if c != cell)
        )
        cells = filled(row[1:])
        last = [int(cell) for cell in cells[-4:] if cell.isdecimal() and len(cell) < 9]
        counting = last[3:] and last == [*range(last[0], last[0] + 4)] and self.height > 2
        new = [cell for cell in cells if self.states[cell] == 1]
        few = 5 * (len(self.states) - len(new)) < self.states.total() - len(new) + 5
        labels = (counting and cells[-1] in new) or (few and len(new) == len(cells) > 2)
        labels = labels or max(periods.values(), default=0) > 1
        return not labels and sum(self._evidence(row)) >= 0 and not self._is_note(row)

    def _is_note(self, row: Row) -> bool:
        """A lone cell that never recurs, among wider rows or among names of fewer words."""
        cell, *more = filled(row)
        known = self.seen[cell.lower()] > 1 or cell_kind(cell) != "text"
        if more or known or re.search(ARROW, cell):
            return False
        usual = [other for column in self.columns for other in column.some[1:-1] if other != cell]
        wordy = len(cell.split()) > max((len(other.split()) for other in usual), default=2) + 1
        return wordy or (self.width > 1 and bool(row[0]))

    def _is_units(self, row: Row) -> bool:
        evidence, digits = self._evidence(row), any(cell[:1].isdigit() for cell in row)
        return self.width > 1 and -2 in evidence and max(evidence) <= 0 and not digits

    def top(self, rows: list[Row]) -> tuple[int | None, int]:
        """The header's place, and how many rows precede the data."""
        above, misfits = 0, [len(filled(row)) - self.width for row in rows]
        for at, row in enumerate([] if self.header else rows[:-1]):
            narrow = max(misfits[:at], default=-1) < 0  # "Saved, 2024-01-05" looks like data.
            if not self._is_data(row) and (above == at or (narrow and misfits[at] >= 0)):
                above = at + 1
            elif not narrow or misfits[at] >= 0:
                break
        names = [at for at in range(above) if not self._is_note(rows[at])]
        if not (names := [rows.index(self.header)] if self.header else names):
            return None, above
        found = max(names, key=lambda at: (-abs(misfits[at]), misfits[at], headings(rows[at])))
        below = (at for at in range(found + 1, len(rows) - 1) if not self._is_units(rows[at]))
        return found, next(below, max(found + 1, len(rows) - 1))

    def is_footer(self, row: Row) -> bool:
        """A footnote, or totals. A firm named Total has states too, and "count" may be a state."""
        cells = [pair for pair in zip(row, self.columns, strict=False) if pair[0]]
        if not cells or self.height < 3 or self.seen[(first := cells[0][0]).lower()] > 1:
            return False
        worded = self.columns[0].kind == "text"
        if self._is_note(row) or (worded and not row[0] and all(_is_sum(*pair) for pair in cells)):
            return True
        new = [(is_number(v), c.kind) if c.counts[v] == 1 else None for v, c in cells]
        tallies = cells[2:] and {*new[1:]} == {(True, "text")}  # A count of each column's states.
        if tallies or (2 * len(cells) < self.width and {*new} <= {(False, k) for k in NUMERIC}):
            return True
        states = any(c.kind == "text" and self.seen[v.lower()] > row.count(v) for v, c in cells[1:])
        if re.search(ARROW, first) or (worded and (states or re.match("(?!total)[a-z]+$", first))):
            return False
        noted, odd = _FOOTNOTE.match(first), len(cells) < self.width or not worded
        named = noted and (odd or first[noted.end() :][:1] != " " or _is_sum(*cells[-1]))
        return bool(named or re.fullmatch(TOTAL, first))


def _is_sum(cell: str, column: Column) -> bool:
    """The number is at least the sum of the others in the sample."""
    others = [read_typed(c, ".").value for c in column.cells if c != cell and is_number(c)]
    return is_number(cell) and len(others) > 1 and read_typed(cell, ".").value >= 0.99 * sum(others)
