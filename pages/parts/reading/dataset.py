"""A visitor's files with the choices made about them, and what came of reading them."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from markov_core.errors import MarkovError
from markov_core.estimation.sequences import Sequences
from markov_core.files.choices import Choices, Undecided
from markov_core.files.sequence_file import open_tables, read_tables
from markov_core.files.source import Source
from markov_core.files.table.table import Table
from markov_core.numerics import Progress

_PREVIEW_ROWS = 30
_PREVIEW_COLUMNS = 40
_PREVIEW_CHARACTERS = 200
_OFFERED_COLUMNS = 2_000

_COLUMNS = ("state", "subject", "time", "weight", "outcomes", "bins")
_UNSETTLES = {
    "state": ("bins",),
    "layout": _COLUMNS,
    **dict.fromkeys(("header", "separator"), ("layout", *_COLUMNS)),
    "sheet": ("header", "layout", *_COLUMNS),
}
"""Choices that no longer mean anything once another has changed."""


@dataclass(eq=False)
class Dataset:
    sources: tuple[Source, ...]
    choices: Choices = field(default_factory=Choices)
    names: dict[str, str] = field(default_factory=dict)
    """New names for states."""

    def choose(self, choice: str, value: Any) -> None:
        changes: dict[str, Any] = dict.fromkeys(_UNSETTLES.get(choice, ()))
        self.choices = replace(self.choices, **changes | {choice: value})


@dataclass
class Attempt:
    """As much as could be read."""

    shown: Choices
    """The choices, with whatever was worked out filled in."""
    columns: list[str] = field(default_factory=list)
    preview: pd.DataFrame | None = None
    sequences: Sequences | None = None
    problem: str = ""
    asking: str = ""
    """The choice that would settle the problem."""
    candidates: tuple[str, ...] = ()


def attempt(dataset: Dataset, progress: Progress) -> Attempt:
    result = Attempt(dataset.choices)
    progress(0)
    try:
        tables = open_tables(dataset.sources, dataset.choices)
        result.shown, result.preview = tables[0].found, _preview(tables[0])
        result.columns = [column.name for column in tables[0].filled[:_OFFERED_COLUMNS]]
        result.sequences, result.shown = read_tables(tables, progress)
    except MarkovError as error:
        result.problem = str(error)
        if isinstance(error, Undecided) and error.options:
            result.asking = next(iter(error.options[0]))
            result.candidates = tuple(option[result.asking] for option in error.options)
    return result


def _preview(table: Table) -> pd.DataFrame:
    return pd.DataFrame(
        {
            column.name: [cell[:_PREVIEW_CHARACTERS] for cell in column.typed[:_PREVIEW_ROWS]]
            for column in table.filled[:_PREVIEW_COLUMNS]
        }
    )
