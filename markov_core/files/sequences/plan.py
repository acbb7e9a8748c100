"""The role of each column of a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.choices import LAYOUTS, MISSING, ROLES, Choices
from markov_core.files.table.blocks import Block
from markov_core.files.table.cells import Missing, flags
from markov_core.files.table.columns import Column
from markov_core.files.table.table import Table
from markov_core.labels import labels
from markov_core.numerics import Bools

Columns = Sequence[Column]
Scan = Callable[..., list[Any]]
"""Does a job on each block of rows, as `Table.scan` does: of the whole file, or of its sample."""

NAMED_ORDERS = ("natural", "first")
_LAYOUTS_FOR = {
    "subject": set(LAYOUTS) - {"columns"},
    "time_order": {"long", "columns"},
    "until": {"long"},
    "lasts": {"long"},
    "weight": set(LAYOUTS) - {"columns"},
    "outcomes": set(LAYOUTS) - {"columns", "pairs"},
    "total": set(LAYOUTS) - {"columns", "pairs", "long"},
    "mark": {"paths"},
    "idle": {"long", "columns"},
    "every": {"long", "columns", "wide"},
}
_NEEDS = dict.fromkeys(("time_order", "until", "idle"), "time")
_NEEDS |= {"total": "outcomes", "hold_last": "every"}


def names(columns: Columns) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def without(columns: Columns, *used: Columns | None) -> list[Column]:
    taken = {column.at for several in used for column in several or ()}
    return [column for column in columns if column.at not in taken]


def missing_of(choices: Choices) -> Missing:
    return Missing(MISSING if choices.missing is None else labels(choices.missing))


def filters(table: Table, choices: Choices) -> dict[Column, list[str]]:
    """For each column of `where`, the cells that keep a row."""
    wanted = {}
    for name, values in (choices.where or {}).items():
        cells = [cell.strip() for cell in labels(values)]
        for column in table.pick([name]) or ():
            spelled = [case(c) for c in cells for case in (str.lower, str.upper)]
            wanted[column] = cells + spelled * isinstance(values, bool)
    return wanted


@dataclass(frozen=True)
class Plan:
    """Complete `Choices`, with their columns looked up in a table."""

    table: Table
    choices: Choices
    state: Columns
    subject: Columns
    time: Columns
    until: Columns
    lasts: Columns
    weight: Columns
    outcomes: Columns
    total: Columns
    ranking: Columns
    """The column whose numbers put the states in order."""
    where: dict[Column, list[str]]
    groups: Columns = ()
    """Attributes that may tell one group of sequences from another."""

    @classmethod
    def of(cls, table: Table, choices: Choices, groups: Columns = ()) -> Self:
        order = choices.state_order
        by_column = isinstance(order, str) and order not in NAMED_ORDERS
        plan = cls(
            table,
            choices,
            **{role: table.pick(getattr(choices, role)) or [] for role in ROLES},
            ranking=table.pick(order if by_column else "") or [],
            where=filters(table, choices),
            groups=groups,
        )
        plan._check_columns()
        plan._check_keywords()
        return plan

    @property
    def layout(self) -> str:
        return self.choices.layout or "long"

    @property
    def open_ended(self) -> bool:
        """A row's states run from one column to wherever the row stops."""
        return self.layout == "wide" and len(self.state) == 1

    @property
    def needed(self) -> list[Column]:
        roles = [column for role in ROLES for column in getattr(self, role)]
        return [*roles, *self.ranking, *self.where]

    @property
    def unused(self) -> list[Column]:
        rest = without(self.table.filled, self.needed, self.groups)
        return [column for column in rest if not self.open_ended or column.at < self.state[0].at]

    def kept(self, block: Block) -> Bools:
        """The rows that `where` keeps."""
        kept = np.ones(len(block.lines), bool)
        for column, cells in self.where.items():
            trimmed = pc.utf8_trim_whitespace(block.column(column.at))
            kept &= flags(pc.is_in(trimmed, pa.array(cells, pa.string())))
        return kept

    def _check_columns(self) -> None:
        """Refuse choices that conflict, since none of them may be dropped."""
        layout = quoted(LAYOUTS[self.layout])
        wanted = {"pairs": 2, "wide": 0, "columns": 0}.get(self.layout, 1)
        if not self.state or (wanted and len(self.state) != wanted):
            raise MarkovError(
                f"The layout {layout} needs {counted(wanted or 1, 'column')} of states, not "
                f"{len(self.state)}. Change the layout or the columns."
            )
        roles: dict[Column, str] = {}
        for role in ROLES:
            for column in getattr(self, role):
                if roles.setdefault(column, role) != role:
                    raise MarkovError(
                        f"{quoted(column.name)} was chosen as both {roles[column]} and {role}. "
                        "Give it one role."
                    )
        for role in ("until", "lasts", "weight", "total"):
            if len(columns := getattr(self, role)) > 1:
                raise MarkovError(f"Choose one column as {role}, not {listing(names(columns))}.")

    def _check_keywords(self) -> None:
        choices, layout = self.choices, quoted(LAYOUTS[self.layout])
        for name, layouts in _LAYOUTS_FOR.items():
            if getattr(choices, name) and self.layout not in layouts:
                raise MarkovError(f"The layout {layout} has no use for {name}. Change one of them.")
        for name, other in _NEEDS.items():
            if getattr(choices, name) and not getattr(choices, other):
                raise MarkovError(f"The choice of {name} needs {other} as well.")
        if choices.per_period and not isinstance(choices.bins, Integral):
            raise MarkovError("Quantiles within each period need a number of bins, such as 5.")
