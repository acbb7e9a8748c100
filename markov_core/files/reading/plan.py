"""What each column of a table is for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from markov_core.errors import listing
from markov_core.files.choices import Choices, Undecided
from markov_core.files.table.columns import Column

Columns = Sequence[Column]


@dataclass(frozen=True)
class Plan:
    layout: str
    state: Columns
    """For "wide", a single column stands for itself and all that follow."""
    subject: Columns = ()
    time: Columns = ()
    weight: Columns = ()
    outcomes: Columns = ()
    groups: Columns = ()
    """Attributes that may tell one group of sequences from another."""
    notes: list[str] = field(default_factory=list)

    @property
    def needed(self) -> list[Column]:
        return [*self.state, *self.subject, *self.time, *self.weight, *self.outcomes]

    def recorded(self, choices: Choices) -> Choices:
        """The choices, with all that was worked out filled in."""
        return replace(
            choices,
            layout=self.layout,
            state=names(self.state),
            subject=names(self.subject),
            time=names(self.time),
            weight="".join(names(self.weight)),
            outcomes=names(self.outcomes),
        )


def names(columns: Columns) -> tuple[str, ...]:
    return tuple(column.name for column in columns)


def without(columns: Columns, *used: Columns | None) -> list[Column]:
    taken = {column for several in used for column in several or ()}
    return [column for column in columns if column not in taken]


def question(asking: str, choice: str, columns: Columns, or_none: bool = False) -> Undecided:
    """Ask which column plays a part."""
    ending = ", or none." if or_none else "."
    message = f"{asking} Choose {listing(names(columns), 8, 'or')} as the {choice}{ending}"
    return Undecided(message, [{choice: name} for name in names(columns)])
