"""Opening a file as a `Table`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from markov_core.errors import MarkovError, counted, quoted, whole_number
from markov_core.files.choices import MISSING, Choices, listed_names
from markov_core.files.source import Source
from markov_core.files.table import margins
from markov_core.files.table.cells import Missing
from markov_core.files.table.columns import columns_of
from markov_core.files.table.formats import Content, Rows, read_content
from markov_core.files.table.margins import Body, Top, filled
from markov_core.files.table.table import Table

MAX_COLUMNS = 20_000
"""Columns that can be chosen by name. A line of states may be longer."""
_SAMPLE_CELLS = 300_000
_ROWS_JUDGED = 400
_ROWS_TO_COMPARE = 20

# The Walk page's download holds exact names, whatever they look like.
_WALK = b"\xef\xbb\xbfstep,state\n0,"
_WALK_CHOICES: dict[str, Any] = {
    "layout": "long",
    "state": "state",
    "time": "step",
    "subject": (),
    "bins": "none",
    "missing": (),
    "merge_case": False,
    "header": 1,
    "separator": "comma",
}


def open_table(source: Source, choices: Choices) -> Table:
    if source.read(len(_WALK)) == _WALK:
        choices = _settled(choices, _WALK_CHOICES)
    content = read_content(source, choices)
    if choices.separator is None and _one_column_of_decimals(content):
        content = read_content(source, replace(choices, separator="none"))
    return _table_of(source, content, choices)


def _table_of(source: Source, content: Content, choices: Choices) -> Table:
    choices = _settled(choices, content.found)
    marks = MISSING if choices.missing is None else choices.missing
    missing = Missing([marks] if isinstance(marks, str) else [str(mark) for mark in marks])
    rows = [*content.head, *content.later]
    top, footer = _margins(content, rows, choices, missing)
    header = [] if top.header is None else margins.uncommented(content.head[top.header])
    data = _sample(rows[top.data : len(rows) - footer], header)
    if not data:
        where = "below the header on line " + str(top.data) if header else "from line 1"
        raise MarkovError(f"The file is empty: it has no data {where}. Choose another file.")
    width = Counter(map(len, data)).most_common(1)[0][0]
    header = _aligned(header, data, width, content.separator)
    widest = min(max(len(header), *map(len, data)), MAX_COLUMNS)
    columns = columns_of(data, (header + [""] * widest)[:widest], missing)
    notes = [*content.notes, *_left_out(content.head, top, rows[len(rows) - footer :])]
    found = replace(choices, header=0 if top.header is None else top.header + 1)
    parts = partial(content.parts, top.data, footer, width)
    whole, most = not content.later, len(header) or width
    table = Table(
        source.name, columns, data, whole, parts, found, missing, most, notes, content.separator
    )
    if not table.filled:
        raise MarkovError(f"The first {MAX_COLUMNS:,} columns are empty. Remove them.")
    if not content.ended and not footer and data[-1] is rows[-1] and _looks_cut(table):
        last = max(table.scan(lambda block: int(block.lines.max(initial=0))))
        raise MarkovError(
            f"Line {last:,}, the last, seems cut short at {quoted(data[-1][-1])}. "
            "Complete or remove it, or end it with a line break if it is whole."
        )
    return table


def _looks_cut(table: Table) -> bool:
    """The last row is the only short one, or stops at the first letters of a common label."""
    *others, last = table.rows
    if len(others) < _ROWS_TO_COMPARE or len(last) > len(table.columns):
        return False
    if len(last) < min(map(len, others)) == max(map(len, others)):
        return True
    column = table.columns[len(last) - 1]
    if column.counts[last[-1]] != 1 or column.kind != "text" or column.novelty > 0.1:
        return False
    return any(n > 3 and cell.startswith(last[-1]) for cell, n in column.counts.items())


def _settled(choices: Choices, found: dict[str, Any]) -> Choices:
    return replace(choices, **{k: v for k, v in found.items() if getattr(choices, k) is None})


def _one_column_of_decimals(content: Content) -> bool:
    """Under a single heading, 1,5 is a number and not two cells."""
    rows = [row for row in content.head[:200] if any(row) and not row[0].startswith("#")]
    if content.separator != "," or len(rows) < 3 or len(rows[0]) > 1:
        return False
    return all(re.fullmatch(r"-?[\d.]+(,\d+)?%?|NA", ",".join(row)) for row in rows[1:])


def _margins(content: Content, rows: Rows, choices: Choices, missing: Missing) -> tuple[Top, int]:
    """Where the data begin, and how many rows follow them."""
    middle = rows[_ROWS_JUDGED:-_ROWS_JUDGED]
    body = Body([*rows[:_ROWS_JUDGED], *middle[::10], *rows[_ROWS_JUDGED + len(middle) :]], missing)
    top = _top(content.head, body, choices.header)
    if choices.header is None and top.header is None and _names_chosen(rows[top.data :], choices):
        top = Top(top.data, top.data + 1)
    typed = "header" not in content.found  # FASTA and Parquet have no footnotes.
    return top, margins.count_footer(rows[top.data + 1 :], body) if typed else 0


def _top(rows: Rows, body: Body, line: int | None) -> Top:
    if line is None:
        return margins.find_top(rows, body)
    line = whole_number(line, "The header line", 0, len(rows))
    if line:
        return Top(line - 1, line)
    written = (at for at, row in enumerate(rows) if any(row) and not body.is_comment(row))
    return Top(None, next(written, len(rows)))


def _names_chosen(rows: Rows, choices: Choices) -> bool:
    """A column was chosen by a word of the first row, which is therefore the header."""
    chosen = (choices.state, choices.subject, choices.time, choices.weight, choices.outcomes)
    names = {name.lower() for each in chosen for name in listed_names(each)}
    return bool(rows) and any(cell.lower() in names for cell in rows[0][:MAX_COLUMNS])


def _sample(rows: Rows, header: Sequence[str]) -> Rows:
    data = [row for row in rows if any(row) and row != header and not row[0].startswith("# ")]
    widest = min(max(map(len, data), default=1), MAX_COLUMNS)
    return data[: max(_SAMPLE_CELLS // widest, 20)]


def _aligned(header: list[str], data: Rows, width: int, separator: str) -> list[str]:
    header = [" ".join(name.split()) for name in header]
    if separator == " " and header[:1] == ["#"] and len(header) == width + 1:
        return header[1:]
    # R's write.table gives row names no heading.
    short = header and len(header) == width - 1 and all(len(row) == width for row in data)
    if short and any(row[-1] for row in data) and len({row[0] for row in data}) == len(data):
        return ["", *header]
    return header


def _left_out(head: Rows, top: Top, footer: Rows) -> list[str]:
    above = [row for at, row in enumerate(head[: top.data]) if any(row) and at != top.header]
    notes = [
        f"Skipped {counted(len(rows), 'line')} {where} the data, from {quoted(filled(rows[0])[0])}."
        for rows, where in ((above, "above"), (list(filter(any, footer)), "below"))
        if rows
    ]
    if top.guessed and top.header is not None:
        name = quoted(filled(head[top.header])[0])
        notes.append(f"Took {name} on line {top.header + 1} as the header, as it never recurs.")
    return notes
