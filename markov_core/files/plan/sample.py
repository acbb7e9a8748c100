"""The rows that a plan is proposed from, and what they show of how columns go together."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from markov_core.caching import cached_property
from markov_core.errors import MarkovError, Undecided
from markov_core.files.choices import ROLES, Choices
from markov_core.files.plan.headers import is_index
from markov_core.files.sequences.plan import Columns, filters, without
from markov_core.files.spellings import spellings
from markov_core.files.table.blocks import Block, RowBlock
from markov_core.files.table.columns import Column
from markov_core.files.table.table import Table
from markov_core.files.times.clocks import clock_of
from markov_core.numerics import Floats, Ints

COLUMNS_JUDGED = 60
NEARLY_ALL = 0.97


class Sample:
    """The sampled rows of a table that `where` keeps."""

    def __init__(self, table: Table, choices: Choices) -> None:
        tests = [(column.typed, cells) for column, cells in filters(table, choices).items()]
        if tests and (
            kept := [at for at in range(len(table.rows)) if all(t[at] in c for t, c in tests)]
        ):
            columns = [replace(c, typed=[c.typed[at] for at in kept]) for c in table.columns]
            table = replace(table, columns=columns, rows=[table.rows[at] for at in kept])
        self.table, self.size, self._choices = table, len(table.rows), choices
        self._keys: dict[tuple[int, ...], Ints] = {(): np.zeros(self.size, np.int64)}
        self._numbers: dict[tuple[int, ...], Floats] = {}

    def scan(self, job: Callable[[Block], Any], **_: Any) -> list[Any]:
        return [job(self._block)]

    @cached_property
    def _block(self) -> Block:
        return RowBlock.of(self.table.rows, 1)

    def pick(self, choices: Choices, role: str) -> list[Column]:
        return list(self.table.pick(getattr(choices, role)) or [])

    def free(self, choices: Choices) -> list[Column]:
        """The columns that have no role yet."""
        rest = without(self.table.filled, *(self.pick(choices, role) for role in ROLES))
        return [c for at, c in enumerate(rest) if at > 1 or not is_index(c) or len(rest) == 1]

    def key(self, columns: Columns) -> Ints:
        """A number for each row's values in these columns, in order of appearance."""
        places = tuple(column.at for column in columns)
        if places not in self._keys:
            if len(columns) == 1:
                words = columns[0].kind == "text" and columns[0].distinct < COLUMNS_JUDGED
                spelled = spellings(columns[0].counts).states if words else {}
                cells = np.array([spelled.get(cell, cell) for cell in columns[0].typed], object)
            else:
                cells = self.key(columns[:-1]) * self.size + self.key(columns[-1:])
            self._keys[places] = pd.factorize(cells)[0]
        return self._keys[places]

    def distinct(self, *columns: Column) -> int:
        return int(self.key(columns).max()) + 1

    def share(self, *columns: Column) -> float:
        """How many combinations of values these columns have, as a share of the rows."""
        return self.distinct(*columns) / self.size

    def changes(self, column: Column, subject: Columns) -> float:
        """The share of subjects' later rows that bring a new value; 1 if there are hardly any."""
        subjects = self.distinct(*subject)
        later = self.size - subjects
        return (self.distinct(*subject, column) - subjects) / later if later > 1 else 1

    def fixed(self, column: Column, subject: Columns) -> bool:
        """It never changes within a subject."""
        return column.distinct <= 1 or self.changes(column, subject) == 0

    def mirrors(self, one: Column, other: Column) -> bool:
        """The two say the same, as a code and its label do."""
        same = self.distinct(one) == self.distinct(other) == self.distinct(one, other)
        return same and self.distinct(one) < self.size

    def unmirrored(self, columns: Columns) -> list[Column]:
        """Of columns that say the same, only the first, unless there are too few rows to tell."""
        return [
            column
            for at, column in enumerate(columns)
            if self.share(column) > 0.4 or not any(self.mirrors(column, c) for c in columns[:at])
        ]

    def in_runs(self, column: Column) -> bool:
        """Each value has one unbroken run of rows, as a subject of a sorted file does."""
        rising = not (np.diff(self.key([column])) < 0).any()
        return rising and 1 < self.distinct(column) < self.size

    def numbers_rows(self, column: Column) -> bool:
        """It is the first column, and has consecutive numbers in some order."""
        counting = column.at == 0 and column.kind == "integer" and self.size > 2
        return counting and not (np.diff(np.sort(self.numbers([column]))) != 1).any()

    def numbers(self, columns: Columns) -> Floats:
        """Each row's number or time in these columns; NaN if they cannot be read."""
        places, choices = tuple(column.at for column in columns), self._choices
        if places not in self._numbers:
            self._numbers[places] = np.full(self.size, np.nan)
            with suppress(MarkovError):
                try:
                    clock = clock_of(columns, choices, self.table.separator)
                except Undecided as doubt:
                    choices = replace(choices, **doubt.options[0])
                    clock = clock_of(columns, choices, self.table.separator)
                self._numbers[places] = clock.read(self._block)
        return self._numbers[places]

    def successive(self, subject: Columns, time: Columns = ()) -> tuple[Ints, Ints]:
        """Each row that its subject has a later one for, and that next row."""
        who = self.key(subject)
        order = np.lexsort((self.numbers(time), who) if time else (who,))
        same = np.diff(who[order]) == 0
        return order[:-1][same], order[1:][same]

    def steps(self, time: Columns, subject: Columns) -> Floats:
        """How the time changes from each row to the same subject's next in the file."""
        before, after = self.successive(subject)
        return self.numbers(time)[after] - self.numbers(time)[before]

    @cached_property
    def keyed(self) -> Columns:
        """Two columns that repeat, yet tell all rows apart, as a log's subject and time do."""
        repeating = [c for c in self.table.filled[:8] if 1 < c.distinct < 0.7 * self.size]
        pairs = combinations(repeating, 2)
        return next((pair for pair in pairs if self.share(*pair) == 1), ())
