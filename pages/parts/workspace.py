"""The visitor's work, which every page shares. It lives in the session, so no one else sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, cast

import streamlit as st

from markov_core.chain.markov_chain import MarkovChain

_Result = TypeVar("_Result")

Start = str | dict[str, str]
"""A state, or the typed share of each state in a mixture."""


@dataclass
class Workspace:
    chain: MarkovChain
    """The last valid chain."""
    title: str
    start: Start
    """Always valid for `chain`."""
    seed: int = 1
    places: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Where the diagram draws each state; empty until it is laid out."""
    pinned: MarkovChain | None = None
    presenting: bool = False

    def load(self, chain: MarkovChain, title: str, start: Start | None = None) -> None:
        """Make this the chain on every page. The visitor can undo it."""
        self.chain, self.title, self.places = chain, title, {}
        self.start = start or chain.states[0]


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        chain = MarkovChain([["0.95", "0.05"], ["0.03", "0.97"]], ["city", "suburbs"])
        start = {"city": "0.6", "suburbs": "0.4"}
        st.session_state["workspace"] = Workspace(chain, "City and suburbs", start)
    return cast("Workspace", st.session_state["workspace"])


def remember(name: str, inputs: object, compute: Callable[[], _Result]) -> _Result:
    """The visitor's latest result of this name, computed again when `inputs` compare unequal.

    One result a name keeps memory bounded. Chains and models compare by identity.
    """
    results = st.session_state.setdefault("remembered", {})
    kept = results.get(name)
    if kept is None or kept[0] != inputs:
        kept = results[name] = None  # Free the old result before making the new one.
        kept = results[name] = (inputs, compute())
    return cast("_Result", kept[1])
