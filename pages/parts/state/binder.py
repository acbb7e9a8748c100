"""The one way in which a control is tied to the document."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from markov_core.errors import MarkovError
from markov_core.views.budget import server_budget
from markov_core.views.host import Host, hosted_by
from pages.parts.state.status import show_status
from pages.parts.state.workspace import workspace

_Receipts = TypeVar("_Receipts")


def host() -> Host:
    return Host(workspace().results, show_status, server_budget())


def action(do: Callable[..., object]) -> Callable[..., None]:
    """A callback. If it raises a `MarkovError`, the page shows that until the next change."""

    def callback(*arguments: object) -> None:
        try:
            with hosted_by(host()):
                do(*arguments)
        except MarkovError as error:
            workspace().problem = str(error)

    return callback


def bind(key: str, value: object, store: Callable[[Any], object]) -> dict[str, Any]:
    """Options for any Streamlit widget: it shows `value`, and hands what is entered to `store`.

    The widget keeps no state of its own, so it follows Undo, a link and a reload.
    """
    set_control(key, value)
    return {"key": key, "on_change": action(lambda: store(entered(key)))}


def set_control(key: str, value: object) -> None:
    st.session_state[key] = value


def entered(key: str) -> Any:
    """What the widget with this key holds now."""
    return st.session_state[key]


def receipts(key: str, nothing_yet: _Receipts) -> _Receipts:
    """What this connection has had from a control, so that nothing is taken twice. It is no work
    of the visitor's, and a reload starts it afresh."""
    return cast("_Receipts", st.session_state.setdefault(f"{key} receipts", nothing_yet))
