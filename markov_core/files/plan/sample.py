"""A plan in the making, and what a sample of the rows shows of how its columns go together."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, Undecided
from markov_core.files.choices import Choices
from markov_core.files.plan.headers import is_index
from markov_core.files.sequences.gathering import clocks
from markov_core.files.sequences.plan import Columns, Plan, names, without
from markov_core.files.spellings import spellings
from markov_core.files.table.blocks import Block, RowBlock
from markov_core.files.table.columns import Column
from markov_core.files.table.table import Table
from markov_core.numerics import Floats, Ints

COLUMNS_JUDGED = 60
NEARLY_ALL = 0.97


class Sample(Plan):
    """The choices made so far, on the sampled rows of a table that `where` keeps."""

    def __init__(self, table: Table, choices: Choices) -> None:
        tests = [(column.typed, cells) for column, cells in Plan(table, choices).where.items()]
        rows = range(len(table.rows) * bool(tests))
        if kept := [at for at in rows if all(typed[at] in cells for typed, cells in tests)]:
            columns = [replace(c, typed=[c.typed[at] for at in kept]) for c in table.columns]
            table = replace(table, columns=columns, rows=[table.rows[at] for at in kept])
        super().__init__(table, choices)
        self.size, self._block = len(table.rows), RowBlock.of(table.rows, 1)
        self._keys: dict[tuple[Column, ...], Ints] = {(): np.zeros(self.size, np.int64)}
        self._numbers: dict[tuple[Column, ...], Floats] = {}

    def choosing(self, keywords: dict[str, Any]) -> Self:
        Plan.__init__(chosen := copy(self), self.table, replace(self.choices, **keywords))
        return chosen

    def scan(self, job: Callable[[Block], Any], **_: Any) -> list[Any]:
        return [job(self._block)]

    @property
    def ragged(self) -> bool:
        """The rows differ in length."""
        return len(set(map(len, self.table.rows))) > 1

    @property
    def spare(self) -> list[Column]:
        """The columns that have no role yet."""
        rest = without(self.table.filled, *self.roles.values())
        return [c for at, c in enumerate(rest) if at > 1 or not is_index(c) or len(rest) == 1]

    @property
    def free(self) -> list[Column]:
        """As many of the spare columns as can be compared with one another."""
        return self.spare[:COLUMNS_JUDGED]

    def key(self, *columns: Column) -> Ints:
        """A number for each row's values in these columns, in order of appearance."""
        if columns not in self._keys:
            *others, last = columns
            if others:
                cells = self.key(*others) * self.size + self.key(last)
            else:
                spelled = spellings(last.counts).states if last.distinct < COLUMNS_JUDGED else {}
                cells = np.array([spelled.get(cell, cell) for cell in last.typed], object)
            self._keys[columns] = pd.factorize(cells)[0]
        return self._keys[columns]

    def distinct(self, *columns: Column) -> int:
        return int(self.key(*columns).max()) + 1

    def share(self, *columns: Column) -> float:
        """How many combinations of values these columns have, as a share of the rows."""
        return self.distinct(*columns) / self.size

    def identify(self, *columns: Column) -> bool:
        """These columns together tell nearly all the rows apart."""
        return self.share(*columns) >= NEARLY_ALL

    def varies(self, column: Column, *subject: Column) -> bool:
        return self.distinct(*subject, column) > self.distinct(*subject)

    def fixed(self, column: Column, *subject: Column) -> bool:
        """It never changes within a subject, and there are enough rows to show that."""
        enough = self.distinct(*subject) < self.size - 1
        return column.distinct <= 1 or (enough and not self.varies(column, *subject))

    def unmirrored(self, columns: Columns) -> list[Column]:
        """Of columns that say the same, as a code and its label do, only the first."""
        firsts = {self.key(column).tobytes(): column for column in reversed(columns)}
        return [c for c in columns if self.share(c) > 0.4 or c in firsts.values()]

    def in_runs(self, column: Column) -> bool:
        """Each value has one unbroken run of rows, as a subject of a sorted file does."""
        return not (np.diff(self.key(column)) < 0).any() and 1 < self.distinct(column) < self.size

    def numbers_rows(self, column: Column) -> bool:
        """It is the first column, and has consecutive numbers in some order."""
        counting = column.at == 0 and column.kind == "integer" and self.size > 2
        return counting and not (np.diff(np.sort(self.numbers(column))) != 1).any()

    def numbers(self, *columns: Column) -> Floats:
        """Each row's number or time in these columns; NaN if they cannot be read."""
        if columns not in self._numbers:
            self._numbers[columns] = np.full(self.size, np.nan)
            timed = self.choosing({"time": names(columns), "time_order": None})
            with suppress(MarkovError):
                try:
                    clock = clocks(timed)[0]
                except Undecided as doubt:
                    clock = clocks(timed.choosing(doubt.options[0]))[0]
                self._numbers[columns] = clock.read(self._block)
        return self._numbers[columns]

    def successive(self, subject: Columns, time: Columns = ()) -> tuple[Ints, Ints]:
        """Each row that its subject has a later one for, and that next row."""
        who = self.key(*subject)
        order = np.lexsort((self.numbers(*time), who) if time else (who,))
        same = np.diff(who[order]) == 0
        return order[:-1][same], order[1:][same]

    def steps(self, values: Columns, subject: Columns, time: Columns = ()) -> Floats:
        """How some values change from each row to the same subject's next."""
        before, after = self.successive(subject, time)
        return self.numbers(*values)[after] - self.numbers(*values)[before]
