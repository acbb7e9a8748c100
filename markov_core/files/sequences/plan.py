"""The role of each column of a table."""

from collections.abc import Sequence
from numbers import Integral

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.files.choices import LAYOUTS, ROLES, Choices
from markov_core.files.table.cells import Missing
from markov_core.files.table.columns import Column
from markov_core.files.table.table import Table
from markov_core.labels import label, labels

Columns = Sequence[Column]

_LAYOUTS_FOR = {
    **dict.fromkeys(("subject", "weight"), LAYOUTS.keys() - {"columns"}),
    **dict.fromkeys(("time_order", "idle"), frozenset({"long", "columns"})),
    **dict.fromkeys(("until", "lasts"), frozenset({"long"})),
    "outcomes": LAYOUTS.keys() - {"columns", "pairs"},
    "total": LAYOUTS.keys() - {"columns", "pairs", "long"},
    "mark": {"paths"},
    "every": {"long", "columns", "wide"},
}
_NEEDS = dict.fromkeys(("time_order", "until", "idle"), "time")
_NEEDS |= {"total": "outcomes", "hold_last": "every"}


def names(columns: Columns) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def without(columns: Columns, *used: Columns) -> list[Column]:
    taken = {column.at for several in used for column in several}
    return [column for column in columns if column.at not in taken]


class Plan:
    """`Choices`, with their columns looked up in a table."""

    def __init__(self, table: Table, choices: Choices, groups: Columns = ()) -> None:
        self.table, self.choices, self.layout = table, choices, choices.layout or "long"
        self.roles = {role: table.pick(getattr(choices, role)) or [] for role in ROLES}
        self.state, self.subject, self.time, self.until, *others = self.roles.values()
        self.lasts, self.weight, self.outcomes, self.total = others
        self.groups = groups
        """Attributes that may tell one group of sequences from another."""
        order = choices.state_order
        by_column = isinstance(order, str) and order not in ("natural", "first")
        self.ranking = table.pick(order if by_column else "") or []
        """The column whose numbers put the states in order."""
        self.where = {
            column: _kept_cells(values)
            for name, values in (choices.where or {}).items()
            for column in table.pick([name]) or ()
        }
        self.missing = Missing(choices.missing_marks)
        self.recoded = {
            label(old).strip(): "" if new is None else label(new).strip()
            for old, new in (choices.recode or {}).items()
        }
        self.by_observation = self.layout in ("long", "columns")
        """A row is one step of a sequence, and not a whole one."""
        self.open_ended = self.layout == "wide" and len(self.state) == 1
        """A row's states run from one column to wherever the row stops."""

    @property
    def needed(self) -> list[Column]:
        return [*(c for role in self.roles.values() for c in role), *self.ranking, *self.where]

    @property
    def unused(self) -> list[Column]:
        rest = without(self.table.filled, self.needed, self.groups)
        return [column for column in rest if not self.open_ended or column.at < self.state[0].at]

    def check(self) -> None:
        """Refuse choices that conflict, since none of them may be dropped."""
        choices, layout = self.choices, quoted(LAYOUTS[self.layout])
        wanted = {"pairs": 2, "wide": 0, "columns": 0}.get(self.layout, 1)
        if not self.state or (wanted and len(self.state) != wanted):
            raise MarkovError(
                f"The layout {layout} needs {counted(wanted or 1, 'column')} of states, not "
                f"{len(self.state)}. Change the layout or the columns."
            )
        taken: dict[Column, str] = {}
        for role, columns in self.roles.items():
            for column in columns:
                if taken.setdefault(column, role) != role:
                    raise MarkovError(
                        f"{quoted(column.name)} was chosen as both {taken[column]} and {role}. "
                        "Give it one role."
                    )
            if len(columns) > 1 and role in ("until", "lasts", "weight", "total"):
                raise MarkovError(f"Choose one column as {role}, not {listing(names(columns))}.")
        for name, layouts in _LAYOUTS_FOR.items():
            if getattr(choices, name) and self.layout not in layouts:
                raise MarkovError(f"The layout {layout} has no use for {name}. Change one of them.")
        for name, other in _NEEDS.items():
            if getattr(choices, name) and not getattr(choices, other):
                raise MarkovError(f"The choice of {name} needs {other} as well.")
        if choices.per_period and not isinstance(choices.bins, Integral):
            raise MarkovError("Quantiles within each period need a number of bins, such as 5.")


def _kept_cells(values: object) -> list[str]:
    """A file may spell True in any case."""
    cells = [cell.strip() for cell in labels(values)]
    return [*cells, cells[0].lower(), cells[0].upper()] if isinstance(values, bool) else cells
