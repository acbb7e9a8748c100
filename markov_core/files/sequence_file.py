"""Reading sequences from the files that people keep."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from markov_core.errors import MarkovError
from markov_core.estimation.data.sequences import Sequences
from markov_core.files.choices import Choices, Names
from markov_core.files.plan.proposal import propose
from markov_core.files.sequences.assembly import Reading, carry_out, naming
from markov_core.files.sequences.plan import Plan
from markov_core.files.source import Source
from markov_core.files.table.opening import open_table
from markov_core.files.table.table import Table, joined
from markov_core.numerics import Progress, progress_between

_KEYWORDS = vars(Choices()).keys()
_SCANNING = 0.75
"""The share of the time that scanning the rows takes."""


def read_sequences(
    files: object,
    *,
    layout: str | None = None,
    state: Names | None = None,
    subject: Names | None = None,
    time: Names | None = None,
    time_order: Names | None = None,
    until: str | None = None,
    lasts: str | None = None,
    weight: str | None = None,
    outcomes: Names | None = None,
    total: str | None = None,
    where: Mapping[str, Any] | None = None,
    recode: Mapping[Any, Any] | None = None,
    mark: str | None = None,
    ties: str | None = None,
    idle: str | float | None = None,
    every: str | float | None = None,
    hold_last: bool = False,
    bins: Sequence[float] | int | str | None = None,
    per_period: bool = False,
    state_order: Names | None = None,
    missing: Sequence[str] | None = None,
    merge_case: bool | None = None,
    gaps: bool | str | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    join: bool = False,
    progress: Progress | None = None,
) -> Sequences:
    r"""Read sequences of states from a file, or from a list of files.

    A plan gives each column a role. The keywords fix as much of it as you like, and the rest is
    proposed from a sample of the file. If a rival plan would give other counts, and no header
    settles the matter, `Undecided` is raised, and its `options` are the keywords to choose from.

    Missing-value words of three letters or more match in any case. Among words or numbers, `?` and
    a long dash are missing. Another sign, such as `-`, or a code such as `-9` that stands apart
    from the other states, is asked about. Words that differ only in case take the commoner
    spelling. The natural order of states follows numbers inside names, and the scale of credit
    ratings. A first row that is unlike the rest is the header; in a single column the only sign may
    be that its word never recurs, and a note then says so.

    Month names may be in English, German, French, Spanish, Italian, Portuguese or Dutch. A packed
    time needs a header that names it, as `202405` does under "week" or "month". Hours or months
    that come round again keep the file's order. A clock that counts down, labels in the alphabet's
    order, and a panel whose headers do not name a time are asked about.

    A series is regular, so that a missing period is a gap, if few of its steps are short or tied
    and enough are of the usual length. In one that skips weekends, a hole of up to 7 working days
    is a holiday and not a gap.

    | Times | Usual steps needed in one series | In several subjects |
    | --- | --- | --- |
    | Years, months, waves and other numbered periods | 35% | 50% |
    | Dates a week or more apart | 55% | 55% |
    | Daily dates | 51% | 70% |
    | Plain numbers | 60% | 70% |
    | Times less than a day apart | 60% | 85% |

    Args:
        files: A path, bytes, an open file or a pandas DataFrame, or a list of them.
        progress: Called with the share of a large file that has been read.

    The other keywords are described under `Choices`.

    >>> data = read_sequences(b"user,day,page\nann,2,cart\nbob,1,home\nann,1,home")
    >>> data.description, data.states, data.codes.tolist()
    ('2 users, ordered by day, state = page', ('cart', 'home'), [1, 0, 1])
    """
    choices = Choices(**{name: value for name, value in locals().items() if name in _KEYWORDS})
    return read_tables(open_tables(files, choices), progress).sequences


def open_tables(files: object, choices: Choices) -> list[Table]:
    """The files' headers and samples, which is quick whatever their size."""
    sources = [Source.of(file) for file in (files if isinstance(files, list | tuple) else [files])]
    if not sources:
        raise MarkovError("There is no file to read. Give at least one.")
    tables = []
    for source in sources:
        with naming(source.name, len(sources) > 1):
            tables.append(open_table(source, choices))
    return [joined(tables)] if choices.join and len(tables) > 1 else tables


def read_tables(tables: Sequence[Table], progress: Progress | None = None) -> Reading:
    """Files with the same header are read alike, as the largest of them suggests."""
    plans: dict[Table, Plan] = {}
    settled: dict[tuple[str, ...], Choices] = {}
    for table in sorted(tables, key=lambda table: -len(table.rows)):
        header = tuple(column.header for column in table.filled)
        with naming(table.name, len(tables) > 1):
            plans[table] = propose(table, settled.get(header, table.found))
        if any(header):
            settled.setdefault(header, plans[table].choices)
    share = _SCANNING / len(tables)
    scans = [
        partial(table.scan, progress=progress_between(progress, at * share, (at + 1) * share))
        for at, table in enumerate(tables)
    ]
    reading = carry_out([plans[table] for table in tables], scans)
    pa.default_memory_pool().release_unused()
    return reading
