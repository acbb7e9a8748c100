"""The controls for rewards: a grid of amounts by state, discounts, the horizon, and moves."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.views.analyse.other_chains.scenarios import CompareSettings
from markov_core.views.analyse.rewards import ELSEWHERE, MAX_COLUMNS, RewardColumn, WorthSettings
from markov_core.views.letters.state_formulas import variables_of
from pages.parts.stage.grid import text_grid
from pages.parts.stage.sheet import Sheet
from pages.parts.state.binder import bind
from pages.parts.state.workspace import workspace
from pages.parts.widgets.chain_controls import start_control
from pages.parts.widgets.display import heading, horizontal, literal, menu, note
from pages.parts.widgets.form import Form, Store, button, choose_states

_DISCOUNT_HELP = "A factor such as 0.95, or a rate of interest such as 6%. 1 is no discount."


def settle_amounts(option: dict[str, Any]) -> None:
    """For `choose`: the visitor has said how to read an amount such as 1,200."""
    work = workspace()
    work.put(work[WorthSettings].with_reading(option["reading"]))


def listed_states(label: str, key: str, named: Collection[str], store: Store) -> Sequence[str]:
    """The rows of a grid: every state or, in a large chain, those that the visitor picks."""
    chain = workspace().chain
    if len(chain) <= MAX_EDITED_STATES:
        return chain.states
    choose_states(label, list(named), store, key)
    return list(named)


def _columns() -> tuple[RewardColumn, ...]:
    return workspace()[WorthSettings].columns_of(workspace().chain)


def _store(*columns: RewardColumn) -> None:
    workspace().change(WorthSettings, columns=columns)


def _change(at: int, **values: Any) -> None:
    columns = _columns()
    _store(*columns[:at], replace(columns[at], **values), *columns[at + 1 :])


def reward_controls() -> None:
    form, columns = Form(WorthSettings), _columns()
    start_control()
    states = _amounts_by_state(columns)
    with horizontal("bottom", gap="xsmall"):
        variable = next(iter(variables_of(workspace().model)), "")
        if variable or len(states) < len(workspace().chain) or any(c.otherwise for c in columns):
            formula = f", or a formula of the state such as 3{variable}" * bool(variable)
            _field_by_column("otherwise", ELSEWHERE, f"An amount{formula}.")
        _field_by_column("discount", "Discount", _DISCOUNT_HELP)
    with horizontal("bottom"):
        form.number("horizon", "Horizon", disabled=form.settings.endless, width=140)
        form.toggle("endless", "For ever")
        halves = "Each step counts the mean of its opening and its closing state's reward."
        if not workspace().chain.is_continuous:
            form.toggle("half_cycle", "Half cycle", help=halves)
    with horizontal():
        is_full = len(columns) >= MAX_COLUMNS
        button("Add a column", _add_column, icon="add", type="tertiary", disabled=is_full)
        if len(columns) > 1:
            button(
                "Remove the last", lambda: _store(*_columns()[:-1]), icon="remove", type="tertiary"
            )
        # A menu closes when its label changes, so the count stands beside it.
        moves = partial(_amounts_by_move, columns, states)
        menu("Rewards on moves", "rewards on moves", 560, moves, type="tertiary")
        if paying := sum(len(paid) for column in columns for paid in column.moves.values()):
            note("{} in use", paying)


def _field_by_column(field: str, name: str, explained: str) -> None:
    def store(at: int, text: str) -> None:
        changes: dict[str, Any] = {field: text}
        if field == "otherwise" and not workspace()[WorthSettings].columns:
            changes["states"] = {}  # The opening example's reward was never the visitor's.
        _change(at, **changes)

    for at, column in enumerate(columns := _columns()):
        label = name if len(columns) == 1 else f"{name} of {literal(column.name)}"
        bound = bind(f"analyse.worth.{field}.{at}", getattr(column, field), partial(store, at))
        st.text_input(label, max_chars=100, help=explained, width=170, **bound)


def _filled(states: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
    """Without the cells that pay nothing, which a large chain keeps to list their states."""
    large = len(workspace().chain) > MAX_EDITED_STATES
    pairs = zip(states, texts, strict=True)
    return {state: text for state, text in pairs if large or text.strip()}


def _amounts_by_state(columns: tuple[RewardColumn, ...]) -> Sequence[str]:
    def pick(states: Sequence[str]) -> None:
        _store(*(replace(c, states={s: c.states.get(s, "") for s in states}) for c in _columns()))

    def edit(sheet: Sheet) -> None:
        typed = zip(_columns(), sheet.columns, zip(*sheet.cells, strict=True), strict=True)
        _store(*(replace(c, name=name[:100], states=_filled(states, t)) for c, name, t in typed))

    named = dict.fromkeys(state for column in columns for state in column.states)
    states = listed_states("The states that pay", "analyse.worth.paying", named, pick)
    cells = tuple(tuple(column.states.get(state, "") for column in columns) for state in states)
    if states:
        text_grid(
            Sheet(tuple(states), tuple(column.name for column in columns), cells),
            "rewards",
            edit,
            "What each step in each state pays",
            renamable=["column"],
            corner=f"Each {workspace().chain.unit} in",
            placeholders=[column.otherwise or "0" for column in columns],
        )
    return states


def _add_column() -> None:
    columns, scenarios = _columns(), workspace()[CompareSettings].scenarios
    known = [*columns, *(column for scenario in scenarios for column in scenario.columns)]
    identity = max(column.identity for column in known) + 1
    _store(*columns, RewardColumn(f"Reward {identity + 1}", identity=identity))


def _amounts_by_move(columns: tuple[RewardColumn, ...], states: Sequence[str]) -> None:
    def edit(at: int, sheet: Sheet) -> None:
        rows = zip(states, sheet.cells, strict=True)
        moves = {
            source: {target: text for target, text in _filled(states, row).items() if text}
            for source, row in rows
            if "".join(row).strip()
        }
        # The opening example's reward was never the visitor's, so it gives way.
        paid = _columns()[at].states if workspace()[WorthSettings].columns else {}
        _change(at, moves=moves, states=paid)

    note("What each move pays, on top of the state that it leaves.")
    for at, column in enumerate(columns if states else ()):
        if len(columns) > 1:
            heading("{}", column.name)
        rows = (column.moves.get(source, {}) for source in states)
        cells = tuple(tuple(row.get(target, "") for target in states) for row in rows)
        text_grid(
            Sheet(tuple(states), tuple(states), cells),
            f"move rewards {at}",
            partial(edit, at),
            "What each move pays",
            corner="from ↓  to →",
            placeholders=["0"] * len(states),
        )
