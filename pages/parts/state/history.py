"""Undo and redo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

MAX_UNDO_STEPS = 100

_State = TypeVar("_State")


@dataclass
class History(Generic[_State]):
    past: list[_State] = field(default_factory=list)
    future: list[_State] = field(default_factory=list)

    @property
    def is_used(self) -> bool:
        return bool(self.past or self.future)

    def record(self, state: _State) -> None:
        """Note the state that a change is about to replace."""
        self.past, self.future = [*self.past[1 - MAX_UNDO_STEPS :], state], []

    def travel(self, present: _State, back: bool) -> _State:
        source, destination = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return present
        destination.append(present)
        return source.pop()


def undo_buttons(history: History[Any], travel: Callable[[bool], None]) -> None:
    for label, steps in (("Undo", history.past), ("Redo", history.future)):
        st.button(
            label,
            on_click=travel,
            args=(label == "Undo",),
            disabled=not steps,
            type="tertiary",
            icon=f":material/{label.lower()}:",
        )
