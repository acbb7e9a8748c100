"""A question about a file, and the options that answer it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markov_core.errors import listing
from markov_core.files.sequences.plan import Columns, names


class Option(NamedTuple):
    keywords: dict[str, Any]
    label: str
    plain: bool = False
    """The headers name this reading. If they name no other, it is taken without a question."""


class Question(NamedTuple):
    text: str
    options: Sequence[Option]
    """The likeliest first."""
    always: bool = False
    """Ask even if the options agree, since none of them is the file's own reading."""


def named(columns: Columns) -> str | list[str]:
    """Columns as a user would give them in a keyword."""
    return list(names(columns)) if len(columns) > 1 else "".join(names(columns))


def spoken(columns: Columns) -> str:
    """Columns in a label."""
    if len(columns) > 3:
        return f"{listing(names(columns[:1]))} to {listing(names(columns[-1:]))}"
    return listing(names(columns))
