"""Reading sequences from the files that people keep."""

from collections.abc import Sequence

from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.sequences import Sequences
from markov_core.files.choices import DATE_ORDERS, LAYOUTS, Choices, Names
from markov_core.files.reading.assembly import naming, read_tables
from markov_core.files.source import Source
from markov_core.files.table.opening import open_table
from markov_core.files.table.table import Table, joined
from markov_core.numerics import Progress


def read_sequences(
    files: object,
    *,
    layout: str | None = None,
    state: Names | None = None,
    subject: Names | None = None,
    time: Names | None = None,
    weight: str | None = None,
    outcomes: Names | None = None,
    bins: Sequence[float] | int | str | None = None,
    missing: Sequence[str] | None = None,
    merge_case: bool | None = None,
    gaps: bool | None = None,
    dates: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    join: bool = False,
    progress: Progress | None = None,
) -> Sequences:
    r"""Read a path, bytes, an open file or a `Source`, or a list of them.

    The keywords are those of `Choices`. Whatever is left out is worked out from the file; where it
    cannot be, `Undecided` names the candidates.

    >>> data = read_sequences(b"user,day,page\nann,2,cart\nbob,1,home\nann,1,home")
    >>> data.description, data.states, data.codes.tolist()
    ('2 users, ordered by day, state = page', ('cart', 'home'), [1, 0, 1])
    """
    choices = Choices(**{name: value for name, value in locals().items() if name in _KEYWORDS})
    return read_tables(open_tables(files, choices), progress).sequences


_KEYWORDS = vars(Choices()).keys()


def open_tables(files: object, choices: Choices) -> list[Table]:
    """The files' headers and samples, which is quick whatever their size."""
    for value, allowed, noun in (
        (choices.layout, list(LAYOUTS), "layout"),
        (choices.dates, DATE_ORDERS, "date order"),
        (choices.decimal, (".", ","), "decimal mark"),
    ):
        if value is not None and value not in allowed:
            known = listing(allowed, joiner="or")
            raise MarkovError(f"{quoted(value)} is not a {noun}. Choose {known}.")
    sources = [Source.of(file) for file in (files if isinstance(files, list | tuple) else [files])]
    if not sources:
        raise MarkovError("There is no file to read. Give at least one.")
    tables = []
    for source in sources:
        with naming(source.name, len(sources) > 1):
            tables.append(open_table(source, choices))
    return [joined(tables)] if choices.join and len(tables) > 1 else tables
