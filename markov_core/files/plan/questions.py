"""A question about a file, and the options that answer it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markov_core.errors import listing
from markov_core.files.sequences.plan import Columns, names
from markov_core.files.table.columns import Column

_LABELS = {
    "long": "The states are in {}",
    "wide": "A sequence for each row, over {}",
    "columns": "A sequence down each column, {}",
    "paths": "{} has a path in each cell",
    "letters": "Each letter of {} is a state",
    "runs": "{} has states with run lengths",
    "pairs": "Each row is a move between {}, in that order",
}


class Option(NamedTuple):
    keywords: dict[str, Any]
    label: str
    plain: bool = False
    """The headers name this reading. If they name no other, it is taken without a question."""

    def joined(self, other: "Option") -> "Option":
        return Option(self.keywords | other.keywords, f"{self.label}. {other.label}".strip(". "))


class Question(NamedTuple):
    text: str
    options: Sequence[Option]
    """The likeliest first."""
    always: bool = False
    """Ask even if the options agree, since none of them is the file's own reading."""


def named(columns: Columns) -> str | list[str]:
    """Columns as a user would give them in a keyword."""
    return list(names(columns)) if len(columns) > 1 else "".join(names(columns))


def spoken(*columns: Column) -> str:
    """Columns in a label."""
    if len(columns) > 3:
        return f"{spoken(columns[0])} to {spoken(columns[-1])}"
    return listing(names(columns))


def option_of(layout: str, state: Columns, plain: bool = False) -> Option:
    onward = " and all after it" * (layout == "wide" and len(state) == 1)
    label = _LABELS[layout].format(spoken(*state) + onward)
    return Option({"layout": layout, "state": named(state)}, label, plain)
