"""The role over each column, and the keywords that give a column another."""

from typing import Any, NamedTuple

from markov_core.files.choices import ROLES, Choices, listed_names
from markov_core.files.table.table import Table
from markov_core.views.reading.attempt import Attempt

ROWS_SHOWN = 3
MOST_COLUMNS = 30
_IN_SIGHT = 6
_LONGEST_CELL = 60
_STATE = {"wide": "Period", "columns": "Sequence", "paths": "Path", "letters": "Letters"}
_LABELS = {
    "state": "State",
    "subject": "Subject",
    "+subject": "Subject too",
    "time": "Time",
    "+time": "Time too",
    "until": "Until",
    "lasts": "Lasts",
    "weight": "Count",
    "outcomes": "Outcome",
    "total": "Total",
}
_SEVERAL_STATES = ("wide", "columns", "pairs")


class ShownColumn(NamedTuple):
    name: str
    cells: list[str]
    role: str
    """One of `ROLES`, or empty."""
    labels: dict[str, str]
    """The roles on offer."""
    skipped: int
    """How many columns after it are not shown."""


def holders(table: Table, choices: Choices) -> dict[str, list[str]]:
    """The columns that have each role, under the table's own names."""
    known = {column.name.lower(): column.name for column in table.filled}
    known |= {column.name: column.name for column in table.filled}
    return {
        role: [
            known.get(name, known.get(name.lower(), name))
            for name in listed_names(getattr(choices, role))
        ]
        for role in ROLES
    }


def shown_columns(result: Attempt) -> list[ShownColumn]:
    """Of a long run of periods, the first two and the last. In a wide table, roles go first."""
    if result.table is None:
        return []
    columns, layout = result.table.filled, result.choices.layout or ""
    held = holders(result.table, result.choices)
    roles = {name: role for role, names in held.items() for name in names}
    states = [at for at, column in enumerate(columns) if roles.get(column.name) == "state"]
    if layout == "wide" and len(states) == 1:
        states = list(range(states[0], len(columns)))
        roles |= {columns[at].name: "state" for at in states}
    hidden = set(states[2:-1] if len(states) > 5 else ())
    hidden |= set([at for at, c in enumerate(columns) if c.name not in roles][MOST_COLUMNS:])
    places = [at for at in range(len(columns)) if at not in hidden]
    groups, shown = result.sequences.groups if result.sequences else {}, []
    for at, following in zip(places, [*places[1:], len(columns)], strict=True):
        name, role = columns[at].name, roles.get(columns[at].name, "")
        idle = (
            "Group" if name in groups else "Filter" if name in (result.choices.where or ()) else ""
        )
        labels = {"": idle or "Not used", **_LABELS, "state": _STATE.get(layout, "State")}
        if layout == "pairs" and role == "state":
            labels["state"] = "From" if name == held["state"][0] else "To"
        for extra in ("subject", "time"):
            if not held[extra] or role == extra:
                del labels[f"+{extra}"]
        cells = [cell[:_LONGEST_CELL] for cell in columns[at].typed[:ROWS_SHOWN]]
        shown.append(ShownColumn(name, cells, role, labels, following - at - 1))
    if any(column.role for column in shown[_IN_SIGHT:]):
        shown.sort(key=lambda column: not column.role)
    return shown


def with_role(result: Attempt, name: str, role: str) -> dict[str, Any]:
    """The keywords that give a column this role, or none, and take it out of the one it had."""
    assert result.table is not None
    held, layout = holders(result.table, result.choices), result.choices.layout
    changes: dict[str, Any] = {
        other: [each for each in names if each != name]
        for other, names in held.items()
        if name in names
    }
    if role and changes.get("state") == []:
        changes["state"] = None  # The states are proposed again from the other columns.
    several = role.startswith("+") or role == "outcomes"
    if role == "state" and layout in _SEVERAL_STATES and (len(held[role]) > 1 or layout != "wide"):
        place = {column.name: column.at for column in result.table.filled}
        before = sum(place.get(each, 0) < place[name] for each in held[role])
        changes[role] = [*held[role][:before], name, *held[role][before:]]
    elif role := role.removeprefix("+"):
        changes[role] = [*held[role], name] if several else [name]
    if "state" in changes and layout in _SEVERAL_STATES:
        changes["layout"] = layout
    return {
        keyword: "".join(value) if isinstance(value, list) and len(value) < 2 else value
        for keyword, value in changes.items()
    }
