"""Opening a file as a `Table`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from markov_core.errors import MarkovError, counted, quoted, whole_number
from markov_core.files.choices import MISSING, Choices, listed_names
from markov_core.files.export.walk_file import WALK_MARK
from markov_core.files.source import Source
from markov_core.files.table.body import filled
from markov_core.files.table.cells import Missing
from markov_core.files.table.columns import columns_of
from markov_core.files.table.formats import Content, Rows, read_content
from markov_core.files.table.margins import Margins, find_margins, uncommented
from markov_core.files.table.table import Table

MAX_COLUMNS = 20_000
"""Columns that can be chosen by name. A line of states may be longer."""
_SAMPLE_CELLS = 300_000
_ROWS_TO_COMPARE = 20

_WALK = re.compile(rb'\W*(\w+)"?([,;\t])"?state"?\2"?' + WALK_MARK.encode())


def open_table(source: Source, choices: Choices) -> Table:
    """A file's header and a sample of its rows, with what its format settles filled in."""
    if walk := _WALK.match(source.read(64)):  # Its names are exact, whatever they look like.
        time, separator = map(bytes.decode, walk.groups())
        roles = {"layout": "long", "state": "state", "time": time, "subject": (), "bins": "none"}
        exact = {"missing": (), "merge_case": False, "header": 1, "separator": separator}
        choices = _settled(choices, {**roles, **exact})
    content = read_content(source, choices)
    if choices.separator is None and _one_column_of_decimals(content):
        content = read_content(source, replace(choices, separator="none"))
    choices = _settled(choices, content.found)
    marks = MISSING if choices.missing is None else choices.missing
    missing = Missing([marks] if isinstance(marks, str) else [str(mark) for mark in marks])
    rows = [*content.head, *content.later]
    margins = _margins(content, rows, choices, missing)
    header = [] if margins.header is None else uncommented(rows[margins.header])
    data = _sample(rows[margins.first : margins.end], header)
    if not data:
        where = f"below the header on line {(margins.header or 0) + 1}" if header else "from line 1"
        raise MarkovError(f"The file is empty: it has no data {where}. Choose another file.")
    width = Counter(map(len, data)).most_common(1)[0][0]
    header = _aligned(header[:2] if walk else header, data, width, content.separator)
    widest = min(max(len(header), *map(len, data)), MAX_COLUMNS)
    table = Table(
        source.name,
        columns_of(data, (header + [""] * widest)[:widest], missing),
        data,
        not content.later,
        partial(content.parts, margins.first, len(rows) - margins.end, width),
        replace(choices, header=0 if margins.header is None else margins.header + 1),
        missing,
        len(header) or width,
        [*content.notes, *_left_out(rows, margins)],
        content.separator,
    )
    if not table.filled:
        raise MarkovError(f"The first {MAX_COLUMNS:,} columns are empty. Remove them.")
    if not content.ended and data[-1] is rows[-1] and _looks_cut(table):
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


def _margins(content: Content, rows: Rows, choices: Choices, missing: Missing) -> Margins:
    if content.found.get("header") == choices.header == 1:  # The format names its columns.
        return Margins(0, 1, len(rows))
    if choices.header is not None:
        line = whole_number(choices.header, "The header line", 0, len(content.head))
        return find_margins(rows, missing, line)
    margins = find_margins(rows, missing)
    # A first row that holds the name of a chosen column is the header.
    chosen = (choices.state, choices.subject, choices.time, choices.weight, choices.outcomes)
    names = {name.lower() for each in chosen for name in listed_names(each)}
    first = (cell.lower() for row in rows[margins.first :][:1] for cell in row[:MAX_COLUMNS])
    if margins.header is None and not names.isdisjoint(first):
        return Margins(margins.first, margins.first + 1, margins.end)
    return margins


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


def _left_out(rows: Rows, margins: Margins) -> list[str]:
    above = [row for at, row in enumerate(rows[: margins.first]) if at != margins.header]
    notes = [
        f"Skipped {counted(len(some), 'line')} {where} the data, from {quoted(filled(some[0])[0])}."
        for lines, where in ((above, "above"), (rows[margins.end :], "below"))
        if (some := list(filter(any, lines)))
    ]
    if margins.guessed and margins.header is not None:
        name, line = quoted(filled(rows[margins.header])[0]), margins.header + 1
        notes.append(f"Took {name} on line {line} as the header, as it never recurs.")
    return notes
