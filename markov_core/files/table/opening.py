"""Opening a file as a `Table`."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from markov_core.errors import MarkovError, quoted, whole_number
from markov_core.files.choices import Choices, listed_names
from markov_core.files.export.walk_file import WALK_MARK
from markov_core.files.source import Source
from markov_core.files.table.cells import Missing
from markov_core.files.table.columns import columns_of
from markov_core.files.table.formats.content import Content, Rows, read_content
from markov_core.files.table.margins import Margins, find_margins
from markov_core.files.table.table import Table

MAX_COLUMNS = 20_000
"""Columns that can be chosen by name. A line of states may be longer."""
_SAMPLE_CELLS = 300_000
_WALK = re.compile(rb'\W*(\w+)"?([,;\t])"?state"?\2"?' + WALK_MARK.encode())


def open_table(source: Source, choices: Choices) -> Table:
    """A file's header and a sample of its rows, with what its format settles filled in."""
    if walk := _WALK.match(source.read(64)):  # Its names are exact, whatever they look like.
        time, separator = map(bytes.decode, walk.groups())
        roles = {"layout": "long", "state": "state", "time": time, "subject": (), "bins": "none"}
        exact = {"missing": (), "merge_case": False, "header": 1, "separator": separator}
        choices = _settled(choices, {**roles, **exact})
    content = read_content(source, choices)
    choices, rows = _settled(choices, content.found), content.rows
    missing = Missing(choices.missing_marks)
    at, first, end, notes = _margins(content, choices, missing)
    header = [] if at is None else list(rows[at])[: 2 if walk else None]
    data = [r for r in rows[first:end] if any(r) and r != header and not r[0].startswith("# ")]
    if not (widest := min(max(map(len, data), default=0), MAX_COLUMNS)):
        where = "from line 1" if at is None else f"below the header on line {at + 1}"
        raise MarkovError(f"The file is empty: it has no data {where}. Choose another file.")
    data = data[: max(_SAMPLE_CELLS // widest, 20)]
    width = Counter(map(len, data)).most_common(1)[0][0]
    header = _aligned(header, data, width)
    table = Table(
        source.name,
        columns_of(data, (header + [""] * (widest - len(header)))[:MAX_COLUMNS], missing),
        data,
        content.whole,
        partial(content.parts, first, len(rows) - end, width),
        replace(choices, header=0 if at is None else at + 1),
        missing,
        len(header) or width,
        [*content.notes, *notes],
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


def _settled(choices: Choices, found: dict[str, Any]) -> Choices:
    return replace(choices, **{k: v for k, v in found.items() if getattr(choices, k) is None})


def _margins(content: Content, choices: Choices, missing: Missing) -> Margins:
    rows, line = content.rows, choices.header
    if content.found.get("header") == line == 1:  # The format names its columns.
        return Margins(0, 1, len(rows))
    if line is not None:
        return find_margins(rows, missing, whole_number(line, "The header line", 0, len(rows)))
    margins = find_margins(rows, missing)
    # A first row that holds the name of a chosen column is the header.
    chosen = (choices.state, choices.subject, choices.time, choices.weight, choices.outcomes)
    names = {name.lower() for each in chosen for name in listed_names(each)}
    first = (cell.lower() for row in rows[margins.first :][:1] for cell in row[:MAX_COLUMNS])
    named = margins.header is None and not names.isdisjoint(first)
    return find_margins(rows, missing, margins.first + 1) if named else margins


def _aligned(header: list[str], data: Rows, width: int) -> list[str]:
    """Without a comment's sign, and with a heading for row names, to which R gives none."""
    signed = header[:1] == ["#"] and len(header) > width
    header = [" ".join(name.split()) for name in header[signed:]]
    header[:1] = [name.lstrip("# ") or name for name in header[:1]]
    short = len(header) == width - 1 > 0 and all(len(row) == width for row in data)
    named = short and any(row[-1] for row in data) and len({row[0] for row in data}) == len(data)
    return [""] * named + header


def _looks_cut(table: Table) -> bool:
    """The last of many rows is the only short one, or stops at the start of a common label."""
    *others, last = table.rows
    if len(others) < 20 or len(last) > len(table.columns):
        return False
    column, short = table.columns[len(last) - 1], len(last) < min(map(len, others))
    new = column.counts[last[-1]] == 1 and column.kind == "text" and column.novelty <= 0.1
    begun = new and any(n > 3 and cell.startswith(last[-1]) for cell, n in column.counts.items())
    return begun or (short and len(set(map(len, others))) == 1)
